//! Labelled edges in compressed rows.

use super::{Edge, Node};
use crate::Limit;
use crate::budget::{Budget, StopCheck};
use crate::containers::{Buffer, Digraph};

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

    #[inline]
    pub(crate) fn from(&self, node: Node) -> &[Edge] {
        &self.edges[self.bounds[node as usize]..self.bounds[node as usize + 1]]
    }

    /// The edges of some nodes, `count` in all, each turned round.
    pub(crate) fn reversed<E: Iterator<Item = Edge>>(
        (nodes, count): (usize, usize),
        edges_from: impl Fn(Node) -> E,
        budget: &Budget,
    ) -> Result<Adjacency, Limit> {
        let mut bounds = Buffer::filled(0, nodes + 1, budget)?;
        let mut edges = Buffer::filled(Edge { target: 0, label: 0 }, count, budget)?;
        let mut stop_check = StopCheck::new(budget);
        for source in 0..nodes as Node {
            stop_check.tick()?;
            edges_from(source).for_each(|edge| bounds[edge.target as usize] += 1);
        }
        for node in 1..bounds.len() {
            bounds[node] += bounds[node - 1];
        }
        // Each row fills from its end, which leaves its bound at its beginning.
        for source in 0..nodes as Node {
            stop_check.tick()?;
            for Edge { target, label } in edges_from(source) {
                bounds[target as usize] -= 1;
                edges[bounds[target as usize]] = Edge { target: source, label };
            }
        }
        Ok(Adjacency { bounds, edges })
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
