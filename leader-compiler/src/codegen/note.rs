//! What a step says about itself when a trace or a label is wanted.

use quote::quote;

use super::describe::{Content, Note, Purpose};
use super::emitter::Emitter;
use super::evaluate::Evaluate;
use super::expression::Operand;
use super::integer::{Condition, Width};
use super::location::{Location, Owner};
use crate::ir::{Expr, Output, Position, TypeKind, Types};
use crate::span::Span;

impl Emitter<'_> {
    pub fn output(&mut self, purpose: Purpose, output: &Output) {
        if self.unit.is_traced {
            return;
        }
        let is_put = matches!(purpose, Purpose::Output);
        let wanted = if is_put { Condition::Code(quote!(cx.noting && cx.may_put())) } else { noting() };
        self.when(wanted, |this| match output {
            Output::Text(text) => {
                let note = this.note(purpose, Content::Text(text.clone()));
                this.emit(quote!(cx.note(#note, &[]);));
            }
            Output::Value(value) => this.output_value(purpose, value),
        });
    }

    /// Notes the item in each chosen slot, which comes with the position of its parameter.
    pub fn note_items(&mut self, items: Vec<(usize, Location)>) {
        for (position, cell) in items {
            if self.unit.is_traced {
                self.send(position as u32, Operand::Packed(cell));
                continue;
            }
            let note = self.note(Purpose::Item(position), Content::Value(cell.ty.index()));
            self.when(noting(), |this| this.send(note, Operand::Packed(cell)));
        }
    }

    /// The value has no effect, and a failure only makes it undefined.
    pub fn output_value(&mut self, purpose: Purpose, value: &Expr) {
        let is_number = matches!(self.plan.model.types[value.ty], TypeKind::Integer | TypeKind::Range { .. });
        let note =
            self.note(purpose, Content::Value(if is_number { Types::INTEGER } else { value.ty }.index()));
        let budget = self.bind(quote!((cx.fuel, cx.depth)));
        self.labelled(|this, done| {
            this.attempt(|this| {
                if is_number {
                    let number = this.integer(value).at(Width::I128);
                    this.emit(quote!(cx.note(#note, &[#number as u64, (#number >> 64) as u64]);));
                } else {
                    let operand = this.operand(value);
                    this.send(note, operand);
                }
                this.emit(quote!(break #done;));
            });
            this.emit(quote!(cx.note(#note, &[]);));
        });
        self.emit(quote!((cx.fuel, cx.depth) = #budget;));
    }

    pub fn note(&mut self, purpose: Purpose, content: Content) -> u32 {
        self.unit.notes.insert_full(Note { purpose, content }).0 as u32
    }

    fn send(&mut self, note: u32, value: Operand) {
        let copy = self.allocate(value.ty(), Owner::Fixed);
        self.assign(&copy, value, Span::default());
        let words = copy.memory.borrow(false);
        self.emit(quote!(cx.note(#note, #words);));
    }
}

fn noting() -> Condition {
    Condition::Code(quote!(cx.noting))
}
