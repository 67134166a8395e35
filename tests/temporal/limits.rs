//! A temporal check that is cut short is incomplete.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use leader_core::{Checker, Claim, Limit, Ltl, Model, Verdict, from_fn};

use crate::always_eventually;

const STATES: u64 = 20_000;

/// A cycle with 50 steps from each state to the next, which calls `on_inspection` for each state
/// in the search, and again for the graph.
fn cycle(on_inspection: impl Fn() + Sync + Clone + 'static) -> impl Model {
    from_fn(move |m| {
        let on_inspection = on_inspection.clone();
        m.start(0);
        m.ruleset("step", "way", 50, |n, _| Some((n + 1) % STATES));
        let zero = m.atom("zero", move |&n| {
            on_inspection();
            n == 0
        });
        m.liveness("returns", always_eventually(zero));
    })
}

/// Calls `act` when the graph is half made.
fn midway(act: impl Fn() + Sync + Clone + 'static) -> impl Model {
    let inspections = Arc::new(AtomicU64::new(0));
    cycle(move || {
        if inspections.fetch_add(1, Relaxed) == STATES * 3 / 2 {
            act();
        }
    })
}

#[test]
fn the_graph_counts_against_the_memory_budget() {
    let report = Checker::new(cycle(|| {})).memory(6 << 20).run();
    assert_eq!(
        (report.verdict(), report.incomplete(), report.states()),
        (Verdict::Incomplete, Some(&Limit::Memory), STATES)
    );
    Checker::new(cycle(|| {})).memory(32 << 20).run().assert_holds();
}

#[test]
fn a_check_can_be_cancelled_after_the_search() {
    let flag = Arc::new(AtomicBool::new(false));
    let raise = flag.clone();
    let report = Checker::new(midway(move || raise.store(true, Relaxed))).cancel(flag).run();
    assert_eq!(
        (report.verdict(), report.incomplete(), report.states()),
        (Verdict::Incomplete, Some(&Limit::Cancelled), STATES)
    );
}

#[test]
fn a_formula_with_a_huge_automaton_stops_at_the_time_limit() {
    let model = from_fn(|m| {
        m.start(0u64);
        m.rule("step", |n| Some((n + 1) % 32));
        let mut recurs =
            |k| Ltl::Always(Box::new(Ltl::Eventually(Box::new(Ltl::Atom(m.atom("is", move |&n| n == k))))));
        // Its negation leaves open when each of 21 things stops happening.
        let any = (1..21).fold(recurs(0), |any, k| Ltl::Or(Box::new(any), Box::new(recurs(k))));
        m.liveness("some state recurs", Claim::Ltl(any));
    });
    let report = Checker::new(model).max_time(Duration::from_millis(200)).run();
    assert_eq!((report.verdict(), report.incomplete()), (Verdict::Incomplete, Some(&Limit::Time)));
}
