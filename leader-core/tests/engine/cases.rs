//! The members for which a quantified condition is false, and the values that it read.

use leader_core::{Checker, Model, rules};
use serde_json::json;

/// What the text says between the place of the failure and the verdict.
fn explanation(model: impl Model) -> Vec<String> {
    let text = Checker::new(model).run().failure().unwrap().to_string();
    text.lines()
        .skip_while(|line| !line.starts_with("  at "))
        .skip(1)
        .map(|line| line.trim().to_owned())
        .collect()
}

rules! {
    mod election;
    type Node: scalarset(3);
    var leads: array [Node] of boolean;
        term: array [Node] of 0 .. 1;
    startstate for n: Node do leads[n] := false; term[n] := 1; end; end;
    ruleset n: Node do rule "win" leads[n] := true; end; end;
    invariant "one leader" forall first: Node; second: Node do
        // This remark is no part of the message.
        leads[first] & leads[second] & term[first] = term[second] -> first = second
    end;
}

#[test]
fn each_failing_member_is_named_and_the_text_is_whole() {
    let report = Checker::new(election::Model).run();
    let failure = report.assert_fails("one leader");
    let text = "forall first: Node; second: Node do leads[first] & leads[second] & term[first] = term[second] \
                -> first = second end";
    assert_eq!(failure.message, format!("`{text}` is false"));
    let [one, other] = [1, 2].map(|step| failure.trace.step(step).params[0].1.to_string());
    let case = |a: &str, b: &str| {
        let reads = json!({
            format!("leads[{a}]"): true, format!("leads[{b}]"): true, format!("term[{a}]"): 1, format!("term[{b}]"): 1,
        });
        json!({"members": {"first": a, "second": b}, "reads": reads})
    };
    let cases = report.to_json()["failure"]["cases"].as_array().unwrap().clone();
    assert!(
        cases.len() == 2 && cases.contains(&case(&one, &other)) && cases.contains(&case(&other, &one)),
        "{cases:?}"
    );
}

rules! {
    mod owners;
    var wanted: array [1 .. 3] of boolean;
        owner: array [1 .. 2] of 1 .. 3;
    function Twice(n: 1 .. 3): 2 .. 6; begin return 2 * n; end;
    startstate wanted[1] := true; wanted[2] := true; owner[1] := 1; owner[2] := 3; end;
    rule wanted[3] := false; end;
    invariant forall i: 1 .. 3 do
        wanted[i] -> (exists i: 1 .. 2 do owner[i] = 2 end) | Twice(owner[3 - i]) > 2
    end;
}

#[test]
fn inner_names_and_calls_are_spelt_out_and_a_member_that_faults_is_passed_over() {
    let line =
        "for i = 2: wanted[2] = true, owner[1] = 1, owner[2] = 3, Twice(owner[3 - 2]) = 2, owner[3 - 2] = 1";
    assert_eq!(explanation(owners::Model), [line]);
}

rules! {
    mod crowd;
    var seats: array [1 .. 300] of 0 .. 1;
    procedure Inspect(); begin assert !(exists s: 1 .. 300 do seats[s] = 1 end) "empty"; end;
    startstate clear seats; end;
    rule for s := 1 to 150 do seats[2 * s] := 1; end; Inspect(); end;
}

#[test]
fn an_assertion_is_explained_from_the_middle_of_its_step_and_many_cases_are_counted() {
    let lines = explanation(crowd::Model);
    assert_eq!((&*lines[0], &*lines[4]), ("for s = 2: seats[2] = 1", "for s = 10: seats[10] = 1"));
    assert_eq!(lines[5..], ["and in 145 more cases"]);
}

rules! {
    mod levels;
    var level: array [1 .. 2] of 0 .. 2;
    startstate level[1] := 0; level[2] := 2; end;
    rule level[1] := 1; end;
    ruleset tank: 1 .. 2 do invariant level[tank] < 2; end;
}

#[test]
fn an_instance_of_a_ruleset_shows_what_it_read() {
    assert_eq!(explanation(levels::Model), ["where tank = 2, level[tank] = 2"]);
}

rules! {
    mod mail;
    type Letter: enum { Ping, Reply { id: 0 .. 3 } };
    var post: set [3] of Letter;
        queue: sequence [3] of 0 .. 3;
        day: 0 .. 3;
    startstate day := 0; post.insert(Ping); queue.push(1); queue.push(2); end;
    rule day = 0 ==> day := 1; queue.pop_front(); queue.push(3); post.remove(Ping); post.insert(Reply { id: 2 }); end;
    invariant (forall letter in post do letter = Ping end) & forall n in queue do n < 3 end;
}

#[test]
fn members_of_sets_and_ends_of_sequences_are_shown_by_value() {
    let text = Checker::new(mail::Model).run().to_string();
    let changes = ["post -= Ping", "post += Reply {id: 2}", "queue -= (front) 1", "queue += (back) 3"];
    assert!(text.contains(&changes.join("\n      ")), "{text}");
    assert_eq!(
        explanation(mail::Model),
        ["for letter = Reply {id: 2}", "for the index of n = 1: queue[1] = 3"]
    );
}
