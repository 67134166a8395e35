//! Only what may be undefined is an `Option`.

use leader_compiler::{Source, compile_module};
use leader_core::typed::Run;
use leader_core::{Checker, Deadlock, Symmetry, rules};

rules! {
    mod lease;
    type Client: scalarset(2);
    var holder: Client; grants: 0 .. 1;
    startstate grants := 0; end;
    ruleset c: Client do rule "grant" isundefined(holder) ==> holder := c; grants := 1; end; end;
}

#[test]
fn undefined_is_none() {
    let mut run = Run::start(&lease::Model).unwrap();
    assert_eq!(*run.state(), lease::State { holder: None, grants: 0 });
    assert_eq!(run.fire(lease::Rule::Grant { c: lease::Client(1) }).unwrap().holder, Some(lease::Client(1)));
}

const DECLARATIONS: &str = "
    type I: 0 .. 2; R: record p, q: I; end; S: scalarset(2);
    var x, y: I; r: R; s: S; a: array [I] of I; g: array [I] of array [I] of I; m: multiset [2] of R;
    procedure Set(var v: I); begin v := 0; end;
    procedure SetAt(i: I); begin a[i] := 0; end;
    procedure DropAt(i: I); begin undefine a[i]; end;
    procedure Drop(i: I); begin DropAt(i); end;
    procedure Maybe(var v: I); begin if y = 0 then return; end; v := 0; end;
    procedure Down(n: I); begin if n > 0 then Down(n - 1); else undefine x; end; end;
    procedure First(low, high: I); begin for i := low to high do a[i] := 0; return end; x := a[2]; end;
    function Half(): R; var t: R; begin t.p := 0; return t; end;
    function Nobody(): S; begin return undefined; end;
    function Wipe(): boolean; begin undefine y; return true; end;";

/// The optional variables and fields of a model that clears all but `left` and then runs `code`.
fn optional(left: &str, code: &str, rules: &str) -> String {
    let names = ["x", "y", "r", "s", "a", "g"];
    let clear: String =
        names.iter().filter(|it| !left.contains(*it)).map(|it| format!("clear {it};")).collect();
    let text = format!("{DECLARATIONS} startstate var t: R; begin {clear} {code} end; {rules}");
    let types = compile_module(&Source::from_bytes("a.m", text.as_bytes()), &[]).unwrap().types.to_string();
    let fields =
        types.split("pub r#").skip(1).filter_map(|rest| rest.split('#').next().map(|name| (name, rest)));
    let is_optional =
        |rest: &str| rest.split(['}', '[']).next().is_some_and(|field| field.contains("Option"));
    fields.filter(|(_, rest)| is_optional(rest)).map(|(name, _)| &name[..1]).collect()
}

#[test]
fn a_start_state_must_define_a_leaf_on_every_path() {
    for (left, code, expected) in [
        ("x", "", "x"),
        ("x", "Set(x)", ""),
        ("x", "Maybe(x)", "x"),
        ("x", "if y = 0 then x := 0 end", "x"),
        ("x", "if y = 0 then x := 0 else x := 1 end", ""),
        ("x", "switch y case 0: x := 0 else error \"no\" end", ""),
        ("x", "while y = 1 do x := 0; y := 0 end", "x"),
        ("xy", "x := y; y := 0", "x"),
        ("r", "r.q := 0", "p"),
        ("r", "t.p := 0; t.q := 1; r := t", ""),
        ("r", "r := Half()", "q"),
        ("r", "alias it: r do it.p := 0; it.q := 0 end", ""),
        ("a", "for i: I do SetAt(i) end", ""),
        ("a", "for i := 2 to 0 by -1 do undefine a[i]; a[i] := 0 end", ""),
        ("a", "for i := 1 to 2 do a[i] := 0 end", "a"),
        ("a", "for i: I do undefine a[0]; a[i] := 0 end", "a"),
        ("a", "for i: I do Drop(0); a[i] := 0 end", "a"),
        ("a", "for i: I do Drop(i); a[i] := 0 end", ""),
        ("a", "for i: I do a[i] := 0; if y = 0 then return end end", "a"),
        ("a", "a[0] := 0; a[1] := 0; SetAt(2)", ""),
        ("a", "a[0] := 0; a[1] := 0; a[y] := 0", "a"),
        ("a", "First(0, 2); First(1, 0)", "xa"),
        ("g", "for i: I do for j: I do g[j][i] := 0 end end", ""),
        ("g", "for i: I do g[i][i] := 0 end", "g"),
        ("", "for i: I do x := y; undefine y end; y := 0", "x"),
    ] {
        assert_eq!(optional(left, code, ""), expected, "{code}");
    }
}

#[test]
fn undefined_values_spread_through_rules() {
    for (rules, expected) in [
        ("rule x := y; a[x] := r.p end", ""),
        ("rule x := y end; rule undefine y end", "xy"),
        ("rule a[x] := undefined end", "a"),
        ("rule undefine m end", ""),
        ("rule MultisetAdd(Half(), m) end", "q"),
        ("rule s := Nobody() end", "s"),
        ("rule Down(2) end", "x"),
        ("procedure Again(); begin y := 0; if x = 0 then Again() end end; rule Again(); x := y end", "xy"),
        ("rule if x = 0 & Wipe() then end end", "y"),
        ("choose i: m do alias it: m[i] do rule x := it.p; MultisetRemove(i, m) end end end", ""),
        ("choose i: m do alias it: m[i] do rule MultisetRemove(i, m); x := it.p end end end", "x"),
        ("extern function Look(r: R): boolean; invariant Look(Half())", "q"),
        ("extern function Look(r: R): boolean; step Look(old(x = 0 ? Half() : Half()))", "q"),
        (
            "extern function Look(r: R): boolean;
             function Deep(v: R; n: I): boolean; begin return n = 0 ? Look(v) : Deep(Half(), n - 1) end;
             invariant Deep(r, 1)",
            "pq",
        ),
    ] {
        assert_eq!(optional("", "", rules), expected, "{rules}");
    }
}

#[test]
fn a_function_of_an_enum_passes_on_an_undefined_union() {
    rules! {
        mod narrowed;
        type Home: enum { A, B }; Client: scalarset(2); Node: union { Home, Client };
        var home: Home; node: Node;
        function Narrow(): Home; begin return node end;
        startstate home := A end;
        rule "narrow" home := Narrow() end;
    }
    assert_eq!(Run::start(&narrowed::Model).unwrap().fire(narrowed::Rule::Narrow).unwrap().home, None);
}

#[test]
fn a_routine_is_not_followed_again_for_each_call() {
    let level = |n: u32| format!("procedure f{}(); begin f{n}(); f{n}() end;", n + 1);
    let routines: String = (0..30).map(level).collect();
    let rules = format!("procedure f0(); begin x := y; undefine s end; {routines} rule f30() end");
    assert_eq!(optional("", "", &rules), "s");
}

#[test]
fn a_routine_that_writes_much_still_undefines_what_its_caller_defined() {
    let variables: String = (0..20).map(|n| format!("var v{n}: I;")).collect();
    let stores: String = (0..20).map(|n| format!("v{n} := 0;")).collect();
    let rules = format!(
        "{variables} procedure Much(i: I); begin {stores} undefine a[i] end;
         ruleset i: I do rule a[i] := 0; Much(i); x := a[i] end end"
    );
    assert_eq!(optional("", "", &rules).replace('v', ""), "xa");
}

/// Unpacking panics on an undefined value that is no `Option`.
#[test]
fn every_state_of_the_classic_models_unpacks() {
    macro_rules! unpack {
        ($($model:ident),*) => {$(
            let checker = Checker::new(leader_model::$model::Model).deadlock(Deadlock::Off).symmetry(Symmetry::Off);
            assert!(checker.invariant("unpacks", |_| true).max_states(5_000).run().failure().is_none());
        )*};
    }
    unpack!(ring, ring_ccs, sieve, peterson, philosophers, two_phase, queue_lock, directory, alternating_bit);
}
