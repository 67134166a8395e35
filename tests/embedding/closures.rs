//! Invariants that are written in Rust.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use leader_core::{Checker, FailureKind, Symmetry, rules};

use lamps::Lamp;

rules! {
    mod lamps;
    type Lamp: scalarset(3);
    var lit: array [Lamp] of boolean;
    startstate clear lit; end;
    ruleset l: Lamp do rule "flip" lit[l] := !lit[l]; end; end;
}

fn lit(state: &lamps::State) -> usize {
    state.lit.iter().filter(|&&lit| lit).count()
}

#[test]
fn a_closure_that_borrows_is_checked_in_every_state() {
    let limits = Vec::from([3, 2]);
    let checker = Checker::new(lamps::Model).invariant("three", |state| lit(state) <= limits[0]);
    checker.run().assert_holds();
    let checker = checker.invariant("two", |state| lit(state) <= limits[1]).threads(2);
    for report in [checker.run(), checker.seed(1).simulate()] {
        let failure = report.assert_fails("two");
        assert_eq!((failure.kind, failure.trace.len()), (FailureKind::Invariant, 3));
        assert!(failure.message.contains("closures.rs:"), "{}", failure.message);
    }
}

#[test]
fn a_panic_is_a_failure_and_happens_once() {
    let panics = AtomicUsize::new(0);
    let fragile = |state: &lamps::State| {
        assert!(lit(state) < 3 || panics.fetch_add(1, Relaxed) == usize::MAX, "too bright");
        true
    };
    let report = Checker::new(lamps::Model).invariant("fragile", fragile).run();
    let failure = report.assert_fails("fragile");
    assert_eq!((failure.kind, failure.trace.len(), panics.into_inner()), (FailureKind::Runtime, 3, 1));
    assert!(failure.message.ends_with("panicked: too bright"), "{}", failure.message);
}

#[test]
fn a_closure_stops_automatic_symmetry() {
    assert_eq!(Checker::new(lamps::Model).run().states(), 4);
    for lamp in Lamp::all() {
        let checker =
            Checker::new(lamps::Model).invariant("never alone", |state| !state.lit[lamp] || lit(state) > 1);
        assert_eq!(
            checker.run().assert_fails("never alone").trace.rules(lamps::Model),
            [lamps::Rule::Flip { l: lamp }]
        );
    }
    let checker = Checker::new(lamps::Model).invariant("any", |_| true);
    assert_eq!(checker.run().states(), 8);
    assert_eq!(checker.symmetry(Symmetry::Trust).run().states(), 4);
}

#[test]
fn a_closure_sees_no_dropped_state_and_the_nearest_failure_is_reported() {
    rules! {
        mod counter;
        var n: 0 .. 3;
        startstate n := 0; end;
        rule "up" n := n + 1; end;
        rule "jump" n = 0 ==> n := 3; end;
        rule "break" n = 2 ==> error "broken"; end;
        assume n != 3;
    }
    let without = |n| Checker::new(counter::Model).invariant("without", move |state| state.n != n).run();
    assert_eq!(without(0).assert_fails("without").trace.len(), 0);
    assert_eq!(without(2).assert_fails("without").trace.len(), 2);
    assert_eq!(without(3).assert_fails("broken").trace.len(), 3);
}
