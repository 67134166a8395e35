//! Symmetry reduction as a user sees it: counts, verdicts, traces and what the report says.

mod disguises;
mod failures;
mod obstacles;
mod phrasings;
mod reordering;
mod reports;
mod temporal;

use leader_core::{Checker, Deadlock, Model, Report, Symmetry};

fn check(model: impl Model, symmetry: Symmetry) -> Report {
    Checker::new(model).deadlock(Deadlock::Off).symmetry(symmetry).run()
}

/// The report under `auto`, which must say what the unreduced search says.
#[track_caller]
fn agreed(model: impl Model + Copy, deadlock: Deadlock) -> Report {
    let [off, auto] = [Symmetry::Off, Symmetry::Auto]
        .map(|symmetry| Checker::new(model).deadlock(deadlock).symmetry(symmetry).run());
    let verdict = |report: &Report| {
        let steps =
            |failure: &leader_core::Failure| failure.trace.loop_start.is_none().then(|| failure.trace.len());
        let failure = report.failure().map(|failure| (failure.kind, failure.name.clone(), steps(failure)));
        (report.verdict(), failure, report.formulas().to_vec())
    };
    assert_eq!(verdict(&auto), verdict(&off), "{auto}\n{off}");
    auto
}

/// The reason why a report's one unreduced scalarset is so.
#[track_caller]
fn reason(report: &Report) -> &str {
    assert_eq!(report.unreduced().len(), 1, "{report}");
    &report.unreduced()[0].reason
}
