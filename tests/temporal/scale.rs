//! Graphs that are deep, or large enough for several threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use leader_core::{Checker, Claim, Deadlock, Fairness, Formula, Model, from_fn};

use crate::always_eventually;

/// One long cycle, with a property of each kind that holds and, if asked, one that does not.
fn long_cycle(states: u64, with_fault: bool) -> impl Model {
    from_fn(move |m| {
        m.start(0);
        m.rule("step", move |n| Some((n + 1) % states));
        let (last, never) = (m.atom("last", move |&n| n == states - 1), m.atom("never", |_| false));
        m.liveness("can finish", Claim::CanGetTo { from: None, to: last });
        m.liveness("keeps finishing", always_eventually(if with_fault { never } else { last }));
        let later = Formula::Box(vec![0], Box::new(Formula::Variable(0)));
        let must_finish = m.equation("must_finish", false, Formula::Or(vec![Formula::Atom(last), later]));
        m.check("finishes", must_finish, true);
    })
}

fn assert_cycle_is_checked(states: u64) {
    Checker::new(long_cycle(states, false)).run().assert_holds();
    let report = Checker::new(long_cycle(states, true)).run();
    let trace = &report.failure().unwrap().trace;
    assert_eq!((trace.len() as u64, trace.loop_start), (states, Some(0)));
}

#[test]
fn nothing_recurses_on_the_graph() {
    assert_cycle_is_checked(100_000);
}

#[test]
#[ignore = "slow without optimisation"]
fn a_cycle_of_ten_million_states_is_fine() {
    assert_cycle_is_checked(10_000_000);
}

/// Three counters that go up to 30, with one more step from `extra.0` to `extra.1`. It counts how
/// often a state is inspected.
fn counters(extra: Option<([u8; 3], [u8; 3])>, inspections: Arc<AtomicU64>) -> impl Model {
    from_fn(move |m| {
        m.start([0u8; 3]);
        let raise = |counts: &[u8; 3], k: usize| {
            (counts[k] < 30).then(|| [0, 1, 2].map(|at| counts[at] + u8::from(at == k)))
        };
        m.ruleset("raise", "k", 3, raise).fairness(Fairness::Unfair);
        m.rule("extra", move |counts| extra.filter(|extra| extra.0 == *counts).map(|extra| extra.1));
        let inspections = inspections.clone();
        let full = m.atom("full", move |counts| {
            inspections.fetch_add(1, Relaxed);
            *counts == [30; 3]
        });
        m.liveness("fills up", always_eventually(full));
    })
}

#[test]
fn a_layered_model_is_inspected_only_once() {
    let inspections = Arc::new(AtomicU64::new(0));
    let report = Checker::new(counters(None, inspections.clone())).deadlock(Deadlock::Off).run();
    report.assert_holds();
    assert_eq!(inspections.load(Relaxed), report.states());
}

#[test]
fn one_step_back_in_a_layered_model_is_found() {
    for back in [0, 1, 2, 3, 15] {
        let model = counters(Some(([15, 14, 16], [15 - back, 14, 16])), Arc::default());
        let report = Checker::new(model).deadlock(Deadlock::Off).threads(2).run();
        assert_eq!(crate::looped(report.assert_fails("fills up")).len(), usize::from(back) + 1);
    }
}

#[test]
fn reports_and_graphs_are_the_same_at_every_thread_count() {
    let model = from_fn(|m| {
        m.start(1u64);
        m.ruleset("mix", "k", 3, |n, k| Some((n * [2, 7, 31][k] + k as u64) % 30_011));
        let near = m.atoms("near", "k", 4, |&n, k| n % 97 == k as u64);
        m.liveness("comes near", always_eventually(near));
    });
    let outcome = |threads| {
        let report = Checker::new(&model).threads(threads).keep_graph(true).run();
        let (failure, mut graph) = (report.assert_fails("comes near").to_string(), Vec::new());
        report.graph().unwrap().write_aut(&mut graph).unwrap();
        (failure, graph)
    };
    let alone = outcome(1);
    assert!(alone == outcome(2) && alone == outcome(5));
}
