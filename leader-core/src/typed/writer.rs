//! Packing the results of `EXTERN` functions.

use super::support::Data;
use crate::description::{Description, Spot};

/// Room for one value, which starts as zeros.
pub struct Writer<'a> {
    spot: Spot<'a>,
    words: &'a mut [u64],
}

impl<'a> Writer<'a> {
    pub(crate) fn new(description: &'a Description, ty: usize, words: &'a mut [u64]) -> Writer<'a> {
        Writer { spot: Spot { description, ty, offset: 0 }, words }
    }

    /// Packs a function's result, or gives it back as text if it does not fit.
    pub fn result(self, value: impl Data) -> Result<(), String> {
        value.write(self).ok_or_else(|| format!("{value:?}"))
    }

    /// Packs a record's fields.
    pub fn record(self, values: &[&dyn Data]) -> Option<()> {
        self.spot.fields().iter().zip(values).try_for_each(|(field, value)| {
            value.write(Writer { spot: self.spot.part(field.ty, field.offset), words: self.words })
        })
    }

    /// Packs undefined, or a record with no fields.
    pub fn undefined(mut self) -> Option<()> {
        self.set(self.spot.offset, u128::MAX >> (128 - self.spot.bits()));
        Some(())
    }

    pub(super) fn number(mut self, number: i128) -> Option<()> {
        let stored = u128::try_from(number.checked_sub(self.spot.low())?).ok()?;
        (stored < self.spot.description.size(self.spot.ty)).then(|| self.set(self.spot.offset, stored))
    }

    /// Packs an array's elements, or a multiset's items. A step's end puts those in order.
    pub(super) fn elements(mut self, elements: &[impl Data]) -> Option<()> {
        let mut elements = elements.iter();
        for spot in self.spot.cells() {
            match elements.next() {
                Some(element) => element.write(Writer { spot, words: self.words })?,
                None => self.set(self.spot.empty_flag(spot)?, 1),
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
