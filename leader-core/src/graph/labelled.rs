//! The graph as users see it.

use std::ops::Range;

use super::{Adjacency, Buffer, Digraph, Edge, Graph, Interner, Label, Node, Pacer};
use crate::description::Description;
use crate::search::Explored;
use crate::{Limit, Step, Value};

/// The most states whose variables are kept: no drawing of more is readable.
const MAX_SHOWN: usize = 1000;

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
    steps: Adjacency,
    labels: Vec<String>,
    shown: Vec<Value>,
}

impl StateGraph {
    /// The labels of `graph` must have their `Item` and `Label` notes.
    pub(crate) fn new(graph: &Graph, explored: &Explored) -> Result<StateGraph, Limit> {
        let context = explored.context;
        let mut steps = Adjacency::with_capacity(graph.len(), graph.steps.edges.len(), context)?;
        let mut renamed = Buffer::filled(Node::MAX, graph.len(), context)?;
        let mut order = Buffer::with_capacity(graph.len(), context)?;
        for start in 0..graph.starts {
            renamed[start as usize] = start;
            order.push(start, context)?;
        }
        let (mut labels, mut relabelled) = (Interner::default(), vec![None; graph.labels.len()]);
        let mut pacer = Pacer::new(context);
        while let Some(&node) = order.get(steps.order()) {
            pacer.tick()?;
            for edge in graph.steps.from(node) {
                if renamed[edge.target as usize] == Node::MAX {
                    renamed[edge.target as usize] = order.len() as Node;
                    order.push(edge.target, context)?;
                }
            }
            let edges = graph.steps.from(node).iter().map(|&Edge { target, label }| {
                let number = || labels.number(&text(explored.description, &graph.labels[label as usize]));
                Edge {
                    target: renamed[target as usize],
                    label: *relabelled[label as usize].get_or_insert_with(number),
                }
            });
            steps.push(edges, context)?;
        }
        let shown =
            order.iter().filter(|_| order.len() <= MAX_SHOWN).map(|&node| explored.value(node)).collect();
        let starts = (0..graph.starts).map(|node| explored.state(node)).collect();
        Ok(StateGraph { starts, steps, labels: labels.into_values(), shown })
    }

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

fn text(description: &Description, label: &Label) -> String {
    let rule = &description.rules[label.rule as usize];
    let notes = label.notes.iter().map(|(note, value)| (*note, &value[..]));
    let step = Step::new(description, rule, label.instance, notes);
    step.label.unwrap_or_else(|| {
        let name = step.rule.unwrap_or_else(|| format!("rule {}", label.rule + 1));
        let arguments: Vec<String> = step.params.iter().map(|(_, value)| value.to_string()).collect();
        if arguments.is_empty() { name } else { format!("{name}({})", arguments.join(", ")) }
    })
}
