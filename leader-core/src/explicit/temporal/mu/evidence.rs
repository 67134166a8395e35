//! One path or lasso that shows why a formula has its value, where one is enough.
//!
//! A proof that a term has a value at a node rests on one operand or step, or on all of them. It
//! is a single path if, wherever it rests on all, at most one is not evident from the node itself.

use std::ops::ControlFlow;

use super::Solution;
use crate::Limit;
use crate::containers::{Bits, Components, Digraph, PathFinder, Within};
use crate::explicit::temporal::Witness;
use crate::graph::{Edge, Node};
use crate::temporal::equations::{Kind, Term, selects};

/// The graph of such proofs. Its vertex `term * nodes + node` claims that the term has `value` at
/// the node, and its arcs lead only to true claims.
pub(super) struct Evidence<'a> {
    solution: &'a Solution<'a>,
    value: bool,
    nodes: u32,
    order: usize,
    /// For each term, where the node's own atoms and labels show that it has `value`.
    evident: Vec<Option<Bits>>,
}

impl<'a> Evidence<'a> {
    pub(super) fn new(solution: &'a Solution<'a>, value: bool) -> Result<Self, Limit> {
        let (structure, terms) = (solution.structure, &solution.terms);
        let (nodes, order) = (structure.graph.len(), structure.pairs(terms.terms.len())?);
        let evident = terms.terms.iter().map(|_| None).collect();
        let mut evidence = Evidence { solution, value, nodes: nodes as u32, order, evident };
        for &term in terms.blocks.iter().flatten() {
            let evident =
                Bits::from_fn(nodes, structure.budget, |node| evidence.follows_locally(term, node))?;
            evidence.evident[term] = Some(evident);
        }
        Ok(evidence)
    }

    /// A shortest path, or else a short lasso, that proves an equation's value at one of `starts`.
    pub(super) fn witness(&self, equation: usize, starts: &[Node]) -> Result<Option<Witness>, Limit> {
        let budget = self.solution.structure.budget;
        let sources = || starts.iter().map(|&start| self.claim(equation, start));
        let mut finder = PathFinder::new(self.order, budget)?;
        if let Some(path) = finder.find(self, sources(), |claim| self.needs_nothing(claim))? {
            return Ok(Some(Witness::path(path[0] % self.nodes, self.steps(&path))));
        }
        // Going round for ever proves a greatest fixpoint true, or a least one false.
        let may_loop = |claim| self.term(claim).greatest == self.value;
        let mut on_cycle = Bits::empty(self.order, budget)?;
        let _ = Components::new(self, budget)?.visit(sources(), |component| {
            for &claim in component.members.iter().filter(|&&claim| component.cyclic && may_loop(claim)) {
                on_cycle.insert(claim);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let Some(stem) = finder.find(self, sources(), |claim| on_cycle.has(claim))? else { return Ok(None) };
        let entry = stem[stem.len() - 1];
        let way_round = finder.onward(&Within(self, |claim| on_cycle.has(claim)), entry, entry)?;
        let cycle = self.steps(&[vec![entry], way_round.expect("the entry is on a cycle")].concat());
        let (start, stem) = (stem[0] % self.nodes, self.steps(&stem));
        Ok(Some(if cycle.is_empty() {
            Witness::path(start, stem)
        } else {
            Witness::lasso(start, stem, cycle)
        }))
    }

    fn claim(&self, term: usize, node: Node) -> u32 {
        term as u32 * self.nodes + node
    }

    fn term(&self, claim: u32) -> &'a Term {
        &self.solution.terms.terms[(claim / self.nodes) as usize]
    }

    fn has_value(&self, term: usize, node: Node) -> bool {
        self.solution.holds(term, node) == self.value
    }

    fn is_evident(&self, term: usize, node: Node) -> bool {
        self.evident[term].as_ref().is_some_and(|evident| evident.has(node))
    }

    fn selected(&self, rules: &[bool], node: Node) -> impl Iterator<Item = Edge> {
        let graph = self.solution.structure.graph;
        graph.steps.from(node).filter(move |&step| selects(rules, graph.rule_of(step)))
    }

    fn follows_locally(&self, id: usize, node: Node) -> bool {
        let terms = &self.solution.terms.terms;
        let term = &terms[id];
        let mut operands = term.operands.iter().map(|&operand| self.is_evident(operand, node));
        self.has_value(id, node)
            && match &term.kind {
                Kind::Atom(_) => true,
                Kind::Junction if term.one_decides(self.value) => operands.any(|evident| evident),
                Kind::Junction => operands.all(|evident| evident),
                Kind::Modality(rules) => {
                    terms[term.operands[0]].is_constant() || self.selected(rules, node).next().is_none()
                }
            }
    }

    /// Whether a proof ends here. One that rests on a single step goes on, so as to show that step.
    fn needs_nothing(&self, claim: u32) -> bool {
        let term = self.term(claim);
        let goes_on = term.one_decides(self.value) && !term.operands.is_empty();
        !goes_on && self.is_evident((claim / self.nodes) as usize, claim % self.nodes)
    }

    fn steps(&self, path: &[u32]) -> Vec<Edge> {
        let step = |pair: &[u32]| match &self.term(pair[0]).kind {
            Kind::Modality(rules) => {
                self.selected(rules, pair[0] % self.nodes).find(|step| step.target == pair[1] % self.nodes)
            }
            _ => None,
        };
        path.windows(2).filter_map(step).collect()
    }
}

impl Digraph for Evidence<'_> {
    fn order(&self) -> usize {
        self.order
    }

    fn for_each_successor(&self, claim: u32, visit: impl FnMut(u32)) {
        let (term, node) = (self.term(claim), claim % self.nodes);
        let operands = term.operands.iter().copied();
        let claims = |(term, node)| self.claim(term, node);
        let is_true = |&(term, node): &(usize, Node)| self.has_value(term, node);
        match &term.kind {
            Kind::Atom(_) => {}
            Kind::Junction if term.one_decides(self.value) => {
                operands.map(|operand| (operand, node)).filter(is_true).map(claims).for_each(visit);
            }
            Kind::Junction => {
                let open = operands.filter(|&operand| !self.is_evident(operand, node));
                sole(open).map(|operand| self.claim(operand, node)).into_iter().for_each(visit);
            }
            Kind::Modality(rules) => {
                let next = self.selected(rules, node).map(|step| (term.operands[0], step.target));
                match term.one_decides(self.value) {
                    true => next.filter(is_true).map(claims).for_each(visit),
                    false => sole(next).map(claims).into_iter().for_each(visit),
                }
            }
        }
    }

    fn for_each_free_successor(&self, claim: u32, visit: impl FnMut(u32)) {
        if !matches!(self.term(claim).kind, Kind::Modality(_)) {
            self.for_each_successor(claim, visit);
        }
    }
}

/// The item that all items equal, if there are any and they do.
fn sole<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|first| items.all(|item| item == *first))
}
