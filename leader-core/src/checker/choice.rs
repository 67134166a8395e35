//! Chooses the engine that answers.

use super::phases;
use super::turns::{Turns, symbolic_thread};
use crate::budget::Budget;
use crate::explicit::SingleProcess;
use crate::model::System;
use crate::settings::Settings;
use crate::symbolic::Supervisor;
use crate::{Engine, Limit, Report, Symmetry, Verdict};

/// If the symbolic engine held more than this part of the budget, the explicit search may have
/// failed for want of just that.
const NOTABLE_SHARE: u64 = 8;

pub(super) fn run(system: &System, settings: &Settings) -> Report {
    let budget = Budget::new(settings);
    let alone = || phases::explicit(system, settings, &budget, &mut SingleProcess, &mut |_| Ok(()));
    let symbolic = |supervisor: &Supervisor| phases::symbolic(system, settings, &budget, supervisor);
    let mut report = match (settings.engine, explicit_only(system, settings)) {
        (Engine::Explicit, _) | (Engine::Auto, Some(_)) => alone(),
        (Engine::Symbolic, Some(feature)) => refusal(system, feature),
        (Engine::Symbolic, None) => std::thread::scope(|scope| {
            match symbolic_thread(&system.description).spawn_scoped(scope, || symbolic(&|_| Ok(()))) {
                Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                Err(_) => Report::cut_short(&system.description, Engine::Symbolic, Limit::Memory),
            }
        }),
        (Engine::Auto, None) => std::thread::scope(|scope| {
            let mut turns = Turns::new(scope, &symbolic, &system.description, &budget);
            let mut report =
                phases::explicit(system, settings, &budget, &mut SingleProcess, &mut |outlook| {
                    turns.before_level(outlook)
                });
            let is_out_of_room = report.failure.is_none()
                && matches!(report.incomplete, Some(Limit::Memory | Limit::Capacity));
            let was_crowded = is_out_of_room && turns.held > budget.limit() / NOTABLE_SHARE;
            if is_out_of_room {
                turns.hand_over();
            }
            let Some(other) = turns.finish() else { return report };
            if report.verdict() == Verdict::Incomplete && other.verdict() != Verdict::Incomplete {
                return other;
            } else if was_crowded && budget.interrupted().is_ok() {
                report = alone();
            }
            report.remarks.push(
                "this is the explicit engine's report; the symbolic one had turns, and did not finish"
                    .to_owned(),
            );
            report
        }),
    };
    report.elapsed = budget.elapsed();
    report
}

/// The report of the symbolic engine on a check with something that it cannot do.
pub(super) fn refusal(system: &System, feature: &str) -> Report {
    let mut report = Report::cut_short(&system.description, Engine::Symbolic, Limit::ExplicitOnly);
    report.remarks.push(format!("only the explicit engine can check with {feature}"));
    report
}

/// Something that the check asks for, and that only the explicit engine can do.
fn explicit_only(system: &System, settings: &Settings) -> Option<&'static str> {
    let features = [
        (settings.keep_graph, "a graph to keep"),
        (settings.symmetry == Symmetry::Trust, "trusted symmetry"),
        (settings.max_depth.is_some(), "a limit on depth"),
        (settings.max_states.is_some(), "a limit on states"),
        (!system.kernel().can_trace(), "closures, or a model in plain Rust"),
    ];
    features.into_iter().find_map(|(is_asked, feature)| is_asked.then_some(feature))
}
