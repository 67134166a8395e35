//! Reachability, LTL and formulas, on the set of all reachable states.

mod cycles;
mod evidence;
mod ltl;
mod mu;
mod product;
mod structure;

use super::reach::Search;
use super::space::{Direction, Set};
use super::witness::Witness;
use crate::context::Context;
use crate::description::{Claim, Ltl};
use crate::temporal::normal::{Normal, premises};
use crate::temporal::schema::{has_ltl, instances, parameters, slot};
use crate::temporal::wording;
use crate::{Limit, Report};
use ltl::FairRuns;
use mu::Solution;
use structure::Structure;

/// What a violation is of, by position. Among equally short ones, the least is reported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Broken {
    Property { property: usize, instance: u32 },
    Check(usize),
}

struct Checks<'c, 's, 'a> {
    structure: Structure<'s, 'a>,
    report: &'c mut Report,
    /// The violation with the fewest steps so far. It has no witness if no one run shows it.
    least: Option<(Broken, Option<Witness>)>,
}

/// Checks every temporal property. A failure that was found stands, even if a limit cuts the other checks short.
pub(super) fn check(
    search: &mut Search,
    starts: Set,
    context: &Context,
    report: &mut Report,
) -> Result<(), Limit> {
    let mut checks = Checks { structure: Structure::new(search, starts)?, report, least: None };
    let ending = checks.liveness().and_then(|()| checks.formulas());
    if let Some((broken, witness)) = checks.least {
        let trace = witness.map(|witness| witness.replay(&search.system.space, context).trace);
        let description = &context.system.description;
        report.failure = Some(match (broken, trace) {
            (Broken::Check(check), trace) => {
                wording::broken_check(description, &description.checks[check], trace)
            }
            (Broken::Property { property, instance }, Some(trace)) => {
                wording::broken_property(context, &description.liveness[property], instance, trace)
            }
            (Broken::Property { property, .. }, None) => {
                wording::no_fair_run(description, &description.liveness[property])
            }
        });
    }
    ending
}

impl Checks<'_, '_, '_> {
    fn note(&mut self, broken: Broken, witness: Option<Witness>) {
        let rank = |(broken, witness): &(Broken, Option<Witness>)| {
            (witness.as_ref().map_or(usize::MAX, |witness| witness.steps.len()), *broken)
        };
        self.least = self.least.take().into_iter().chain([(broken, witness)]).min_by_key(rank);
    }

    fn liveness(&mut self) -> Result<(), Limit> {
        let description = self.structure.description;
        let runs = has_ltl(description).then(|| self.fair_runs()).transpose()?;
        for (position, property) in description.liveness.iter().enumerate() {
            let instances = instances(parameters(description, &property.claim));
            match (&property.claim, &runs) {
                (&Claim::CanGetTo { from, to }, _) => {
                    (0..instances)
                        .try_for_each(|instance| self.reachability(position, instance, from, to))?;
                    let ever_true = &self.structure.search.learner.ever_true;
                    self.report.warnings.extend(wording::unasked_goal(description, property, ever_true));
                }
                (Claim::Ltl(formula), Some(runs)) if !runs.viable.is_empty() => {
                    self.ltl(runs, position, instances, formula)?
                }
                _ => self.note(Broken::Property { property: position, instance: 0 }, None),
            }
        }
        Ok(())
    }

    fn reachability(
        &mut self,
        property: usize,
        instance: u32,
        from: Option<usize>,
        to: usize,
    ) -> Result<(), Limit> {
        let structure = &mut self.structure;
        let (description, reachable) = (structure.description, structure.reachable.clone());
        let (goal, steps) = (structure.truth(slot(description, to, instance))?, structure.all_steps.relation);
        let asking =
            from.map_or(Ok(reachable.clone()), |from| structure.truth(slot(description, from, instance)))?;
        let can_get_there = structure.space().closure(Direction::Backward, &goal, steps, &reachable)?;
        let stranded = structure.space().difference(&asking, &can_get_there)?;
        if let witness @ Some(_) = structure.path_to(&stranded)? {
            self.note(Broken::Property { property, instance }, witness);
        }
        Ok(())
    }

    /// Works out what is fair, and warns if there are fair runs but some state has none.
    fn fair_runs(&mut self) -> Result<FairRuns, Limit> {
        let (runs, structure) = (FairRuns::new(&mut self.structure)?, &mut self.structure);
        let unfair = structure.complement(&runs.viable)?;
        if !runs.viable.is_empty()
            && let Some(nearest) = structure.path_to(&unfair)?
        {
            let (count, of) = (
                structure.space().count(&unfair)?,
                structure.search.system.space.count(&structure.reachable)?,
            );
            self.report.warnings.push(wording::states_with_no_fair_run(count, of, nearest.steps.len()));
        }
        Ok(runs)
    }

    fn ltl(&mut self, runs: &FairRuns, property: usize, instances: u32, formula: &Ltl) -> Result<(), Limit> {
        let (description, mut holds) = (self.structure.description, true);
        let ways_to_fail = Normal::new(formula, false).alternatives();
        for instance in 0..instances {
            for way in &ways_to_fail {
                if let witness @ Some(_) = runs.find(&mut self.structure, way, instance)? {
                    self.note(Broken::Property { property, instance }, witness);
                    holds = false;
                }
            }
        }
        let (property, mut vacuous) = (&description.liveness[property], Vec::new());
        let premises = premises(&property.claim);
        for instance in (0..instances).filter(|_| holds) {
            for premise in &premises {
                if !runs.any(&mut self.structure, premise, instance)? {
                    vacuous.push(instance);
                    break;
                }
            }
        }
        self.report.warnings.extend(wording::vacuous_property(description, property, &vacuous));
        Ok(())
    }

    fn formulas(&mut self) -> Result<(), Limit> {
        let (solution, description) = (Solution::new(&mut self.structure)?, self.structure.description);
        let mut is_ever = |equation, value| {
            let Structure { search, starts, .. } = &mut self.structure;
            Ok(!search.system.space.intersection(starts, solution.states(equation, value))?.is_empty())
        };
        for (position, equation) in description.equations.iter().enumerate() {
            self.report.formulas.push((equation.name.clone(), !is_ever(position, false)?));
        }
        let broken = description.checks.iter().map(|check| is_ever(check.equation, !check.expected));
        for (position, is_broken) in broken.collect::<Result<Vec<bool>, Limit>>()?.into_iter().enumerate() {
            if is_broken {
                let check = &description.checks[position];
                // It is broken even if there is no time to say why.
                self.note(Broken::Check(position), None);
                let witness = solution.explain(&mut self.structure, check.equation, !check.expected)?;
                self.note(Broken::Check(position), witness);
            }
        }
        Ok(())
    }
}
