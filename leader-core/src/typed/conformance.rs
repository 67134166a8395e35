//! Model-based testing: runs of the model, applied to real code.

use std::collections::HashSet;

use super::coverage::{Route, ShortestPaths};
use super::script::Script;
use super::{Divergence, Implementation, Mismatch, Run, StepError, Tested, Typed};
use crate::simulation::random::{Odds, Random, draw};
use crate::{Checker, Deadlock, Limit, Step, Symmetry, Trace};

/// Applies runs of a model to an [`Implementation`], and compares the two after every step.
/// It also offers the instances whose guards are false, and the system must stay as it was.
///
/// ```
/// use leader_core::typed::{Conformance, Implementation};
///
/// leader_core::rules! {
///     mod dial;
///     var n: 0 .. 3;
///     startstate n := 0; end;
///     rule "up" n := (n + 1) % 4; end;
///     rule "down" n := (n + 3) % 4; end;
/// }
///
/// struct Dial(usize);
///
/// impl Implementation<dial::Model> for Dial {
///     fn apply(&mut self, rule: dial::Rule) {
///         self.0 = match rule {
///             dial::Rule::Up => (self.0 + 1) % 4,
///             dial::Rule::Down => self.0.saturating_sub(1), // should wrap
///         };
///     }
///
///     fn compare(&self, state: &dial::State) -> Result<(), String> {
///         if self.0 == state.n { Ok(()) } else { Err(format!("the dial shows {}", self.0)) }
///     }
/// }
///
/// let mismatch = Conformance::new(dial::Model, |start| Dial(start.n)).every_transition().unwrap_err();
/// assert_eq!(mismatch.divergence().unwrap().trace.rules(dial::Model), [dial::Rule::Down]);
/// ```
pub struct Conformance<M, F> {
    model: M,
    build: F,
    offers_disabled: bool,
}

impl<M: Typed, I: Implementation<M>, F: Fn(&M::State) -> I> Conformance<M, F> {
    /// Each run begins with the system that `build` makes for its start state.
    pub fn new(model: M, build: F) -> Self {
        Conformance { model, build, offers_disabled: true }
    }

    /// Offers no instance that the model disables. A guard that the system lacks then goes unnoticed.
    #[must_use]
    pub fn enabled_only(self) -> Self {
        Conformance { offers_disabled: false, ..self }
    }

    /// Applies one run, such as a counterexample, and gives the system as it then is. A last step
    /// that failed in the model is not applied, and no disabled instance is offered.
    ///
    /// # Panics
    /// If the trace is of another model.
    #[track_caller]
    pub fn replay(&self, trace: &Trace) -> Result<I, Mismatch> {
        if trace.steps.first().is_none_or(|start| start.failed) {
            return Err(StepError::NoStart.into());
        }
        trace.description_of(&self.model);
        Ok(Script { trace, offers: Vec::new() }.play(&self.build)?.0)
    }

    /// Applies `runs` random runs of up to `steps` steps, which follow from `seed` alone. A
    /// divergence is shortened, and the shortest of all is reported.
    pub fn random(&self, seed: u64, runs: u64, steps: usize) -> Result<Tested, Mismatch> {
        let starts = Run::starts(&self.model)?;
        let (mut tested, mut shortest) = (Tested::default(), None::<Divergence>);
        for number in 0..runs {
            let Some(most) = shortest.as_ref().map_or(Some(steps), |it| it.len().checked_sub(1)) else {
                break;
            };
            let run = random_run(&starts, draw(seed, number), most)?;
            if let Some(divergence) = tested.count(&run, self.test(&run, |_, _| true)?) {
                let divergence = self.shorten(&starts, divergence)?;
                shortest = shortest.into_iter().chain([divergence]).min_by_key(Divergence::len);
            }
        }
        shortest.map_or(Ok(tested), |divergence| Err(divergence.into()))
    }

    /// Applies a set of runs that takes every transition of the model, which must have no safety
    /// failure, and offers each state's disabled instances once. Where a divergence depends only on its transition, none is shorter than the one
    /// reported.
    pub fn every_transition(&self) -> Result<Tested, Mismatch> {
        let report =
            Checker::new(&self.model).deadlock(Deadlock::Off).symmetry(Symmetry::Off).keep_graph(true).run();
        let Some(graph) = report.graph() else {
            let limit = StepError::Incomplete(report.incomplete.unwrap_or(Limit::Memory));
            return Err(report.failure.map_or(limit, |failure| StepError::Failed(failure.into())).into());
        };
        let starts = Run::starts(&self.model)?;
        let follow = |Route { start, choices }| {
            let state = &graph.starts[start as usize];
            let run = starts.iter().find(|run| run.trace().steps[0].state == *state);
            let mut run = run.ok_or(StepError::NoStart)?.clone();
            for choice in choices {
                run.take(run.steps()?.swap_remove(choice));
            }
            Ok::<_, StepError>(run)
        };
        let (paths, mut tested, mut visited) = (ShortestPaths::new(graph), Tested::default(), HashSet::new());
        for tour in paths.tours() {
            let run = follow(tour)?;
            let outcome = self.test(&run, |_, state| visited.insert(state.to_vec()))?;
            let Some(mut shortest) = tested.count(&run, outcome) else { continue };
            visited.clear();
            for route in paths.direct_routes() {
                if route.choices.len() >= shortest.len() {
                    break;
                }
                let (run, last) = (follow(route)?, shortest.len() - 1);
                let is_new_end = |at, state: &[u64]| {
                    at == run.trace().len() && at < last && visited.insert(state.to_vec())
                };
                shortest = self.test(&run, is_new_end)?.err().unwrap_or(shortest);
            }
            return Err(self.shorten(&starts, shortest)?.into());
        }
        Ok(tested)
    }

    /// Plays a run, offers disabled instances at the positions and states that are `wanted`, and
    /// counts those that were refused.
    fn test(
        &self,
        run: &Run<'_, M>,
        mut wanted: impl FnMut(usize, &[u64]) -> bool,
    ) -> Result<Result<u64, Divergence>, StepError> {
        let offers = run.trace().steps.iter().enumerate().map(|(position, Step { state, .. })| {
            if self.offers_disabled && wanted(position, state) { run.refused(state) } else { Ok(Vec::new()) }
        });
        let script = Script { trace: run.trace(), offers: offers.collect::<Result<_, _>>()? };
        Ok(script.play(&self.build).map(|(_, refusals)| refusals).map_err(|divergence| {
            if script.offers.iter().all(Vec::is_empty) { divergence } else { self.isolate(divergence) }
        }))
    }

    /// The same divergence with no offer but its last, unless it needs the others.
    fn isolate(&self, divergence: Divergence) -> Divergence {
        let mut offers = vec![Vec::new(); divergence.trace.len()];
        offers.push(divergence.offered.iter().map(|offered| offered.0.clone()).collect());
        let alone = Script { trace: &divergence.trace, offers }.play(&self.build).err();
        alone.unwrap_or(Divergence { needs_earlier_offers: true, ..divergence })
    }

    /// Leaves out each step in turn, with the later ones that need it, while the run still diverges.
    fn shorten(&self, starts: &[Run<'_, M>], mut divergence: Divergence) -> Result<Divergence, StepError> {
        for left_out in (1..divergence.len()).rev() {
            let Some(run) = without(starts, &divergence.trace, left_out) else { continue };
            let is_needed = |at| {
                divergence.needs_earlier_offers || divergence.offered.is_some() && at == run.trace().len()
            };
            divergence = self.test(&run, |at, _| is_needed(at))?.err().unwrap_or(divergence);
        }
        Ok(divergence)
    }
}

impl Tested {
    /// Counts a run, and gives its divergence if it has one.
    fn count<M: Typed>(&mut self, run: &Run<'_, M>, outcome: Result<u64, Divergence>) -> Option<Divergence> {
        self.runs += 1;
        self.steps += run.trace().len() as u64;
        outcome.map(|refusals| self.refusals += refusals).err()
    }
}

/// A run that makes its choices as a simulation does.
fn random_run<'m, M: Typed>(starts: &[Run<'m, M>], seed: u64, steps: usize) -> Result<Run<'m, M>, StepError> {
    let mut random = Random::new(seed);
    let mut run = starts[random.below(starts.len())].clone();
    let mut odds = Odds::new(random.bits());
    for _ in 0..steps {
        let Some(step) = run.steps()?.into_iter().min_by_key(|step| odds.ticket(step.origin, 0)) else {
            break;
        };
        odds.advance();
        run.take(step);
    }
    Ok(run)
}

/// The steps of a trace but one, as far as each is enabled in its turn.
fn without<'m, M: Typed>(starts: &[Run<'m, M>], trace: &Trace, left_out: usize) -> Option<Run<'m, M>> {
    let mut run = starts.iter().find(|run| run.trace().steps[0] == trace.steps[0])?.clone();
    let (before, after) = (trace.steps.get(1..left_out)?, trace.steps.get(left_out + 1..)?);
    before.iter().for_each(|step| run.take(step.clone()));
    for wanted in after {
        let wanted = run.rule(wanted);
        if let Some(step) = run.steps().ok()?.into_iter().find(|step| run.rule(step) == wanted) {
            run.take(step);
        }
    }
    Some(run)
}
