//! The graph of a state space that was explored to its end.

mod build;
mod narrow;
mod publish;
mod steps;

pub(super) use narrow::NarrowArray;
pub(super) use steps::Steps;

use std::ops::Range;

use crate::budget::Reservation;
use crate::containers::{Bits, Buffer, Digraph};
use crate::graph::{Edge, Node};
use crate::temporal::fairness::Label;

/// States and steps, with the atoms that hold in each state. Every node is reachable.
///
/// The numbers of the start states and the order of each node's edges are the same at every thread
/// count. Those of other nodes and of labels are not, so no result may depend on them.
pub(crate) struct Graph {
    /// The start states are the nodes below this.
    pub starts: Node,
    pub steps: Steps,
    pub labels: Buffer<Label>,
    /// For each truth slot, the nodes where it holds.
    pub truths: Vec<Bits>,
    /// The memory of the labels' notes.
    _notes: Reservation,
}

impl Graph {
    pub(crate) fn len(&self) -> usize {
        self.steps.order()
    }

    pub(crate) fn nodes(&self) -> Range<Node> {
        0..self.len() as Node
    }

    /// The position of the rule that takes a step.
    #[inline]
    pub(crate) fn rule_of(&self, edge: Edge) -> usize {
        self.labels[edge.label as usize].rule as usize
    }
}
