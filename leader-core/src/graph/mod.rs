//! The labelled graph of a model's reachable states.
//!
//! [`Checker::keep_graph`](crate::Checker::keep_graph) puts a [`StateGraph`] in the report.

mod adjacency;
mod export;
mod labelled;

pub(crate) use adjacency::Adjacency;
pub use labelled::StateGraph;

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
