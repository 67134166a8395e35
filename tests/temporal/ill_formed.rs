//! A model written by hand gets no answer to a question that makes no sense.

use leader_core::{Checker, Claim, Definition, Formula, Ltl, from_fn};

use crate::always_eventually;

fn check(add: impl Fn(&mut Definition<u64>)) {
    let model = from_fn(|m| {
        m.start(0);
        m.rule("flip", |n| Some(1 - n));
        add(m);
    });
    let _ = Checker::new(model).run();
}

#[test]
#[should_panic(expected = "liveness \"it\" refers to predicate 7, which does not exist")]
fn an_atom_must_exist() {
    check(|m| m.liveness("it", always_eventually(7)));
}

#[test]
#[should_panic(expected = "a fairness condition refers to predicate 0, which is not an atom")]
fn an_invariant_is_no_atom() {
    check(|m| {
        m.invariant("small", |&n| n < 2);
        m.fairness(0);
    });
}

#[test]
#[should_panic(expected = "has atoms with different parameters")]
fn the_atoms_of_a_property_share_their_instances() {
    check(|m| {
        let (from, to) = (m.atom("zero", |&n| n == 0), m.atoms("is", "k", 2, |&n, k| n == k as u64));
        m.liveness("it", Claim::CanGetTo { from: Some(from), to });
    });
}

#[test]
#[should_panic(expected = "has more than 64 operators")]
fn a_formula_has_a_limit() {
    check(|m| {
        let zero = Ltl::Atom(m.atom("zero", |&n| n == 0));
        m.liveness("it", Claim::Ltl((0..65).fold(zero, |formula, _| Ltl::Eventually(Box::new(formula)))));
    });
}

#[test]
#[should_panic(expected = "formula X is on a cycle through both a least and a greatest fixpoint")]
fn fixpoints_may_not_alternate() {
    check(|m| {
        m.equation("X", true, Formula::Box(vec![0], Box::new(Formula::Variable(1))));
        m.equation("Y", false, Formula::Diamond(vec![0], Box::new(Formula::Variable(0))));
    });
}

#[test]
#[should_panic(expected = "formula X refers to rule 1, which does not exist")]
fn a_modality_names_rules() {
    check(|m| _ = m.equation("X", true, Formula::Box(vec![1], Box::new(Formula::Or(vec![])))));
}

#[test]
#[should_panic(expected = "formula X refers to equation 1, which does not exist")]
fn a_variable_names_an_equation() {
    check(|m| _ = m.equation("X", true, Formula::Variable(1)));
}

#[test]
#[should_panic(expected = "formula X refers to predicate 0, which has parameters")]
fn a_formula_has_no_instances() {
    check(|m| {
        let is = m.atoms("is", "k", 2, |&n, k| n == k as u64);
        m.equation("X", true, Formula::Atom(is));
    });
}

#[test]
#[should_panic(expected = "a check refers to equation 0, which does not exist")]
fn a_check_names_an_equation() {
    check(|m| m.check("it", 0, true));
}
