//! Counts, traces, and which scalarsets were reduced.

use leader_core::{Checker, Deadlock, Symmetry, Value, rules};

use crate::{agreed, check, reason};

rules! {
    mod lamps;
    type Lamp: scalarset(12);
    var lit: array [Lamp] of boolean;
    startstate clear lit; end;
    ruleset lamp: Lamp do rule "switch" lit[lamp] := !lit[lamp]; end; end;
}

#[test]
fn one_state_stands_for_each_orbit() {
    let states = |symmetry| check(lamps::Model, symmetry).states();
    assert_eq!([Symmetry::Auto, Symmetry::Trust, Symmetry::Off].map(states), [13, 13, 4096]);
    assert!(check(lamps::Model, Symmetry::Off).reduced().is_empty());
}

#[test]
fn the_graph_is_never_reduced() {
    let report = Checker::new(lamps::Model).symmetry(Symmetry::Trust).keep_graph(true).run();
    assert_eq!((report.states(), reason(&report)), (4096, "the state graph is kept whole"));
}

rules! {
    mod mixed;
    type Node: scalarset(3); Data: scalarset(2); Many: scalarset(2000);
    var held: array [Node] of Data; unused: Many;
    startstate for n: Node do clear held[n]; end; end;
    ruleset n: Node do
        ruleset d: Data do rule "write" held[n] := d; end; end;
        rule "reset" clear held[n]; end;
    end;
}

#[test]
fn a_scalarset_is_given_up_alone_and_with_its_line() {
    let (report, line) = (check(mixed::Model, Symmetry::Auto), line!() - 6);
    assert_eq!((report.states(), report.reduced()), (4, &["Node".to_owned()][..]));
    let json = report.to_json();
    let expected = serde_json::json!([
        { "scalarset": "Data", "line": line, "reason": "`clear` picks its first member" },
        { "scalarset": "Many", "line": null, "reason": "it has more than 1024 members" },
    ]);
    assert_eq!((&json["unreduced"], &json["reduced"][0]), (&expected, &"Node".into()));
    assert!(
        report.to_string().contains(&format!("Data: `clear` picks its first member ({}:{line})", file!()))
    );
    assert_eq!(check(mixed::Model, Symmetry::Trust).states(), 2);
}

rules! {
    mod relay;
    type Runner: scalarset(4);
    var baton: Runner; ran: array [Runner] of boolean;
    startstate clear ran; for r: Runner do baton := r; end; end;
    ruleset from: Runner; next: Runner do
        rule "pass" baton = from & from != next ==> ran[from] := true; baton := next; end;
    end;
    ruleset r: Runner do
        invariant "someone rests" exists other: Runner do other != r & !ran[other] end;
    end;
}

#[test]
fn a_trace_is_a_shortest_run_with_consistent_parameters() {
    let report = agreed(relay::Model, Deadlock::Stuttering);
    assert_eq!(report.reduced(), ["Runner"]);
    let (failure, json) = (report.assert_fails("someone rests"), report.to_json());
    let trace = json["failure"]["trace"].as_array().unwrap();
    for pair in trace.windows(2) {
        assert_eq!(pair[1]["params"]["from"], pair[0]["state"]["baton"]);
        assert_eq!(pair[1]["params"]["next"], pair[1]["state"]["baton"]);
    }
    let Value::Name(rested) = &failure.params[0].1 else { panic!("{failure}") };
    assert_eq!((trace.len(), &trace[3]["state"]["ran"][rested]), (4, &false.into()));
}

rules! {
    mod token;
    type Holder: scalarset(2);
    var holder: Holder;
    startstate clear holder; end;
    ruleset h: Holder do rule "pass" holder := h; end; end;
}

#[test]
fn a_step_within_an_orbit_is_no_deadlock() {
    let report = agreed(token::Model, Deadlock::Stuttering);
    assert!(report.holds() && report.states() == 1);
}
