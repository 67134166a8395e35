//! What all the checks of one graph share.

use std::sync::OnceLock;

use crate::Limit;
use crate::budget::Budget;
use crate::containers::{Bits, MAX_ORDER, PathFinder};
use crate::context::Context;
use crate::description::Description;
use crate::explicit::graph::Graph;
use crate::graph::{Adjacency, Node};
use crate::pool::ThreadPool;
use crate::temporal::normal::Atom;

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
    pub(super) fn truth(&self, atom: Atom, instance: u32) -> &'a Bits {
        &self.graph.truths[atom.slot(self.description, instance)]
    }

    /// The steps into each node, which are worked out only if a check asks.
    pub(super) fn reversed(&self) -> Result<&Adjacency, Limit> {
        let steps = &self.graph.steps;
        let reverse =
            || Adjacency::reversed((self.graph.len(), steps.count()), |node| steps.from(node), self.budget);
        self.reversed.get_or_init(reverse).as_ref().map_err(|&limit| limit)
    }

    /// The number of pairs of a node and one of `count` other things, if they can be numbered.
    pub(super) fn pairs(&self, count: usize) -> Result<usize, Limit> {
        self.graph.len().checked_mul(count).filter(|&pairs| pairs <= MAX_ORDER).ok_or(Limit::Capacity)
    }

    /// The fewest steps from a start state to a node that passes `is_goal`.
    pub(super) fn depth_of(&self, is_goal: impl Fn(Node) -> bool) -> Result<Option<usize>, Limit> {
        let mut finder = PathFinder::new(self.graph.len(), self.budget)?;
        Ok(finder.find(&self.graph.steps, 0..self.graph.starts, is_goal)?.map(|path| path.len() - 1))
    }
}
