//! Which runs count, in compiled models.

use leader_core::{Checker, FailureKind, Fairness, Model, Report, Value, revised, rules};
use leader_model::{alternating_bit, peterson};

use crate::{fired, looped};

/// Checks a compiled model with the fairness of one rule changed.
fn with_fairness(model: impl Model, rule: &str, fairness: Fairness) -> Report {
    let model = revised(model, |model| {
        model.rules.iter_mut().find(|found| found.name.as_deref() == Some(rule)).unwrap().fairness = fairness;
    });
    Checker::new(model).run()
}

#[test]
fn the_alternating_bit_protocol_needs_both_strong_rules() {
    let report = Checker::new(alternating_bit::Model).run();
    report.assert_holds();
    let stated = "LTL assumes weak fairness for each rule instance, but strong fairness for rule \"receive\", \
        rule \"receive acknowledgement\", and none for rule \"accept\", rule \"lose\", \
        rule \"lose acknowledgement\"";
    assert!(report.remarks().iter().any(|remark| remark == stated), "{report}");

    for (rule, loss) in [("receive", "lose"), ("receive acknowledgement", "lose acknowledgement")] {
        let report = with_fairness(alternating_bit::Model, rule, Fairness::Weak);
        let in_loop = looped(report.assert_fails("every message gets through"));
        assert!(in_loop.contains(&loss) && !in_loop.contains(&rule), "{report}");
    }
}

#[test]
fn peterson_starves_a_process_that_is_never_scheduled() {
    Checker::new(peterson::Model).run().assert_holds();
    let report = with_fairness(peterson::Model, "first write", Fairness::Unfair);
    let failure = report.assert_fails("starvation freedom");
    assert_eq!(fired(failure)[0], "want");
    assert!(looped(failure).is_empty(), "nobody else need ask: {report}");
}

rules! {
    mod printers;
    var page: 0 .. 2; printed: array [1 .. 3] of boolean;
    startstate page := 0; clear printed; end;
    rule "feed" page := (page + 1) % 3; end;
    ruleset job: 1 .. 3 do
        // Job 2 is enabled only now and then.
        rule "print" job != 2 | page = 0 ==> printed[job] := true; end;
        liveness "is printed" eventually printed[job];
    end;
}

#[test]
fn each_instance_is_fair_on_its_own_and_a_failure_names_its_instance() {
    let report = Checker::new(printers::Model).run();
    let failure = report.assert_fails("is printed");
    assert_eq!(
        (failure.kind, &failure.params[..]),
        (FailureKind::Liveness, &[("job".into(), Value::Integer(2))][..])
    );
    assert_eq!((fired(failure).len(), looped(failure).len()), (7, 5), "{report}");

    with_fairness(printers::Model, "print", Fairness::Strong).assert_holds();
}

rules! {
    mod mailbox;
    var letters: multiset [2] of 0 .. 2; read: boolean;
    startstate MultisetAdd(1, letters); MultisetAdd(0, letters); read := false; end;
    // The other letter is now less than 1 and now greater, so 1 keeps changing slots.
    choose i: letters do
        rule "open" begin
            if letters[i] = 1 then read := true; else letters[i] := 2 - letters[i]; end;
        end;
    end;
    liveness "1 is read" eventually read;
}

#[test]
fn a_chosen_item_keeps_its_identity_between_slots() {
    Checker::new(mailbox::Model).run().assert_holds();
    with_fairness(mailbox::Model, "open", Fairness::Unfair).assert_fails("1 is read");
}

rules! {
    mod watched_bag;
    var bag: multiset [1] of 0 .. 1; done: boolean;
    startstate MultisetAdd(0, bag); done := false; end;
    ruleset k: 5 .. 5 do rule "finish" !done ==> done := true; end; end;
    choose i: bag do
        rule "flip" bag[i] := 1 - bag[i]; end;
        invariant bag[i] < 2;
        assume bag[i] < 2;
    end;
    liveness "ends" eventually done;
}

#[test]
fn an_item_that_a_property_chooses_is_no_part_of_a_step() {
    Checker::new(watched_bag::Model).run().assert_holds();
    let report = Checker::new(watched_bag::Model).invariant("open", |state| !state.done).run();
    assert_eq!(report.assert_fails("open").trace.steps[1].params, [("k".into(), Value::Integer(5))]);
}

rules! {
    mod two_faults;
    var n: 0 .. 3;
    startstate n := 0; end;
    rule "count" n < 3 ==> n := n + 1; end;
    final n = 3;
    liveness "returns" always eventually n = 0;
    invariant "small" n < 3;
}
rules! {
    mod two_liveness_faults;
    var n: 0 .. 3;
    startstate n := 0; end;
    rule "count" n < 3 ==> n := n + 1; end;
    final n = 3;
    liveness "returns" always eventually n = 0;
    liveness "can return" n = 0;
}

#[test]
fn safety_comes_first_and_then_the_fewest_steps() {
    Checker::new(two_faults::Model).run().assert_fails("small");
    assert_eq!(Checker::new(two_liveness_faults::Model).run().assert_fails("can return").trace.len(), 1);
}
