//! A search that is cut short is incomplete.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use leader_core::{Checker, Limit, Model, Report, Verdict, from_fn};

/// A binary tree with no end.
fn endless() -> Checker<impl Model> {
    Checker::new(from_fn(|m| {
        m.start(1u64);
        m.ruleset("split", "side", 2, |n, side| Some(2 * n + side as u64));
    }))
}

/// Ten states in a ring.
fn ring() -> Checker<impl Model> {
    Checker::new(from_fn(|m| {
        m.start(0u64);
        m.rule("next", |n| Some((n + 1) % 10));
    }))
}

fn assert_stopped(report: &Report, limit: Limit) {
    assert_eq!((report.verdict(), report.incomplete()), (Verdict::Incomplete, Some(&limit)));
    assert!(!report.holds() && report.warnings().is_empty());
    assert_eq!(report.to_json()["verdict"], "incomplete");
}

#[test]
fn memory_is_used_up_before_the_search_gives_in() {
    let report = endless().threads(2).memory(2 << 20).run();
    assert_stopped(&report, Limit::Memory);
    assert!(((2 << 20) / 20..(2 << 20) / 10).contains(&report.states()), "{report}");
    assert_stopped(&ring().memory(0).run(), Limit::Memory);
}

#[test]
fn successors_that_cannot_wait_for_room_are_made_again() {
    // The store could hold the few states, but all the copies come in one batch.
    let fan = |memory| {
        let model = from_fn(|m| {
            m.start(0u64);
            m.ruleset("fan", "i", 1 << 19, |&n, i| (n == 0).then_some(1 + i as u64 % 3));
            m.final_state("done", |&n| n > 0);
        });
        Checker::new(model).memory(memory).run()
    };
    for memory in [1 << 20, 1 << 30] {
        let report = fan(memory);
        report.assert_holds();
        assert_eq!((report.states(), report.transitions()), (4, 1 << 19));
    }
}

#[test]
fn no_state_is_lost_when_a_batch_is_expanded_again() {
    // The states are wide, so only a few can wait.
    let wide = |n: u64| std::array::from_fn::<u64, 500, _>(|word| if word == 0 { n } else { 0 });
    let model = from_fn(move |m| {
        (0..1000).for_each(|n| m.start(wide(n)));
        m.steps("fan", "to", 3000, move |state, steps| {
            (0..if state[0] == 0 { 3000 } else { 1 }).for_each(|to| steps.push(to, wide(to as u64)));
        });
    });
    let report = Checker::new(model).threads(2).memory(4 << 20).run();
    report.assert_holds();
    assert_eq!((report.states(), report.transitions()), (3000, 5999));
}

#[test]
fn a_failure_is_reported_though_its_trace_does_not_fit() {
    let model = from_fn(|m| {
        m.start(0u64);
        m.rule("count", |n| Some(n + 1));
        m.variable("essay", |n| format!("{n:>1000}"));
        m.invariant("small", |&n| n < 2000);
    });
    let report = Checker::new(&model).memory(1 << 20).run();
    assert!(report.assert_fails("small").trace.steps.is_empty());
    assert_eq!(report.warnings(), ["the trace is left out: the search ran out of memory"]);
    assert_eq!(Checker::new(&model).run().assert_fails("small").trace.len(), 2000);
}

#[test]
fn a_failure_is_reported_though_the_rest_of_its_level_is_cancelled() {
    let flag = Arc::new(AtomicBool::new(false));
    let raise = flag.clone();
    let model = from_fn(move |m| {
        (0..1000u64).for_each(|n| m.start(n));
        let raise = raise.clone();
        m.rule("cancel", move |&n| {
            raise.fetch_or(n > 500, Relaxed);
            Some(n + 1)
        });
        m.invariant("not three", |&n| n != 3);
    });
    let report = Checker::new(model).threads(1).cancel(flag).run();
    assert_eq!(report.assert_fails("not three").kind, leader_core::FailureKind::Invariant);
}

#[test]
fn time_runs_out_within_a_slow_ruleset() {
    let model = from_fn(|m| {
        m.start(0u64);
        m.ruleset("wait", "i", 1 << 30, |_, _| {
            std::thread::sleep(Duration::from_millis(1));
            None
        });
    });
    // Had the half-expanded state been taken for a whole one, it would be a deadlock.
    assert_stopped(&Checker::new(model).max_time(Duration::from_millis(20)).run(), Limit::Time);
}

#[test]
fn depth() {
    let report = endless().max_depth(4).run();
    assert_stopped(&report, Limit::Depth);
    assert_eq!((report.states(), report.depth()), (31, 4));
    ring().max_depth(9).run().assert_holds();
    assert_stopped(&ring().max_depth(8).run(), Limit::Depth);
}

#[test]
fn states() {
    let report = endless().threads(2).max_states(50_000).run();
    assert_stopped(&report, Limit::States);
    assert!((50_001..60_000).contains(&report.states()), "{report}");
    ring().max_states(10).run().assert_holds();
    assert_stopped(&ring().max_states(9).run(), Limit::States);
}

#[test]
fn time() {
    assert_stopped(&endless().max_time(Duration::from_millis(20)).run(), Limit::Time);
}

#[test]
fn an_observer_sees_the_counts_and_can_cancel() {
    let (flag, seen) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(None)));
    let (raise, record) = (flag.clone(), seen.clone());
    let checker = endless().cancel(flag).progress(move |progress| {
        *record.lock().unwrap() = Some(*progress);
        raise.store(true, Relaxed);
    });
    let report = checker.run();
    assert_stopped(&report, Limit::Cancelled);
    let progress = seen.lock().unwrap().unwrap();
    assert!(progress.queued < progress.states && progress.states <= report.states());
    assert!((1..=report.transitions()).contains(&progress.transitions));
}

#[test]
#[should_panic = "incomplete: the search reached its depth limit"]
fn an_incomplete_report_does_not_pass_a_test() {
    endless().max_depth(1).run().assert_holds();
}
