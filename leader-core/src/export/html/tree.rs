//! The shape that all the states of a trace share, so that a step is just the leaves that it changed.

use serde_json::json;

use crate::{Trace, Value};

pub struct Tree {
    /// The whole state comes first, and a parent before its children.
    nodes: Vec<Node>,
    latest: Option<Value>,
}

struct Node {
    parent: usize,
    label: String,
    children: Vec<usize>,
}

/// A leaf's position, and its text or the texts of its items.
type Change = (usize, serde_json::Value);

impl Tree {
    pub fn of(trace: &Trace) -> Tree {
        let root = Node { parent: 0, label: String::new(), children: Vec::new() };
        let mut tree = Tree { nodes: vec![root], latest: None };
        if !trace.steps.is_empty() {
            // A value in a model written by hand can change its shape, and is then shown whole.
            let others: Vec<&Value> = (0..).map_while(|index| trace.steps.shown(index)).collect();
            tree.grow(0, &trace.state(0), &others);
        }
        tree
    }

    fn grow(&mut self, parent: usize, value: &Value, others: &[&Value]) {
        let labels = labels(value);
        if others.iter().any(|other| self::labels(other) != labels) {
            return;
        }
        for (position, label) in labels.into_iter().enumerate() {
            let child = self.nodes.len();
            self.nodes.push(Node { parent, label, children: Vec::new() });
            self.nodes[parent].children.push(child);
            let others: Vec<&Value> = others.iter().map(|other| part(other, position)).collect();
            self.grow(child, part(value, position), &others);
        }
    }

    /// Each node's parent and label.
    pub fn outline(&self) -> Vec<(usize, &str)> {
        self.nodes.iter().map(|node| (node.parent, &*node.label)).collect()
    }

    /// How `state` differs from the one that was given last.
    pub fn advance(&mut self, state: Value) -> Vec<Change> {
        let mut changes = Vec::new();
        self.compare(0, &state, self.latest.as_ref(), &mut changes);
        self.latest = Some(state);
        changes
    }

    fn compare(&self, node: usize, value: &Value, before: Option<&Value>, changes: &mut Vec<Change>) {
        match (self.nodes[node].children.as_slice(), value) {
            _ if before == Some(value) => {}
            ([], Value::Multiset(items)) => {
                changes.push((node, items.iter().map(Value::to_string).collect()))
            }
            ([], _) => changes.push((node, json!(value.to_string()))),
            (children, _) => {
                for (position, &child) in children.iter().enumerate() {
                    let before = before.map(|before| part(before, position));
                    self.compare(child, part(value, position), before, changes);
                }
            }
        }
    }
}

fn labels(value: &Value) -> Vec<String> {
    match value {
        Value::Record(fields) => fields.iter().map(|(name, _)| name.clone()).collect(),
        Value::Array(entries) => entries.iter().map(|(index, _)| format!("[{index}]")).collect(),
        _ => Vec::new(),
    }
}

/// The part of a value that has the label at `position`.
fn part(value: &Value, position: usize) -> &Value {
    match value {
        Value::Record(fields) => &fields[position].1,
        Value::Array(entries) => &entries[position].1,
        _ => unreachable!("no other value has labels"),
    }
}
