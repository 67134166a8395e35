//! The election in processes: its sizes, its six formulas, and seven changes to it.

use leader_core::{Checker, Failure, FailureKind, Model, Report, revised, rules};

use crate::{explore, graph};

rules! { mod ring3(NumNodes = 3) = "leader-model/models/ring_ccs.m"; }
rules! { mod ring4(NumNodes = 4) = "leader-model/models/ring_ccs.m"; }
rules! { mod ring5(NumNodes = 5) = "leader-model/models/ring_ccs.m"; }
rules! { mod ring6(NumNodes = 6) = "leader-model/models/ring_ccs.m"; }
include!(concat!(env!("OUT_DIR"), "/changed_elections.rs"));

const FORMULAS: [&str; 6] = ["ae_leader", "ee_fail", "one_leader", "no_leader", "aa_true", "aa_leader"];

fn verdicts(report: &Report) -> String {
    let (names, values): (Vec<_>, Vec<_>) = report.formulas().iter().cloned().unzip();
    assert_eq!(names, FORMULAS);
    values.iter().map(|&holds| if holds { "T" } else { "F" }).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn elects_a_leader(model: impl Model, nodes: usize, size: (u64, u64), quotient: (usize, usize)) {
    let report = Checker::new(model).keep_graph(true).run();
    report.assert_holds();
    assert_eq!(verdicts(&report), "T F T F T T");
    assert_eq!((report.states(), report.transitions()), size);
    let smallest = graph(&report).quotient();
    assert_eq!(smallest.size(), quotient);
    assert_eq!(Vec::from_iter(smallest.maximal_runs(0)), ["tau ".repeat(6 * nodes) + "leader"]);
}

#[test]
fn every_run_is_six_steps_a_node_and_then_a_leader() {
    elects_a_leader(ring3::Model, 3, (67, 124), (20, 19));
    elects_a_leader(ring4::Model, 4, (236, 584), (26, 25));
    elects_a_leader(ring5::Model, 5, (864, 2_687), (32, 31));
    elects_a_leader(ring6::Model, 6, (3_205, 12_005), (38, 37));
    elects_a_leader(leader_model::ring_ccs::Model, 7, (11_939, 52_300), (44, 43));
}

/// Checks a changed election's quotient and verdicts, and gives the counterexample to one formula.
#[track_caller]
fn broken(model: impl Model + Copy, quotient: (usize, usize), expected: &str, formula: &str) -> Failure {
    let report = explore(model);
    assert_eq!(verdicts(&report), expected);
    assert_eq!(graph(&report).quotient().size(), quotient);
    let only_one_check = revised(model, |description| {
        let equations = &description.equations;
        description.checks.retain(|check| equations[check.equation].name == formula);
    });
    let failure = explore(only_one_check).assert_fails(formula).clone();
    assert_eq!(failure.kind, FailureKind::Formula);
    failure
}

/// The number of steps in a trace, and the number and label of each that is not `tau`.
fn outline(failure: &Failure) -> (usize, Vec<(usize, &str)>) {
    let labels = failure
        .trace
        .steps
        .iter()
        .enumerate()
        .filter_map(|(number, step)| Some((number, step.label.as_deref()?)));
    (failure.trace.steps.len() - 1, labels.filter(|&(_, label)| label != "tau").collect())
}

#[test]
fn a_repeated_id_elects_two_leaders() {
    let failure = broken(repeated_id::Model, (159, 364), "T F F F T T", "one_leader");
    let (steps, actions) = outline(&failure);
    assert_eq!(steps, 26);
    assert!(matches!(actions[..], [(_, "leader"), (26, "leader")]), "{actions:?}");
}

#[test]
fn an_id_past_the_greatest_fails() {
    for formula in ["aa_true", "ee_fail"] {
        let failure = broken(id_too_great::Model, (26, 25), "F T T T F F", formula);
        assert_eq!(outline(&failure), (25, vec![(25, "fail")]));
    }
}

#[test]
fn the_wrong_comparison_retires_every_candidate() {
    let failure = broken(wrong_comparison::Model, (17, 16), "F F T T T F", "ae_leader");
    assert_eq!(outline(&failure), (16, vec![]));
    assert_eq!(
        Checker::new(wrong_comparison::Model).run().failure().map(|it| it.kind),
        Some(FailureKind::Deadlock)
    );
}

#[test]
fn announcing_twice_is_a_second_leader() {
    let failure = broken(announced_twice::Model, (27, 26), "T F F F T T", "one_leader");
    assert_eq!(outline(&failure), (26, vec![(25, "leader"), (26, "leader")]));
}

#[test]
fn a_winner_that_runs_again_wins_again() {
    let failure = broken(winner_runs_again::Model, (25, 25), "T F F F T T", "one_leader");
    assert_eq!(outline(&failure), (34, vec![(25, "leader"), (34, "leader")]));
}

#[test]
fn idling_tells_least_fixpoints_from_greatest() {
    let failure = broken(idling_relays::Model, (193, 524), "F F F F T T", "ae_leader");
    let (start, (steps, actions)) = (failure.trace.loop_start.expect("a lasso"), outline(&failure));
    assert_eq!(actions, [(steps, "idle")]);
    assert_eq!(failure.trace.state(start), failure.trace.state(steps));
}

#[test]
fn lossy_links_can_lose_every_candidate() {
    let failure = broken(lossy_links::Model, (549, 1_878), "F F T F T F", "ae_leader");
    assert_eq!(outline(&failure), (4, vec![]));
}

#[test]
fn a_trace_says_who_sent_what_to_whom() {
    let trace = explore(announced_twice::Model).assert_fails("one_leader").to_string();
    for line in [
        "Node[0] sends (Near, 3) to Link[0] on sent[0]",
        "Link[3] sends (Near, 0) to Node[0] on delivered[0]",
        "Node[2]: at = Relay",
        "Node[1] does leader",
    ] {
        assert!(trace.contains(line), "no `{line}` in\n{trace}");
    }
}
