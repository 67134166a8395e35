//! The expressions that variants, options, sets and sequences are lowered to.

use quote::quote;

use super::describe::Site;
use super::emitter::Emitter;
use super::evaluate::Evaluate;
use super::expression::Operand;
use super::integer::{Condition, Int};
use super::location::{Bits, Location, Owner};
use crate::ir::{Block, Checked, Expr, TypeId};
use crate::span::Span;

impl Emitter<'_> {
    pub fn block_value(&mut self, Block { body, value }: &Block) -> Operand {
        self.declare(&body.variables);
        // Long runs and watched loops pass a `return` on. These statements have none, but in a guard
        // or a property there would be no block for it to name.
        self.labelled(|this, exit| {
            let outer = std::mem::replace(&mut this.exit, exit.clone());
            this.block(&body.statements);
            this.exit = outer;
        });
        let value = self.operand(value);
        self.copied(value)
    }

    pub fn checked_value(&mut self, checked: &Checked, span: Span) -> Operand {
        let broken = self.condition(&checked.condition).not();
        self.fail_if(broken, |_| Site::new(checked.kind, span, checked.message.clone()));
        let value = self.operand(&checked.value);
        self.copied(value)
    }

    pub fn defined_value(&mut self, value: &Expr) -> Operand {
        if self.plan.model.types.is_simple(value.ty) {
            return Operand::Defined(self.integer(value), value.ty);
        }
        let operand = self.operand(value);
        let variant = self.pack(operand);
        self.defined(Operand::Packed(self.field(&variant, 0)), value.span);
        self.copied(Operand::Packed(variant))
    }

    pub fn cast(&mut self, value: Operand, to: TypeId) -> Operand {
        let (types, from) = (&self.plan.model.types, value.ty());
        if types.identical(from, to) {
            self.copied(value)
        } else if types.is_simple(from) {
            let number = self.unpack(value).value;
            let bits = number
                .known()
                .map_or_else(|| Bits::Code(number.cast(quote!(u64))), |it| Bits::Known(it as u64));
            Operand::Packed(self.fix(bits, to))
        } else if types.is_simple(to) {
            let set = self.pack(value);
            let bits = self.bind(self.load(&set));
            Operand::Defined(Int::below(quote!((#bits as i64)), 1 << self.plan.layout[from].bits), to)
        } else {
            let slots = self.allocate(from, Owner::Fixed);
            self.assign(&slots, value, Span::default());
            self.sort_multisets(&slots, None);
            Operand::Packed(Location { ty: to, ..slots })
        }
    }

    /// A value that later writes leave alone.
    pub fn copied(&mut self, value: Operand) -> Operand {
        if let Operand::Packed(at) = &value { Operand::Packed(self.snapshot(at)) } else { value }
    }

    /// Whether a multiset has an element that equals a value of its elements' type.
    pub fn has_element(&mut self, multiset: &Location, value: &Location, span: Span) -> Condition {
        let (found, slots) = (self.bind_mutable(false), self.plan.layout[multiset.ty].cells.count);
        self.count_to(slots, |this, slot| {
            this.meter(slots as u128, span);
            let cell = this.cell(multiset, slot);
            this.when(this.is_empty(&cell).not(), |this| {
                let same = this.equal_parts(&cell, value, span);
                this.emit(quote!(#found |= #same;));
            });
        });
        Condition::Code(quote!(#found))
    }
}
