//! Finding values in packed words, for both [`Value`](super::Value) trees and typed states.

use crate::description::{Cells, Description, Field, Form, Shape};

/// Where a value lies, and its type.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub description: &'a Description,
    pub ty: usize,
    pub offset: usize,
}

/// A packed value.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub(crate) place: Place<'a>,
    pub(crate) words: &'a [u64],
}

/// The packed fields of a record, or the variables of a state.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    description: &'a Description,
    pub(crate) fields: &'a [Field],
    words: &'a [u64],
    offset: usize,
}

impl Description {
    /// The variables of a packed state.
    pub fn read_state<'a>(&'a self, words: &'a [u64]) -> Fields<'a> {
        Fields { description: self, fields: &self.variables, words, offset: 0 }
    }

    /// The value of type `ty` that starts at bit `offset` of `words`.
    pub fn read<'a>(&'a self, ty: usize, words: &'a [u64], offset: usize) -> Reader<'a> {
        Reader { place: Place { description: self, ty, offset }, words }
    }
}

impl<'a> Place<'a> {
    pub fn shape(self) -> &'a Shape {
        &self.description.types[self.ty].shape
    }

    pub fn form(self) -> &'a Form {
        self.description.form(self.ty)
    }

    /// The field at a position in a record.
    pub fn field(self, position: usize) -> Place<'a> {
        let field = &self.fields()[position];
        self.part(field.ty, field.offset)
    }

    pub fn bits(self) -> usize {
        self.description.types[self.ty].bits
    }

    pub fn part(self, ty: usize, offset: usize) -> Place<'a> {
        Place { ty, offset: self.offset + offset, ..self }
    }

    /// A record's fields. Any other type has none.
    pub fn fields(self) -> &'a [Field] {
        if let Shape::Record(fields) = self.shape() { fields } else { &[] }
    }

    /// An array's elements or a multiset's slots. Any other type has none.
    pub fn cells(self) -> impl ExactSizeIterator<Item = Place<'a>> {
        let (element, cells) = match *self.shape() {
            Shape::Array { element, cells, .. } | Shape::Multiset { element, cells, .. } => (element, cells),
            _ => (self.ty, Cells { count: 0, bits: 1 }),
        };
        (0..cells.count).map(move |at| self.part(element, cells.offset(at)))
    }

    /// The bit that is set if `cell` is an empty slot of this multiset.
    pub fn empty_flag(self, cell: Place<'_>) -> Option<usize> {
        if let Shape::Multiset { empty_bit, .. } = self.shape() {
            Some(cell.offset + empty_bit)
        } else {
            None
        }
    }

    /// The number of a simple type's least value.
    pub fn low(self) -> i128 {
        if let Shape::Range { low, .. } = self.shape() { *low } else { 0 }
    }
}

impl<'a> Reader<'a> {
    /// A record's fields.
    pub fn fields(self) -> Fields<'a> {
        let Place { description, offset, .. } = self.place;
        Fields { description, fields: self.place.fields(), words: self.words, offset }
    }

    /// An array's elements, or a multiset's items.
    pub fn elements(self) -> impl Iterator<Item = Reader<'a>> {
        let is_there =
            move |cell: &Place| self.place.empty_flag(*cell).is_none_or(|at| self.bits(at, 1) == 0);
        self.place.cells().filter(is_there).map(move |place| Reader { place, ..self })
    }

    /// What `read` makes of each member of a set, a multiset or a sequence.
    pub fn members<T>(self, read: impl Fn(Reader<'_>) -> T) -> Vec<T> {
        match (self.place.form(), self.place.shape()) {
            (Form::Sequence, _) => {
                let length = self.fields().at(0).number().unwrap_or(0);
                self.fields().at(1).elements().take(length as usize).map(read).collect()
            }
            (Form::Set, &Shape::Array { index, .. }) => {
                let members = (0..).zip(self.elements()).filter(|(_, flag)| !flag.is_undefined());
                members.map(|(ordinal, _)| read(self.place.description.read(index, &[ordinal], 0))).collect()
            }
            _ => self.elements().map(read).collect(),
        }
    }

    /// What an option holds, or any other value if it is not undefined.
    pub fn optional(self) -> Option<Reader<'a>> {
        match self.place.form() {
            Form::Option => {
                let marker = self.fields().at(self.place.fields().len() - 1);
                (!marker.is_undefined()).then(|| self.fields().at(0))
            }
            _ => (!self.is_undefined()).then_some(self),
        }
    }

    /// A simple value, unless it is undefined: an integer itself, else an ordinal.
    pub fn number(self) -> Option<i128> {
        let stored = self.bits(self.place.offset, self.place.bits());
        match self.place.shape() {
            Shape::Integer => Some(stored as i128),
            _ if stored.count_ones() as usize == self.place.bits() => None,
            _ => Some(self.place.low() + stored as i128),
        }
    }

    /// Whether it is a simple value or a variant, and undefined.
    pub fn is_undefined(self) -> bool {
        match self.place.form() {
            Form::Variants(_) => self.fields().at(0).is_undefined(),
            _ => self.place.description.size(self.place.ty) > 0 && self.number().is_none(),
        }
    }

    /// Bits that lie within one word or fill two.
    fn bits(self, offset: usize, bits: usize) -> u128 {
        let low = u128::from(self.words[offset / 64]);
        match bits {
            ..=64 => low >> (offset % 64) & ((1 << bits) - 1),
            _ => u128::from(self.words[offset / 64 + 1]) << 64 | low,
        }
    }
}

impl<'a> Fields<'a> {
    pub(crate) fn at(self, position: usize) -> Reader<'a> {
        let field = &self.fields[position];
        self.description.read(field.ty, self.words, self.offset + field.offset)
    }
}
