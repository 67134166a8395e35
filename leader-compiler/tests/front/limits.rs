//! Each limit: a model that reaches it compiles, and one that passes it is refused.

use leader_compiler::{compile, limits};

use crate::{accepted, in_rule, mistakes, rejected, source, top_level};

/// An optimised compiler gets a spawned thread's stack, and an unoptimised one that of a macro.
const STACK: usize = if cfg!(debug_assertions) { 8 << 20 } else { 2 << 20 };

#[track_caller]
fn refused(text: &str, message: &str) {
    let found = mistakes(text);
    assert!(matches!(&found[..], [(only, _)] if only.contains(message)), "{:.500}", format!("{found:?}"));
}

/// Checks a family of models at its largest size, one more, and far more.
fn holds_up_to(largest: usize, message: &'static str, model: impl Fn(usize) -> String + Send + 'static) {
    let check = move || {
        let text = model(largest);
        accepted(&text);
        assert!(compile(&source(&text), &[]).is_ok_and(|generated| !generated.kernel.to_string().is_empty()));
        refused(&model(largest + 1), message);
        refused(&model(20_000), message);
    };
    std::thread::Builder::new().stack_size(STACK).spawn(check).unwrap().join().unwrap();
}

fn nest(open: &str, inside: &str, close: &str, levels: usize) -> String {
    format!("{}{inside}{}", open.repeat(levels), close.repeat(levels))
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn nesting() {
    let message = "nest more than 128 deep";
    let expressions = [
        ("(", ")"),
        ("!", ""),
        ("flag ? flag : ", ""),
        ("exists i: 0 .. 0 do ", " end"),
        ("flag | flag & flag = (", ")"),
    ];
    for (open, close) in expressions {
        holds_up_to(128, message, move |levels| {
            top_level(&format!("invariant {}", nest(open, "flag", close, levels)))
        });
    }
    for open in ["if flag then ", "for i: 0 .. 0 do ", "while flag do ", "switch n case 1: "] {
        holds_up_to(127, message, move |levels| in_rule(&nest(open, "n := 1", " end", levels)));
    }
    holds_up_to(127, message, |levels| in_rule(&format!("n := {}", nest("twice(", "n", ")", levels))));
    holds_up_to(127, message, |levels| top_level(&nest("ruleset i: 0 .. 0 do ", "rule end", " end", levels)));
    holds_up_to(128, message, |levels| {
        top_level(&format!("var x: {}", nest("array [0 .. 0] of ", "Small", "", levels)))
    });
    let names = |count| numbered(count, |i| format!("i{i}: 0 .. 0; "));
    holds_up_to(127, message, move |count| in_rule(&format!("for {} do end", names(count))));
    holds_up_to(127, message, move |count| top_level(&format!("ruleset {} do rule end end", names(count))));
}

#[test]
fn chains_of_names() {
    holds_up_to(128, "this type nests more than 128 deep", |links| {
        let types = numbered(links, |i| format!("T{}: record a: T{i} end; ", i + 1));
        top_level(&format!("type T0: Small; {types} var x, y: T{links}; rule x = y ==> clear x; y := x end"))
    });
    holds_up_to(128, "chain of more than 128 aliases", |links| {
        in_rule(&format!("alias a0: n; {} do end", numbered(links - 1, |i| format!("a{}: a{i}; ", i + 1))))
    });
}

#[test]
fn expression_height() {
    let message = "more than 1000 operators deep";
    holds_up_to(1000, message, |length| in_rule(&format!("n := n{}", " - n".repeat(length))));
    holds_up_to(500, message, |length| in_rule(&format!("n := (n{0}){0}", " & n".repeat(length))));
    holds_up_to(100, "deep", |levels| {
        in_rule(&format!("n := {}", nest("n | n ^ n & n << n + n * (", "n", ") * n * n * n * n", levels)))
    });
}

#[test]
fn every_precedence_at_every_level_stays_within_the_stack() {
    let text = in_rule(&format!(
        "put {}",
        nest("flag -> flag || flag && flag | flag & n = n << n + n * (", "n", ")", 127)
    ));
    let check = move || mistakes(&text).iter().any(|(message, _)| message.contains("1000 operators deep"));
    assert!(std::thread::Builder::new().stack_size(STACK).spawn(check).unwrap().join().unwrap());
}

#[test]
fn flat_chains_have_no_limit() {
    let arms = " elsif flag then n := 1".repeat(5000);
    let model = accepted(&in_rule(&format!("if flag{} then {arms} end", " & flag".repeat(5000))));
    assert_eq!(model.rules.len(), 2);
}

#[test]
fn widths() {
    let bits = |count: u128| format!("array [1 .. {count}] of 0 .. 0");
    accepted(&format!("var x: {}; startstate var y: {0}; begin end", bits(limits::BITS)));
    refused(
        &top_level("type T: array [1 .. 1000000000000] of boolean;"),
        "this type needs 2000000000000 bits",
    );
    refused(&top_level("type T: array [1 .. 1000000000000] of record end;"), "this type needs");
    refused(&top_level("type T: multiset [1 << 62] of boolean;"), "this type needs");
    refused(&top_level(&format!("var x, y: {};", bits(limits::BITS))), "with `x`, the state needs more");
    refused(
        &top_level(&format!("rule var x, y: {}; begin end", bits(limits::BITS))),
        "with `y`, the local variables",
    );
    let doubling = numbered(100, |i| format!("T{}: record a, b: T{i} end; ", i + 1));
    refused(&top_level(&format!("type T0: Small; {doubling}")), "more than 10000 fields");
    let members = numbered(limits::UNION_MEMBERS + 1, |_| "scalarset(1), ".to_owned());
    refused(&top_level(&format!("type T: union {{ {members} }};")), "more than 256 members");
}

#[test]
fn instances() {
    let message = "more than 100000000 instances";
    accepted("startstate end; ruleset i: 1 .. 99999999 do rule end end");
    refused("startstate end; ruleset i: 1 .. 10000; j: 1 .. 10000 do rule end; rule end end", message);
    refused("startstate end; ruleset i: 0 .. 0xffffffffffffffff do rule end end", message);
    accepted(&top_level("ruleset i: 1 .. 65536 do fairness flag end"));
    refused(&top_level("ruleset i: 0 .. 65536 do fairness flag end"), "more than 65536 instances");
}

#[test]
fn rules() {
    refused(&top_level(&"rule end ".repeat(limits::RULES)), "more than 100000 rules");
    let alias = format!("a: flag /*{}*/ & flag", " ".repeat(100_000));
    refused(
        &top_level(&format!("alias {alias} do {} end", "rule end ".repeat(100))),
        "pass 8 MiB when repeated",
    );
}

#[test]
fn formulas() {
    let ltl = |operators: usize| {
        top_level(&format!("liveness (always flag){}", " & (always flag)".repeat(operators / 2)))
    };
    accepted(&ltl(limits::LTL_OPERATORS - 1));
    refused(&ltl(limits::LTL_OPERATORS + 1), "more than 64 operators");
    holds_up_to(1000, "more than 1000 times", |count| {
        top_level(&format!("formula X += X{}", " | box(-nil, X)".repeat(count)))
    });
}

#[test]
fn source_size() {
    refused(&" ".repeat(limits::SOURCE_BYTES + 1), "larger than 8 MiB");
}

#[test]
fn diagnostics() {
    let text = in_rule(&"n := true;".repeat(1000));
    assert_eq!(rejected(&text).iter().len(), limits::DIAGNOSTICS);
}

#[test]
fn repeated_code() {
    // Each level doubles the ways in which the first procedure's arguments lie.
    let calls = |levels: usize| {
        let parameters = numbered(24, |n| format!("var a{n}: boolean;"));
        let arguments =
            |local| numbered(24, |n| if Some(n) == local { ",own".into() } else { format!(",a{n}") });
        let procedures = numbered(levels, |level| {
            let [all, some] =
                [None, Some(level)].map(|local| format!("p{level}({});", &arguments(local)[1..]));
            format!("procedure p{}({parameters}); var own: boolean; begin {all} {some} end;", level + 1)
        });
        let first = format!("procedure p0({parameters}); begin a0 := true; end;");
        format!("var x: boolean; {first} {procedures} startstate p{levels}(x{}); end;", ", x".repeat(23))
    };
    let conversions = |count: usize| {
        let record = |high| format!("record {} end;", numbered(1_000, |n| format!("f{n}: 0 .. {high};")));
        format!("var a: {} b: {} startstate {} end;", record(1), record(2), "b := a;".repeat(count))
    };
    for (small, large) in [(calls(6), calls(24)), (conversions(2), conversions(50_000))] {
        assert!(compile(&source(&small), &[]).is_ok());
        let mistakes = compile(&source(&large), &[]).unwrap_err();
        assert!(mistakes.iter().all(|mistake| mistake.message.contains("repeated code past 1024 KiB")));
    }
}
