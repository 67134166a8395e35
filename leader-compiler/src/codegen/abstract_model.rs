//! The code of an abstract model, which says whether it has a start state or a step.
//!
//! It is a module of its own with the usual functions, and is never traced. One instance that matches is
//! enough, so a fault in another counts only if none does. That makes the answer the same in any order.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::unit::{Plan, Unit};
use super::{kernel, sequence, watch};
use crate::ir::Rule;

/// Writes a module with `has_start(cx, to)` and `has_step(cx, from, to)`. Those give `DONE` for yes,
/// `DISABLED` or `REFUTED` for no, or else a fault.
pub fn module(plan: &Plan, outer: &mut Unit, name: &Ident) {
    let code = outer.with_abstract(|unit| {
        kernel::admit(plan, unit);
        let starts = search(plan, unit, "abstract_start", &plan.model.starts, false);
        let steps = search(plan, unit, "abstract_rule", &plan.model.rules, true);
        kernel::undefined_state(plan, unit);
        kernel::helpers(plan, unit);
        let (words, support, functions) = (plan.layout.state.words(), sequence::support(), &unit.functions);
        unit.stack_bytes += 32 * words;
        quote! {
            mod #name {
                use super::rt;

                type State = [u64; #words];

                #support
                #(#functions)*

                /// Whether an instance leads to `to`. Else `worst` is raised: to `REFUTED` if one is enabled.
                #[inline]
                fn leads_to(
                    cx: &mut rt::StepContext,
                    from: &State,
                    to: &State,
                    instances: u32,
                    step: rt::Step<#words>,
                    worst: &mut rt::Status,
                ) -> bool {
                    let mut next = [0u64; #words];
                    for instance in 0..instances {
                        match step(cx, from, &mut next, instance) {
                            rt::DONE if next == *to => return true,
                            rt::DISABLED => {}
                            rt::DONE | rt::REFUTED => *worst = rt::REFUTED.max(*worst),
                            fault => *worst = fault,
                        }
                    }
                    false
                }

                pub fn has_start(cx: &mut rt::StepContext, to: &State) -> rt::Status {
                    let from = &mut [0u64; #words];
                    undefine_state(from);
                    #starts
                }

                #[inline(never)]
                pub fn has_step(cx: &mut rt::StepContext, from: &State, to: &State) -> rt::Status {
                    #steps
                }
            }
        }
    });
    outer.functions.push(code);
}

/// Writes the steps of rules or start states, and gives the code that tries them.
fn search(plan: &Plan, unit: &mut Unit, prefix: &str, rules: &[Rule], are_rules: bool) -> TokenStream {
    let mut code = quote!(let mut worst = rt::DISABLED;);
    for class in plan.by_priority(rules) {
        for (position, rule) in class {
            let (step, instances) = (format_ident!("{prefix}_{position}"), plan.instances(&rule.context));
            watch::step(plan, unit, &step, (are_rules.then_some(position), rule), &quote!());
            code.extend(
                quote!(if leads_to(cx, from, to, #instances, #step, &mut worst) { return rt::DONE; }),
            );
        }
        code.extend(quote!(if worst != rt::DISABLED {
            return worst;
        }));
    }
    quote!(#code worst)
}
