//! Puts a model's functions together as a kernel.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::emitter::Emitter;
use super::fill::{self, Fill};
use super::sequence::Exits;
use super::step_checks::StepChecks;
use super::unit::{Plan, Unit};
use super::{routine, rule, sequence, sliced, watch};
use crate::ir::{Position, Role, Rule};

/// A model with up to this many rules has a copy of the firing loop for each. That saves a call
/// for each transition, which matters where rules are tiny, and costs build time.
const MOST_RULES_INLINED: usize = 16;

pub fn kernel(plan: &Plan, unit: &mut Unit) -> TokenStream {
    let inspect = predicates(plan, unit);
    admit(plan, unit);
    let checks = StepChecks::new(plan, unit);
    let start = fire(plan, unit, &checks, "start", &plan.model.starts, false);
    let fire =
        fire(plan, unit, &checks, "rule", &plan.model.rules, plan.model.rules.len() <= MOST_RULES_INLINED);
    undefined_state(plan, unit);
    helpers(plan, unit);

    let (words, support) = (plan.layout.state.words(), sequence::support());
    let Unit { functions, sliced, .. } = unit;
    quote! {
        pub use code::Kernel;

        #[allow(warnings, unused, arithmetic_overflow, unconditional_panic)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        mod code {
            use super::rt;

            type State = [u64; #words];

            /// The model's code.
            #[derive(Clone, Copy, Debug)]
            pub struct Kernel;

            impl rt::Kernel for Kernel {
                fn run(&self, job: rt::Job<'_>) -> rt::Outcome {
                    if job.tasks.has(rt::Tasks::START) {
                        return start(job);
                    }
                    let tasks = job.tasks;
                    let mut batch = rt::BatchRunner::<#words>::new(job);
                    if tasks.has(rt::Tasks::INSPECT) { #inspect }
                    if tasks.has(rt::Tasks::FIRE) { #fire }
                    batch.finish()
                }
            }

            #[inline(never)]
            fn start(job: rt::Job<'_>) -> rt::Outcome {
                let mut undefined = [0u64; #words];
                undefine_state(&mut undefined);
                let mut batch = rt::BatchRunner::<#words>::new(job.with_states(&undefined));
                #start
                batch.finish()
            }

            #support
            #(#functions)*

            /// A module of their own lets rustc optimise them on another core.
            mod sliced {
                use super::*;

                #(#sliced)*
            }
        }
    }
}

/// Writes `admit`, which says whether a new state meets the assumptions.
pub fn admit(plan: &Plan, unit: &mut Unit) {
    let mut tests = TokenStream::new();
    for (id, predicate, condition) in plan.conditions(Role::Assumption) {
        let test = format_ident!("predicate_{}", id.index());
        rule::test(plan, unit, &test, predicate, condition);
        tests.extend(watch::assumption(plan, unit, predicate, &test));
    }
    unit.functions
        .push(quote!(fn admit(cx: &mut rt::StepContext, s: &State) -> rt::Status { #tests rt::DONE }));
}

/// Writes the functions of the predicates on one state, and gives the code that inspects a batch.
fn predicates(plan: &Plan, unit: &mut Unit) -> TokenStream {
    let mut inspect = TokenStream::new();
    for (id, predicate) in plan.model.predicates.iter() {
        let instances = plan.instances(&predicate.context);
        let Some(condition) = predicate.condition.as_ref().filter(|_| instances > 0) else { continue };
        let (number, slot) = (id.index() as u32, plan.truth_slots[id.index()]);
        let test = format_ident!("predicate_{number}");
        let record = match predicate.role {
            Role::Invariant => quote!(Nowhere),
            Role::Cover | Role::Bound | Role::Final => quote!(Together(#slot)),
            Role::Atom => quote!(Apart(#slot)),
            Role::Assumption | Role::Step | Role::Refinement => continue,
        };
        rule::test(plan, unit, &test, predicate, condition);
        sliced::guard(plan, unit, &test, &predicate.context, Some(condition), false);
        inspect
            .extend(quote!(batch.inspect(#number, #instances, rt::Record::#record, sliced::#test, #test);));
    }
    inspect
}

/// Writes the functions of rules or start states, and gives the code that fires them.
fn fire(
    plan: &Plan,
    unit: &mut Unit,
    checks: &StepChecks,
    prefix: &str,
    rules: &[Rule],
    inlined: bool,
) -> TokenStream {
    let words = plan.layout.state.words();
    let (attribute, cast) =
        if inlined { (quote!(#[inline(always)]), quote!()) } else { (quote!(), quote!(as rt::Step<#words>)) };
    let classes = plan.by_priority(rules).into_iter().map(|class| {
        let calls = class.iter().map(|&(number, rule)| {
            let step = format_ident!("{prefix}_{number}");
            let position = (prefix == "rule").then_some(number);
            checks.step(plan, unit, &step, (position, rule), &attribute);
            sliced::guard(plan, unit, &step, &rule.context, rule.guard.as_ref(), true);
            let instances = plan.instances(&rule.context);
            quote!(batch.fire(#number, #instances, sliced::#step, #step #cast);)
        });
        quote!(batch.lower_priority(); #(#calls)*)
    });
    classes.collect()
}

pub fn undefined_state(plan: &Plan, unit: &mut Unit) {
    let mut emitter = Emitter::new(plan, unit, 0);
    let variables: Vec<_> = plan.model.variables.iter().map(|(variable, _)| variable).collect();
    emitter.sequence(&variables, Exits { stop: None, returns: false }, |this, &variable, _| {
        this.fill(&this.state_variable(variable), Fill::Undefine);
    });
    emitter.emit(quote!(rt::DONE));
    emitter.frame_words += 2 * plan.layout.state.words();
    emitter.finish(quote!(fn undefine_state(s: &mut State) -> rt::Status), 1);
}

/// Writes the functions that others have asked for. Each may ask for more.
pub fn helpers(plan: &Plan, unit: &mut Unit) {
    for (id, variable) in plan.model.variables.iter() {
        if plan.layout[variable.ty].has_multiset {
            rule::sorter(plan, unit, id);
        }
    }
    while let Some(variant) = unit.unwritten.pop() {
        routine::write(plan, unit, &variant, true);
    }
    let mut fillers = 0;
    while fillers < unit.fillers.len() {
        fill::filler(plan, unit, fillers);
        fillers += 1;
    }
}
