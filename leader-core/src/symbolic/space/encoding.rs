//! From packed states to paths: which cell each level holds, and the numbers of its values.

use std::ops::Range;

use crate::Limit;
use crate::budget::Budget;
use crate::containers::Buffer;
use crate::symbolic::cells::Cell;
use crate::symbolic::relation::{Leaf, Relation, Relations};
use crate::symbolic::tables::{Memo, SliceTable};

pub(super) struct Level {
    pub cell: Cell,
    /// The cell's values, numbered as they appear.
    pub values: SliceTable<u64>,
}

/// What a relation does on one level: the cell's new value, and what is left to do below.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Move {
    pub value: u32,
    pub next: Relation,
}

pub(in crate::symbolic) struct Encoding {
    /// From the top down.
    pub(super) levels: Vec<Level>,
    /// The position of each level's first bit, and then the end of the last.
    positions: Vec<u32>,
    /// The levels in the order of their cells in the state.
    by_offset: Vec<usize>,
    pub(super) moves: Buffer<Move>,
    known_moves: Memo<(Relation, u32), (u32, u32)>,
    known_staying: Memo<(Relation, u32), Relation>,
    budget: Budget,
}

impl Encoding {
    pub(super) fn new(levels: Vec<Level>, budget: &Budget) -> Encoding {
        let mut positions = vec![0];
        levels.iter().for_each(|level| positions.push(positions[positions.len() - 1] + level.cell.bits));
        let mut by_offset = Vec::from_iter(0..levels.len());
        by_offset.sort_unstable_by_key(|&level| levels[level].cell.offset);
        let (moves, known_moves, known_staying) = (Buffer::default(), Memo::new(budget), Memo::new(budget));
        Encoding { levels, positions, by_offset, moves, known_moves, known_staying, budget: budget.clone() }
    }

    /// The cells, from the top down.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = Cell> + ExactSizeIterator {
        self.levels.iter().map(|level| level.cell)
    }

    /// The leaf for some bits of the state, which lie within a cell.
    pub fn leaf(&self, offset: u32, bits: u32) -> Leaf {
        let after = self.by_offset.partition_point(|&level| self.levels[level].cell.offset <= offset);
        let level = self.by_offset[after - 1];
        Leaf::new(self.positions[level] + offset - self.levels[level].cell.offset, bits)
    }

    /// The level of a leaf, or the number of levels for [`Leaf::END`].
    pub fn level_of(&self, leaf: Leaf) -> usize {
        self.positions.partition_point(|&position| position <= leaf.position()) - 1
    }

    #[inline]
    pub(super) fn is_below(&self, leaf: Leaf, level: usize) -> bool {
        leaf.position() >= self.positions[level + 1]
    }

    /// Where in [`Encoding::moves`] the moves of a relation lie, from a value of its top level.
    #[inline]
    pub(super) fn moves_from(
        &mut self,
        relations: &mut Relations,
        relation: Relation,
        level: usize,
        value: u32,
    ) -> Result<Range<usize>, Limit> {
        match self.known_moves.get(&(relation, value)) {
            Some(&(start, end)) => Ok(start as usize..end as usize),
            None => self.find_moves(relations, relation, level, value),
        }
    }

    /// The steps of a relation that leave a level's value as it is and may change a lower one.
    #[inline]
    pub(super) fn staying(
        &mut self,
        relations: &mut Relations,
        steps: Relation,
        level: usize,
        value: u32,
    ) -> Result<Relation, Limit> {
        if steps == Relation::NEVER || self.is_below(relations.top(steps), level) {
            return Ok(steps);
        } else if let Some(&known) = self.known_staying.get(&(steps, value)) {
            return Ok(known);
        }
        let moves = self.moves_from(relations, steps, level, value)?;
        let next =
            self.moves[moves].iter().find(|by| by.value == value).map_or(Relation::NEVER, |by| by.next);
        let staying = relations.writing(next)?;
        self.known_staying.insert((steps, value), staying)?;
        Ok(staying)
    }

    #[cold]
    fn find_moves(
        &mut self,
        relations: &mut Relations,
        relation: Relation,
        level: usize,
        value: u32,
    ) -> Result<Range<usize>, Limit> {
        let (mut words, mut found) = (self.levels[level].values.get(value).to_vec(), Vec::new());
        self.follow(relations, relation, level, &mut words, &mut found)?;
        found.sort_unstable();
        let start = self.moves.len();
        for alike in found.chunk_by(|left, right| left.value == right.value) {
            let next = relations.union(alike.iter().map(|found| found.next))?;
            self.moves.push(Move { next, ..alike[0] }, &self.budget)?;
        }
        let end = u32::try_from(self.moves.len()).map_err(|_| Limit::Capacity)?;
        self.known_moves.insert((relation, value), (start as u32, end))?;
        Ok(start..end as usize)
    }

    /// Takes every path of a relation through the leaves of one cell, whose value is `words`.
    fn follow(
        &mut self,
        relations: &Relations,
        relation: Relation,
        level: usize,
        words: &mut [u64],
        found: &mut Vec<Move>,
    ) -> Result<(), Limit> {
        let leaf = relations.top(relation);
        relations.meter.charge(1)?;
        if self.is_below(leaf, level) {
            found.push(Move { value: self.levels[level].values.number(words)?, next: relation });
            return Ok(());
        }
        let offset = leaf.position() - self.positions[level];
        let (word, shift) = (offset as usize / 64, offset % 64);
        let (before, mask) = (words[word], (1u64 << leaf.bits()) - 1);
        let value = (before >> shift & mask) as u16;
        for branch in relations.candidates(relation, value).map(|position| relations.branch(position)) {
            if relations.passes(branch.label.test, value) {
                words[word] = before ^ u64::from(value ^ branch.label.write.unwrap_or(value)) << shift;
                self.follow(relations, branch.next, level, words, found)?;
            }
        }
        words[word] = before;
        Ok(())
    }
}
