//! What every part of one check shares.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::Progress;
use crate::budget::Budget;
use crate::model::System;
use crate::pool::ThreadPool;
use crate::runner::Runner;
use crate::settings::Settings;
use crate::symmetry::Reduction;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Context<'a> {
    pub system: &'a System<'a>,
    pub settings: &'a Settings,
    /// How stored states are reduced, if they are.
    pub reduction: Option<&'a Reduction>,
    pub pool: ThreadPool,
    pub budget: &'a Budget,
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
        Context {
            system,
            settings,
            reduction,
            pool: ThreadPool::new(settings.threads, system.description.stack_bytes),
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
        Runner::new(self.system, self.reduction)
    }

    /// Counts `more` transitions, and calls the observer if that is due.
    pub fn report_progress(&self, more: u64, states: usize, expanded: usize, depth: u64) {
        let Some(observer) = &self.settings.progress else { return };
        let transitions = self.transitions.fetch_add(more, Relaxed) + more;
        let Ok(mut due) = self.next_progress.try_lock() else { return };
        let elapsed = self.budget.elapsed();
        if elapsed >= *due {
            *due = elapsed + PROGRESS_INTERVAL;
            let (states, queued, bytes) = (states as u64, (states - expanded) as u64, self.budget.reserved());
            observer(&Progress { states, transitions, depth, queued, bytes, elapsed });
        }
    }
}
