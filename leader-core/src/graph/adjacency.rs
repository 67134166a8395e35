//! Labelled edges in compressed rows.

use super::{Edge, Node};
use crate::Limit;
use crate::budget::{Budget, StopCheck};
use crate::containers::{Bits, Buffer, Digraph};

/// The edges of the nodes `0..order()`.
pub(crate) struct Adjacency {
    /// Where each node's edges begin, and then where the last one's end.
    pub(super) bounds: Buffer<usize>,
    pub(crate) edges: Buffer<Edge>,
}

impl Adjacency {
    /// No nodes yet, and room for so many.
    pub(crate) fn with_capacity(nodes: usize, edges: usize, budget: &Budget) -> Result<Adjacency, Limit> {
        let mut bounds = Buffer::with_capacity(nodes + 1, budget)?;
        bounds.push(0, budget)?;
        Ok(Adjacency { bounds, edges: Buffer::with_capacity(edges, budget)? })
    }

    /// Adds the next node.
    #[inline]
    pub(crate) fn push(
        &mut self,
        edges: impl ExactSizeIterator<Item = Edge>,
        budget: &Budget,
    ) -> Result<(), Limit> {
        self.edges.spare(edges.len(), budget)?.extend(edges);
        self.bounds.push(self.edges.len(), budget)
    }

    /// Adds the nodes of `more` after these.
    pub(crate) fn append(&mut self, more: &Adjacency, budget: &Budget) -> Result<(), Limit> {
        let before = self.edges.len();
        self.edges.spare(more.edges.len(), budget)?.extend_from_slice(&more.edges);
        self.bounds.spare(more.order(), budget)?.extend(more.bounds[1..].iter().map(|bound| before + bound));
        Ok(())
    }

    #[inline]
    pub(crate) fn from(&self, node: Node) -> &[Edge] {
        &self.edges[self.bounds[node as usize]..self.bounds[node as usize + 1]]
    }

    /// The same edges, each turned round.
    pub(crate) fn reversed(&self, budget: &Budget) -> Result<Adjacency, Limit> {
        let mut bounds = Buffer::filled(0, self.bounds.len(), budget)?;
        let mut edges = Buffer::filled(Edge { target: 0, label: 0 }, self.edges.len(), budget)?;
        for edge in self.edges.iter() {
            bounds[edge.target as usize] += 1;
        }
        for node in 1..bounds.len() {
            bounds[node] += bounds[node - 1];
        }
        // Each row fills from its end, which leaves its bound at its beginning.
        let mut stop_check = StopCheck::new(budget);
        for source in 0..self.order() as Node {
            stop_check.tick()?;
            for &Edge { target, label } in self.from(source) {
                bounds[target as usize] -= 1;
                edges[bounds[target as usize]] = Edge { target: source, label };
            }
        }
        Ok(Adjacency { bounds, edges })
    }

    /// The nodes that can be reached, in any number of steps, from those that pass `is_source`.
    pub(crate) fn closure(&self, budget: &Budget, is_source: impl Fn(Node) -> bool) -> Result<Bits, Limit> {
        let mut reached = Bits::from_fn(self.order(), budget, &is_source)?;
        let mut pending = Buffer::default();
        let mut stop_check = StopCheck::new(budget);
        for source in (0..self.order() as Node).filter(|&node| is_source(node)) {
            pending.push(source, budget)?;
            while let Some(node) = pending.pop() {
                stop_check.tick()?;
                for edge in self.from(node) {
                    if reached.insert(edge.target) {
                        pending.push(edge.target, budget)?;
                    }
                }
            }
        }
        Ok(reached)
    }
}

impl Digraph for Adjacency {
    fn order(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    fn for_each_successor(&self, vertex: u32, visit: impl FnMut(u32)) {
        self.from(vertex).iter().map(|edge| edge.target).for_each(visit);
    }
}
