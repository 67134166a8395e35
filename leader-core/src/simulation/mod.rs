//! Random runs, for a model that is too large to finish.
//!
//! The work comes in rounds. In each, a batch of walkers sets out from start states and takes a
//! fixed number of steps. A round follows from its seed alone, so threads can take rounds in any
//! order, and the first round of a simulation has the simulation's own seed: the seed of a round
//! that fails reproduces the failure at once.

pub(crate) mod random;
mod shorten;
mod walkers;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::budget::Budget;
use crate::context::Context;
use crate::engine::no_state;
use crate::kernel::{Origin, Tasks};
use crate::model::System;
use crate::replay::Replay;
use crate::runner::{IMPURE, Problem};
use crate::settings::Settings;
use crate::{Failure, Limit, Report};
use random::Round;
use walkers::Walkers;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// The steps of a batch between two updates of the shared count.
const STRIDE: u64 = 16;

/// A start state and the steps from it, each with the state that it led to.
type Path = Vec<(Origin, Vec<u64>)>;

pub(crate) fn run(system: &System, settings: &Settings) -> Report {
    let settings = Settings { max_time: settings.max_time.or(Some(DEFAULT_TIME)), ..settings.clone() };
    let budget = Budget::new(&settings);
    let context = Context::new(system, &settings, None, &budget);
    let seed = settings.seed.unwrap_or_else(random::fresh_seed);
    let simulation = Simulation {
        context: &context,
        seed,
        next_round: AtomicU64::new(0),
        first_failure: AtomicU64::new(u64::MAX),
        visits: AtomicU64::new(0),
        report: Mutex::new(Report::new(&system.description)),
    };
    let ending = context.pool.with_stack(|| simulation.play()).unwrap_or(Err(Limit::Memory));
    let mut report = simulation.report.into_inner().unwrap_or_else(PoisonError::into_inner);
    report.states = simulation.visits.into_inner();
    report.elapsed = budget.elapsed();
    report.seed = Some(seed);
    match ending {
        Ok((seed, failure)) => (report.seed, report.failure) = (Some(seed), Some(failure)),
        Err(limit) => {
            report.incomplete = Some(limit);
            report.warn_of_idle_rules();
            report
                .remarks
                .push("random runs cannot show that a model holds, and check only safety".to_owned());
        }
    }
    report
}

struct Simulation<'a> {
    context: &'a Context<'a>,
    seed: u64,
    next_round: AtomicU64,
    /// The least number of a round that is known to fail.
    first_failure: AtomicU64,
    visits: AtomicU64,
    report: Mutex<Report>,
}

impl Simulation<'_> {
    /// A failure, with the seed that reproduces it.
    fn play(&self) -> Result<(u64, Failure), Limit> {
        let context = self.context;
        let mut starts = 0;
        let outcome = context.runner().run(Tasks::START, &[], &mut |_, origins| starts += origins.len());
        if let Some(fault) = outcome.fault {
            return Ok((self.seed, Replay::new(context.system, None).fail(Problem::Step(fault))));
        }
        if starts == 0 {
            return Ok((self.seed, no_state(&context.system.description)));
        }
        context.pool.broadcast(usize::MAX, &|| self.work());
        match self.first_failure.load(Relaxed) {
            u64::MAX => Err(self.limit().expect_err("only a limit or a failure ends the work")),
            number => Ok((random::round_seed(self.seed, number), self.explain(&self.round(number)))),
        }
    }

    fn round(&self, number: u64) -> Round {
        let rules = self.context.system.description.rules.len();
        Round::new(random::round_seed(self.seed, number), rules, self.context.settings.max_depth)
    }

    fn limit(&self) -> Result<(), Limit> {
        match self.context.settings.max_states {
            Some(most) if self.visits.load(Relaxed) > most => Err(Limit::States),
            _ => self.context.budget.interrupted(),
        }
    }

    /// One thread's share of the rounds. Those before a failure are finished, in case one fails too.
    fn work(&self) {
        let mut walkers = Walkers::new(self.context);
        let wanted = |number| number < self.first_failure.load(Relaxed) && self.limit().is_ok();
        while let Some(number) = Some(self.next_round.fetch_add(1, Relaxed)).filter(|&next| wanted(next)) {
            let round = self.round(number);
            walkers.start(&round);
            for step in 0..=round.length {
                if walkers.step(&round, step).is_some() {
                    self.first_failure.fetch_min(number, Relaxed);
                    break;
                }
                if step % STRIDE == STRIDE - 1 {
                    self.count(&mut walkers);
                }
                if !wanted(number) {
                    break;
                }
            }
            self.count(&mut walkers);
        }
        let mut report = self.report.lock().unwrap_or_else(PoisonError::into_inner);
        report.depth = report.depth.max(walkers.deepest);
        report.firings.iter_mut().zip(&walkers.runner.firings).for_each(|(total, more)| *total += more);
    }

    fn count(&self, walkers: &mut Walkers) {
        let more = std::mem::take(&mut walkers.visits);
        let visits = (self.visits.fetch_add(more, Relaxed) + more) as usize;
        self.context.report_progress(0, visits, visits, walkers.deepest);
    }

    /// The failure of a round that has one.
    fn explain(&self, round: &Round) -> Failure {
        let path = shorten::shorten(self.context, Walkers::new(self.context).failing_path(round));
        let mut replay = Replay::new(self.context.system, None);
        path.iter()
            .for_each(|(origin, state)| replay.step(state, Some(*origin)).expect("a walk is not reduced"));
        let problem = replay.diagnose(self.context.settings.deadlock).expect(IMPURE);
        replay.fail(problem)
    }
}
