//! How values lie in a packed state.
//!
//! Bit `b` of a state is bit `b % 64` of word `b / 64`. A value of at most 64 bits lies within one
//! word, and a wider one takes whole words. Unused bits are 0.
//!
//! A simple value is stored as its distance from the least value of its type, and undefined as
//! all ones. Only a range of 2^64 values is wide: it takes two words, low word first.

use serde::{Deserialize, Serialize};

/// A type, which refers only to earlier ones.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Type {
    /// Its name in the model.
    pub name: Option<String>,
    /// The bits that a value takes.
    pub bits: usize,
    /// What it is.
    pub shape: Shape,
}

/// The kinds of type.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// False, then true.
    Boolean,
    /// Any integer, in two words of two's complement. Only parameters, notes and faults have it.
    Integer,
    /// The integers between two bounds.
    Range {
        /// The least value.
        low: i128,
        /// The greatest value.
        high: i128,
    },
    /// Named values.
    Enum(Vec<String>),
    /// So many interchangeable values.
    Scalarset(u64),
    /// The values of these types, one type after another.
    Union(Vec<usize>),
    /// Named fields.
    Record(Vec<Field>),
    /// One cell for each value of the index type.
    Array {
        /// The index type.
        index: usize,
        /// The element type.
        element: usize,
        /// Where the elements lie.
        cells: Cells,
    },
    /// A cell holds an element from its bit 0, and is empty if its bit `empty_bit` is set.
    Multiset {
        /// The element type.
        element: usize,
        /// Where the slots lie.
        cells: Cells,
        /// The position of the flag in a cell.
        empty_bit: usize,
    },
}

/// A state variable, or a record's field.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: usize,
    /// Its first bit, from the start of the state or record.
    pub offset: usize,
}

/// Equal cells in a row. Narrow ones share a word for as long as they fit.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Cells {
    /// How many there are.
    pub count: usize,
    /// The bits in each: at least one.
    pub bits: usize,
}

impl Cells {
    /// How many cells share a word; 0 if they are wide.
    pub fn per_word(self) -> usize {
        64 / self.bits
    }

    /// The first bit of a cell, from the start of the row.
    pub fn offset(self, index: usize) -> usize {
        match self.per_word() {
            0 => index * self.bits,
            per_word => index / per_word * 64 + index % per_word * self.bits,
        }
    }
}
