//! Paths and lassos in the graph.

use crate::graph::{Edge, Node};
use crate::temporal::lasso::shorten;

/// A run, or the beginning of one, that shows why a property fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Witness {
    pub start: Node,
    pub steps: Vec<Edge>,
    /// For a lasso, the number of steps before the loop. A run that stands still loops with no steps.
    pub loop_start: Option<usize>,
}

impl Witness {
    pub(super) fn path(start: Node, steps: Vec<Edge>) -> Witness {
        Witness { start, steps, loop_start: None }
    }

    /// The run `stem cycle cycle …`, written in the fewest steps.
    pub(super) fn lasso(start: Node, stem: Vec<Edge>, cycle: Vec<Edge>) -> Witness {
        let (steps, loop_start) = shorten(&start, stem, cycle, |step| &step.target, Edge::eq);
        Witness { start, steps, loop_start: Some(loop_start) }
    }
}
