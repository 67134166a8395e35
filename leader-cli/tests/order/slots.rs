//! Code that has a chosen item of a multiset, by its slot, through aliases and as a parameter.

use crate::random::{Grammar, assert_share_reduced};
use crate::reductions;

/// The multiset is sorted by member, so its order says nothing of the labels.
const CASE: &str = r#"
    type P$: scalarset(3);
    var id$: array [P$] of Number; net$: multiset [20] of P$;
    function label$(p: P$): Number; begin return isundefined(p) ? 3 : id$[p] end;
    procedure copy$(var target: P$; source: P$); begin target := source end;
    procedure drop$(v, w: P$; swaps: 0 .. 2);
    begin
        if swaps > 0 then drop$(w, v, swaps - 1)
        else MultisetRemovePred(j: net$, !isundefined(v) & label$(net$[j]) != 1) end
    end;
    procedure refill$(v, new: P$; var seen: P$; depth: 0 .. 2);
    begin
        if depth > 0 then refill$(v, new, seen, depth - 1); seen := v
        else MultisetRemovePred(j: net$, label$(net$[j]) != 1); MultisetAdd(new, net$) end
    end;
    function count$(v: P$; depth: 0 .. 2): Number;
    begin return depth = 0 ? 0 : MultisetCount(j: net$, net$[j] = v) + count$(v, depth - 1) end;
    ruleset p: P$; q: P$ do rule running = 0 & done = 0 & p != q ==>
        for r: P$ do id$[r] := r = p ? 0 : r = q ? 1 : 2; MultisetAdd(r, net$) end; running := $
    end end;
    ruleset i: P$ do choose k: net$ do alias item: net$[k] do rule running = $ ==>
        var o: P$; x: Number;
    begin
        input := id$[i] * 3 + id$[item]; o := i; x := 0;
        BODY;
        digest := x * 4 + label$(o);
        for p: P$ do digest := digest + (10000 << 5 * id$[p]) * MultisetCount(j: net$, net$[j] = p) end;
        undefine id$; undefine net$; running := 0; done := $
    end end end end;
    rule "$" done = $ ==> begin end;
"#;

const REMOVE: &str = "if MultisetCount(j: net$, j = k) = 1 then MultisetRemove(k, net$) end";

const GRAMMAR: Grammar = &[
    ("{BODY}", &["{S}", "{S}; {S}", "{S}; {S}; {S}"]),
    ("{I}", &["item", "item", "i", "o"]),
    (
        "{S}",
        &[
            REMOVE,
            "MultisetAdd({I}, net$)",
            "MultisetRemovePred(j: net$, net$[j] = {I})",
            "for p: P$ do if id$[p] != 1 then MultisetAdd(p, net$) end end",
            "o := {I}",
            "copy$(o, {I})",
            "copy$(item, {I})",
            "alias it: item do x := x + label$(it) end",
            "x := x + count$({I}, 2)",
            "drop$({I}, {I}, 1)",
            "drop$({I}, {I}, 2)",
            "refill$({I}, i, o, 1)",
        ],
    ),
];

#[test]
fn no_reduction_hides_the_order_of_slots() {
    assert_share_reduced(CASE, GRAMMAR, 30);
}

#[test]
fn recursion_loses_the_reduction_only_if_it_can_see_a_slot() {
    let resend = format!("{REMOVE}; MultisetAdd(i, net$); o := item");
    let kept = ["x := count$(item, 2)", "o := item; drop$(o, i, 1)", "refill$(i, i, o, 2)", &resend];
    assert_eq!(reductions(CASE, &kept), [true; 4]);
    assert_eq!(reductions(CASE, &["drop$(i, item, 1)", "refill$(item, i, o, 1)"]), [false; 2]);
}
