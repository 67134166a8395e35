//! The check word of a state.

use std::convert::identity;
use std::hash::{Hash, Hasher};

use super::write::{each_byte, zigzag};

/// The sum of what `Hash` sees in a state, less the sum of the bytes that serde wrote for it.
#[inline]
pub fn of(state: &impl Hash, words: &[u64]) -> u64 {
    const LOW_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
    let sum_of_bytes =
        |word: &u64| ((word & LOW_BYTES) + (word >> 8 & LOW_BYTES)).wrapping_mul(0x0001_0001_0001_0001) >> 48;
    let mut sum = Sum(0);
    state.hash(&mut sum);
    // Both signs are likely, and a small negative number would vary in every bit.
    zigzag(sum.0.wrapping_sub(words.iter().map(sum_of_bytes).sum()) as i64)
}

/// Adds up the bytes that each value is written as. No value counts less than zero, so a field that
/// leaves its default of zero, `None` or empty always shows.
struct Sum(u64);

macro_rules! integers {
    ($($method:ident $integer:ty => $unsigned:expr),*) => {$(
        #[inline]
        fn $method(&mut self, value: $integer) {
            each_byte($unsigned(value as _), |byte| self.write_u8(byte));
        }
    )*};
}

impl Hasher for Sum {
    fn finish(&self) -> u64 {
        self.0
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u8(byte));
    }

    #[inline]
    fn write_u8(&mut self, byte: u8) {
        self.0 = self.0.wrapping_add(byte.into());
    }

    // An enum's variant comes as an `isize`.
    integers!(
        write_u16 u16 => identity, write_u32 u32 => identity, write_u64 u64 => identity,
        write_usize usize => identity, write_isize isize => identity,
        write_i8 i8 => zigzag, write_i16 i16 => zigzag, write_i32 i32 => zigzag, write_i64 i64 => zigzag
    );
}
