//! Reachability and LTL on random graphs.

use fastrand::Rng;
use leader_core::description::{Claim, Fairness, Liveness, Ltl, Parameter, Predicate};
use leader_core::{Failure, Report};

use super::fair_runs::{exists, holds_on_lasso, is_fair, temporal_parts};
use super::table::{ATOMS, Table};

/// A formula with one to four temporal operators.
pub fn random_formula(rng: &mut Rng) -> Ltl {
    fn grow(rng: &mut Rng, depth: u32) -> Ltl {
        let kind = if depth == 0 { 0 } else { rng.u8(..13) };
        let mut operand = || Box::new(grow(rng, depth - 1));
        match kind {
            0 => Ltl::Atom(rng.usize(..ATOMS)),
            1 => Ltl::Not(operand()),
            2 => Ltl::And(operand(), operand()),
            3 => Ltl::Or(operand(), operand()),
            4 => Ltl::Implies(operand(), operand()),
            5 | 6 => Ltl::Always(operand()),
            7..=9 => Ltl::Eventually(operand()),
            10 => Ltl::Always(Box::new(Ltl::Eventually(operand()))),
            11 => Ltl::Eventually(Box::new(Ltl::Always(operand()))),
            _ => Ltl::Until(operand(), operand()),
        }
    }
    let depth = rng.u32(1..=4);
    std::iter::repeat_with(|| grow(rng, depth))
        .find(|formula| (1..=4).contains(&temporal_parts(formula).len()))
        .unwrap()
}

pub fn claim(table: &mut Table, claim: Claim) {
    table.description.liveness = vec![Liveness { name: Some("it".into()), line: 0, claim }];
}

fn warns(report: &Report, words: &str) -> bool {
    report.warnings().iter().any(|warning| warning.contains(words))
}

fn assert_fair_counterexample(table: &Table, formula: &Ltl, failure: &Failure) {
    let (mut states, steps) = table.replay(&failure.trace);
    let loop_start = failure.trace.loop_start.expect("a lasso");
    if loop_start < steps.len() {
        states.pop();
    }
    assert!(is_fair(table, &states[loop_start..], &steps[loop_start..]), "the loop is unfair");
    assert!(!holds_on_lasso(table, formula, &states, loop_start, 0), "the lasso satisfies the formula");

    let (stays, last) = (loop_start == steps.len(), states[states.len() - 1]);
    let is_cut = stays && table.dropping[last] && table.description.rules[0].fairness != Fairness::Unfair;
    let is_idle = stays && !is_cut && (table.dropping[last] || !table.steps[last].is_empty());
    let says = |words| failure.message.contains(words);
    assert_eq!((says("`assume` dropped"), says("only unfair rules")), (is_cut, is_idle), "{failure}");
}

/// The same property, with an automaton that is too large to be built ahead of the product.
fn padded(formula: Ltl) -> Ltl {
    let not = |formula| Ltl::Not(Box::new(formula));
    let absurd = |literal: Ltl| {
        let never = Ltl::Always(Box::new(not(literal.clone())));
        Ltl::And(Box::new(Ltl::Eventually(Box::new(literal))), Box::new(never))
    };
    let literals = (0..ATOMS).flat_map(|atom| [Ltl::Atom(atom), not(Ltl::Atom(atom))]);
    literals.map(absurd).fold(formula, |any, absurd| Ltl::Or(Box::new(any), Box::new(absurd)))
}

#[test]
fn ltl_agrees_with_a_naive_tableau_and_every_lasso_is_a_fair_counterexample() {
    hold_to_naive_tableau(super::cases(2000), |formula| formula);
}

#[test]
fn so_does_ltl_with_a_large_automaton() {
    hold_to_naive_tableau(super::cases(600), padded);
}

fn hold_to_naive_tableau(cases: u64, reword: fn(Ltl) -> Ltl) {
    super::under_each_engine(|engine| {
        let (mut held, mut lassos, mut unfair) = (0, 0, 0);
        for seed in 0..cases {
            let rng = &mut Rng::with_seed(seed);
            let mut table = Table::random(rng, 7);
            table.description.fairness = (0..ATOMS).filter(|_| rng.u8(..8) == 0).collect();
            let formula = random_formula(rng);
            claim(&mut table, Claim::Ltl(reword(formula.clone())));
            let report = table.check(engine);

            let starts: Vec<usize> = (0..table.starts).collect();
            let anything = Ltl::Implies(Box::new(Ltl::Atom(0)), Box::new(Ltl::Atom(0)));
            if !exists(&table, &starts, &anything) {
                assert!(
                    report.assert_fails("it").message.contains("no run is fair"),
                    "seed {seed}: {report}"
                );
                unfair += 1;
                continue;
            }
            let stranded = table.reachable().into_iter().any(|state| !exists(&table, &[state], &anything));
            assert_eq!(warns(&report, "no fair run"), stranded, "seed {seed}: {report}");
            let is_false = exists(&table, &starts, &Ltl::Not(Box::new(formula.clone())));
            assert_eq!(
                (report.holds(), report.failure().is_some()),
                (!is_false, is_false),
                "seed {seed}: {report}"
            );
            match report.failure() {
                Some(failure) => assert_fair_counterexample(&table, &formula, failure),
                None => held += 1,
            }
            lassos += u64::from(is_false);
        }
        assert!(
            held > cases / 10 && lassos > cases / 10 && unfair > cases / 100,
            "{held} held, {lassos} lassos, {unfair} with no fair run"
        );
    });
}

#[test]
fn a_quantifier_is_the_conjunction_of_its_values() {
    super::under_each_engine(|engine| {
        let mut held = 0;
        for seed in 0..super::cases(400) {
            let rng = &mut Rng::with_seed(seed);
            let mut table = Table::random(rng, 7);
            // For the values 0 and 1, the first new atom is the first or second old one, and the next likewise.
            let parameters = vec![Parameter { count: 2, ..table.description.rules[0].parameters[0].clone() }];
            for slot in 0..2 {
                let atom = Predicate {
                    parameters: parameters.clone(),
                    ..table.description.predicates[slot].clone()
                };
                table.description.predicates.push(atom);
            }
            let (inner, outer) = (rng.usize(..3), rng.usize(..4));
            let body = |first: usize| {
                let (p, q) = (Box::new(Ltl::Atom(first)), Box::new(Ltl::Atom(first + 1)));
                let forms = [
                    Ltl::Eventually(p.clone()),
                    Ltl::Until(p.clone(), q.clone()),
                    Ltl::Or(p, Box::new(Ltl::Always(q))),
                ];
                Box::new(forms[inner].clone())
            };
            let around = |quantified: Ltl| match (outer, Box::new(quantified)) {
                (0, quantified) => Ltl::Not(quantified),
                (1, quantified) => Ltl::Eventually(quantified),
                (2, quantified) => Ltl::Always(quantified),
                (_, quantified) => {
                    Ltl::Implies(quantified, Box::new(Ltl::Eventually(Box::new(Ltl::Atom(2)))))
                }
            };
            claim(&mut table, Claim::Ltl(around(Ltl::Forall(2, body(ATOMS)))));
            let negation = Ltl::Not(Box::new(around(Ltl::And(body(0), body(1)))));
            let holds = !exists(&table, &Vec::from_iter(0..table.starts), &negation);
            assert_eq!(table.check(engine).holds(), holds, "seed {seed}");
            held += u64::from(holds);
        }
        assert!((40..super::cases(400) - 40).contains(&held), "{held} held");
    });
}

#[test]
fn a_premise_is_warned_of_just_when_no_fair_run_meets_it() {
    super::under_each_engine(|engine| {
        let mut warned = 0;
        for seed in 0..super::cases(1000) {
            let rng = &mut Rng::with_seed(seed);
            let mut table = Table::random(rng, 5);
            table.description.fairness = (0..ATOMS).filter(|_| rng.u8(..8) == 0).collect();
            let atom = || Box::new(Ltl::Atom(0));
            let premise =
                Box::new([*atom(), Ltl::Always(atom()), Ltl::Eventually(atom())][rng.usize(..3)].clone());
            let implication =
                Ltl::Implies(premise.clone(), Box::new(Ltl::Eventually(Box::new(Ltl::Atom(1)))));
            let (formula, met) = match rng.bool() {
                true => (Ltl::Always(Box::new(implication)), Ltl::Eventually(premise)),
                false => (implication, *premise),
            };
            claim(&mut table, Claim::Ltl(formula));
            let report = table.check(engine);
            let vacuous = report.holds() && !exists(&table, &Vec::from_iter(0..table.starts), &met);
            assert_eq!(warns(&report, "premise"), vacuous, "seed {seed}: {report}");
            warned += u32::from(vacuous);
        }
        assert!(warned > 100);
    });
}

#[test]
fn reachability_gives_a_nearest_state_that_cannot_get_there() {
    super::under_each_engine(|engine| {
        let mut failed = 0;
        for seed in 0..super::cases(1000) {
            let rng = &mut Rng::with_seed(seed);
            let mut table = Table::random(rng, 12);
            let from = rng.bool().then_some(0);
            claim(&mut table, Claim::CanGetTo { from, to: 1 });
            let report = table.check(engine);

            let is_asked = |state| from.is_none_or(|from| table.holds(from, state));
            let gets_there = |state| {
                (0..).zip(table.distances([state])).any(|(to, way)| way.is_some() && table.holds(1, to))
            };
            let is_stranded = |state| is_asked(state) && !gets_there(state);
            let distances = (0..).zip(table.distances(0..table.starts));
            match distances.filter_map(|(state, distance)| distance.filter(|_| is_stranded(state))).min() {
                Some(distance) => {
                    let (states, steps) = table.replay(&report.assert_fails("it").trace);
                    assert!(
                        steps.len() == distance && is_stranded(states[distance]),
                        "seed {seed}: {report}"
                    );
                    failed += 1;
                }
                None => {
                    report.assert_holds();
                    assert_eq!(
                        warns(&report, "premise"),
                        !table.reachable().into_iter().any(is_asked),
                        "seed {seed}"
                    );
                }
            }
        }
        assert!((100..super::cases(1000) - 100).contains(&failed));
    });
}
