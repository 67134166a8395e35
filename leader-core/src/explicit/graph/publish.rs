//! Numbers and labels the graph as users see it.

use super::Graph;
use crate::budget::StopCheck;
use crate::containers::{Buffer, Digraph, Interner};
use crate::description::Description;
use crate::explicit::Explored;
use crate::graph::{Adjacency, Edge, Node, StateGraph};
use crate::temporal::fairness::Label;
use crate::{Limit, Step};

/// The most states whose variables are kept: no drawing of more is readable.
const MAX_SHOWN: usize = 1000;

impl StateGraph {
    /// The labels of `graph` must have their `Item` and `Label` notes.
    pub(crate) fn new(graph: &Graph, explored: &Explored) -> Result<StateGraph, Limit> {
        let budget = explored.context.budget;
        let mut steps = Adjacency::with_capacity(graph.len(), graph.steps.count(), budget)?;
        let mut renamed = Buffer::filled(Node::MAX, graph.len(), budget)?;
        let mut order = Buffer::with_capacity(graph.len(), budget)?;
        for start in 0..graph.starts {
            renamed[start as usize] = start;
            order.push(start, budget)?;
        }
        let (mut labels, mut relabelled) =
            (Interner::default(), Buffer::filled(u32::MAX, graph.labels.len(), budget)?);
        let mut stop_check = StopCheck::new(budget);
        while let Some(&node) = order.get(steps.order()) {
            stop_check.tick()?;
            for edge in graph.steps.from(node) {
                if renamed[edge.target as usize] == Node::MAX {
                    renamed[edge.target as usize] = order.len() as Node;
                    order.push(edge.target, budget)?;
                }
                if relabelled[edge.label as usize] == u32::MAX {
                    let text = text(explored.description, &graph.labels[edge.label as usize]);
                    relabelled[edge.label as usize] = labels.number(text, budget)?;
                }
            }
            let edges = graph.steps.from(node).map(|Edge { target, label }| Edge {
                target: renamed[target as usize],
                label: relabelled[label as usize],
            });
            steps.push(edges, budget)?;
        }
        let shown =
            order.iter().filter(|_| order.len() <= MAX_SHOWN).map(|&node| explored.value(node)).collect();
        let starts = (0..graph.starts).map(|node| explored.state(node)).collect();
        let labels = labels.values().to_vec();
        let internal = labels.iter().position(|text| text.is_internal).map(|label| label as u32);
        let labels = labels.into_iter().map(|text| text.words).collect();
        Ok(StateGraph { starts, steps, labels, internal, shown })
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Text {
    words: String,
    is_internal: bool,
}

fn text(description: &Description, label: &Label) -> Text {
    let rule = &description.rules[label.rule as usize];
    let notes = label.notes.iter().map(|(note, value)| (*note, &value[..]));
    let step = Step::new(description, rule, label.instance, notes);
    let is_internal = step.label.as_deref() == Some("tau");
    let words = step.label.unwrap_or_else(|| {
        let name = step.rule.unwrap_or_else(|| format!("rule {}", label.rule + 1));
        let arguments: Vec<String> = step.params.iter().map(|(_, value)| value.to_string()).collect();
        if arguments.is_empty() { name } else { format!("{name}({})", arguments.join(", ")) }
    });
    Text { words, is_internal }
}
