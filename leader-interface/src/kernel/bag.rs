use super::TracedState;

/// The operations on a multiset of `SLOTS` cells of `BITS` bits, which starts at bit `shift` of
/// `memory[word]`. A cell's flag for being empty is its top bit or, if it is wide, its last word.
pub struct Bag<const SLOTS: usize, const BITS: usize>;

impl<const SLOTS: usize, const BITS: usize> Bag<SLOTS, BITS> {
    const WIDE: bool = BITS > 64;
    /// The words in a cell, and so from one word with flags to the next.
    const STRIDE: usize = BITS.div_ceil(64);
    /// The cells that end in the same word form a row.
    const PER_ROW: usize = if Self::WIDE { 1 } else { 64 / BITS };
    const ROWS: usize = SLOTS.div_ceil(Self::PER_ROW);
    const CELL: u64 = if BITS >= 64 { u64::MAX } else { (1 << BITS) - 1 };
    const FLAGS: u64 = Self::flags(Self::PER_ROW);
    const LAST_FLAGS: u64 = Self::flags(SLOTS - (Self::ROWS - 1) * Self::PER_ROW);

    const fn flags(cells: usize) -> u64 {
        match cells {
            0 => 0,
            _ if Self::WIDE => 1,
            _ => 1 << (cells * BITS - 1) | Self::flags(cells - 1),
        }
    }

    #[inline(always)]
    fn row_flags(row: usize) -> u64 {
        if row + 1 == Self::ROWS { Self::LAST_FLAGS } else { Self::FLAGS }
    }

    #[inline(always)]
    fn empty_in(memory: &[u64], word: usize, shift: usize, row: usize) -> u64 {
        memory[word + (row + 1) * Self::STRIDE - 1] >> shift & Self::row_flags(row)
    }

    /// The number of elements.
    #[inline]
    pub fn count(memory: &[u64], word: usize, shift: usize) -> i64 {
        let (mut empty, mut row) = (0, 0);
        while row < Self::ROWS {
            empty += Self::empty_in(memory, word, shift, row).count_ones();
            row += 1;
        }
        SLOTS as i64 - empty as i64
    }

    /// The first empty slot, or `SLOTS` if there is none.
    #[inline]
    pub fn vacancy(memory: &[u64], word: usize, shift: usize) -> i64 {
        let mut row = 0;
        while row < Self::ROWS {
            let empty = Self::empty_in(memory, word, shift, row);
            if empty != 0 {
                return (row * Self::PER_ROW + empty.trailing_zeros() as usize / BITS) as i64;
            }
            row += 1;
        }
        SLOTS as i64
    }

    /// Applies a function that looks only at the flags to a multiset in a traced state.
    pub fn read_traced(
        state: &TracedState,
        word: usize,
        shift: usize,
        read: fn(&[u64], usize, usize) -> i64,
    ) -> i64 {
        let mut memory = vec![0; Self::ROWS * Self::STRIDE];
        for row in 0..Self::ROWS {
            let last = (row + 1) * Self::STRIDE - 1;
            memory[last] = state.load(word + last, shift, Self::row_flags(row));
        }
        read(&memory, 0, 0)
    }

    /// Applies a function that may change any cell to a multiset in a traced state.
    pub fn update_traced(
        state: &TracedState,
        word: usize,
        shift: usize,
        update: fn(&mut [u64], usize, usize),
    ) {
        let mask = |row| if Self::WIDE { u64::MAX } else { u64::MAX >> Self::row_flags(row).leading_zeros() };
        let before =
            Vec::from_iter((0..Self::ROWS * Self::STRIDE).map(|at| state.load(word + at, shift, mask(at))));
        let mut memory = before.clone();
        update(&mut memory, 0, 0);
        for at in (0..memory.len()).filter(|&at| memory[at] != before[at]) {
            state.store(word + at, shift, mask(at), memory[at]);
        }
    }

    /// Puts the cells in their canonical order: ascending, so with the empty ones last.
    pub fn sort(memory: &mut [u64], word: usize, shift: usize) {
        let memory = &mut memory[word..word + Self::ROWS * Self::STRIDE];
        if Self::WIDE {
            Self::sort_wide(memory)
        } else if SLOTS <= 8 {
            Self::sort_few(memory, shift)
        } else {
            Self::sort_narrow(memory, shift)
        }
    }

    /// A sorting network (odd-even transposition), which takes less time than one mispredicted branch.
    #[inline(always)]
    fn sort_few(memory: &mut [u64], shift: usize) {
        let place = |slot: usize| (slot / Self::PER_ROW, slot % Self::PER_ROW * BITS + shift);
        let before: [u64; SLOTS] = std::array::from_fn(|at| memory[place(at).0] >> place(at).1 & Self::CELL);
        let mut cells = before.map(|cell| if cell >> (BITS - 1) == 0 { cell } else { Self::CELL });
        for round in 0..SLOTS {
            for pair in 0..SLOTS / 2 {
                if let [low, high, ..] = &mut cells[2 * pair + round % 2..] {
                    (*low, *high) = ((*low).min(*high), (*low).max(*high));
                }
            }
        }
        for slot in 0..SLOTS {
            memory[place(slot).0] ^= (before[slot] ^ cells[slot]) << place(slot).1;
        }
    }

    /// A step leaves the cells nearly sorted, which suits insertion.
    #[inline(always)]
    fn sort_narrow(memory: &mut [u64], shift: usize) {
        let mut items = [0; SLOTS];
        let (mut count, mut row) = (0, 0);
        while row < Self::ROWS {
            let (cells, flags) = (memory[row] >> shift, Self::row_flags(row));
            let mut occupied = !cells & flags;
            while occupied != 0 {
                let item = cells >> (occupied.trailing_zeros() as usize + 1 - BITS) & Self::CELL;
                occupied &= occupied - 1;
                let mut at = count;
                while at > 0 && items[at - 1] > item {
                    items[at] = items[at - 1];
                    at -= 1;
                }
                items[at] = item;
                count += 1;
            }
            memory[row] |= u64::MAX >> flags.leading_zeros() << shift;
            row += 1;
        }
        while count > 0 {
            count -= 1;
            memory[count / Self::PER_ROW] ^=
                (items[count] ^ Self::CELL) << (count % Self::PER_ROW * BITS + shift);
        }
    }

    #[inline(always)]
    fn sort_wide(memory: &mut [u64]) {
        for slot in 1..SLOTS {
            for earlier in (0..slot).rev() {
                let (low, high) =
                    memory[earlier * Self::STRIDE..][..2 * Self::STRIDE].split_at_mut(Self::STRIDE);
                if low.iter().rev().le(high.iter().rev()) {
                    break;
                }
                low.swap_with_slice(high);
            }
        }
    }
}
