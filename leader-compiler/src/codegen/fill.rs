//! `clear` and `undefine`: constant patterns for small values, and a function for each large type.

use quote::{format_ident, quote};

use super::emitter::Emitter;
use super::location::{Bits, FEW_WORDS, Location, Memory, Offset, Owner};
use super::unit::{Plan, Unit};
use crate::ir::{Form, TypeId, TypeKind, Types};
use crate::layout::{WORD_BITS, mask};

/// What to fill a value with. Each empties its multisets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fill {
    Clear,
    Undefine,
    /// As an empty slot is filled, in which even the length of a sequence is undefined.
    Vacate,
}

impl Fill {
    /// What to fill a record's field or an array's elements with.
    fn of_part(self, types: &Types, ty: TypeId, position: usize) -> Fill {
        match self {
            Fill::Undefine if *types.form(ty) == Form::Sequence && position == 0 => Fill::Clear,
            Fill::Clear if !types.clears_part(ty, position) => Fill::Undefine,
            same => same,
        }
    }
}

/// A function that fills a large value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Filler(Fill, TypeId);

impl Emitter<'_> {
    pub fn fill(&mut self, at: &Location, fill: Fill) {
        let packing = &self.plan.layout[at.ty];
        if packing.words() > FEW_WORDS {
            let name = format_ident!("fill_{}", self.unit.fillers.insert_full(Filler(fill, at.ty)).0);
            let words = self.lend_words(at);
            return self.emit(quote!(#name(#words);));
        }
        let mut words = [0; FEW_WORDS];
        draw(self.plan, &mut words, 0, at.ty, fill);
        for (index, &pattern) in words[..packing.words()].iter().enumerate() {
            let word = Location { word: at.word.plus(index), ..at.clone() };
            self.store_bits(&word, packing.bits.min(WORD_BITS), Bits::Known(pattern));
        }
    }
}

/// Sets the bits of a filled value.
fn draw(plan: &Plan, words: &mut [u64], offset: usize, ty: TypeId, fill: Fill) {
    let packing = &plan.layout[ty];
    match &plan.model.types[ty] {
        TypeKind::Record(fields) if !fields.is_empty() => {
            for (position, (field, start)) in fields.iter().zip(&packing.offsets).enumerate() {
                draw(plan, words, offset + start, field.ty, fill.of_part(&plan.model.types, ty, position));
            }
        }
        &TypeKind::Array { element, .. } => {
            let fill = fill.of_part(&plan.model.types, ty, 0);
            (0..packing.cells.count)
                .for_each(|cell| draw(plan, words, offset + packing.cells.offset(cell), element, fill));
        }
        &TypeKind::Multiset { element, .. } => {
            for start in (0..packing.cells.count).map(|slot| offset + packing.cells.offset(slot)) {
                draw(plan, words, start, element, Fill::Vacate);
                let flag = start + plan.layout[element].bits;
                words[flag / WORD_BITS] |= 1 << (flag % WORD_BITS);
            }
        }
        // A record with no fields has one value, whose bit is set like those of an empty slot.
        kind if fill != Fill::Clear || matches!(kind, TypeKind::Record(_)) => {
            for word in &mut words[offset / WORD_BITS..][..packing.words()] {
                *word |= mask(packing.bits.min(WORD_BITS)) << (offset % WORD_BITS);
            }
        }
        _ => {
            words[offset / WORD_BITS] |=
                (plan.model.types.cleared_member(ty).1 as u64) << (offset % WORD_BITS)
        }
    }
}

/// Writes the filler with this number.
pub fn filler(plan: &Plan, unit: &mut Unit, number: usize) {
    let Filler(fill, ty) = unit.fillers[number];
    let (name, words) = (format_ident!("fill_{number}"), plan.layout[ty].words());
    let memory = Memory::reference("memory", words, Owner::Local);
    let whole = Location { memory, word: Offset::default(), shift: Offset::default(), ty, alone: false };
    let (mut emitter, part) =
        (Emitter::new(plan, unit, 0), |position| fill.of_part(&plan.model.types, ty, position));
    match &plan.model.types[ty] {
        TypeKind::Record(fields) => {
            (0..fields.len())
                .for_each(|position| emitter.fill(&emitter.field(&whole, position), part(position)));
        }
        kind => emitter.count_to(plan.layout[ty].cells.count, |this, position| {
            let cell = this.cell(&whole, position);
            if let TypeKind::Multiset { .. } = kind { this.vacate(&cell) } else { this.fill(&cell, part(0)) }
        }),
    }
    emitter.finish(quote!(fn #name(memory: &mut [u64; #words])), 1);
}
