//! Formulas of many parts, whose whole automata have millions of states.

use leader_core::{Checker, Claim, Fairness, Ltl, Report, from_fn};

const PARTS: u64 = 21;

fn always(formula: Ltl) -> Ltl {
    Ltl::Always(Box::new(formula))
}

fn eventually(formula: Ltl) -> Ltl {
    Ltl::Eventually(Box::new(formula))
}

fn never(formula: Ltl) -> Ltl {
    Ltl::Not(Box::new(eventually(formula)))
}

/// Checks a formula with a part for each of [`PARTS`] places, of which a run can get to `places`.
/// From each, it can go to the next `reach`.
fn check(places: u64, reach: usize, join: fn(Box<Ltl>, Box<Ltl>) -> Ltl, part: fn(Ltl) -> Ltl) -> Report {
    let model = from_fn(move |m| {
        m.start(0u64);
        m.rule("step", move |at| Some((at + 1) % places));
        m.ruleset("jump", "by", reach, move |at, by| Some((at + 1 + by as u64) % places))
            .fairness(Fairness::Unfair);
        let parts: Vec<Ltl> = (0..PARTS).map(|k| part(Ltl::Atom(m.atom("at", move |&at| at == k)))).collect();
        let formula = parts.into_iter().reduce(|all, part| join(Box::new(all), Box::new(part))).unwrap();
        m.liveness("it", Claim::Ltl(formula));
    });
    Checker::new(model).memory(16 << 20).run()
}

#[test]
fn a_run_that_visits_every_place_is_found() {
    for reach in [1, 20] {
        let report = check(PARTS, reach, Ltl::Or, never);
        assert!((PARTS..PARTS + 3).contains(&(report.assert_fails("it").trace.len() as u64)), "{report}");
    }
}

#[test]
fn no_order_of_visits_is_tried_in_vain() {
    check(PARTS - 1, 19, Ltl::Or, never).assert_holds();
}

#[test]
fn disjuncts_about_the_end_of_a_run_are_merged() {
    let recurs = |place| always(eventually(place));
    check(PARTS, 20, Ltl::Or, recurs).assert_holds();
    check(PARTS + 1, 22, Ltl::Or, recurs).assert_holds();
    check(PARTS + 2, 22, Ltl::Or, recurs).assert_fails("it");
}

#[test]
fn conjuncts_are_checked_one_by_one() {
    let recurs = |place| always(eventually(place));
    check(PARTS, 1, Ltl::And, recurs).assert_holds();
    check(PARTS - 1, 1, Ltl::And, recurs).assert_fails("it");
}
