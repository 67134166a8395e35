//! The order of a check: choose a reduction and an engine, check safety, then temporal properties.

use std::sync::Arc;

use crate::budget::Budget;
use crate::context::Context;
use crate::description::{Description, FailureKind, Role};
use crate::engine::{Counts, Engine, Exploration, Halt, no_state};
use crate::explicit::{Peers, Search};
use crate::model::System;
use crate::settings::Settings;
use crate::symmetry::Choice;
use crate::{Failure, Limit, Report, Trace, temporal};

/// Checks a model, and begins again with less reduction whenever it proves not to be symmetric.
pub(super) fn run(system: &System, settings: &Settings, peers: &mut impl Peers) -> Report {
    let (mut choice, budget) = (Choice::new(&system.description, settings), Budget::new(settings));
    loop {
        let reduction = choice.reduction();
        let context = Context::new(system, settings, reduction.as_ref(), &budget);
        let mut report = Report::new(&system.description);
        let ending = context.pool.with_stack(|| run_engine(&context, peers, &mut report));
        match ending.unwrap_or(Err(Limit::Memory.into())) {
            Ok(()) => {}
            Err(Halt::Limit(limit)) => report.incomplete = Some(limit),
            Err(Halt::Asymmetry(asymmetry)) => {
                choice.retreat(asymmetry);
                continue;
            }
        }
        if let Some(limit) = report.failure.as_ref().and_then(|failure| failure.trace.omitted) {
            report.warnings.push(format!("the trace is left out: {limit}"));
        }
        choice.explain(&mut report);
        report.elapsed = budget.elapsed();
        return report;
    }
}

/// Chooses an engine, and takes it through the phases.
fn run_engine(context: &Context, peers: &mut impl Peers, report: &mut Report) -> Result<(), Halt> {
    temporal::validate(&context.system.description, context.budget)?;
    check(Search::new(context, peers)?, context, report)
}

fn check(mut engine: impl Engine, context: &Context, report: &mut Report) -> Result<(), Halt> {
    let Exploration { counts, failure, limit } = engine.check_safety()?;
    (report.states, report.depth, report.failure) = (counts.states, counts.depth, failure);
    report.firings.clone_from(&counts.firings);
    limit.map_or(Ok(()), Err)?;
    if report.failure.is_some() {
        return Ok(());
    }
    let description = &context.system.description;
    if counts.states == 0 {
        report.failure = Some(no_state(description));
        return Ok(());
    }
    report.warn_of_idle_rules();
    report.warnings.extend(super::empty_rulesets::warnings(description));
    report.remark_on_bounds(&counts.ever_true);
    report.failure = missed_cover(description, &counts);
    let has_properties = !(description.liveness.is_empty() && description.equations.is_empty());
    let has_more = context.settings.keep_graph || report.failure.is_none() && has_properties;
    if !engine.checks_temporal() {
        return if has_more { Err(Limit::Unchecked.into()) } else { Ok(()) };
    }
    temporal::state_fairness(report);
    temporal::warn_of_idle_premises(report, &counts.ever_true);
    if has_more { engine.check_temporal(&counts, report) } else { Ok(()) }
}

fn missed_cover(description: &Arc<Description>, counts: &Counts) -> Option<Failure> {
    let cover = description
        .predicates
        .iter()
        .find(|cover| matches!(cover.role, Role::Cover(slot) if !counts.ever_true[slot]))?;
    Some(Failure {
        name: cover.name.clone(),
        message: "the cover was never true".to_owned(),
        ..Failure::at(FailureKind::Cover, cover.line, Trace::empty(description))
    })
}
