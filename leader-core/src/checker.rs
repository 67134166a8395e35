//! The entry point: a model and the settings to check it with.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::{Model, Report, search};

/// Checks a [`Model`]. Each setting has a default that is safe to leave.
#[must_use = "a checker does nothing until it is run"]
pub struct Checker<M> {
    pub(crate) model: M,
    pub(crate) settings: Settings,
}

/// Which states with no way on are failures. An intended end never is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Deadlock {
    /// Those from which no step leads to a different state.
    #[default]
    Stuttering,
    /// Those in which no rule is enabled.
    Stuck,
    /// None.
    Off,
}

/// Whether to store one state for all that differ only in the order of a scalarset's members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symmetry {
    /// Where that cannot change the verdict.
    #[default]
    Auto,
    /// For every scalarset, on the model's word that order does not matter.
    Trust,
    /// Never.
    Off,
}

/// How far a running search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The distinct states found.
    pub states: u64,
    /// The steps taken.
    pub transitions: u64,
    /// The distance from the start of the states being expanded.
    pub depth: u64,
    /// The states found and not yet expanded.
    pub queued: u64,
    /// The memory reserved.
    pub bytes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
}

type Observer = dyn Fn(&Progress) + Send + Sync;

#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub deadlock: Deadlock,
    pub symmetry: Symmetry,
    pub threads: usize,
    pub memory: Option<u64>,
    pub max_time: Option<Duration>,
    pub max_depth: Option<u64>,
    pub max_states: Option<u64>,
    pub seed: Option<u64>,
    pub keep_graph: bool,
    pub cancel: Option<Arc<AtomicBool>>,
    pub progress: Option<Arc<Observer>>,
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

    /// Limits the memory for stored states. By default, all the checkers in a process share four
    /// fifths of what the machine or its control group has.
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
        search::run(&self.model.define().into_subject(), &self.settings, &mut search::Alone)
    }
}
