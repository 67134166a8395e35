//! Proves liveness properties of a model that always halts, with no graph and no second pass.
//!
//! If every step leads from one level of the search to the next, there are no cycles: every run
//! ends by repeating a state in which it owes no step. Many properties then follow from those states
//! alone, which the search can look at as it meets them. The proof only ever says that all is well.
//! At the first doubt it is given up, and the full checks decide.

use crate::context::Context;
use crate::description::{Claim, Description};
use crate::kernel::{LANES, Lanes, Origin};
use crate::temporal::fairness::is_owed;
use crate::temporal::has_ltl;
use crate::temporal::normal::{Atom, Normal, premises};
use crate::temporal::schema::{instances, parameters, recurring_slots};

/// What to ask of the states of a layered graph.
pub(crate) struct AcyclicProof<'a> {
    description: &'a Description,
    /// Each liveness property as a formula, with its number of instances.
    formulas: Vec<(Normal, u32)>,
    /// The truth slots of the premises, each of which must hold somewhere.
    premises: Vec<usize>,
    /// For each rule, whether its steps keep a run from standing still; `None` if that is moot.
    owed: Option<Vec<bool>>,
}

/// The states of a batch in which a run can end, as far as its steps have been seen.
#[derive(Clone, Copy)]
pub(crate) struct Endings {
    /// Those with no step.
    terminal: Lanes,
    /// Those with no step that a fair run owes.
    resting: Lanes,
}

impl Endings {
    /// Before any step from so many states is seen.
    pub(crate) fn new(count: usize) -> Endings {
        let all = Lanes::MAX >> (LANES - count);
        Endings { terminal: all, resting: all }
    }
}

impl<'a> AcyclicProof<'a> {
    /// A proof to attempt, if there are properties and one could spare the graph.
    pub(crate) fn new(context: &Context<'a>) -> Option<AcyclicProof<'a>> {
        let description = &*context.system.description;
        if description.liveness.is_empty() && description.equations.is_empty() || context.settings.keep_graph
        {
            return None;
        }
        let owed = Vec::from_iter(description.rules.iter().map(is_owed));
        let owed = (has_ltl(description) && owed.contains(&false)).then_some(owed);
        let mut proof = AcyclicProof { description, formulas: Vec::new(), premises: Vec::new(), owed };
        for claim in description.liveness.iter().map(|property| &property.claim) {
            let instances = instances(parameters(description, claim));
            let formula = match claim {
                // Every state can get to a terminal one.
                &Claim::CanGetTo { to, .. } => Normal::awaiting(to),
                Claim::Ltl(formula) => Normal::new(formula, true),
            };
            proof.formulas.push((formula, instances));
            for premise in premises(claim) {
                let atom = premise.awaited_atom()?;
                proof.premises.extend((0..instances).map(|instance| atom.slot(description, instance)));
            }
        }
        Some(proof)
    }

    /// Takes account of some steps from a batch.
    #[inline]
    pub(crate) fn see_steps(&self, origins: &[Origin], endings: &mut Endings) {
        let lanes = |lanes: Lanes, origin: &Origin| lanes | 1 << origin.lane();
        let stepping = origins.iter().fold(0, lanes);
        endings.terminal &= !stepping;
        endings.resting &= !self.owed.as_ref().map_or(stepping, |owed| {
            origins.iter().filter(|origin| owed[origin.rule() as usize]).fold(0, lanes)
        });
    }

    /// Whether every run that ends in a batch is sure to be fair and to satisfy every property.
    pub(crate) fn holds_at(&self, Endings { terminal, resting }: Endings, truths: &[Lanes]) -> bool {
        let claims = self.description.liveness.iter().map(|property| &property.claim);
        let is_assured = |(claim, (formula, instances)): (&Claim, &(Normal, u32))| {
            let endings = if let Claim::Ltl(_) = claim { resting } else { terminal };
            (0..*instances).all(|instance| {
                let truth = |atom: Atom| truths[atom.slot(self.description, instance)];
                endings & !formula.assured_by_ending(&truth) == 0
            })
        };
        resting == 0
            || recurring_slots(self.description).all(|slot| terminal & !truths[slot] == 0)
                && claims.zip(&self.formulas).all(is_assured)
    }

    /// Whether there is nothing to warn of, given which truth slots held in some state.
    pub(crate) fn premises_held(&self, ever_true: impl Fn(usize) -> bool) -> bool {
        self.premises.iter().copied().all(ever_true)
    }
}
