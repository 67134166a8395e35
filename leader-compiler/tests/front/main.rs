//! Tests of everything from a model's bytes to its IR.

mod files;
mod folding;
mod includes;
mod limits;
mod mistakes;
mod overrides;
mod properties;
mod recovery;
mod refinement;
mod rendering;
mod rust_habits;
mod syntax;

use leader_compiler::{Diagnostics, Source, Style, analyze, ir};

/// Declarations for the small cases, all on one line so that a case starts on line 2.
const PRELUDE: &str = "const Size: 3; type Small: 0 .. Size; Color: enum { Red, Green }; Node: scalarset(2); \
    Any: union { Color, Node }; Pair: record left, right: Small end; \
    var n: Small; flag: boolean; color: Color; node: Node; any: Any; pair: Pair; \
    row: array [Node] of Small; bag: multiset [2] of Color; \
    function twice(x: Small): 0 .. 6; begin return 2 * x end; \
    procedure reset(var x: Small); begin x := 0 end; \
    startstate n := 0 end; rule \"tick\" n := 1 end;\n";

fn source(text: &str) -> Source {
    Source::from_bytes("model.m", text.as_bytes())
}

#[track_caller]
fn accepted(text: &str) -> ir::Model {
    let source = source(text);
    analyze(&source, &[]).unwrap_or_else(|mistakes| panic!("{}", mistakes.render(&source, Style::Plain)))
}

#[track_caller]
fn rejected(text: &str) -> Diagnostics {
    analyze(&source(text), &[]).err().unwrap_or_else(|| panic!("accepted: {text:.2000}"))
}

/// Each mistake as its message, and the text that it points at.
#[track_caller]
fn mistakes(text: &str) -> Vec<(String, String)> {
    let source = source(text);
    let pointed_at = |span| source.excerpt(span).to_owned();
    rejected(text)
        .iter()
        .map(|it| (it.message.clone(), it.span.map(pointed_at).unwrap_or_default()))
        .collect()
}

/// Checks that each case has exactly one mistake: (case, text pointed at, message).
#[track_caller]
fn each_has_one_mistake(wrap: impl Fn(&str) -> String, cases: &[(&str, &str, &str)]) {
    let wrong: Vec<_> = (cases.iter())
        .map(|&(case, place, message)| {
            (case, mistakes(&wrap(case)), [(message.to_owned(), place.to_owned())])
        })
        .filter(|(_, found, expected)| found != expected)
        .map(|(case, found, _)| format!("{case}\n    gave {found:?}"))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn top_level(case: &str) -> String {
    format!("{PRELUDE}{case}")
}

fn in_rule(case: &str) -> String {
    format!("{PRELUDE}rule begin {case} end;")
}
