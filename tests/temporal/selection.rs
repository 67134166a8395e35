//! Checking only some of a model's properties.

use leader_core::{Checker, Model, Report, from_fn, rules};

rules! {
    mod shop;
    type Till: scalarset(3);
    var open: array [Till] of boolean; never_set: boolean;
    startstate clear open; end;
    ruleset t: Till do
        rule "toggle" open[t] := !open[t]; end;
        liveness "stays open" eventually always open[t];
        fairness open[t];
    end;
    invariant "sane" true;
    invariant "one closed" exists t: Till do !open[t] end;
    invariant never_set;
    cover "impossible" false;
    liveness "can close" forall t: Till do !open[t] end;
    liveness "reads undefined" never_set -> never_set;
    formula idle -= box(-nil, ff);
    formula lively -= diam(-nil, tt) & again;
    formula again -= box(-nil, lively);
    check idle;
    check "goes on" lively;
}

fn only(name: &str) -> Report {
    Checker::new(shop::Model).only(name).run()
}

#[test]
fn each_kind_of_property_can_be_checked_alone() {
    ["sane", "can close", "goes on"].into_iter().for_each(|name| only(name).assert_holds());
    for name in ["stays open", "one closed", "impossible", "idle"] {
        only(name).assert_fails(name);
    }
    only("reads undefined").assert_fails("undefined");
    assert_eq!(only("goes on").formulas(), [("lively".to_owned(), true), ("again".to_owned(), true)]);
    Checker::new(shop::Model).only("sane").only("impossible").run().assert_fails("impossible");
}

#[test]
fn what_is_left_out_is_listed_and_does_not_cost_the_reduction() {
    let report = only("can close");
    assert_eq!((report.states(), report.warnings()), (4, &[][..]));
    let listed = report.remarks().iter().find(|remark| remark.starts_with("left out: ")).unwrap();
    for title in ["invariant \"sane\"", "invariant at line", "cover \"impossible\"", "check \"idle\""] {
        assert!(listed.contains(title) && !listed.contains("can close"), "{listed}");
    }
    assert_eq!(only("stays open").states(), 8);
}

#[test]
fn an_unknown_name_never_holds() {
    for checker in
        [Checker::new(shop::Model).only("sain"), Checker::new(shop::Model).only("sane").skip("sain")]
    {
        assert_eq!(checker.validate().unwrap_err().name, "sain");
        assert!(checker.run().assert_fails("runtime").message.contains("\"sane\""));
        checker.simulate().assert_fails("runtime");
    }
}

fn counter() -> impl Model {
    from_fn(|m| {
        m.start(0u64);
        m.rule("count", |n| Some((n + 1) % 9));
        m.invariant("below 3", |&n| n < 3);
        m.invariant("below 6", |&n| n < 6);
    })
}

#[test]
fn skipping_works_for_closures_and_in_a_simulation() {
    let checker = Checker::new(counter()).skip("below 3");
    checker.run().assert_fails("below 6");
    checker.simulate().assert_fails("below 6");
    checker.skip("below 6").run().assert_holds();

    let with_closure = || Checker::new(shop::Model).invariant("never", |_| false).only("sane");
    with_closure().run().assert_holds();
    with_closure().only("never").run().assert_fails("never");
}

rules! {
    mod queue;
    const Strict: false;
    type Client: scalarset(3);
    var waits: array [Client] of boolean;
    function First(): Client; var first: Client; begin clear first; return first; end;
    startstate clear waits; end;
    ruleset c: Client do
        rule "toggle" waits[c] := !waits[c]; end;
        liveness "served" Strict -> always eventually !waits[c];
    end;
    invariant "strictly ordered" Strict -> waits[First()];
    invariant "ordered" waits[First()] | !waits[First()];
}

#[test]
fn nor_does_a_property_that_is_true_by_its_constants_or_left_out_with_its_order() {
    let checker = || Checker::new(queue::Model);
    assert_eq!(checker().run().states(), 8);
    assert_eq!(checker().invariant("any", |_| true).skip("ordered").run().states(), 8);
    let report = checker().invariant("any", |_| true).skip("ordered").skip("any").run();
    report.assert_holds();
    assert_eq!(report.states(), 4);
    assert_eq!(report.warnings(), ["liveness \"served\" has a premise that never held"]);
}
