//! What a Rust programmer writes first is accepted, or is answered with the form to write.

use crate::{accepted, in_rule, rejected, top_level};

#[test]
fn bool_and_inclusive_ranges_are_accepted() {
    let model = accepted("var a: bool; b: 0..=3; c: 1 ..= 2; startstate a := true end");
    let bounds: Vec<_> = model.variables.values().map(|variable| model.types.bounds(variable.ty)).collect();
    assert_eq!(bounds, [Some((0, 1)), Some((0, 3)), Some((1, 2))]);
    accepted("type bool: 0 .. 5; var a: bool; startstate a := 5 end");
}

#[test]
fn each_habit_gets_one_message_with_the_form_to_write() {
    let cases = [
        (top_level("var x: Option<Node>;"), "`option of Node`"),
        (top_level("var x: array [Node] of Vec<Small>;"), "`sequence [N] of Small`"),
        (top_level("type R: record x: Option<Vec<Node>>; end;"), "`option of T`"),
        (top_level("procedure p(x: HashSet<Node>); begin end;"), "`set of Node`"),
        (top_level("var x: HashMap<Node, Small>;"), "`array [Key] of Value`"),
        (top_level("var x: [Small; 3];"), "`array [0 .. N - 1] of T`"),
        (top_level("var x: usize;"), "`0 .. 7`"),
        (top_level("const N = 3;"), "`N: ...`"),
        (
            top_level("fn half(x: Small) -> Small { x / 2 } invariant half(n) < 2;"),
            "`function name(x: T): Result;",
        ),
        (top_level("var x: Small;\nfn half(x: Small) -> Small { x / 2 }"), "`function name(x: T): Result;"),
        (top_level("struct Message { from: Node }"), "`type Name: record"),
        (top_level("enum Role { A, B }"), "`type Name: enum"),
        (top_level("rule n = 1; end;"), "`:=`"),
        (in_rule("n = 1;"), "`n := 1`"),
        (in_rule("pair.left += 1;"), "`pair.left := pair.left + 1`"),
        (in_rule("n *= n + 1;"), "`n := n * ...`"),
        (in_rule("n++;"), "`n := n + 1`"),
        (in_rule("row[node]--;\n"), "`row[node] := row[node] - 1`"),
        (in_rule("n--;\n flag := true;"), "`n := n - 1`"),
        (in_rule("color := Color::Red;"), "`Red`"),
    ];
    for (case, form) in cases {
        let mistakes = rejected(&case);
        let is_answered = matches!(mistakes.iter().as_slice(), [only] if only.notes.concat().contains(form));
        assert!(is_answered, "{}\n{mistakes:#?}", case.split_once('\n').unwrap().1);
    }
}
