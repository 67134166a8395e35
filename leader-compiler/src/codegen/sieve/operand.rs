//! The values that a sieve works out in its own way: calls and counts.

use quote::quote;

use super::split::WIDEST_SPLIT;
use crate::codegen::emitter::Emitter;
use crate::codegen::expression::Operand;
use crate::codegen::integer::{Int, Width};
use crate::ir::{Expr, ExprKind, SlotTest, TypeId, Types};

impl Emitter<'_> {
    /// The value of an expression whose ordinary code would not do in a sieve, since it branches,
    /// calls or reads whole words; `None` for any other.
    pub fn sifted_operand(&mut self, expression: &Expr) -> Option<Operand> {
        let is_plain = |ty: TypeId| self.plan.model.types.is_simple(ty) && self.plan.layout[ty].is_narrow();
        let operand = match &expression.kind {
            ExprKind::Constant(_) | ExprKind::Arithmetic(..) => return None,
            ExprKind::Undefined | ExprKind::Read(_) if is_plain(expression.ty) => return None,
            ExprKind::MultisetCount(test) => self.sifted_count(test),
            ExprKind::Call(call) if is_plain(expression.ty) => self.sifted_result(call, expression.ty),
            _ => None,
        };
        Some(operand.unwrap_or_else(|| {
            self.give_up();
            Operand::Undefined(expression.ty)
        }))
    }

    fn sifted_count(&mut self, test: &SlotTest) -> Option<Operand> {
        let multiset = self.locate(&test.multiset);
        let slots = self.plan.layout[multiset.ty].cells.count;
        let bits = slots.ilog2() as usize + 1;
        if bits > WIDEST_SPLIT {
            return None;
        }
        let (count, known) =
            (self.bind_mutable(quote!(rt::Sliced([0u64; #bits]))), self.bind_mutable(quote!(live)));
        let last = Int::constant(slots as i128 - 1);
        self.sifted_loop(&Int::constant(0), &last, &Int::constant(1), |this, slot| {
            this.bind_integer(test.slot, slot);
            let cell = this.cell(&multiset, slot);
            let empty = this.empty_lanes(&cell);
            let (code, verdict) = this.capture(|this| this.sift(&test.test));
            this.emit(quote! {
                let live = live & !#empty;
                if live != 0u64 {
                    #code
                    #count.increment(#verdict.yes);
                    #known &= !live | #verdict.yes | #verdict.no;
                }
            });
        });
        self.emit(quote!(let live = #known;));
        let count = self.split(&count);
        Some(Operand::Defined(
            Int::new(quote!((#count as i64)), Width::I64, 0, slots as i128),
            Types::INTEGER,
        ))
    }
}
