//! What every part of one check shares.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{Runner, hint};
use crate::checker::Settings;
use crate::crew::Crew;
use crate::memory::Budget;
use crate::model::Subject;
use crate::symmetry::Reduction;
use crate::{Limit, Progress};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Context<'a> {
    pub subject: &'a Subject<'a>,
    pub settings: &'a Settings,
    /// How stored states are reduced, if they are.
    pub reduction: Option<&'a Reduction>,
    pub crew: Crew,
    pub budget: Budget,
    pub began: Instant,
    transitions: AtomicU64,
    next_progress: Mutex<Duration>,
}

impl<'a> Context<'a> {
    pub fn new(subject: &'a Subject<'a>, settings: &'a Settings) -> Context<'a> {
        Context {
            subject,
            settings,
            reduction: None,
            crew: Crew::new(settings.threads, subject.description.stack_bytes),
            budget: Budget::new(settings.memory),
            began: Instant::now(),
            transitions: AtomicU64::new(0),
            next_progress: Mutex::new(PROGRESS_INTERVAL),
        }
    }

    pub fn words(&self) -> usize {
        self.subject.description.words
    }

    /// A runner whose successors are as they are stored.
    pub fn runner(&self) -> Runner<'a> {
        Runner::new(self.subject, self.reduction)
    }

    pub fn cancelled(&self) -> Result<(), Limit> {
        match &self.settings.cancel {
            Some(flag) if flag.load(Relaxed) => Err(Limit::Cancelled),
            _ => Ok(()),
        }
    }

    /// Whether the check was cancelled, or is out of time.
    pub fn interrupted(&self) -> Result<(), Limit> {
        // Whoever watches the progress has a display of their own, which the hint would garble.
        if cfg!(unoptimised) && self.settings.progress.is_none() {
            hint::if_slow(self.began.elapsed());
        }
        match self.settings.max_time {
            Some(time) if self.began.elapsed() >= time => Err(Limit::Time),
            _ => self.cancelled(),
        }
    }

    /// Counts `more` transitions, and calls the observer if that is due.
    pub fn report_progress(&self, more: u64, states: usize, expanded: usize, depth: u64) {
        let Some(observer) = &self.settings.progress else { return };
        let transitions = self.transitions.fetch_add(more, Relaxed) + more;
        let Ok(mut due) = self.next_progress.try_lock() else { return };
        let elapsed = self.began.elapsed();
        if elapsed >= *due {
            *due = elapsed + PROGRESS_INTERVAL;
            let (states, queued, bytes) = (states as u64, (states - expanded) as u64, self.budget.reserved());
            observer(&Progress { states, transitions, depth, queued, bytes, elapsed });
        }
    }
}
