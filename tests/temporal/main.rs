//! Reachability, LTL, the mu-calculus and the state graph.

mod fairness;
mod formulas;
mod graph;
mod ill_formed;
mod limits;
mod quantified;
mod random;
mod scale;
mod selection;
mod standstill;
mod vacuity;
mod wide;

use leader_core::{Claim, Failure, Ltl};

fn always_eventually(atom: usize) -> Claim {
    Claim::Ltl(Ltl::Always(Box::new(Ltl::Eventually(Box::new(Ltl::Atom(atom))))))
}

/// The names of the rules that a failure's trace fires.
fn fired(failure: &Failure) -> Vec<&str> {
    failure.trace.steps.iter().skip(1).map(|step| step.rule.as_deref().unwrap()).collect()
}

/// The names of the rules in a lasso's loop.
fn looped(failure: &Failure) -> Vec<&str> {
    fired(failure).split_off(failure.trace.loop_start.expect("a lasso"))
}
