//! Whether a model allows what a real run logged.
//!
//! An event may fit several steps, so the check follows every state that the log so far can have
//! led to, and closes that set under the steps that are not logged.

use std::collections::HashSet;
use std::fmt::{self, Debug, Display, Formatter};
use std::rc::Rc;
use std::time::Duration;

use super::run::successors;
use super::support::Variables;
use super::{Run, StepError, Typed};
use crate::budget::{Budget, Reservation};
use crate::kernel::Origin;
use crate::{Checker, Limit, Trace};

type Test<'a, T> = Box<dyn Fn(&T) -> bool + 'a>;

/// Holds the log of a real run to a model.
///
/// ```
/// use leader_core::typed::LogCheck;
///
/// leader_core::rules! {
///     mod purse;
///     var coins: 0 .. 9;
///     startstate coins := 4; end;
///     ruleset price: 2 .. 3 do rule "pay" coins >= price ==> coins := coins - price; end; end;
/// }
///
/// // Each event is a payment, whose price the log may have lost.
/// let fits = |paid: &Option<usize>, &purse::Rule::Pay { price }: &purse::Rule, _: &purse::State| {
///     paid.is_none_or(|paid| paid == price)
/// };
/// let check = LogCheck::new(purse::Model);
/// assert_eq!(check.run([None, Some(2)], fits).unwrap().states(purse::Model)[1].coins, 2);
/// assert_eq!(check.run([None, Some(3)], fits).unwrap_err().event(), Some(1));
/// ```
#[must_use = "a check does nothing until it is run"]
pub struct LogCheck<'a, M: Typed> {
    /// Holds the model and the limits.
    checker: Checker<M>,
    is_start: Test<'a, M::State>,
    is_unlogged: Test<'a, M::Rule>,
}

/// Why a log did not pass. It shows the same under `Debug` as under `Display`.
#[derive(Clone)]
#[non_exhaustive]
pub enum LogError {
    /// The model allows the events before this one, and no run that goes on with it.
    #[non_exhaustive]
    Rejected {
        /// The event's position in the log, from 0.
        event: usize,
        /// One of the runs that fit the events before it.
        trace: Box<Trace>,
        /// The rules that are enabled at the end of that run.
        enabled: Vec<String>,
    },
    /// The model fails on a run that fits the log, no start state fits, or a limit was reached.
    Model(StepError),
}

/// A state that some events can have led to.
struct Node {
    /// For a start state, its own position, which is also that of its run.
    parent: usize,
    origin: Origin,
    state: Rc<[u64]>,
}

/// The nodes for each number of events, one layer after another.
struct Layers {
    nodes: Vec<Node>,
    reservation: Reservation,
}

/// The nodes for one number of events.
#[derive(Default)]
struct Layer {
    members: Vec<usize>,
    states: HashSet<Rc<[u64]>>,
}

impl<'a, M: Typed> LogCheck<'a, M> {
    /// A check in which the run may begin at any start state, and every step is in the log.
    pub fn new(model: M) -> Self {
        LogCheck {
            checker: Checker::new(model),
            is_start: Box::new(|_| true),
            is_unlogged: Box::new(|_| false),
        }
    }

    /// Says which start states the run may have begun at.
    pub fn start(self, is_start: impl Fn(&M::State) -> bool + 'a) -> Self {
        LogCheck { is_start: Box::new(is_start), ..self }
    }

    /// Says which steps may be missing from the log, such as the loss of a message.
    pub fn unlogged(self, is_unlogged: impl Fn(&M::Rule) -> bool + 'a) -> Self {
        LogCheck { is_unlogged: Box::new(is_unlogged), ..self }
    }

    /// Limits the memory, as [`Checker::memory`] does.
    pub fn memory(self, bytes: u64) -> Self {
        LogCheck { checker: self.checker.memory(bytes), ..self }
    }

    /// Gives up after this long.
    pub fn max_time(self, time: Duration) -> Self {
        LogCheck { checker: self.checker.max_time(time), ..self }
    }

    /// Gives a run of the model that fits the events, which shows what the unknown fields can have
    /// been. `fits` says whether an event may stand for a rule that leads to a state.
    pub fn run<E>(
        &self,
        events: impl IntoIterator<Item = E>,
        fits: impl Fn(&E, &M::Rule, &M::State) -> bool,
    ) -> Result<Trace, LogError> {
        let budget = Budget::new(&self.checker.settings);
        let mut layers = Layers { nodes: Vec::new(), reservation: budget.nothing() };
        let (mut starts, mut layer) = (Vec::new(), Layer::default());
        for run in Run::starts(&self.checker.model)?.into_iter().filter(|run| (self.is_start)(run.state())) {
            let start = run.trace().step(0);
            if layers.add(&mut layer, starts.len(), start.origin, &start.state)? {
                starts.push(run);
            }
        }
        let any = starts.first().ok_or(StepError::NoStart)?;
        for (position, event) in events.into_iter().enumerate() {
            let (mut next, mut expanded) = (Layer::default(), 0);
            while let Some(&node) = layer.members.get(expanded) {
                budget.interrupted()?;
                expanded += 1;
                let Ok(steps) = successors(any.system(), &layers.nodes[node].state)? else {
                    return Err(layers.run_to(node, &starts)?.steps().expect_err("the model is pure").into());
                };
                for step in steps {
                    let rule = any.rule(&step);
                    if fits(
                        &event,
                        &rule,
                        &Variables::read(any.trace().description().read_state(&step.state)),
                    ) {
                        layers.add(&mut next, node, step.origin, &step.state)?;
                    }
                    if (self.is_unlogged)(&rule) {
                        layers.add(&mut layer, node, step.origin, &step.state)?;
                    }
                }
            }
            if next.members.is_empty() {
                let run = layers.run_to(layer.members[0], &starts)?;
                let enabled = run.enabled()?.iter().map(|rule| format!("{rule:?}")).collect();
                return Err(LogError::Rejected {
                    event: position,
                    trace: Box::new(run.trace().clone()),
                    enabled,
                });
            }
            layer = next;
        }
        Ok(layers.run_to(layer.members[0], &starts)?.trace().clone())
    }
}

impl Layers {
    /// Adds a state to a layer, and says whether it is new there.
    fn add(
        &mut self,
        layer: &mut Layer,
        parent: usize,
        origin: Origin,
        state: &[u64],
    ) -> Result<bool, Limit> {
        if layer.states.contains(state) {
            return Ok(false);
        }
        // Vectors and tables may be half empty, and are held twice while they grow.
        let bytes_each = size_of_val(state) + 6 * size_of::<Node>();
        self.reservation.resize(((self.nodes.len() + 1) * bytes_each) as u64)?;
        let state: Rc<[u64]> = state.into();
        layer.states.insert(state.clone());
        layer.members.push(self.nodes.len());
        self.nodes.push(Node { parent, origin, state });
        Ok(true)
    }

    fn run_to<'m, M: Typed>(&self, mut node: usize, starts: &[Run<'m, M>]) -> Result<Run<'m, M>, StepError> {
        let mut backwards = Vec::new();
        while node >= starts.len() {
            backwards.push(self.nodes[node].origin);
            node = self.nodes[node].parent;
        }
        let mut run = starts[node].clone();
        for origin in backwards.into_iter().rev() {
            run.take(run.steps()?.into_iter().find(|step| step.origin == origin).expect("the model is pure"));
        }
        Ok(run)
    }
}

impl LogError {
    /// The position of the first event that the model does not allow, if that is the trouble.
    pub fn event(&self) -> Option<usize> {
        if let LogError::Rejected { event, .. } = self { Some(*event) } else { None }
    }
}

impl From<StepError> for LogError {
    fn from(error: StepError) -> LogError {
        LogError::Model(error)
    }
}

impl From<Limit> for LogError {
    fn from(limit: Limit) -> LogError {
        StepError::Incomplete(limit).into()
    }
}

impl Display for LogError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            LogError::Rejected { event, trace, enabled } => {
                writeln!(f, "the model does not allow event {event} of the log, counting from 0")?;
                writeln!(f, "\nOne run that fits the events before it:\n{trace}")?;
                write!(
                    f,
                    "Enabled at its end: {}",
                    if enabled.is_empty() { "nothing".to_owned() } else { enabled.join(", ") }
                )
            }
            LogError::Model(error) => Display::fmt(error, f),
        }
    }
}

impl Debug for LogError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for LogError {}
