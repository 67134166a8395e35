//! Divides a state into cells, and puts them in a first order.
//!
//! A cell is an element of an outermost array, or a variable or field outside any array. That is
//! usually one component of the system, or one of its channels. One that takes many values in a
//! sample of states is divided further.

use hashbrown::HashSet;

use crate::description::{Description, Shape};

/// A cell is divided if it has more values than this in the sample, and a new one in every fourth state.
const FEW_VALUES: usize = 64;

/// Some bits of a state, which lie within one word or fill whole words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell {
    pub offset: u32,
    pub bits: u32,
}

impl Cell {
    /// Its first word, and its bits in each of its words.
    pub fn location(self) -> (usize, u64) {
        (self.offset as usize / 64, u64::MAX >> (64 - self.bits.min(64)) << (self.offset % 64))
    }

    /// Its value, from bit 0.
    pub fn read(self, state: &[u64]) -> Vec<u64> {
        let (first, mask) = self.location();
        let words = &state[first..][..self.bits.div_ceil(64) as usize];
        words.iter().map(|word| (word & mask) >> (self.offset % 64)).collect()
    }

    /// Adds a value to a state in which the cell is all zeros.
    pub fn write(self, value: &[u64], state: &mut [u64]) {
        let words = state[self.location().0..].iter_mut();
        words.zip(value).for_each(|(word, value)| *word |= value << (self.offset % 64));
    }
}

/// The length of the outermost array around a cell, and the position in it.
type Element = Option<(usize, usize)>;

struct Division<'d> {
    description: &'d Description,
    sample: &'d [u64],
    cells: Vec<(Element, Cell)>,
}

/// The cells of a state. Those at the same position in arrays of the same length lie together, and
/// those in no array come last.
pub(super) fn cells(description: &Description, sample: &[u64]) -> Vec<Cell> {
    let mut division = Division { description, sample, cells: Vec::new() };
    for variable in &description.variables {
        division.divide(variable.ty, variable.offset, description.types[variable.ty].bits, None);
    }
    division.cells.sort_by_key(|&(element, _)| (element.is_none(), element));
    match division.cells.is_empty() {
        true => vec![Cell { offset: 0, bits: 1 }],
        false => division.cells.into_iter().map(|(_, cell)| cell).collect(),
    }
}

impl Division<'_> {
    fn divide(&mut self, ty: usize, offset: usize, bits: usize, element: Element) {
        let (types, whole) = (&self.description.types, Cell { offset: offset as u32, bits: bits as u32 });
        match &types[ty].shape {
            Shape::Record(fields)
                if !fields.is_empty() && (element.is_none() || self.has_many_values(whole)) =>
            {
                fields.iter().for_each(|field| {
                    self.divide(field.ty, offset + field.offset, types[field.ty].bits, element)
                });
            }
            &Shape::Array { element: ty, cells, .. } if element.is_none() || self.has_many_values(whole) => {
                for at in 0..cells.count {
                    self.divide(
                        ty,
                        offset + cells.offset(at),
                        cells.bits,
                        element.or(Some((cells.count, at))),
                    );
                }
            }
            Shape::Multiset { cells, .. } if self.has_many_values(whole) => {
                let slot = |at| Cell { offset: (offset + cells.offset(at)) as u32, bits: cells.bits as u32 };
                self.cells.extend((0..cells.count).map(|at| (element, slot(at))));
            }
            _ => self.cells.push((element, whole)),
        }
    }

    fn has_many_values(&self, cell: Cell) -> bool {
        let states = self.sample.chunks_exact(self.description.words);
        let most = FEW_VALUES.max(states.len() / 4);
        HashSet::<_>::from_iter(states.map(|state| cell.read(state))).len() > most
    }
}
