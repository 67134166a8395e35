//! Random cases. `LEADER_ORDER_ROUNDS=50` tries more of them.

use fastrand::Rng;

use crate::{LOOP_CASE, reductions};

const CASES: usize = 16;

/// A name in braces stands for one of its choices. A case begins as `{BODY}`.
pub type Grammar = &'static [(&'static str, &'static [&'static str])];

const LOOPS: Grammar = &[
    (
        "{BODY}",
        &[
            "for p: P$ do {S} end",
            "for p: P$ do {S}; {S} end",
            "for p: P$ do {S}; {S} end; y := t",
            "for k: 0 .. 1 do x := x + t % 3; for p: P$ do {S} end end",
        ],
    ),
    ("{M}", &["p", "p", "p", "p", "i", "o", "next[p]"]),
    ("{N}", &["1", "2", "a[{M}]", "a[p]", "id$[{M}]", "x", "y", "t"]),
    (
        "{C}",
        &[
            "b[{M}]",
            "b[p]",
            "f",
            "p != i",
            "{M} = {M}",
            "id$[p] = 1",
            "{N} > {N}",
            "MultisetCount(j: m, m[j] = {M}) > 0",
            "some$(b)",
            "(exists q: P$ do next[q] = {M} end)",
        ],
    ),
    (
        "{A}",
        &[
            "a[{M}] := {N}",
            "set(a[{M}], {N})",
            "b[{M}] := {C}",
            "next[{M}] := {M}",
            "o := {M}",
            "x := x + id$[{M}]",
            "a[{M}] := a[{M}] + 1",
            "y := {N}",
            "spread$(a, {M}, {M}, 1)",
            "sweep$(a, a, 1)",
            "r.who := {M}; a[r.who] := {N}",
            "alias own: a[{M}] do o := {M}; own := {N} end",
            "t := {N}",
            "t := {N}; a[p] := t",
            "f := true",
            "f := f | {C}",
            "if !f & {C} then f := true end",
            "if a[p] > y then y := a[{M}] end",
            "MultisetAdd({M}, m)",
            "MultisetRemovePred(j: m, m[j] = {M})",
            "for q: P$ do if {C} then a[q] := {N} end end",
        ],
    ),
    (
        "{S}",
        &["{A}", "{A}", "if {C} then {A} end", "if {C} then {A} else {A} end", "if {C} then {A}; return end"],
    ),
];

fn random_body(grammar: Grammar, rng: &mut Rng) -> String {
    let mut text = "{BODY}".to_owned();
    while let Some((name, choices)) = grammar.iter().find(|(name, _)| text.contains(name)) {
        text = text.replacen(name, rng.choice(*choices).expect("a choice"), 1);
    }
    text
}

/// Tries random cases, of which at least a percentage must be reduced, but not all.
pub fn assert_share_reduced(template: &str, grammar: Grammar, percent: usize) {
    let rounds = std::env::var("LEADER_ORDER_ROUNDS").map_or(1, |rounds| rounds.parse().expect("a number"));
    let round = |seed| {
        let rng = &mut Rng::with_seed(seed);
        reductions(template, &[(); CASES].map(|()| random_body(grammar, rng)))
    };
    let kept: Vec<bool> = (0..rounds).flat_map(round).collect();
    let reduced = kept.iter().filter(|&&kept| kept).count();
    println!("{reduced} of {} cases were reduced", kept.len());
    assert!(reduced * 100 >= percent * kept.len() && reduced < kept.len());
}

#[test]
fn no_reduction_hides_a_result() {
    assert_share_reduced(LOOP_CASE, LOOPS, 30);
}
