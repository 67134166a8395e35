//! Packing the results of `EXTERN` functions.

use super::Data;
use super::reader::Place;
use crate::description::{Description, Form, Shape};

/// Room for one value, which starts as zeros.
pub struct Writer<'a> {
    place: Place<'a>,
    words: &'a mut [u64],
}

impl<'a> Writer<'a> {
    /// Room in `words` for a value of type `ty`.
    pub fn new(description: &'a Description, ty: usize, words: &'a mut [u64]) -> Writer<'a> {
        Writer { place: Place { description, ty, offset: 0 }, words }
    }

    /// Packs a function's result, or gives it back as text if it does not fit.
    pub fn result(self, value: impl Data) -> Result<(), String> {
        value.write(self).ok_or_else(|| format!("{value:?}"))
    }

    /// Packs a record's fields.
    pub fn record(self, values: &[&dyn Data]) -> Option<()> {
        self.place.fields().iter().zip(values).try_for_each(|(field, value)| {
            value.write(Writer { place: self.place.part(field.ty, field.offset), words: self.words })
        })
    }

    /// Packs what `undefine` leaves: `None`, an empty collection, or a record with no fields.
    pub fn undefined(mut self) -> Option<()> {
        let (place, has_length) = (self.place, *self.place.form() == Form::Sequence);
        match place.shape() {
            Shape::Record(fields) if !fields.is_empty() => (usize::from(has_length)..fields.len())
                .try_for_each(|at| self.at(place.field(at)).undefined()),
            Shape::Array { .. } => place.cells().try_for_each(|cell| self.at(cell).undefined()),
            Shape::Multiset { .. } => self.elements::<bool>([]),
            _ => {
                self.set(place.offset, u128::MAX >> (128 - place.bits()));
                Some(())
            }
        }
    }

    fn at(&mut self, place: Place<'a>) -> Writer<'_> {
        Writer { place, words: self.words }
    }

    /// Packs a variant's number, and its fields with their positions in the record that holds them.
    pub fn variant(mut self, number: usize, values: &[(usize, &dyn Data)]) -> Option<()> {
        let place = self.place;
        (0..place.fields().len()).try_for_each(|at| {
            match values.iter().find(|&&(position, _)| position == at) {
                _ if at == 0 => number.write(self.at(place.field(at))),
                Some((_, value)) => value.write(self.at(place.field(at))),
                None => self.at(place.field(at)).undefined(),
            }
        })
    }

    /// Packs an option that holds a value, or a value that could have been undefined. A flag that
    /// is defined is zero, as it starts.
    pub(super) fn some(mut self, value: &impl Data) -> Option<()> {
        let place = if *self.place.form() == Form::Option { self.place.field(0) } else { self.place };
        value.write(self.at(place))
    }

    pub(super) fn sequence(mut self, elements: &[impl Data]) -> Option<()> {
        let place = self.place;
        elements.len().write(self.at(place.field(0)))?;
        place.field(1).cells().enumerate().try_for_each(|(at, cell)| match elements.get(at) {
            Some(element) => element.write(self.at(cell)),
            None => self.at(cell).undefined(),
        })
    }

    pub(super) fn set_of<'m, T: Data + 'm>(mut self, members: impl IntoIterator<Item = &'m T>) -> Option<()> {
        let Shape::Array { index, .. } = *self.place.shape() else { return self.elements(members) };
        let mut is_member = vec![false; self.place.cells().len()];
        for member in members {
            let mut ordinal = [0];
            member.write(Writer::new(self.place.description, index, &mut ordinal))?;
            is_member[ordinal[0] as usize] = true;
        }
        let absent = self.place.cells().zip(is_member).filter(|&(_, is_member)| !is_member);
        absent.into_iter().try_for_each(|(flag, _)| self.at(flag).undefined())
    }

    pub(super) fn number(mut self, number: i128) -> Option<()> {
        let stored = u128::try_from(number.checked_sub(self.place.low())?).ok()?;
        (stored < self.place.description.size(self.place.ty)).then(|| self.set(self.place.offset, stored))
    }

    /// Packs an array's elements, or a multiset's items. A step's end puts those in order.
    pub fn elements<'e, T: Data + 'e>(mut self, elements: impl IntoIterator<Item = &'e T>) -> Option<()> {
        let mut elements = elements.into_iter();
        for place in self.place.cells() {
            match elements.next() {
                Some(element) => element.write(Writer { place, words: self.words })?,
                None => self.set(self.place.empty_flag(place)?, 1),
            }
        }
        elements.next().is_none().then_some(())
    }

    fn set(&mut self, offset: usize, bits: u128) {
        self.words[offset / 64] |= (bits as u64) << (offset % 64);
        if bits >> 64 != 0 {
            self.words[offset / 64 + 1] = (bits >> 64) as u64;
        }
    }
}
