//! What the checker asks of an engine that explores every reachable state.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::description::{Description, FailureKind, Role};
use crate::report::Totals;
use crate::symmetry::Asymmetry;
use crate::{Failure, Limit, Report, Trace};

/// One way to explore a model. The checker calls each method at most once, in this order.
pub(crate) trait Backend {
    /// Whether it checks reachability, LTL and formulas at all.
    fn checks_temporal(&self) -> bool {
        true
    }

    /// Explores until it has seen every state, a safety failure or a limit.
    fn check_safety(&mut self) -> Result<Exploration, Asymmetry>;

    /// After a complete exploration, adds to the report all that temporal properties and the
    /// request for a graph call for. A failure that the report already has stands.
    fn check_temporal(self, ever_true: &[bool], report: &mut Report) -> Result<(), Halt>;
}

/// How the search for a safety failure ended.
pub(crate) struct Exploration {
    pub totals: Totals,
    /// For each truth slot, whether it has held anywhere.
    pub ever_true: Vec<bool>,
    pub remarks: Vec<String>,
    pub failure: Option<Failure>,
    pub limit: Option<Limit>,
}

impl Exploration {
    /// That of a search that has not begun.
    pub fn nothing(description: &Description) -> Exploration {
        let totals = Totals::nothing(description);
        Exploration { totals, ever_true: Vec::new(), remarks: Vec::new(), failure: None, limit: None }
    }
}

/// How far an explicit search, or one process of it, came.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Counts {
    pub states: u64,
    pub depth: u64,
    /// One count for each rule.
    pub firings: Vec<u64>,
    /// For each truth slot, whether it has held anywhere.
    pub ever_true: Vec<bool>,
}

/// Why a search ended with no verdict.
pub(crate) enum Halt {
    Limit(Limit),
    /// It must be made again, with less reduction.
    Asymmetry(Asymmetry),
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Halt {
        Halt::Limit(limit)
    }
}

impl From<Asymmetry> for Halt {
    fn from(asymmetry: Asymmetry) -> Halt {
        Halt::Asymmetry(asymmetry)
    }
}

/// The failure of a model that has no state, of which every property would be true.
pub(crate) fn no_state(description: &Arc<Description>) -> Failure {
    let mut assumptions =
        description.predicates.iter().filter(|predicate| predicate.role == Role::Assumption);
    let (cause, line) = match description.starts.first() {
        Some(start) => {
            ("`assume` drops every start state", assumptions.next().map_or(start.line, |it| it.line))
        }
        None => ("the model has no start state", 0),
    };
    let (message, trace) = (format!("{cause}, so nothing was checked"), Trace::empty(description));
    Failure { message, ..Failure::at(FailureKind::Runtime, line, trace) }
}
