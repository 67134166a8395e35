//! Where each value lies in a packed state.
//!
//! A *narrow* type, of at most 64 bits, is dense and lies within one word, so a whole record or
//! array of that size is copied, compared or cleared in one operation. A *wide* type takes whole
//! words. A simple value is stored as its distance from its type's least value, and undefined as
//! all ones: `clear` is then all zeros, and a bit that only undefined needs never varies in a
//! variable that is always defined, which lets the store drop it.

use std::ops::Index;

pub use leader_interface::description::Cells;

use crate::ir::{Model, Position, TypeId, TypeKind, VariableId};

/// The bits in a word of a state.
pub const WORD_BITS: usize = 64;

/// How far back a narrow field looks for a gap. It keeps packing linear, and neighbours near.
const OPEN_WORDS: usize = 16;

/// The layout of every type and of the state.
#[derive(Clone, Debug)]
pub struct Layout {
    types: Vec<Packing>,
    /// The state, as a record of its variables.
    pub state: Packing,
}

/// The layout of one type.
#[derive(Clone, Debug, Default)]
pub struct Packing {
    /// Its size: at least one bit, and a multiple of 64 if it is more than 64.
    pub bits: usize,
    /// The first bit of each of a record's fields.
    pub offsets: Vec<usize>,
    /// An array's elements or a multiset's slots.
    pub cells: Cells,
    /// Whether it is or contains a multiset.
    pub has_multiset: bool,
}

impl Layout {
    /// Lays out a model, which is within the limits on size.
    pub fn new(model: &Model) -> Layout {
        let mut layout = Layout { types: Vec::new(), state: Packing::default() };
        for (ty, _) in model.types.0.iter() {
            layout.types.push(layout.pack(model, ty));
        }
        layout.state = layout.record(model.variables.values().map(|variable| variable.ty));
        layout
    }

    /// The first bit of a variable.
    pub fn offset(&self, variable: VariableId) -> usize {
        self.state.offsets[variable.index()]
    }

    fn pack(&self, model: &Model, ty: TypeId) -> Packing {
        match &model.types[ty] {
            TypeKind::Record(fields) => self.record(fields.iter().map(|field| field.ty)),
            TypeKind::Array { index, element } => {
                let cells = Cells { count: model.types.size(*index) as usize, bits: self[*element].bits };
                Packing::row(cells, self[*element].has_multiset)
            }
            TypeKind::Multiset { capacity, element } => Packing::row(
                Cells { count: *capacity as usize, bits: rounded(self[*element].bits + 1) },
                true,
            ),
            // The greatest code, which is that of undefined, equals the number of values or more.
            _ => Packing { bits: rounded(model.types.size(ty).ilog2() as usize + 1), ..Packing::default() },
        }
    }

    fn record(&self, fields: impl Iterator<Item = TypeId>) -> Packing {
        let mut packing = Packing::default();
        let mut used: Vec<usize> = Vec::new();
        for field in fields {
            let Packing { bits, has_multiset, .. } = self[field];
            let mut open = used.len().saturating_sub(OPEN_WORDS)..used.len();
            if let Some(word) = open.find(|&word| used[word] + bits <= WORD_BITS) {
                packing.offsets.push(word * WORD_BITS + used[word]);
                used[word] += bits;
            } else {
                packing.offsets.push(used.len() * WORD_BITS);
                used.resize(used.len() + bits.div_ceil(WORD_BITS), bits.min(WORD_BITS));
            }
            packing.has_multiset |= has_multiset;
        }
        packing.bits = match used[..] {
            [] => 1,
            [bits] => bits,
            _ => used.len() * WORD_BITS,
        };
        packing
    }
}

impl Index<TypeId> for Layout {
    type Output = Packing;

    fn index(&self, ty: TypeId) -> &Packing {
        &self.types[ty.index()]
    }
}

impl Packing {
    fn row(cells: Cells, has_multiset: bool) -> Packing {
        let bits = rounded(cells.offset(cells.count - 1) + cells.bits);
        Packing { bits, offsets: Vec::new(), cells, has_multiset }
    }

    /// Whether it lies within one word.
    pub fn is_narrow(&self) -> bool {
        self.bits <= WORD_BITS
    }

    /// The words that it takes by itself.
    pub fn words(&self) -> usize {
        self.bits.div_ceil(WORD_BITS)
    }
}

/// The lowest `bits` bits of a word, from 1 to 64.
pub fn mask(bits: usize) -> u64 {
    u64::MAX >> (WORD_BITS - bits)
}

/// A size, in whole words if it is wide.
fn rounded(bits: usize) -> usize {
    if bits <= WORD_BITS { bits } else { bits.next_multiple_of(WORD_BITS) }
}
