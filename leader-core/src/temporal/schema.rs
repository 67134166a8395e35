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
    &description.predicates[atoms(claim)[0]].parameters
}

/// The number of ways to fill some parameters, or `u32::MAX` if there are more.
pub(crate) fn instances(parameters: &[Parameter]) -> u32 {
    parameters.iter().fold(1, |count, parameter| count.saturating_mul(parameter.count))
}

/// A formula and all those within it.
pub(crate) fn subformulas(formula: &Ltl) -> impl Iterator<Item = &Ltl> {
    let mut pending = vec![formula];
    std::iter::from_fn(move || {
        let formula = pending.pop()?;
        pending.extend(operands(formula).rev());
        Some(formula)
    })
}

pub(super) fn operands(formula: &Ltl) -> impl DoubleEndedIterator<Item = &Ltl> {
    let operands = match formula {
        Ltl::Atom(_) => [None, None],
        Ltl::Not(a) | Ltl::Always(a) | Ltl::Eventually(a) => [Some(&**a), None],
        Ltl::And(a, b) | Ltl::Or(a, b) | Ltl::Implies(a, b) | Ltl::Until(a, b) => [Some(&**a), Some(&**b)],
    };
    operands.into_iter().flatten()
}

pub(crate) fn has_ltl(description: &Description) -> bool {
    description.liveness.iter().any(|property| matches!(property.claim, Claim::Ltl(_)))
}

/// The distinct atoms of a claim: at least one.
pub(crate) fn atoms(claim: &Claim) -> Vec<usize> {
    let mut atoms: Vec<usize> = match claim {
        Claim::CanGetTo { from, to } => from.iter().chain([to]).copied().collect(),
        Claim::Ltl(formula) => subformulas(formula)
            .filter_map(|part| if let Ltl::Atom(atom) = part { Some(*atom) } else { None })
            .collect(),
    };
    atoms.sort_unstable();
    atoms.dedup();
    atoms
}

/// How a message refers to a property.
pub(crate) fn title(property: &Liveness) -> String {
    report::title("liveness", property.name.as_deref(), property.line)
}

/// The truth slots of the conditions that a fair run meets infinitely often.
pub(crate) fn recurring_slots(description: &Description) -> impl Iterator<Item = usize> {
    description.fairness.iter().flat_map(move |&atom| {
        (0..instances(&description.predicates[atom].parameters))
            .map(move |instance| slot(description, atom, instance))
    })
}
