//! What is checked of a step once it has made its successor: properties of steps, and refinements.
//!
//! Each check is a function of the states before and after. Traced code has only one state, which
//! remembers what the step overwrote.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::describe::{Content, Kind, Note, Purpose, Site};
use super::emitter::Emitter;
use super::evaluate::Evaluate;
use super::expression::Operand;
use super::location::{Location, Memory, Owner};
use super::unit::{Plan, Unit};
use super::{abstract_model, rule, watch};
use crate::ir::{Effects, Expr, Position, Predicate, PredicateId, Role, Rule, Storage, VariableId};

/// The checks that have been written for a model.
pub struct StepChecks {
    has_properties: bool,
    /// The position of each refinement's mapping, and the variables that it reads.
    refinements: Vec<(usize, BTreeSet<VariableId>)>,
}

fn variables_read(effects: &Effects) -> BTreeSet<VariableId> {
    let variable = |storage: &Storage| if let Storage::Variable(id) = *storage { Some(id) } else { None };
    effects.reads.iter().filter_map(variable).collect()
}

/// The functions of the refinement whose mapping is the predicate at a position.
fn function(job: &str, position: usize) -> Ident {
    format_ident!("{job}_{position}")
}

/// Leaves with a status, unless that is `DONE`.
fn require(status: TokenStream) -> TokenStream {
    quote!(match #status { rt::DONE => {} status => return status })
}

impl StepChecks {
    pub fn new(plan: &Plan, unit: &mut Unit) -> StepChecks {
        let (mut tests, mut remembered) = (Vec::new(), BTreeSet::new());
        for (id, predicate, condition) in plan.conditions(Role::Step) {
            let (number, test) = (id.index() as u32, function("predicate", id.index()));
            let instances = plan.instances(&predicate.context);
            rule::test(plan, unit, &test, predicate, condition);
            tests.push(quote!(if !cx.skips(#number) {
                for instance in 0..#instances {
                    if let fault @ rt::FAULT.. = #test(cx, previous, s, instance) { return fault; }
                }
            }));
            remembered.extend(variables_read(&plan.effects.of_predicate(plan.model, predicate)));
        }
        let mut checks = StepChecks { has_properties: !tests.is_empty(), refinements: Vec::new() };
        if checks.has_properties {
            unit.functions.push(quote! {
                #[inline]
                fn check_properties(cx: &mut rt::StepContext, previous: &State, s: &State) -> rt::Status {
                    #(#tests)*
                    rt::DONE
                }
            });
        }
        for (mapping, abstract_plan) in plan.conditions(Role::Refinement).zip(&plan.abstract_models) {
            let reads = refinement(plan, unit, mapping, abstract_plan);
            remembered.extend(&reads);
            checks.refinements.push((mapping.0.index(), reads));
        }
        if unit.is_traced && !checks.is_empty() {
            let bits = remembered.iter().map(|&variable| {
                let first = plan.layout.offset(variable);
                let end = first + plan.layout[plan.model.variables[variable].ty].bits;
                quote!((#first, #end))
            });
            unit.functions.push(quote!(const REMEMBERED: &[(usize, usize)] = &[#(#bits),*];));
        }
        checks
    }

    fn is_empty(&self) -> bool {
        !self.has_properties && self.refinements.is_empty()
    }

    /// Writes the step of the rule at a position, or with none of a start state, with its checks. They lie
    /// outside the code that may be run in every order, since an abstract rule may be too.
    pub fn step(
        &self,
        plan: &Plan,
        unit: &mut Unit,
        name: &Ident,
        (position, rule): (Option<u32>, &Rule),
        attribute: &TokenStream,
    ) {
        let checks = self.calls(plan, rule, position.is_none());
        if checks.is_empty() && (unit.is_traced || self.refinements.is_empty()) {
            return watch::step(plan, unit, name, (position, rule), attribute);
        }
        let inner = format_ident!("{name}_unchecked");
        watch::step(plan, unit, &inner, (position, rule), attribute);
        let checks = quote!(let mut status = rt::DONE; #(if status == rt::DONE { status = #checks; })*);
        if unit.is_traced {
            let run = require(quote!(#inner(cx, s, instance)));
            return unit.functions.push(quote! {
                fn #name(cx: &mut rt::StepContext, s: &State, instance: u32) -> rt::Status {
                    s.remember(REMEMBERED);
                    #run
                    let next = s;
                    #checks
                    status
                }
            });
        }
        let run = require(quote!(#inner(cx, s, next, instance)));
        let show = self.refinements.iter().map(|&(position, _)| function("show", position));
        let successor = note(unit, Purpose::Successor, Content::Text(String::new()));
        unit.functions.push(quote! {
            #attribute
            fn #name(cx: &mut rt::StepContext, s: &State, next: &mut State, instance: u32) -> rt::Status {
                #run
                if cx.noting { #(#show(cx, next);)* }
                #checks
                if status != rt::DONE && cx.noting { cx.note(#successor, next); }
                status
            }
        });
    }

    /// The checks of a rule's steps from `s` to `next`. One that writes nothing that a mapping reads stutters.
    fn calls(&self, plan: &Plan, rule: &Rule, is_start: bool) -> Vec<TokenStream> {
        let mut calls =
            Vec::from_iter((self.has_properties && !is_start).then(|| quote!(check_properties(cx, s, next))));
        for (position, reads) in &self.refinements {
            let (start, step) = (function("check_start", *position), function("check_step", *position));
            if is_start {
                calls.push(quote!(cx.quietly(|cx| #start(cx, next))));
            } else if rule::written(&plan.effects.of_rule(plan.model, rule))
                .iter()
                .any(|it| reads.contains(it))
            {
                calls.push(quote!(cx.quietly(|cx| #step(cx, s, next))));
            }
        }
        calls
    }
}

fn note(unit: &mut Unit, purpose: Purpose, content: Content) -> u32 {
    unit.notes.insert_full(Note { purpose, content }).0 as u32
}

/// Writes the functions of one refinement, and gives the variables that its mapping reads.
fn refinement(
    plan: &Plan,
    unit: &mut Unit,
    (id, predicate, state): (PredicateId, &Predicate, &Expr),
    abstract_plan: &Plan,
) -> BTreeSet<VariableId> {
    let (number, words) = (id.index() as u32, abstract_plan.layout.state.words());
    let [module, map, show, check_start, check_step] =
        ["abstract", "map", "show", "check_start", "check_step"].map(|job| function(job, id.index()));
    let effects = plan.effects.of_predicate(plan.model, predicate);
    abstract_model::module(abstract_plan, unit, &module);
    mapping(plan, unit, &map, state, &effects);

    let mut fault = |kind, message: &str| {
        unit.fault(Site {
            name: predicate.name.clone(),
            ..Site::new(kind, predicate.span, message.to_owned())
        })
    };
    let no_start = fault(Kind::Refinement, "the abstract model has no such start state");
    let no_step = fault(Kind::Refinement, "no abstract rule makes this change");
    let no_value = fault(Kind::Runtime, "an `assume` or a bound leaves the abstract state with no value");
    let map_into = |name: TokenStream| {
        let mapped =
            require(quote!(match #map(cx, s, &mut #name) { rt::DISABLED => #no_value, status => status }));
        quote!(let mut #name = [0u64; #words]; #mapped)
    };
    let (before, after) = (map_into(quote!(before)), map_into(quote!(after)));

    let reads = variables_read(&effects);
    let mut emitter = Emitter::new(plan, unit, 0);
    emitter.emit(quote!(if cx.skips(#number) { return rt::DONE; } let current = s;));
    emitter.leave_if_unchanged(&reads);
    emitter.look_back(true);
    emitter.emit(before);
    emitter.look_back(false);
    emitter.emit(quote! {
        #after
        if before == after { return rt::DONE; }
        match #module::has_step(cx, &before, &after) { rt::DISABLED | rt::REFUTED => #no_step, status => status }
    });
    emitter.frame_words += 2 * words;
    emitter.finish(
        quote!(fn #check_step(cx: &mut rt::StepContext, previous: &State, s: &State) -> rt::Status),
        1,
    );
    if unit.is_traced {
        return reads;
    }
    let shown = note(unit, Purpose::AbstractState(id.index()), Content::Value(state.ty.index()));
    unit.functions.push(quote! {
        fn #check_start(cx: &mut rt::StepContext, s: &State) -> rt::Status {
            if cx.skips(#number) { return rt::DONE; }
            #after
            match #module::has_start(cx, &after) { rt::DISABLED | rt::REFUTED => #no_start, status => status }
        }

        #[cold]
        fn #show(cx: &mut rt::StepContext, s: &State) {
            let mut state = [0u64; #words];
            if !cx.skips(#number) && cx.quietly(|cx| #map(cx, s, &mut state)) == rt::DONE {
                cx.note(#shown, &state);
            }
        }
    });
    reads
}

/// Writes the function that puts the abstract state into words that start as zeros. A state has the layout
/// of a record, but its gaps are zeros and its multisets are sorted.
fn mapping(plan: &Plan, unit: &mut Unit, name: &Ident, state: &Expr, effects: &Effects) {
    let memory = Memory::reference("result", plan.layout[state.ty].words(), Owner::Local);
    let (declaration, result) = (memory.declaration(true), Location::whole(memory, state.ty));
    let mut emitter = Emitter::new(plan, unit, effects.work);
    emitter.refuel(effects);
    let value = emitter.operand(state);
    let value = emitter.pack(value);
    for position in 0..plan.model.types.fields(state.ty).len() {
        emitter.copy(&emitter.field(&result, position), &emitter.field(&value, position));
    }
    emitter.sort_multisets(&result, None);
    emitter.emit(quote!(rt::DONE));
    emitter.finish(
        quote!(#[inline] fn #name(cx: &mut rt::StepContext, s: &State, #declaration) -> rt::Status),
        1,
    );
}

impl Emitter<'_> {
    /// Has the code that follows read the state before the step, or the one after it again.
    fn look_back(&mut self, looks_back: bool) {
        self.emit(match (self.unit.is_traced, looks_back) {
            (true, _) => quote!(s.look_back(#looks_back);),
            (false, true) => quote!(let s = previous;),
            (false, false) => quote!(let s = current;),
        });
    }

    pub fn previous_value(&mut self, value: &Expr) -> Operand {
        self.look_back(true);
        let value = self.operand(value);
        let value = self.copied(value);
        self.look_back(false);
        value
    }

    /// Traced code goes on regardless, since the comparison would make it depend on every bit.
    fn leave_if_unchanged(&mut self, variables: &BTreeSet<VariableId>) {
        if self.unit.is_traced {
            return;
        }
        let previous = Memory::reference("previous", self.plan.layout.state.words(), Owner::Fixed);
        let unchanged = self.bind_mutable(true);
        for &variable in variables {
            let now = self.state_variable(variable);
            let same = self.same_bits(&now, &Location { memory: previous.clone(), ..now.clone() });
            self.emit(quote!(#unchanged &= #same;));
        }
        self.emit(quote!(if #unchanged { return rt::DONE; }));
    }
}
