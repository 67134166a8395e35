//! The graph of a state space that was explored to its end.

mod build;
mod publish;

use std::ops::Range;

use crate::containers::{Bits, Digraph};
use crate::graph::{Adjacency, Edge, Node};
use crate::temporal::fairness::Label;

/// States and steps, with the atoms that hold in each state. Every node is reachable.
///
/// The numbers of the start states and the order of each node's edges are the same at every thread
/// count. Those of other nodes and of labels are not, so no result may depend on them.
pub(crate) struct Graph {
    /// The start states are the nodes below this.
    pub starts: Node,
    pub steps: Adjacency,
    pub labels: Vec<Label>,
    /// For each truth slot, the nodes where it holds.
    pub truths: Vec<Bits>,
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
