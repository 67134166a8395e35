//! Leaves out of a table the rows that have been blank, that is all ones, in every state so far.
//!
//! Most of a wide state is usually the empty slots of queues. If a row is blank, and so are all that it
//! can change places with, then no permutation changes it and it says nothing of any member.

use std::ops::Range;

use super::lanes::{Vectorised, dispatch};
use super::table::{Fact, Mention, Row, Shuffle, Table};

/// After so many new tables, the next has every row. Each takes as long to make as the whole one.
const MOST_TABLES: usize = 200;

pub struct Sparse<'a> {
    whole: &'a Table,
    /// For each row, the first of those that are kept or left out together with it.
    groups: Vec<usize>,
    /// For each such first row, whether they are kept.
    kept: Vec<bool>,
    /// For each word, its bits in the rows that are left out. It is empty if there are none.
    left_out: Vec<u64>,
    /// For each word, the bits that were set in all of the latest states.
    common: Vec<u64>,
    tables: usize,
}

impl<'a> Sparse<'a> {
    pub fn new(whole: &'a Table) -> Sparse<'a> {
        let mut groups = Vec::from_iter(0..whole.rows.len());
        for Shuffle { rows, stride, set } in &whole.shuffles {
            // Blank slots sort last, so a multiset needs only its slots up to the last that was used.
            for row in rows.clone() {
                let offset = (row - rows.start) % stride;
                groups[row] = if set.is_some() { groups[rows.start + offset] } else { row - offset };
            }
        }
        let (kept, left_out) = (vec![false; groups.len()], vec![0; whole.words]);
        Sparse { whole, groups, kept, common: left_out.clone(), left_out, tables: 0 }
    }

    /// A table with the rows that these states and all earlier ones need, unless the last one will do.
    pub fn table_for(&mut self, states: &[u64]) -> Option<Table> {
        if self.left_out.is_empty() || states.is_empty() {
            return None;
        }
        dispatch(CommonBits { states, common: &mut self.common });
        let used = self.left_out.iter().zip(&self.common).fold(0, |used, (out, common)| used | out & !common);
        if used == 0 && self.tables > 0 {
            return None;
        }
        self.tables += 1;
        for (row, &group) in self.whole.rows.iter().zip(&self.groups) {
            self.kept[group] |= row.mask() & !self.common[row.word] != 0 || self.tables > MOST_TABLES;
        }
        self.left_out.fill(0);
        for (row, _) in self.whole.rows.iter().zip(&self.groups).filter(|(_, group)| !self.kept[**group]) {
            self.left_out[row.word] |= row.mask();
        }
        if self.left_out.iter().all(|&bits| bits == 0) {
            self.left_out.clear();
        }
        Some(self.whole.only(|row| self.kept[self.groups[row]]))
    }
}

struct CommonBits<'s> {
    states: &'s [u64],
    common: &'s mut [u64],
}

impl Vectorised for CommonBits<'_> {
    #[inline(always)]
    fn run(self) {
        self.common.fill(u64::MAX);
        for state in self.states.chunks_exact(self.common.len()) {
            self.common.iter_mut().zip(state).for_each(|(common, word)| *common &= word);
        }
    }
}

impl Row {
    fn mask(&self) -> u64 {
        u64::MAX >> (u64::BITS - self.bits) << self.shift
    }
}

impl Table {
    /// The same table with only some of its rows.
    fn only(&self, is_kept: impl Fn(usize) -> bool) -> Table {
        let mut table =
            Table { words: self.words, members: self.members, sets: self.sets.clone(), ..Table::default() };
        let mut kept_before = vec![0];
        for (number, row) in self.rows.iter().enumerate() {
            if is_kept(number) {
                let renumber = |mention: &Mention| Mention { row: table.rows.len(), ..mention.clone() };
                let first = table.mentions.len();
                table.mentions.extend(self.mentions[row.mentions.clone()].iter().map(renumber));
                table.rows.push(Row { mentions: first..table.mentions.len(), ..row.clone() });
            }
            kept_before.push(table.rows.len());
        }
        let kept = |rows: &Range<usize>| {
            Some(kept_before[rows.start]..kept_before[rows.end]).filter(|rows| !rows.is_empty())
        };
        table.facts.extend(
            self.facts.iter().filter_map(|fact| Some(Fact { rows: kept(&fact.rows)?, ..fact.clone() })),
        );
        table.shuffles.extend(self.shuffles.iter().filter_map(|Shuffle { rows, stride, set }| {
            let stride = kept(&(rows.start..rows.start + stride))?.len();
            Some(Shuffle { rows: kept(rows)?, stride, set: set.clone() })
        }));
        table.with_row_words()
    }
}
