//! How much memory a search may take, and where it gets it.

mod machine;
mod pages;

pub(crate) use pages::{HUGE_PAGE, Pages, Zeroed, can_spare, prefetch, prefetch_to_write};

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Limit;

/// The bytes that all the checkers in this process have reserved.
static RESERVED_BY_ALL: AtomicU64 = AtomicU64::new(0);

/// One search's allowance: a number of bytes, or else what is left of the machine's.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    limit: Option<u64>,
    reserved: Arc<AtomicU64>,
}

impl Budget {
    pub fn new(limit: Option<u64>) -> Budget {
        Budget { limit, reserved: Arc::default() }
    }

    /// The bytes that this search holds.
    pub fn reserved(&self) -> u64 {
        self.reserved.load(Relaxed)
    }

    /// A reservation of no bytes, to be resized.
    pub fn nothing(&self) -> Reservation {
        Reservation { budget: self.clone(), bytes: 0 }
    }

    pub fn reserve(&self, bytes: u64) -> Result<Reservation, Limit> {
        let mut reservation = self.nothing();
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    fn take(&self, bytes: u64) -> Result<(), Limit> {
        let (judged, other, limit) = match self.limit {
            Some(limit) => (&*self.reserved, &RESERVED_BY_ALL, limit),
            None => (&RESERVED_BY_ALL, &*self.reserved, machine::default_budget()),
        };
        let add = |held: u64| held.checked_add(bytes).filter(|&total| total <= limit);
        judged.fetch_update(Relaxed, Relaxed, add).map_err(|_| Limit::Memory)?;
        other.fetch_add(bytes, Relaxed);
        Ok(())
    }

    fn give_back(&self, bytes: u64) {
        self.reserved.fetch_sub(bytes, Relaxed);
        RESERVED_BY_ALL.fetch_sub(bytes, Relaxed);
    }
}

/// A part of a [`Budget`], which goes back to it on drop.
#[derive(Debug)]
pub(crate) struct Reservation {
    budget: Budget,
    bytes: u64,
}

impl Reservation {
    /// Changes the size, or leaves it as it was if the budget does not allow that.
    pub fn resize(&mut self, bytes: u64) -> Result<(), Limit> {
        match bytes.checked_sub(self.bytes) {
            Some(more) => self.budget.take(more)?,
            None => self.budget.give_back(self.bytes - bytes),
        }
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.budget.give_back(self.bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reservations_share_a_limit_until_they_are_dropped() {
        let budget = Budget::new(Some(100));
        let mut first = budget.reserve(60).unwrap();
        assert_eq!(budget.reserve(41).unwrap_err(), Limit::Memory);
        assert_eq!(first.resize(101), Err(Limit::Memory));
        first.resize(10).unwrap();
        let second = budget.reserve(90).unwrap();
        drop((first, second));
        assert_eq!(budget.reserved(), 0);
    }

    #[cfg(unix)]
    #[test]
    fn default_budgets_draw_on_one_pool() {
        let over_half = machine::default_budget() / 2 + 1;
        let _first = Budget::new(None).reserve(over_half).unwrap();
        assert_eq!(Budget::new(None).reserve(over_half).unwrap_err(), Limit::Memory);
    }
}
