//! What keeps an algorithm within the limits on memory and time.

use std::ops::{Deref, DerefMut};

use crate::Limit;
use crate::memory::Reservation;
use crate::search::Context;

/// Looks for an interruption often enough for a quick stop, and rarely enough to cost nothing.
pub(crate) struct Pacer<'m> {
    context: &'m Context<'m>,
    ticks: u16,
}

impl<'m> Pacer<'m> {
    pub(crate) fn new(context: &'m Context<'m>) -> Self {
        Pacer { context, ticks: 0 }
    }

    /// Counts one small piece of work.
    #[inline]
    pub(crate) fn tick(&mut self) -> Result<(), Limit> {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks % 4096 == 1 { self.context.interrupted() } else { Ok(()) }
    }
}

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
    pub(crate) fn filled(item: T, len: usize, context: &Context) -> Result<Self, Limit> {
        let reservation = context.budget.reserve(bytes::<T>(len))?;
        Ok(Buffer { items: vec![item; len], reservation: Some(reservation) })
    }
}

impl<T> Buffer<T> {
    /// An empty buffer with room for `capacity` items.
    pub(crate) fn with_capacity(capacity: usize, context: &Context) -> Result<Self, Limit> {
        let mut buffer = Buffer::default();
        buffer.grow(capacity, context)?;
        Ok(buffer)
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T, context: &Context) -> Result<(), Limit> {
        self.spare(1, context)?.push(item);
        Ok(())
    }

    /// The vector, to which up to `more` items may be added.
    #[inline]
    pub(crate) fn spare(&mut self, more: usize, context: &Context) -> Result<&mut Vec<T>, Limit> {
        if self.items.capacity() - self.items.len() < more {
            self.grow(more.max(self.items.capacity() / 2).max(16), context)?;
        }
        Ok(&mut self.items)
    }

    #[cold]
    fn grow(&mut self, more: usize, context: &Context) -> Result<(), Limit> {
        let capacity = self.items.capacity().saturating_add(more);
        self.reservation.get_or_insert_with(|| context.budget.nothing()).resize(bytes::<T>(capacity))?;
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
