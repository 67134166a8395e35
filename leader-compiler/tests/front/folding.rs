//! Constants, and through their values, precedence.

use leader_compiler::ir::{Binder, ExprKind, StatementKind};

use crate::{accepted, in_rule, top_level};

#[test]
#[rustfmt::skip]
fn constants_have_their_values() {
    let cases = [
        ("1 + 2 * 3", 7), ("10 - 3 - 2", 5), ("-7 / 2", -3), ("-7 % 2", -1), ("~5", -6), ("- -5", 5),
        ("1 << 1 + 1", 4), ("-5 >> 1", -3), ("4 << -1", 2), ("1 << 64", 0), ("1 | 2 ^ 3 & 6", 1),
        ("!1 = 2", 1), ("true = !false", 1), ("true | true && false", 0), ("true || true & false", 1),
        ("false -> false & false", 1), ("false ? 1 : true ? 2 : 3", 2), ("Green", 1), ("ismember(Red, Any)", 1),
        ("false & flag", 0), ("true | 1 / 0 = 1", 1), ("false -> flag", 1), ("true ? 4 : twice(n)", 4),
        ("0xffffffffffffffff * 2", 0x1_ffff_ffff_ffff_fffe),
    ];
    for (text, value) in cases {
        assert_eq!(accepted(&top_level(&format!("const C: {text};"))).constants[1].value, value, "{text}");
    }
}

fn assigned(statement: &str) -> ExprKind {
    match accepted(&in_rule(statement)).rules.remove(1).body.statements.remove(0).kind {
        StatementKind::Assign(_, value) => value.kind,
        other => panic!("{other:?}"),
    }
}

#[test]
fn what_could_fail_is_not_folded_away() {
    assert!(matches!(assigned("n := 1 / 0"), ExprKind::Arithmetic(..)));
    assert!(matches!(assigned("flag := flag & false"), ExprKind::And(_)));
    assert!(matches!(assigned("flag := true & flag"), ExprKind::And(_)));
    assert!(matches!(assigned("flag := true -> flag"), ExprKind::Or(_)));
    assert!(matches!(assigned("n := true ? n : 0"), ExprKind::Conditional(..)));
    assert!(matches!(assigned("n := (n)"), ExprKind::Read(_)));
}

#[test]
fn a_counting_ruleset_knows_its_values() {
    for (range, expected) in [("1 to 7 by 3", (1, 3, 3)), ("9 to 2 by -4", (9, -4, 2)), ("1 to 0", (1, 1, 0))]
    {
        let model =
            accepted(&top_level(&format!("alias top: 1 do ruleset i := {range} do rule end end end")));
        let [Binder::Parameter { first, step, count, .. }] = model.rules[1].context[..] else {
            panic!("{range}")
        };
        assert_eq!((first, step, count), expected);
    }
}
