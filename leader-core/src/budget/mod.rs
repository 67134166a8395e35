//! How much memory and time a check may take.

mod clock;
mod hint;
mod limit;
mod machine;

pub(crate) use clock::StopSignal;
pub use limit::Limit;
pub(crate) use machine::address_space_limit;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::settings::Settings;
use clock::Clock;

/// The bytes that all the checkers in this process have reserved.
static RESERVED_BY_ALL: AtomicU64 = AtomicU64::new(0);

/// The memory and time of one check. Its clones draw on the same allowance.
#[derive(Clone, Debug)]
pub(crate) struct Budget(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    /// The bytes that this check may reserve.
    limit: u64,
    /// Whether the limit is the machine's, and so shared with the other checks in this process.
    is_shared: bool,
    most_threads: usize,
    reserved: AtomicU64,
    clock: Arc<Clock>,
    may_hint: bool,
}

impl Budget {
    /// A budget whose clock starts now.
    pub fn new(settings: &Settings) -> Budget {
        let clock = Clock::start(settings);
        let wanted = settings.memory.unwrap_or_else(machine::default_budget);
        let (addressable, most_threads) = machine::within_address_space(settings.threads);
        Budget(Arc::new(Shared {
            limit: wanted.min(addressable),
            most_threads,
            is_shared: settings.memory.is_none(),
            reserved: AtomicU64::new(0),
            clock,
            // Whoever watches the progress has a display of their own, which the hint would garble.
            may_hint: settings.progress.is_none(),
        }))
    }

    /// A budget of so many bytes, with no limit on time.
    #[cfg(test)]
    pub fn of_bytes(bytes: u64) -> Budget {
        Budget::new(&Settings { memory: Some(bytes), ..Settings::default() })
    }

    pub fn elapsed(&self) -> Duration {
        self.0.clock.began.elapsed()
    }

    /// Fails if the check was cancelled, or is out of time. After that, it always fails.
    pub fn interrupted(&self) -> Result<(), Limit> {
        if cfg!(unoptimised) && self.0.may_hint {
            hint::if_slow(self.elapsed());
        }
        self.0.clock.interrupted()
    }

    /// What is raised when the check is interrupted.
    pub fn stop(&self) -> &StopSignal {
        &self.0.clock.stop
    }

    /// What is raised a moment later, which leaves time to explain a failure that was found.
    pub fn late_stop(&self) -> &StopSignal {
        &self.0.clock.late_stop
    }

    /// The most threads for which there is address space.
    pub fn most_threads(&self) -> usize {
        self.0.most_threads
    }

    /// The most bytes that this check can hold.
    pub fn limit(&self) -> u64 {
        self.0.limit
    }

    /// The bytes that this search holds.
    pub fn reserved(&self) -> u64 {
        self.0.reserved.load(Relaxed)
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
        let (judged, other, limit) = match self.0.is_shared {
            false => (&self.0.reserved, &RESERVED_BY_ALL, self.0.limit),
            true => (&RESERVED_BY_ALL, &self.0.reserved, self.0.limit),
        };
        let add = |held: u64| held.checked_add(bytes).filter(|&total| total <= limit);
        judged.fetch_update(Relaxed, Relaxed, add).map_err(|_| Limit::Memory)?;
        other.fetch_add(bytes, Relaxed);
        Ok(())
    }

    fn give_back(&self, bytes: u64) {
        self.0.reserved.fetch_sub(bytes, Relaxed);
        RESERVED_BY_ALL.fetch_sub(bytes, Relaxed);
    }
}

/// Looks for an interruption often enough for a quick stop, and rarely enough to cost nothing.
pub(crate) struct StopCheck<'m> {
    budget: &'m Budget,
    ticks: u16,
}

impl<'m> StopCheck<'m> {
    pub(crate) fn new(budget: &'m Budget) -> Self {
        StopCheck { budget, ticks: 0 }
    }

    /// Counts one small piece of work.
    #[inline]
    pub(crate) fn tick(&mut self) -> Result<(), Limit> {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks % 4096 == 1 { self.budget.interrupted() } else { Ok(()) }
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
        let budget = Budget::of_bytes(100);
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
        let _first = Budget::new(&Settings::default()).reserve(over_half).unwrap();
        assert_eq!(Budget::new(&Settings::default()).reserve(over_half).unwrap_err(), Limit::Memory);
    }
}
