//! Where a key lies in a table, and what its slot holds.
//!
//! A key of `b` bits is scrambled by a bijection on `b` bits. The high bits of that *hash* choose its
//! *home*, and the low bits go in the slot (quotienting; Cleary, 1984). Two keys with equal low bits
//! have homes at least `WINDOW` apart, and a key lies less than `WINDOW` past its home. So a slot in a
//! key's window that holds the key's low bits holds that key.

use std::ops::Range;

use super::{KEY_BITS, Key};

/// How far from its home a key may lie.
pub const WINDOW: usize = 1024;
/// The slots in a cache line. A home is the first of them.
pub const BUCKET: usize = 8;

/// The low bits of an entry are its tag, which is never zero.
const TAG_BITS: u32 = 10;
pub const TAG_MASK: u64 = (1 << TAG_BITS) - 1;
/// The bits of a hash that an entry holds.
const HELD_BITS: u32 = u64::BITS - TAG_BITS;

/// Odd numbers, by which multiplying permutes.
const FACTORS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd6e8_feb8_6659_fd93];

/// One more than the depth of a key's state, as far as that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag(u64);

impl Tag {
    /// All levels from some depth on share it.
    pub const DEEPEST: Tag = Tag(TAG_MASK);

    pub fn at(depth: usize) -> Tag {
        Tag(TAG_MASK.min(depth as u64 + 1))
    }
}

/// The depth of an entry's state, or a greater number than any depth for an empty slot.
#[inline(always)]
pub fn depth(entry: u64) -> usize {
    ((entry & TAG_MASK) as usize).wrapping_sub(1)
}

/// The size of a table, and the keys that it can tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    homes: usize,
    key_bits: u32,
    /// How many hashes have one slot's worth of home, rounded up.
    hashes_per_slot: u64,
}

impl Geometry {
    /// The least table that can hold so many keys of `key_bits`.
    pub fn new(keys: usize, key_bits: u32) -> Geometry {
        let homes =
            (keys + keys / 4).next_multiple_of(WINDOW).max(WINDOW << key_bits.saturating_sub(HELD_BITS));
        let key_bits = KEY_BITS.min(HELD_BITS + (homes / WINDOW).ilog2());
        Geometry { homes, key_bits, hashes_per_slot: u64::MAX / homes as u64 + 1 }
    }

    pub fn key_bits(self) -> u32 {
        self.key_bits
    }

    pub fn slots(self) -> usize {
        self.homes + WINDOW
    }

    pub fn bytes(self) -> u64 {
        self.slots() as u64 * 8
    }

    /// Whether [`Geometry::hash_at`] works. A key then has the same hash and entry in every larger table.
    pub fn is_large(self) -> bool {
        // That is twice what exactness needs, which leaves room for rounding.
        self.homes >= (2 * WINDOW) << (KEY_BITS - HELD_BITS)
    }

    /// A key's hash, in the high bits of a word.
    #[inline(always)]
    pub fn hash(self, key: Key) -> u64 {
        self.fold((key << self.spare_bits()).wrapping_mul(FACTORS[0])).wrapping_mul(FACTORS[1])
    }

    #[inline(always)]
    pub fn key(self, hash: u64) -> Key {
        const INVERSES: [u64; 2] = [inverse(FACTORS[0]), inverse(FACTORS[1])];
        self.fold(hash.wrapping_mul(INVERSES[1])).wrapping_mul(INVERSES[0]) >> self.spare_bits()
    }

    #[inline(always)]
    pub fn home(self, hash: u64) -> usize {
        ((u128::from(hash) * self.homes as u128) >> u64::BITS) as usize & !(BUCKET - 1)
    }

    #[inline(always)]
    pub fn entry(self, hash: u64, tag: Tag) -> u64 {
        hash >> self.spare_bits() << TAG_BITS | tag.0
    }

    /// The hash of the entry in a slot of a large table: of those with its low bits, it is the last
    /// whose home is not past the slot.
    #[inline(always)]
    pub fn hash_at(self, slot: usize, entry: u64) -> u64 {
        const IMPLIED_BITS: u32 = KEY_BITS - HELD_BITS;
        let bound = ((slot + BUCKET) as u64).wrapping_mul(self.hashes_per_slot);
        bound.wrapping_sub((bound << IMPLIED_BITS).wrapping_sub(entry & !TAG_MASK) >> IMPLIED_BITS)
    }

    /// The slots in which the keys can lie that have `homes` in a larger table.
    pub fn sources(self, larger: Geometry, homes: Range<usize>) -> Range<usize> {
        let scale = |home: usize| (home as u128 * self.homes as u128 / larger.homes as u128) as usize;
        scale(homes.start) & !(BUCKET - 1)..self.slots().min(scale(homes.end) + WINDOW)
    }

    #[inline(always)]
    fn spare_bits(self) -> u32 {
        u64::BITS - self.key_bits
    }

    /// Mixes the high half into the low one. Doing so twice changes nothing.
    #[inline(always)]
    fn fold(self, word: u64) -> u64 {
        word ^ word >> 32 & u64::MAX << self.spare_bits()
    }
}

/// The number whose product with an odd one is 1, by Newton's method.
const fn inverse(odd: u64) -> u64 {
    let mut inverse = odd;
    while inverse.wrapping_mul(odd) != 1 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse)));
    }
    inverse
}
