//! Where a run may stay for ever, and what the report says of it.

use leader_core::{Checker, Claim, Deadlock, Fairness, Ltl, Model, revised, rules};

use crate::fired;

/// The rules on the way to the state where a failing run stays, and the failure's message.
fn standstill(model: impl Model, property: &str) -> (String, String) {
    let report = Checker::new(model).deadlock(Deadlock::Off).run();
    let failure = report.assert_fails(property);
    assert_eq!(failure.trace.loop_start, Some(failure.trace.len()), "{report}");
    (fired(failure).join(", "), failure.message.clone())
}

rules! {
    mod jam;
    var tray: enum { Empty, Jammed };
    startstate tray := Empty; end;
    rule "print" tray = Empty ==> tray := Jammed; end;
    rule unfair "kick" tray = Jammed ==> tray := Empty; end;
    liveness "clears" always eventually tray = Empty;
}

#[test]
fn an_unfair_rule_need_not_fire_even_if_nothing_else_can() {
    let (steps, message) = standstill(jam::Model, "clears");
    assert_eq!(steps, "print");
    assert!(message.ends_with("only unfair rules are enabled there: rule \"kick\""), "{message}");
    Checker::new(revised(jam::Model, |jam| jam.rules[1].fairness = Fairness::Weak)).run().assert_holds();
}

rules! {
    mod stairs;
    var floor: 0 .. 3;
    startstate floor := 0; end;
    rule "climb" floor != 1 & floor < 3 ==> floor := floor + 1; end;
    rule unfair "press on" floor = 1 ==> floor := 2; end;
    final floor = 3;
    liveness "can arrive" floor = 3;
    liveness "arrives" eventually floor = 3;
}

#[test]
fn the_same_goes_for_a_model_that_always_halts() {
    assert_eq!(standstill(stairs::Model, "arrives").0, "climb");
    Checker::new(revised(stairs::Model, |stairs| stairs.liveness.truncate(1))).run().assert_holds();
}

rules! {
    mod cliff;
    var at: 0 .. 2;
    startstate at := 0; end;
    rule "walk" at < 2 ==> at := at + 1; end;
    rule unfair "turn back" at = 1 ==> at := 0; end;
    assume "fenced" at < 2;
    liveness "goes home" always eventually at = 0;
}

#[test]
fn a_run_that_an_assumption_stops_names_the_dropped_step() {
    let (steps, message) = standstill(cliff::Model, "goes home");
    assert_eq!(steps, "walk");
    assert!(message.ends_with("only because `assume` dropped the step of rule \"walk\""), "{message}");
}

#[test]
fn a_state_with_no_enabled_rule_needs_no_reason() {
    let model = revised(stairs::Model, |stairs| {
        stairs.rules[1].fairness = Fairness::Weak;
        let arrived = Ltl::Atom(stairs.predicates.len() - 1);
        let leaves = Ltl::Eventually(Box::new(Ltl::Not(Box::new(arrived))));
        stairs.liveness[1].claim = Claim::Ltl(Ltl::Always(Box::new(leaves)));
    });
    assert_eq!(standstill(model, "arrives").1, "a fair run breaks the property");
}
