//! The order in which the search from the roots expands states.
//!
//! Where a model can return to its start, the quick way to every goal leads through the states nearest
//! to that. Elsewhere those are a long detour, and a depth-first search from a root is quick. So the two
//! orders take turns.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Limit;
use crate::budget::{Budget, Reservation};
use crate::containers::{Bits, Buffer};
use crate::graph::Node;
use crate::kernel::LANES;

/// A state to expand.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub node: Node,
    /// The root whose depth-first search came to it.
    pub root: Option<Node>,
}

pub(super) struct Worklist {
    /// Every node that was not yet taken, and some that were.
    nearest: BinaryHeap<Reverse<Node>>,
    nearest_memory: Reservation,
    /// Some nodes, each with its task's root.
    stack: Buffer<(Node, Node)>,
    taken: Bits,
    is_turn_of_stack: bool,
}

impl Worklist {
    pub fn new(nodes: usize, budget: &Budget) -> Result<Worklist, Limit> {
        let (nearest, stack, is_turn_of_stack) = Default::default();
        let (nearest_memory, taken) = (budget.nothing(), Bits::empty(nodes, budget)?);
        Ok(Worklist { nearest, nearest_memory, stack, taken, is_turn_of_stack })
    }

    /// Adds a node that it never had.
    pub fn push(&mut self, Task { node, root }: Task, budget: &Budget) -> Result<(), Limit> {
        if self.nearest.len() == self.nearest.capacity() {
            let more = self.nearest.len() / 2 + LANES;
            self.nearest_memory.resize(((self.nearest.len() + more) * size_of::<Node>()) as u64)?;
            self.nearest.try_reserve_exact(more).map_err(|_| Limit::Memory)?;
        }
        self.nearest.push(Reverse(node));
        root.map_or(Ok(()), |root| self.stack.push((node, root), budget))
    }

    /// Takes a node, if any is left. The depth-first search from a root ends once that `is_done`.
    pub fn pop(&mut self, is_done: impl Fn(Node) -> bool) -> Option<Task> {
        self.is_turn_of_stack = !self.is_turn_of_stack;
        while self.is_turn_of_stack
            && let Some((node, root)) = self.stack.pop()
        {
            if !is_done(root) && self.taken.insert(node) {
                return Some(Task { node, root: Some(root) });
            }
        }
        let mut nearest = std::iter::from_fn(|| Some(self.nearest.pop()?.0));
        nearest.find(|&node| self.taken.insert(node)).map(|node| Task { node, root: None })
    }
}
