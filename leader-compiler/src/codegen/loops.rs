//! Loops, and the fuel that keeps them from running for ever.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::FUEL;
use super::describe::{Kind, Site};
use super::emitter::Emitter;
use super::evaluate::Evaluate;
use super::integer::{Condition, Int, Width};
use super::interval::Interval;
use crate::ir::{Comparison, Expr, Quantifier, SHORT_LOOP, Statement, TypeId};
use crate::span::Span;

/// Moving or comparing so many words costs as much fuel as an iteration.
const WORDS_PER_FUEL: usize = 16;

impl Emitter<'_> {
    /// Runs `body` for the positions from 0 up to `count`.
    pub fn count_to(&mut self, count: usize, body: impl FnOnce(&mut Self, &Int)) {
        self.count(&[0, count as i128 - 1, 1].map(Int::constant), body);
    }

    /// Runs `body` with the quantifier's name bound to each of its values.
    pub fn quantify(&mut self, quantifier: &Quantifier, span: Span, body: impl FnOnce(&mut Self)) {
        let steps = self.steps(quantifier);
        let iterations = Interval::most_iterations(steps.each_ref().map(|step| step.range));
        self.count(&steps, |this, value| {
            this.meter(iterations, span);
            this.bind_integer(quantifier.local, value);
            body(this);
        });
    }

    /// Emits a loop that runs `code` with `value` bound to each value of a counter.
    pub fn counting_loop(
        &mut self,
        value: &Ident,
        width: Width,
        [from, to, by]: [&Int; 3],
        code: TokenStream,
    ) {
        let (label, counter) = (self.label(), self.bind_mutable(from.at(width)));
        let (end, step) = (to.at(width), by.at(width));
        let upwards = by.compare(Comparison::Greater, &Int::constant(0));
        let goes_on = upwards.select(quote!(#counter <= #end), quote!(#counter >= #end));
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
        if cost > 0 {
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
