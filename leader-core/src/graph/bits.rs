//! Sets of small numbers.

use super::Buffer;
use crate::Limit;
use crate::search::Context;

/// A set of the numbers below some bound, one bit each.
pub(crate) struct Bits(Buffer<u64>);

impl Bits {
    pub(crate) fn empty(bound: usize, context: &Context) -> Result<Bits, Limit> {
        Buffer::filled(0, bound.div_ceil(64), context).map(Bits)
    }

    /// The numbers below `bound` that pass `test`.
    pub(crate) fn from_fn(
        bound: usize,
        context: &Context,
        mut test: impl FnMut(u32) -> bool,
    ) -> Result<Bits, Limit> {
        context.interrupted()?;
        let mut bits = Bits::empty(bound, context)?;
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
