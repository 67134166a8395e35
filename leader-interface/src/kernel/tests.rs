//! Holds the word-parallel support code to plain loops.

use super::*;

/// Reproducible, well-mixed numbers.
fn numbers(seed: u64) -> impl FnMut() -> u64 {
    let mut state = seed;
    move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        state ^ state >> 32
    }
}

fn lanes_where(values: &[i64], test: impl Fn(i64) -> bool) -> Lanes {
    values.iter().enumerate().map(|(lane, &value)| Lanes::from(test(value)) << lane).sum()
}

#[test]
fn sliced_fields_compare_and_group_as_their_lanes_do() {
    let mut next = numbers(1);
    let mut scratch = vec![7; 3 * 65];
    for count in 1..=LANES {
        let states: Vec<u64> = (0..3 * count).map(|_| next()).collect();
        let (word, shift) = (count % 3, count % 61);
        let values: Vec<i64> = states.chunks(3).map(|state| (state[word] >> shift & 15) as i64).collect();
        let live = lanes_where(&values, |_| true);
        let field = Planes::new(&states, 3, 0, &mut scratch).field::<4>(word, shift);
        for number in -17..35 {
            assert_eq!(field.equal(number) & live, lanes_where(&values, |value| value == number));
            assert_eq!(field.below(number) & live, lanes_where(&values, |value| value < number));
        }
        let mut rest = live;
        while rest != 0 {
            let (group, number) = field.take_group(&mut rest);
            assert_eq!(group, lanes_where(&values, |value| value == number as i64));
        }
    }
}

#[test]
fn sliced_counters_count_each_lane() {
    let mut next = numbers(2);
    let rounds: Vec<Lanes> = (0..15).map(|_| next()).collect();
    let mut counter = Sliced([0; 4]);
    rounds.iter().for_each(|&lanes| counter.increment(lanes));
    for lane in 0..LANES {
        let expected = rounds.iter().map(|lanes| lanes >> lane & 1).sum();
        assert_eq!(counter.take_group(&mut (1 << lane)), (1 << lane, expected));
    }
}

/// Sorts random bags that lie at `shift` between other bits, and compares with a sorted list.
fn check_narrow_bag<const SLOTS: usize, const BITS: usize>(shift: usize) {
    let mut next = numbers(3);
    let (empty, per_word) = (u64::MAX >> (64 - BITS), 64 / BITS);
    let pack = |cells: &[u64]| {
        let mut memory = vec![0x5555_5555_5555_5555; SLOTS + 2];
        for (slot, cell) in cells.iter().enumerate() {
            let (word, at) = (1 + slot / per_word, shift + slot % per_word * BITS);
            memory[word] = memory[word] & !(empty << at) | cell << at;
        }
        memory
    };
    for _ in 0..200 {
        let mut cells: Vec<u64> = (0..SLOTS).map(|_| next() & empty).collect();
        let mut memory = pack(&cells);
        let occupied = |cell: &u64| cell >> (BITS - 1) == 0;
        assert_eq!(
            Bag::<SLOTS, BITS>::count(&memory, 1, shift),
            cells.iter().copied().filter(occupied).count() as i64
        );
        let vacancy = cells.iter().position(|cell| !occupied(cell)).unwrap_or(SLOTS);
        assert_eq!(Bag::<SLOTS, BITS>::vacancy(&memory, 1, shift), vacancy as i64);

        Bag::<SLOTS, BITS>::sort(&mut memory, 1, shift);
        cells.retain(occupied);
        cells.sort_unstable();
        cells.resize(SLOTS, empty);
        assert_eq!(memory, pack(&cells));
    }
}

#[test]
fn narrow_bags_agree_with_lists() {
    check_narrow_bag::<1, 2>(62);
    check_narrow_bag::<5, 4>(9);
    check_narrow_bag::<8, 17>(0);
    check_narrow_bag::<8, 16>(0);
    check_narrow_bag::<3, 64>(0);
    check_narrow_bag::<9, 5>(7);
    check_narrow_bag::<13, 17>(0);
}

#[test]
fn wide_bags_put_empty_cells_last() {
    let mut memory = [9, 9, 1, 5, 2, 0, 7, 1, 0, 4, 2, 0];
    assert_eq!((Bag::<4, 192>::count(&memory, 0, 0), Bag::<4, 192>::vacancy(&memory, 0, 0)), (3, 0));
    Bag::<4, 192>::sort(&mut memory, 0, 0);
    assert_eq!(memory, [7, 1, 0, 4, 2, 0, 5, 2, 0, 9, 9, 1]);
}
