//! The breadth-first search.
//!
//! It takes one level at a time, and checks a state when it expands it. Workers take pieces of the
//! level from a queue, and share the store, which is fixed in size while they run. They come back
//! when the level is done or the store must adapt. A thin level stays on the calling thread.
//!
//! The set of states in a level does not depend on the threads, though their order does. So the
//! failure to report, and each step of the path to it, is chosen as the least in its level.
//!
//! The same goes for processes: what differs when several share a search is behind [`Team`].

mod context;
mod explored;
mod explorer;
mod hint;
mod level;
mod path;
mod replay;
mod runner;
mod team;
mod worker;

pub(crate) use context::Context;
pub(crate) use explored::{Expansion, Explored, Walker};
pub(crate) use explorer::Search;
pub(crate) use level::{Level, Share};
pub(crate) use replay::Replay;
pub(crate) use runner::{Problem, RawNote, Runner};
pub(crate) use team::{Alone, Router, Tally, Team};

use std::sync::Arc;
use std::time::Instant;

use crate::checker::Settings;
use crate::description::{Description, FailureKind, Role};
use crate::model::Subject;
use crate::symmetry::{Choice, Doubt};
use crate::temporal::{self, Survey};
use crate::{Failure, Limit, Report, Trace};

/// What a panic says when a model does not do again what it did before.
pub(crate) const IMPURE: &str =
    "the model gave two answers for one state: its rules and properties must be pure";
/// So many words of states in a level are worth another thread.
const WORDS_PER_THREAD: usize = 1024;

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

pub(crate) fn run(subject: &Subject, settings: &Settings, team: &mut impl Team) -> Report {
    let (mut choice, began) = (Choice::new(&subject.description, settings), Instant::now());
    loop {
        let reduction = choice.reduction();
        let mut context = Context::new(subject, settings);
        (context.reduction, context.began) = (reduction.as_ref(), began);
        let mut report = Report::new(&subject.description);
        match context.crew.host(|| check(&context, team, &mut report)).unwrap_or(Err(Limit::Memory.into())) {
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

fn check<T: Team>(context: &Context, team: &mut T, report: &mut Report) -> Result<(), Halt> {
    temporal::validate(context)?;
    let survey = Survey::new(context).filter(|_| T::HOLDS_EVERY_STATE);
    let mut search = Search::new(context, survey.as_ref(), team)?;
    let (failure, limit) = match search.explore() {
        Ok(failure) => (failure, None),
        Err(Halt::Limit(limit)) => (None, Some(limit)),
        // Every process of a team has the same doubt, as each replays the same path.
        Err(doubt) => return Err(doubt),
    };
    let tally = search.tally(failure.is_some() || limit == Some(Limit::Depth));
    let (tally, limit) = search.team.conclude(tally, limit);
    (report.states, report.depth) = (tally.states, tally.depth);
    report.firings.clone_from(&tally.firings);
    report.failure = limit.map_or(Ok(failure), Err)?;
    if report.failure.is_some() {
        return Ok(());
    }
    report.warn_of_idle_rules();
    report.failure = missed_cover(&context.subject.description, &tally);
    if !T::HOLDS_EVERY_STATE {
        return if temporal::has_work(context, report) { Err(Limit::Unchecked.into()) } else { Ok(()) };
    }
    temporal::state_fairness(report);
    temporal::warn_of_idle_premises(report, &tally.ever_true);
    let is_approved = search.is_approved_by_survey(&tally);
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

fn missed_cover(description: &Arc<Description>, tally: &Tally) -> Option<Failure> {
    let cover = description
        .predicates
        .iter()
        .find(|cover| matches!(cover.role, Role::Cover(slot) if !tally.ever_true[slot]))?;
    Some(Failure {
        kind: FailureKind::Cover,
        name: cover.name.clone(),
        params: Vec::new(),
        message: "the cover was never true".to_owned(),
        line: cover.line,
        trace: Trace::empty(description),
    })
}
