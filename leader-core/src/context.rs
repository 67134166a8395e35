//! What every part of one check shares.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::Limit;
use crate::budget::{Budget, Reservation};
use crate::description::Description;
use crate::model::System;
use crate::pool::ThreadPool;
use crate::replay::Replay;
use crate::runner::Runner;
use crate::settings::Settings;
use crate::store::Writer;
use crate::symmetry::Reduction;
use crate::{Engine, Progress};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// So much of the threads' memory lies outside the budget, within the process's fixed allowance.
const FREE_BYTES: u64 = 16 << 20;
/// Further threads may take one part in so many of the budget.
const THREADS_SHARE: u64 = 16;
/// The buffers of a canonicalizer, at the most.
const CANONICALIZER_BYTES: usize = 1 << 20;
/// The copies of a state that a check keeps for itself, in plans, findings and traces.
const STATE_COPIES: usize = 16;

pub(crate) struct Context<'a> {
    pub system: &'a System<'a>,
    pub settings: &'a Settings,
    /// How stored states are reduced, if they are.
    pub reduction: Option<&'a Reduction>,
    pub pool: ThreadPool,
    pub budget: &'a Budget,
    threads: ThreadCost,
    transitions: AtomicU64,
    next_progress: Mutex<Duration>,
}

impl<'a> Context<'a> {
    pub fn new(
        system: &'a System<'a>,
        settings: &'a Settings,
        reduction: Option<&'a Reduction>,
        budget: &'a Budget,
    ) -> Context<'a> {
        let pool = ThreadPool::new(settings.threads, system.description.stack_bytes);
        let threads = ThreadCost::new(&system.description, reduction.is_some(), pool);
        Context {
            system,
            settings,
            reduction,
            pool: pool.at_most(threads.most_within(budget.limit())).at_most(budget.most_threads()),
            threads,
            budget,
            transitions: AtomicU64::new(0),
            next_progress: Mutex::new(PROGRESS_INTERVAL),
        }
    }

    pub fn words(&self) -> usize {
        self.system.description.words
    }

    /// A runner whose successors are as they are stored.
    pub fn runner(&self) -> Runner<'a> {
        Runner::new(self.system, self.reduction).stopped_by(self.budget.stop())
    }

    /// An empty trace, to follow states as they are stored.
    pub fn replay(&self) -> Replay<'a> {
        Replay::new(self.system, self.reduction).within(self.budget)
    }

    /// Sets aside the memory for the threads' buffers and stacks, as far as that is not free.
    pub fn reserve_for_threads(&self) -> Result<Reservation, Limit> {
        self.budget.reserve(self.threads.of(self.pool.size(usize::MAX)).saturating_sub(FREE_BYTES))
    }

    /// Counts `more` transitions, and calls the observer if that is due.
    pub fn report_progress(&self, more: u64, states: usize, expanded: usize, depth: u64) {
        if self.settings.progress.is_some() {
            let transitions = self.transitions.fetch_add(more, Relaxed) + more;
            let (engine, states, queued) = (Engine::Explicit, states as u64, (states - expanded) as u64);
            self.observe(|bytes, elapsed| Progress {
                engine,
                states,
                transitions,
                depth,
                queued,
                bytes,
                elapsed,
            });
        }
    }

    /// Calls the observer, if there is one and that is due. `progress` is given the bytes reserved and the time.
    pub fn observe(&self, progress: impl FnOnce(u64, Duration) -> Progress) {
        let Some(observer) = &self.settings.progress else { return };
        let Ok(mut due) = self.next_progress.try_lock() else { return };
        let elapsed = self.budget.elapsed();
        if elapsed >= *due {
            *due = elapsed + PROGRESS_INTERVAL;
            observer(&progress(self.budget.reserved(), elapsed));
        }
    }
}

/// The bytes that threads need, whatever the number of states.
#[derive(Clone, Copy)]
struct ThreadCost {
    first: u64,
    further: u64,
}

impl ThreadCost {
    fn new(description: &Description, is_reduced: bool, pool: ThreadPool) -> ThreadCost {
        // A thread takes a second runner when it meets a failure.
        let runners = 2 * (Runner::bytes(description) + usize::from(is_reduced) * CANONICALIZER_BYTES);
        let (buffers, stack) =
            ((runners + Writer::bytes(description.words)) as u64, pool.stack_bytes() as u64);
        let copies = (STATE_COPIES * 8 * description.words) as u64;
        let first = buffers + copies + if pool.needs_own_stack() { stack } else { 0 };
        ThreadCost { first, further: buffers + stack }
    }

    fn of(self, threads: usize) -> u64 {
        self.first + (threads as u64 - 1) * self.further
    }

    /// The most threads that leave nearly all of a budget to the states.
    fn most_within(self, limit: u64) -> usize {
        let room = FREE_BYTES.saturating_sub(self.first) + limit / THREADS_SHARE;
        usize::try_from(1 + room / self.further).unwrap_or(usize::MAX)
    }
}
