//! Random rules, properties and mappings, held to a naive search.
//!
//! One model is compiled. What it does comes from tables, which each seed fills anew.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use leader_core::{FailureKind, rules};

use crate::searched;

rules! {
    mod tables;
    type Cell: 0 .. 2; Digit: 0 .. 2; Level: 0 .. 3; Move: 0 .. 2;
    var cells: array [Cell] of Digit;

    EXTERN FUNCTION Writes(m: Move; c: Cell; next: Digit): boolean;
    EXTERN FUNCTION Written(m: Move; c: Cell; next: Digit): Digit;
    EXTERN FUNCTION Allowed(c: Cell; before, after: Digit): boolean;
    EXTERN FUNCTION Height(first, second: Digit): Level;

    startstate clear cells end;
    ruleset m: Move do
        rule for c: Cell do
            if Writes(m, c, cells[(c + 1) % 3]) then cells[c] := Written(m, c, cells[(c + 1) % 3]) end;
        end end;
    end;
    final true;

    step "allowed" forall c: Cell do Allowed(c, old(cells[c]), cells[c]) end;

    refines "ladder"
        var level: Level;
        startstate level := 0 end;
        rule 1 level = 3 ==> level := 0 end;
        ruleset target: Level do rule 2 assume target != level - 1; level := target end end;
    with
        level := Height(cells[0], cells[1]);
    end;
}

static SEED: AtomicU64 = AtomicU64::new(0);

/// The entry of a table, below `bound`.
fn entry(table: u64, keys: &[usize], bound: usize) -> usize {
    let key = keys.iter().fold(SEED.load(Relaxed) * 4 + table, |all, &key| all * 4 + key as u64);
    fastrand::Rng::with_seed(key).usize(..bound)
}

impl tables::Externs for tables::Model {
    fn writes(m: usize, c: usize, next: usize) -> bool {
        entry(0, &[m, c, next], 3) == 0
    }

    fn written(m: usize, c: usize, next: usize) -> usize {
        entry(1, &[m, c, next], 3)
    }

    fn allowed(c: usize, before: usize, after: usize) -> bool {
        after >= before || entry(2, &[c, before, after], 3) != 0
    }

    fn height(first: usize, second: usize) -> usize {
        if entry(3, &[first, second], 3) == 0 { entry(3, &[second, first, 0], 4) } else { 0 }
    }
}

type Cells = [usize; 3];

/// The steps in a shortest run whose last one is not `allowed`.
fn shortest(allowed: impl Fn(Cells, Cells) -> bool) -> Option<usize> {
    use tables::{Externs, Model};
    let successor = |mut cells: Cells, m| {
        for c in 0..3 {
            if Model::writes(m, c, cells[(c + 1) % 3]) {
                cells[c] = Model::written(m, c, cells[(c + 1) % 3]);
            }
        }
        cells
    };
    let mut reached = HashSet::from([[0; 3]]);
    (1..=27).find(|_| {
        let steps =
            Vec::from_iter(reached.iter().flat_map(|&it| (0..3).map(move |m| (it, successor(it, m)))));
        reached.extend(steps.iter().map(|&(_, after)| after));
        steps.iter().any(|&(before, after)| !allowed(before, after))
    })
}

#[test]
fn every_engine_finds_what_a_naive_search_does() {
    use tables::{Externs, Model};
    let mut lengths = HashSet::new();
    for seed in 0..200 {
        SEED.store(seed, Relaxed);
        let step = shortest(|before, after| (0..3).all(|c| Model::allowed(c, before[c], after[c])));
        assert_eq!(searched(Model, "allowed"), step.map(|it| (FailureKind::Step, it)), "seed {seed}");

        let refinement = (Model::height(0, 0) != 0).then_some(0).or(shortest(|before, after| {
            let [from, to] = [before, after].map(|cells| Model::height(cells[0], cells[1]));
            from == to || if from == 3 { to == 0 } else { to + 1 != from }
        }));
        assert_eq!(
            searched(Model, "ladder"),
            refinement.map(|it| (FailureKind::Refinement, it)),
            "seed {seed}"
        );
        lengths.extend([(true, step), (false, refinement)]);
    }
    for is_step in [true, false] {
        assert!([None, Some(2), Some(3)].iter().all(|&it| lengths.contains(&(is_step, it))), "{lengths:?}");
    }
}
