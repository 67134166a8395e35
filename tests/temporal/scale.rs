//! Graphs that are deep, or large enough for several threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use leader_core::description::Actor;
use leader_core::{Checker, Claim, Deadlock, Formula, Model, from_fn, revised};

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
fn counters(
    extra: Option<([u8; 3], [u8; 3])>,
    with_formula: bool,
    inspections: Arc<AtomicU64>,
) -> impl Model {
    let model = from_fn(move |m| {
        m.start([0u8; 3]);
        let raise = |counts: &[u8; 3], k: usize| {
            (counts[k] < 30).then(|| [0, 1, 2].map(|at| counts[at] + u8::from(at == k)))
        };
        m.ruleset("raise", "k", 3, raise);
        m.rule("extra", move |counts| extra.filter(|extra| extra.0 == *counts).map(|extra| extra.1));
        let inspections = inspections.clone();
        let full = m.atom("full", move |counts| {
            inspections.fetch_add(1, Relaxed);
            *counts == [30; 3]
        });
        m.liveness("fills up", always_eventually(full));
        if with_formula {
            let later = Formula::Box(vec![0, 1], Box::new(Formula::Variable(0)));
            let must_fill = m.equation("must_fill", false, Formula::Or(vec![Formula::Atom(full), later]));
            m.check("must fill", must_fill, true);
        }
    });
    // One actor takes every step, so a run owes no step in particular.
    let actor = Actor { family: 0, parameters: Vec::new(), members: Vec::new() };
    revised(model, move |model| model.rules.iter_mut().for_each(|rule| rule.actors = vec![actor.clone()]))
}

#[test]
fn a_layered_model_is_inspected_only_once() {
    let inspections = Arc::new(AtomicU64::new(0));
    let report = Checker::new(counters(None, false, inspections.clone())).deadlock(Deadlock::Off).run();
    report.assert_holds();
    assert_eq!(inspections.load(Relaxed), report.states());
}

#[test]
fn a_layered_model_has_its_formulas_solved_in_one_more_pass() {
    let check = |model| Checker::new(model).deadlock(Deadlock::Off).threads(2).run();
    let inspections = Arc::new(AtomicU64::new(0));
    let report = check(counters(None, true, inspections.clone()));
    report.assert_holds();
    assert_eq!(report.formulas(), [("must_fill".to_owned(), true)]);
    assert_eq!(inspections.load(Relaxed), 2 * report.states());

    // A dead end one level down keeps the model layered. Every `BOX` is true there.
    let report = check(counters(Some(([15, 14, 16], [99, 99, 99])), true, Arc::default()));
    assert_eq!(report.assert_fails("fills up").trace.len(), 46);
    assert_eq!(report.formulas(), [("must_fill".to_owned(), true)]);
}

#[test]
fn wide_levels_give_the_same_formulas_with_and_without_the_graph() {
    let model = from_fn(|m| {
        m.start([0u64; 2]);
        for salt in [3, 5, 11] {
            m.rule("mix", move |&[depth, n]| {
                (depth < 12 && n % salt != 1).then_some([depth + 1, (n * n + n / 3 + salt * 977) % 4001])
            });
        }
        // Whether each of some last states can be reached, and whether all runs avoid it.
        for goal in 0..24 {
            let (at, next) = (
                m.atom("at", move |&state| state == [12, goal as u64]),
                Box::new(Formula::Variable(2 * goal)),
            );
            m.equation(
                "can",
                false,
                Formula::Or(vec![Formula::Atom(at), Formula::Diamond(vec![0, 1, 2], next)]),
            );
            let (off, next) = (
                m.atom("off", move |&[_, n]| n != goal as u64 + 1),
                Box::new(Formula::Variable(2 * goal + 1)),
            );
            m.equation(
                "avoids",
                true,
                Formula::And(vec![Formula::Atom(off), Formula::Box(vec![0, 1, 2], next)]),
            );
        }
    });
    let formulas = |keep| {
        Checker::new(&model).deadlock(Deadlock::Off).threads(3).keep_graph(keep).run().formulas().to_vec()
    };
    let by_levels = formulas(false);
    assert_eq!(by_levels, formulas(true));
    assert!(by_levels.contains(&("can".into(), true)) && by_levels.contains(&("can".into(), false)));
}

#[test]
fn one_step_back_in_a_layered_model_is_found() {
    for back in [0, 1, 2, 3, 15] {
        let model = counters(Some(([15, 14, 16], [15 - back, 14, 16])), false, Arc::default());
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
