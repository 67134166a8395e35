//! Runs of the model whose states are still sets of one.

use super::space::{Set, Space};
use crate::context::Context;
use crate::kernel::Origin;
use crate::replay::Replay;
use crate::runner::IMPURE;
use crate::temporal::lasso::shorten;

pub(super) struct Witness {
    pub start: Set,
    /// Where each step leads, and the instance that takes it unless any will do.
    pub steps: Vec<(Set, Option<Origin>)>,
    /// For a lasso, the number of steps before the loop.
    pub loop_start: Option<usize>,
}

impl Witness {
    /// The path through some states, of which there is at least one.
    pub fn through(mut states: Vec<Set>) -> Witness {
        let steps = states.drain(1..).map(|state| (state, None)).collect();
        Witness { start: states.remove(0), steps, loop_start: None }
    }

    /// The run `stem cycle cycle …`, written in the fewest steps.
    pub fn lasso(start: Set, stem: Vec<(Set, Option<Origin>)>, cycle: Vec<(Set, Option<Origin>)>) -> Witness {
        let is_alike = |early: &(Set, Option<Origin>), late: &(Set, _)| {
            early.0 == late.0 && (early.1.is_none() || early.1 == late.1)
        };
        let (steps, loop_start) = shorten(&start, stem, cycle, |step| &step.0, is_alike);
        Witness { start, steps, loop_start: Some(loop_start) }
    }

    /// Runs the model along it.
    pub fn replay<'m>(&self, space: &Space, context: &Context<'m>) -> Replay<'m> {
        let mut replay = context.replay();
        for (state, origin) in [&(self.start.clone(), None)].into_iter().chain(&self.steps) {
            assert!(replay.step(&space.first(state), *origin).is_ok(), "{IMPURE}");
        }
        replay.trace.loop_start = self.loop_start.filter(|_| replay.trace.omitted.is_none());
        replay
    }
}
