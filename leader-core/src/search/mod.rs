//! The breadth-first search.
//!
//! It takes one level at a time, and checks a state when it expands it. Workers take pieces of the
//! level from a queue, and share the store, which is fixed in size while they run. They come back
//! when the level is done or the store must adapt. A thin level stays on the calling thread.
//!
//! The set of states in a level does not depend on the threads, though their order does. So the
//! failure to report, and each step of the path to it, is chosen as the least in its level.

mod context;
mod explored;
mod path;
mod replay;
mod runner;
mod worker;

pub(crate) use context::Context;
pub(crate) use explored::{Expansion, Explored, Walker};
pub(crate) use replay::Replay;
pub(crate) use runner::{Problem, RawNote, Runner};

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use crate::checker::Settings;
use crate::crew::Queue;
use crate::description::{FailureKind, Role};
use crate::model::Subject;
use crate::store::Store;
use crate::symmetry::{Choice, Doubt};
use crate::temporal::{self, Survey};
use crate::{Failure, Limit, Report, Trace};
use path::Levels;
use worker::{Finding, Level, Rank, Worker};

/// What a panic says when a model does not do again what it did before.
pub(crate) const IMPURE: &str =
    "the model gave two answers for one state: its rules and properties must be pure";
/// So many words of states in a level are worth another thread.
const WORDS_PER_THREAD: usize = 1024;
const MAX_PIECE: usize = 4096;

/// Why a search ended with no verdict.
pub(crate) enum Halt {
    Limit(Limit),
    /// It must be made again, with less reduction.
    Doubt(Doubt),
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Halt {
        Halt::Limit(limit)
    }
}

impl From<Doubt> for Halt {
    fn from(doubt: Doubt) -> Halt {
        Halt::Doubt(doubt)
    }
}

pub(crate) fn run(subject: &Subject, settings: &Settings) -> Report {
    let (mut choice, began) = (Choice::new(&subject.description, settings), Instant::now());
    loop {
        let reduction = choice.reduction();
        let mut context = Context::new(subject, settings);
        (context.reduction, context.began) = (reduction.as_ref(), began);
        let mut report = Report::new(&subject.description);
        match context.crew.host(|| check(&context, &mut report)).unwrap_or(Err(Limit::Memory.into())) {
            Ok(()) => {}
            Err(Halt::Limit(limit)) => report.incomplete = Some(limit),
            Err(Halt::Doubt(doubt)) => {
                choice.retreat(doubt);
                continue;
            }
        }
        choice.explain(&mut report);
        report.elapsed = began.elapsed();
        return report;
    }
}

fn check(context: &Context, report: &mut Report) -> Result<(), Halt> {
    temporal::validate(context)?;
    let survey = Survey::new(context);
    let mut store = Store::new(context.words(), &context.budget)?;
    if survey.is_some() {
        store.watch_layering();
    }
    let mut search = Search {
        context,
        survey: survey.as_ref(),
        store,
        levels: Levels::new(&context.budget),
        workers: Vec::new(),
    };
    let ending = search.explore();
    search.count(report, matches!(ending, Err(Halt::Limit(Limit::Depth))));
    report.failure = ending?;
    if report.failure.is_some() {
        return Ok(());
    }
    report.warn_of_idle_rules();
    report.failure = search.missed_cover();
    temporal::state_fairness(report);
    let is_approved = search.is_approved_by_survey();
    if !temporal::has_work(context, report) || is_approved && report.description.equations.is_empty() {
        return Ok(());
    }
    let Search { store, levels, .. } = search;
    let explored = Explored::new(context, store, levels)?;
    if is_approved && temporal::pass_by_levels(&explored, report)? {
        return Ok(());
    }
    temporal::check(&explored, report)
}

struct Search<'a> {
    context: &'a Context<'a>,
    survey: Option<&'a Survey<'a>>,
    store: Store,
    levels: Levels,
    workers: Vec<Worker<'a>>,
}

impl Search<'_> {
    fn explore(&mut self) -> Result<Option<Failure>, Halt> {
        let context = self.context;
        self.hire(1)?;
        if let Some(fault) = self.workers[0].start(&self.store) {
            return Ok(Some(Replay::new(context.subject, None).fail(Problem::Step(fault))));
        }
        self.store.adapt(&mut self.workers[0].writer, context.crew)?;
        while self.levels.end() < self.store.len() {
            let depth = self.levels.count();
            if context.settings.max_depth.is_some_and(|most| depth as u64 > most) {
                return Err(Limit::Depth.into());
            }
            self.levels.push(self.store.len())?;
            if let Some(finding) = self.expand(self.levels.get(depth), depth as u64)? {
                return self.explain(finding, depth).map(Some);
            }
        }
        Ok(None)
    }

    fn hire(&mut self, workers: usize) -> Result<(), Limit> {
        if self.workers.len() < workers {
            self.workers.resize_with(workers, || Worker::new(self.context, self.survey));
            self.store.expect_writers(workers)?;
        }
        Ok(())
    }

    /// Checks the states at `positions`, and stores their successors.
    fn expand(&mut self, positions: Range<usize>, depth: u64) -> Result<Option<Finding>, Limit> {
        let context = self.context;
        let threads = context.crew.size(positions.len().saturating_mul(context.words()) / WORDS_PER_THREAD);
        self.hire(threads)?;
        self.store.begin_level(positions.clone());
        let (workers, end) = (&mut self.workers[..threads], positions.end);
        let piece = (positions.len() / (16 * threads))
            .clamp(1, MAX_PIECE)
            .next_multiple_of(workers[0].runner.lanes());
        let level =
            Level { queue: Queue::new(positions, piece), depth, pause: false.into(), failed: false.into() };
        while level.queue.position() < end || workers.iter().any(|worker| !worker.piece.is_empty()) {
            context.crew.each(workers, |worker| worker.work(&self.store, &level));
            if !level.failed.load(Relaxed) && workers.iter().any(|worker| worker.writer.is_blocked()) {
                workers
                    .iter_mut()
                    .try_for_each(|worker| self.store.adapt(&mut worker.writer, context.crew))?;
            }
            level.check_limits(context, &self.store)?;
            level.pause.store(false, Relaxed);
        }
        let least = || workers.iter_mut().filter_map(|worker| worker.finding.take()).min().expect(IMPURE);
        Ok(level.failed.into_inner().then(least))
    }

    fn explain(&self, finding: Finding, depth: usize) -> Result<Failure, Halt> {
        let context = self.context;
        if let Rank::Disorder(site) = finding.rank {
            return Err(Doubt::Disorder(site).into());
        }
        let mut replay = Replay::new(context.subject, context.reduction);
        for (_, state) in self.levels.path(context, &self.store, depth, finding.state)? {
            replay.step(&state, None)?;
        }
        let problem = replay
            .diagnose(context.settings.deadlock)
            .filter(|&problem| Rank::of(context, problem) == finding.rank);
        let problem = problem.ok_or_else(|| replay.mismatch())?;
        Ok(replay.fail(problem))
    }

    /// Writes down how far the search came. At the depth limit, the level beyond it is left out.
    fn count(&self, report: &mut Report, at_depth_limit: bool) {
        let states = if at_depth_limit { self.levels.end() } else { self.store.len() };
        report.states = states as u64;
        report.depth =
            (self.levels.count() + usize::from(states > self.levels.end())).saturating_sub(1) as u64;
        for worker in &self.workers {
            report.firings.iter_mut().zip(&worker.runner.firings).for_each(|(total, count)| *total += count);
        }
    }

    fn ever_true(&self, slot: usize) -> bool {
        self.workers.iter().any(|worker| worker.ever_true[slot] != 0)
    }

    /// Whether the search alone has shown that the graph is layered and each liveness property holds.
    fn is_approved_by_survey(&self) -> bool {
        self.store.len() > 0
            && self.store.is_layered()
            && self.workers.iter().all(|worker| worker.survey.is_some())
            && self.survey.is_some_and(|survey| survey.approves_premises(|slot| self.ever_true(slot)))
    }

    fn missed_cover(&self) -> Option<Failure> {
        let description = &self.context.subject.description;
        let cover = description
            .predicates
            .iter()
            .find(|cover| matches!(cover.role, Role::Cover(slot) if !self.ever_true(slot)))?;
        Some(Failure {
            kind: FailureKind::Cover,
            name: cover.name.clone(),
            params: Vec::new(),
            message: "the cover was never true".to_owned(),
            line: cover.line,
            trace: Trace::empty(description),
        })
    }
}
