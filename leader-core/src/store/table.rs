//! The set of keys: open addressing with no locks, in which a slot holds only a part of its key.
//!
//! **Exactness.** A key of `b` bits is scrambled by a bijection on `b` bits. The high bits of the
//! result choose its home, and the low bits go in the slot (quotienting; Cleary, 1984). Two keys
//! with equal low bits have homes at least `WINDOW` apart, and a key lies less than `WINDOW` past
//! its home. So a slot in a key's window that holds the key's low bits holds that key.
//!
//! **Concurrency.** A slot gets its key once, by compare-and-swap, and keeps it. Threads that
//! insert one key walk the same slots in the same order, and pass one only when it holds another
//! key, which it then always will. So they meet at one slot, where just one of them wins. A slot
//! publishes nothing but itself, so relaxed ordering is enough.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use super::{KEY_BITS, Key, Misfit};
use crate::Limit;
use crate::memory::{Pages, prefetch};

/// How far from its home a key may lie.
const WINDOW: usize = 1024;
/// How many keys ahead slots are fetched.
const LOOKAHEAD: usize = 16;
const TAG_BITS: u32 = 2;
const TAG_MASK: u64 = (1 << TAG_BITS) - 1;

/// A mark on a key, which is never zero.
#[derive(Clone, Copy, Debug)]
pub enum Tag {
    Even = 1,
    Odd = 2,
    Retired = 3,
}

/// Where [`Table::insert`] tells what it found.
#[derive(Default)]
pub struct Insertions {
    /// The keys that were not there.
    pub new: Vec<Key>,
    /// Whether a key was there with another tag.
    pub met_other_tag: bool,
}

/// An atomic integer that serves as a slot. Zero is empty.
pub trait Slot {
    const BITS: u32;
    fn get(&self) -> u64;
    fn set(&self, entry: u64);
    /// Fills the slot if it is empty, and returns what it held before.
    fn fill(&self, entry: u64) -> u64;
}

macro_rules! slot {
    ($atomic:ty, $integer:ty) => {
        impl Slot for $atomic {
            const BITS: u32 = <$integer>::BITS;

            #[inline(always)]
            fn get(&self) -> u64 {
                self.load(Relaxed).into()
            }

            #[inline(always)]
            fn set(&self, entry: u64) {
                self.store(entry as $integer, Relaxed);
            }

            #[inline(always)]
            fn fill(&self, entry: u64) -> u64 {
                let (Ok(old) | Err(old)) = self.compare_exchange(0, entry as $integer, Relaxed, Relaxed);
                old.into()
            }
        }
    };
}
slot!(AtomicU32, u32);
slot!(AtomicU64, u64);

/// The size of a table, and the keys that it can tell apart.
#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    homes: usize,
    slot_bits: u32,
    key_bits: u32,
}

impl Geometry {
    /// The table with the narrowest slots that can hold keys of `key_bits`.
    pub fn new(homes: usize, key_bits: u32) -> Geometry {
        let narrow_bits = (u32::BITS - TAG_BITS + (homes / WINDOW).max(1).ilog2()).min(KEY_BITS);
        match key_bits <= narrow_bits {
            true => Geometry { homes, slot_bits: u32::BITS, key_bits: narrow_bits },
            false => Geometry { homes, slot_bits: u64::BITS, key_bits: KEY_BITS },
        }
    }

    pub fn key_bits(self) -> u32 {
        self.key_bits
    }

    pub fn bytes(self) -> u64 {
        (self.homes + WINDOW) as u64 * u64::from(self.slot_bits / 8)
    }

    /// A key's home, and what its slot holds but for the tag.
    #[inline(always)]
    fn locate<S: Slot>(self, key: Key) -> (usize, u64) {
        // The key sits in the high bits, where multiplying by an odd number permutes it.
        let spare = u64::BITS - self.key_bits;
        let mut hash = (key << spare).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        hash ^= (hash >> (self.key_bits / 2)) & (u64::MAX << spare);
        hash = hash.wrapping_mul(0xd6e8_feb8_6659_fd93);
        let home = (hash as u128 * self.homes as u128) >> u64::BITS;
        (home as usize, (hash >> spare << TAG_BITS) & (u64::MAX >> (u64::BITS - S::BITS)))
    }

    fn insert<S: Slot>(
        self,
        slots: &[S],
        keys: &[Key],
        tag: Tag,
        out: &mut Insertions,
    ) -> Result<(), Misfit> {
        for &key in keys.iter().take(LOOKAHEAD) {
            prefetch(slots, self.locate::<S>(key).0);
        }
        for (index, &key) in keys.iter().enumerate() {
            if let Some(&ahead) = keys.get(index + LOOKAHEAD) {
                prefetch(slots, self.locate::<S>(ahead).0);
            }
            let (home, entry) = self.locate::<S>(key);
            match claim(&slots[home..home + WINDOW], entry | tag as u64)? {
                0 => out.new.push(key),
                held => out.met_other_tag |= held & TAG_MASK != tag as u64,
            }
        }
        Ok(())
    }

    fn retire<S: Slot>(self, slots: &[S], keys: &[Key]) {
        keys.iter().for_each(|&key| prefetch(slots, self.locate::<S>(key).0));
        for (home, entry) in keys.iter().map(|&key| self.locate::<S>(key)) {
            let slot = slots[home..home + WINDOW].iter().find(|slot| slot.get() & !TAG_MASK == entry);
            slot.expect("a logged key is in the table").set(entry | Tag::Retired as u64);
        }
    }
}

/// Puts `entry` in `window` and returns zero, or returns the entry that has its key.
#[inline(always)]
fn claim<S: Slot>(window: &[S], entry: u64) -> Result<u64, Misfit> {
    for slot in window {
        let mut held = slot.get();
        if held == 0 {
            held = slot.fill(entry);
            if held == 0 {
                return Ok(0);
            }
        }
        if held ^ entry <= TAG_MASK {
            return Ok(held);
        }
    }
    Err(Misfit::Crowded)
}

/// A set of keys of a fixed size.
pub struct Table {
    pub geometry: Geometry,
    slots: Slots,
}

enum Slots {
    Narrow(Pages<AtomicU32>),
    Wide(Pages<AtomicU64>),
}

impl Table {
    pub fn new(geometry: Geometry) -> Result<Table, Limit> {
        let len = geometry.homes + WINDOW;
        let slots = match geometry.slot_bits {
            u32::BITS => Slots::Narrow(Pages::new(len)?),
            _ => Slots::Wide(Pages::new(len)?),
        };
        Ok(Table { geometry, slots })
    }

    pub fn retire(&self, keys: &[Key]) {
        match &self.slots {
            Slots::Narrow(slots) => self.geometry.retire(slots, keys),
            Slots::Wide(slots) => self.geometry.retire(slots, keys),
        }
    }

    /// Inserts `keys`, and adds to `out`, also on an error.
    pub fn insert(&self, keys: &[Key], tag: Tag, out: &mut Insertions) -> Result<(), Misfit> {
        match &self.slots {
            Slots::Narrow(slots) => self.geometry.insert(slots, keys, tag, out),
            Slots::Wide(slots) => self.geometry.insert(slots, keys, tag, out),
        }
    }
}
