//! One process's part of a search, level by level.

use std::ops::{Add, Range};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::path::Levels;
use super::sleep::SleepSets;
use super::temporal::{AcyclicProof, needs_links};
use super::worker::{Finding, Rank, Worker};
use super::{Level, Peers, Share, WORDS_PER_THREAD};
use crate::budget::Reservation;
use crate::context::Context;
use crate::engine::{Counts, Halt};
use crate::runner::{IMPURE, Problem};
use crate::store::Store;
use crate::symmetry::Asymmetry;
use crate::{Failure, Limit};

/// Where a search stands before a level. None of it depends on the threads.
pub(crate) struct Outlook {
    /// The states of the earlier levels, and the steps from them.
    pub expanded: u64,
    pub transitions: u64,
    /// The states of the last level, and of the one that comes next.
    pub previous: u64,
    pub next: u64,
    pub is_reduced: bool,
}

/// Hears of each level before it is expanded, and may end the search.
pub(crate) type BeforeLevel<'a> = dyn FnMut(Outlook) -> Result<(), Limit> + Send + 'a;

pub(crate) struct Search<'a, T: Peers> {
    before_level: &'a mut BeforeLevel<'a>,
    pub context: &'a Context<'a>,
    pub peers: &'a mut T,
    pub store: Store,
    pub workers: Vec<Worker<'a, T::Router>>,
    pub(super) levels: Levels,
    proof: Option<Arc<AcyclicProof<'a>>>,
    _for_threads: Reservation,
}

impl<'a, T: Peers> Search<'a, T> {
    pub fn new(
        context: &'a Context<'a>,
        peers: &'a mut T,
        before_level: &'a mut BeforeLevel<'a>,
    ) -> Result<Self, Limit> {
        let proof = AcyclicProof::new(context).filter(|_| T::HOLDS_EVERY_STATE).map(Arc::new);
        let _for_threads = context.reserve_for_threads()?;
        let description = &context.system.description;
        let mut store = Store::new(description, context.budget)?;
        if proof.is_some() {
            store.watch_layering();
        }
        if SleepSets::new(context).is_some() {
            store.keep_labels();
        }
        if T::HOLDS_EVERY_STATE && needs_links(description) {
            store.keep_links()?;
        }
        let has_temporal = !description.liveness.is_empty() || !description.equations.is_empty();
        if T::HOLDS_EVERY_STATE && (has_temporal || context.settings.keep_graph) {
            store.keep_order();
        }
        Ok(Search {
            before_level,
            context,
            peers,
            store,
            workers: Vec::new(),
            levels: Levels::new(context.budget),
            proof,
            _for_threads,
        })
    }

    pub(super) fn explore(&mut self) -> Result<Option<Failure>, Halt> {
        let context = self.context;
        self.ensure_workers(1)?;
        // Every process makes all the start states, and so meets the same fault.
        if let Some(fault) = self.workers[0].start(&mut self.store)? {
            return Ok(Some(context.replay().fail(Problem::Step(fault))));
        }
        let mut expanded = 0;
        loop {
            let (states, depth) = (self.peers.combine(self.store.len(), usize::add)?, self.levels.count());
            if states == expanded {
                return Ok(None);
            } else if context.settings.max_depth.is_some_and(|most| depth as u64 > most) {
                return Err(Limit::Depth.into());
            }
            let elsewhere =
                Share { states: states - self.store.len(), expanded: expanded - self.levels.end() };
            (self.before_level)(Outlook {
                expanded: expanded as u64,
                transitions: self.workers.iter().flat_map(|worker| &worker.runner.firings).sum(),
                previous: depth.checked_sub(1).map_or(0, |last| self.levels.get(last).len() as u64),
                next: (states - expanded) as u64,
                is_reduced: context.reduction.is_some(),
            })?;
            self.levels.push(self.store.len())?;
            match self.expand(self.levels.get(depth), depth as u64, elsewhere) {
                Ok(None) => {}
                Ok(Some(Finding { rank, state })) => return self.explain(Some(rank), state, depth).map(Some),
                Err(limit) => {
                    let (state, _) = self.sighting(limit)?;
                    return self.explain(None, state, depth).map(Some);
                }
            }
            expanded = states;
        }
    }

    /// Makes sure of as many workers as are worth having for so many states, and returns that number.
    pub fn ensure_workers(&mut self, states: usize) -> Result<usize, Limit> {
        let (context, words) = (self.context, self.context.words());
        let threads = context.pool.size(states.saturating_mul(words) / WORDS_PER_THREAD);
        if self.workers.len() < threads {
            self.workers.resize_with(threads, || {
                Worker::new(context, self.proof.clone(), self.peers.router(words, context.budget))
            });
            self.store.expect_writers(threads, context.pool)?;
        }
        Ok(threads)
    }

    /// Checks the states at `positions`, and has their successors stored.
    fn expand(
        &mut self,
        positions: Range<usize>,
        depth: u64,
        elsewhere: Share,
    ) -> Result<Option<Finding>, Limit> {
        let threads = self.ensure_workers(positions.len())?;
        self.store.begin_level(positions.clone())?;
        let mut level = Level::new(positions, depth, threads, self.workers[0].runner.lanes(), elsewhere);
        self.workers[..threads].iter_mut().for_each(Worker::begin_level);
        T::expand(self, &mut level)?;
        if !level.failed.into_inner() {
            return Ok(None);
        }
        self.workers[..threads].iter_mut().for_each(Worker::forget_level);
        let own = self.workers.iter_mut().filter_map(|worker| worker.finding.take()).min();
        Ok(Some(self.peers.least(own)?.expect(IMPURE)))
    }

    /// Works on a level until a worker asks for a pause, and returns whether some of it is left.
    pub fn advance(&mut self, level: &Level) -> Result<bool, Limit> {
        self.context
            .pool
            .for_each(&mut self.workers[..level.threads], |worker| worker.work(&self.store, level));
        if !level.failed.load(Relaxed) {
            self.make_room(level.threads)?;
        }
        level.check_limits(self.context, &self.store)?;
        level.pause.store(false, Relaxed);
        Ok(!level.is_taken() || self.workers[..level.threads].iter().any(|worker| !worker.piece.is_empty()))
    }

    /// Lets the store adapt, if one of the first so many workers is waiting for that.
    pub fn make_room(&mut self, threads: usize) -> Result<(), Limit> {
        let workers = &mut self.workers[..threads];
        if workers.iter().any(|worker| worker.writer.is_blocked()) {
            workers
                .iter_mut()
                .try_for_each(|worker| self.store.adapt(&mut worker.writer, self.context.pool))?;
        }
        Ok(())
    }

    /// A failure that a worker met before `limit` cut its level short. In a cluster, the processes
    /// could no longer agree on one.
    fn sighting(&self, limit: Limit) -> Result<(Vec<u64>, Problem), Limit> {
        let sighting = self.workers.iter().find_map(|worker| worker.sighting.clone());
        sighting.filter(|_| T::HOLDS_EVERY_STATE).ok_or(limit)
    }

    /// The failure at a state of the level at `depth`, with its trace if the budget allows. Its rank is
    /// known if the level was finished.
    fn explain(&mut self, rank: Option<Rank>, goal: Vec<u64>, depth: usize) -> Result<Failure, Halt> {
        let context = self.context;
        if let Some(Rank::OrderDependent(site)) = rank {
            return Err(Asymmetry::OrderDependent(site).into());
        }
        let mut replay = context.replay();
        let closed = self.store.close(context.budget.late_stop());
        match closed.and_then(|()| self.levels.path(context, &self.store, self.peers, depth, goal.clone())) {
            Ok(path) => path.states().try_for_each(|state| replay.step(&state, None))?,
            Err(limit) if T::HOLDS_EVERY_STATE || limit == Limit::Memory => replay.skip_to(&goal, limit),
            Err(limit) => return Err(limit.into()),
        }
        let problem = match replay.try_diagnose(context.settings.deadlock) {
            Ok(problem) => {
                problem.filter(|&problem| rank.is_none_or(|rank| rank == Rank::of(context, problem)))
            }
            Err(limit) => {
                let (state, problem) = self.sighting(limit)?;
                replay.skip_to(&state, limit);
                // Only its latest run tells the text of a closure's failure.
                let is_written = context.system.written().is_some();
                if is_written { replay.diagnose(context.settings.deadlock) } else { Some(problem) }
            }
        };
        let problem = problem.ok_or_else(|| replay.mismatch())?;
        Ok(replay.fail(problem))
    }

    /// How far this process came. If it ended with a level, what it had found of the next is left out.
    pub(super) fn counts(&self, ended_with_level: bool) -> Counts {
        let states = if ended_with_level { self.levels.end() } else { self.store.len() };
        let levels = self.levels.count() + usize::from(states > self.levels.end());
        let description = &self.context.system.description;
        let firings = |rule: usize| self.workers.iter().map(|worker| worker.runner.firings[rule]).sum();
        let ever_true = |slot: usize| self.workers.iter().any(|worker| worker.ever_true[slot] != 0);
        Counts {
            states: states as u64,
            depth: levels.saturating_sub(1) as u64,
            firings: (0..description.rules.len()).map(firings).collect(),
            ever_true: (0..description.truth_slots).map(ever_true).collect(),
        }
    }

    /// Whether the search alone has shown that the temporal properties hold.
    pub(super) fn is_proved_acyclic(&self, ever_true: &[bool]) -> bool {
        self.store.len() > 0
            && self.store.is_layered()
            && self.workers.iter().all(|worker| worker.proof.is_some())
            && self.proof.as_ref().is_some_and(|proof| proof.premises_held(|slot| ever_true[slot]))
    }
}
