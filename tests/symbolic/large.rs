//! Models that no explicit search could finish.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use leader_core::{Deadlock, FailureKind, Limit, rules};

use crate::symbolic;

rules! {
    mod switches;
    var on: array [1 .. 100] of boolean;
    startstate clear on; end;
    ruleset i: 1 .. 100 do rule "flip" on[i] := !on[i]; end; end;
}

#[test]
fn counts_are_exact_past_64_bits_and_never_cut_to_fit() {
    let report = symbolic(switches::Model).run();
    report.assert_holds();
    assert_eq!(report.state_count().to_string(), (1u128 << 100).to_string());
    assert_eq!(report.transition_count().to_string(), (100u128 << 100).to_string());
    assert_eq!(report.known_depth(), None);
    for method in [leader_core::Report::states, leader_core::Report::transitions, leader_core::Report::depth]
    {
        assert!(catch_unwind(AssertUnwindSafe(|| method(&report))).is_err());
    }
    let json = serde_json::to_value(&report).unwrap();
    assert_eq!(json["states"], (1u128 << 100).to_string());
    assert!(json["depth"].is_null() && json["engine"] == "symbolic", "{json}");
}

rules! { mod ring(NumNodes = 20) = "leader-model/models/ring.m"; }
rules! { mod ring_ccs(NumNodes = 50) = "leader-model/models/ring_ccs.m"; }
rules! { mod philosophers(Seats = 30, OrdersForks = false) = "leader-model/models/philosophers.m"; }

#[test]
fn a_large_ring_elects_a_leader() {
    symbolic(ring::Model).run().assert_holds();
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow without optimisation")]
fn fifty_processes_give_the_six_verdicts_with_no_engine_named() {
    let report = leader_core::Checker::new(ring_ccs::Model).run();
    let verdicts = Vec::from_iter(report.formulas().iter().map(|formula| formula.1));
    assert_eq!(verdicts, [true, false, true, false, true, true]);
}

#[test]
fn a_deep_failure_has_a_shortest_trace() {
    let report = symbolic(philosophers::Model).deadlock(Deadlock::Stuck).run();
    let failure = report.failure().expect("the table starves");
    assert_eq!((failure.kind, failure.trace.steps.len() - 1), (FailureKind::Deadlock, 60));
}

rules! {
    /// Has no structure that a diagram could use.
    mod scrambler;
    var word: array [0 .. 7] of 0 .. 250;
    startstate clear word; end;
    ruleset i: 0 .. 7 do
        rule word[i] := (word[i] * 7 + word[(i + 3) % 8] * word[(i + 5) % 8] + 1) % 251; end;
    end;
}

#[test]
fn it_keeps_to_its_budget() {
    let limit =
        |checker: leader_core::Checker<_>| checker.deadlock(Deadlock::Off).run().incomplete().copied();
    assert_eq!(limit(symbolic(scrambler::Model).memory(2 << 20)), Some(Limit::Memory));
    assert_eq!(limit(symbolic(scrambler::Model).max_time(Duration::from_millis(200))), Some(Limit::Time));
}

rules! {
    /// The failure is easy to meet, but the scrambled levels before it do not fit in memory.
    mod far_failure;
    var word: array [0 .. 7] of 0 .. 250; n: 0 .. 40;
    startstate clear word; n := 0; end;
    ruleset i: 0 .. 7 do
        rule word[i] := (word[i] * 7 + word[(i + 3) % 8] * word[(i + 5) % 8] + 1) % 251; end;
    end;
    rule "count" n := n + 1; end;
    invariant "small" n < 30;
}

#[test]
fn a_failure_is_kept_when_the_budget_ends_before_a_shortest_trace() {
    let report = symbolic(far_failure::Model).memory(8 << 20).run();
    let steps = &report.assert_fails("small").trace.steps;
    assert_eq!(steps.iter().filter(|step| step.rule.as_deref() == Some("count")).count(), 30);
    assert!(report.remarks().iter().any(|remark| remark.contains("shortest")), "{report}");
}

rules! {
    /// Has a level for each bit of its state.
    mod wide_set;
    var members: set of 1 .. 40000;
    startstate members := {}; end;
    rule members.insert(1); members.insert(40000); end;
    rule members.remove(1); members.remove(40000); end;
    liveness 1 in members;
}

#[test]
fn very_many_levels_fit_on_the_stack() {
    let report = symbolic(wide_set::Model).run();
    report.assert_holds();
    assert_eq!(report.states(), 2);
}
