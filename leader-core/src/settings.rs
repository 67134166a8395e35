//! What a user can ask of a check.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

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
#[non_exhaustive]
pub enum Symmetry {
    /// Where that cannot change the verdict.
    #[default]
    Auto,
    /// For every scalarset, on the model's word that order does not matter.
    Trust,
    /// Never.
    Off,
}

/// How to explore a model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The explicit engine starts. Once its search has grown large the symbolic one gets turns, and
    /// the first to finish answers.
    #[default]
    Auto,
    /// Visits and stores each state.
    Explicit,
    /// Works on sets of states, as decision diagrams.
    Symbolic,
}

impl Engine {
    /// Its name in reports.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Engine::Auto => "auto",
            Engine::Explicit => "explicit",
            Engine::Symbolic => "symbolic",
        }
    }
}

/// How far a running search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The engine that is at work. The symbolic one gives no transitions, depth or queue.
    pub engine: Engine,
    /// The distinct states found, or `u64::MAX` for that many and more.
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
    pub engine: Engine,
    pub threads: usize,
    pub memory: Option<u64>,
    pub max_time: Option<Duration>,
    pub max_depth: Option<u64>,
    pub max_states: Option<u64>,
    pub seed: Option<u64>,
    pub keep_graph: bool,
    /// The names of the properties to check, unless there are none, and of those to leave out.
    pub only: BTreeSet<String>,
    pub skip: BTreeSet<String>,
    pub cancel: Option<Arc<AtomicBool>>,
    pub progress: Option<Arc<Observer>>,
}
