//! Holds the canonical form to brute force.

mod naive;

use std::collections::HashSet;

use fastrand::Rng;

use super::{Canonicalizer, Table};
use naive::Layout;

fn scalarsets(layout: &Layout) -> Vec<usize> {
    layout.0.scalarsets.iter().map(|scalarset| scalarset.ty).collect()
}

/// The distinct canonical forms of some states.
fn forms(layout: &Layout, sets: &[usize], states: &[Vec<u64>]) -> HashSet<Vec<u64>> {
    let mut all = states.concat();
    Canonicalizer::new(&Table::new(&layout.0, sets)).canonicalize(&mut all);
    all.chunks(layout.0.words).map(<[u64]>::to_vec).collect()
}

fn random_type(rng: &mut Rng, depth: u32) -> String {
    const LEAVES: [&str; 9] = ["A", "A", "A", "B", "U", "V", "boolean", "E", "0 .. 1099511627775"];
    let inner = |rng: &mut Rng| random_type(rng, depth - 1);
    match if depth == 0 { 0 } else { rng.u8(..7) } {
        0 => rng.choice(LEAVES).unwrap().to_owned(),
        1 | 2 => format!("record a: {}; b: {}; c: {} end", inner(rng), inner(rng), random_type(rng, 0)),
        3 => format!("multiset [{}] of {}", rng.u8(1..=4), inner(rng)),
        _ => format!("array [{}] of {}", rng.choice(&LEAVES[..8]).unwrap(), inner(rng)),
    }
}

#[test]
fn each_orbit_has_one_form_which_lies_in_it() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let types = format!(
            "type A: scalarset({}); B: scalarset(2); E: enum {{ e, f }}; U: union {{ E, A }}; V: union {{ B, E, A }};
            var x: {}; y: {}; z: A;",
            rng.u8(2..=4),
            random_type(rng, 3),
            random_type(rng, 2),
        );
        let layout = Layout::of(&types);
        let mut sets = scalarsets(&layout);
        if sets.len() > 1 && rng.u8(..4) == 0 {
            sets.remove(rng.usize(..2));
        }
        let renamings = layout.renamings(&sets);
        let (mut states, mut alone) = (Vec::new(), HashSet::new());
        for blanks in [9, 7, 5, 0, 0, 0] {
            let mut choose = |values| if rng.u8(..10) < blanks { usize::MAX } else { rng.usize(..values) };
            let state = if blanks > 0 { layout.state(&mut choose) } else { layout.random_state(rng) };
            let orbit: Vec<_> = renamings.iter().map(|renaming| layout.rename(&state, renaming)).collect();
            let forms = forms(&layout, &sets, &orbit);
            assert!(
                forms.len() == 1 && forms.iter().all(|form| orbit.contains(form)),
                "seed {seed}: {types}"
            );
            alone.extend(forms);
            states.push(state);
        }
        // Together they need more rows than each did.
        assert_eq!(forms(&layout, &sets, &states), alone, "seed {seed}: {types}");
    }
}

/// The unlabelled functions on 5 points, digraphs on 4, and 3 by 4 matrices of bits.
#[test]
fn all_states_fall_into_the_known_number_of_orbits() {
    let count = |declarations: &str, states: usize, code: &dyn Fn(usize, &mut usize, usize) -> usize| {
        let layout = Layout::of(declarations);
        let state = |mut number| {
            let mut leaves = 0..;
            layout.state(&mut |values| code(leaves.next().unwrap(), &mut number, values))
        };
        forms(&layout, &scalarsets(&layout), &(0..states).map(state).collect::<Vec<_>>()).len()
    };
    let digit = |_, number: &mut usize, values| std::mem::replace(number, *number / values) % values;
    let no_loops =
        |leaf, number: &mut usize, values| if leaf % 5 == 0 { 0 } else { digit(leaf, number, values) };
    assert_eq!(count("type P: scalarset(5); var f: array [P] of P;", 3125, &digit), 47);
    assert_eq!(
        count("type P: scalarset(4); var g: array [P] of array [P] of boolean;", 4096, &no_loops),
        218
    );
    let matrix = "type P: scalarset(3); Q: scalarset(4); var m: array [P] of array [Q] of boolean;";
    assert_eq!(count(matrix, 4096, &digit), 87);
}

/// The one form of some random permutations of a state.
fn form_of_sample(layout: &Layout, state: &[u64]) -> Vec<u64> {
    let (sets, rng) = (scalarsets(layout), &mut Rng::with_seed(1));
    let sample: Vec<_> = (0..4).map(|_| layout.rename(state, &layout.random_renaming(&sets, rng))).collect();
    let forms = Vec::from_iter(forms(layout, &sets, &sample));
    assert_eq!(forms.len(), 1);
    forms[0].clone()
}

#[test]
fn idle_members_cost_no_search() {
    for members in [12, 20, 70] {
        let layout =
            Layout::of(&format!("type P: scalarset({members}); var at: array [P] of 0 .. 2; last: P;"));
        let idle = layout.state(&mut |values| if values == 3 { 0 } else { usize::MAX });
        assert_eq!(form_of_sample(&layout, &idle), idle);
        let rng = &mut Rng::with_seed(members);
        form_of_sample(&layout, &layout.state(&mut |values| rng.usize(..values)));
    }
}

#[test]
fn members_that_move_with_partners_cost_no_search() {
    let layout = Layout::of(
        "type C: scalarset(60); S: scalarset(60); var server: array [C] of S; rank: array [C] of 0 .. 2;",
    );
    for ranks in 1..=3 {
        let mut leaves = 0..;
        let mut leaf =
            |values| leaves.next().map_or(0, |leaf| if values == 3 { leaf % ranks } else { leaf % 60 });
        form_of_sample(&layout, &layout.state(&mut leaf));
    }
}

#[test]
fn cycles_that_refinement_cannot_tell_apart_are_searched() {
    let layout = Layout::of("type P: scalarset(18); var next: array [P] of P;");
    let shapes: [&[usize]; 7] =
        [&[18], &[9, 9], &[2; 9], &[3; 6], &[1; 18], &[1, 1, 2, 2, 3, 3, 6], &[3, 4, 5, 6]];
    let form = |lengths: &[usize]| {
        let mut next = Vec::new();
        for &length in lengths {
            let first = next.len();
            next.extend((1..=length).map(|step| first + step % length));
        }
        form_of_sample(&layout, &layout.state(&mut |_| next.remove(0)))
    };
    assert_eq!(HashSet::from(shapes.map(form)).len(), shapes.len());
}

/// The rook's graph and Shrikhande's have the same parameters, and need more than one choice.
#[test]
fn strongly_regular_graphs_are_told_apart() {
    let layout = Layout::of("type P: scalarset(16); var edge: array [P] of array [P] of boolean;");
    let form = |adjacent: fn(usize, usize) -> bool| {
        let mut pairs =
            (0..256).map(|pair| ((pair / 64 + 4 - pair / 4 % 4) % 4, (pair / 16 + 4 - pair % 4) % 4));
        form_of_sample(
            &layout,
            &layout.state(&mut |_| pairs.next().is_some_and(|(x, y)| adjacent(x, y)).into()),
        )
    };
    let shrikhande = |x, y| matches!((x, y), (0, 1 | 3) | (1 | 3, 0) | (1, 1) | (3, 3));
    assert_ne!(form(|x, y| (x == 0) != (y == 0)), form(shrikhande));
}
