//! `--trace-itf`, and what it shares with `--trace-html`.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;

use crate::support::{COUNTER, Desk, run};

const POST: &str = r#"
type Node: scalarset(2);
     Letter: record kind: enum { Ping, Pong }; size: -1 .. 1; end;
var sent: array [Node] of boolean;
    post: multiset [2] of Letter;
    huge: 0 .. 18446744073709551615;
    unset: boolean;
startstate huge := 18446744073709551615; for n: Node do sent[n] := false; end; end;
ruleset n: Node do
  rule "send" !sent[n] ==> var letter: Letter;
  begin letter.kind := Ping; letter.size := -1; MultisetAdd(letter, post); sent[n] := true; end;
end;
"#;

#[derive(Debug, Deserialize)]
struct State {
    sent: BTreeMap<String, bool>,
    post: BTreeMap<Letter, u64>,
    huge: u64,
    unset: itf::Value,
}

#[derive(Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Letter {
    kind: String,
    size: i64,
}

#[derive(Debug, Deserialize)]
struct Counter {
    n: u8,
}

fn read<S: for<'de> Deserialize<'de>>(desk: &Desk, arguments: &str) -> itf::Trace<S> {
    desk.run(&format!("{arguments} --trace-itf trace.itf.json")).exits(1);
    itf::trace_from_str(&fs::read_to_string(desk.path("trace.itf.json")).unwrap()).unwrap()
}

#[test]
fn the_itf_crate_reads_every_kind_of_value() {
    let trace: itf::Trace<State> = read(&Desk::with(POST), "check model.m");
    assert_eq!(trace.vars, ["sent", "post", "huge", "unset"]);
    assert_eq!((trace.meta.source.as_deref(), trace.loop_index), (Some("model.m"), None));
    let [start, _, last] = &trace.states[..] else { panic!("{trace:?}") };
    assert!(start.value.post.is_empty());
    assert_eq!(last.meta.index, Some(2));
    assert!(last.meta.other["step"].starts_with("rule \"send\" (n = Node_"));
    assert_eq!(last.value.sent, [("Node_1".to_owned(), true), ("Node_2".to_owned(), true)].into());
    assert_eq!(last.value.post, [(Letter { kind: "Ping".to_owned(), size: -1 }, 2)].into());
    assert_eq!(last.value.huge, u64::MAX);
    assert_eq!(serde_json::to_string(&last.value.unset).unwrap(), r##"{"#unserializable":"undefined"}"##);
}

/// Has each kind of name and value that some reader of ITF stumbles over.
const AWKWARD: &str = r#"
type Letter: record from, from_, _seen: boolean; end;
var post: multiset [2] of Letter;
    line: record tag: 0 .. 1; value: boolean; end;
    tag, __own, class: boolean;
startstate var letter: Letter;
begin letter.from := true; letter.from_ := false; MultisetAdd(letter, post); line.tag := 1; tag := true; end;
"#;

#[test]
fn no_record_looks_like_a_variant_and_no_variable_is_hidden() {
    let desk = Desk::with(AWKWARD);
    desk.run("check model.m --trace-itf trace.json").exits(1);
    let trace: serde_json::Value =
        serde_json::from_slice(&fs::read(desk.path("trace.json")).unwrap()).unwrap();
    assert_eq!(trace["vars"], serde_json::json!(["post", "line", "tag_", "f__own", "class"]));
    let state = &trace["states"][0];
    assert_eq!(Vec::from_iter(state["line"].as_object().unwrap().keys()), ["tag_", "value"]);
    assert_eq!((&state["tag_"], state.get("tag")), (&true.into(), None));
}

#[test]
#[ignore = "needs itf-py"]
fn itf_py_reads_awkward_names_and_undefined_items() {
    let script = "import json, itf_py
state = itf_py.trace_from_json(json.load(open('trace.json'))).states[0].values
[(letter, count)] = state['post'].items()
print(letter.from__, letter.from_, letter.f_seen, count, state['line'].tag_, state['class'].value)";
    let desk = Desk::with(AWKWARD);
    desk.run("check model.m --trace-itf trace.json").exits(1);
    let read = run(desk.program("python3", "-c").arg(script)).exits(0);
    assert_eq!(read.stdout.trim(), "True False undefined 1 1 undefined");
}

#[test]
fn a_lasso_has_its_loop() {
    let model = COUNTER.replace("(n + 1) % Size", "n % 3 + 1") + "liveness \"home\" always eventually n = 0;";
    let trace: itf::Trace<Counter> = read(&Desk::with(model), "check model.m");
    let start = trace.loop_index.unwrap() as usize;
    assert_eq!(trace.states.len() - start, 4);
    assert_eq!(trace.states[start].value.n, trace.states[start + 3].value.n);
}

#[test]
fn a_failure_may_have_no_state_to_show() {
    for (model, states) in
        [(COUNTER.replace("n := 0", "n := 9"), 1), (format!("{COUNTER} cover \"far\" n = 7;"), 0)]
    {
        let desk = Desk::with(model);
        desk.run("check model.m --trace-html trace.html --trace-itf trace.json").exits(1);
        let text = fs::read(desk.path("trace.json")).unwrap();
        let trace: itf::Trace<serde_json::Value> = serde_json::from_slice(&text).unwrap();
        assert_eq!((trace.vars.len(), trace.states.len()), (0, states));
    }
}

#[test]
fn with_no_failure_no_file_is_written() {
    let desk = Desk::with(COUNTER);
    assert!(desk.run("check model.m --trace-html trace.html").exits(0).stderr.contains("no failure"));
    assert!(!desk.path("trace.html").exists());
}

#[test]
fn a_path_that_cannot_be_meant_is_refused_at_once() {
    let desk = Desk::with(COUNTER);
    for (flags, fault) in [
        ("--trace-html ./model.m", "it is the model"),
        ("--trace-html other.m", "it is named like a model"),
        ("--trace-html out --trace-itf out", "it is named twice"),
        ("--trace-itf .", "it is a folder"),
        ("--trace-itf absent/trace.json", "its folder does not exist"),
    ] {
        assert!(desk.run(&format!("check model.m --const Size=6 {flags}")).exits(2).stderr.contains(fault));
    }
    assert_eq!(fs::read_to_string(desk.path("model.m")).unwrap(), COUNTER);
}
