//! The traced form of a kernel, for the symbolic engine: it runs one instance on one state, in
//! place, and logs each access. The same code writes its functions as those of the ordinary kernel.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::step_checks::StepChecks;
use super::unit::{Plan, Unit};
use super::{kernel, rule, sequence};
use crate::ir::Role;

pub fn kernel(plan: &Plan) -> TokenStream {
    let mut unit = Unit::traced();
    let mut arms = Vec::new();
    for (number, predicate) in (0u32..).zip(plan.model.predicates.values()) {
        let Some(condition) = predicate.condition.as_ref().filter(|_| plan.instances(&predicate.context) > 0)
        else {
            continue;
        };
        if !matches!(predicate.role, Role::Assumption | Role::Step | Role::Refinement) {
            let test = format_ident!("predicate_{number}");
            rule::test(plan, &mut unit, &test, predicate, condition);
            arms.push(quote!((true, #number) => #test,));
        }
    }
    kernel::admit(plan, &mut unit);
    let checks = StepChecks::new(plan, &mut unit);
    for (number, rule) in
        (0u32..).zip(&plan.model.rules).filter(|(_, rule)| plan.instances(&rule.context) > 0)
    {
        let step = format_ident!("rule_{number}");
        checks.step(plan, &mut unit, &step, (Some(number), rule), &quote!());
        arms.push(quote!((false, #number) => #step,));
    }
    kernel::helpers(plan, &mut unit);

    let (functions, support) = (unit.functions, sequence::support());
    quote! {
        pub use code::Kernel;

        #[allow(warnings, unused, arithmetic_overflow, unconditional_panic)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        mod code {
            use super::rt;

            type State = rt::TracedState;

            /// The model's code, traced.
            #[derive(Clone, Copy, Debug)]
            pub struct Kernel;

            impl rt::Kernel for Kernel {
                fn run(&self, job: rt::Job<'_>) -> rt::Outcome {
                    let code: rt::TracedCode = match (job.tasks.has(rt::Tasks::INSPECT), job.origins[0].rule()) {
                        #(#arms)*
                        _ => |_, _, _| rt::DISABLED,
                    };
                    State::run(job, &code)
                }
            }

            #support
            #(#functions)*
        }
    }
}
