//! Numbers the distinct values of one part of a state.
//!
//! A value gets its id under the lock of the shard that its hash picks, so it gets only one. Its
//! words are written before that lock is released, and never again. A thread learns an id under
//! the same lock, or from a key logged before the thread was started, so it may read the words
//! with no lock. Each thread's cache of ids keeps most look-ups away from the locks.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;

use super::log::Isolated;
use super::{KEY_BITS, Misfit};
use crate::Limit;
use crate::memory::Pages;

/// Any two ids fit in a key.
const MAX_CAPACITY: usize = 1 << (KEY_BITS / 2);
const VALUES_PER_SHARD: usize = 256;
const MAX_SHARDS: usize = 256;

pub struct Interner {
    width: usize,
    capacity: usize,
    values: Pages<AtomicU64>,
    shards: Vec<Isolated<Mutex<HashTable<u32>>>>,
    /// The ids asked for, which may pass the capacity.
    issued: Isolated<AtomicUsize>,
}

/// Hashes a value's words, which are multiplied side by side for speed.
#[inline(always)]
pub fn hash(words: impl Iterator<Item = u64>) -> u64 {
    let fold = |a: u64, b: u64| {
        let product = a as u128 * b as u128;
        product as u64 ^ (product >> 64) as u64
    };
    let (mut sum, mut factor) = (0u64, 0x9e37_79b9_7f4a_7c15u64);
    for word in words {
        sum = sum.wrapping_add(fold(word, factor));
        factor = factor.wrapping_mul(0xd134_2543_de82_ef95);
    }
    fold(sum, 0xd6e8_feb8_6659_fd93)
}

impl Interner {
    pub fn new(width: usize, capacity: usize) -> Result<Interner, Limit> {
        if capacity > MAX_CAPACITY {
            return Err(Limit::Capacity);
        }
        let count = (capacity / VALUES_PER_SHARD).clamp(1, MAX_SHARDS);
        let shard = |_| Isolated(Mutex::new(HashTable::with_capacity(capacity / count)));
        let (values, shards) = (Pages::new(capacity * width)?, (0..count).map(shard).collect());
        Ok(Interner { width, capacity, values, shards, issued: Isolated::default() })
    }

    /// The most memory that one of this size takes. A shard is at worst half full of 5-byte entries.
    pub fn bytes(width: usize, capacity: usize) -> u64 {
        capacity as u64 * (8 * width as u64 + 10)
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn len(&self) -> usize {
        self.issued.0.load(Relaxed).min(self.capacity)
    }

    /// A copy with the same ids and more room.
    pub fn resized(&self, capacity: usize) -> Result<Interner, Limit> {
        let larger = Interner::new(self.width, capacity)?;
        let mut value = Vec::new();
        for id in 0..self.len() as u32 {
            value.clear();
            value.extend(self.words(id));
            larger.intern(&value).map_err(|_| Limit::Capacity)?;
        }
        Ok(larger)
    }

    /// The words of all values, one value after another.
    #[inline(always)]
    pub fn values(&self) -> &[AtomicU64] {
        &self.values
    }

    fn words(&self, id: u32) -> impl Iterator<Item = u64> {
        self.values[id as usize * self.width..][..self.width].iter().map(|word| word.load(Relaxed))
    }

    pub fn intern(&self, value: &[u64]) -> Result<u32, Misfit> {
        let hashed = hash(value.iter().copied());
        // The table uses the lowest and the highest bits.
        let shard = &self.shards[(hashed >> 40) as usize & (self.shards.len() - 1)];
        let mut shard = shard.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&id) = shard.find(hashed, |&id| self.words(id).eq(value.iter().copied())) {
            return Ok(id);
        }
        let id = self.issued.0.fetch_add(1, Relaxed);
        if id >= self.capacity {
            return Err(Misfit::PartFull);
        }
        self.values[id * self.width..].iter().zip(value).for_each(|(cell, &word)| cell.store(word, Relaxed));
        shard.insert_unique(hashed, id as u32, |&id| hash(self.words(id)));
        Ok(id as u32)
    }
}
