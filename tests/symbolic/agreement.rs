//! Both engines give the same report on the same model.

use leader_core::{Checker, Deadlock, Engine, FailureKind, Model, Report, Symmetry, rules};
use leader_model::*;

/// The symbolic report, which agrees with the explicit one.
#[track_caller]
fn agreed_with(model: impl Model + Copy, deadlock: Deadlock) -> Report {
    let [explicit, symbolic] = [Engine::Explicit, Engine::Symbolic]
        .map(|engine| Checker::new(model).engine(engine).symmetry(Symmetry::Off).deadlock(deadlock).run());
    assert_eq!((explicit.engine(), symbolic.engine()), (Engine::Explicit, Engine::Symbolic));
    let facts = |report: &Report| {
        let failure = report.failure().map(|failure| {
            let steps = failure.trace.loop_start.is_none().then_some(failure.trace.steps.len());
            (failure.kind, failure.name.clone(), steps)
        });
        let counts = report.holds().then(|| {
            let firings = Vec::from_iter(report.firings().map(|firings| firings.count));
            (report.states(), firings, report.warnings().to_vec())
        });
        (report.verdict(), failure, counts, report.formulas().to_vec())
    };
    assert_eq!(facts(&symbolic), facts(&explicit), "{symbolic}\n{explicit}");
    symbolic
}

#[track_caller]
fn agreed(model: impl Model + Copy) -> Report {
    agreed_with(model, Deadlock::default())
}

#[track_caller]
fn kind(report: Report) -> Option<FailureKind> {
    report.failure().map(|failure| failure.kind)
}

#[test]
fn on_the_bundled_models() {
    agreed(ring::Model).assert_holds();
    agreed(ring_ccs::Model).assert_holds();
    agreed(peterson::Model).assert_holds();
    agreed(alternating_bit::Model).assert_holds();
    agreed(philosophers::Model).assert_holds();
    agreed(two_phase::Model).assert_holds();
    agreed(queue_lock::Model).assert_holds();
    agreed(directory::Model).assert_holds();
}

#[test]
fn on_their_broken_twins() {
    agreed(peterson_broken::Model).assert_fails("mutual exclusion");
    agreed(alternating_bit_broken::Model).assert_fails("each message is delivered once");
    agreed(two_phase_broken::Model).assert_fails("all or nothing");
    agreed(queue_lock_broken::Model).assert_fails("an empty queue has no waiter");
    agreed(directory_broken::Model).assert_fails("a writer is alone");
    assert_eq!(kind(agreed_with(philosophers_broken::Model, Deadlock::Stuck)), Some(FailureKind::Deadlock));
}

macro_rules! counters {
    ($($name:ident { $($rest:tt)* })*) => {$(
        rules! {
            mod $name;
            var a, b: 0 .. 5;
            startstate a := 0; b := 0; end;
            rule "a" a < 5 ==> a := a + 1; end;
            $($rest)*
        }
    )*};
}

counters! {
    overflow { rule "b" a > 2 ==> b := b + 2; end; }
    unset { rule "forget" a = 4 ==> undefine b; end; rule "use" a = 5 ==> a := b + 0; end; }
    idle { rule "idle" a := a; end; }
    finished { final a = 5; }
    assuming { rule "b" b := (b + 1) % 6; end; assume "apart" a + b != 4; }
    covered { rule "b" b := (b + 1) % 6; end; cover "met" a = b + 3; }
    uncovered { rule "b" b := (b + 1) % 3; end; cover "met" b = 4; }
}

#[test]
fn on_faults_in_rules() {
    assert_eq!(kind(agreed(overflow::Model)), Some(FailureKind::Range));
    assert_eq!(kind(agreed(unset::Model)), Some(FailureKind::Undefined));
}

#[test]
fn on_each_kind_of_deadlock() {
    assert_eq!(kind(agreed_with(idle::Model, Deadlock::Stuttering)), Some(FailureKind::Deadlock));
    agreed_with(idle::Model, Deadlock::Stuck).assert_holds();
    agreed(finished::Model).assert_holds();
}

#[test]
fn on_assumptions_and_covers() {
    assert!(agreed(assuming::Model).states() < 36);
    agreed(covered::Model).assert_holds();
    agreed(uncovered::Model).assert_fails("met");
}

rules! {
    mod urgent;
    var a, b: 0 .. 5;
    startstate a := 0; b := 0; end;
    rule 1 "catch up" b < a ==> b := b + 1; end;
    rule 2 "lead" a := (a + 1) % 6; if a = 0 then b := 0; end; end;
    invariant a <= b + 1;
}

#[test]
fn on_priorities() {
    assert_eq!(agreed(urgent::Model).states(), 11);
}

rules! {
    mod calling;
    type Small: 0 .. 40;
    var n, m: Small;
    EXTERN FUNCTION Next(n: Small): Small;
    startstate n := 1; m := 0; end;
    rule n := Next(n); end;
    rule m := n; end;
}

impl calling::Externs for calling::Model {
    fn next(n: usize) -> usize {
        n * 2 % 11
    }
}

#[test]
fn on_calls_into_rust() {
    assert_eq!(agreed(calling::Model).states(), 110);
}

rules! {
    mod laborious;
    var n, sum: 0 .. 2;
    startstate n := 0; sum := 0; end;
    rule n := (n + 1) % 3; end;
    rule n = 2 ==> for i: 1 .. 200000 do sum := (sum + n) % 3; end; end;
}

#[test]
fn on_a_step_that_is_too_long_to_log() {
    assert_eq!(agreed(laborious::Model).states(), 9);
}

rules! {
    mod seldom_laborious;
    var a, b: 0 .. 40;
    function Third(): boolean;
    var copy: 0 .. 40;
    begin
        if a = 35 & b = 3 then for i: 1 .. 400000 do copy := a; end; end;
        return a = 3;
    end;
    startstate a := 0; b := 0; end;
    rule a < 40 ==> a := a + 1; end;
    rule b < 40 ==> b := b + 1; end;
    final true;
    liveness "back" Third() CANGETTO a = 0;
}

#[test]
fn on_a_condition_that_is_too_long_to_log_in_one_state() {
    agreed(seldom_laborious::Model).assert_fails("back");
}

rules! {
    /// As a relation on all values, exchanging the halves is far too large in any order that suits the turn.
    mod wheel;
    var slot: array [0 .. 19] of 0 .. 4;
    startstate for i: 0 .. 19 do slot[i] := i * i / 3 % 5; end; end;
    rule "turn" var first: 0 .. 4; begin
        first := slot[0];
        for i: 0 .. 18 do slot[i] := slot[i + 1]; end;
        slot[19] := first;
    end;
    rule "exchange" var kept: 0 .. 4; begin
        for i: 0 .. 9 do kept := slot[i]; slot[i] := slot[i + 10]; slot[i + 10] := kept; end;
    end;
}

#[test]
fn on_a_rule_that_moves_many_values_at_once() {
    assert_eq!(agreed(wheel::Model).states(), 20);
}
