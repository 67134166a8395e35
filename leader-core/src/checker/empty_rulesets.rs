//! Finds the properties that hold only because a ruleset around them has no values.

use crate::description::{Description, Predicate, Role};
use crate::report::title;
use crate::temporal::schema::atom_uses;

/// A warning for each such property.
pub(super) fn warnings(description: &Description) -> Vec<String> {
    let is_empty = |predicate: &Predicate| predicate.parameters.iter().any(|parameter| parameter.count == 0);
    let predicates = description.predicates.iter().enumerate().filter(|(_, predicate)| is_empty(predicate));
    let predicates = predicates.filter_map(|(position, predicate)| {
        let noun = match predicate.role {
            Role::Invariant => "invariant",
            Role::Step => "step",
            Role::Assumption => "assume",
            Role::Cover(_) => "cover",
            Role::Final(_) => "final",
            Role::Atom(_) if description.fairness.contains(&position) => "fairness",
            _ => return None,
        };
        Some(title(description, noun, predicate.name.as_deref(), predicate.line))
    });
    let liveness = (description.liveness.iter())
        .filter(|it| atom_uses(&it.claim).iter().all(|&(atom, _)| is_empty(&description.predicates[atom])))
        .map(|it| title(description, "liveness", it.name.as_deref(), it.line));
    predicates
        .chain(liveness)
        .map(|title| format!("{title} has no instance, since its ruleset is empty"))
        .collect()
}
