//! The functions for one rule, start state or predicate.

use leader_interface::description::PROCESS_ASSERTIONS;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::describe::{Kind, Site};
use super::emitter::Emitter;
use super::evaluate::Evaluate;
use super::integer::Condition;
use super::location::{Memory, Owner};
use super::unit::{Plan, Unit};
use super::{FUEL, RECURSION_DEPTH};
use crate::ir::{Binder, Effects, Expr, ExprKind, Position, Predicate, Role, Rule, Storage, VariableId};
use crate::span::Span;

/// The source that checking one variable after a guard counts as.
const CHECK_BYTES: usize = 16;

impl Emitter<'_> {
    /// Starts the code for one instance on one state, and gives the value of its guard or condition.
    /// If that may store in some variables, it runs on a copy of the state, which must end the same.
    fn begin_instance(
        &mut self,
        context: &[Binder],
        guard: Option<&Expr>,
        written: &[VariableId],
        span: Span,
        is_step: bool,
    ) -> Condition {
        let mut before = Vec::from_iter(written.iter().map(|&variable| self.state_variable(variable)));
        if self.unit.is_traced {
            before.iter_mut().for_each(|at| *at = self.snapshot(at));
            self.sort_written(written);
        } else if !written.is_empty() {
            before.iter_mut().for_each(|at| at.memory = parent(self.plan));
            self.frame_words += self.plan.layout.state.words();
            self.emit(quote!(let (parent, s) = (s, &mut { *s });));
        }
        let is_searched_step = is_step && !self.unit.is_traced && !self.unit.is_abstract;
        self.notes_refusals = is_searched_step;
        let mut items = Vec::new();
        self.enter(context, |this, position, cell| {
            this.when(this.is_empty(&cell), |this| this.leave(quote!(rt::DISABLED)));
            items.extend(is_step.then_some((position, cell)));
        });
        self.note_items(items);
        let holds = match guard {
            Some(guard) if is_searched_step && is_costly(guard) => {
                let (code, holds) = self.capture(|this| this.condition(guard));
                Condition::Code(self.bind_code(quote!(cx.is_known_enabled() || { #code #holds })))
            }
            _ => guard.map_or(Condition::Known(true), |guard| self.condition(guard)),
        };
        if written.is_empty() || !self.unit.repeat(|| CHECK_BYTES * written.len(), span) {
            return holds;
        }
        let holds = self.bind_code(quote!(#holds));
        self.sort_written(written);
        for (&variable, before) in written.iter().zip(before) {
            let same = self.same_bits(&self.state_variable(variable), &before);
            self.fail_if(same.not(), |plan| {
                let message =
                    format!("a guard or a property changes `{}`", plan.model.variables[variable].name);
                Site::new(Kind::Runtime, guard.map_or(span, |guard| guard.span), message)
            });
        }
        Condition::Code(holds)
    }

    pub fn refuel(&mut self, effects: &Effects) {
        if effects.work > 0 {
            self.emit(quote!((cx.fuel, cx.depth) = (#FUEL, #RECURSION_DEPTH);));
        }
    }

    /// Brings the multisets in some variables back into canonical order. Traced code has no parent
    /// to compare with, so there a first call begins to note which of them are written.
    fn sort_written(&mut self, written: &[VariableId]) {
        let has_multiset =
            |id: &&VariableId| self.plan.layout[self.plan.model.variables[**id].ty].has_multiset;
        let sorters: Vec<Ident> = written.iter().filter(has_multiset).copied().map(sorter_name).collect();
        let arguments = if self.unit.is_traced { quote!(cx, s) } else { quote!(s, parent) };
        self.emit(quote!(#(#sorters(#arguments);)*));
    }
}

/// Whether a guard is worth passing over where its bit-sliced form has found it true.
fn is_costly(guard: &Expr) -> bool {
    use ExprKind::{Call, Exists, Forall, MultisetCount};
    let mut unseen = vec![guard];
    while let Some(expression) = unseen.pop() {
        if matches!(expression.kind, Call(_) | Forall(..) | Exists(..) | MultisetCount(_)) {
            return true;
        }
        unseen.extend(expression.operands());
    }
    false
}

pub fn written(effects: &Effects) -> Vec<VariableId> {
    let variable = |storage: &Storage| if let Storage::Variable(id) = *storage { Some(id) } else { None };
    effects.writes.iter().filter_map(variable).collect()
}

/// The state before a step.
fn parent(plan: &Plan) -> Memory {
    Memory::reference("parent", plan.layout.state.words(), Owner::Fixed)
}

/// Writes a rule's step. With `attribute`, the caller says how it is inlined.
pub fn step(plan: &Plan, unit: &mut Unit, name: &Ident, rule: &Rule, attribute: TokenStream) {
    let effects = plan.effects.of_rule(plan.model, rule);
    let in_guard = plan.effects.of_code(plan.model, &rule.context, rule.guard.as_ref(), &[]);
    let mut emitter = Emitter::new(plan, unit, effects.work);
    emitter.refuel(&effects);
    let enabled =
        emitter.begin_instance(&rule.context, rule.guard.as_ref(), &written(&in_guard), rule.span, true);
    emitter.when(enabled.not(), |this| this.leave(quote!(rt::DISABLED)));
    // The body's fuel must not depend on whether the guard ran.
    emitter.refuel(&in_guard);
    let next = (!emitter.unit.is_traced).then(|| quote!(next: &mut State,));
    match next {
        Some(_) => emitter.emit(quote!(rt::copy_state(next, s); let (parent, s) = (s, next);)),
        None => emitter.sort_written(&written(&effects)),
    }
    emitter.body(&rule.body, |_| {});
    emitter.sort_written(&written(&effects));
    emitter.emit(if plan.has_assumption { quote!(admit(cx, s)) } else { quote!(rt::DONE) });
    let signature = quote!(fn #name(cx: &mut rt::StepContext, s: &State, #next instance: u32) -> rt::Status);
    emitter.finish(quote!(#attribute #signature), 1);
}

/// Writes the function that evaluates a predicate's instance on one state, or on the two of a step.
pub fn test(plan: &Plan, unit: &mut Unit, name: &Ident, predicate: &Predicate, condition: &Expr) {
    let effects = plan.effects.of_predicate(plan.model, predicate);
    let mut emitter = Emitter::new(plan, unit, effects.work);
    emitter.refuel(&effects);
    let previous = (predicate.role == Role::Step).then(|| quote!(previous: &State,));
    previous.iter().for_each(|_| emitter.emit(quote!(let current = s;)));
    // Its items are not noted: every note is taken for that of the step with the same origin.
    let holds = emitter.begin_instance(
        &predicate.context,
        Some(condition),
        &written(&effects),
        predicate.span,
        false,
    );
    let broken = holds.not();
    if matches!(predicate.role, Role::Invariant | Role::Step) {
        // The report names the instance of what was running, which for a property of steps is a rule.
        let (kind, unnamed) = if previous.is_some() {
            (Kind::Step, &predicate.context[..])
        } else {
            (Kind::Invariant, &[][..])
        };
        let parameter =
            |binder: &Binder| if let Binder::Parameter { local, .. } = *binder { Some(local) } else { None };
        let parameters = Vec::from_iter(unnamed.iter().filter_map(parameter));
        emitter.when(broken, |this| {
            this.explain(condition, previous.is_some() || !predicate.context.is_empty(), &parameters);
            let site = Site::new(kind, predicate.span, plan.is_false(condition));
            this.fail(|_| Site { name: predicate.name.clone(), ..site });
        });
    } else {
        emitter.when(broken, |this| this.leave(quote!(rt::REFUTED)));
    }
    emitter.emit(quote!(rt::DONE));
    let signature = quote!((cx: &mut rt::StepContext, #previous s: &State, instance: u32) -> rt::Status);
    let follows_steps = predicate.name.as_deref() == Some(PROCESS_ASSERTIONS);
    if !effects.assumes || predicate.role == Role::Assumption || follows_steps {
        return emitter.finish(quote!(fn #name #signature), 1);
    }
    // To pass over a property that is abandoned would be to say that it holds.
    let (inner, previous) = (format_ident!("{name}_unchecked"), previous.map(|_| quote!(previous,)));
    emitter.finish(quote!(fn #inner #signature), 1);
    let message = "an `assume` or a bound leaves this property with no value".to_owned();
    let no_value = unit
        .fault(Site { name: predicate.name.clone(), ..Site::new(Kind::Runtime, predicate.span, message) });
    unit.functions.push(quote!(fn #name #signature {
        cx.abandoned = false;
        match #inner(cx, #previous s, instance) {
            rt::DISABLED if cx.abandoned => #no_value,
            status => status,
        }
    }));
}

fn sorter_name(variable: VariableId) -> Ident {
    format_ident!("sort_{}", variable.index())
}

/// Writes the function that sorts the multisets that a step changed in one variable.
pub fn sorter(plan: &Plan, unit: &mut Unit, variable: VariableId) {
    let mut emitter = Emitter::new(plan, unit, 0);
    emitter.sort_multisets(&emitter.state_variable(variable), Some(&parent(plan)));
    let name = sorter_name(variable);
    let parameters = match emitter.unit.is_traced {
        true => quote!(cx: &mut rt::StepContext, s: &State),
        false => quote!(s: &mut State, parent: &State),
    };
    emitter.finish(quote!(#[inline(never)] fn #name(#parameters)), 1);
}
