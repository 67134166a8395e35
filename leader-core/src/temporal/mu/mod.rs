//! The alternation-free modal mu-calculus.

mod evidence;
mod solve;
mod terms;

pub(super) use terms::Terms;

use super::{Structure, Witness};
use crate::Limit;
use crate::graph::{Bits, Node};
use evidence::Evidence;

/// The value of every equation at every node.
pub(super) struct Solution<'a> {
    structure: &'a Structure<'a>,
    terms: Terms,
    /// For each term, where it is true; `None` until its block is solved.
    truths: Vec<Option<Bits>>,
}

impl<'a> Solution<'a> {
    pub(super) fn new(structure: &'a Structure<'a>) -> Result<Self, Limit> {
        let terms = Terms::new(&structure.description.equations, structure.context)?;
        let mut solution = Solution { structure, truths: terms.terms.iter().map(|_| None).collect(), terms };
        for block in &solution.terms.blocks {
            for (&term, truth) in block.iter().zip(solve::solve(&solution, block)?) {
                solution.truths[term] = Some(truth);
            }
        }
        Ok(solution)
    }

    /// Whether an equation, or any other term, is true at a node.
    pub(super) fn holds(&self, term: usize, node: Node) -> bool {
        self.truths[term].as_ref().is_some_and(|truth| truth.has(node))
    }

    /// The start states at which an equation has `value`.
    pub(super) fn starts_with(&self, equation: usize, value: bool) -> Vec<Node> {
        (0..self.structure.graph.starts).filter(|&start| self.holds(equation, start) == value).collect()
    }

    /// A path or lasso that shows an equation to have `value` at a start state, if one is enough.
    pub(super) fn explain(&self, equation: usize, value: bool) -> Result<Option<Witness>, Limit> {
        Evidence::new(self, value)?.witness(equation, &self.starts_with(equation, value))
    }
}
