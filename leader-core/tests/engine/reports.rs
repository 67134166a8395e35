//! What reports say, as text and as JSON.

use leader_core::{Checker, Deadlock, from_fn, rules};
use serde_json::json;

rules! {
    mod post;
    type Clerk: scalarset(2);
         Stamp: enum { Cheap, Dear };
         Holder: union { Stamp, Clerk };
    var desk: record holder: Holder; open: boolean; end;
        weights: array [Stamp] of -1 .. 5;
        bag: multiset [2] of Stamp;
    startstate "morning" weights[Cheap] := -1; MultisetAdd(Dear, bag); end;
    ruleset c: Clerk do choose i: bag do
        rule "sort" isundefined(desk.open) ==>
            put "sorted "; put bag[i];
            desk.holder := c; desk.open := true; MultisetRemove(i, bag);
        end;
    end; end;
    rule "weigh" !isundefined(desk.open) ==> weights[Dear] := weights[Cheap] + 7; end;
}

#[test]
fn a_trace_shows_what_each_step_changed() {
    let report = Checker::new(post::Model).run();
    let expected = r#"   0. start "morning"
        desk.holder = undefined
        desk.open = undefined
        weights[Cheap] = -1
        weights[Dear] = undefined
        bag = {Dear}
   1. rule "sort" (c = Clerk_1, i = Dear)
        | sorted Dear
        desk.holder = Clerk_1
        desk.open = true
        bag = {}
   2. rule "weigh" fails
"#;
    let failure = report.assert_fails("range");
    assert_eq!(failure.trace.to_string(), expected);
    assert!(failure.message.ends_with(": it is 6"), "{}", failure.message);
    assert!(report.to_string().contains("reports.rs:21\n"), "{report}");
}

#[test]
fn json_has_each_state_in_full() {
    let json = Checker::new(post::Model).run().to_json();
    let state = json!({
        "desk": {"holder": "Clerk_1", "open": true},
        "weights": {"Cheap": -1, "Dear": null},
        "bag": [],
    });
    let step = json!({"rule": "sort", "params": {"c": "Clerk_1", "i": "Dear"}, "output": "sorted Dear", "state": state});
    assert_eq!((&json["verdict"], &json["failure"]["kind"]), (&json!("fails"), &json!("range")));
    assert_eq!(json["failure"]["trace"][1], step);
    assert_eq!(json["failure"]["trace"][2]["state"], state);
}

#[test]
fn firings_are_counted_and_an_idle_rule_is_a_warning() {
    let model = from_fn(|m| {
        m.start(0u16);
        m.rule("up", |n| Some((n + 1) % 1200));
        m.rule("never", |_| None);
    });
    let report = Checker::new(model).run();
    let counts: Vec<_> = report.firings().map(|firings| (firings.rule, firings.count)).collect();
    assert_eq!(counts, [(Some("up"), 1200), (Some("never"), 0)]);
    assert_eq!(report.warnings(), ["rule \"never\" never fired"]);
    assert!(report.to_string().contains("holds: 1,200 states, 1,200 transitions, depth 1199"), "{report}");
}

#[test]
fn a_model_with_no_start_state_fails() {
    let report = Checker::new(from_fn::<u64, _>(|_| {})).run();
    assert!(report.assert_fails("runtime").message.starts_with("the model has no start state"));
}

#[test]
fn variables_of_a_written_model_are_shown_by_name() {
    let model = from_fn(|m| {
        m.start((false, [1u8, 2]));
        m.rule("raise", |&(_, [a, _])| Some((true, [a, 7])));
        m.variable("flag", |state| state.0);
        m.variable("pair", |state| state.1);
    });
    let report = Checker::new(model).run();
    let changes = report.assert_fails("deadlock").trace.changes(1);
    let shown: Vec<_> = changes.iter().map(|change| format!("{} {}", change.path, change.value)).collect();
    assert_eq!(shown, ["flag true", "pair[1] 7"]);
}

#[test]
fn names_cannot_steer_a_terminal() {
    let model = from_fn(|m| {
        m.start(0u64);
        m.rule("a\x1b[2J", |_| Some(1));
        m.invariant("b\nholds", |&n| n == 0);
    });
    let report = Checker::new(model).deadlock(Deadlock::Off).run();
    let text = report.to_string();
    assert!(!text.contains('\x1b') && !text.contains("\nholds"), "{text}");
    assert_eq!(report.to_json()["failure"]["name"], "b\nholds");
}

#[test]
#[should_panic = "expected the failure \"other\""]
fn another_failure_than_the_expected_one_does_not_pass() {
    Checker::new(post::Model).run().assert_fails("other");
}
