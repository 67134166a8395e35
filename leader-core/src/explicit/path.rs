//! Shortest paths without stored parents: a state's parent is found by expanding the level before
//! it again, which in all costs less than the search did.

use std::ops::Range;

use super::{Peers, WORDS_PER_THREAD};
use crate::Limit;
use crate::budget::{Budget, Reservation};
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
    ) -> Result<Vec<Vec<u64>>, Limit> {
        let (mut path, mut searches) = (vec![goal], Vec::new());
        for level in (0..depth).rev().map(|depth| self.get(depth)) {
            let threads = context.pool.size(level.len().saturating_mul(context.words()) / WORDS_PER_THREAD);
            let new_search =
                || ParentSearch { runner: context.runner(), batch: StateBatch::default(), least: None };
            searches.resize_with(threads.max(searches.len()), new_search);
            let (queue, child) = (Queue::new(level, 8 * LANES), &path[path.len() - 1]);
            context.pool.for_each(&mut searches[..threads], |search| {
                while let (Ok(()), Some(piece)) = (context.budget.cancelled(), queue.take()) {
                    search.search(store, piece, child);
                }
            });
            context.budget.cancelled()?;
            let least = searches.iter_mut().filter_map(|search| search.least.take()).min();
            path.push(peers.least(least)?.expect(IMPURE));
        }
        path.reverse();
        Ok(path)
    }
}

/// One thread's search for a parent.
struct ParentSearch<'a> {
    runner: Runner<'a>,
    batch: StateBatch,
    least: Option<Vec<u64>>,
}

impl ParentSearch<'_> {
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
