//! The state graph, and its two formats.

use leader_core::{Checker, Deadlock, Model, from_fn, rules};

/// The graph as `.aut` and as `.dot`.
fn written(model: impl Model) -> (String, String) {
    let report = Checker::new(model).deadlock(Deadlock::Off).keep_graph(true).run();
    let (graph, mut aut, mut dot) = (report.graph().unwrap(), Vec::new(), Vec::new());
    graph.write_aut(&mut aut).unwrap();
    graph.write_dot(&mut dot).unwrap();
    (String::from_utf8(aut).unwrap(), String::from_utf8(dot).unwrap())
}

rules! {
    mod post;
    var bag: multiset [1] of enum { Card, Parcel };
    startstate MultisetAdd(Card, bag); end;
    startstate MultisetAdd(Parcel, bag); end;
    choose i: bag do rule "deliver" put "unlabelled"; MultisetRemove(i, bag); end; end;
    rule MultisetCount(i: bag, true) = 0 ==> begin end;
}

#[test]
fn labels_name_rules_and_items_and_several_starts_get_a_root() {
    let (aut, dot) = written(post::Model);
    let expected = r#"des (0,5,4)
(0,"start",1)
(0,"start",2)
(1,"deliver(Card)",3)
(2,"deliver(Parcel)",3)
(3,"rule 2",3)
"#;
    assert_eq!(aut, expected);
    let expected = r#"digraph states {
  node [shape=box, style=rounded];
  0 [peripheries=2];
  1 [peripheries=2];
  0 [label="bag = {Card}\l"];
  0 -> 2 [label="deliver(Card)"];
  1 [label="bag = {Parcel}\l"];
  1 -> 2 [label="deliver(Parcel)"];
  2 [label="bag = {}\l"];
  2 -> 2 [label="rule 2"];
}
"#;
    assert_eq!(dot, expected);
}

#[test]
fn a_name_stays_text_in_both_formats() {
    let (aut, dot) = written(from_fn(|m| {
        m.start(0u64);
        m.rule("\"a\" &lt;\né\u{1b}\\N\\", |&n| Some(n));
    }));
    assert_eq!(aut.lines().nth(1).unwrap(), r#"(0,"\x22a\x22 &lt;\x0a\xc3\xa9\x1b\x5cN\x5c",0)"#);
    assert!(dot.contains(r#"0 -> 0 [label="\"a\" &amp;lt;\né\\u{1b}\\N\\"];"#), "{dot}");
}

#[test]
fn there_is_a_graph_only_of_a_complete_search_that_asked_for_one() {
    let model = from_fn(|m| {
        m.start(0u64);
        m.rule("count", |&n| (n < 2000).then_some(n + 1));
        m.cover("impossible", |_| false);
    });
    let unchecked = || Checker::new(&model).deadlock(Deadlock::Off);
    assert!(unchecked().run().graph().is_none());
    assert!(unchecked().keep_graph(true).max_depth(5).run().graph().is_none());
    assert!(Checker::new(&model).keep_graph(true).run().graph().is_none(), "it deadlocks");

    let report = unchecked().keep_graph(true).run();
    report.assert_fails("impossible");
    let graph = report.graph().unwrap();
    assert_eq!((graph.states(), graph.starts(), graph.transitions()), (0..2001, 0..1, 2000));
    assert_eq!(graph.variables(0), None, "too many states to show");
}
