//! What the temporal part of a description says.

use crate::description::{Claim, Description, Liveness, Ltl, Parameter, Role};
use crate::report;

/// The truth slot of an instance of an atom.
pub(crate) fn slot(description: &Description, atom: usize, instance: u32) -> usize {
    match description.predicates[atom].role {
        Role::Atom(first) => first + instance as usize,
        _ => unreachable!("`validate` admits only atoms"),
    }
}

/// The parameters that tell the instances of a property apart.
pub(crate) fn parameters<'d>(description: &'d Description, claim: &Claim) -> &'d [Parameter] {
    let (atom, quantified) = &atom_uses(claim)[0];
    let parameters = &description.predicates[*atom].parameters;
    &parameters[..parameters.len() - quantified.len()]
}

/// The number of ways to fill some parameters, or `u32::MAX` if there are more.
pub(crate) fn instances(parameters: &[Parameter]) -> u32 {
    parameters.iter().fold(1, |count, parameter| count.saturating_mul(parameter.count))
}

pub(super) fn operands(formula: &Ltl) -> impl Iterator<Item = &Ltl> {
    let operands = match formula {
        Ltl::Atom(_) => [None, None],
        Ltl::Not(a) | Ltl::Always(a) | Ltl::Eventually(a) | Ltl::Forall(_, a) => [Some(&**a), None],
        Ltl::And(a, b) | Ltl::Or(a, b) | Ltl::Implies(a, b) | Ltl::Until(a, b) => [Some(&**a), Some(&**b)],
    };
    operands.into_iter().flatten()
}

pub(crate) fn has_ltl(description: &Description) -> bool {
    description.liveness.iter().any(|property| matches!(property.claim, Claim::Ltl(_)))
}

/// Each use of an atom in a claim, with the counts of the quantifiers around it: at least one.
pub(crate) fn atom_uses(claim: &Claim) -> Vec<(usize, Vec<u32>)> {
    fn within(formula: &Ltl, quantified: &[u32]) -> Vec<(usize, Vec<u32>)> {
        match formula {
            &Ltl::Atom(atom) => vec![(atom, quantified.to_vec())],
            Ltl::Forall(count, body) => within(body, &[quantified, &[*count]].concat()),
            _ => operands(formula).flat_map(|operand| within(operand, quantified)).collect(),
        }
    }
    match claim {
        Claim::CanGetTo { from, to } => from.iter().chain([to]).map(|&atom| (atom, Vec::new())).collect(),
        Claim::Ltl(formula) => within(formula, &[]),
    }
}

/// How a message refers to a property.
pub(crate) fn title(description: &Description, property: &Liveness) -> String {
    report::title(description, "liveness", property.name.as_deref(), property.line)
}

/// The truth slots of the conditions that a fair run meets infinitely often.
pub(crate) fn recurring_slots(description: &Description) -> impl Iterator<Item = usize> {
    description.fairness.iter().flat_map(move |&atom| {
        (0..instances(&description.predicates[atom].parameters))
            .map(move |instance| slot(description, atom, instance))
    })
}
