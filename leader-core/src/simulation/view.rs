//! A view: a few columns of the state, whose values are hashed together for a batch at a time.

use std::collections::BTreeMap;

use super::columns::{Column, Family};
use super::random::{GOLDEN, draw};
use crate::kernel::LANES;

/// A number for each lane. Arithmetic on it compiles to vector instructions.
pub type Row = [u32; LANES];

/// A batch of states, as a row for each half of each word.
pub struct Rows {
    halves: Vec<u32>,
    lanes: usize,
}

impl Rows {
    pub fn new(words: usize, lanes: usize) -> Rows {
        Rows { halves: vec![0; 2 * words * lanes], lanes }
    }

    pub fn lanes(&self) -> usize {
        self.lanes
    }

    pub fn load<'s>(&mut self, states: impl Iterator<Item = &'s [u64]>) {
        for (lane, state) in states.enumerate() {
            for (rows, word) in self.halves.chunks_exact_mut(2 * self.lanes).zip(state) {
                (rows[lane], rows[self.lanes + lane]) = (*word as u32, (word >> 32) as u32);
            }
        }
    }
}

/// How a view treats the members of an array.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    /// It tells them all apart.
    Each,
    /// It counts how many have each value, which is much coarser.
    Count,
    /// It sees only two neighbours, which this number picks.
    Pair(u32),
}

pub struct View {
    /// Positions among the model's columns.
    pub columns: Vec<usize>,
    pub focus: Focus,
    /// The pieces of each member, with a salt that interchangeable members share.
    members: Vec<(u32, Vec<Piece>)>,
}

/// Some bits of a row, and the rotation that lays them beside the member's other pieces.
struct Piece {
    row: usize,
    mask: u32,
    rotation: u32,
}

impl View {
    pub fn new(all: &[Column], mut columns: Vec<usize>, focus: Focus) -> View {
        columns.sort_unstable();
        columns.dedup();
        let mut members: BTreeMap<(Option<Family>, usize), Vec<Piece>> = BTreeMap::new();
        let mut used = 0;
        for column in columns.iter().map(|&column| &all[column]) {
            // The spare bit takes the carry when values of one rank are added up.
            let stride = column.bits + 1;
            for value in column.values.iter().filter(|value| focus.sees(column.family, value.member)) {
                let mask = ((1u64 << column.bits) - 1) << (value.offset % 64);
                let rotation = ((used + value.rank * stride + 64 - value.offset % 64) % 32) as u32;
                let halves = [mask as u32, (mask >> 32) as u32].into_iter().zip(value.offset / 64 * 2..);
                let pieces =
                    halves.filter(|half| half.0 != 0).map(|(mask, row)| Piece { row, mask, rotation });
                members.entry((column.family, value.member)).or_default().extend(pieces);
            }
            used += stride * column.values.iter().map(|value| value.rank + 1).max().unwrap_or(0);
        }
        let salted = members.into_iter().map(|((family, member), pieces)| {
            let is_counted = focus == Focus::Count || family.is_some_and(|family| family.unordered);
            let salt = draw(
                family.map_or(0, |family| family.ty as u64 + 1),
                if is_counted { 0 } else { member as u64 },
            );
            (salt as u32, pieces)
        });
        View { columns, focus, members: salted.collect() }
    }

    /// The hash of each state's value in this view. A collision only hides a new value.
    pub fn hash(&self, rows: &Rows) -> Row {
        let mut hashes = [0u32; LANES];
        for (salt, pieces) in &self.members {
            let mut values = [*salt; LANES];
            for &Piece { row, mask, rotation } in pieces {
                for (value, bits) in values.iter_mut().zip(&rows.halves[row * rows.lanes..][..rows.lanes]) {
                    *value = value.wrapping_add((bits & mask).rotate_left(rotation));
                }
            }
            for (hash, value) in hashes.iter_mut().zip(values) {
                let product = u64::from(value ^ value >> 15) * (GOLDEN >> 32);
                *hash = hash.wrapping_add(product as u32 ^ (product >> 32) as u32);
            }
        }
        hashes
    }
}

impl Focus {
    fn sees(self, family: Option<Family>, member: usize) -> bool {
        match (self, family) {
            (Focus::Pair(pick), Some(family)) => (member + pick as usize) % family.members < 2,
            _ => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::columns::columns;
    use super::*;
    use crate::description::{Cells, Description, Field, Shape, Type};

    /// The hashes of states that are an array of four bytes.
    fn hashes<const N: usize>(focus: Focus, states: [u64; N]) -> [u32; N] {
        let mut description = Description { words: 1, ..Description::default() };
        let ty = |bits, shape| Type { name: None, bits, shape };
        let array = Shape::Array { index: 0, element: 0, cells: Cells { count: 4, bits: 8 } };
        description.types = vec![ty(8, Shape::Range { low: 0, high: 200 }), ty(32, array)];
        description.variables = vec![Field { name: "bytes".to_owned(), ty: 1, offset: 20 }];
        let mut rows = Rows::new(1, N);
        rows.load(states.map(|bytes| bytes << 20).chunks(1));
        let hashes = View::new(&columns(&description), vec![0], focus).hash(&rows);
        std::array::from_fn(|lane| hashes[lane])
    }

    #[test]
    fn a_focus_decides_which_states_look_alike() {
        let states = [0x0102_0304, 0x0201_0304, 0x0102_8304, 0x0909_0304];
        let alike = |focus| hashes(focus, states).map(|hash| hash == hashes(focus, states)[0]);
        assert_eq!(alike(Focus::Each), [true, false, false, false]);
        assert_eq!(alike(Focus::Count), [true, true, false, false]);
        assert_eq!(alike(Focus::Pair(0)), [true, true, false, true]);
    }
}
