//! A generalised Büchi automaton for a formula, over just the letters that a graph has.

use super::normal::{Letter, Term, TermId};
use super::tableau::{Obligations, Tableau};
use crate::Limit;
use crate::budget::Budget;
use crate::containers::{Buffer, Interner};

/// A transition.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub target: u32,
    /// A run is accepted unless, from some point on, all its moves postpone the same obligation.
    pub postponed: Obligations,
}

/// It starts in state 0.
pub(crate) struct Automaton {
    pub states: usize,
    letters: usize,
    /// Where the moves for each state and letter begin, and then where the last end.
    bounds: Buffer<usize>,
    moves: Buffer<Move>,
}

impl Automaton {
    /// The automaton for the runs that satisfy `root`.
    pub(crate) fn new(
        terms: &[Term],
        root: TermId,
        letters: &[Letter],
        most_states: usize,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let mut tableau = Tableau::new(terms, budget);
        let (mut bounds, mut moves) = (Buffer::filled(0, 1, budget)?, Buffer::default());
        // A state is a set of obligations, or `None` for a root that is not itself one.
        let mut states = Interner::default();
        states.number(&Some(tableau.obligation(root)).filter(|&obligation| obligation != 0));
        let mut done = 0;
        while let Some(&state) = states.values().get(done) {
            if states.values().len() > most_states {
                return Err(Limit::Capacity);
            }
            for &letter in letters {
                let ways = match state {
                    Some(obligations) => tableau.ways_for_all(obligations, letter)?,
                    None => tableau.ways(root, letter)?,
                };
                for way in ways {
                    moves.push(
                        Move { target: states.number(&Some(way.next)), postponed: way.postponed },
                        budget,
                    )?;
                }
                bounds.push(moves.len(), budget)?;
            }
            done += 1;
        }
        Ok(Automaton { states: done, letters: letters.len(), bounds, moves })
    }

    /// The moves from a state on the letter at this position.
    #[inline]
    pub(crate) fn moves(&self, state: u32, letter: u32) -> &[Move] {
        let row = state as usize * self.letters + letter as usize;
        &self.moves[self.bounds[row]..self.bounds[row + 1]]
    }
}
