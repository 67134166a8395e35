//! The one state that stands for all the permutations of a state.
//!
//! Members are coloured by what the state says of them, and sorted by colour. Most states then have
//! no ties, or only ties between members that are interchangeable. Otherwise the colours are refined
//! with those of the neighbours, and what ties remain are searched. No step looks at a member's
//! number, so every state of an orbit gives the same result; a collision of hashes only costs time.
//!
//! All this is driven by a table and done for many states at once, which takes no build time and is
//! quicker than generated code for one state.

#[macro_use]
mod lanes;

mod block;
mod interchange;
mod settle;
mod sparse;
mod table;
#[cfg(test)]
mod tests;

mod tree;

pub(crate) use table::{ROW_BITS, Table};

use settle::{Coloured, Refiner};
use tree::Children;

/// The most members in a scalarset that is reduced.
pub(crate) const MOST_MEMBERS: u64 = 1 << 10;

/// The most members, over all states, that are singled out in one go.
const MOST_CHILDREN: usize = 1 << 10;

/// One thread's means to put states in canonical form.
pub(crate) struct Canonicalizer<'a> {
    refiner: Refiner<'a>,
    colours: Vec<u32>,
}

impl<'a> Canonicalizer<'a> {
    pub fn new(table: &'a Table) -> Canonicalizer<'a> {
        Canonicalizer { refiner: Refiner::new(table), colours: Vec::new() }
    }

    /// Replaces each of any number of states by the one that stands for its orbit.
    pub fn canonicalize(&mut self, states: &mut [u64]) {
        let Table { words, members, .. } = *self.refiner.table;
        self.colours.resize(self.colours.len().max(states.len() / words * members), 0);
        let batch = &mut Coloured { states, colours: &mut self.colours };
        let mut stuck = self.refiner.settle(batch, true);
        if !stuck.is_empty() {
            stuck = interchange::break_ties(&mut self.refiner, batch, &stuck);
        }
        let colours = |at: usize| &self.colours[at * members..][..members];
        for stuck in stuck.chunks(MOST_CHILDREN.div_ceil(members)) {
            let nodes = stuck.iter().map(|&at| (&states[at * words..][..words], colours(at)));
            let children = Children::of(&mut self.refiner, nodes);
            for (family, &at) in stuck.iter().enumerate() {
                children.least_leaf(
                    &mut self.refiner,
                    family,
                    colours(at),
                    &mut states[at * words..][..words],
                );
            }
        }
    }
}
