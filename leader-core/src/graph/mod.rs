//! The labelled graph of a model's reachable states.
//!
//! [`Checker::keep_graph`](crate::Checker::keep_graph) puts a [`StateGraph`] in the report.

mod adjacency;
mod bits;
mod buffer;
mod build;
mod components;
mod digraph;
mod export;
mod interner;
mod labelled;
mod paths;

pub(crate) use adjacency::Adjacency;
pub(crate) use bits::{Bits, ones};
pub(crate) use buffer::{Buffer, Pacer};
pub(crate) use components::{Component, Components};
pub(crate) use digraph::{Digraph, MAX_ORDER, Within};
pub(crate) use interner::Interner;
pub(crate) use paths::PathFinder;

pub use labelled::StateGraph;

use std::ops::Range;

/// A state's number in a graph.
pub type Node = u32;

/// A step from some state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    /// The state that it leads to.
    pub target: Node,
    /// The position of its label in the graph's list.
    pub label: u32,
}

/// Which step an edge is: a rule instance, and what it said about itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    pub rule: u32,
    pub instance: u32,
    /// The positions of the step's notes, with their values. Those for `put` are left out.
    pub notes: Vec<(u32, Vec<u64>)>,
}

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
