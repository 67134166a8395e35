//! A temporal check that is cut short is incomplete.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use leader_core::{Checker, Claim, Deadlock, Limit, Ltl, Model, Verdict, from_fn};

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
    let report = Checker::new(cycle(|| {})).memory(3 << 20).run();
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

/// A run takes one of 20 sides at each of 19 forks, so it misses some side. The automaton can only
/// see that by trying every set of sides.
fn forks() -> impl Model {
    const SIDES: u64 = 20;
    from_fn(|m| {
        m.start([0u64, 0]);
        m.ruleset("fork", "side", SIDES as usize, |&[taken, _], side| {
            Some([(taken + 1).min(SIDES - 1), if taken < SIDES - 1 { side as u64 + 1 } else { 0 }])
        });
        let mut never = |side| {
            let there = Ltl::Atom(m.atom("there", move |&[_, at]| at == side));
            Ltl::Not(Box::new(Ltl::Eventually(Box::new(there))))
        };
        let any = (2..=SIDES).fold(never(1), |any, side| Ltl::Or(Box::new(any), Box::new(never(side))));
        m.liveness("one is missed", Claim::Ltl(any));
    })
}

#[test]
fn a_huge_automaton_stops_at_a_limit() {
    let checker = || Checker::new(forks()).deadlock(Deadlock::Off);
    assert_eq!(checker().max_time(Duration::from_millis(200)).run().incomplete(), Some(&Limit::Time));
    assert_eq!(checker().memory(6 << 20).run().incomplete(), Some(&Limit::Memory));
}

#[test]
fn labels_count_against_the_memory_budget() {
    let model = from_fn(|m| {
        m.start(0u64);
        m.ruleset("flip", "way", 200_000, |n, _| Some(1 - n));
        let one = m.atom("one", |&n| n == 1);
        m.liveness("recurs", always_eventually(one));
    });
    assert_eq!(Checker::new(&model).memory(8 << 20).run().incomplete(), Some(&Limit::Memory));
    Checker::new(&model).memory(100 << 20).run().assert_holds();
}
