//! Numbers the distinct values of one part of a state.
//!
//! Values that were there when the threads started are settled, and are found with no lock. Any
//! other value gets its id under the lock of the shard that its hash picks, so it gets only one.
//! Its words are written before that lock is released, and never again. A thread learns an id under
//! the same lock, or from before it was started, so it may read the words with no lock.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;

use super::Misfit;
use crate::Limit;
use crate::budget::{Budget, StopCheck};
use crate::containers::{Pages, folded_multiply, footprint};
use crate::store::KEY_BITS;
use crate::store::log::Isolated;

/// Any two ids fit in a key.
const MAX_CAPACITY: usize = 1 << (KEY_BITS / 2);
const SHARDS: usize = 32;

pub struct Interner {
    width: usize,
    capacity: usize,
    values: Pages<AtomicU64>,
    /// The ids from zero up to some point.
    settled: HashTable<u32>,
    /// The later ids.
    fresh: Vec<Isolated<Mutex<HashTable<u32>>>>,
    /// The ids asked for, which may pass the capacity.
    issued: Isolated<AtomicUsize>,
}

/// Hashes a value's words, which are multiplied side by side for speed.
#[inline(always)]
pub fn hash(words: impl Iterator<Item = u64>) -> u64 {
    let (mut sum, mut factor) = (0u64, 0x9e37_79b9_7f4a_7c15u64);
    for word in words {
        sum = sum.wrapping_add(folded_multiply(word, factor));
        factor = factor.wrapping_mul(0xd134_2543_de82_ef95);
    }
    folded_multiply(sum, 0xd6e8_feb8_6659_fd93)
}

#[inline(always)]
fn words(values: &[AtomicU64], width: usize, id: u32) -> impl Iterator<Item = u64> {
    values[id as usize * width..][..width].iter().map(|word| word.load(Relaxed))
}

impl Interner {
    pub fn new(width: usize, capacity: usize) -> Result<Interner, Limit> {
        let (values, fresh) =
            (Pages::new(capacity * width)?, (0..SHARDS).map(|_| Isolated::default()).collect());
        Ok(Interner {
            width,
            capacity,
            values,
            settled: HashTable::new(),
            fresh,
            issued: Isolated::default(),
        })
    }

    /// The most memory that one of this size takes: its values, and their ids in tables with 5-byte
    /// entries, which may be half empty and may hold an id twice while it settles.
    pub fn bytes(width: usize, capacity: usize) -> u64 {
        footprint(capacity * 8 * width) + 16 * capacity as u64
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn len(&self) -> usize {
        self.issued.0.load(Relaxed).min(self.capacity)
    }

    /// Doubles the capacity.
    pub fn grow(&mut self) -> Result<(), Limit> {
        if self.capacity >= MAX_CAPACITY {
            return Err(Limit::Capacity);
        }
        *self.issued.0.get_mut() = self.len();
        let larger = Pages::<AtomicU64>::new(2 * self.values.len())?;
        larger.iter().zip(self.values.iter()).for_each(|(to, from)| to.store(from.load(Relaxed), Relaxed));
        (self.values, self.capacity) = (larger, 2 * self.capacity);
        Ok(())
    }

    /// Settles the fresh values, if there are enough to be worth it. After an error, it can only be read.
    pub fn settle(&mut self, budget: &Budget) -> Result<(), Limit> {
        let ids = self.settled.len() as u32..self.len() as u32;
        if ids.len() > self.settled.len() / 32 {
            let hash_of = |&id: &u32| hash(words(&self.values, self.width, id));
            self.fresh.fill_with(Isolated::default);
            if self.settled.capacity() < ids.end as usize {
                // Starting again reads the values in order, where growing would not.
                self.settled = HashTable::new();
                self.settled.try_reserve(ids.end as usize, hash_of).map_err(|_| Limit::Memory)?;
            }
            let mut stop_check = StopCheck::new(budget);
            for id in self.settled.len() as u32..ids.end {
                stop_check.tick()?;
                self.settled.insert_unique(hash_of(&id), id, hash_of);
            }
        }
        Ok(())
    }

    /// The words of all values, one value after another.
    #[inline(always)]
    pub fn values(&self) -> &[AtomicU64] {
        &self.values
    }

    /// The id of `value`, whose [`hash`] is `hashed`.
    #[inline(always)]
    pub fn intern(&self, value: &[u64], hashed: u64) -> Result<u32, Misfit> {
        match self.settled.find(hashed, |&id| self.has(id, value)) {
            Some(&id) => Ok(id),
            None => self.intern_fresh(value, hashed),
        }
    }

    #[inline(always)]
    fn has(&self, id: u32, value: &[u64]) -> bool {
        words(&self.values, value.len(), id).zip(value).fold(0, |bits, (a, b)| bits | (a ^ b)) == 0
    }

    #[inline(never)]
    fn intern_fresh(&self, value: &[u64], hashed: u64) -> Result<u32, Misfit> {
        // The table uses the lowest and the highest bits.
        let shard = &self.fresh[(hashed >> 40) as usize % SHARDS];
        let mut shard = shard.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&id) = shard.find(hashed, |&id| self.has(id, value)) {
            return Ok(id);
        }
        let id = self.issued.0.fetch_add(1, Relaxed);
        if id >= self.capacity {
            return Err(Misfit::PartFull);
        }
        self.values[id * self.width..].iter().zip(value).for_each(|(cell, &word)| cell.store(word, Relaxed));
        shard.insert_unique(hashed, id as u32, |&id| hash(words(&self.values, self.width, id)));
        Ok(id as u32)
    }
}
