//! What a check does when a model in plain Rust has a state that cannot be stored.

use std::time::Instant;

use crate::model::{System, Unstorable, room_for};
use crate::settings::Settings;
use crate::{Limit, Model, Report};

/// The widest state, of 128 MiB.
const MOST_WORDS: usize = 1 << 24;

/// Runs a check, and begins again with wider states whenever one does not fit.
pub(super) fn with_growing_states(
    model: &impl Model,
    settings: &Settings,
    check: impl Fn(&mut System, &Settings) -> Report,
) -> Report {
    let (began, mut words) = (Instant::now(), 0);
    loop {
        let mut definition = model.define();
        definition.widen(words);
        let mut system = definition.into_system();
        let spent = if words == 0 { Default::default() } else { began.elapsed() };
        let max_time = settings.max_time.map(|time| time.saturating_sub(spent));
        let mut report = check(&mut system, &Settings { max_time, ..settings.clone() });
        report.elapsed += spent;
        match system.written().and_then(|written| written.unstorable()) {
            Some(Unstorable::TooWide(needed)) if report.incomplete.is_none() && needed <= MOST_WORDS => {
                words = room_for(needed);
            }
            _ => return vetted(report, &system),
        }
    }
}

/// Takes away a verdict that rests on states which were not stored.
pub(super) fn vetted(mut report: Report, system: &System) -> Report {
    let Some(unstorable) = system.written().and_then(|written| written.unstorable()) else { return report };
    (report.failure, report.graph) = (None, None);
    report.formulas.clear();
    match unstorable {
        Unstorable::TooWide(_) if report.incomplete.is_some() => {}
        Unstorable::TooWide(words) => {
            report.incomplete = Some(Limit::Memory);
            report.warnings = vec![format!("a state takes {} bytes: see `Definition::reserve`", 8 * words)];
        }
        Unstorable::Inexact(cause) => {
            (report.incomplete, report.warnings) = (Some(Limit::Encoding), vec![cause.into()])
        }
    }
    report
}
