//! Shortest paths without stored parents: a state's parent is found by expanding the level before
//! it again, which in all costs less than the search did.

use std::ops::Range;

use super::{Context, IMPURE, Runner, Team, WORDS_PER_THREAD};
use crate::Limit;
use crate::crew::Queue;
use crate::kernel::{LANES, Tasks};
use crate::memory::{Budget, Reservation};
use crate::store::{Batch, Store};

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
        team: &mut impl Team,
        depth: usize,
        goal: Vec<u64>,
    ) -> Result<Vec<Vec<u64>>, Limit> {
        let (mut path, mut scouts) = (vec![goal], Vec::new());
        for level in (0..depth).rev().map(|depth| self.get(depth)) {
            let threads = context.crew.size(level.len().saturating_mul(context.words()) / WORDS_PER_THREAD);
            let hire = || Scout { runner: context.runner(), batch: Batch::default(), least: None };
            scouts.resize_with(threads.max(scouts.len()), hire);
            let (queue, child) = (Queue::new(level, 8 * LANES), &path[path.len() - 1]);
            context.crew.each(&mut scouts[..threads], |scout| {
                while let (Ok(()), Some(piece)) = (context.cancelled(), queue.take()) {
                    scout.search(store, piece, child);
                }
            });
            context.cancelled()?;
            let least = scouts.iter_mut().filter_map(|scout| scout.least.take()).min();
            path.push(team.least(least)?.expect(IMPURE));
        }
        path.reverse();
        Ok(path)
    }
}

/// One thread's search for a parent.
struct Scout<'a> {
    runner: Runner<'a>,
    batch: Batch,
    least: Option<Vec<u64>>,
}

impl Scout<'_> {
    fn search(&mut self, store: &Store, piece: Range<usize>, child: &[u64]) {
        let (lanes, words) = (self.runner.lanes(), child.len());
        for first in piece.clone().step_by(lanes) {
            store.read(first..piece.end.min(first + lanes), &mut self.batch);
            let parents = self.batch.states();
            self.runner.run(Tasks::FIRE, parents, &mut |states, origins| {
                let is_child = |state: &[u64]| state[0] == child[0] && state == child;
                for (_, origin) in
                    states.chunks_exact(words).zip(origins).filter(|(state, _)| is_child(state))
                {
                    let parent = &parents[origin.lane() * words..][..words];
                    if self.least.as_ref().is_none_or(|least| parent < least) {
                        self.least = Some(parent.to_vec());
                    }
                }
            });
        }
    }
}
