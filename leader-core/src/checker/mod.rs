//! The entry point: a model and the settings to check it with.

#[cfg(feature = "cluster")]
mod distributed;
mod phases;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::explicit::SingleProcess;
use crate::settings::Settings;
use crate::{Deadlock, Model, Progress, Report, Symmetry, simulation};

/// Checks a [`Model`]. Each setting has a default that is safe to leave.
#[must_use = "a checker does nothing until it is run"]
pub struct Checker<M> {
    pub(crate) model: M,
    pub(crate) settings: Settings,
}

impl<M: Model> Checker<M> {
    /// A checker with the default settings.
    pub fn new(model: M) -> Self {
        Checker { model, settings: Settings::default() }
    }

    /// Sets what counts as a deadlock.
    pub fn deadlock(mut self, deadlock: Deadlock) -> Self {
        self.settings.deadlock = deadlock;
        self
    }

    /// Sets when to reduce by symmetry.
    pub fn symmetry(mut self, symmetry: Symmetry) -> Self {
        self.settings.symmetry = symmetry;
        self
    }

    /// Sets the most threads to use. The default, 0, is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads;
        self
    }

    /// Limits the memory of the check, beyond some 20 MB of fixed buffers. By default, all the checkers
    /// in a process share four fifths of what the machine or its control group has.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.settings.memory = Some(bytes);
        self
    }

    /// Gives up after this long.
    pub fn max_time(mut self, time: Duration) -> Self {
        self.settings.max_time = Some(time);
        self
    }

    /// Checks only the states that are at most this many steps from a start state.
    pub fn max_depth(mut self, steps: u64) -> Self {
        self.settings.max_depth = Some(steps);
        self
    }

    /// Gives up soon after finding more than this many states.
    pub fn max_states(mut self, states: u64) -> Self {
        self.settings.max_states = Some(states);
        self
    }

    /// Gives up once `flag` is set, as by another thread or a signal handler.
    pub fn cancel(mut self, flag: Arc<AtomicBool>) -> Self {
        self.settings.cancel = Some(flag);
        self
    }

    /// Calls `observer` about ten times a second, from any of the search's threads.
    pub fn progress(mut self, observer: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.settings.progress = Some(Arc::new(observer));
        self
    }

    /// Sets whether to keep every state and step for [`Report::graph`].
    pub fn keep_graph(mut self, keep: bool) -> Self {
        self.settings.keep_graph = keep;
        self
    }

    /// Explores every reachable state, breadth first, and checks every property.
    ///
    /// # Panics
    /// If a model written by hand has an ill-formed temporal property, such as one that names an
    /// atom that does not exist.
    pub fn run(&self) -> Report {
        phases::run(&self.model.define().into_system(), &self.settings, &mut SingleProcess)
    }

    /// Sets the seed for [`Checker::simulate`]. By default, each simulation has a new one.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = Some(seed);
        self
    }

    /// Hunts for a safety failure on random runs, in constant memory, and shortens the one that it
    /// finds. Otherwise the verdict is [`Incomplete`](crate::Verdict::Incomplete).
    ///
    /// It ends at [`max_time`](Checker::max_time), which is 10 s by default, or after
    /// [`max_states`](Checker::max_states) steps. [`max_depth`](Checker::max_depth) sets the length
    /// of every run. The report counts a state each time that a run comes to it.
    pub fn simulate(&self) -> Report {
        simulation::run(&self.model.define().into_system(), &self.settings)
    }
}
