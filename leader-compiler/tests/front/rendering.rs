//! What a user reads.

use leader_compiler::Style;

use crate::{rejected, source, top_level};

fn render(text: &str) -> String {
    rejected(text).render(&source(text), Style::Plain)
}

#[test]
fn a_mistake_shows_its_line_and_what_explains_it() {
    let expected = "\
error: `count` is declared twice
 --> model.m:3:2
  |
1 | var count: 0 .. 3;
  |     ----- first declared here
2 | ready: boolean;
3 |     count: boolean;
  |     ^^^^^

error: unknown name `raedy`
 --> model.m:4:12
  |
4 | startstate raedy := true end
  |            ^^^^^
  |
  = help: did you mean `ready`?
";
    assert_eq!(
        render("var count: 0 .. 3;\nready: boolean;\n\tcount: boolean;\nstartstate raedy := true end"),
        expected
    );
}

#[test]
fn notes_say_how_to_mend_it() {
    let cases = [
        ("invariant Flag;", "did you mean `flag`?"),
        ("var x: Colour;", "did you mean `Color`?"),
        ("invariant pair.lefty = 0;", "did you mean `left`?"),
        ("invariant pair.top = 0;", "its fields are `left`, `right`"),
        ("invariant late; var late: boolean;", "a name must be declared before it is used"),
        ("invariant node = 0;", "a scalarset's values are not numbers"),
        ("var a: scalarset(2); b: scalarset(2); invariant a = b;", "two types that look alike"),
        ("livenes \"x\" flag;", "did you mean `liveness`?"),
        ("var final: boolean; rule end; final flag;", "write the keyword in another letter case"),
        ("rule flag -> begin end;", "`==>` ends a guard"),
        ("formula X += box(\"tock\", X);", "did you mean `tick`?"),
        ("formula X += box(tick, X);", "a rule's name goes in quotes"),
    ];
    for (case, note) in cases {
        let text = render(&top_level(case));
        assert!(text.contains(note), "{text}");
    }
    assert!(!render(&top_level("invariant unrelated;")).contains("did you mean"));
}

#[test]
fn the_text_of_a_model_cannot_steer_the_terminal() {
    let text = render("startstate x := 1 end -- \x1b[2J \u{202e} \u{9b}2J \r.\n");
    assert!(text.contains("[2J") && !text.contains(['\x1b', '\u{202e}', '\u{9b}', '\r']), "{text}");
}

#[test]
fn a_long_line_is_cut_around_the_mistake() {
    let padding = "put 1; ".repeat(1000);
    let text = render(&format!("startstate {padding} put lost; {padding} end"));
    let lines: Vec<_> = text.lines().collect();
    assert!(text.len() < 500, "{text}");
    assert_eq!(lines[3].find("lost"), lines[4].find("^^^^"));
}

#[test]
fn colour_is_asked_for() {
    assert!(rejected("").render(&source(""), Style::Ansi).starts_with("\x1b["));
}
