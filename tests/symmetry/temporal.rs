//! Liveness, formulas and covers have their unreduced verdicts.

use leader_core::{Deadlock, Symmetry, rules};

use crate::{agreed, check, reason};

rules! {
    mod each;
    type P: scalarset(3);
    var holder: P;
    startstate clear holder; end;
    ruleset p: P do
        rule unfair "take" holder != p ==> holder := p; end;
        liveness "served" always eventually holder = p;
    end;
}

#[test]
fn a_property_of_each_member_is_checked_unreduced() {
    for report in [agreed(each::Model, Deadlock::Off), check(each::Model, Symmetry::Trust)] {
        report.assert_fails("served");
        assert!(reason(&report).contains("for each member"));
    }
}

rules! {
    mod fair;
    type P: scalarset(3);
    var done: array [P] of boolean; tick: boolean;
    startstate clear done; tick := false; end;
    ruleset p: P do rule "work" done[p] := true; tick := !tick; end; end;
    liveness "all done" eventually forall p: P do done[p] end;
}

#[test]
fn so_is_fairness_to_each_member() {
    for report in [agreed(fair::Model, Deadlock::Off), check(fair::Model, Symmetry::Trust)] {
        assert!(report.holds() && reason(&report).contains("fair"));
    }
}

rules! {
    mod rotation;
    type P: scalarset(3);
    var front, middle: P; stopped: boolean;
    ruleset p: P; q: P do startstate assume p != q; front := p; middle := q; stopped := false; end; end;
    ruleset p: P do rule unfair "turn" p != front & p != middle ==> front := middle; middle := p; end; end;
    formula stops += stopped | box(-nil, stops);
    check stops;
}

#[test]
fn a_loop_of_orbits_is_unrolled_until_the_states_repeat() {
    let report = agreed(rotation::Model, Deadlock::Off);
    let trace = &report.assert_fails("stops").trace;
    assert_eq!((report.states(), trace.len(), trace.loop_start), (1, 3, Some(0)));
    assert_eq!(trace.state(0), trace.state(3));
}

rules! {
    mod locks;
    type P: scalarset(3);
    var held: array [P] of boolean;
    startstate clear held; end;
    ruleset p: P do
        rule "take" !held[p] ==> held[p] := true; end;
        rule "give" held[p] & exists q: P do !held[q] end ==> held[p] := false; end;
        cover "alone" held[p] & forall q: P do held[q] -> q = p end;
    end;
    liveness "all free again" forall p: P do !held[p] end;
    formula Stuck += box(-nil, ff) | diam("take", Stuck);
    formula Gives -= diam("give", tt) & box(-nil, Gives);
}

#[test]
fn reachability_formulas_and_covers_are_decided_on_the_orbits() {
    let report = agreed(locks::Model, Deadlock::Off);
    assert_eq!((report.states(), report.assert_fails("all free again").trace.len()), (4, 3));
    assert_eq!(report.formulas(), [("Stuck".to_owned(), true), ("Gives".to_owned(), false)]);
}
