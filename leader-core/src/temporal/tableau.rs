//! What a formula asks of the future, once the present state is known.
//!
//! This is the tableau of Couvreur, "On-the-fly verification of linear temporal logic" (1999):
//! `a UNTIL b` is `b`, or else `a` and a promise of `a UNTIL b` from the next state on.

use super::normal::{Atom, Normal};
use crate::Limit;
use crate::budget::{Budget, StopCheck};
use crate::containers::{Buffer, ones};

/// A set of a formula's temporal terms, one bit for each. The whole formula always has one.
pub(crate) type Obligations = u64;

/// A set of a formula's atoms, one bit for each.
pub(crate) type Letter = u128;

/// Each way is compared with only so many others, so that the time to list them stays linear.
const MOST_COMPARED: usize = 256;

/// A conjunction of literals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Literals {
    /// The atoms that are true.
    pub yes: Letter,
    /// The atoms that are false.
    pub no: Letter,
}

impl Literals {
    /// The state in which just these atoms are true.
    pub fn exactly(letter: Letter) -> Literals {
        Literals { yes: letter, no: !letter }
    }

    fn and(self, other: Literals) -> Option<Literals> {
        Some(Literals { yes: self.yes | other.yes, no: self.no | other.no }).filter(|it| it.yes & it.no == 0)
    }

    fn imply(self, other: Literals) -> bool {
        other.yes & !self.yes == 0 && other.no & !self.no == 0
    }
}

/// One way to satisfy a formula.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Way {
    /// What must hold now, beyond what is known.
    pub guard: Literals,
    /// What must hold from the next state on.
    pub next: Obligations,
    /// The `UNTIL`s that it puts off. A run may not put one off for ever.
    pub postponed: Obligations,
}

impl Way {
    fn asks_no_more_than(self, other: Way) -> bool {
        self.next & !other.next == 0
            && self.postponed & !other.postponed == 0
            && other.guard.imply(self.guard)
    }

    fn and(self, other: Way) -> Option<Way> {
        let (next, postponed) = (self.next | other.next, self.postponed | other.postponed);
        Some(Way { guard: self.guard.and(other.guard)?, next, postponed })
    }
}

/// A subformula. Its operands are the positions of earlier terms.
#[derive(PartialEq, Eq)]
enum Term {
    Literal(Literals),
    Junction { all: bool, operands: Vec<usize> },
    Until(usize, usize),
    Release(usize, usize),
}

pub(super) struct Tableau<'a> {
    /// The atoms, by bit.
    pub atoms: Vec<Atom>,
    terms: Vec<Term>,
    /// The terms that are obligations, by bit.
    obligations: Vec<usize>,
    /// For each obligation, the others that come with it anyway, as `f` does with `ALWAYS f`.
    implied: Vec<Obligations>,
    /// For each obligation, those that it can lead to, and itself.
    scopes: Vec<Obligations>,
    budget: &'a Budget,
    stop_check: StopCheck<'a>,
}

fn position_in<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

impl<'a> Tableau<'a> {
    pub fn new(formula: &Normal, budget: &'a Budget) -> Self {
        let (atoms, terms, obligations, implied, scopes) = Default::default();
        let mut this = Tableau {
            atoms,
            terms,
            obligations,
            implied,
            scopes,
            budget,
            stop_check: StopCheck::new(budget),
        };
        let root = this.add(formula);
        let is_obligation =
            |&id: &usize| id == root || matches!(this.terms[id], Term::Until(..) | Term::Release(..));
        this.obligations = (0..this.terms.len()).filter(is_obligation).collect();
        this.implied = this.obligations.iter().map(|&id| this.conjuncts(id) & !this.obligation(id)).collect();
        this.scopes = this.obligations.iter().map(|&id| this.within(id)).collect();
        this
    }

    fn add(&mut self, formula: &Normal) -> usize {
        let term = match formula {
            &Normal::Literal(atom, value) => {
                let bit = 1 << position_in(&mut self.atoms, atom);
                Term::Literal(if value { Literals { yes: bit, no: 0 } } else { Literals { yes: 0, no: bit } })
            }
            Normal::Junction { all, operands } => {
                Term::Junction { all: *all, operands: operands.iter().map(|it| self.add(it)).collect() }
            }
            Normal::Until(a, b) => Term::Until(self.add(a), self.add(b)),
            Normal::Release(a, b) => Term::Release(self.add(a), self.add(b)),
        };
        position_in(&mut self.terms, term)
    }

    /// The obligation that is the whole formula.
    pub fn root(&self) -> Obligations {
        self.obligation(self.terms.len() - 1)
    }

    /// These obligations, and all that they can lead to.
    pub fn scope(&self, obligations: Obligations) -> Obligations {
        ones(obligations).fold(0, |scope, bit| scope | self.scopes[bit])
    }

    /// The set of just this term, or the empty set if it is no obligation.
    fn obligation(&self, id: usize) -> Obligations {
        self.obligations.binary_search(&id).map_or(0, |bit| 1 << bit)
    }

    fn conjuncts(&self, id: usize) -> Obligations {
        match &self.terms[id] {
            Term::Junction { all: true, operands } => {
                operands.iter().fold(0, |all, &it| all | self.conjuncts(it))
            }
            &Term::Release(_, b) => self.obligation(id) | self.conjuncts(b),
            _ => self.obligation(id),
        }
    }

    fn within(&self, id: usize) -> Obligations {
        self.obligation(id)
            | match &self.terms[id] {
                Term::Literal(_) => 0,
                Term::Junction { operands, .. } => operands.iter().fold(0, |all, &it| all | self.within(it)),
                &Term::Until(a, b) | &Term::Release(a, b) => self.within(a) | self.within(b),
            }
    }

    /// The ways to satisfy all of `obligations` from a state of which this much is known.
    pub fn ways_for_all(&mut self, obligations: Obligations, known: Literals) -> Result<Buffer<Way>, Limit> {
        let terms: Vec<usize> = ones(obligations).map(|bit| self.obligations[bit]).collect();
        self.junction(true, &terms, known)
    }

    fn junction(&mut self, all: bool, operands: &[usize], known: Literals) -> Result<Buffer<Way>, Limit> {
        let neutral = self.least(all.then(Way::default))?;
        operands.iter().try_fold(neutral, |ways, &operand| {
            let more = self.ways(operand, known)?;
            if all { self.both(&ways, &more) } else { self.either(&ways, &more) }
        })
    }

    /// The ways to satisfy one term from such a state.
    fn ways(&mut self, id: usize, known: Literals) -> Result<Buffer<Way>, Limit> {
        let again = Way { next: self.obligation(id), ..Way::default() };
        match &self.terms[id] {
            &Term::Literal(literal) => {
                let guard = if known.imply(literal) { Literals::default() } else { literal };
                self.least(known.and(literal).map(|_| Way { guard, ..Way::default() }))
            }
            Term::Junction { all, operands } => self.junction(*all, &operands.clone(), known),
            &Term::Until(a, b) => {
                let (a, b) = (self.ways(a, known)?, self.ways(b, known)?);
                let later = self.both(&a, &[Way { postponed: again.next, ..again }])?;
                self.either(&b, &later)
            }
            &Term::Release(a, b) => {
                let (a, b) = (self.ways(a, known)?, self.ways(b, known)?);
                let rest = self.either(&a, &[again])?;
                self.both(&b, &rest)
            }
        }
    }

    fn both(&mut self, first: &[Way], second: &[Way]) -> Result<Buffer<Way>, Limit> {
        self.least(first.iter().flat_map(|&a| second.iter().filter_map(move |&b| a.and(b))))
    }

    fn either(&mut self, first: &[Way], second: &[Way]) -> Result<Buffer<Way>, Limit> {
        self.least(first.iter().chain(second).copied())
    }

    /// Leaves out ways that ask more than another, and each obligation that another implies.
    fn least(&mut self, ways: impl IntoIterator<Item = Way>) -> Result<Buffer<Way>, Limit> {
        let mut kept: Buffer<Way> = Buffer::default();
        for mut way in ways {
            self.stop_check.tick()?;
            way.next = ones(way.next).fold(way.next, |next, bit| next & !self.implied[bit]);
            if kept.iter().take(MOST_COMPARED).any(|other| other.asks_no_more_than(way)) {
                continue;
            }
            let kept = kept.spare(1, self.budget)?;
            if kept.len() <= MOST_COMPARED {
                kept.retain(|&other| !way.asks_no_more_than(other));
            }
            kept.push(way);
        }
        Ok(kept)
    }
}
