//! Proves liveness properties of a model that always halts, with no graph and no second pass.
//!
//! If every step leads from one level of the search to the next, there are no cycles: every run
//! ends by repeating a terminal state. Many properties then follow from the terminal states alone,
//! which the search can look at as it meets them. This can only show that they hold. Where
//! it does not, it is dropped, and the graph decides.

use crate::context::Context;
use crate::description::{Claim, Description, Ltl};
use crate::kernel::Lanes;
use crate::temporal::normal::Normal;
use crate::temporal::schema::{awaited_atom, instances, parameters, premises, recurring_slots, slot};

/// What to ask of the states of a layered graph.
pub(crate) struct AcyclicProof<'a> {
    description: &'a Description,
    /// Each liveness property as a formula, with its number of instances.
    formulas: Vec<(Normal, u32)>,
    /// The truth slots of the premises, each of which must hold somewhere.
    premises: Vec<usize>,
}

impl<'a> AcyclicProof<'a> {
    /// A proof to attempt, if there are properties and it could spare the graph.
    pub(crate) fn new(context: &Context<'a>) -> Option<AcyclicProof<'a>> {
        let description = &*context.system.description;
        if description.liveness.is_empty() && description.equations.is_empty() || context.settings.keep_graph
        {
            return None;
        }
        let mut proof = AcyclicProof { description, formulas: Vec::new(), premises: Vec::new() };
        for claim in description.liveness.iter().map(|property| &property.claim) {
            let instances = instances(parameters(description, claim));
            let formula = match claim {
                // Every state can get to a terminal one.
                &Claim::CanGetTo { to, .. } => Normal::new(&Ltl::Eventually(Box::new(Ltl::Atom(to))), true),
                Claim::Ltl(formula) => Normal::new(formula, true),
            };
            proof.formulas.push((formula, instances));
            for premise in premises(claim) {
                let atom = awaited_atom(&premise)?;
                proof.premises.extend((0..instances).map(|instance| slot(description, atom, instance)));
            }
        }
        Some(proof)
    }

    /// Whether every run that ends in one of the `terminal` lanes of a batch is sure to be fair and
    /// to satisfy every property.
    pub(crate) fn holds_at_terminals(&self, terminal: Lanes, truths: &[Lanes]) -> bool {
        let covers = |lanes: Lanes| terminal & !lanes == 0;
        let is_assured = |formula: &Normal, instance| {
            covers(formula.assured_by_ending(|atom| truths[slot(self.description, atom, instance)]))
        };
        terminal == 0
            || recurring_slots(self.description).all(|slot| covers(truths[slot]))
                && self
                    .formulas
                    .iter()
                    .all(|(formula, instances)| (0..*instances).all(|at| is_assured(formula, at)))
    }

    /// Whether there is nothing to warn of, given which truth slots held in some state.
    pub(crate) fn premises_held(&self, ever_true: impl Fn(usize) -> bool) -> bool {
        self.premises.iter().copied().all(ever_true)
    }
}
