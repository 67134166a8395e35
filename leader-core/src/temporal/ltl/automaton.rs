//! A generalised Büchi automaton for a formula, over just the letters that a graph has.

use super::normal::{Letter, Term, TermId};
use super::tableau::{Duties, Tableau};
use crate::Limit;
use crate::graph::{Buffer, Interner};
use crate::temporal::Structure;

/// A transition.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub target: u32,
    /// A run is accepted unless, from some point on, all its moves postpone the same duty.
    pub postponed: Duties,
}

/// It starts in state 0.
pub(super) struct Automaton {
    pub states: usize,
    letters: usize,
    /// Where the moves for each state and letter begin, and then where the last end.
    bounds: Buffer<usize>,
    moves: Buffer<Move>,
}

impl Automaton {
    /// The automaton for the runs that satisfy `root`.
    pub(super) fn new(
        structure: &Structure,
        terms: &[Term],
        root: TermId,
        letters: &[Letter],
    ) -> Result<Self, Limit> {
        let context = structure.context;
        let mut tableau = Tableau::new(terms, context);
        let (mut bounds, mut moves) = (Buffer::filled(0, 1, context)?, Buffer::default());
        // A state is a set of duties, or `None` for a root that is not itself one.
        let mut states = Interner::default();
        states.number(&Some(tableau.duty(root)).filter(|&duty| duty != 0));
        let mut done = 0;
        while let Some(&state) = states.values().get(done) {
            structure.pairs(states.values().len())?;
            for &letter in letters {
                let ways = match state {
                    Some(duties) => tableau.ways_for_all(duties, letter)?,
                    None => tableau.ways(root, letter)?,
                };
                for way in ways {
                    moves.push(
                        Move { target: states.number(&Some(way.next)), postponed: way.postponed },
                        context,
                    )?;
                }
                bounds.push(moves.len(), context)?;
            }
            done += 1;
        }
        Ok(Automaton { states: done, letters: letters.len(), bounds, moves })
    }

    /// The moves from a state on the letter at this position.
    #[inline]
    pub(super) fn moves(&self, state: u32, letter: u32) -> &[Move] {
        let row = state as usize * self.letters + letter as usize;
        &self.moves[self.bounds[row]..self.bounds[row + 1]]
    }
}
