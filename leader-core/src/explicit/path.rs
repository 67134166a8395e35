//! Shortest paths without stored parents: a state's parent is found by expanding the level before
//! it again, which in all costs less than the search did.

use std::ops::Range;

use super::{Peers, WORDS_PER_THREAD};
use crate::Limit;
use crate::budget::{Budget, Reservation};
use crate::containers::StateLog;
use crate::context::Context;
use crate::kernel::{LANES, Tasks};
use crate::pool::Queue;
use crate::runner::{IMPURE, Runner};
use crate::store::{StateBatch, Store};

/// Where each level lies in the store's order of discovery.
pub struct Levels {
    ends: Vec<usize>,
    reservation: Reservation,
}

impl Levels {
    pub fn new(budget: &Budget) -> Levels {
        Levels { ends: Vec::new(), reservation: budget.nothing() }
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// Where the last level ends.
    pub fn end(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    pub fn push(&mut self, end: usize) -> Result<(), Limit> {
        if self.ends.len() == self.ends.capacity() {
            let more = self.ends.len() / 2 + 64;
            self.reservation.resize(((self.ends.len() + more) * size_of::<usize>()) as u64)?;
            self.ends.try_reserve_exact(more).map_err(|_| Limit::Memory)?;
        }
        self.ends.push(end);
        Ok(())
    }

    pub fn get(&self, depth: usize) -> Range<usize> {
        depth.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends.get(depth).copied().unwrap_or(0)
    }

    /// A path from a start state to `goal`, in which each state is the least parent of the next.
    /// The goal lies at `depth`.
    pub fn path(
        &self,
        context: &Context,
        store: &Store,
        peers: &mut impl Peers,
        depth: usize,
        goal: Vec<u64>,
    ) -> Result<Path, Limit> {
        let path = Path { backwards: StateLog::new(goal.len()), reservation: context.budget.nothing() };
        let (mut path, mut child, mut searches) = (path.and(&goal), goal, Vec::new());
        let stop = context.budget.late_stop();
        for level in (0..depth).rev().map(|depth| self.get(depth)) {
            let threads = context.pool.size(level.len().saturating_mul(context.words()) / WORDS_PER_THREAD);
            let runner = || context.runner().stopped_by(stop);
            let new_search = || ParentSearch { runner: runner(), batch: StateBatch::default(), least: None };
            searches.resize_with(threads.max(searches.len()), new_search);
            let queue = Queue::new(level, 8 * LANES);
            context.pool.for_each(&mut searches[..threads], |search| {
                // An interruption is noticed below.
                let _ = std::iter::from_fn(|| queue.take())
                    .try_for_each(|piece| search.search(store, piece, &child));
            });
            stop.check()?;
            let least = searches.iter_mut().filter_map(|search| search.least.take()).min();
            child = peers.least(least)?.expect(IMPURE);
            // A process with no room goes on, since the others of a cluster need its answers.
            path = path.and_then(|path| path.and(&child));
        }
        path
    }
}

/// The states of a path, in a few bytes each.
pub struct Path {
    backwards: StateLog,
    reservation: Reservation,
}

impl Path {
    /// The path with one more state at its beginning.
    fn and(mut self, state: &[u64]) -> Result<Path, Limit> {
        self.backwards.make_room(0, &mut self.reservation)?;
        self.backwards.push(state, &[]);
        Ok(self)
    }

    /// Its states, from the start on.
    pub fn states(&self) -> impl Iterator<Item = Vec<u64>> {
        (0..self.backwards.len()).rev().map(|index| self.backwards.get(index).0)
    }
}

/// One thread's search for a parent.
struct ParentSearch<'a> {
    runner: Runner<'a>,
    batch: StateBatch,
    least: Option<Vec<u64>>,
}

impl ParentSearch<'_> {
    fn search(&mut self, store: &Store, piece: Range<usize>, child: &[u64]) -> Result<(), Limit> {
        let (lanes, words) = (self.runner.lanes(), child.len());
        for first in piece.clone().step_by(lanes) {
            store.read(first..piece.end.min(first + lanes), &mut self.batch);
            let parents = self.batch.states();
            self.runner.try_run(Tasks::FIRE, parents, &mut |states, origins| {
                let is_child = |state: &[u64]| state[0] == child[0] && state == child;
                for (_, origin) in
                    states.chunks_exact(words).zip(origins).filter(|(state, _)| is_child(state))
                {
                    let parent = &parents[origin.lane() * words..][..words];
                    if self.least.as_ref().is_none_or(|least| parent < least) {
                        self.least = Some(parent.to_vec());
                    }
                }
            })?;
        }
        Ok(())
    }
}
