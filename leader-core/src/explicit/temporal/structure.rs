//! What all the checks of one graph share.

use std::sync::OnceLock;

use super::Witness;
use crate::Limit;
use crate::budget::Budget;
use crate::containers::{Bits, MAX_ORDER, PathFinder};
use crate::context::Context;
use crate::description::Description;
use crate::explicit::graph::Graph;
use crate::graph::{Adjacency, Edge, Node};
use crate::pool::ThreadPool;
use crate::temporal::schema::slot;

/// A graph, with the well-formed description that gives it its meaning.
pub(super) struct Structure<'a> {
    pub graph: &'a Graph,
    pub description: &'a Description,
    pub budget: &'a Budget,
    pub pool: ThreadPool,
    reversed: OnceLock<Result<Adjacency, Limit>>,
}

impl<'a> Structure<'a> {
    pub(super) fn new(graph: &'a Graph, context: &'a Context<'a>) -> Self {
        Structure {
            graph,
            description: &context.system.description,
            budget: context.budget,
            pool: context.pool,
            reversed: OnceLock::new(),
        }
    }

    /// Where an instance of an atom holds.
    pub(super) fn truth(&self, atom: usize, instance: u32) -> &'a Bits {
        &self.graph.truths[slot(self.description, atom, instance)]
    }

    /// The steps into each node, which are worked out only if a check asks.
    pub(super) fn reversed(&self) -> Result<&Adjacency, Limit> {
        self.reversed.get_or_init(|| self.graph.steps.reversed(self.budget)).as_ref().map_err(|&limit| limit)
    }

    /// The number of pairs of a node and one of `count` other things, if they can be numbered.
    pub(super) fn pairs(&self, count: usize) -> Result<usize, Limit> {
        self.graph.len().checked_mul(count).filter(|&pairs| pairs <= MAX_ORDER).ok_or(Limit::Capacity)
    }

    /// A shortest path from a start state to a node that passes `is_goal`.
    pub(super) fn path_to(&self, is_goal: impl Fn(Node) -> bool) -> Result<Option<Witness>, Limit> {
        let steps = &self.graph.steps;
        if !self.graph.nodes().any(&is_goal) {
            return Ok(None);
        }
        let path =
            PathFinder::new(self.graph.len(), self.budget)?.find(steps, 0..self.graph.starts, is_goal)?;
        let step = |pair: &[Node]| -> Edge {
            *steps.from(pair[0]).iter().find(|edge| edge.target == pair[1]).expect("the path follows edges")
        };
        Ok(path.map(|path| Witness::path(path[0], path.windows(2).map(step).collect())))
    }

    /// A shortest path to a `from` state from which no `to` state can be reached.
    pub(super) fn path_to_stranded(&self, from: Option<&Bits>, to: &Bits) -> Result<Option<Witness>, Limit> {
        let can_get_there = self.reversed()?.closure(self.budget, |node| to.has(node))?;
        self.path_to(|node| from.is_none_or(|from| from.has(node)) && !can_get_there.has(node))
    }
}
