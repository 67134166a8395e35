//! Where stepless code fails, and where it must not.

use leader_core::{Checker, Deadlock, FailureKind, Model, rules};

use crate::runs;

/// The kind of a model's failure, and the steps to it.
#[track_caller]
fn failure(model: impl Model) -> (FailureKind, usize) {
    let report = Checker::new(model).deadlock(Deadlock::Off).run();
    let failure = report.failure().unwrap_or_else(|| panic!("{report}"));
    (failure.kind, failure.trace.steps.len() - 1)
}

#[test]
fn a_branch_that_cannot_be_taken_does_not_fail() {
    rules! {
        mod model;
        process Careful(silent, closed: port(0 .. 1); zero: 0 .. 1); var n: 0 .. 1; begin
          select await zero > 0; n := 1 / zero; action guarded(n);
          or n := 1 / zero; in(silent, n);
          or n := 1 / zero; out(closed, n);
          or action fine;
          end;
        end;
        process Closed(closed: port(0 .. 1)); var n: 0 .. 1; begin
          select n := 0; await n = 1; in(closed, n); end;
        end;
        system var silent, closed: port(0 .. 1); begin
          parallel Careful(silent, closed, 0); and Closed(closed); end;
        end;
    }
    assert_eq!(runs(model::Model), ["fine"]);
}

#[test]
fn a_message_must_fit_its_port() {
    rules! {
        mod model;
        system var c: port(0 .. 1); begin
          parallel for n: 0 .. 2 do out(c, n); end; and while true do in(c, var n); end; end;
        end;
    }
    assert_eq!(failure(model::Model), (FailureKind::Range, 3));
}

#[test]
fn an_argument_must_fit_its_parameter_even_if_nothing_reads_it() {
    rules! {
        mod model;
        process Ignore(n: 0 .. 1); begin action never; end;
        system parallel i: 0 .. 1 do action start; Ignore(i + 1); end; end;
    }
    assert_eq!(failure(model::Model), (FailureKind::Range, 1));
}

#[test]
fn a_bad_index_fails_and_does_not_just_miss_its_partner() {
    rules! {
        mod beyond;
        system var c: array [0 .. 1] of port(); begin
          parallel i: 0 .. 1 do out(c[i + 1]); and in(c[i]); end;
        end;
    }
    rules! {
        mod undefined;
        type Node: scalarset(2);
        system var c: array [Node] of port(); nobody: Node; begin
          parallel out(c[nobody]); and parallel n: Node do in(c[n]); end; end;
        end;
    }
    assert_eq!(failure(beyond::Model), (FailureKind::Range, 1));
    assert_eq!(failure(undefined::Model), (FailureKind::Undefined, 1));
}

#[test]
fn the_value_of_an_action_is_evaluated() {
    rules! {
        mod model;
        system select n: 0 .. 1 do action show(1 / n); end; end;
    }
    assert_eq!(failure(model::Model), (FailureKind::Runtime, 1));
}

#[test]
fn code_that_no_step_follows_still_fails() {
    rules! {
        mod last;
        var n: 0 .. 2;
        startstate n := 0; end;
        system parallel n := 1; n := 2; and action look; assert n < 2; end; end;
    }
    rules! {
        mod branch;
        var n: 0 .. 1;
        startstate n := 0; end;
        system var never: port(); begin
          parallel n := 1; and select await n = 1; error "seen"; or in(never); end; in(never); end;
        end;
    }
    assert_eq!(failure(last::Model), (FailureKind::Assertion, 3));
    assert_eq!(failure(branch::Model), (FailureKind::Error, 1));
}

#[test]
fn an_assume_in_a_procedure_holds_back_only_the_step_after_it() {
    rules! {
        mod model;
        procedure Require(wanted: boolean); begin assume wanted; end;
        system select n: 0 .. 1 do action first(n); Require(n = 1); action second; end; end;
    }
    assert_eq!(runs(model::Model), ["first(0)", "first(1) second"]);
}

#[test]
fn an_assertion_fails_though_the_step_after_it_is_blocked() {
    macro_rules! worker {
        ($name:ident, $($code:tt)*) => {
            rules! {
                mod $name;
                var owner: 0 .. 2;
                startstate owner := 0; end;
                function Mine(): boolean; begin assert owner = 2; return true; end;
                procedure Need(wanted: boolean); begin assume wanted; end;
                system var done: port(); mail: port(boolean); begin owner := 1; $($code)*; in(done); end;
            }
        };
    }
    worker!(bare, assert owner = 2);
    worker!(switched, switch owner case 1: error "not mine" end);
    worker!(printed, put Mine());
    worker!(sent, out(mail, Mine()));
    worker!(matched, in(mail, Mine()));
    worker!(before_a_test, assert owner = 2; await owner = 0);
    worker!(before_false, assert owner = 2; await false);
    worker!(last_choice, select i: 0 .. 2 do assert i <= owner end);
    worker!(beside_an_assume, select Need(false); assert false; or Need(true); Mine() end);
    worker!(after_an_abandoned_choice, select i: 0 .. 2 do Need(i = 1); assert owner = 2; in(done) end);
    worker!(after_a_test, select await owner = 0; assert false; or Need(false); assert false end);
    assert_eq!(failure(switched::Model), (FailureKind::Error, 1));
    let failures = [
        failure(bare::Model),
        failure(printed::Model),
        failure(sent::Model),
        failure(matched::Model),
        failure(before_a_test::Model),
        failure(before_false::Model),
        failure(last_choice::Model),
        failure(beside_an_assume::Model),
        failure(after_an_abandoned_choice::Model),
    ];
    assert_eq!(failures, [(FailureKind::Assertion, 1); 9]);
    assert_eq!(runs(after_a_test::Model), ["tau"]);
}

#[test]
fn leaving_properties_out_keeps_the_assertions_of_processes() {
    rules! {
        mod model;
        var n: 0 .. 1;
        startstate n := 0; end;
        system var never: port(); begin assert n = 1 "set"; in(never); end;
        invariant "any" n <= 1;
    }
    Checker::new(model::Model).deadlock(Deadlock::Off).only("any").run().assert_fails("set");
}
