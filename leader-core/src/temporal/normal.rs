//! LTL in negation normal form.

use crate::containers::Interner;
use crate::description::Ltl;
use crate::kernel::Lanes;

/// The most operators in one formula, so that a set of its temporal terms is a `u64`.
pub(crate) const MAX_OPERATORS: usize = 64;

/// A state as a formula sees it: a bit for each of its atoms that holds there.
pub(crate) type Letter = u128;

/// A term's position in its formula. Its operands come earlier.
pub(crate) type TermId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Constant(bool),
    /// The atom at this position in [`Normal::atoms`] has this value.
    Literal(u32, bool),
    And(TermId, TermId),
    Or(TermId, TermId),
    Until(TermId, TermId),
    /// The second holds up to and including a point where the first does, or for ever.
    Release(TermId, TermId),
}

/// A formula with negation only on atoms, in which equal terms are shared.
pub(crate) struct Normal {
    terms: Interner<Term>,
    atoms: Interner<usize>,
    pub(crate) root: TermId,
}

impl Normal {
    /// The formula that says that `formula` has `value`.
    pub(crate) fn new(formula: &Ltl, value: bool) -> Normal {
        let mut normal = Normal { terms: Interner::default(), atoms: Interner::default(), root: 0 };
        normal.root = normal.add(formula, value);
        normal
    }

    pub(crate) fn terms(&self) -> &[Term] {
        self.terms.values()
    }

    /// The predicates that the literals refer to.
    pub(crate) fn atoms(&self) -> &[usize] {
        self.atoms.values()
    }

    /// `f`, if the formula is `EVENTUALLY f`.
    pub(crate) fn eventuality(&self) -> Option<TermId> {
        match self.terms()[self.root as usize] {
            Term::Until(a, b) if self.terms()[a as usize] == Term::Constant(true) => Some(b),
            _ => None,
        }
    }

    /// Given where each atom holds among some states, those states such that the formula holds on
    /// any run that ends by repeating one of them, whatever came before. It may leave some out.
    pub(crate) fn assured_by_ending(&self, truth: impl Fn(usize) -> Lanes) -> Lanes {
        // For each term: it holds once the run repeats; it holds at every point of the run.
        let mut known: Vec<(Lanes, Lanes)> = Vec::with_capacity(self.terms().len());
        for term in self.terms() {
            let at_end = |term: TermId| known[term as usize].0;
            let always = |term: TermId| known[term as usize].1;
            let all_if = |value: bool| if value { Lanes::MAX } else { 0 };
            known.push(match *term {
                Term::Constant(value) => (all_if(value), all_if(value)),
                Term::Literal(atom, value) => (truth(self.atoms()[atom as usize]) ^ all_if(!value), 0),
                Term::And(a, b) => (at_end(a) & at_end(b), always(a) & always(b)),
                Term::Or(a, b) => (at_end(a) | at_end(b), always(a) | always(b)),
                Term::Until(a, b) => (at_end(b), always(b) | always(a) & at_end(b)),
                Term::Release(_, b) => (at_end(b), always(b)),
            });
        }
        known[self.root as usize].1
    }

    fn add(&mut self, formula: &Ltl, value: bool) -> TermId {
        let junction = |all: bool| if all { Term::And } else { Term::Or };
        let temporal = |ends: bool| if ends { Term::Until } else { Term::Release };
        let term = match formula {
            Ltl::Atom(atom) => Term::Literal(self.atoms.number(atom), value),
            Ltl::Not(a) => return self.add(a, !value),
            Ltl::And(a, b) => junction(value)(self.add(a, value), self.add(b, value)),
            Ltl::Or(a, b) => junction(!value)(self.add(a, value), self.add(b, value)),
            Ltl::Implies(a, b) => junction(!value)(self.add(a, !value), self.add(b, value)),
            Ltl::Until(a, b) => temporal(value)(self.add(a, value), self.add(b, value)),
            Ltl::Always(a) | Ltl::Eventually(a) => {
                let ends = matches!(formula, Ltl::Eventually(_)) == value;
                temporal(ends)(self.terms.number(&Term::Constant(ends)), self.add(a, value))
            }
        };
        self.terms.number(&term)
    }
}
