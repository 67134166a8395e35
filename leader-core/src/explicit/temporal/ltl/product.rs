//! The product of the graph and an automaton, whose arcs are never stored.

use super::assumptions::Assumptions;
use super::moves::MoveTable;
use super::partial::PartialProduct;
use crate::Limit;
use crate::containers::{Digraph, MAX_ORDER};
use crate::explicit::graph::Graph;
use crate::explicit::temporal::Structure;
use crate::graph::{Edge, Node};
use crate::temporal::normal::Normal;
use crate::temporal::tableau::Obligations;

/// An automaton with up to so many states is built whole. The usual formulas have one to three.
const MOST_STATES: usize = 8;

/// A vertex is the automaton, in some state, about to read a node. The first vertices are the
/// graph's start states, with the automaton in its first state.
pub(super) struct Product<'g> {
    pub graph: &'g Graph,
    pub assumptions: &'g Assumptions<'g>,
    nodes: u32,
    table: MoveTable<'g>,
    /// The vertices so far, if the automaton is large. Otherwise they are `state * nodes + node`.
    partial: Option<PartialProduct<'g>>,
}

/// An arc of the product.
#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub head: u32,
    /// `None` where the run stands still.
    pub step: Option<Edge>,
    pub postponed: Obligations,
}

impl<'g> Product<'g> {
    /// The runs that satisfy an instance of a formula.
    pub(super) fn new(
        structure: &Structure<'g>,
        assumptions: &'g Assumptions<'g>,
        formula: &Normal,
        instance: u32,
    ) -> Result<Self, Limit> {
        let (graph, mut table) = (structure.graph, MoveTable::new(structure, formula, instance)?);
        let partial = match table.complete(MOST_STATES.min(MAX_ORDER / graph.len()))? {
            true => None,
            false => Some(PartialProduct::new(graph, &table, structure.budget)?),
        };
        Ok(Product { graph, assumptions, nodes: graph.len() as u32, table, partial })
    }

    /// Whether it has every vertex. Then each node is the vertex that reads it in the first state.
    pub(super) fn is_whole(&self) -> bool {
        self.partial.is_none()
    }

    /// Adds more vertices, and tells whether it may still lack a fair, accepted cycle for want of some.
    pub(super) fn extend(&mut self) -> Result<bool, Limit> {
        self.partial
            .as_mut()
            .map_or(Ok(false), |part| part.extend(self.graph, self.assumptions, &mut self.table))
    }

    #[inline]
    pub(super) fn node(&self, vertex: u32) -> Node {
        match &self.partial {
            None => vertex % self.nodes,
            Some(partial) => partial.pairs.values()[vertex as usize].0,
        }
    }

    #[inline]
    fn vertex(&self, node: Node, state: u32) -> u32 {
        match &self.partial {
            None => state * self.nodes + node,
            Some(partial) => partial.pairs.get(&(node, state)).expect("an expanded pair's heads were met"),
        }
    }

    /// Visits the arcs from a vertex that stand still and, if asked, those that take a step.
    #[inline]
    fn visit_arcs(&self, vertex: u32, with_steps: bool, mut visit: impl FnMut(Arc)) {
        let node = self.node(vertex);
        let row = match &self.partial {
            None => Some(self.table.known_row(vertex / self.nodes, node)),
            Some(partial) => partial.row(vertex),
        };
        for choice in row.map_or(&[][..], |row| self.table.moves(row)) {
            let (state, postponed) = (choice.target, choice.postponed);
            if self.assumptions.resting.has(node) {
                visit(Arc { head: self.vertex(node, state), step: None, postponed });
            }
            if with_steps {
                for step in self.graph.steps.from(node) {
                    visit(Arc { head: self.vertex(step.target, state), step: Some(step), postponed });
                }
            }
        }
    }

    #[inline]
    pub(super) fn for_each_arc(&self, vertex: u32, visit: impl FnMut(Arc)) {
        self.visit_arcs(vertex, true, visit);
    }

    /// The first of the arcs from `vertex` with the highest worth, if any has a worth.
    pub(super) fn best_arc(&self, vertex: u32, worth: impl Fn(Arc) -> Option<usize>) -> Option<Arc> {
        let (mut best, mut highest) = (None, None);
        self.for_each_arc(vertex, |arc| {
            if worth(arc) > highest {
                (best, highest) = (Some(arc), worth(arc));
            }
        });
        best
    }
}

impl Digraph for Product<'_> {
    fn order(&self) -> usize {
        match &self.partial {
            None => self.table.automaton.len() * self.nodes as usize,
            Some(partial) => partial.pairs.values().len(),
        }
    }

    #[inline]
    fn for_each_successor(&self, vertex: u32, mut visit: impl FnMut(u32)) {
        self.for_each_arc(vertex, |arc| visit(arc.head));
    }

    /// Standing still is no step of a trace.
    fn for_each_free_successor(&self, vertex: u32, mut visit: impl FnMut(u32)) {
        self.visit_arcs(vertex, false, |arc| visit(arc.head));
    }
}
