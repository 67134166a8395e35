//! Equations taken apart into terms, and grouped into blocks that depend on each other.

use std::ops::ControlFlow;

use crate::Limit;
use crate::budget::Budget;
use crate::containers::{Components, Digraph};
use crate::description::{Equation, Formula};

/// A formula with no formula inside it, only the positions of other terms.
pub(crate) struct Term {
    pub kind: Kind,
    pub operands: Vec<usize>,
    /// Whether it needs all its operands or steps to be true, and not just one.
    pub all: bool,
    /// Whether it belongs to a greatest fixpoint.
    pub greatest: bool,
}

pub(crate) enum Kind {
    /// The predicate at this position holds. There are no operands.
    Atom(usize),
    /// The operands hold in this state.
    Junction,
    /// The one operand holds after steps of the rules whose entries are true.
    Modality(Vec<bool>),
}

impl Term {
    /// Whether one operand or step with `value` is enough to give the term that value.
    pub(crate) fn one_decides(&self, value: bool) -> bool {
        self.all != value || matches!(self.kind, Kind::Junction) && self.operands.len() == 1
    }

    pub(crate) fn is_constant(&self) -> bool {
        matches!(self.kind, Kind::Junction) && self.operands.is_empty()
    }
}

/// Whether a modality's set has the rule at this position.
#[inline]
pub(crate) fn selects(rules: &[bool], rule: usize) -> bool {
    rules.get(rule) == Some(&true)
}

/// The terms of some equations. Each equation is the term at its own position.
pub(crate) struct EquationSystem {
    pub(crate) terms: Vec<Term>,
    /// The strongly connected components of the terms, operands first. Within one, the terms of an
    /// equation also come operands first.
    pub(crate) blocks: Vec<Vec<usize>>,
}

impl EquationSystem {
    /// The equations may refer only to equations and rules that exist.
    pub(crate) fn new(equations: &[Equation], budget: &Budget) -> Result<EquationSystem, Limit> {
        let root = |equation: &Equation| Term {
            kind: Kind::Junction,
            operands: Vec::new(),
            all: false,
            greatest: equation.greatest,
        };
        let mut terms = EquationSystem { terms: equations.iter().map(root).collect(), blocks: Vec::new() };
        for (position, equation) in equations.iter().enumerate() {
            terms.terms[position].operands = vec![terms.add(&equation.formula, equation.greatest)];
        }
        terms.blocks = terms.split(equations.len(), budget)?;
        Ok(terms)
    }

    /// An equation that is on a cycle through both kinds of fixpoint.
    pub(crate) fn alternating(&self) -> Option<usize> {
        let is_mixed = |block: &&Vec<usize>| {
            block.iter().any(|&term| self.terms[term].greatest != self.terms[block[0]].greatest)
        };
        self.blocks.iter().find(is_mixed)?.iter().copied().min()
    }

    fn add(&mut self, formula: &Formula, greatest: bool) -> usize {
        let (kind, operands) = match formula {
            &Formula::Variable(equation) => return equation,
            &Formula::Atom(atom) => (Kind::Atom(atom), Vec::new()),
            Formula::And(operands) | Formula::Or(operands) => {
                (Kind::Junction, operands.iter().map(|operand| self.add(operand, greatest)).collect())
            }
            Formula::Diamond(rules, operand) | Formula::Box(rules, operand) => {
                let mut selected = vec![false; rules.iter().max().map_or(0, |last| last + 1)];
                rules.iter().for_each(|&rule| selected[rule] = true);
                (Kind::Modality(selected), vec![self.add(operand, greatest)])
            }
        };
        let all = matches!(formula, Formula::And(_) | Formula::Box(..));
        self.terms.push(Term { kind, operands, all, greatest });
        self.terms.len() - 1
    }

    fn split(&self, equations: usize, budget: &Budget) -> Result<Vec<Vec<usize>>, Limit> {
        let mut blocks = Vec::new();
        let _ = Components::new(self, budget)?.visit(0..equations as u32, |component| {
            let mut block: Vec<usize> = component.members.iter().map(|&term| term as usize).collect();
            block.sort_unstable_by_key(|&term| (term < equations, term));
            blocks.push(block);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(blocks)
    }
}

impl Digraph for EquationSystem {
    fn order(&self) -> usize {
        self.terms.len()
    }

    fn for_each_successor(&self, term: u32, visit: impl FnMut(u32)) {
        self.terms[term as usize].operands.iter().map(|&operand| operand as u32).for_each(visit);
    }
}
