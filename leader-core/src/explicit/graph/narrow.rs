//! Arrays of numbers that take only the bits that they need.

use crate::Limit;
use crate::budget::Budget;
use crate::containers::Buffer;

/// The bits that a number takes.
pub(crate) fn bit_width(number: u64) -> u32 {
    u64::BITS - number.leading_zeros()
}

/// A fixed count of numbers, each of the same width.
#[derive(Default)]
pub(crate) struct NarrowArray {
    /// There is a word to spare, so that any number can be read from two neighbours.
    words: Buffer<u64>,
    width: u32,
}

impl NarrowArray {
    /// So many zeros, each to be replaced by a number of at most `width` bits.
    pub(crate) fn zeros(count: usize, width: u32, budget: &Budget) -> Result<NarrowArray, Limit> {
        let width = width.max(1);
        Ok(NarrowArray { words: Buffer::filled(0, count * width as usize / 64 + 2, budget)?, width })
    }

    pub(crate) fn collect(
        numbers: impl ExactSizeIterator<Item = u64>,
        width: u32,
        budget: &Budget,
    ) -> Result<NarrowArray, Limit> {
        let mut array = NarrowArray::zeros(numbers.len(), width, budget)?;
        numbers.enumerate().for_each(|(index, number)| array.fill(index, number));
        Ok(array)
    }

    /// Replaces a zero.
    #[inline]
    pub(crate) fn fill(&mut self, index: usize, number: u64) {
        let bit = index * self.width as usize;
        let shifted = u128::from(number) << (bit % 64);
        self.words[bit / 64] |= shifted as u64;
        self.words[bit / 64 + 1] |= (shifted >> 64) as u64;
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> u64 {
        let bit = index * self.width as usize;
        let pair = u128::from(self.words[bit / 64 + 1]) << 64 | u128::from(self.words[bit / 64]);
        (pair >> (bit % 64)) as u64 & u64::MAX >> (64 - self.width)
    }
}
