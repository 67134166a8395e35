//! Holds `--symmetry auto` to `--symmetry off`, on code that depends on order and code that does not.
//!
//! Many cases share one model, each with a scalarset of its own. Its members get the labels 0 to 2
//! in every order, and the case runs on data that follows from the labels. The result is reduced to
//! a digest that names no member. So a reduction that hides an order loses some digest.

mod random;
mod slots;
mod written;

use std::process::Command;

use serde_json::Value;

const PRELUDE: &str = "
    type Number: 0 .. 9999;
    var running, done: 0 .. 64; input: 0 .. 23; digest: 0 .. 1 << 60;
    procedure set(var target: Number; value: Number); begin target := value end;
    startstate running := 0; done := 0 end;
";

/// `$` is the case's number, and `BODY` its statements.
const LOOP_CASE: &str = r#"
    type P$: scalarset(3); Numbers$: array [P$] of Number; Flags$: array [P$] of boolean;
        Pointers$: array [P$] of P$; Bag$: multiset [40] of P$;
    var id$: Numbers$;
    function find$(b: Flags$; otherwise: P$): P$;
    begin for p: P$ do if b[p] then return p end end; return otherwise end;
    function some$(b: Flags$): boolean;
    begin for p: P$ do if b[p] then return true end end; return false end;
    procedure spread$(var a: Numbers$; from, goal: P$; depth: 0 .. 2);
    begin if depth > 0 then spread$(a, goal, from, depth - 1) else a[goal] := a[from] % 7 + 1 end end;
    procedure sweep$(var a, copy: Numbers$; depth: 0 .. 2);
    begin for p: P$ do copy[p] := a[p] % 5; if depth > 0 & id$[p] = 1 then sweep$(copy, a, depth - 1) end end end;
    procedure case$(var a: Numbers$; var b: Flags$; var next: Pointers$; var m: Bag$;
        var x, y: Number; var f: boolean; var o: P$; i: P$);
    var t: Number; r: record who: P$; n: Number end;
    begin t := 0;
        BODY
    end;
    ruleset p: P$; q: P$ do rule running = 0 & done = 0 & p != q ==>
        for r: P$ do id$[r] := r = p ? 0 : r = q ? 1 : 2 end; running := $
    end end;
    ruleset bits: 0 .. 7; i: P$ do rule running = $ ==>
        var a: Numbers$; b: Flags$; next: Pointers$; m: Bag$; x, y: Number; f: boolean; o: P$;
    begin
        x := 1; y := 2; f := false; o := i;
        for p: P$ do
            a[p] := (bits + id$[p] * bits / 2) % 4; b[p] := (bits >> id$[p]) % 2 = 1; next[p] := b[p] ? i : p;
            if b[p] then MultisetAdd(p, m) end
        end;
        case$(a, b, next, m, x, y, f, o, i);
        digest := (x * 101 + y) * 6 + id$[o] * 2 + (f ? 1 : 0);
        for p: P$ do
            digest := digest + (1 + id$[p] * id$[p] * 997 + id$[p] * 31) * 7919
                * (a[p] * 600 + MultisetCount(j: m, m[j] = p) * 6 + id$[next[p]] * 2 + (b[p] ? 1 : 0))
        end;
        input := bits * 3 + id$[i]; undefine id$; running := 0; done := $
    end end;
    rule "$" done = $ ==> begin end;
"#;

/// Whether `auto` keeps each case's reduction. It panics if that changes a result.
fn reductions(template: &str, bodies: &[impl AsRef<str>]) -> Vec<bool> {
    let case =
        |(number, body): (usize, &str)| template.replace("BODY", body).replace('$', &number.to_string());
    let cases: String = (1..).zip(bodies.iter().map(AsRef::as_ref)).map(case).collect();
    let folder = tempfile::tempdir().expect("a folder for the model");
    std::fs::write(folder.path().join("cases.m"), [PRELUDE, &cases].concat()).expect("the model is written");
    let [off, auto] = ["off", "auto"].map(|symmetry| {
        let mut leader = Command::new(env!("CARGO_BIN_EXE_leader"));
        leader.args(["check", "cases.m", "--json", "--deadlock", "off", "--symmetry", symmetry]);
        let output = leader.current_dir(&folder).env("LEADER_CACHE", folder.path().join("cache")).output();
        let output = output.expect("leader starts");
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
        );
        serde_json::from_slice::<Value>(&output.stdout).expect("a report")
    });
    let judge = |(number, body): (usize, &str)| {
        let digests = |report: &Value| report["firings"][3 * number - 1]["count"].as_u64().expect("a count");
        assert!(
            digests(&off) >= 9 && digests(&auto) == digests(&off),
            "the reduction hides a result of: {body}"
        );
        auto["reduced"].as_array().expect("a list").contains(&format!("P{number}").into())
    };
    (1..).zip(bodies.iter().map(AsRef::as_ref)).map(judge).collect()
}
