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
    let expected = r#" 0. start "morning"
      weights = [Cheap: -1]
      bag = {Dear}
 1. rule "sort" (c = Clerk_1, i = Dear)
      | sorted Dear
      desk = {holder: Clerk_1, open: true}
      bag -= Dear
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

rules! {
    mod depot;
    type Parcel: record weight: 0 .. 9; note: boolean; end;
    var shelves: array [1 .. 40] of record load: 0 .. 99; open: boolean; end;
        lamps: array [1 .. 6] of boolean;
        van: multiset [3] of Parcel;
        day: 0 .. 2;
    startstate
        clear shelves; clear lamps; day := 0;
        for i := 31 to 40 do shelves[i].load := i; end;
    end;
    rule "load" day = 0 ==> var parcel: Parcel; begin
        parcel.weight := 4; MultisetAdd(parcel, van); MultisetAdd(parcel, van);
        for i := 2 to 4 do lamps[i] := true; shelves[i].load := 1; shelves[i].open := true; end;
        undefine lamps[6]; shelves[9].open := true; day := 1;
    end;
    choose p: van do
        rule "swap" day = 1 ==> var parcel: Parcel; begin
            parcel.weight := 5; MultisetRemove(p, van); MultisetAdd(parcel, van); day := 2;
        end;
    end;
}

#[test]
fn values_are_folded_and_a_collection_shows_what_came_and_went() {
    let expected = r#" 0. start
      shelves = [
        1..30: {load: 0, open: false}, 31: {load: 31, open: false}, 32: {load: 32, open: false},
        33: {load: 33, open: false}, 34: {load: 34, open: false}, 35: {load: 35, open: false},
        36: {load: 36, open: false}, 37: {load: 37, open: false}, 38: {load: 38, open: false},
        39: {load: 39, open: false}, 40: {load: 40, open: false}
      ]
      lamps = [1..6: false]
      van = {}
      day = 0
 1. rule "load"
      shelves[2..4]: load = 1, open = true
      shelves[9].open = true
      lamps: [2..4] = true, [6] = undefined
      van += 2 × {weight: 4}
      day = 1
 2. rule "swap" (p = {weight: 4})
      van -= p
      van += {weight: 5}
      day = 2
"#;
    assert_eq!(Checker::new(depot::Model).run().assert_fails("deadlock").trace.to_string(), expected);
}

#[test]
fn the_cause_stands_between_the_trace_and_the_verdict() {
    let text = Checker::new(post::Model).run().to_string();
    let lines: Vec<&str> = text.lines().collect();
    let [first, .., cause, place, verdict] = lines[..] else { panic!("{text}") };
    assert_eq!(first, "trace of 2 steps:");
    assert!(
        cause.starts_with("range: ") && place.starts_with("  at ") && verdict.starts_with("fails: range")
    );
}

#[test]
fn idle_rules_are_one_warning_in_text_and_each_one_in_json() {
    let model = from_fn(|m| {
        m.start(false);
        m.rule("flip", |on| Some(!on));
        m.rule("one", |_| None);
        m.rule("two", |_| None);
    });
    let report = Checker::new(model).run();
    assert!(
        report.to_string().starts_with("warning: 2 rules never fired: \"one\", \"two\"\nholds"),
        "{report}"
    );
    assert_eq!(report.to_json()["warnings"].as_array().unwrap().len(), 2);
    assert_eq!(report.firing_table(), "firings:\n  2  rule \"flip\"\n  0  rule \"one\"\n  0  rule \"two\"\n");
}

#[test]
fn a_search_that_lacks_memory_or_time_points_to_simulation() {
    let endless = || {
        Checker::new(from_fn(|m| {
            m.start(0u64);
            m.rule("tick", |n| Some(n + 1));
        }))
    };
    let hints = |report: leader_core::Report| {
        (report.to_string().contains("hint: try `simulate`"), report.to_json()["hint"].is_string())
    };
    assert_eq!(hints(endless().memory(1_000).run()), (true, true));
    assert_eq!(hints(endless().max_time(std::time::Duration::ZERO).run()), (true, true));
    assert_eq!(hints(endless().max_depth(3).run()), (false, false));
}
