//! The product of the graph and an automaton, which is never stored.

use crate::Limit;
use crate::budget::StopCheck;
use crate::containers::{Bits, Buffer, Digraph, Interner, MAX_ORDER};
use crate::explicit::temporal::Structure;
use crate::graph::{Adjacency, Edge, Node};
use crate::temporal::automaton::Automaton;
use crate::temporal::normal::{Letter, Normal, Term, TermId};
use crate::temporal::tableau::Obligations;

/// Its vertex `state * nodes + node` is the automaton about to read that node. So the vertices of
/// the automaton's first state are the nodes themselves.
pub(super) struct Product<'g> {
    pub steps: &'g Adjacency,
    nodes: u32,
    automaton: Automaton,
    /// The position of each node's letter in the automaton's alphabet.
    letters: Buffer<u32>,
}

/// An arc of the product.
#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub head: u32,
    /// `None` where a terminal state repeats.
    pub step: Option<Edge>,
    pub postponed: Obligations,
}

impl<'g> Product<'g> {
    /// The runs that satisfy the term `root` of an instance of `formula`.
    pub(super) fn new(
        structure: &Structure<'g>,
        formula: &Normal,
        root: TermId,
        instance: u32,
    ) -> Result<Self, Limit> {
        let atoms: Vec<_> = formula.atoms().iter().map(|&atom| structure.truth(atom, instance)).collect();
        Product::over(structure, formula.terms(), root, &atoms)
    }

    /// All runs.
    pub(super) fn unconstrained(structure: &Structure<'g>) -> Result<Self, Limit> {
        Product::over(structure, &[Term::Constant(true)], 0, &[])
    }

    fn over(structure: &Structure<'g>, terms: &[Term], root: TermId, atoms: &[&Bits]) -> Result<Self, Limit> {
        let graph = structure.graph;
        let mut alphabet = Interner::default();
        let mut letters = Buffer::filled(0, graph.len(), structure.budget)?;
        let mut stop_check = StopCheck::new(structure.budget);
        for (node, position) in graph.nodes().zip(letters.iter_mut()) {
            stop_check.tick()?;
            let letter =
                atoms.iter().rev().fold(0, |letter, atom| letter << 1 | Letter::from(atom.has(node)));
            *position = alphabet.number(&letter);
        }
        let automaton =
            Automaton::new(terms, root, alphabet.values(), MAX_ORDER / graph.len().max(1), structure.budget)?;
        Ok(Product { steps: &graph.steps, nodes: graph.len() as u32, automaton, letters })
    }

    #[inline]
    pub(super) fn node(&self, vertex: u32) -> Node {
        vertex % self.nodes
    }

    #[inline]
    pub(super) fn for_each_arc(&self, vertex: u32, mut visit: impl FnMut(Arc)) {
        let (state, node) = (vertex / self.nodes, self.node(vertex));
        for choice in self.automaton.moves(state, self.letters[node as usize]) {
            let (first, postponed) = (choice.target * self.nodes, choice.postponed);
            let steps = self.steps.from(node);
            if steps.is_empty() {
                visit(Arc { head: first + node, step: None, postponed });
            }
            for &step in steps {
                visit(Arc { head: first + step.target, step: Some(step), postponed });
            }
        }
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
        self.automaton.states * self.nodes as usize
    }

    #[inline]
    fn for_each_successor(&self, vertex: u32, mut visit: impl FnMut(u32)) {
        self.for_each_arc(vertex, |arc| visit(arc.head));
    }

    /// A terminal state's repeats are not steps of a trace.
    fn is_free(&self, vertex: u32) -> bool {
        self.steps.from(self.node(vertex)).is_empty()
    }
}
