//! Between sets and single states.

use fastrand::Rng;

use super::forest::{Edge, Node};
use super::{Set, Space};
use crate::Limit;
use crate::symbolic::relation::LEAF_BITS;

impl Space<'_> {
    /// The set of some states, which lie one after another.
    pub fn set_of(&mut self, states: &[u64]) -> Result<Set, Limit> {
        if states.len() > self.words {
            let (some, more) = states.split_at(states.len() / self.words / 2 * self.words);
            let (some, more) = (self.set_of(some)?, self.set_of(more)?);
            return self.union(&some, &more);
        } else if states.is_empty() {
            return Ok(Set::default());
        }
        self.meter.charge(2 * self.encoding.levels.len() + self.words / 16)?;
        self.make(|space| {
            space.encoding.levels.iter_mut().rev().try_fold(Node::TERMINAL, |child, level| {
                let value = level.values.number(&level.cell.read(states))?;
                space.forest.node(&[Edge { value, child }])
            })
        })
    }

    /// A member of a set that is not empty. Each value of a node is as likely as another, so rare
    /// values come up often.
    pub fn sample(&self, set: &Set, random: &mut Rng) -> Vec<u64> {
        self.member(set, |edges| random.u32(..edges as u32) as usize)
    }

    /// Some member of a set that is not empty, and always the same one.
    pub fn first(&self, set: &Set) -> Vec<u64> {
        self.member(set, |_| 0)
    }

    /// The set of just [`Space::first`].
    pub fn one_of(&mut self, set: &Set) -> Result<Set, Limit> {
        self.set_of(&self.first(set))
    }

    fn member(&self, set: &Set, mut choose: impl FnMut(usize) -> usize) -> Vec<u64> {
        let (mut state, mut node) = (vec![0; self.words], set.node());
        for level in &self.encoding.levels {
            let edges = self.forest.edges(node);
            let Edge { value, child } = edges[choose(edges.len())];
            level.cell.write(level.values.get(value), &mut state);
            node = child;
        }
        state
    }

    /// The member whose words come first in dictionary order, whatever the order of the levels.
    pub fn least(&mut self, set: &Set) -> Result<Vec<u64>, Limit> {
        let mut pieces = Vec::new();
        for (level, cell) in self.encoding.cells().enumerate() {
            let starts = (0..cell.bits).step_by(LEAF_BITS as usize);
            pieces.extend(
                starts.map(|start| (cell.offset + start, level, start, LEAF_BITS.min(cell.bits - start))),
            );
        }
        pieces.sort_unstable_by_key(|&(offset, ..)| (offset / 64, !offset));
        let (mut set, mut levels) = (set.clone(), self.forest.levels(set.node())?);
        for (offset, level, start, bits) in pieces {
            let edges = levels[level].iter().flat_map(|&node| self.forest.edges(node));
            let words =
                edges.map(|edge| self.encoding.levels[level].values.get(edge.value)[start as usize / 64]);
            let values = words.map(|word| (word >> (start % 64) & ((1 << bits) - 1)) as u16);
            let (low, high) =
                values.fold((u16::MAX, 0), |(low, high), value| (low.min(value), high.max(value)));
            if low < high {
                let is_low = self.relations.one_of(self.encoding.leaf(offset, bits), [low].into_iter())?;
                set = self.image(&set, is_low)?;
                levels = self.forest.levels(set.node())?;
            }
        }
        Ok(self.first(&set))
    }
}
