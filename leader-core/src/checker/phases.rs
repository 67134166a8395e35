//! The order of a check: choose a reduction, check safety, then temporal properties.

use std::sync::Arc;

use crate::budget::Budget;
use crate::context::Context;
use crate::description::{Description, FailureKind, Role};
use crate::engine::{Backend, Exploration, Halt, no_state};
use crate::explicit::{BeforeLevel, Peers, Search};
use crate::model::System;
use crate::report::title;
use crate::settings::Settings;
use crate::symbolic::{Meter, Supervisor, Symbolic};
use crate::symmetry::Choice;
use crate::{Engine, Failure, Limit, Progress, Report, Trace, temporal};

/// Checks a model, and begins again with less reduction whenever it proves not to be symmetric.
pub(super) fn explicit(
    system: &System,
    settings: &Settings,
    budget: &Budget,
    peers: &mut impl Peers,
    before_level: &mut BeforeLevel,
) -> Report {
    let mut choice = Choice::new(&system.description, settings);
    loop {
        let reduction = choice.reduction();
        let context = Context::new(system, settings, reduction.as_ref(), budget);
        let mut report = Report::new(&system.description);
        let ending = context.pool.with_stack(|| {
            temporal::validate(&system.description, budget)?;
            check(Search::new(&context, peers, &mut |outlook| before_level(outlook))?, &context, &mut report)
        });
        match ending.unwrap_or(Err(Limit::Memory.into())) {
            Ok(()) => {}
            Err(Halt::Limit(limit)) => report.incomplete = Some(limit),
            Err(Halt::Asymmetry(asymmetry)) => {
                choice.retreat(asymmetry);
                continue;
            }
        }
        report.warn_of_omitted_trace();
        choice.explain(&mut report);
        report.elapsed = budget.elapsed();
        return report;
    }
}

/// Checks a model on this thread, which must have the stack that the symbolic engine needs.
pub(super) fn symbolic(
    system: &System,
    settings: &Settings,
    budget: &Budget,
    supervisor: &Supervisor,
) -> Report {
    let context = Context::new(system, settings, None, budget);
    let observed = |meter: &Meter| {
        let (engine, states) = (Engine::Symbolic, meter.states.borrow().to_u64().unwrap_or(u64::MAX));
        context.observe(|bytes, elapsed| Progress {
            engine,
            states,
            transitions: 0,
            depth: 0,
            queued: 0,
            bytes,
            elapsed,
        });
        supervisor(meter)
    };
    let (meter, mut report) = (Meter::new(budget, &observed), Report::new(&system.description));
    let ending = temporal::validate(&system.description, budget).map_err(Halt::from);
    match ending.and_then(|()| check(Symbolic::new(&context, &meter), &context, &mut report)) {
        Ok(()) => {}
        Err(Halt::Limit(limit)) => report.incomplete = Some(limit),
        Err(Halt::Asymmetry(_)) => unreachable!("the symbolic engine does not reduce by symmetry"),
    }
    report.warn_of_omitted_trace();
    Report { engine: Engine::Symbolic, ..report }
}

fn check(mut engine: impl Backend, context: &Context, report: &mut Report) -> Result<(), Halt> {
    let Exploration { totals, ever_true, remarks, failure, limit } = engine.check_safety()?;
    (report.totals, report.remarks, report.failure) = (totals, remarks, failure);
    limit.map_or(Ok(()), Err)?;
    if report.failure.is_some() {
        return Ok(());
    }
    let description = &context.system.description;
    if report.totals.states.is_zero() {
        report.failure = Some(no_state(description));
        return Ok(());
    }
    report.warn_of_idle_rules();
    report.warnings.extend(super::empty_rulesets::warnings(description));
    report.remark_on_bounds(&ever_true);
    for mapping in description.predicates.iter().filter(|predicate| predicate.role == Role::Refinement) {
        let refinement = title(description, "refinement", mapping.name.as_deref(), mapping.line);
        report.remarks.push(format!("{refinement} covers safety only, and says nothing of progress"));
    }
    report.failure = missed_cover(description, &ever_true);
    let has_properties = !(description.liveness.is_empty() && description.equations.is_empty());
    let has_more = context.settings.keep_graph || report.failure.is_none() && has_properties;
    if !engine.checks_temporal() {
        return if has_more { Err(Limit::Unchecked.into()) } else { Ok(()) };
    }
    temporal::state_fairness(report);
    temporal::warn_of_idle_premises(report, &ever_true);
    if has_more { engine.check_temporal(&ever_true, report) } else { Ok(()) }
}

fn missed_cover(description: &Arc<Description>, ever_true: &[bool]) -> Option<Failure> {
    let cover = description
        .predicates
        .iter()
        .find(|cover| matches!(cover.role, Role::Cover(slot) if !ever_true[slot]))?;
    Some(Failure {
        name: cover.name.clone(),
        message: "the cover was never true".to_owned(),
        ..Failure::at(FailureKind::Cover, cover.line, Trace::empty(description))
    })
}
