//! The state space after a complete search, for the algorithms that need its graph.

use std::ops::Range;
use std::sync::Arc;

use super::SingleProcess;
use super::path::Levels;
use crate::budget::Budget;
use crate::containers::Buffer;
use crate::context::Context;
use crate::description::Description;
use crate::kernel::{Lanes, Origin, Tasks};
use crate::runner::{IMPURE, RawNote, Runner};
use crate::store::{Finder, Index, Lineage, StateBatch, Store};
use crate::symmetry::Asymmetry;
use crate::{Limit, Trace, Value};

/// Every reachable state, numbered from 0 level by level. The order within a level varies with
/// the threads. No edges are stored: a [`Expander`] makes them again.
pub(crate) struct Explored<'a> {
    pub description: &'a Arc<Description>,
    pub context: &'a Context<'a>,
    pub(super) index: Index,
    levels: Levels,
}

impl<'a> Explored<'a> {
    pub(super) fn new(context: &'a Context<'a>, store: Store, levels: Levels) -> Result<Explored<'a>, Limit> {
        let index = Index::new(store, context.pool)?;
        Ok(Explored { description: &context.system.description, context, index, levels })
    }

    pub fn len(&self) -> usize {
        self.levels.end()
    }

    pub fn starts(&self) -> Range<u32> {
        0..self.levels.get(0).end as u32
    }

    /// The states at each distance from the start states.
    pub fn levels(&self) -> impl DoubleEndedIterator<Item = Range<usize>> + ExactSizeIterator {
        (0..self.levels.count()).map(|depth| self.levels.get(depth))
    }

    pub fn threads(&self) -> usize {
        self.context.pool.size(self.len() / super::WORDS_PER_THREAD)
    }

    /// Calls `work` once with each number below `threads`. The calls must not wait for each other.
    pub fn parallel<T: Send>(&self, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let mut results: Vec<(usize, Option<T>)> = (0..self.threads()).map(|thread| (thread, None)).collect();
        self.context.pool.for_each(&mut results, |(thread, result)| *result = Some(work(*thread)));
        results.into_iter().filter_map(|(_, result)| result).collect()
    }

    pub fn expander(&self) -> Expander<'_> {
        let (parents, finder, targets, edges) = Default::default();
        let (runner, budget) = (self.context.runner(), self.context.budget);
        Expander { index: &self.index, budget, runner, parents, finder, targets, edges }
    }

    pub fn state(&self, id: u32) -> Vec<u64> {
        let mut batch = StateBatch::default();
        self.index.store.read(id as usize..id as usize + 1, &mut batch);
        batch.states().to_vec()
    }

    /// A state's variables.
    pub fn value(&self, id: u32) -> Value {
        let state = self.state(id);
        self.context
            .system
            .written()
            .map_or_else(|| self.description.state(&state), |written| written.show(&state))
    }

    /// A shortest run to a state, which lies at this depth.
    pub fn trace_to(&self, id: u32, depth: usize) -> Result<Trace, Asymmetry> {
        let (mut replay, goal) = (self.context.replay(), self.state(id));
        match self.levels.path(self.context, &self.index.store, &mut SingleProcess, depth, goal.clone()) {
            Ok(path) => path.states().try_for_each(|state| replay.step(&state, None))?,
            Err(limit) => replay.skip_to(&goal, limit),
        }
        Ok(replay.trace)
    }

    /// The run through these states. Each comes with the step into it, or `None` for the least.
    /// A loop of orbits is gone round until the states themselves repeat.
    pub fn trace(
        &self,
        path: &[(u32, Option<Origin>)],
        loop_start: Option<usize>,
    ) -> Result<Trace, Asymmetry> {
        let mut replay = self.context.replay();
        let (mut next, mut laps) = (path, Vec::from_iter(loop_start));
        loop {
            next.iter().try_for_each(|&(id, origin)| replay.step(&self.state(id), origin))?;
            if replay.trace.omitted.is_some() {
                return Ok(replay.trace);
            }
            let (steps, last) = (&replay.trace.steps, replay.trace.len());
            let repeated = laps.iter().copied().find(|&lap| steps.state(lap) == steps.state(last));
            match loop_start {
                Some(start) if repeated.is_none() => next = &path[start + 1..],
                _ => return Ok(Trace { loop_start: repeated, ..replay.trace }),
            }
            laps.push(last);
        }
    }
}

/// One thread's means to expand stored states.
pub(crate) struct Expander<'a> {
    index: &'a Index,
    budget: &'a Budget,
    runner: Runner<'a>,
    parents: StateBatch,
    finder: Finder,
    targets: Vec<u32>,
    edges: Buffer<(Origin, u32)>,
}

/// What a batch of states is like. A lane is a position in the batch.
pub(crate) struct Expansion<'w> {
    /// Each step, with the state that it leads to.
    pub edges: &'w [(Origin, u32)],
    pub truths: &'w [Lanes],
    pub notes: &'w [RawNote],
}

impl Expander<'_> {
    /// The most states to expand at once.
    pub fn lanes(&self) -> usize {
        self.runner.lanes()
    }

    pub fn expand(&mut self, ids: &[u32], tasks: Tasks) -> Result<Expansion<'_>, Limit> {
        self.expand_towards(ids, tasks, None)
    }

    /// Like `expand`, but a caller to whom all successors are alike can name a stand-in for them,
    /// which saves looking them up.
    pub fn expand_towards(
        &mut self,
        ids: &[u32],
        tasks: Tasks,
        stand_in: Option<u32>,
    ) -> Result<Expansion<'_>, Limit> {
        self.index.store.pick(ids.iter().map(|&id| id as usize), &mut self.parents);
        self.edges.truncate(0);
        let (parents, mut room) = (&self.parents, Ok(()));
        let outcome = self.runner.try_run(tasks, parents.states(), &mut |states, origins| {
            match stand_in {
                Some(stand_in) => self.targets.resize(origins.len(), stand_in),
                None => {
                    let lineage = Lineage { parents, origins };
                    self.index.find(states, lineage, &mut self.finder, &mut self.targets).expect(IMPURE);
                }
            }
            let found = origins.iter().copied().zip(self.targets.drain(..));
            room = room
                .and_then(|()| self.edges.spare(origins.len(), self.budget).map(|edges| edges.extend(found)));
        })?;
        room.and(self.budget.interrupted())?;
        assert!(outcome.fault.is_none(), "{IMPURE}");
        Ok(Expansion { edges: &self.edges, truths: &self.runner.truths, notes: &self.runner.notes })
    }
}
