//! One thread's share of a level.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use super::sleep::SleepSets;
use super::temporal::{AcyclicProof, Endings};
use super::{Level, Router};
use crate::containers::ones;
use crate::context::Context;
use crate::kernel::{Fault, Lanes, Tasks};
use crate::runner::{Problem, Runner};
use crate::store::{Lineage, StateBatch, Store, Writer};
use crate::{Deadlock, Limit};

/// How many batches a worker expands between two reports of progress.
const PROGRESS_BATCHES: u32 = 64;

/// A state at which something is wrong. The least in a level is the one to report.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Finding {
    pub rank: Rank,
    pub state: Vec<u64>,
}

/// Which problem of a level is reported first. A rule's fault comes last, as it takes one more step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Rank {
    Inspection,
    /// The code at this site depends on an order, so the state's orbit may hide anything.
    OrderDependent(u32),
    Deadlock,
    Step,
}

impl Rank {
    pub fn of(context: &Context, problem: Problem) -> Rank {
        match problem {
            Problem::Inspection(fault) | Problem::Step(fault)
                if context.system.description.is_order_check(fault.site) =>
            {
                Rank::OrderDependent(fault.site)
            }
            Problem::Inspection(_) => Rank::Inspection,
            Problem::Deadlock(_) => Rank::Deadlock,
            Problem::Step(_) => Rank::Step,
        }
    }
}

#[repr(align(128))]
pub(crate) struct Worker<'a, R> {
    context: &'a Context<'a>,
    pub runner: Runner<'a>,
    pub router: R,
    pub writer: Writer,
    parents: StateBatch,
    sleep_sets: Option<SleepSets<'a>>,
    /// What is left of the piece of the queue that it took.
    pub piece: Range<usize>,
    /// For each truth slot, nonzero if it has held anywhere.
    pub ever_true: Vec<Lanes>,
    /// The proof of the temporal properties, for as long as each state where a run can end agrees with it.
    pub proof: Option<Arc<AcyclicProof<'a>>>,
    pub finding: Option<Finding>,
    /// The first failure that it met, to report if there is no time to find the least.
    pub sighting: Option<(Vec<u64>, Problem)>,
    /// A second runner, so that looking again at a state does not count its firings twice.
    examiner: Option<Runner<'a>>,
    /// The runner's firings when the level began.
    earlier_firings: Vec<u64>,
    batches: u32,
    transitions_reported: u64,
}

impl<'a, R: Router> Worker<'a, R> {
    pub fn new(context: &'a Context<'a>, proof: Option<Arc<AcyclicProof<'a>>>, router: R) -> Self {
        let runner = context.runner();
        Worker {
            context,
            ever_true: vec![0; runner.truths.len()],
            earlier_firings: runner.firings.clone(),
            runner,
            router,
            writer: Writer::default(),
            parents: StateBatch::default(),
            sleep_sets: SleepSets::new(context),
            piece: 0..0,
            proof,
            finding: None,
            sighting: None,
            examiner: None,
            batches: 0,
            transitions_reported: 0,
        }
    }

    /// Stores the start states.
    pub fn start(&mut self, store: &mut Store) -> Result<Option<Fault>, Limit> {
        let mut adapted = Ok(());
        let outcome = self.runner.try_run(Tasks::START, &[], &mut |states, origins| {
            let (states, _) = self.router.keep_own(states, origins);
            while adapted.is_ok() && !states.is_empty() && !self.writer.add(store, states) {
                self.writer.flush(store);
                adapted = store.adapt(&mut self.writer, self.context.pool);
            }
        })?;
        self.note_truths();
        if outcome.fault.is_some() {
            return Ok(outcome.fault);
        }
        adapted?;
        self.writer.flush(store);
        store.adapt(&mut self.writer, self.context.pool).map(|()| None)
    }

    pub fn begin_level(&mut self) {
        self.earlier_firings.clone_from(&self.runner.firings);
    }

    /// Takes back the level's firings. A fault ends its batch, so they depend on how states were batched.
    pub fn forget_level(&mut self) {
        self.runner.firings.clone_from(&self.earlier_firings);
    }

    /// Expands states until the level has no more, or is paused.
    pub fn work(&mut self, store: &Store, level: &Level) {
        while !level.pause.load(Relaxed) {
            if self.piece.is_empty() {
                let Some(piece) = level.queue.take() else { break };
                self.piece = piece;
            }
            let batch = self.piece.start..self.piece.end.min(self.piece.start + self.runner.lanes());
            if self.expand(batch.clone(), store, level) {
                self.piece.start = batch.end;
            }
            self.report_progress(store, level);
            let blocked = self.writer.is_blocked() && !level.failed.load(Relaxed);
            if blocked || self.router.is_full() || level.check_limits(self.context, store).is_err() {
                level.pause.store(true, Relaxed);
            }
        }
        self.writer.flush(store);
    }

    /// Returns whether the batch is done. It is not if it was interrupted, or if it has more successors
    /// than can wait for the store to adapt.
    fn expand(&mut self, batch: Range<usize>, store: &Store, level: &Level) -> bool {
        let count = batch.len();
        store.read(batch.clone(), &mut self.parents);
        self.writer.begin_batch(store, &self.parents);
        if let Some(sleep_sets) = &self.sleep_sets {
            sleep_sets.find_asleep(&store.labels(batch.clone()), &mut self.runner.asleep);
        }
        let policy = self.context.settings.deadlock;
        // A self-loop is a cycle, so the watch for layering must see it.
        let self_loops = if store.is_layered() { Tasks::SELF_LOOPS } else { Tasks(0) };
        let needs_step = policy == Deadlock::Stuttering || store.is_layered() || store.has_links();
        let one_awake = if needs_step { Tasks::ONE_AWAKE } else { Tasks(0) };
        let tasks = Tasks::INSPECT | Tasks::FIRE | self_loops | one_awake;
        let (parents, storing) = (&self.parents, !level.failed.load(Relaxed));
        let proof = self.proof.take().filter(|_| store.is_layered());
        let mut endings = Endings::new(count);
        let mut all_kept = true;
        let outcome = self.runner.try_run(tasks, parents.states(), &mut |states, origins| {
            if let Some(proof) = &proof {
                proof.see_steps(origins, &mut endings);
            }
            if storing && let (states @ [_, ..], origins) = self.router.keep_own(states, origins) {
                let labels = self.sleep_sets.as_mut().map_or(&[][..], |sets| sets.label(origins));
                let lineage = Some(Lineage { parents, origins });
                all_kept = all_kept && self.writer.add_successors(store, states, lineage, labels);
            }
        });
        let Ok(outcome) = outcome else { return false };
        self.writer.end_batch(store, batch.start, &self.parents);
        self.note_truths();
        self.proof = proof.filter(|proof| proof.holds_at(endings, &self.runner.truths));
        let suspects = match outcome.fault {
            Some(_) => Lanes::MAX,
            None => match self.runner.deadlocked(policy, &outcome, count) {
                lanes @ 1.. if self.sleep_sets.is_some() => lanes & !self.moving_when_awake(lanes),
                lanes => lanes,
            },
        };
        if suspects != 0 {
            level.failed.store(true, Relaxed);
            self.examine(suspects, outcome.fault);
        } else if !all_kept {
            self.take_back_batch(tasks);
            return false;
        }
        true
    }

    /// Those of some parents that have a step to another state, if no step sleeps.
    fn moving_when_awake(&mut self, lanes: Lanes) -> Lanes {
        let (examiner, words) =
            (self.examiner.get_or_insert_with(|| self.context.runner()), self.context.words());
        let states = Vec::from_iter(
            ones(lanes).flat_map(|lane| &self.parents.states()[lane * words..][..words]).copied(),
        );
        // After an interruption, the level is given up.
        let moved = examiner.try_run(Tasks::FIRE, &states, &mut |_, _| {}).map_or(Lanes::MAX, |it| it.moved);
        ones(lanes).enumerate().fold(0, |moving, (at, lane)| moving | (moved >> at & 1) << lane)
    }

    /// Prepares to expand the latest batch again: uncounts its firings, which a second run gives, and
    /// has the router forget its successors.
    #[cold]
    fn take_back_batch(&mut self, tasks: Tasks) {
        let examiner = self.examiner.get_or_insert_with(|| self.context.runner());
        examiner.firings.fill(0);
        // After an interruption, the counts only say how far the search came.
        let _ = examiner.try_run(tasks, self.parents.states(), &mut |_, _| {});
        self.runner.firings.iter_mut().zip(&examiner.firings).for_each(|(all, again)| *all -= again);
        self.router.forget();
    }

    fn note_truths(&mut self) {
        self.ever_true.iter_mut().zip(&self.runner.truths).for_each(|(ever, now)| *ever |= now);
    }

    /// Looks at some of the parents one by one, after their batch met a fault or else deadlocks.
    #[cold]
    fn examine(&mut self, suspects: Lanes, fault: Option<Fault>) {
        let (policy, words) = (self.context.settings.deadlock, self.context.words());
        let (best_rank, lane, problem) = match fault {
            Some(fault) if fault.in_predicate => {
                (Rank::Inspection, fault.origin.lane(), Problem::Inspection(fault))
            }
            Some(fault) => (Rank::Inspection, fault.origin.lane(), Problem::Step(fault)),
            None => (Rank::Deadlock, suspects.trailing_zeros() as usize, Problem::Deadlock(policy)),
        };
        if self.sighting.is_none() && !matches!(Rank::of(self.context, problem), Rank::OrderDependent(_)) {
            self.sighting = Some((self.parents.states()[lane * words..][..words].to_vec(), problem));
        }
        let examiner = self.examiner.get_or_insert_with(|| self.context.runner());
        for (lane, state) in self.parents.states().chunks_exact(words).enumerate() {
            let beats =
                |rank| self.finding.as_ref().is_none_or(|best| (rank, state) < (best.rank, &best.state));
            if suspects >> lane & 1 == 0 || !beats(best_rank) {
                continue;
            }
            let Ok(Some(problem)) = examiner.try_diagnose(state, policy) else { continue };
            let rank = Rank::of(self.context, problem);
            if beats(rank) {
                self.finding = Some(Finding { rank, state: state.to_vec() });
            }
        }
    }

    fn report_progress(&mut self, store: &Store, level: &Level) {
        self.batches = (self.batches + 1) % PROGRESS_BATCHES;
        if self.batches == 0 && self.context.settings.progress.is_some() {
            let transitions = self.runner.firings.iter().sum();
            let more = u64::saturating_sub(
                transitions,
                std::mem::replace(&mut self.transitions_reported, transitions),
            );
            let all = level.share(store).join(level.elsewhere);
            self.context.report_progress(more, all.states, all.expanded, level.depth);
        }
    }
}
