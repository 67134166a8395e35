//! The leaves of the state, and the values that each can have.
//!
//! Leaves come from the code: a word is cut wherever an access or a cell begins or ends. A leaf's
//! values are those that it has in a start state or that a known run writes, so every state that
//! known runs lead to has only those.

use std::ops::Range;

use crate::containers::ones;
use crate::symbolic::relation::LEAF_BITS;

#[derive(Clone)]
struct Word {
    /// The first bit of each leaf.
    cuts: u64,
    /// The bits of the leaves with more than one value.
    varying: u64,
    /// Each leaf's first bit with each of its values, sorted.
    values: Vec<(u8, u16)>,
}

pub(in crate::symbolic) struct Leaves {
    words: Vec<Word>,
    /// Grows whenever a leaf is cut or gains a value.
    pub version: u64,
}

/// A leaf, within its word.
#[derive(Clone, Copy)]
pub(in crate::symbolic) struct Piece {
    pub shift: u32,
    pub bits: u32,
}

impl Piece {
    pub fn of(self, word: u64) -> u16 {
        (word >> self.shift & ((1 << self.bits) - 1)) as u16
    }
}

impl Word {
    fn piece(&self, shift: u32) -> Piece {
        Piece { shift, bits: ((self.cuts >> shift >> 1).trailing_zeros() + 1).min(64 - shift) }
    }

    fn range(&self, shift: u32) -> Range<usize> {
        let end = |shift: u32| self.values.partition_point(|&(other, _)| u32::from(other) < shift);
        end(shift)..end(shift + 1)
    }

    fn find_varying(&mut self) {
        let varying = ones(self.cuts).map(|shift| shift as u32).filter(|&shift| self.range(shift).len() > 1);
        self.varying = varying.map(|shift| ((1 << self.piece(shift).bits) - 1) << shift).sum();
    }
}

impl Leaves {
    pub fn new(words: usize) -> Leaves {
        let word = Word { cuts: u64::MAX / ((1 << LEAF_BITS) - 1), varying: 0, values: Vec::new() };
        Leaves { words: vec![word; words], version: 0 }
    }

    /// Makes a run of bits a whole number of leaves.
    pub fn cut(&mut self, word: usize, mask: u64) {
        let word = &mut self.words[word];
        for cut in ones((mask ^ mask << 1) & !word.cuts) {
            let shift = (word.cuts & ((1 << cut) - 1)).ilog2();
            let bits = cut as u32 - shift;
            for position in word.range(shift) {
                let value = word.values[position].1;
                word.values[position].1 = value & ((1 << bits) - 1);
                word.values.push((cut as u8, value >> bits));
            }
            word.values.sort_unstable();
            word.values.dedup();
            word.cuts |= 1 << cut;
            word.find_varying();
            self.version += 1;
        }
    }

    /// Notes that the leaves within a mask can have the values that they have in `value`.
    pub fn admit(&mut self, word: usize, mask: u64, value: u64) {
        let word = &mut self.words[word];
        for shift in ones(word.cuts & mask) {
            let entry = (shift as u8, word.piece(shift as u32).of(value));
            if let Err(position) = word.values.binary_search(&entry) {
                word.values.insert(position, entry);
                word.find_varying();
                self.version += 1;
            }
        }
    }

    /// The leaves within a mask that have more than one value. No relation needs to name the others.
    pub fn varying(&self, word: usize, mask: u64) -> impl Iterator<Item = Piece> + '_ {
        let word = &self.words[word];
        ones(word.cuts & word.varying & mask).map(|shift| word.piece(shift as u32))
    }

    pub fn values(&self, word: usize, piece: Piece) -> impl ExactSizeIterator<Item = u16> + '_ {
        let word = &self.words[word];
        word.values[word.range(piece.shift)].iter().map(|&(_, value)| value)
    }
}
