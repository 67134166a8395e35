//! `--graph`.

use std::fs;

use crate::support::{COUNTER, Desk};

#[test]
fn the_ending_of_the_name_chooses_the_format() {
    let desk = Desk::with(COUNTER);
    let ran = desk.run("check model.m --const Size=2 --graph out.aut --json").exits(0);
    assert_eq!(ran.json()["verdict"], "holds");
    let aut = fs::read_to_string(desk.path("out.aut")).unwrap();
    assert_eq!(aut, "des (0,2,2)\n(0,\"step\",1)\n(1,\"step\",0)\n");

    desk.run("check model.m --const Size=2 --graph OUT.DOT").exits(0);
    assert!(fs::read_to_string(desk.path("OUT.DOT")).unwrap().contains("1 -> 0 [label=\"step\"];"));
}

#[test]
fn a_path_that_cannot_be_meant_is_refused_before_the_search() {
    let desk = Desk::with(COUNTER);
    assert!(desk.run("check model.m --graph out.txt").exits(2).stderr.contains("must end in .aut or .dot"));
    assert!(desk.run("check model.m --graph no/out.aut").exits(2).stderr.contains("folder does not exist"));
}

#[test]
fn a_search_that_stops_early_writes_no_graph() {
    let desk = Desk::with(COUNTER);
    assert!(desk.run("check model.m --const Size=6 --graph out.aut").exits(1).stderr.contains("no graph"));
    assert!(!desk.path("out.aut").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_graph_that_was_lost_is_no_success() {
    let desk = Desk::with(COUNTER);
    std::os::unix::fs::symlink("/dev/full", desk.path("out.aut")).unwrap();
    assert!(desk.run("check model.m --graph out.aut").exits(3).stderr.contains("cannot write to"));
}

/// The labels in the `.aut` file of a model.
fn aut_labels(model: &str) -> Vec<String> {
    let desk = Desk::with(model);
    desk.run("check model.m --deadlock off --graph out.aut").exits(0);
    let aut = fs::read_to_string(desk.path("out.aut")).unwrap();
    aut.lines().skip(1).map(|line| line.split('"').nth(1).unwrap().to_owned()).collect()
}

#[test]
fn labels_that_mcrl2_would_refuse_reorder_or_hide_are_escaped() {
    let labels = [
        ("", r"\empty"),
        (r"\empty", r"\x5cempty"),
        ("a)", r"a\x29"),
        ("(a", r"\x28a"),
        (")(", r"\x29\x28"),
        ("f(g(1))", "f(g(1))"),
        ("b|a", r"b\x7ca"),
        ("a|", r"a\x7c"),
        ("tau", r"\x74au"),
        ("i", r"\x69"),
        ("start", r"\x73tart"),
    ];
    let rules = String::from_iter(labels.map(|(name, _)| format!("rule \"{name}\" b ==> begin end;")));
    let written =
        aut_labels(&format!("var b: boolean; startstate b := true end; startstate b := false end; {rules}"));
    assert_eq!(written[..2], ["start"; 2]);
    assert_eq!(written[2..], labels.map(|(_, label)| label));
}
