//! Hash tables that reserve their memory before they grow.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use crate::Limit;
use crate::budget::{Budget, Reservation};
use crate::containers::Buffer;

/// Lets a full table of `E`s double. For a moment it needs its old buckets and its new ones.
#[cold]
fn double<E, Refusal>(
    capacity: usize,
    room: &mut Reservation,
    grow: impl FnOnce() -> Result<(), Refusal>,
) -> Result<(), Limit> {
    let bytes = ((capacity * 8 / 7 + 4) * (size_of::<E>() + 1)) as u64;
    room.resize(3 * bytes)?;
    grow().map_err(|_| Limit::Memory)?;
    room.resize(2 * bytes)
}

/// A map that only grows.
pub(super) struct Memo<K, V> {
    map: HashMap<K, V>,
    room: Reservation,
}

impl<K: Eq + Hash, V> Memo<K, V> {
    pub fn new(budget: &Budget) -> Self {
        Memo { map: HashMap::new(), room: budget.nothing() }
    }

    #[inline]
    pub fn get(&self, key: &K) -> Option<&V> {
        self.map.get(key)
    }

    #[inline]
    pub fn insert(&mut self, key: K, value: V) -> Result<(), Limit> {
        if self.map.len() == self.map.capacity() {
            double::<(K, V), _>(self.map.len(), &mut self.room, || self.map.try_reserve(1))?;
        }
        self.map.insert(key, value);
        Ok(())
    }
}

/// Distinct slices, numbered from 0 in the order of first sight.
pub(super) struct SliceTable<T> {
    items: Buffer<T>,
    /// Where each slice starts, and then where the last ends.
    bounds: Buffer<u32>,
    /// Each slice's hash and number.
    index: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
    room: Reservation,
    budget: Budget,
}

/// The table takes bits from both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<T: Copy + Eq + Hash> SliceTable<T> {
    pub fn new(budget: &Budget) -> Result<Self, Limit> {
        Ok(SliceTable {
            items: Buffer::default(),
            bounds: Buffer::filled(0, 1, budget)?,
            index: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            room: budget.nothing(),
            budget: budget.clone(),
        })
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The items of all slices, one slice after another.
    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where a slice lies among the items.
    #[inline]
    pub fn range(&self, number: u32) -> Range<usize> {
        self.bounds[number as usize] as usize..self.bounds[number as usize + 1] as usize
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[T] {
        &self.items[self.range(number)]
    }

    #[inline]
    pub fn number(&mut self, slice: &[T]) -> Result<u32, Limit> {
        let hash = self.hasher.hash_one(slice) as u32;
        let is_same = |&(other, number): &(u32, u32)| other == hash && self.get(number) == slice;
        match self.index.find(widened(hash), is_same) {
            Some(&(_, number)) => Ok(number),
            None => self.add(hash, slice),
        }
    }

    fn add(&mut self, hash: u32, slice: &[T]) -> Result<u32, Limit> {
        let rehash = |entry: &(u32, u32)| widened(entry.0);
        let end = u32::try_from(self.items.len() + slice.len()).map_err(|_| Limit::Capacity)?;
        if self.index.len() == self.index.capacity() {
            double::<(u32, u32), _>(self.index.len(), &mut self.room, || self.index.try_reserve(1, rehash))?;
        }
        let (number, items) = (self.len() as u32, self.items.spare(slice.len(), &self.budget)?);
        self.bounds.push(end, &self.budget)?;
        items.extend_from_slice(slice);
        self.index.insert_unique(widened(hash), (hash, number), rehash);
        Ok(number)
    }
}
