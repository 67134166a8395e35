//! How temporal properties are read.

use leader_compiler::ir::{Claim, Formula, Ltl, Model, PredicateId};

use crate::{accepted, each_has_one_mistake, rejected, source, top_level};

/// A model with three booleans, and its text.
fn model(property: &str) -> (Model, String) {
    let text = top_level(&format!("var p, q, r: boolean; {property}"));
    (accepted(&text), text)
}

fn atom((model, text): &(Model, String), atom: PredicateId) -> String {
    format!("[{}]", source(text).excerpt(model.predicates[atom].span))
}

fn show(model: &(Model, String), formula: &Ltl) -> String {
    let (operator, operands) = match formula {
        Ltl::Atom(predicate) => return atom(model, *predicate),
        Ltl::Not(a) => ("not", vec![a]),
        Ltl::Always(a) => ("G", vec![a]),
        Ltl::Eventually(a) => ("F", vec![a]),
        Ltl::And(a, b) => ("and", vec![a, b]),
        Ltl::Or(a, b) => ("or", vec![a, b]),
        Ltl::Implies(a, b) => ("if", vec![a, b]),
        Ltl::Until(a, b) => ("U", vec![a, b]),
        Ltl::Forall(_, a) => ("all", vec![a]),
    };
    format!("{operator}({})", operands.iter().map(|it| show(model, it)).collect::<Vec<_>>().join(" "))
}

#[test]
fn liveness_is_read_as_documented() {
    let cases = [
        ("p -> q", "reach [p -> q]"),
        ("p & q cangetto r", "[p & q] reach [r]"),
        ("eventually p | q", "F([p | q])"),
        ("always eventually p", "G(F([p]))"),
        ("eventually always p -> q", "F(G([p -> q]))"),
        ("p | q until !r", "U([p | q] [!r])"),
        ("always p -> eventually q", "G(if([p] F([q])))"),
        ("always (p | q) -> q until r", "G(if([p | q] U([q] [r])))"),
        ("(always eventually p) -> always eventually q", "if(G(F([p])) G(F([q])))"),
        ("p & q & !eventually r", "and([p & q] not(F([r])))"),
        ("always forall i: boolean do p -> eventually i = q end", "G(if([p] F([i = q])))"),
        ("eventually forall i: boolean do always i = q end", "F(all(G([i = q])))"),
        ("exists i: boolean do always i = q end", "not(all(not(G([i = q]))))"),
        ("(always p) || q", "or(G([p]) [q])"),
    ];
    for (formula, expected) in cases {
        let model = model(&format!("liveness {formula};"));
        let read = match &model.0.liveness[0].claim {
            Claim::Ltl(formula) => show(&model, formula),
            Claim::CanGetTo { from: None, to } => format!("reach {}", atom(&model, *to)),
            Claim::CanGetTo { from: Some(from), to } => {
                format!("{} reach {}", atom(&model, *from), atom(&model, *to))
            }
        };
        assert_eq!(read, expected);
    }
}

#[test]
fn a_formula_with_two_readings_shows_both() {
    let cases = [
        ("always eventually", "p", "-> always eventually q"),
        ("eventually always", "p", "-> eventually q"),
        ("eventually", "p", "-> eventually q"),
        ("always", "p", "& eventually q"),
        ("always", "p", "until q"),
        ("always", "(eventually p)", "-> q"),
    ];
    for (head, left, rest) in cases {
        let mistakes = rejected(&top_level(&format!("var p, q: boolean; liveness {head} {left} {rest};")));
        let notes: Vec<_> = mistakes.iter().flat_map(|mistake| mistake.notes.clone()).collect();
        assert_eq!(
            notes,
            [format!("either `({head} {left}) {rest}`"), format!("or `{head} ({left} {rest})`")]
        );
    }
}

#[test]
fn labels_select_rules_even_later_ones() {
    let cases: [(_, &[usize]); 4] =
        [("\"b\"", &[1, 3]), ("-\"b\"", &[0, 2]), ("{\"tick\", \"b\"}", &[0, 1, 3]), ("-nil", &[0, 1, 2, 3])];
    for (labels, expected) in cases {
        let (model, _) =
            model(&format!("formula X += diam({labels}, X); rule \"b\" end; rule end; rule \"b\" end;"));
        let formula = &model.equations.values().next().unwrap().formula;
        assert!(matches!(formula, Formula::Diamond(rules, _) if rules == expected), "{formula:?}");
    }
}

#[test]
fn fixpoints_may_mix_outside_a_cycle() {
    let (model, _) =
        model("formula X -= (p -> Y) & box(-nil, X); formula Y += q | diam(-nil, Y); check \"no\" !X;");
    assert_eq!(model.equations.values().map(|it| it.greatest).collect::<Vec<_>>(), [true, false]);
    assert_eq!((model.checks[0].equation.into_raw().into_u32(), model.checks[0].expected), (0, false));
}

#[test]
#[rustfmt::skip]
fn mistakes() {
    each_has_one_mistake(top_level, &[
        ("liveness eventually n;", "n", "expected `boolean`, found `Small`"),
        ("liveness flag cangetto always flag;", "always flag", "a temporal operator cannot stand here"),
        ("invariant forall i: Small do eventually n = i end;", "eventually n = i", "a temporal operator cannot stand here"),
        ("choose i: bag do liveness flag end;", "liveness flag", "`LIVENESS` cannot stand inside `choose`"),
        ("choose i: bag do fairness flag end;", "fairness flag", "`FAIRNESS` cannot stand inside `choose`"),
        ("formula X += !X;", "!X", "`!` takes only a state expression"),
        ("formula X += X -> flag;", "X", "the left side of `->` takes only a state expression"),
        ("formula X += box(\"tock\", X);", "\"tock\"", "no rule is named \"tock\""),
        ("formula X += box(tau, X);", "tau", "no step is labelled `tau`"),
        ("formula X += TT; formula X += FF;", "X", "`X` is declared twice"),
        ("formula X += TT; invariant X;", "X", "`X` is a formula, not a value"),
        ("check Y;", "Y", "unknown formula `Y`"),
        ("check flag;", "flag", "`flag` is a variable, not a formula"),
        ("formula X += Y; formula Y += diam(-nil, Z); formula Z -= X;", "formula X += Y",
            "`X` and `Z` depend on each other, but one is `+=` and the other `-=`"),
    ]);
}

#[test]
fn quantified_formulas_and_groups_are_checked() {
    let cases = [
        ("liveness exists i: 1 .. 40 do eventually n = i end;", "more than 64 operators"),
        ("liveness forall i := 0 to n do eventually n = i end;", "constant"),
        ("ruleset i: boolean do rule group(j) n := 0; end; end;", "`j` is no parameter"),
    ];
    for (text, words) in cases {
        let mistakes = rejected(&top_level(text));
        assert!(mistakes.iter().any(|mistake| mistake.message.contains(words)), "{text}");
    }
}
