//! Counts the engine's work. The count is the same on every machine, so choices can rest on it.

use std::cell::{Cell, RefCell};

use crate::budget::Budget;
use crate::{Count, Limit};

/// The work between two looks at the budget. A unit takes some tens of nanoseconds.
const CHECK_INTERVAL: u64 = 1 << 13;

/// Hears of the work done so far, now and then. It may block, or end the search.
pub(crate) type Supervisor<'a> = dyn Fn(&Meter) -> Result<(), Limit> + 'a;

pub(crate) struct Meter<'a> {
    pub budget: &'a Budget,
    supervisor: &'a Supervisor<'a>,
    work: Cell<u64>,
    next_check: Cell<u64>,
    /// Past this work, whatever is being done ends in [`Limit::Capacity`].
    pub ceiling: Cell<u64>,
    /// The states known so far.
    pub states: RefCell<Count>,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget, supervisor: &'a Supervisor<'a>) -> Meter<'a> {
        Meter {
            budget,
            supervisor,
            work: Cell::new(0),
            next_check: Cell::new(0),
            ceiling: Cell::new(u64::MAX),
            states: RefCell::default(),
        }
    }

    pub fn work(&self) -> u64 {
        self.work.get()
    }

    #[inline]
    pub fn charge(&self, units: usize) -> Result<(), Limit> {
        self.work.set(self.work.get() + units as u64);
        if self.work.get() < self.next_check.get() { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&self) -> Result<(), Limit> {
        self.budget.interrupted()?;
        (self.supervisor)(self)?;
        self.next_check.set(self.work.get() + CHECK_INTERVAL);
        if self.work.get() > self.ceiling.get() { Err(Limit::Capacity) } else { Ok(()) }
    }
}
