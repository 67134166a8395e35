//! The shape that all the states of a trace share, so that a step is just the leaves that it changed.

use serde_json::json;

use crate::report::compact;
use crate::{Trace, Value};

/// A variable or a part of one. It is a leaf if it has no parts, or not always the same ones.
pub struct Tree {
    /// Its position, where the whole state is 0 and a parent comes before its children.
    number: usize,
    children: Vec<(String, Tree)>,
}

/// A leaf's position, and its text or the texts of its items.
type Change = (usize, serde_json::Value);

impl Tree {
    pub fn of(trace: &Trace) -> Tree {
        let mut states = (0..trace.steps.len()).map(|index| trace.state(index));
        let mut before = states.next().unwrap_or(Value::Undefined);
        let mut tree = Tree::grown(&before);
        for state in states {
            tree.prune(&state, &before);
            before = state;
        }
        tree
    }

    fn grown(value: &Value) -> Tree {
        let children = labels(value).into_iter().zip(parts(value).map(Tree::grown));
        Tree { number: 0, children: children.collect() }
    }

    /// Makes a leaf of each node whose parts in `value` are not those that it had `before`.
    fn prune(&mut self, value: &Value, before: &Value) {
        if value == before || self.children.is_empty() {
            return;
        }
        if !labels(value).iter().eq(self.children.iter().map(|(label, _)| label)) {
            return self.children.clear();
        }
        let pairs = parts(value).zip(parts(before));
        self.children
            .iter_mut()
            .zip(pairs)
            .for_each(|((_, child), (value, before))| child.prune(value, before));
    }

    /// Numbers the nodes, and gives each one's parent and label.
    pub fn number(&mut self) -> Vec<(usize, String)> {
        let mut outline = vec![(0, String::new())];
        self.number_children(&mut outline);
        outline
    }

    fn number_children(&mut self, outline: &mut Vec<(usize, String)>) {
        for (label, child) in &mut self.children {
            child.number = outline.len();
            outline.push((self.number, label.clone()));
            child.number_children(outline);
        }
    }

    /// Adds the leaves in which `value` differs from the one before.
    pub fn compare(&self, value: &Value, before: Option<&Value>, changes: &mut Vec<Change>) {
        if before == Some(value) {
            return;
        }
        if self.children.is_empty() {
            return changes.push((self.number, leaf(value)));
        }
        let mut earlier = before.into_iter().flat_map(parts);
        for ((_, child), part) in self.children.iter().zip(parts(value)) {
            child.compare(part, earlier.next(), changes);
        }
    }
}

fn leaf(value: &Value) -> serde_json::Value {
    let collection = |brackets, items: &[Value]| json!({"brackets": brackets, "items": items.iter().map(compact).collect::<Vec<_>>()});
    match value {
        Value::Multiset(items) | Value::Set(items) => collection("{}", items),
        Value::Sequence(items) => collection("[]", items),
        _ => compact(value).into(),
    }
}

fn labels(value: &Value) -> Vec<String> {
    match value {
        Value::Record(fields) => fields.iter().map(|(name, _)| name.clone()).collect(),
        Value::Array(entries) => entries.iter().map(|(index, _)| format!("[{index}]")).collect(),
        _ => Vec::new(),
    }
}

/// The parts of a value that have labels.
fn parts(value: &Value) -> impl Iterator<Item = &Value> {
    let fields = if let Value::Record(fields) = value { &fields[..] } else { &[] };
    let entries = if let Value::Array(entries) = value { &entries[..] } else { &[] };
    fields.iter().map(|field| &field.1).chain(entries.iter().map(|entry| &entry.1))
}
