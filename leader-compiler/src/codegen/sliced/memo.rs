//! Calls of pure functions with no parameters. Many guards may call one, so its results are kept
//! for the batch. Ordinary code finds those that the bit-sliced form cannot.

use leader_interface::kernel::MEMO_FUEL;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{Slicer, unknown};
use crate::codegen::emitter::Emitter;
use crate::codegen::unit::{Memo, SlicedFunction};
use crate::ir::{Call, Expr};

impl Slicer<'_> {
    pub(super) fn can_remember(&self, call: &Call) -> bool {
        let plan = self.out.plan;
        call.arguments.is_empty()
            && plan.effects.is_pure(call.routine)
            && !plan.model.routines[call.routine].external
    }

    /// An expression for the value in the `live` lanes of `condition`, which is `call`.
    pub(super) fn remembered(&mut self, call: &Call, condition: &Expr) -> TokenStream {
        let known = self.out.unit.memos.get(&call.routine).cloned();
        let Memo { call, work } = known.unwrap_or_else(|| self.write_memo(call, condition));
        if self.admit(work) { call } else { unknown() }
    }

    fn write_memo(&mut self, call: &Call, condition: &Expr) -> Memo {
        let (sliced, work) = match self.arguments(call).and_then(|_| self.function(call.routine, Vec::new()))
        {
            Some(SlicedFunction { name, work, .. }) => (quote!(#name(planes, live)), work),
            None => (unknown(), 0),
        };
        let (plan, number) = (self.out.plan, self.out.unit.memos.len());
        let (test, mut emitter) = (format_ident!("memo_{number}"), Emitter::new(plan, self.out.unit, 0));
        let holds = emitter.condition(condition);
        emitter.emit(quote!(if #holds { rt::DONE } else { rt::REFUTED }));
        emitter.finish(quote!(fn #test(cx: &mut rt::StepContext, s: &State, _: u32) -> rt::Status), 1);

        let name = format_ident!("remembered_{number}");
        self.out.unit.sliced.push(quote! {
            #[inline(never)]
            pub fn #name(planes: &mut rt::Planes, live: u64) -> rt::SlicedBool {
                planes.remembered(#number, live, |planes, live, _| #sliced, #test)
            }
        });
        let memo = Memo { call: quote!(#name(planes, live)), work: work + u128::from(MEMO_FUEL) };
        self.out.unit.memos.insert(call.routine, memo.clone());
        memo
    }
}
