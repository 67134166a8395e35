//! Random runs that seek out new situations, for a model that is too large to finish.
//!
//! The work comes in rounds. A round follows from its seed alone, so threads can take rounds in any
//! order, and the earliest round that fails is the one reported. The first round of a simulation
//! has the simulation's own seed: the seed of a round that fails reproduces the failure.

mod archive;
mod columns;
mod novelty;
mod plan;
pub(crate) mod random;
mod round;
mod shorten;
mod trail;
mod view;
mod walkers;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::budget::Budget;
use crate::context::Context;
use crate::description::Role;
use crate::engine::{Counts, no_state};
use crate::kernel::{Origin, Tasks};
use crate::model::System;
use crate::replay::Replay;
use crate::report::Totals;
use crate::report::{counted, title};
use crate::runner::{IMPURE, Problem};
use crate::settings::Settings;
use crate::{Failure, Limit, Report};
use plan::Plan;
use round::{Finding, Round};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// The states that a thread checks between two updates of the shared count.
const STRIDE: u64 = 1024;

/// A start state and the steps from it, each with the state that it led to.
type Path = Vec<(Origin, Vec<u64>)>;

pub(crate) fn run(system: &System, settings: &Settings) -> Report {
    let asked_time = settings.max_time;
    let settings = Settings { max_time: settings.max_time.or(Some(DEFAULT_TIME)), ..settings.clone() };
    let (budget, description) = (Budget::new(&settings), &system.description);
    let context = Context::new(system, &settings, None, &budget);
    let seed = settings.seed.unwrap_or_else(random::fresh_seed);
    let (firings, ever_true) = (vec![0; description.rules.len()], vec![false; description.truth_slots]);
    let simulation = Simulation {
        context: &context,
        plan: Plan::new(&context),
        seed,
        asked_time,
        next_round: AtomicU64::new(0),
        first_failure: AtomicU64::new(u64::MAX),
        visits: AtomicU64::new(0),
        results: Mutex::new((Counts { states: 0, depth: 0, firings, ever_true }, None)),
    };
    let ending = context.pool.with_stack(|| simulation.play()).unwrap_or(Err(Limit::Memory));
    let (counts, _) = simulation.results.into_inner().unwrap_or_else(PoisonError::into_inner);
    let mut report = Report::new(description);
    report.totals = Totals::new(simulation.visits.into_inner(), counts.depth, &counts.firings);
    report.elapsed = budget.elapsed();
    report.seed = Some(seed);
    match ending {
        Ok((seed, failure)) => (report.seed, report.failure) = (Some(seed), Some(failure)),
        Err(limit) => {
            report.incomplete = Some(limit);
            report
                .remarks
                .push("random runs cannot show that a model holds, and check only safety".to_owned());
            if report.states() > 0 {
                state_coverage(&mut report, &counts.ever_true);
            }
        }
    }
    report.warn_of_omitted_trace();
    report
}

/// Says how many rules fired and how many covers were met, and warns of the rest.
fn state_coverage(report: &mut Report, ever_true: &[bool]) {
    report.warn_of_idle_rules();
    let fired = report.firings().filter(|firings| firings.count > 0).count();
    let mut remark =
        format!("the runs fired {fired} of {}", counted(report.description.rules.len() as u64, "rule"));
    let (mut covers, mut met) = (0, 0);
    for cover in &report.description.predicates {
        let Role::Cover(slot) = cover.role else { continue };
        covers += 1;
        if ever_true[slot] {
            met += 1;
        } else {
            report.warnings.push(format!(
                "{} was never met",
                title(&report.description, "cover", cover.name.as_deref(), cover.line)
            ));
        }
    }
    if covers > 0 {
        remark += &format!(", and met {met} of {}", counted(covers, "cover"));
    }
    report.remarks.push(remark);
}

struct Simulation<'a> {
    context: &'a Context<'a>,
    plan: Plan,
    seed: u64,
    /// The user's limit on time. The default one ends the runs, but not the work on a failure.
    asked_time: Option<Duration>,
    next_round: AtomicU64,
    /// The least number of a round that is known to fail.
    first_failure: AtomicU64,
    visits: AtomicU64,
    /// The counts of the rounds that have ended, and what that round found.
    results: Mutex<(Counts, Option<Finding>)>,
}

impl Simulation<'_> {
    /// A failure, with the seed that reproduces it.
    fn play(&self) -> Result<(u64, Failure), Limit> {
        let context = self.context;
        let _threads = context.reserve_for_threads()?;
        let mut starts = 0;
        let count = &mut |_: &[u64], origins: &[Origin]| starts += origins.len();
        let outcome = context.runner().try_run(Tasks::START, &[], count)?;
        if let Some(fault) = outcome.fault {
            return Ok((self.seed, Replay::new(context.system, None).fail(Problem::Step(fault))));
        }
        if starts == 0 {
            return Ok((self.seed, no_state(&context.system.description)));
        }
        context.pool.broadcast(usize::MAX, &|| self.work());
        let Some(finding) = self.results().1.take() else {
            return Err(self.limit().err().unwrap_or(Limit::Memory));
        };
        Ok((random::round_seed(self.seed, self.first_failure.load(Relaxed)), self.explain(&finding)))
    }

    fn results(&self) -> MutexGuard<'_, (Counts, Option<Finding>)> {
        self.results.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn limit(&self) -> Result<(), Limit> {
        match self.context.settings.max_states {
            Some(most) if self.visits.load(Relaxed) > most => Err(Limit::States),
            _ => self.context.budget.interrupted(),
        }
    }

    /// Rounds before a failure are finished, in case one fails too.
    fn wants(&self, round: u64) -> bool {
        round < self.first_failure.load(Relaxed) && self.limit().is_ok()
    }

    /// One thread's share of the rounds: none, if the budget has no room for another thread.
    fn work(&self) {
        let Ok(_reservation) = self.context.budget.reserve(self.plan.bytes) else { return };
        while let Some(number) = Some(self.next_round.fetch_add(1, Relaxed)).filter(|&next| self.wants(next))
        {
            let Ok(mut round) = Round::new(self.context, &self.plan, random::round_seed(self.seed, number))
            else {
                return;
            };
            let (mut visits, mut finding) = (0, None);
            while finding.is_none() && !round.is_over() && self.wants(number) {
                let Ok(found) = round.step() else { break };
                finding = found;
                visits += round.walkers() as u64;
                if visits >= STRIDE {
                    self.count(std::mem::take(&mut visits), &round);
                }
            }
            self.count(visits, &round);
            let mut results = self.results();
            round.add_to(&mut results.0);
            if finding.is_some() && number < self.first_failure.fetch_min(number, Relaxed) {
                results.1 = finding;
            }
        }
    }

    fn count(&self, more: u64, round: &Round) {
        let visits = (self.visits.fetch_add(more, Relaxed) + more) as usize;
        self.context.report_progress(0, visits, visits, round.deepest);
    }

    /// The failure of a finding, with a shortened trace if there is room and time for one.
    fn explain(&self, finding: &Finding) -> Failure {
        let context = self.context;
        // Shortening keeps up to three paths.
        let bytes = finding.depth.saturating_mul(3 * plan::bytes_per_step(context.words()) as u64);
        let shortened = context.budget.reserve(bytes).and_then(|reservation| {
            let time = self.time_left();
            let path = walkers::retrace(context, &finding.route, &finding.damping, time.late_stop())?;
            Ok((shorten::shorten(context, path, time.late_stop()), reservation))
        });
        let time = self.time_left();
        let mut replay = Replay::new(context.system, None).stopped_by(time.late_stop());
        match shortened {
            Ok((path, _reservation)) => {
                for (origin, state) in path {
                    replay.step(&state, Some(origin)).expect("a walk is not reduced");
                }
            }
            Err(limit) => replay.skip_to(&finding.state, limit),
        }
        let problem = replay.diagnose(context.settings.deadlock).expect(IMPURE);
        replay.fail(problem)
    }

    /// The time for one part of the work on a failure. Each has its own moment after the limit, so
    /// that shortening cannot use up the time for the trace.
    fn time_left(&self) -> Budget {
        let max_time = self.asked_time.map(|time| time.saturating_sub(self.context.budget.elapsed()));
        Budget::new(&Settings { max_time, ..self.context.settings.clone() })
    }
}
