//! A generalised Büchi automaton for a formula, whose states are made as an engine asks for them.

use super::normal::{Atom, Normal};
use super::tableau::{Literals, Obligations, Tableau};
use crate::Limit;
use crate::budget::Budget;
use crate::containers::{Buffer, Interner};

/// An edge of an automaton. It reads the state that a run is leaving.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    /// What must hold of that state, beyond what was known of it.
    #[allow(dead_code, reason = "it is empty for an engine that knows each state in full")]
    pub guard: Literals,
    pub target: u32,
    /// A run is accepted unless, from some point on, all its moves postpone the same obligation.
    pub postponed: Obligations,
}

/// It accepts the runs that satisfy a formula, and starts in state 0.
pub(crate) struct Automaton<'a> {
    tableau: Tableau<'a>,
    /// What the rest of a run must satisfy, for each state.
    states: Interner<Obligations>,
    budget: &'a Budget,
}

impl<'a> Automaton<'a> {
    pub fn new(formula: &Normal, budget: &'a Budget) -> Result<Self, Limit> {
        let (tableau, mut states) = (Tableau::new(formula, budget), Interner::default());
        states.number(tableau.root(), budget)?;
        Ok(Automaton { tableau, states, budget })
    }

    /// The atoms that the bits of [`Literals`] stand for.
    pub fn atoms(&self) -> &[Atom] {
        &self.tableau.atoms
    }

    /// The number of states that have been met so far.
    pub fn len(&self) -> usize {
        self.states.values().len()
    }

    /// The moves from a state, where `known` holds. The more is known, the fewer there are.
    pub fn moves(&mut self, state: u32, known: Literals) -> Result<Buffer<Move>, Limit> {
        let ways = self.tableau.ways_for_all(self.obligations(state), known)?;
        let mut moves = Buffer::with_capacity(ways.len(), self.budget)?;
        for way in ways.iter() {
            let target = self.states.number(way.next, self.budget)?;
            moves.push(Move { guard: way.guard, target, postponed: way.postponed }, self.budget)?;
        }
        Ok(moves)
    }

    /// How many obligations a run may yet meet from a state on. No move raises it.
    pub fn remaining(&self, state: u32) -> usize {
        self.tableau.scope(self.obligations(state)).count_ones() as usize
    }

    /// Whether `state` accepts every run that `other` does, and has less remaining.
    pub fn is_ahead_of(&self, state: u32, other: u32) -> bool {
        self.obligations(state) & !self.obligations(other) == 0
            && self.remaining(state) < self.remaining(other)
    }

    fn obligations(&self, state: u32) -> Obligations {
        self.states.values()[state as usize]
    }
}
