//! Packing the results of `EXTERN` functions.

use super::Data;
use super::reader::Place;
use crate::description::Description;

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

    /// Packs undefined, or a record with no fields.
    pub fn undefined(mut self) -> Option<()> {
        self.set(self.place.offset, u128::MAX >> (128 - self.place.bits()));
        Some(())
    }

    pub(super) fn number(mut self, number: i128) -> Option<()> {
        let stored = u128::try_from(number.checked_sub(self.place.low())?).ok()?;
        (stored < self.place.description.size(self.place.ty)).then(|| self.set(self.place.offset, stored))
    }

    /// Packs an array's elements, or a multiset's items. A step's end puts those in order.
    pub fn elements(mut self, elements: &[impl Data]) -> Option<()> {
        let mut elements = elements.iter();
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
