//! The functions for one rule, start state or predicate.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::describe::{Kind, Site};
use super::emitter::{Access, Emitter};
use super::expression::Operand;
use super::integer::{Int, Width};
use super::location::{Location, Memory, Owner};
use super::unit::{Plan, Unit};
use super::{FUEL, RECURSION_DEPTH};
use crate::ir::{Binder, Effects, Expr, LocalId, Operator, Predicate, Role, Rule, Storage, VariableId};
use crate::span::Span;

impl Emitter<'_> {
    pub fn bind_integer(&mut self, local: LocalId, value: &Int) {
        self.bindings.insert(local, Operand::Defined(value.clone(), self.plan.model.locals[local].ty));
    }

    /// Binds the names around a rule for the instance that `instance` numbers. `chosen` is given
    /// each slot that a `choose` names, with the position of its parameter.
    pub fn enter(&mut self, context: &[Binder], mut chosen: impl FnMut(&mut Self, usize, Location)) {
        let mut stride = self.plan.instances(context);
        let mut position = 0;
        for binder in context {
            let count = self.plan.choices(binder);
            stride /= count;
            let mut digit = || {
                Int::new(
                    self.bind(quote!((instance / #stride % #count) as i64)),
                    Width::I64,
                    0,
                    i128::from(count) - 1,
                )
            };
            match binder {
                Binder::Alias(alias) => self.bind_alias(alias),
                &Binder::Parameter { local, first, step, .. } => {
                    let mut value = digit();
                    if step != 1 {
                        value = self.arithmetic(
                            Operator::Multiply,
                            &value,
                            &Int::constant(step),
                            Span::default(),
                        );
                    }
                    self.bind_integer(local, &value.plus(first));
                }
                Binder::Choose { local, multiset } => {
                    let slot = digit();
                    let multiset = self.locate(multiset);
                    let cell = self.cell(&multiset, &slot);
                    self.bind_integer(*local, &slot);
                    chosen(self, position, cell);
                }
            }
            position += usize::from(!matches!(binder, Binder::Alias(_)));
        }
    }

    /// Starts the code for one instance on one state, and gives the items that it chooses.
    fn begin_instance(&mut self, context: &[Binder], effects: &Effects) -> Vec<(usize, Location)> {
        if effects.work > 0 {
            self.emit(quote!((cx.fuel, cx.depth) = (#FUEL, #RECURSION_DEPTH);));
        }
        let mut items = Vec::new();
        self.enter(context, |this, position, cell| {
            let empty = this.is_empty(&cell);
            this.when(empty, |this| this.leave(quote!(rt::DISABLED)));
            items.push((position, cell));
        });
        items
    }
}

/// Writes a rule's step. With `attribute`, the caller says how it is inlined.
pub fn step(plan: &Plan, unit: &mut Unit, name: &Ident, rule: &Rule, attribute: TokenStream) {
    let effects = plan.effects.of_rule(plan.model, rule);
    let sorters: Vec<Ident> = (effects.writes.iter())
        .filter_map(|storage| match *storage {
            Storage::Variable(id) if plan.layout[plan.model.variables[id].ty].has_multiset => {
                Some(sorter_name(id))
            }
            _ => None,
        })
        .collect();
    let mut emitter = Emitter::new(plan, unit, effects.work);
    let items = emitter.begin_instance(&rule.context, &effects);
    emitter.note_items(items);
    if let Some(guard) = &rule.guard {
        let disabled = emitter.condition(guard).not();
        emitter.when(disabled, |this| this.leave(quote!(rt::DISABLED)));
    }
    emitter.emit(quote!(*next = *s; let (parent, s) = (s, next);));
    emitter.access = Access::Everything;
    emitter.body(&rule.body, |_| {});
    let status = if plan.has_assumption { quote!(admit(cx, s)) } else { quote!(rt::DONE) };
    emitter.emit(quote!(#(#sorters(s, parent);)* #status));
    let signature =
        quote!(fn #name(cx: &mut rt::Context, s: &State, next: &mut State, instance: u32) -> rt::Status);
    emitter.finish(quote!(#attribute #signature), 1);
}

/// Writes the function that evaluates a predicate's instance on one state.
pub fn test(plan: &Plan, unit: &mut Unit, name: &Ident, predicate: &Predicate, condition: &Expr) {
    let effects = plan.effects.of_predicate(plan.model, predicate);
    let mut emitter = Emitter::new(plan, unit, effects.work);
    // Its items are not noted: every note is taken for that of the step with the same origin.
    emitter.begin_instance(&predicate.context, &effects);
    let broken = emitter.condition(condition).not();
    if predicate.role == Role::Invariant {
        emitter.fail_if(broken, |plan| Site {
            name: predicate.name.clone(),
            ..Site::new(Kind::Invariant, predicate.span, format!("{} is false", plan.quote(condition.span)))
        });
    } else {
        emitter.when(broken, |this| this.leave(quote!(rt::REFUTED)));
    }
    emitter.emit(quote!(rt::DONE));
    emitter.finish(quote!(fn #name(cx: &mut rt::Context, s: &State, instance: u32) -> rt::Status), 1);
}

fn sorter_name(variable: VariableId) -> Ident {
    format_ident!("sort_{}", variable.index())
}

/// Writes the function that sorts the multisets that a step changed in one variable.
pub fn sorter(plan: &Plan, unit: &mut Unit, variable: VariableId) {
    let mut emitter = Emitter::new(plan, unit, 0);
    let parent = Memory::reference("parent", plan.layout.state.words(), Owner::Fixed);
    emitter.sort_multisets(&emitter.state_variable(variable), Some(&parent));
    let name = sorter_name(variable);
    emitter.finish(quote!(#[inline(never)] fn #name(s: &mut State, parent: &State)), 1);
}
