//! Checks each instance of each reachability and LTL property.

use std::sync::Mutex;

use super::ltl::FairRuns;
use super::{Structure, Violation, Witness};
use crate::Limit;
use crate::description::{Claim, FailureKind, Liveness, Ltl};
use crate::pool::Queue;
use crate::report::arguments;
use crate::temporal::normal::Normal;
use crate::temporal::schema::{awaited_atom, instances, parameters, premises, title};

/// So many nodes, over all instances, are worth another thread.
const NODES_PER_THREAD: usize = 1 << 14;

/// What is known of one property's instances.
#[derive(Default)]
struct Results {
    /// The failing instance with the fewest steps, and the least of those.
    failure: Option<(u32, Witness)>,
    /// The instances that hold with a premise that never did.
    vacuous: Vec<u32>,
    limit: Option<Limit>,
}

/// Checks a description's `liveness` list.
pub(super) struct LivenessChecker<'a> {
    structure: &'a Structure<'a>,
    runs: FairRuns<'a>,
}

impl<'a> LivenessChecker<'a> {
    pub(super) fn new(structure: &'a Structure<'a>) -> Result<Self, Limit> {
        Ok(LivenessChecker { structure, runs: FairRuns::new(structure)? })
    }

    /// A warning, if there are fair runs but some state has none.
    pub(super) fn fairness_warning(&self) -> Result<Option<String>, Limit> {
        let is_unfair = |node| !self.runs.pass_through(node);
        let count = self.structure.graph.nodes().filter(|&node| is_unfair(node)).count();
        let nearest = self.structure.path_to(is_unfair)?.filter(|_| self.runs.exist());
        Ok(nearest.map(|path| {
            let (states, depth) = (self.structure.graph.len(), path.steps.len());
            format!("{count} of {states} states have no fair run, so LTL says nothing of them; the first is at depth {depth}")
        }))
    }

    /// How a property fails, if it does. If it holds for want of a premise, that is a warning.
    pub(super) fn check_one(
        &self,
        property: &Liveness,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Violation>, Limit> {
        let description = self.structure.description;
        let parameters = parameters(description, &property.claim);
        let violation = |params, message: &str, witness| Violation {
            kind: FailureKind::Liveness,
            name: property.name.clone(),
            line: property.line,
            params,
            message: message.to_owned(),
            witness,
        };
        let message = match property.claim {
            Claim::Ltl(_) if !self.runs.exist() => {
                return Ok(Some(violation(
                    Vec::new(),
                    "no run is fair, so the property would hold whatever it said",
                    None,
                )));
            }
            Claim::Ltl(_) => "a fair run breaks the property",
            Claim::CanGetTo { .. } => "the goal cannot be reached from the last state",
        };
        let results = self.results(&property.claim, instances(parameters));
        if let Some((instance, witness)) = results.failure {
            return Ok(Some(violation(description.arguments(parameters, instance), message, Some(witness))));
        }
        results.limit.map_or(Ok(()), Err)?;
        if let Some(&first) = results.vacuous.iter().min() {
            let others = match results.vacuous.len() {
                1 => String::new(),
                count => {
                    format!(", here and in {} more of its {} instances", count - 1, instances(parameters))
                }
            };
            let instance = arguments(&description.arguments(parameters, first));
            warnings.push(format!("{}{instance} has a premise that never held{others}", title(property)));
        }
        Ok(None)
    }

    fn results(&self, claim: &Claim, instances: u32) -> Results {
        let (queue, results) = (Queue::new(0..instances as usize, 1), Mutex::new(Results::default()));
        let results_so_far = || results.lock().expect("nothing panics with the lock");
        let premises = premises(claim);
        let check_one = |instance: u32| -> Result<(), Limit> {
            if let Some(witness) = self.counterexample(claim, instance)? {
                let rank = |(instance, witness): &(u32, Witness)| (witness.steps.len(), *instance);
                let failure = &mut results_so_far().failure;
                *failure = failure.take().into_iter().chain([(instance, witness)]).min_by_key(rank);
            } else if !self.all_met(claim, &premises, instance)? {
                results_so_far().vacuous.push(instance);
            }
            Ok(())
        };
        let useful = (instances as usize)
            .min(self.structure.graph.len().saturating_mul(instances as usize) / NODES_PER_THREAD);
        self.structure.pool.broadcast(useful, &|| {
            if let Err(limit) =
                std::iter::from_fn(|| queue.take()).try_for_each(|piece| check_one(piece.start as u32))
            {
                results_so_far().limit = Some(limit);
            }
        });
        std::mem::take(&mut results_so_far())
    }

    fn counterexample(&self, claim: &Claim, instance: u32) -> Result<Option<Witness>, Limit> {
        let truth = |atom| self.structure.truth(atom, instance);
        match claim {
            &Claim::CanGetTo { from, to } => self.structure.path_to_stranded(from.map(truth), truth(to)),
            Claim::Ltl(formula) => self.runs.find(&Normal::new(formula, false), instance),
        }
    }

    /// Whether each premise holds on some run that counts.
    fn all_met(&self, claim: &Claim, premises: &[Ltl], instance: u32) -> Result<bool, Limit> {
        let counts = |node| matches!(claim, Claim::CanGetTo { .. }) || self.runs.pass_through(node);
        premises.iter().try_fold(true, |met, premise| match awaited_atom(premise) {
            _ if !met => Ok(false),
            Some(atom) => {
                let truth = self.structure.truth(atom, instance);
                Ok(self.structure.graph.nodes().any(|node| truth.has(node) && counts(node)))
            }
            None => self.runs.any(&Normal::new(premise, true), instance),
        })
    }
}
