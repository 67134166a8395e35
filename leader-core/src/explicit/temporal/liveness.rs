//! Checks each instance of an LTL property.

use std::sync::Mutex;

use super::ltl::FairRuns;
use super::{Structure, Violation, Witness};
use crate::Limit;
use crate::description::Ltl;
use crate::pool::Queue;
use crate::temporal::normal::{Normal, premises};
use crate::temporal::schema::{instances, parameters};
use crate::temporal::wording;

/// So many nodes, over all tasks, are worth another thread.
const NODES_PER_THREAD: usize = 1 << 14;

/// Checks a description's LTL properties.
pub(super) struct LtlChecker<'a> {
    structure: &'a Structure<'a>,
    runs: FairRuns<'a>,
}

impl<'a> LtlChecker<'a> {
    pub(super) fn new(structure: &'a Structure<'a>) -> Result<Self, Limit> {
        Ok(LtlChecker { structure, runs: FairRuns::new(structure)? })
    }

    /// A warning, if there are fair runs but some state has none.
    pub(super) fn fairness_warning(&self) -> Result<Option<String>, Limit> {
        let (graph, is_unfair) = (self.structure.graph, |node| !self.runs.pass_through(node));
        let count = graph.nodes().filter(|&node| is_unfair(node)).count();
        let depth = if count > 0 && self.runs.exist() { self.structure.depth_of(is_unfair)? } else { None };
        Ok(depth.map(|depth| wording::states_with_no_fair_run(count, graph.len(), depth)))
    }

    /// How the property at this position fails, if it does. If it holds for want of a premise, that
    /// is a warning.
    pub(super) fn check(
        &self,
        position: usize,
        formula: &Ltl,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Violation>, Limit> {
        if !self.runs.exist() {
            return Ok(Some(Violation::NoFairRun { property: position }));
        }
        let description = self.structure.description;
        let property = &description.liveness[position];
        let instances = instances(parameters(description, &property.claim)) as usize;

        let (ways_to_fail, mut shortest) = (Normal::new(formula, false).alternatives(), None);
        let ending = self.for_each_task(
            instances * ways_to_fail.len(),
            |task| {
                self.runs.find(&ways_to_fail[task % ways_to_fail.len()], (task / ways_to_fail.len()) as u32)
            },
            |task, witness| {
                let rank = |(task, witness): &(usize, Witness)| (witness.steps.len(), *task);
                shortest = shortest.take().into_iter().chain([(task, witness)]).min_by_key(rank);
            },
        );
        if let Some((task, witness)) = shortest {
            let instance = (task / ways_to_fail.len()) as u32;
            return Ok(Some(Violation::Lasso { property: position, instance, witness }));
        }
        ending?;

        let (premises, mut vacuous) = (premises(&property.claim), Vec::new());
        self.for_each_task(
            if premises.is_empty() { 0 } else { instances },
            |instance| Ok((!self.all_met(&premises, instance as u32)?).then_some(())),
            |instance, ()| vacuous.push(instance as u32),
        )?;
        warnings.extend(wording::vacuous_property(description, property, &vacuous));
        Ok(None)
    }

    /// Does tasks that each take time linear in the graph, and has `keep` take what they find.
    fn for_each_task<T>(
        &self,
        tasks: usize,
        work: impl Fn(usize) -> Result<Option<T>, Limit> + Sync,
        keep: impl FnMut(usize, T) + Send,
    ) -> Result<(), Limit> {
        let (queue, shared) = (Queue::new(0..tasks, 1), Mutex::new((keep, Ok(()))));
        let lock = || shared.lock().expect("nothing panics with the lock");
        let useful = tasks.min(self.structure.graph.len().saturating_mul(tasks) / NODES_PER_THREAD);
        self.structure.pool.broadcast(useful, &|| {
            while let Some(task) = queue.take().map(|piece| piece.start) {
                match work(task) {
                    Ok(None) => {}
                    Ok(Some(found)) => lock().0(task, found),
                    Err(limit) => return lock().1 = Err(limit),
                }
            }
        });
        lock().1
    }

    /// Whether each premise holds on some fair run.
    fn all_met(&self, premises: &[Normal], instance: u32) -> Result<bool, Limit> {
        self.structure.budget.interrupted()?;
        premises.iter().try_fold(true, |met, premise| match premise.awaited_atom() {
            _ if !met => Ok(false),
            Some(atom) => {
                let truth = self.structure.truth(atom, instance);
                Ok(self.structure.graph.nodes().any(|node| truth.has(node) && self.runs.pass_through(node)))
            }
            None => self.runs.any(premise, instance),
        })
    }
}
