//! What a formula asks of the future, once the present state is known.
//!
//! This is the tableau of Couvreur, "On-the-fly verification of linear temporal logic" (1999):
//! `a UNTIL b` is `b`, or else `a` and a promise of `a UNTIL b` from the next state on.

use super::normal::{Letter, Term, TermId};
use crate::Limit;
use crate::budget::{Budget, StopCheck};
use crate::containers::ones;

/// A set of temporal terms, one bit for each.
pub(crate) type Obligations = u64;

/// One way to satisfy a formula.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Way {
    /// What must hold from the next state on.
    pub next: Obligations,
    /// The `UNTIL`s that it puts off. A run may not put one off for ever.
    pub postponed: Obligations,
}

impl Way {
    fn asks_no_more_than(self, other: Way) -> bool {
        self.next & !other.next == 0 && self.postponed & !other.postponed == 0
    }
}

pub(crate) struct Tableau<'a> {
    terms: &'a [Term],
    /// The temporal terms, by bit.
    temporal: Vec<TermId>,
    /// For each temporal term, the others that come with it anyway, as `f` does with `ALWAYS f`.
    implied: Vec<Obligations>,
    stop_check: StopCheck<'a>,
}

impl<'a> Tableau<'a> {
    pub(crate) fn new(terms: &'a [Term], budget: &'a Budget) -> Self {
        let is_temporal = |&id: &TermId| matches!(terms[id as usize], Term::Until(..) | Term::Release(..));
        let temporal = (0..terms.len() as TermId).filter(is_temporal).collect();
        let mut tableau =
            Tableau { terms, temporal, implied: Vec::new(), stop_check: StopCheck::new(budget) };
        tableau.implied =
            tableau.temporal.iter().map(|&id| tableau.conjuncts(id) & !tableau.obligation(id)).collect();
        tableau
    }

    /// The set of just this term, or the empty set if it is not temporal.
    pub(crate) fn obligation(&self, id: TermId) -> Obligations {
        self.temporal.binary_search(&id).map_or(0, |bit| 1 << bit)
    }

    fn conjuncts(&self, id: TermId) -> Obligations {
        match self.terms[id as usize] {
            Term::And(a, b) => self.conjuncts(a) | self.conjuncts(b),
            Term::Release(_, b) => self.obligation(id) | self.conjuncts(b),
            _ => self.obligation(id),
        }
    }

    /// The ways to satisfy all of `obligations` from a state with this letter.
    pub(crate) fn ways_for_all(
        &mut self,
        obligations: Obligations,
        letter: Letter,
    ) -> Result<Vec<Way>, Limit> {
        ones(obligations).try_fold(vec![Way::default()], |ways, bit| {
            let more = self.ways(self.temporal[bit], letter)?;
            self.both(&ways, &more)
        })
    }

    /// The ways to satisfy one term from such a state.
    pub(crate) fn ways(&mut self, id: TermId, letter: Letter) -> Result<Vec<Way>, Limit> {
        let at_once = |holds: bool| Ok(if holds { vec![Way::default()] } else { Vec::new() });
        let (term, obligation) = (self.terms[id as usize], self.obligation(id));
        let (a, b) = match term {
            Term::Constant(value) => return at_once(value),
            Term::Literal(atom, value) => return at_once((letter >> atom & 1 == 1) == value),
            Term::And(a, b) | Term::Or(a, b) | Term::Until(a, b) | Term::Release(a, b) => {
                (self.ways(a, letter)?, self.ways(b, letter)?)
            }
        };
        match term {
            Term::And(..) => self.both(&a, &b),
            Term::Until(..) => {
                let later = self.both(&a, &[Way { next: obligation, postponed: obligation }])?;
                self.least(b.into_iter().chain(later))
            }
            Term::Release(..) => {
                let rest = self.least(a.into_iter().chain([Way { next: obligation, postponed: 0 }]))?;
                self.both(&b, &rest)
            }
            _ => self.least(a.into_iter().chain(b)),
        }
    }

    fn both(&mut self, first: &[Way], second: &[Way]) -> Result<Vec<Way>, Limit> {
        let join = |a: Way, b: Way| Way { next: a.next | b.next, postponed: a.postponed | b.postponed };
        self.least(first.iter().flat_map(|&a| second.iter().map(move |&b| join(a, b))))
    }

    /// Leaves out each way that asks more than another, and each obligation that another implies.
    fn least(&mut self, ways: impl Iterator<Item = Way>) -> Result<Vec<Way>, Limit> {
        let mut kept: Vec<Way> = Vec::new();
        for mut way in ways {
            self.stop_check.tick()?;
            way.next = ones(way.next).fold(way.next, |next, bit| next & !self.implied[bit]);
            if !kept.iter().any(|other| other.asks_no_more_than(way)) {
                kept.retain(|&other| !way.asks_no_more_than(other));
                kept.push(way);
            }
        }
        Ok(kept)
    }
}
