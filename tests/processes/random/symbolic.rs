//! The symbolic engine on compiled random systems, against their interpreted rules.

use leader_core::{Checker, Deadlock, Engine, Model, Symmetry, rules};

/// Whether the system was small enough to compare, and holds.
fn compare(model: impl Model + Copy, text: &str) -> bool {
    let Some(naive) = super::lower(text).and_then(|lowered| super::rules::explore(&lowered, 3000)) else {
        return false;
    };
    let [explicit, symbolic] = [Engine::Explicit, Engine::Symbolic].map(|engine| {
        Checker::new(model).deadlock(Deadlock::Off).symmetry(Symmetry::Off).engine(engine).run()
    });
    let fails = naive.0.iter().flatten().any(|(label, _)| label.starts_with("failed"));
    let steps =
        [&explicit, &symbolic].map(|report| report.failure().map(|failure| failure.trace.steps.len()));
    assert_eq!((symbolic.holds(), steps[1].is_some(), steps[1]), (!fails, fails, steps[0]), "{text}");
    if !fails {
        let steps = naive.0.iter().flatten().filter(|(label, _)| !label.starts_with("ended")).count();
        assert_eq!(
            (symbolic.states(), symbolic.transitions()),
            (naive.0.len() as u64, steps as u64),
            "{text}"
        );
    }
    !fails
}

#[test]
fn the_symbolic_engine_counts_random_systems_exactly() {
    let held = include!(concat!(env!("OUT_DIR"), "/random_systems.rs"));
    assert!(held.iter().filter(|&&holds| holds).count() >= 4, "{held:?}");
}
