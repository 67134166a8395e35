//! Loops, and the fuel that keeps them from running for ever.

use quote::quote;

use super::FUEL;
use super::describe::{Kind, Site};
use super::emitter::Emitter;
use super::expression::Operand;
use super::integer::{Condition, Int, Width};
use crate::ir::{Comparison, Expr, Quantifier, SHORT_LOOP, Statement, Steps, TypeId};
use crate::span::Span;

/// Moving or comparing so many words costs as much fuel as an iteration.
const WORDS_PER_FUEL: usize = 16;

impl Emitter<'_> {
    /// Runs `body` for the positions from 0 up to `count`.
    pub fn count_to(&mut self, count: usize, body: impl FnOnce(&mut Self, &Int)) {
        self.count(&Int::constant(0), &Int::constant(count as i128 - 1), &Int::constant(1), body);
    }

    /// Runs `body` with the quantifier's name bound to each of its values.
    pub fn quantify(&mut self, quantifier: &Quantifier, span: Span, body: impl FnOnce(&mut Self)) {
        let ty = self.plan.model.locals[quantifier.local].ty;
        let (from, to, by) = self.steps(quantifier);
        let iterations = most_iterations(&from, &to, &by);
        self.count(&from, &to, &by, |this, value| {
            this.meter(iterations, span);
            this.bindings.insert(quantifier.local, Operand::Defined(value.clone(), ty));
            body(this);
        });
    }

    /// A quantifier's first value, its bound and its step.
    pub fn steps(&mut self, quantifier: &Quantifier) -> (Int, Int, Int) {
        let Some(Steps { from, to, by: step }) = &quantifier.steps else {
            let (low, high) = self.plan.bounds(self.plan.model.locals[quantifier.local].ty);
            return (Int::constant(low), Int::constant(high), Int::constant(1));
        };
        let (from, to, by) = (self.integer(from), self.integer(to), self.integer(step));
        self.fail_if(by.compare(Comparison::Equal, &Int::constant(0)), |plan| {
            Site::new(Kind::Runtime, step.span, format!("the step {} of a loop is 0", plan.quote(step.span)))
        });
        (from, to, by)
    }

    pub fn count(&mut self, from: &Int, to: &Int, by: &Int, body: impl FnOnce(&mut Self, &Int)) {
        if from.known().is_some() && from.known() == to.known() {
            return self.scoped(|this| body(this, from));
        }
        let width = from.width.max(to.width).max(by.width);
        let (label, counter, value) = (self.label(), self.bind_mutable(from.at(width)), self.name());
        let (end, step) = (to.at(width), by.at(width));
        let upwards = by.compare(Comparison::Greater, &Int::constant(0));
        let goes_on = upwards.select(quote!(#counter <= #end), quote!(#counter >= #end));
        let (low, high) = match upwards {
            Condition::Known(true) => (from.low, to.high.max(from.low)),
            Condition::Known(false) => (to.low.min(from.high), from.high),
            Condition::Code(_) => (from.low.min(to.low), from.high.max(to.high)),
        };
        let (code, ()) = self.capture(|this| body(this, &Int::new(&value, width, low, high)));
        let advance = match width {
            Width::I64 => quote!(#counter += #step;),
            Width::I128 => quote! {
                let Some(next) = i128::checked_add(#counter, #step) else { break #label };
                #counter = next;
            },
        };
        self.emit(quote!(#label: while #goes_on { let #value = #counter; { #code } #advance }));
    }

    pub fn while_loop(&mut self, condition: &Expr, body: &[Statement]) {
        let label = self.label();
        let (code, ()) = self.capture(|this| {
            let goes_on = this.condition(condition);
            this.when(goes_on.not(), |this| this.emit(quote!(break #label;)));
            this.burn_fuel(condition.span);
            this.block(body);
        });
        self.emit(quote!(#label: loop { #code }));
    }

    /// Charges for an iteration of a loop, unless it cannot add up to much.
    pub fn meter(&mut self, most_iterations: u128, span: Span) {
        if self.heavy || most_iterations > SHORT_LOOP {
            self.burn_fuel(span);
        }
    }

    /// Charges for going over a whole value, so that an endless loop that does so ends as soon as
    /// any other. It is the loop that then finds the fuel gone.
    pub fn meter_value(&mut self, ty: TypeId) {
        let cost = (self.plan.layout[ty].words() / WORDS_PER_FUEL) as u32;
        if cost > 0 && self.sifting.is_none() {
            self.emit(quote!(cx.fuel = cx.fuel.saturating_sub(#cost);));
        }
    }

    pub fn burn_fuel(&mut self, span: Span) {
        self.fail_if(Condition::Code(quote!(cx.fuel == 0u32)), |_| {
            Site::new(Kind::Runtime, span, format!("more than {FUEL} loop iterations and calls in one step"))
        });
        self.emit(quote!(cx.fuel -= 1u32;));
    }
}

pub fn most_iterations(from: &Int, to: &Int, by: &Int) -> u128 {
    let distance = to.high.abs_diff(from.low).max(from.high.abs_diff(to.low));
    (distance / by.known().map_or(1, |step| step.unsigned_abs().max(1))).saturating_add(1)
}
