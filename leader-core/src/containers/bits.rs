//! Sets of small numbers, and operations on the bits of a word.

use super::Buffer;
use crate::Limit;
use crate::budget::Budget;

/// A set of the numbers below some bound, one bit each.
pub(crate) struct Bits(Buffer<u64>);

impl Bits {
    pub(crate) fn empty(bound: usize, budget: &Budget) -> Result<Bits, Limit> {
        Buffer::filled(0, bound.div_ceil(64), budget).map(Bits)
    }

    /// The numbers below `bound` that pass `test`.
    pub(crate) fn from_fn(
        bound: usize,
        budget: &Budget,
        mut test: impl FnMut(u32) -> bool,
    ) -> Result<Bits, Limit> {
        budget.interrupted()?;
        let mut bits = Bits::empty(bound, budget)?;
        for number in 0..bound {
            bits.0[number / 64] |= u64::from(test(number as u32)) << (number % 64);
        }
        Ok(bits)
    }

    #[inline]
    pub(crate) fn has(&self, number: u32) -> bool {
        self.0[number as usize / 64] >> (number % 64) & 1 == 1
    }

    /// Adds a number, and tells whether it is new.
    #[inline]
    pub(crate) fn insert(&mut self, number: u32) -> bool {
        let new = !self.has(number);
        self.0[number as usize / 64] |= 1 << (number % 64);
        new
    }

    /// Adds `first + i` for each bit `i` of `members`.
    #[inline]
    pub(crate) fn insert_from(&mut self, first: u32, members: u64) {
        let (word, shifted) = (first as usize / 64, u128::from(members) << (first % 64));
        self.0[word] |= shifted as u64;
        if shifted >> 64 != 0 {
            self.0[word + 1] |= (shifted >> 64) as u64;
        }
    }
}

/// The positions of the bits that are set, lowest first.
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(position)
    })
}

/// The two halves of the full product, combined: a quick way for a hash to mix bits.
#[inline(always)]
pub(crate) fn folded_multiply(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}
