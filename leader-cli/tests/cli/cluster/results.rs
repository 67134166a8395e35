//! A cluster's report, held to that of one process.

use serde_json::Value;

use super::Rack;
use crate::support::COUNTER;

/// Many states of a level go wrong in the way that `fault` selects, each by many paths.
const GRID: &str = r#"const Fault: 0; Padding: 1;
type Axis: 1 .. 4;
var at: array [Axis] of 0 .. 9; fault: 0 .. 9; padding: array [1 .. Padding] of 0 .. 99999;
function Sum(): 0 .. 36; var sum: 0 .. 36;
begin sum := 0; for a: Axis do sum := sum + at[a]; end; return sum; end;
startstate clear at; clear padding; fault := Fault; assert fault != 6 "start"; end;
ruleset a: Axis do
  rule "step" at[a] < 9 & !(fault = 4 & Sum() = 12) ==>
    at[a] := at[a] + 1;
    for p: 1 .. Padding do padding[p] := at[p % 4 + 1] * 9973; end;
    assert fault != 2 | Sum() < 12 "assertion";
    if fault = 3 & Sum() = 12 then error "error"; end;
  end;
end;
rule "again" Sum() = 36 ==> clear at; clear padding; end;
invariant "invariant" fault != 1 | Sum() < 12;
cover "one state" at[1] = 3 & at[2] = 1 & at[3] = 4 & at[4] = 1 & fault != 5;
"#;

/// Checks that each process ends as one alone does, and returns the report.
#[track_caller]
fn same_as_alone(rack: &Rack, arguments: &str) -> Value {
    let alone = rack.desk.run(&format!("check model.m --json {arguments}"));
    let members = rack.start_all(&format!("model.m {arguments}"));
    let ran: Vec<_> = members.into_iter().map(|member| member.exits(alone.code)).collect();
    assert!(ran[1..].iter().all(|other| other.stdout.is_empty()));
    let [mut expected, mut report] = [alone.json(), ran[0].json()];
    (expected["seconds"], report["seconds"]) = (Value::Null, Value::Null);
    assert_eq!(report, expected, "{arguments}");
    report
}

#[test]
fn counts_are_the_same_with_any_processes_and_threads() {
    let model = include_str!("../../../../leader-model/models/two_phase.m");
    let mut rack = Rack::new(model, 1);
    for (processes, threads) in [(1, 1), (2, 1), (3, 3), (4, 2)] {
        rack = Rack::on(rack.desk, processes);
        let report = same_as_alone(&rack, &format!("--const Managers=6 --symmetry off --threads {threads}"));
        assert_eq!(report["verdict"], "holds");
    }
    assert_eq!(same_as_alone(&rack, "--const Managers=6")["reduced"][0], "Manager");
    assert_eq!(same_as_alone(&rack, "--const Managers=6 --max-depth 5")["depth"], 5);
}

#[test]
fn wide_states_take_many_epochs_to_a_level() {
    let report = same_as_alone(&Rack::new(GRID, 2), "--const Padding=4000 --threads 1 --max-depth 16");
    assert_eq!(report["states"], 4005);
}

#[test]
fn each_failure_has_the_same_trace() {
    let rack = Rack::new(GRID, 3);
    assert_eq!(same_as_alone(&rack, "")["states"], 10_000);
    let kinds =
        [(1, "invariant"), (2, "assertion"), (3, "error"), (4, "deadlock"), (5, "cover"), (6, "assertion")];
    for (fault, kind) in kinds {
        assert_eq!(same_as_alone(&rack, &format!("--const Fault={fault}"))["failure"]["kind"], kind);
    }
}

#[test]
fn a_reduced_trace_is_the_same() {
    let rack = Rack::new(include_str!("../../../../leader-model/models/directory.m"), 4);
    let report = same_as_alone(&rack, "--const AwaitsReceipt=false");
    assert_eq!((&report["verdict"], &report["reduced"][0]), (&"fails".into(), &"Cache".into()));
}

#[test]
fn a_failed_refinement_has_the_same_trace() {
    let rack = Rack::new(include_str!("../../../../leader-model/models/paxos.m"), 2);
    rack.desk.write("consensus.m", include_str!("../../../../leader-model/models/consensus.m"));
    assert_eq!(same_as_alone(&rack, "--const BugIgnore1b=true")["failure"]["kind"], "refinement");
}

#[test]
fn all_begin_again_if_the_order_of_a_scalarset_matters() {
    let model = r#"type Id: scalarset(3);
        var up: array [Id] of boolean; first: Id; clock: 0 .. 5;
        startstate clear up; clock := 0; end;
        ruleset id: Id do rule clock < 5 ==> up[id] := !up[id]; clock := clock + 1; end; end;
        rule clock = 5 ==> for id: Id do if up[id] then first := id; end; end; end;"#;
    let report = same_as_alone(&Rack::new(model, 3), "--deadlock off");
    assert_eq!((&report["verdict"], &report["unreduced"][0]["scalarset"]), (&"holds".into(), &"Id".into()));
}

#[test]
fn temporal_properties_are_named_as_unchecked() {
    let model = format!("{COUNTER} liveness \"returns\" n = 0; formula lively -= diam(-nil, lively);");
    let rack = Rack::new(model, 2).compile();
    let [first, second] = [0, 1].map(|process| rack.start(process, "model.m"));
    let report = first.exits(3).json();
    let expected = ["liveness \"returns\" was not checked", "formula \"lively\" was not checked"];
    assert_eq!((&report["states"], &report["warnings"]), (&4.into(), &expected.into()));
    second.exits_saying(3, expected[0]);
    assert_eq!(same_as_alone(&rack, "--const Size=6")["failure"]["name"], "small");
}
