//! What the compiler refuses to vouch for.

use leader_compiler::{Source, compile};
use leader_core::description::Description;

const DECLARATIONS: &str = "
    type P: scalarset(2); Home: enum { home }; Bag: multiset [2] of P;
    var a: array [P] of boolean; m, n: Bag; p: P; x: 0 .. 9;
        homeward: union { Home, P }; outward: union { P, Home };
    function bump(): boolean; begin x := x + 1; return true end;
    startstate clear p; for q: P do assume bump() end end;
";

/// The reason why some rules stop the reduction, if they do.
fn obstacle(rules: &str) -> Option<String> {
    let source = Source::from_bytes("test.m", format!("{DECLARATIONS} {rules}").as_bytes());
    let generated = compile(&source, &[]).unwrap_or_else(|_| panic!("rejected: {rules}"));
    let description = Description::from_json(&generated.description).expect("a description");
    description.scalarsets[0].obstacle.clone().map(|obstacle| obstacle.reason)
}

#[test]
fn each_obstacle_is_found() {
    let cases = [
        ("rule clear outward end", "`clear`"),
        ("rule a[p] := exists q: P do a[q] & bump() end end", "has side effects"),
        ("rule for q: P do assume a[q] end end", "`assume`"),
        ("procedure f(); begin for q: P do a[q] := true; f() end end; rule f() end", "recursive"),
        (
            "function f(b: Bag): 0 .. 9; begin return MultisetCount(i: b, f(n) > 0) end; invariant f(m) > 0",
            "mix up",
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
fn calls_that_multiply_are_given_up_on() {
    let doubling = |level: u32| format!("procedure f{}(); begin f{level}(); f{level}() end;", level + 1);
    let routines: String = (0..40).map(doubling).collect();
    let rules = format!("procedure f0(); begin x := 0 end; {routines} rule f40() end");
    assert_eq!(obstacle(&rules).as_deref(), Some("the code is too large to analyse"));
}
