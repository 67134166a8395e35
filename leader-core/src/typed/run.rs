//! Stepping through a model by hand.

use std::fmt::{self, Debug, Display, Formatter};
use std::rc::Rc;

use super::Typed;
use super::support::{Variables, instance};
use crate::engine::no_state;
use crate::kernel::{Fault, Origin, REFUSED, Tasks};
use crate::model::System;
use crate::pool::ThreadPool;
use crate::replay::Replay;
use crate::runner::{Problem, Runner};
use crate::{Failure, Limit, Step, Trace};

/// A run of a model that is made by hand, one rule at a time. Clone it to try two ways on.
///
/// ```
/// use leader_core::typed::{Run, StepError};
///
/// leader_core::rules! {
///     mod door;
///     var open: boolean;
///     startstate open := false; end;
///     rule "push" !open ==> open := true; end;
///     rule "pull" open ==> open := false; end;
/// }
///
/// let mut run = Run::start(&door::Model)?;
/// assert_eq!(run.enabled()?, [door::Rule::Push]);
/// assert!(run.fire(door::Rule::Push)?.open);
/// assert!(matches!(run.fire(door::Rule::Push), Err(StepError::Disabled(_))));
/// assert_eq!(run.trace().len(), 1);
/// # Ok::<(), StepError>(())
/// ```
pub struct Run<'m, M: Typed> {
    system: Rc<System<'m>>,
    trace: Trace,
    state: M::State,
}

/// Why a [`Run`] cannot go on. It shows the same under `Debug` as under `Display`.
#[derive(Clone)]
#[non_exhaustive]
pub enum StepError {
    /// The rule, shown here, is not enabled, or an assumption drops the state that it leads to.
    Disabled(String),
    /// The run to follow has no start state.
    NoStart,
    /// The model fails.
    Failed(Box<Failure>),
    /// The checker reached a limit.
    Incomplete(Limit),
}

impl<'m, M: Typed> Run<'m, M> {
    /// A run from the model's first start state.
    pub fn start(model: &'m M) -> Result<Self, StepError> {
        Ok(Self::starts(model)?.swap_remove(0))
    }

    /// A run from each instance of each `startstate`, in the model's order. A model with none fails.
    pub fn starts(model: &'m M) -> Result<Vec<Self>, StepError> {
        let system = Rc::new(model.define().into_system());
        let empty = Trace::empty(&system.description);
        let begin = |step: Step| Run {
            system: system.clone(),
            state: Variables::read(system.description.read_state(&step.state)),
            trace: Trace::of(&system.description, [step]),
        };
        match attempt(&system, &empty, Tasks::START, Problem::Step)? {
            steps if steps.is_empty() => Err(StepError::Failed(Box::new(no_state(&system.description)))),
            steps => Ok(steps.into_iter().map(begin).collect()),
        }
    }

    /// The state that the run has reached.
    pub fn state(&self) -> &M::State {
        &self.state
    }

    /// The run so far.
    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    /// The rules that can fire now, in the model's order. It is an error if any rule fails here.
    pub fn enabled(&self) -> Result<Vec<M::Rule>, StepError> {
        Ok(self.steps()?.iter().map(|step| self.rule(step)).collect())
    }

    /// Fires a rule, and gives the new state. An error leaves the run as it was, and it is an error
    /// if any rule fails here. Invariants are left to [`check`](Self::check).
    pub fn fire(&mut self, rule: M::Rule) -> Result<&M::State, StepError> {
        let step = self.steps()?.into_iter().find(|step| self.rule(step) == rule);
        self.take(step.ok_or_else(|| StepError::Disabled(format!("{rule:?}")))?);
        Ok(&self.state)
    }

    /// Checks the model's invariants in the current state.
    pub fn check(&self) -> Result<(), StepError> {
        attempt(&self.system, &self.trace, Tasks::INSPECT, Problem::Inspection).map(drop)
    }

    /// The steps that can come next, in the order of their rules and instances.
    pub(super) fn steps(&self) -> Result<Vec<Step>, StepError> {
        attempt(&self.system, &self.trace, Tasks::FIRE | Tasks::SELF_LOOPS, Problem::Step)
    }

    /// The instances whose guards are false in some state.
    pub(super) fn refused(&self, state: &[u64]) -> Result<Vec<Step>, StepError> {
        let (system, description) = (&*self.system, &self.system.description);
        let refused = with_stack(system, || steps(system, state, Tasks::FIRE | Tasks::REFUSALS))?;
        let mut refused = refused.expect("a search for refusals passes over faults");
        refused.retain(|step| instance::<M::Rule>(description, &description.rules, step).is_some());
        refused.dedup_by(|one, other| self.rule(one) == self.rule(other));
        Ok(refused)
    }

    pub(super) fn system(&self) -> &System<'m> {
        &self.system
    }

    pub(super) fn rule(&self, step: &Step) -> M::Rule {
        let description = &self.system.description;
        instance(description, &description.rules, step).expect("a step that ends has noted its items")
    }

    pub(super) fn take(&mut self, step: Step) {
        self.state = Variables::read(self.system.description.read_state(&step.state));
        self.trace.steps.push(step);
    }
}

/// Does `tasks` at the end of a trace, and gives the entries that could be added to it.
fn attempt(
    system: &System,
    trace: &Trace,
    tasks: Tasks,
    problem: fn(Fault) -> Problem,
) -> Result<Vec<Step>, StepError> {
    let state = if trace.steps.is_empty() { Vec::new() } else { trace.steps.state(trace.len()) };
    match with_stack(system, || steps(system, &state, tasks))? {
        Ok(steps) => Ok(steps),
        Err(fault) => {
            let failure = with_stack(system, || Replay::after(system, trace.clone()).fail(problem(fault)))?;
            Err(StepError::Failed(Box::new(failure)))
        }
    }
}

/// The steps from a state, in the order of their rules and instances.
pub(super) fn successors(system: &System, state: &[u64]) -> Result<Result<Vec<Step>, Fault>, StepError> {
    with_stack(system, || steps(system, state, Tasks::FIRE | Tasks::SELF_LOOPS))
}

fn with_stack<T: Send>(system: &System, work: impl FnOnce() -> T + Send) -> Result<T, StepError> {
    ThreadPool::new(1, system.description.stack_bytes)
        .with_stack(work)
        .ok_or(StepError::Incomplete(Limit::Memory))
}

/// The steps that `tasks` give. For refusals, those are the refused instances, and have no state.
fn steps(system: &System, state: &[u64], tasks: Tasks) -> Result<Vec<Step>, Fault> {
    let description = &system.description;
    let (mut runner, mut found) = (Runner::new(system, None), Vec::new());
    let outcome = runner.run(tasks | Tasks::NOTES, state, &mut |states, origins| {
        found
            .extend(origins.iter().copied().zip(states.chunks_exact(description.words).map(<[u64]>::to_vec)));
    });
    outcome.fault.map_or(Ok(()), Err)?;
    let (refusals, mut notes): (Vec<_>, Vec<_>) = runner.notes.iter().partition(|raw| raw.note == REFUSED);
    if tasks.has(Tasks::REFUSALS) {
        found = refusals.iter().map(|raw| (raw.origin, Vec::new())).collect();
    }
    found.sort();
    notes.sort_by_key(|raw| raw.origin);
    let rules = if tasks.has(Tasks::START) { &description.starts } else { &description.rules };
    let step = |(origin, state): (Origin, Vec<u64>)| {
        let own = notes[notes.partition_point(|raw| raw.origin < origin)..].iter();
        let own = own.take_while(|raw| raw.origin == origin).map(|raw| (raw.note, &raw.value[..]));
        Step {
            origin,
            state,
            ..Step::new(description, &rules[origin.rule() as usize], origin.instance(), own)
        }
    };
    Ok(found.into_iter().map(step).collect())
}

impl<M: Typed> Clone for Run<'_, M> {
    fn clone(&self) -> Self {
        Run { system: self.system.clone(), trace: self.trace.clone(), state: self.state.clone() }
    }
}

impl<M: Typed> Debug for Run<'_, M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("steps", &self.trace.len()).field("state", &self.state).finish()
    }
}

impl Display for StepError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            StepError::Disabled(rule) => write!(f, "{rule} is not enabled"),
            StepError::NoStart => f.write_str("the run has no start state"),
            StepError::Failed(failure) => write!(f, "the model fails\n\n{failure}"),
            StepError::Incomplete(limit) => Display::fmt(limit, f),
        }
    }
}

// `unwrap` and `?` in a test print `Debug`, and a trace is unreadable as a derived one.
impl Debug for StepError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for StepError {}
