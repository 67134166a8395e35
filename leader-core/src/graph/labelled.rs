//! The graph as users see it.

use std::ops::Range;

use super::{Adjacency, Edge, Node};
use crate::Value;
use crate::containers::Digraph;

/// Every reachable state and step of a model.
///
/// States are numbered breadth first from the start states, in the same way at every thread count.
///
/// ```
/// use leader_core::{Checker, from_fn};
///
/// let model = from_fn(|m| {
///     m.start(0u64);
///     m.ruleset("add", "k", 2, |&n, k| Some((n + k as u64) % 3));
/// });
/// let report = Checker::new(model).keep_graph(true).run();
/// let graph = report.graph().unwrap();
/// let step = graph.edges(2)[1];
/// assert_eq!((graph.labels()[step.label as usize].as_str(), step.target), ("add(1)", 0));
///
/// let mut text = Vec::new();
/// graph.write_aut(&mut text)?;
/// assert!(text.starts_with(b"des (0,6,3)\n(0,\"add(0)\",0)\n"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct StateGraph {
    /// The packed start states.
    pub(crate) starts: Vec<Vec<u64>>,
    pub(crate) steps: Adjacency,
    pub(crate) labels: Vec<String>,
    /// The label of a process's internal step. A rule that is named `tau` has another.
    pub(crate) internal: Option<u32>,
    pub(crate) shown: Vec<Value>,
}

impl StateGraph {
    /// All the states.
    pub fn states(&self) -> Range<Node> {
        0..self.steps.order() as Node
    }

    /// The start states.
    pub fn starts(&self) -> Range<Node> {
        0..self.starts.len() as Node
    }

    /// The number of edges. Unlike the report's count, it leaves out steps to states that an
    /// assumption drops.
    pub fn transitions(&self) -> usize {
        self.steps.edges.len()
    }

    /// The steps from a state, one for each enabled rule instance, in the model's order.
    ///
    /// # Panics
    /// If there is no such state.
    pub fn edges(&self, state: Node) -> &[Edge] {
        self.steps.from(state)
    }

    /// The distinct labels. That of a process's step is its action, and that of another rule is its
    /// name with its arguments, such as `send(1, Ack)`.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// A state's variables, if the graph has at most 1,000 states.
    pub fn variables(&self, state: Node) -> Option<&Value> {
        self.shown.get(state as usize)
    }
}
