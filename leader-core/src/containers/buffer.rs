//! A vector that draws on the memory budget.

use std::ops::{Deref, DerefMut};

use crate::Limit;
use crate::budget::{Budget, Reservation};

/// A vector whose capacity is reserved before it is allocated.
pub(crate) struct Buffer<T> {
    items: Vec<T>,
    reservation: Option<Reservation>,
}

fn bytes<T>(items: usize) -> u64 {
    items.saturating_mul(size_of::<T>()) as u64
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Buffer { items: Vec::new(), reservation: None }
    }
}

impl<T: Clone> Buffer<T> {
    /// `len` copies of `item`.
    pub(crate) fn filled(item: T, len: usize, budget: &Budget) -> Result<Self, Limit> {
        let reservation = budget.reserve(bytes::<T>(len))?;
        Ok(Buffer { items: vec![item; len], reservation: Some(reservation) })
    }
}

impl<T> Buffer<T> {
    /// An empty buffer with room for `capacity` items.
    pub(crate) fn with_capacity(capacity: usize, budget: &Budget) -> Result<Self, Limit> {
        let mut buffer = Buffer::default();
        buffer.grow(capacity, budget)?;
        Ok(buffer)
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T, budget: &Budget) -> Result<(), Limit> {
        self.spare(1, budget)?.push(item);
        Ok(())
    }

    /// The vector, to which up to `more` items may be added.
    #[inline]
    pub(crate) fn spare(&mut self, more: usize, budget: &Budget) -> Result<&mut Vec<T>, Limit> {
        if self.items.capacity() - self.items.len() < more {
            self.grow(more.max(self.items.capacity() / 2).max(16), budget)?;
        }
        Ok(&mut self.items)
    }

    #[cold]
    fn grow(&mut self, more: usize, budget: &Budget) -> Result<(), Limit> {
        let capacity = self.items.capacity().saturating_add(more);
        self.reservation.get_or_insert_with(|| budget.nothing()).resize(bytes::<T>(capacity))?;
        self.items.try_reserve_exact(capacity - self.items.len()).map_err(|_| Limit::Memory)
    }

    pub(crate) fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
