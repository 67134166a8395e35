//! Checks, as the search runs, that the order of a scalarset's members does not matter.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::describe::{Kind, Site};
use super::emitter::{Emitter, Label};
use super::integer::Condition;
use super::location::Owner;
use super::unit::{Plan, Unit};
use crate::ir::{Binder, Expr, Predicate, Quantifier, Statement};
use crate::span::Span;
use crate::symmetry::{Scalarsets, Skipped, Watch};

impl Unit {
    /// The status with which code says that it depends on the order of some scalarsets.
    fn disorder(&mut self, sets: Scalarsets, span: Span, reason: &str) -> u32 {
        let site = self.sites.number(Site::new(Kind::Runtime, span, reason.to_owned()));
        *self.disorders.entry(site).or_default() |= sets;
        Unit::status(site)
    }
}

/// The code that leaves `admit` unless every instance of an assumption holds.
pub fn assumption(plan: &Plan, unit: &mut Unit, predicate: &Predicate, test: &Ident) -> TokenStream {
    let involved = |binder: &Binder| match binder {
        Binder::Parameter { local, .. } => plan.order.involved(plan.model.locals[*local].ty),
        Binder::Choose { multiset, .. } => plan.order.involved(multiset.ty),
        Binder::Alias(_) => 0,
    };
    let sets = predicate.context.iter().map(involved).fold(0, |all, sets| all | sets);
    let disorder = unit.disorder(sets, predicate.span, "an assumption fails in some orders only");
    let instances = plan.instances(&predicate.context);
    quote!({
        let mut watch = rt::Watch::new(cx, #sets);
        for instance in 0..#instances {
            let status = #test(cx, s, instance);
            if status != rt::DISABLED && watch.stops(status) { break; }
        }
        let fault = watch.fault(cx, #disorder);
        if fault != rt::DONE { return fault; }
        if watch.ended { return rt::REFUTED; }
    })
}

impl Emitter<'_> {
    /// How to watch a loop. Where a failure is no fault, nothing is at stake.
    pub fn watch(&self, quantifier: &Quantifier) -> Option<Watch> {
        self.plan.order.watch(quantifier.local).filter(|_| self.escape.is_none())
    }

    /// A `forall` or an `exists`, which one iteration with the `deciding` value ends.
    pub fn watched_quantifier(&mut self, deciding: bool, quantifier: &Quantifier, body: &Expr) -> Condition {
        let reason = "a `forall` or an `exists` fails in some orders only";
        let ended = self.watched(quantifier, body.span, reason, |this, _| {
            this.catching(|this, iteration| {
                let value = this.condition(body);
                this.when(if deciding { value } else { value.not() }, |this| {
                    this.emit(quote!(break #iteration rt::REFUTED;));
                });
            })
        });
        if deciding { ended } else { ended.not() }
    }

    pub fn watched_loop(&mut self, level: Watch, quantifier: &Quantifier, body: &[Statement], span: Span) {
        let last_result = self.result.clone().map(|result| (self.allocate(result.ty, Owner::Fixed), result));
        let ended =
            self.watched(quantifier, span, "a loop can end differently in another order", |this, watch| {
                let acts = this.bind(quote!(cx.acts));
                let status = this.catching(|this, iteration| {
                    this.labelled(|this, returned| {
                        let exit = std::mem::replace(&mut this.exit, returned.clone());
                        this.block(body);
                        this.exit = exit;
                        this.emit(quote!(break #iteration rt::DONE;));
                    });
                    this.emit(quote!(break #iteration rt::REFUTED;));
                });
                let acted = match (level, &last_result) {
                    (Watch::Acts, _) => quote!(#status == rt::REFUTED || cx.acts != #acts),
                    (_, None) => quote!(false),
                    (_, Some((last, result))) => {
                        let same = this.same_bits(last, result);
                        quote!(#status == rt::REFUTED && !(#watch.ended && #same))
                    }
                };
                this.emit(quote!(#watch.actors += (#acted) as u32;));
                last_result.iter().for_each(|(last, result)| this.copy(last, result));
                status
            });
        let exit = self.exit.clone();
        self.when(ended, |this| this.emit(quote!(break #exit;)));
    }

    /// Runs a loop whose iterations give a status, and gives whether one of them ended it.
    fn watched(
        &mut self,
        quantifier: &Quantifier,
        span: Span,
        reason: &str,
        iteration: impl FnOnce(&mut Self, &Ident) -> Ident,
    ) -> Condition {
        let sets = self.plan.order.involved(self.plan.model.locals[quantifier.local].ty);
        let watch = self.bind_mutable(quote!(rt::Watch::new(cx, #sets)));
        self.labelled(|this, done| {
            this.quantify(quantifier, span, |this| {
                let status = iteration(this, &watch);
                this.emit(quote!(if #watch.stops(#status) { break #done; }));
            });
        });
        let disorder = self.unit.disorder(sets, span, reason);
        let fault = self.bind(quote!(#watch.fault(cx, #disorder)));
        self.when(Condition::Code(quote!(#fault != rt::DONE)), |this| this.leave(quote!(#fault)));
        Condition::Code(quote!(#watch.ended))
    }

    /// Emits code in a block that a fault leaves, and gives the status with which it ended.
    fn catching(&mut self, write: impl FnOnce(&mut Self, &Label)) -> Ident {
        let label = self.label();
        let outer = self.catch.replace(label.clone());
        let (code, ()) = self.capture(|this| write(this, &label));
        self.catch = outer;
        self.bind(quote!(#label: { #code rt::DONE }))
    }

    /// What the watch on the loops around a statement needs before it runs.
    pub fn announce(&mut self, statement: &Statement) {
        let order = &self.plan.order;
        if order.is_act(statement.span) {
            self.emit(quote!(cx.acts = cx.acts.wrapping_add(1);));
        }
        let Some(Skipped { sets, conditions }) = order.skipped(statement) else { return };
        self.when(Condition::Code(quote!(cx.watched & #sets != 0u64)), |this| {
            let status = this.catching(|this, _| {
                conditions.values().flatten().for_each(|condition| _ = this.condition(condition))
            });
            let disorder =
                this.unit.disorder(*sets, statement.span, "a condition in a loop fails unless it is skipped");
            this.when(Condition::Code(quote!(#status != rt::DONE)), |this| {
                this.leave(quote!(cx.find_disorder(#disorder)));
            });
        });
    }
}
