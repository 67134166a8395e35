//! The entry point: a model and the settings to check it with.

mod choice;
#[cfg(feature = "cluster")]
mod distributed;
mod empty_rulesets;
mod phases;
mod selection;
mod storage;
mod turns;

pub use selection::UnknownProperty;

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::model::System;
use crate::settings::Settings;
use crate::{
    Deadlock, Engine, Failure, FailureKind, Model, Progress, Report, Symmetry, Trace, simulation, temporal,
};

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

    /// Sets how to explore. [`Engine::Symbolic`] cannot keep a graph, trust symmetry, limit depth or
    /// states, or check closures and models in plain Rust: its report is then
    /// [`Limit::ExplicitOnly`](crate::Limit::ExplicitOnly).
    pub fn engine(mut self, engine: Engine) -> Self {
        self.settings.engine = engine;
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

    /// Checks the invariants, covers, liveness properties and checks of this name, and leaves out
    /// those that no call names. Assertions, faults and deadlocks are still found.
    pub fn only(mut self, name: &str) -> Self {
        self.settings.only.insert(name.to_owned());
        self
    }

    /// Leaves out the invariants, covers, liveness properties and checks of this name.
    pub fn skip(mut self, name: &str) -> Self {
        self.settings.skip.insert(name.to_owned());
        self
    }

    /// Whether each name given to [`only`](Self::only) and [`skip`](Self::skip) is a property's. If one
    /// is not, a check gives a `runtime` failure that says so.
    pub fn validate(&self) -> Result<(), UnknownProperty> {
        selection::validate(&self.model.define().into_system().description, &self.settings)
    }

    /// The report of `check` on the model, without the properties that are left out.
    fn with_selection<E>(
        &self,
        system: &mut System,
        check: impl FnOnce(&System) -> Result<Report, E>,
    ) -> Result<Report, E> {
        if self.settings.only.is_empty() && self.settings.skip.is_empty() {
            return check(system);
        } else if let Err(unknown) = selection::validate(&system.description, &self.settings) {
            let (kind, message, trace) =
                (FailureKind::Runtime, unknown.to_string(), Trace::empty(&system.description));
            let failure = Failure { message, ..Failure::at(kind, 0, trace) };
            return Ok(Report { failure: Some(failure), ..Report::new(&system.description) });
        }
        temporal::validate_references(&system.description);
        let (description, left_out) = selection::apply(&system.description, &self.settings);
        system.description = Arc::new(description);
        let mut report = check(system)?;
        if !left_out.is_empty() {
            report.remarks.insert(0, format!("left out: {}", left_out.join(", ")));
        }
        Ok(report)
    }

    /// Explores every reachable state, and checks every property.
    ///
    /// # Panics
    /// If a model written by hand has an ill-formed temporal property, such as one that names an
    /// atom that does not exist.
    pub fn run(&self) -> Report {
        self.in_this_process(choice::run)
    }

    fn in_this_process(&self, check: impl Fn(&System, &Settings) -> Report) -> Report {
        storage::with_growing_states(&self.model, &self.settings, |system, settings| {
            let Ok(report) = self.with_selection::<Infallible>(system, |system| Ok(check(system, settings)));
            report
        })
    }

    /// Sets the seed for [`Checker::simulate`]. By default, each simulation has a new one.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = Some(seed);
        self
    }

    /// Hunts for a safety failure on random runs that seek out new situations, and shortens the one
    /// that it finds. Otherwise the verdict is [`Incomplete`](crate::Verdict::Incomplete).
    ///
    /// It keeps within [`memory`](Checker::memory) and [`max_depth`](Checker::max_depth). It ends at
    /// [`max_time`](Checker::max_time), which is 10 s by default, or after
    /// [`max_states`](Checker::max_states) steps. The report counts a state each time that a run
    /// comes to it.
    pub fn simulate(&self) -> Report {
        self.in_this_process(simulation::run)
    }
}
