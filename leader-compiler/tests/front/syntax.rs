//! What the lexer and the parser accept, and a failing case for each of their checks.

use leader_compiler::ir::{Fairness, Output, StatementKind};

use crate::{accepted, each_has_one_mistake, in_rule, top_level};

#[test]
#[rustfmt::skip]
fn lexical_mistakes() {
    each_has_one_mistake(in_rule, &[
        ("n := 08", "08", "a number above 7 cannot start with a zero"),
        ("n := 0010", "0010", "a number above 7 cannot start with a zero"),
        ("n := 0.5", "0.5", "real numbers and probabilistic rules are not supported"),
        ("n := 0x100000000000000000000000000000000", "0x100000000000000000000000000000000",
            "this number does not fit in 128 bits"),
        ("n := $; n := $", "$", "unexpected character `$` (U+0024)"),
        ("n :=\u{a0}1", "\u{a0}", "unexpected character `\u{a0}` (U+00A0)"),
        ("flag := n => 1", "=>", "`=>` is not an operator"),
        ("put \"a\\\";\nput \"b\"", "\"a\\\";", "this string is never closed"),
        ("/* n := 1", "/*", "this comment is never closed with `*/`"),
        ("for é: Small do n := é end", "é", "`é` is not a valid name"),
    ]);
}

#[test]
#[rustfmt::skip]
fn statement_mistakes() {
    each_has_one_mistake(in_rule, &[
        ("n := ", "end", "expected an expression, found `end`"),
        ("n := (1", "end", "expected `)`, found `end`"),
        ("n = 1", "=", "expected `:=`, found `=`"),
        ("n := 1 n := 2", "n", "expected `;`, found `n`"),
        ("1 := n", "1", "expected a statement, found `1`"),
        ("whlie flag do n := 1 end", "whlie", "expected a statement, found `whlie`"),
        ("error flag", "flag", "expected a string, found `flag`"),
        ("if flag n := 1 end", "n", "expected `then`, found `n`"),
        ("if flag then n := 1 endfor", "endfor", "expected `end` or `endif`, found `endfor`"),
        ("for i Small do n := i end", "Small", "expected `:`, `:=` or `in`, found `Small`"),
        ("flag := 0 < n < 2", "<", "comparisons do not chain"),
        ("flag := flag -> flag -> flag", "->", "`->` does not chain"),
        ("final flag", "final", "`final` is a declaration, and cannot stand among statements"),
    ]);
}

#[test]
#[rustfmt::skip]
fn item_mistakes() {
    each_has_one_mistake(top_level, &[
        ("var x: ;", ";", "expected a type, found `;`"),
        ("var x: 3;", ";", "expected `..`, found `;`"),
        ("var to: Small;", "to", "expected a name, found `to`"),
        ("var x: record case: Small end;", "case", "expected a name, found `case`"),
        ("var x: real(4, 10);", "real", "real numbers are not supported"),
        ("externfun f(a: Small): Small \"f.h\";", "externfun", "extern functions written in C are not supported"),
        ("function f() Small; begin return 0 end; rule n := f() end;", "Small",
            "expected `:` before the result type, found `Small`"),
        ("rule flag begin end;", "begin", "expected `==>`, found `begin`"),
        ("rule 9999999999999999999 \"late\" end;", "9999999999999999999", "this priority does not fit in 64 bits"),
        ("rule n := 1;", "", "expected `end` or `endrule`, found the end of the text"),
        ("invarient flag;", "invarient", "expected a declaration, a rule or a property, found `invarient`"),
        ("ruleset i: Small do procedure p(); end; end;", "procedure", "`procedure` cannot stand inside `ruleset`"),
        ("ruleset i: Small do formula X += TT; end; check X;", "formula", "`formula` cannot stand inside `ruleset`"),
        ("formula X = TT; check X;", "=", "expected `+=` (least fixpoint) or `-=` (greatest fixpoint), found `=`"),
        ("formula X += box(1, X);", "1", "expected an action, or a rule's name in quotes, found `1`"),
        ("liveness flag until flag until flag;", "until", "`until` does not chain"),
    ]);
}

#[test]
fn the_spellings_of_both_tools_are_accepted() {
    let model = accepted(&top_level(
        "TYPE A, B: enum { One, Two, } CONST C, D: 0x1F;;
         procedure p(a: Small, var b: Small c: Boolean;) b := a endprocedure
         ruleset i: Small; j := 0 to 2 by 2: alias a: n, b: a;: rule b ≔ i × j ÷ 2 − 0 end end end
         rule ¬flag ∧ (∀ i: Small; j: Small: i ≤ j ∨ i ≠ 1 endforall) ⇒ invariant “named” n == 1 endrule
         rule p(undefined, n, TRUE) end
         rule alias a, b: n do alias do switch a case 1, 2,: b := 0 case: end end end end
         assert flag \"after\" \x0c",
    ));
    assert_eq!(model.rules.len(), 5);
    assert_eq!(model.predicates.values().next().unwrap().name.as_deref(), Some("after"));
}

#[test]
fn a_rule_header_is_told_from_its_guard_and_its_body() {
    let model = accepted(&top_level(
        "rule 20 \"a\" end; rule 2 > n ==> end; rule strong 1 flag ==> end; rule unfair row[node] := 1 end;
         rule twice(n) = 2 ==> end; rule twice(n); end;",
    ));
    let headers: Vec<_> =
        model.rules[1..].iter().map(|it| (it.priority, it.fairness, it.guard.is_some())).collect();
    let (weak, strong, unfair) = (Fairness::Weak, Fairness::Strong, Fairness::Unfair);
    let expected = [
        (20, weak, false),
        (0, weak, true),
        (1, strong, true),
        (0, unfair, false),
        (0, weak, true),
        (0, weak, false),
    ];
    assert_eq!(headers, expected);
}

#[test]
fn a_word_that_either_tool_leaves_free_can_be_a_name() {
    let words = "assume cover liveness final fairness formula check strong unfair always eventually until \
                 cangetto box diam tt choose union multiset undefined ismember multisetadd real";
    for word in words.split_whitespace() {
        let model = accepted(&format!(
            "var first: boolean {word}: boolean startstate {word} := true end
             rule {word} ==> first := {word} end FINAL {word}"
        ));
        assert!(model.rules[0].guard.is_some(), "{word}");
    }
}

#[test]
fn a_word_is_a_keyword_again_outside_the_scope_of_the_name() {
    let model = accepted(&top_level("ruleset final: boolean do rule flag := final end end; final flag;"));
    assert_eq!(model.predicates.len(), 1);
}

#[test]
fn names_stay_as_written_and_output_is_unescaped() {
    let model = accepted(r#"startstate "a\"b" put "c\"\n\\\q" end"#);
    assert_eq!(model.starts[0].name.as_deref(), Some(r#"a\"b"#));
    let put = &model.starts[0].body.statements[0].kind;
    assert!(matches!(put, StatementKind::Put(Output::Text(text)) if text == "c\"\n\\\\q"), "{put:?}");
}
