//! An automaton's moves on the letters that a graph has, worked out once each.

use crate::Limit;
use crate::budget::{Budget, StopCheck};
use crate::containers::{Buffer, Interner};
use crate::explicit::graph::NarrowArray;
use crate::explicit::temporal::Structure;
use crate::graph::Node;
use crate::temporal::automaton::{Automaton, Move};
use crate::temporal::normal::Normal;
use crate::temporal::tableau::{Letter, Literals};

/// It has a row for each pair of a state and a letter that was asked about.
pub(super) struct MoveTable<'g> {
    pub automaton: Automaton<'g>,
    alphabet: Buffer<Letter>,
    /// The position of each node's letter in the alphabet.
    letters: NarrowArray,
    rows: Interner<(u32, u32)>,
    /// Where each row's moves begin, and then where the last end.
    bounds: Buffer<usize>,
    moves: Buffer<Move>,
    budget: &'g Budget,
}

impl<'g> MoveTable<'g> {
    /// A table with no rows, for an instance of a formula.
    pub fn new(structure: &Structure<'g>, formula: &Normal, instance: u32) -> Result<Self, Limit> {
        let (graph, budget) = (structure.graph, structure.budget);
        let automaton = Automaton::new(formula, budget)?;
        let atoms: Vec<_> = automaton.atoms().iter().map(|&atom| structure.truth(atom, instance)).collect();
        let mut letters = NarrowArray::zeros(graph.len(), u32::BITS.min(atoms.len() as u32), budget)?;
        let (mut alphabet, mut stop_check) = (Interner::default(), StopCheck::new(budget));
        for node in graph.nodes() {
            stop_check.tick()?;
            let letter =
                atoms.iter().rev().fold(0, |letter, atom| letter << 1 | Letter::from(atom.has(node)));
            letters.fill(node as usize, alphabet.number(letter, budget)?.into());
        }
        let (alphabet, bounds) = (alphabet.into_values(), Buffer::filled(0, 1, budget)?);
        let (rows, moves) = Default::default();
        Ok(MoveTable { automaton, alphabet, letters, rows, bounds, moves, budget })
    }

    /// Makes every row, unless the automaton turns out to have more than so many states.
    pub fn complete(&mut self, most_states: usize) -> Result<bool, Limit> {
        let mut state = 0;
        while state < self.automaton.len() {
            for letter in 0..self.alphabet.len() as u32 {
                self.add_row(state as u32, letter)?;
                if self.automaton.len() > most_states {
                    return Ok(false);
                }
            }
            state += 1;
        }
        Ok(true)
    }

    /// The row for a state and a node, in a table that is complete.
    #[inline]
    pub fn known_row(&self, state: u32, node: Node) -> usize {
        state as usize * self.alphabet.len() + self.letters.get(node as usize) as usize
    }

    /// The row for a state and a node, which is made if it is new.
    pub fn row(&mut self, state: u32, node: Node) -> Result<u32, Limit> {
        self.add_row(state, self.letters.get(node as usize) as u32)
    }

    fn add_row(&mut self, state: u32, letter: u32) -> Result<u32, Limit> {
        let row = self.rows.number((state, letter), self.budget)?;
        if row as usize == self.bounds.len() - 1 {
            let moves = self.automaton.moves(state, Literals::exactly(self.alphabet[letter as usize]))?;
            self.moves.spare(moves.len(), self.budget)?.extend_from_slice(&moves);
            self.bounds.push(self.moves.len(), self.budget)?;
        }
        Ok(row)
    }

    #[inline]
    pub fn moves(&self, row: usize) -> &[Move] {
        &self.moves[self.bounds[row]..self.bounds[row + 1]]
    }
}
