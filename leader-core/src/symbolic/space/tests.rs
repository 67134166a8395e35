//! Each operation against plain sets. Tests have little room, so garbage is collected all the time.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{Direction, Set, Space};
use crate::budget::Budget;
use crate::symbolic::cells::Cell;
use crate::symbolic::meter::Meter;
use crate::symbolic::relation::{Label, Relation, Test};

/// A state is so many leaves of two bits. Each cell has two of them.
const LEAVES: u32 = 6;

type Plain = BTreeSet<u64>;

/// Some leaves in turn, each with the value that it must have and the one that it gets.
type Command = Vec<(u32, Option<u16>, Option<u16>)>;

fn for_each_seed(test: impl Fn(&mut Space, &mut Rng)) {
    for seed in 0..150 {
        let (budget, rng) = (Budget::of_bytes(1 << 28), &mut Rng::with_seed(seed));
        let meter = Meter::new(&budget, &|_| Ok(()));
        let mut cells = Vec::from_iter((0..LEAVES / 2).map(|cell| Cell { offset: 4 * cell, bits: 4 }));
        rng.shuffle(&mut cells);
        test(&mut Space::new(cells.into_iter(), 1, &meter).unwrap(), rng);
    }
}

fn random_set(rng: &mut Rng, most: usize) -> Plain {
    let mask = rng.u64(..1 << (2 * LEAVES)) | rng.u64(..1 << (2 * LEAVES));
    (0..rng.usize(..most)).map(|_| rng.u64(..) & mask).collect()
}

fn import(space: &mut Space, plain: &Plain) -> Set {
    space.set_of(&Vec::from_iter(plain.iter().copied())).unwrap()
}

#[track_caller]
fn assert_is(space: &mut Space, set: &Set, plain: &Plain) {
    assert_eq!(space.count(set).unwrap(), plain.len().into());
    assert_eq!(*set, import(space, plain));
}

fn apply(command: &Command, state: u64) -> Option<u64> {
    command.iter().try_fold(state, |state, &(leaf, test, write)| {
        let value = (state >> (2 * leaf) & 3) as u16;
        let change = u64::from(value ^ write.unwrap_or(value)) << (2 * leaf);
        test.is_none_or(|test| test == value).then_some(state ^ change)
    })
}

fn random_steps(space: &mut Space, rng: &mut Rng) -> (Vec<Command>, Relation) {
    let mut part = || (rng.u32(..LEAVES), rng.bool().then(|| rng.u16(..4)), rng.bool().then(|| rng.u16(..4)));
    let commands = Vec::from_iter((0..8).map(|_| vec![part(), part(), part()]));
    let relations = Vec::from_iter(commands.iter().map(|command| {
        command.iter().fold(Relation::IDENTITY, |before, &(leaf, test, write)| {
            let (leaf, label) =
                (space.encoding.leaf(2 * leaf, 2), Label::new(test.map_or(Test::Any, Test::Is), write));
            let next = space.relations.single(leaf, label, Relation::IDENTITY).unwrap();
            space.relations.compose(before, next).unwrap()
        })
    }));
    (commands, space.relations.union(relations).unwrap())
}

fn plain_step(commands: &[Command], direction: Direction, set: &Plain, within: &Plain) -> Plain {
    let after = |state: u64| commands.iter().filter_map(move |command| apply(command, state));
    match direction {
        Direction::Forward => &set.iter().copied().flat_map(after).collect() & within,
        Direction::Backward => {
            within.iter().copied().filter(|&state| after(state).any(|next| set.contains(&next))).collect()
        }
    }
}

fn plain_closure(commands: &[Command], direction: Direction, set: &Plain, within: &Plain) -> Plain {
    let larger = set | &plain_step(commands, direction, set, within);
    if larger == *set { larger } else { plain_closure(commands, direction, &larger, within) }
}

#[test]
fn the_operations_on_sets() {
    for_each_seed(|space, rng| {
        let (left, right) = (random_set(rng, 80), random_set(rng, 80));
        let (a, b) = (import(space, &left), import(space, &right));
        let found = [space.union(&a, &b), space.intersection(&a, &b), space.difference(&a, &b)];
        for (set, plain) in found.into_iter().zip([&left | &right, &left & &right, &left - &right]) {
            assert_is(space, &set.unwrap(), &plain);
        }
        if let Some(&least) = left.first() {
            assert_eq!(space.least(&a).unwrap(), [least]);
            assert!(left.contains(&space.sample(&a, rng)[0]));
        }
    });
}

#[test]
fn steps_and_closures_in_both_directions() {
    let everything = Plain::from_iter(0..1 << (2 * LEAVES));
    for_each_seed(|space, rng| {
        let (starts, (commands, steps)) = (random_set(rng, 5), random_steps(space, rng));
        let reachable = plain_closure(&commands, Direction::Forward, &starts, &everything);
        let mut reached = (import(space, &starts), false);
        while !reached.1 {
            reached = space.reach(&reached.0, steps, 2 * space.meter.work()).unwrap();
        }
        assert_is(space, &reached.0, &reachable);

        let within = Plain::from_iter(reachable.into_iter().filter(|_| rng.u8(..5) > 0));
        let from = Plain::from_iter(within.iter().copied().filter(|_| rng.u8(..8) == 0));
        let (set, bound) = (import(space, &from), import(space, &within));
        for direction in [Direction::Forward, Direction::Backward] {
            let next = space.step(direction, &set, steps, &bound).unwrap();
            assert_is(space, &next, &plain_step(&commands, direction, &from, &within));
            let closure = space.closure(direction, &set, steps, &bound).unwrap();
            assert_is(space, &closure, &plain_closure(&commands, direction, &from, &within));
        }
    });
}

#[test]
fn sifting_keeps_the_set_and_brings_tied_cells_together() {
    let sifted = std::cell::Cell::new(0);
    for_each_seed(|space, rng| {
        let tied = |state: &u64| state & 15 == state >> 4 & 15;
        let plain = Plain::from_iter((0..1 << (2 * LEAVES)).filter(tied).filter(|_| rng.u8(..50) > 0));
        let set = import(space, &plain);
        if let Some((mut better, same)) = space.sift(&set, u64::MAX).unwrap() {
            assert!(better.size(&same).unwrap() < space.size(&set).unwrap());
            assert_is(&mut better, &same, &plain);
            sifted.set(sifted.get() + 1);
        }
    });
    assert!(sifted.get() > 20, "{sifted:?}");
}
