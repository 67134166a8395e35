//! Proves liveness properties of a model that always halts, with no graph and no second pass.
//!
//! If every step leads from one level of the search to the next, there are no cycles: every run
//! ends by repeating a terminal state. Many properties then follow from the terminal states alone,
//! which the search can look at as it meets them. The survey only ever says that all is well. At
//! the first doubt it gives up, and the graph decides.

use super::ltl::Normal;
use super::schema::{awaited_atom, instances, parameters, premises, recurring_slots, slot};
use crate::description::{Claim, Description, Ltl};
use crate::kernel::Lanes;
use crate::search::Context;

/// What to ask of the states of a layered graph.
pub(crate) struct Survey<'a> {
    description: &'a Description,
    /// Each liveness property as a formula, with its number of instances.
    formulas: Vec<(Normal, u32)>,
    /// The truth slots of the premises, each of which must hold somewhere.
    premises: Vec<usize>,
}

impl<'a> Survey<'a> {
    /// A survey, if there are properties and one could spare the graph.
    pub(crate) fn new(context: &Context<'a>) -> Option<Survey<'a>> {
        let description = &*context.subject.description;
        if description.liveness.is_empty() && description.equations.is_empty() || context.settings.keep_graph
        {
            return None;
        }
        let mut survey = Survey { description, formulas: Vec::new(), premises: Vec::new() };
        for claim in description.liveness.iter().map(|property| &property.claim) {
            let instances = instances(parameters(description, claim));
            let formula = match claim {
                // Every state can get to a terminal one.
                &Claim::CanGetTo { to, .. } => Normal::new(&Ltl::Eventually(Box::new(Ltl::Atom(to))), true),
                Claim::Ltl(formula) => Normal::new(formula, true),
            };
            survey.formulas.push((formula, instances));
            for premise in premises(claim) {
                let atom = awaited_atom(&premise)?;
                survey.premises.extend((0..instances).map(|instance| slot(description, atom, instance)));
            }
        }
        Some(survey)
    }

    /// Whether every run that ends in one of the `terminal` lanes of a batch is sure to be fair and
    /// to satisfy every property.
    pub(crate) fn approves_endings(&self, terminal: Lanes, truths: &[Lanes]) -> bool {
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
    pub(crate) fn approves_premises(&self, ever_true: impl Fn(usize) -> bool) -> bool {
        self.premises.iter().copied().all(ever_true)
    }
}
