//! Quantifiers around temporal formulas, and fairness for a group of instances.

use leader_core::{Checker, Deadlock, Report, Value, from_fn, rules};

use crate::always_eventually;

rules! {
    mod relay;
    var baton: 1 .. 40;
    startstate baton := 1; end;
    rule "pass" baton := baton % 39 + 1; end;

    liveness "each runs" forall r: 1 .. 40 do always eventually baton = r end;
    liveness "each passes" always forall r: 1 .. 39 do baton = r -> eventually baton != r end;
    liveness "one never runs" exists r := 38 to 40 do always baton != r end;
    liveness "one of two never runs" exists r := 38 to 39 do always baton != r end;
    ruleset last: 2 .. 3 do
        liveness "in turn" eventually forall r: 0 .. 1; s: 0 .. 1 do
            r != s | baton = last + r -> (baton != 1 until baton = last + 1 + r)
        end;
        liveness "nested" (forall r: 0 .. 1 do eventually baton = 36 + last + r end) -> eventually last = 3;
    end;
}

#[test]
fn a_quantifier_can_stand_around_a_temporal_formula() {
    let only = |name| Checker::new(relay::Model).only(name).run();
    assert_eq!(only("each runs").assert_fails("each runs").params, [("r".into(), Value::Integer(40))]);
    ["each passes", "one never runs", "in turn"].into_iter().for_each(|name| only(name).assert_holds());
    only("one of two never runs").assert_fails("one of two never runs");
    assert_eq!(only("nested").assert_fails("nested").params, [("last".into(), Value::Integer(2))]);
}

rules! {
    mod vote;
    type Voter: 1 .. 2; Choice: scalarset(2);
    var turn: Choice; ballots: array [Voter] of Choice;
    ruleset c: Choice do startstate turn := c; end; end;
    ruleset c: Choice do rule unfair "rotate" c != turn ==> turn := c; end; end;
    // No one choice stays open, but some choice always is.
    ruleset v: Voter; c: Choice do
        rule group(c) "vote" c = turn ==> ballots[v] := c; end;
    end;
    liveness "all vote" eventually forall v: Voter do !isundefined(ballots[v]) end;
}

#[test]
fn a_group_is_owed_a_step_while_any_of_its_instances_is_enabled() {
    let report = Checker::new(vote::Model).run();
    report.assert_holds();
    assert_eq!(report.reduced(), ["Choice"]);
    assert!(report.remarks()[0].ends_with("rule \"vote\" that differ only in c count as one"), "{report}");

    let each = leader_core::revised(vote::Model, |vote| vote.rules[1].actors.clear());
    Checker::new(each).run().assert_fails("all vote");
}

#[test]
fn but_no_instance_of_it_is_owed_its_own() {
    let check = |is_grouped: bool| -> Report {
        let model = from_fn(move |m| {
            m.start(0u64);
            let rule = m.ruleset("set", "to", 2, |_, to| Some(to as u64));
            if is_grouped {
                rule.group();
            }
            let one = m.atom("one", |&n| n == 1);
            m.liveness("is one", always_eventually(one));
        });
        Checker::new(model).deadlock(Deadlock::Off).run()
    };
    check(false).assert_holds();
    check(true).assert_fails("is one");
}
