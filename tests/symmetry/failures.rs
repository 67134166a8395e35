//! Failures that only some orders have.

use leader_core::{Deadlock, Symmetry, rules};

use crate::{agreed, check, reason};

/// A model in which the member at one position is marked, and one case goes on from there.
macro_rules! marked {
    ($($name:ident: $case:literal,)*) => {$(
        mod $name {
            leader_core::rules! { pub mod first(Which = $case, Position = 1) = "tests/symmetry/marked.m"; }
            leader_core::rules! { pub mod last(Which = $case, Position = 2) = "tests/symmetry/marked.m"; }
        }
    )*};
}

marked! { quantifier: 1, returning: 2, flag: 3, assumption: 4, guard: 5, always: 6, }

/// One of the two fails and the other does not, though their states are in one orbit.
#[track_caller]
fn assert_order_shows(reports: [leader_core::Report; 2], because: &str) {
    let kinds = reports.each_ref().map(|report| report.failure().map(|failure| failure.kind));
    assert_ne!(kinds[0], kinds[1]);
    reports.iter().for_each(|report| assert!(reason(report).contains(because), "{report}"));
}

macro_rules! both {
    ($name:ident, $deadlock:ident) => {
        [agreed($name::first::Model, Deadlock::$deadlock), agreed($name::last::Model, Deadlock::$deadlock)]
    };
}

#[test]
fn code_that_stops_early_is_watched_to_its_end() {
    assert_order_shows(both!(quantifier, Off), "`exists`");
    assert_order_shows(both!(returning, Off), "a loop");
    assert_order_shows(both!(flag, Off), "skipped");
    assert_order_shows(both!(assumption, Off), "assumption");
}

#[test]
fn a_fault_in_one_order_does_not_hide_a_deadlock_in_another() {
    assert_order_shows(both!(guard, Stuck), "`forall`");
}

#[test]
fn a_failure_in_every_order_keeps_the_reduction() {
    for report in both!(always, Off) {
        report.assert_fails("undefined");
        assert_eq!(report.reduced(), ["P"]);
    }
}

#[test]
fn trust_never_shows_a_run_that_the_model_does_not_have() {
    let reports = [check(quantifier::first::Model, Symmetry::Trust), check(mirror::Model, Symmetry::Trust)];
    reports.iter().for_each(leader_core::Report::assert_holds);
    // The two have one orbit, so the search meets a failure in one of them, and must take it back.
    let warned = |report: &&leader_core::Report| report.to_string().contains("not symmetric as it declares");
    assert_eq!(reports.iter().filter(warned).count(), 1);
}

rules! { mod mirror(Which = 7, Position = 2) = "tests/symmetry/marked.m"; }

rules! {
    mod slots;
    type P: scalarset(2);
    var from: multiset [2] of P; tags: multiset [2] of boolean; seen: boolean;
    startstate for p: P do MultisetAdd(p, from); MultisetAdd(isundefined(seen), tags); seen := true; end; end;
    choose i: from do rule "cross" seen := tags[i]; end; end;
}

rules! {
    mod refill;
    type P: scalarset(2); Q: scalarset(2);
    var net: multiset [3] of P; echo: multiset [3] of Q; p: P;
    startstate
        for p: P do MultisetAdd(p, net); end;
        for q: Q do MultisetAdd(q, echo); end;
    end;
    choose i: net do choose j: net do
        rule "merge" i != j ==>
            p := net[j]; MultisetRemove(i, net); MultisetRemove(j, net); MultisetAdd(p, net); p := net[i];
        end;
    end; end;
    choose i: echo do
        rule "resend" var q: Q; begin
            q := echo[i]; MultisetRemove(i, echo); MultisetAdd(q, echo); q := echo[i];
        end;
    end;
}

#[test]
fn the_order_of_slots_must_not_show() {
    assert!(reason(&agreed(slots::Model, Deadlock::Off)).contains("used in another"));
    let report = agreed(refill::Model, Deadlock::Off);
    assert!(reason(&report).contains("refilled") && report.reduced() == ["Q"]);
}
