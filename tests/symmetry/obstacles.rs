//! What the compiler proves, and what it refuses to vouch for.

use leader_compiler::codegen::Generated;
use leader_compiler::{Source, compile_module};
use leader_core::description::Description;

const DECLARATIONS: &str = "
    type P: scalarset(2); Home: enum { home }; Bag: multiset [2] of P;
    var a: array [P] of boolean; m, n: Bag; p: P; x: 0 .. 9;
        homeward: union { Home, P }; outward: union { P, Home };
    function bump(): boolean; begin x := x + 1; return true end;
    startstate clear p; for q: P do assume bump() end end;
";

fn compiled(rules: &str) -> Generated {
    let source = Source::from_bytes("test.m", format!("{DECLARATIONS} {rules}").as_bytes());
    compile_module(&source, &[]).unwrap_or_else(|_| panic!("rejected: {rules}")).generated
}

/// Whether the rules keep the reduction without ever being run in a second order.
fn is_proved(rules: &str) -> bool {
    obstacle(rules).is_none() && !compiled(rules).kernel.to_string().contains("in_every_order")
}

/// The reason why some rules stop the reduction, if they do.
fn obstacle(rules: &str) -> Option<String> {
    let description = Description::from_json(&compiled(rules).description).expect("a description");
    description.scalarsets[0].obstacles.first().map(|obstacle| obstacle.reason.clone())
}

#[test]
fn each_obstacle_is_found() {
    let cases = [
        ("rule clear outward end", "`clear`"),
        ("rule a[p] := exists q: P do a[q] & bump() end end", "has side effects"),
        (
            "procedure f(v, w: P; again: boolean);
            begin if again then f(w, v, false) else MultisetRemovePred(j: m, !isundefined(v)) end end;
            choose i: m do rule f(p, m[i], true) end end",
            "reads the multiset",
        ),
        (
            "procedure f(v: P; again: boolean);
            begin if again then f(v, false); p := v else undefine m; MultisetAdd(p, m) end end;
            choose i: m do rule f(m[i], true) end end",
            "refilled",
        ),
        (
            "var ms: array [P] of Bag; choose i: ms[p] do rule undefine p; MultisetRemove(i, ms[p]) end end",
            "in another",
        ),
        ("rule x := MultisetCount(i: m, bump()) end", "has side effects"),
        ("rule MultisetRemovePred(i: m, MultisetCount(j: m, m[j] = m[i]) > 1) end", "reads the multiset"),
        ("choose i: m do choose j: n do rule i = j ==> x := 0 end end end", "compared"),
        ("choose i: m do rule m := n; p := m[i] end end", "refilled"),
        (
            "choose i: m do rule MultisetRemove(i, m); for q: P do MultisetAdd(q, m) end; p := m[i] end end",
            "refilled",
        ),
    ];
    for (rules, reason) in cases {
        assert!(
            obstacle(rules).is_some_and(|found| found.contains(reason)),
            "{rules}: {:?}",
            obstacle(rules)
        );
    }
}

#[test]
fn their_harmless_neighbours_are_let_through() {
    let cases = [
        "rule clear homeward; clear m; clear a end",
        "function f(b: Bag): 0 .. 9; begin return MultisetCount(i: b, f(n) > 0) end; invariant f(m) > 0",
        "function f(k: 0 .. 9): boolean; begin return k = 0 | exists q: P do f(k - 1) end end; invariant f(x)",
        "rule MultisetRemovePred(i: m, a[m[i]] & MultisetCount(j: n, n[j] = m[i]) > 0) end",
        "choose i: m do rule for q: P do MultisetAdd(m[i], m) end; MultisetRemove(i, m) end end",
        "choose i: m do rule
            if x = 0 then MultisetRemove(i, m) else for q: P do MultisetAdd(q, m) end; p := m[i] end
        end end",
    ];
    cases.into_iter().for_each(|rules| assert_eq!(obstacle(rules), None, "{rules}"));
}

#[test]
fn the_idioms_are_proved_through_routines() {
    let routines = "
        type Message: record from, dst: P end; Flags: array [P] of boolean;
        var inbox: array [P] of Message; b: Flags; saved, current: boolean;
        procedure send(it: Message); begin inbox[it.dst] := it end;
        procedure multicast(var it: Message); begin for q: P do if q != it.from then it.dst := q; send(it) end end end;
        procedure spread(var target: Flags; source: boolean); begin for q: P do target[q] := source end end;
        procedure count(q: P; times: 0 .. 9); begin if times > 0 then x := x + 1; a[q] := true; count(q, times - 1) end end;
        procedure add(q: P); var it: P; begin assert MultisetCount(i: m, true) < 2; it := q; MultisetAdd(it, m) end;";
    for (body, expected) in [
        ("multicast(it); it.dst := p; send(it)", true),
        ("multicast(it); send(it)", false),
        ("multicast(inbox[p])", false),
        ("spread(a, b[p])", true),
        ("spread(a, a[p])", false),
        ("for q: P do count(q, 3) end", true),
        ("for q: P do count(q, x) end", false),
        ("for q: P do if a[q] then a[q] := false; saved := current end end", true),
        ("for q: P do saved := current; current := a[q] end", false),
        ("for q: P do if q != p then a[q] := !a[p] end end", true),
        ("for q: P do a[q] := !a[p] end", false),
        ("for q: P do add(q) end", true),
        ("for q: P do MultisetRemovePred(i: m, m[i] = q) end", true),
        ("for q: P do MultisetRemovePred(i: m, m[i] = q); add(p) end", false),
    ] {
        assert_eq!(
            is_proved(&format!("{routines} rule var it: Message; begin {body} end")),
            expected,
            "{body}"
        );
    }
}

#[test]
fn a_read_by_rust_code_conflicts_like_any_other() {
    let counted = |look: &str| {
        let rule = "rule for q: P do a[q] := look(x); if q = p then x := 1 end end end";
        compiled(&format!("{look} {rule}")).kernel.to_string().matches("conflicting . wrapping_add").count()
    };
    let in_murphi = counted("function look(v: 0 .. 9): boolean; begin return v = 0 end;");
    assert!(in_murphi >= 2);
    assert_eq!(counted("extern function look(v: 0 .. 9): boolean;"), in_murphi);
}

#[test]
fn a_chain_that_writes_too_many_variables_to_list_is_watched() {
    let level =
        |n: u32| format!("var v{n}: boolean; procedure f{}(q: P); begin v{n} := true; f{n}(q) end;", n + 1);
    let routines: String = (0..600).map(level).collect();
    let rules = |top| {
        format!("procedure f0(q: P); begin a[q] := true end; {routines} rule for q: P do f{top}(q) end end")
    };
    assert!(is_proved(&rules(100)) && !is_proved(&rules(600)) && obstacle(&rules(600)).is_none());
}

#[test]
fn calls_that_multiply_and_long_chains_are_summed_up() {
    for (levels, calls) in [(60, "f$(q); f$(q)"), (3_000, "f$(q)")] {
        let routine = |level: u32| {
            format!("procedure f{}(q: P); begin {} end;", level + 1, calls.replace('$', &level.to_string()))
        };
        let routines: String = (0..levels).map(routine).collect();
        let first = "procedure f0(q: P); begin a[q] := !a[q] end;";
        assert!(is_proved(&format!("{first} {routines} rule for q: P do f{levels}(q) end end")));
    }
}
