//! Numbers for values, in the order of first sight.

use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Buffer, MAX_ORDER};
use crate::Limit;
use crate::budget::{Budget, Reservation, StopCheck};

/// Gives equal values the same number, counting from 0. What a value owns on the heap is not
/// counted against the budget.
pub(crate) struct Interner<T> {
    numbers: HashTable<u32>,
    hasher: DefaultHashBuilder,
    values: Buffer<T>,
    /// The memory of `numbers`.
    reservation: Option<Reservation>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        let (numbers, hasher, values, reservation) = Default::default();
        Interner { numbers, hasher, values, reservation }
    }
}

impl<T: Eq + Hash> Interner<T> {
    /// The number of a value that has one.
    #[inline]
    pub(crate) fn get(&self, value: &T) -> Option<u32> {
        self.numbers
            .find(self.hasher.hash_one(value), |&number| self.values[number as usize] == *value)
            .copied()
    }

    #[inline]
    pub(crate) fn number(&mut self, value: T, budget: &Budget) -> Result<u32, Limit> {
        if let Some(number) = self.get(&value) {
            return Ok(number);
        } else if self.numbers.len() == self.numbers.capacity() {
            self.grow(budget)?;
        }
        let (number, hash) = (self.values.len() as u32, self.hasher.hash_one(&value));
        self.values.push(value, budget)?;
        self.numbers.insert_unique(hash, number, |_| unreachable!("the table has room"));
        Ok(number)
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Limit> {
        if self.values.len() > MAX_ORDER / 2 {
            return Err(Limit::Capacity);
        }
        // The table has a power of two of buckets, at most seven eighths full, of five bytes each.
        let buckets = (2 * self.values.len()).next_power_of_two().max(16);
        let reservation = budget.reserve(5 * buckets as u64)?;
        let mut numbers = HashTable::new();
        numbers
            .try_reserve(buckets / 8 * 7, |_| unreachable!("the table is empty"))
            .map_err(|_| Limit::Memory)?;
        let mut stop_check = StopCheck::new(budget);
        for (number, value) in (0..).zip(self.values.iter()) {
            stop_check.tick()?;
            numbers
                .insert_unique(self.hasher.hash_one(value), number, |_| unreachable!("the table has room"));
        }
        (self.numbers, self.reservation) = (numbers, Some(reservation));
        Ok(())
    }

    /// The values, by number.
    pub(crate) fn values(&self) -> &[T] {
        &self.values
    }

    pub(crate) fn into_values(self) -> Buffer<T> {
        self.values
    }
}
