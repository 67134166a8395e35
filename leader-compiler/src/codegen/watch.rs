//! Checks, as the search runs, that the order of a scalarset's members does not matter.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::describe::{Kind, Site};
use super::emitter::{Emitter, Label};
use super::expression::Operand;
use super::integer::{Condition, Int, Width};
use super::location::Owner;
use super::rule;
use super::unit::{Plan, Unit};
use crate::ir::{Binder, Expr, LocalId, Predicate, Quantifier, Rule, Statement, TypeKind};
use crate::span::Span;
use crate::symmetry::{Scalarsets, Watch};

impl Unit {
    /// The status with which code says that it depends on the order of some scalarsets.
    fn order_dependence(&mut self, sets: Scalarsets, span: Span, reason: &str) -> u32 {
        let site = self.sites.insert_full(Site::new(Kind::Runtime, span, reason.to_owned())).0;
        *self.order_dependences.entry(site).or_default() |= sets;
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
    let dependence = unit.order_dependence(sets, predicate.span, "an assumption fails in some orders only");
    let instances = plan.instances(&predicate.context);
    quote!({
        let mut watch = rt::Watch::new(cx, #sets);
        for instance in 0..#instances {
            let status = #test(cx, s, instance);
            if status != rt::DISABLED && watch.stops(status) { break; }
        }
        let fault = watch.fault(cx, false, #dependence);
        if fault != rt::DONE { return fault; }
        if watch.ended { return rt::REFUTED; }
    })
}

/// Writes the step of the rule at a position, or with none of a start state.
pub fn step(
    plan: &Plan,
    unit: &mut Unit,
    name: &Ident,
    (position, rule): (Option<u32>, &Rule),
    attribute: &TokenStream,
) {
    match position {
        Some(position) if plan.order.reorders(position as usize) => reordered_step(plan, unit, name, rule),
        _ => rule::step(plan, unit, name, rule, attribute.clone()),
    }
}

/// Writes the step of a rule that may have to be run in every order.
fn reordered_step(plan: &Plan, unit: &mut Unit, name: &Ident, rule: &Rule) {
    let once = format_ident!("{name}_once");
    rule::step(plan, unit, &once, rule, quote!(#[inline(never)]));
    let sizes =
        plan.order.scalarsets.iter().map(|set| plan.model.types.size(set.ty).min(u32::MAX.into()) as u32);
    let mut emitter = Emitter::new(plan, unit, 0);
    emitter.emit(quote!(rt::in_every_order(cx, s, next, instance, #once, &[#(#sizes),*])));
    emitter.frame_words += plan.layout.state.words();
    emitter.finish(
        quote!(fn #name(cx: &mut rt::StepContext, s: &State, next: &mut State, instance: u32) -> rt::Status),
        1,
    );
}

impl Emitter<'_> {
    /// How to watch a loop. Where a failure is no fault, nothing is at stake.
    pub fn watch(&self, quantifier: &Quantifier) -> Option<Watch> {
        self.plan.order.watch(quantifier.local).filter(|_| self.escape.is_none())
    }

    /// A `forall` or an `exists`, which one iteration with the `deciding` value ends.
    pub fn watched_quantifier(&mut self, deciding: bool, quantifier: &Quantifier, body: &Expr) -> Condition {
        let reason = "a `forall` or an `exists` fails in some orders only";
        let ended = self.watched(quantifier, false, body.span, reason, |this, _| {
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
        let ty = &self.plan.model.types[self.plan.model.locals[quantifier.local].ty];
        let reorderable =
            level == Watch::Conflicts && matches!(ty, TypeKind::Scalarset(_) | TypeKind::Union(_));
        let reason = "a loop can end differently in another order";
        let ended = self.watched(quantifier, reorderable, span, reason, |this, watch| {
            let earlier = this.bind(quote!(cx.conflicting));
            let status = this.catching(|this, iteration| {
                this.labelled(|this, returned| {
                    let exit = std::mem::replace(&mut this.exit, returned.clone());
                    this.block(body);
                    this.exit = exit;
                    this.emit(quote!(break #iteration rt::DONE;));
                });
                this.emit(quote!(break #iteration rt::REFUTED;));
            });
            let conflicts = match (level, &last_result) {
                (Watch::Conflicts, _) => {
                    quote!(#status == rt::REFUTED || #status == rt::DISABLED || cx.conflicting != #earlier)
                }
                (_, None) => quote!(false),
                (_, Some((last, result))) => {
                    let same = this.same_bits(last, result);
                    quote!(#status == rt::REFUTED && !(#watch.ended && #same))
                }
            };
            this.emit(quote!(#watch.conflicting += (#conflicts) as u32;));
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
        reorderable: bool,
        span: Span,
        reason: &str,
        iteration: impl FnOnce(&mut Self, &Ident) -> Ident,
    ) -> Condition {
        let sets = self.plan.order.involved(self.plan.model.locals[quantifier.local].ty);
        let begin = if reorderable { quote!(reorderable) } else { quote!(new) };
        let watch = self.bind_mutable(quote!(rt::Watch::#begin(cx, #sets)));
        self.labelled(|this, done| {
            this.quantify(quantifier, span, |this| {
                if reorderable {
                    this.reorder(quantifier.local);
                }
                let status = iteration(this, &watch);
                this.emit(quote!(if #watch.stops(#status) { break #done; }));
            });
        });
        let dependence = self.unit.order_dependence(sets, span, reason);
        let fault = self.bind(quote!(#watch.fault(cx, #reorderable, #dependence)));
        self.when(Condition::Code(quote!(#fault != rt::DONE)), |this| this.leave(quote!(#fault)));
        Condition::Code(quote!(#watch.ended))
    }

    /// Makes a loop's name take its values in the order that is being tried.
    fn reorder(&mut self, name: LocalId) {
        let Operand::Defined(value, ty) = self.bindings[&name].clone() else { return };
        let mut code = value.at(Width::I64);
        for (member, first) in self.plan.model.types.members(ty) {
            let (sets, first) = (self.plan.order.involved(member), first as i64);
            if sets != 0 {
                let position = sets.trailing_zeros();
                code = quote!(cx.reorder(#position, #first, #code));
            }
        }
        let reordered = Int::new(self.bind(code), Width::I64, value.range);
        self.bind_integer(name, &reordered);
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
        if order.is_conflicting(statement.span) {
            self.emit(quote!(cx.conflicting = cx.conflicting.wrapping_add(1);));
        }
        let Some((sets, conditions)) = order.skipped(statement) else { return };
        self.when(Condition::Code(quote!(cx.watched & #sets != 0u64)), |this| {
            let status = this
                .catching(|this, _| conditions.iter().for_each(|condition| _ = this.condition(condition)));
            let dependence = this.unit.order_dependence(
                sets,
                statement.span,
                "a condition in a loop fails unless it is skipped",
            );
            this.when(Condition::Code(quote!(#status != rt::DONE)), |this| {
                this.leave(quote!(cx.depends_on_order(#dependence)));
            });
        });
    }
}
