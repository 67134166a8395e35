//! Random loops. `LEADER_ORDER_ROUNDS=50` tries more of them.

use fastrand::Rng;

use crate::reductions;

const CASES: usize = 16;

/// A capital letter in braces stands for one of the choices of that name.
const GRAMMAR: [(&str, &[&str]); 5] = [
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

const LOOPS: [&str; 4] = [
    "for p: P$ do {S} end",
    "for p: P$ do {S}; {S} end",
    "for p: P$ do {S}; {S} end; y := t",
    "for k: 0 .. 1 do x := x + t % 3; for p: P$ do {S} end end",
];

fn random_loop(rng: &mut Rng) -> String {
    let mut text = rng.choice(LOOPS).expect("a loop").to_owned();
    while let Some((name, choices)) = GRAMMAR.iter().find(|(name, _)| text.contains(name)) {
        text = text.replacen(name, rng.choice(*choices).expect("a choice"), 1);
    }
    text
}

#[test]
fn no_reduction_hides_a_result() {
    let rounds = std::env::var("LEADER_ORDER_ROUNDS").map_or(1, |rounds| rounds.parse().expect("a number"));
    let round = |seed| {
        let rng = &mut Rng::with_seed(seed);
        reductions(&[(); CASES].map(|()| random_loop(rng)))
    };
    let kept: Vec<bool> = (0..rounds).flat_map(round).collect();
    assert!(kept.contains(&true) && kept.contains(&false));
}
