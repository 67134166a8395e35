//! Model-based testing: runs of the model, applied to real code.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::coverage::{Route, ShortestPaths};
use super::{Divergence, Mismatch, Run, StepError, Tested, Typed};
use crate::model::panic_text;
use crate::simulation::random::{Odds, Random, draw};
use crate::{Checker, Deadlock, Limit, Symmetry, Trace};

/// Real code that should do what the model `M` does. A panic in either method is a divergence.
pub trait Implementation<M: Typed> {
    /// Does what the rule stands for.
    fn apply(&mut self, rule: M::Rule);

    /// Says how the system differs from the model's state, if it does.
    fn compare(&self, state: &M::State) -> Result<(), String>;
}

/// Applies runs of a model to an [`Implementation`], and compares the two after every step.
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
}

impl<M: Typed, I: Implementation<M>, F: Fn(&M::State) -> I> Conformance<M, F> {
    /// Each run begins with the system that `build` makes for its start state.
    pub fn new(model: M, build: F) -> Self {
        Conformance { model, build }
    }

    /// Applies one run, such as a counterexample, and gives the system as it then is. A last step
    /// that failed in the model is not applied.
    ///
    /// # Panics
    /// If the trace is of another model.
    #[track_caller]
    pub fn replay(&self, trace: &Trace) -> Result<I, Mismatch> {
        if trace.steps.first().is_none_or(|start| start.failed) {
            return Err(StepError::NoStart.into());
        }
        Ok(self.test(trace)?)
    }

    /// Applies `runs` random runs of up to `steps` steps, which follow from `seed` alone. A
    /// divergence is shortened, and the shortest of all is reported.
    pub fn random(&self, seed: u64, runs: u64, steps: usize) -> Result<Tested, Mismatch> {
        let starts = Run::starts(&self.model)?;
        let (mut tested, mut shortest) = (Tested::default(), None::<Divergence>);
        for number in 0..runs {
            let Some(most) = shortest.as_ref().map_or(Some(steps), |it| it.trace.len().checked_sub(1)) else {
                break;
            };
            let run = wander(&starts, draw(seed, number), most)?;
            tested.count(run.trace());
            if let Err(divergence) = self.test(run.trace()) {
                shortest = Some(self.shorten(&starts, divergence));
            }
        }
        shortest.map_or(Ok(tested), |divergence| Err(divergence.into()))
    }

    /// Applies a set of runs that takes every transition of the model, which must have no safety
    /// failure. Where a divergence depends only on its transition, none is shorter than the one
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
        let (paths, mut tested) = (ShortestPaths::new(graph), Tested::default());
        for tour in paths.tours() {
            let run = follow(tour)?;
            tested.count(run.trace());
            let Err(divergence) = self.test(run.trace()) else { continue };
            for route in
                paths.direct_routes().take_while(|route| route.choices.len() < divergence.trace.len())
            {
                self.test(follow(route)?.trace())?;
            }
            return Err(self.shorten(&starts, divergence).into());
        }
        Ok(tested)
    }

    #[track_caller]
    fn test(&self, trace: &Trace) -> Result<I, Divergence> {
        let (rules, states) = (trace.rules(&self.model), trace.states(&self.model));
        let steps = trace.steps.iter().skip(1).take_while(|step| !step.failed).count();
        let mut reached = 0;
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let mut system = (self.build)(&states[0]);
            system.compare(&states[0])?;
            for rule in rules.into_iter().take(steps) {
                reached += 1;
                system.apply(rule);
                system.compare(&states[reached])?;
            }
            Ok(system)
        }));
        let outcome =
            outcome.unwrap_or_else(|payload| Err(format!("it panicked: {}", panic_text(&*payload))));
        outcome.map_err(|message| {
            let steps = trace.steps[..=reached].to_vec();
            Divergence { trace: Trace::of(&trace.description, steps), message }
        })
    }

    /// Leaves out each step in turn, with the later ones that need it, while the run still diverges.
    fn shorten(&self, starts: &[Run<'_, M>], mut divergence: Divergence) -> Divergence {
        for left_out in (1..divergence.trace.len()).rev() {
            let run = without(starts, &divergence.trace, left_out);
            if let Some(shorter) = run.and_then(|run| self.test(run.trace()).err()) {
                divergence = shorter;
            }
        }
        divergence
    }
}

impl Tested {
    fn count(&mut self, trace: &Trace) {
        self.runs += 1;
        self.steps += trace.len() as u64;
    }
}

/// A run that makes its choices as a simulation does.
fn wander<'m, M: Typed>(starts: &[Run<'m, M>], seed: u64, steps: usize) -> Result<Run<'m, M>, StepError> {
    let mut random = Random::new(seed);
    let mut run = starts.get(random.below(starts.len())).ok_or(StepError::NoStart)?.clone();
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
