//! The alternation-free modal mu-calculus.

mod evidence;
mod solve;
mod sweep;

pub(super) use sweep::sweep;

use super::{Structure, Witness};
use crate::Limit;
use crate::containers::Bits;
use crate::description::{Check, Description};
use crate::graph::Node;
use crate::temporal::equations::EquationSystem;
use evidence::Evidence;

/// For each equation, whether it is false at some start state, and whether it is true at some.
pub(super) struct StartValues(Vec<[bool; 2]>);

impl StartValues {
    fn new(description: &Description) -> StartValues {
        StartValues(vec![[false; 2]; description.equations.len()])
    }

    fn add_start(&mut self, holds: impl Fn(usize) -> bool) {
        for (equation, seen) in self.0.iter_mut().enumerate() {
            seen[usize::from(holds(equation))] = true;
        }
    }

    pub(super) fn pass(&self, check: &Check) -> bool {
        !self.0[check.equation][usize::from(!check.expected)]
    }

    /// Each equation's name, and whether it holds at every start state.
    pub(super) fn named(&self, description: &Description) -> Vec<(String, bool)> {
        let equations = description.equations.iter().zip(&self.0);
        equations.map(|(equation, [ever_false, _])| (equation.name.clone(), !ever_false)).collect()
    }
}

/// The value of every equation at every node.
pub(super) struct Solution<'a> {
    structure: &'a Structure<'a>,
    terms: EquationSystem,
    /// For each term, where it is true; `None` until its block is solved.
    truths: Vec<Option<Bits>>,
}

impl<'a> Solution<'a> {
    pub(super) fn new(structure: &'a Structure<'a>) -> Result<Self, Limit> {
        let terms = EquationSystem::new(&structure.description.equations, structure.budget)?;
        let mut solution = Solution { structure, truths: terms.terms.iter().map(|_| None).collect(), terms };
        for block in &solution.terms.blocks {
            for (&term, truth) in block.iter().zip(solve::solve(&solution, block)?) {
                solution.truths[term] = Some(truth);
            }
        }
        Ok(solution)
    }

    /// Whether an equation, or any other term, is true at a node.
    fn holds(&self, term: usize, node: Node) -> bool {
        self.truths[term].as_ref().is_some_and(|truth| truth.has(node))
    }

    pub(super) fn at_starts(&self) -> StartValues {
        let mut values = StartValues::new(self.structure.description);
        (0..self.structure.graph.starts)
            .for_each(|start| values.add_start(|equation| self.holds(equation, start)));
        values
    }

    /// A path or lasso that shows an equation to have `value` at a start state, if one is enough.
    pub(super) fn explain(&self, equation: usize, value: bool) -> Result<Option<Witness>, Limit> {
        let starts = (0..self.structure.graph.starts).filter(|&start| self.holds(equation, start) == value);
        Evidence::new(self, value)?.witness(equation, &Vec::from_iter(starts))
    }
}
