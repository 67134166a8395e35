//! Cases whose reduction must be kept, and cases whose reduction must go.

use crate::{LOOP_CASE, reductions};

fn assert_reduced(expected: bool, bodies: &[&str]) {
    let wrong: Vec<_> =
        bodies.iter().zip(reductions(LOOP_CASE, bodies)).filter(|&(_, kept)| kept != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_usual_idioms_keep_their_reduction() {
    assert_reduced(
        true,
        &[
            "for p: P$ do set(a[p], a[p] + x); alias own: b[p] do own := !own end end",
            "for p: P$ do if p != i then a[p] := a[i] end end; for p: P$ do if p = i then x := x * 2 end end",
            "for p: P$ do if b[p] then x := x + 1 end; a[next[p]] := a[next[p]] + id$[p] end",
            "for p: P$ do if b[p] then f := true; y := 7 end end; for p: P$ do f := f | a[p] = 1 end",
            "for p: P$ do if !f & b[p] then f := true end; if a[p] > x then x := a[p] end end",
            "for p: P$ do assert MultisetCount(j: m, true) < 40; t := 1; MultisetAdd(next[p], m) end",
            "for p: P$ do if MultisetCount(j: m, m[j] = p) > 0 then MultisetRemovePred(j: m, m[j] = p) end end",
            "for p: P$ do t := a[p] + 1; r.who := p; r.n := t; a[r.who] := r.n end",
            "for p: P$ do if id$[p] = 1 then o := p; return end end",
            "f := some$(b); for p: P$ do b[p] := id$[p] = 2 end; o := find$(b, i)",
            "for p: P$ do t := 0; for q: P$ do if next[q] = p then t := t + 1 end end; a[p] := t; put p end",
            "for p: P$ do spread$(a, p, p, 2) end; for p: P$ do if b[p] then x := x * 2 end end",
        ],
    );
}

#[test]
fn a_loop_that_depends_on_order_loses_it() {
    assert_reduced(
        false,
        &[
            "for p: P$ do if b[p] then o := p end end",
            "for p: P$ do a[p] := a[i] + 1 end",
            "for p: P$ do x := x + 1; a[p] := x end",
            "for p: P$ do f := b[p] end",
            "for p: P$ do t := a[p] end; x := t",
            "for p: P$ do if b[p] then t := id$[p] end; a[p] := t end",
            "for p: P$ do x := x + 1; if b[p] then return end end",
            "o := find$(b, i)",
            "clear o",
            "for p: P$ do spread$(a, p, i, 1); a[i] := a[i] + 1 end",
            "for p: P$ do a[p] := a[p] + 5 end; for p: P$ do x := x + a[p] * id$[p]; sweep$(a, a, 1) end",
            "MultisetRemovePred(j: m, MultisetCount(k: m, true) > 1)",
        ],
    );
}
