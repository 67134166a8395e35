//! Nothing passes in silence for want of a run or a premise.

use leader_core::typed::{Conformance, Implementation, Mismatch, StepError};
use leader_core::{Checker, FailureKind, rules};

rules! {
    mod never_fair;
    var on: boolean;
    startstate on := false; end;
    rule "toggle" on := !on; end;
    fairness "both at once" on & !on;
    liveness "anything" always eventually on;
}

#[test]
fn no_fair_run_is_a_failure() {
    let report = Checker::new(never_fair::Model).run();
    assert!(report.assert_fails("anything").message.starts_with("no run is fair"));
    assert!(report.remarks()[0].ends_with("; fairness \"both at once\" holds infinitely often"));
}

rules! {
    mod trap;
    var on: boolean; broken: boolean;
    startstate on := false; broken := false; end;
    rule "toggle" on := !on; end;
    rule unfair "break" on ==> broken := true; end;
    fairness !broken;
    liveness "works" always !broken;
}

#[test]
fn states_with_no_fair_run_are_counted_in_a_warning() {
    let report = Checker::new(trap::Model).run();
    report.assert_holds();
    let warning = "2 of 4 states have no fair run, so LTL says nothing of them; the first is at depth 2";
    assert_eq!(report.warnings(), [warning]);
}

rules! {
    mod shy;
    var asked: array [1 .. 3] of boolean; done: boolean;
    startstate clear asked; done := false; end;
    rule "ask" !asked[1] ==> asked[1] := true; end;
    rule "answer" asked[1] & !done ==> done := true; end;
    final done;
    ruleset c: 1 .. 3 do liveness "answered" always asked[c] -> eventually done; end;
    liveness "only at the start" asked[1] -> eventually done;
    liveness "answerable" asked[2] cangetto done;
}

#[test]
fn a_premise_that_never_held_is_warned_of() {
    let report = Checker::new(shy::Model).run();
    report.assert_holds();
    let warnings = [
        "liveness \"answered\" (c = 2) has a premise that never held, here and in 1 more of its 3 instances",
        "liveness \"only at the start\" has a premise that never held",
        "liveness \"answerable\" has a premise that never held",
    ];
    assert_eq!(report.warnings(), warnings);
}

const BEFORE_QUIET: u32 = line!();
rules! {
    mod quiet;
    var n: 0 .. 2; spare: boolean;
    startstate n := 0; end;
    rule "toggle" n := 1 - n; end;
    ruleset k: 1 .. 2 do liveness always n = k -> (k = 1 | spare); end;
    formula idle -= (n = 2 -> diam("toggle", tt)) & box(-nil, idle);
    formula busy -= (n = 1 -> diam("toggle", tt)) & box(-nil, busy);
    check idle;
}

#[test]
fn so_is_one_in_a_state_expression_or_a_formula() {
    let report = Checker::new(quiet::Model).run();
    report.assert_holds();
    let warnings = [
        format!("the premise at line {} (k = 2) never held", BEFORE_QUIET + 6),
        format!("the premise at line {} never held", BEFORE_QUIET + 7),
    ];
    assert_eq!(report.warnings(), warnings);
}

rules! {
    mod unborn;
    var on: boolean;
    startstate on := false; end;
    rule "toggle" on := !on; end;
    assume on;
    liveness "anything" eventually on;
}

#[test]
fn a_model_with_no_state_fails() {
    for report in [Checker::new(unborn::Model).run(), Checker::new(unborn::Model).simulate()] {
        assert!(report.assert_fails("runtime").message.starts_with("`assume` drops every start state"));
    }
}

#[test]
fn and_no_code_conforms_to_it() {
    struct Nothing;

    impl Implementation<unborn::Model> for Nothing {
        fn apply(&mut self, _: unborn::Rule) {}

        fn compare(&self, _: &unborn::State) -> Result<(), String> {
            Ok(())
        }
    }

    let conformance = Conformance::new(unborn::Model, |_| Nothing);
    for outcome in [conformance.every_transition(), conformance.random(1, 5, 5), conformance.random(1, 0, 5)]
    {
        let Err(Mismatch::Model(StepError::Failed(failure))) = outcome else { panic!("{outcome:?}") };
        assert_eq!(failure.kind, FailureKind::Runtime);
    }
}
