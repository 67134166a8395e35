//! Properties of steps, and refinement. Every case runs under both engines and in simulation.

mod random;

use leader_core::{Checker, Engine, FailureKind, Model, Report, Symmetry, Verdict, rules};

/// The kind of a failure and the steps in its trace, or `None` for a model that holds.
type Ending = Option<(FailureKind, usize)>;

fn ending(report: &Report) -> Ending {
    assert_ne!(report.verdict(), Verdict::Incomplete, "{report}");
    report.failure().map(|failure| (failure.kind, failure.trace.len()))
}

/// How one property ends, which is the same in every search.
#[track_caller]
fn searched(model: impl Model + Copy, property: &str) -> Ending {
    let checker = || Checker::new(model).only(property).threads(1);
    let unreduced = ending(&checker().engine(Engine::Explicit).symmetry(Symmetry::Off).run());
    for engine in [Engine::Explicit, Engine::Symbolic] {
        let report = checker().engine(engine).run();
        assert_eq!((report.engine(), ending(&report)), (engine, unreduced), "{property}\n{report}");
    }
    unreduced
}

/// The same, where simulation finds the same kind of failure too.
#[track_caller]
fn checked(model: impl Model + Copy, property: &str) -> Ending {
    let ending = searched(model, property);
    let report = Checker::new(model).only(property).threads(1).seed(1).max_states(20_000).simulate();
    assert_eq!(report.failure().map(|it| it.kind), ending.map(|(kind, _)| kind), "{property}\n{report}");
    ending
}

fn breaks(steps: usize) -> Ending {
    Some((FailureKind::Refinement, steps))
}

rules! { mod steps = "tests/refinement/steps.m"; }

#[test]
fn a_property_of_steps_sees_both_states_of_every_step_that_is_kept() {
    let cases = [
        ("false: terms never fall", Some(3)),
        ("false: nothing happens before a return", Some(1)),
        ("false: the highest term never falls", Some(3)),
        ("false: every step changes something", Some(3)),
        ("true: a term rises by one", None),
        ("true: a new leader had a term", None),
        ("true: an old leader had the last term", None),
    ];
    for (property, length) in cases {
        assert_eq!(checked(steps::Model, property), length.map(|it| (FailureKind::Step, it)), "{property}");
    }
}

rules! {
    mod abandoned;
    var x: 0 .. 3;
    function Assumed(): 0 .. 3; begin assume x != 1; return x end;
    startstate x := 0 end;
    rule x := (x + 1) % 4 end;
    step "small" old(Assumed()) <= 3;
}

#[test]
fn an_assumption_within_old_does_not_excuse_the_step() {
    assert_eq!(checked(abandoned::Model, "small"), Some((FailureKind::Runtime, 2)));
}

#[test]
fn a_false_step_shows_its_change_and_its_instance() {
    let report = Checker::new(steps::Model).only("false: terms never fall").run();
    let failure = report.assert_fails("false: terms never fall");
    assert_eq!((report.reduced(), failure.trace.changes(3).len()), (&["Node".to_owned()][..], 2));
    let [case] = failure.cases() else { panic!("{report}") };
    let (member, reads) = (&case.members[0].1, Vec::from_iter(case.reads.iter().map(|it| it.1.to_string())));
    assert_eq!(
        (&case.reads[1].0, reads),
        (&format!("old(term[{member}])"), vec!["0".to_owned(), "2".to_owned()])
    );
}

rules! { mod counters = "tests/refinement/counters.m"; }

#[test]
fn a_match_is_a_start_or_a_step_that_the_abstract_model_really_has() {
    let cases = [
        ("holds", None),
        ("start", breaks(0)),
        ("guard", breaks(6)),
        ("two at once", breaks(2)),
        ("undefined differs", breaks(0)),
        ("priority", breaks(4)),
        ("abandoned priority", None),
        ("assumption", breaks(4)),
        ("bound", breaks(4)),
        ("fault", Some((FailureKind::Assertion, 4))),
        ("range", Some((FailureKind::Range, 4))),
    ];
    for (name, expected) in cases {
        assert_eq!(checked(counters::Model, name), expected, "{name}");
    }
}

#[test]
fn a_trace_shows_the_abstract_state_beside_the_concrete_one() {
    let report = Checker::new(counters::Model).only("two at once").run();
    let (text, json) = (report.to_string(), report.to_json());
    for line in ["[two at once] n = 2", "no abstract rule makes this change", "from n = 0", "to n = 2"] {
        assert!(text.contains(line), "{text}");
    }
    let last = &json["failure"]["trace"][2];
    assert_eq!((&last["state"]["n"], &last["abstract"]["two at once"]["n"]), (&1.into(), &2.into()));

    let start = Checker::new(counters::Model).only("start").run().to_json();
    assert_eq!(start["failure"]["trace"][0]["state"]["half"], false);
}

rules! { mod queue = "tests/refinement/queue.m"; }
rules! { mod barging(Barges = true) = "tests/refinement/queue.m"; }

#[test]
fn an_abstract_file_shares_a_scalarset_and_chooses_from_a_multiset() {
    assert_eq!(checked(queue::Model, "pool.m"), None);
    assert_eq!(checked(barging::Model, "pool.m"), breaks(2));

    let report = Checker::new(queue::Model).run();
    report.assert_holds();
    assert_eq!(report.reduced(), ["Worker"]);
    assert!(report.to_string().contains("refinement \"pool.m\" covers safety only"), "{report}");
    assert_eq!(Checker::new(queue::Model).skip("pool.m").run().states(), report.states());
    Checker::new(barging::Model).skip("pool.m").run().assert_holds();
}

rules! { mod order = "tests/refinement/order.m"; }

#[test]
fn symmetry_hides_no_failure_that_depends_on_an_order() {
    for place in ["in the mapping", "in an abstract loop", "in an abstract clear"] {
        assert_eq!(checked(order::Model, place), breaks(1), "{place}");
    }
    let report = Checker::new(order::Model).only("nowhere").run();
    assert_eq!((ending(&report), report.states()), (None, 2));
}

rules! { mod workers = "tests/refinement/workers.m"; }

#[test]
fn the_steps_of_processes_are_checked() {
    assert_eq!(checked(workers::Model, "one at a time"), None);
    assert_eq!(checked(workers::Model, "nobody leaves"), Some((FailureKind::Step, 2)));
    assert_eq!(checked(workers::Model, "lock"), breaks(2));
}

#[test]
fn paxos_that_ignores_its_promises_does_not_refine_consensus() {
    assert_eq!(ending(&Checker::new(leader_model::paxos_broken::Model).run()), breaks(12));
}
