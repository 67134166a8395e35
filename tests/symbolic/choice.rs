//! Which engine answers.

use leader_core::{Checker, Engine, Limit, Symmetry, rules};
use leader_model::peterson;

use crate::symbolic;

#[test]
fn a_small_check_is_explicit() {
    let report = Checker::new(peterson::Model).run();
    assert!(report.engine() == Engine::Explicit && !report.to_string().contains("symbolic"), "{report}");
}

rules! {
    /// Its states are wide, so that the explicit search counts as large after few of them.
    mod wide;
    var on: array [1 .. 60] of boolean; padding: array [1 .. 2000] of 0 .. 0xffffffffff;
    startstate clear on; clear padding; end;
    ruleset i: 1 .. 60 do rule on[i] := !on[i]; end; end;
}

#[test]
fn a_large_one_is_symbolic_with_any_number_of_threads() {
    for threads in [1, 3] {
        let report = Checker::new(wide::Model).threads(threads).run();
        assert_eq!((report.engine(), report.holds(), report.states()), (Engine::Symbolic, true, 1 << 60));
    }
}

#[test]
fn what_only_the_explicit_engine_can_do_selects_it_or_is_refused() {
    let settings: [fn(Checker<peterson::Model>) -> Checker<peterson::Model>; 4] = [
        |checker| checker.keep_graph(true),
        |checker| checker.symmetry(Symmetry::Trust),
        |checker| checker.max_depth(1000),
        |checker| checker.max_states(1_000_000),
    ];
    for setting in settings {
        setting(Checker::new(peterson::Model)).run().assert_holds();
        assert_eq!(setting(symbolic(peterson::Model)).run().incomplete(), Some(&Limit::ExplicitOnly));
    }
}
