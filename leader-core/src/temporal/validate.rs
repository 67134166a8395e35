//! Whether the temporal part of a description makes sense.

use super::equations::EquationSystem;
use super::normal::MAX_OPERATORS;
use super::schema::{atom_uses, instances, operands, title};
use crate::Limit;
use crate::budget::Budget;
use crate::description::{Claim, Description, Formula, Liveness, Ltl, Purpose, Role, Rule};

/// Panics if the temporal part of a description makes no sense, which the compiler never lets
/// happen. All other code in this module relies on it.
pub(crate) fn validate(description: &Description, budget: &Budget) -> Result<(), Limit> {
    validate_references(description);
    if let Some(equation) = EquationSystem::new(&description.equations, budget)?.alternating() {
        let name = &description.equations[equation].name;
        panic!("ill-formed model: formula {name} is on a cycle through both a least and a greatest fixpoint");
    }
    Ok(())
}

/// The part of [`validate`] that looks for what does not exist.
pub(crate) fn validate_references(description: &Description) {
    if let Err(fault) = find_fault(description) {
        panic!("ill-formed model: {fault}");
    }
}

fn find_fault(description: &Description) -> Result<(), String> {
    for property in &description.liveness {
        validate_liveness(description, property)
            .map_err(|fault| format!("{} {fault}", title(description, property)))?;
    }
    for &atom in &description.fairness {
        validate_atom(description, atom).map_err(|fault| format!("a fairness condition {fault}"))?;
    }
    for &atom in &description.premises {
        validate_atom(description, atom).map_err(|fault| format!("a premise {fault}"))?;
    }
    for (position, rule) in description.rules.iter().enumerate() {
        validate_rule(description, rule).map_err(|fault| format!("rule {position} {fault}"))?;
    }
    for equation in &description.equations {
        validate_formula(description, &equation.formula)
            .map_err(|fault| format!("formula {} {fault}", equation.name))?;
    }
    match description.checks.iter().find(|check| check.equation >= description.equations.len()) {
        Some(check) => Err(format!("a check refers to equation {}, which does not exist", check.equation)),
        None => Ok(()),
    }
}

fn validate_liveness(description: &Description, property: &Liveness) -> Result<(), String> {
    let uses = atom_uses(&property.claim);
    uses.iter().try_for_each(|&(atom, _)| validate_atom(description, atom))?;
    let own_counts = |(atom, quantified): &(usize, Vec<u32>)| {
        let counts = Vec::from_iter(description.predicates[*atom].parameters.iter().map(|it| it.count));
        counts.strip_suffix(&quantified[..]).map(<[u32]>::to_vec)
    };
    if !uses.iter().all(|it| own_counts(it).is_some() && own_counts(it) == own_counts(&uses[0])) {
        return Err("has atoms with different parameters".to_owned());
    }
    match &property.claim {
        Claim::Ltl(formula) if operators(formula) > MAX_OPERATORS => {
            Err(format!("has more than {MAX_OPERATORS} operators"))
        }
        _ => Ok(()),
    }
}

/// The operators that a formula has once each `Forall` is written out as a conjunction.
fn operators(formula: &Ltl) -> usize {
    let within = operands(formula).map(operators).fold(0, usize::saturating_add);
    match *formula {
        Ltl::Atom(_) => 0,
        Ltl::Forall(count, _) => within.saturating_add(1).saturating_mul(count.max(1) as usize) - 1,
        _ => within.saturating_add(1),
    }
}

fn validate_atom(description: &Description, atom: usize) -> Result<(), String> {
    let Some(predicate) = description.predicates.get(atom) else {
        return Err(format!("refers to predicate {atom}, which does not exist"));
    };
    let Role::Atom(first) = predicate.role else {
        return Err(format!("refers to predicate {atom}, which is not an atom"));
    };
    if first.saturating_add(instances(&predicate.parameters) as usize) > description.truth_slots {
        return Err(format!("refers to predicate {atom}, whose truth slots do not exist"));
    }
    Ok(())
}

fn validate_rule(description: &Description, rule: &Rule) -> Result<(), String> {
    if rule
        .actors
        .iter()
        .flat_map(|actor| &actor.parameters)
        .any(|&position| position >= rule.parameters.len())
    {
        return Err("has an actor with a parameter that the rule lacks".to_owned());
    }
    let has_note = |position| description.notes.iter().any(|note| note.purpose == Purpose::Item(position));
    match (0..).zip(&rule.parameters).find(|&(position, parameter)| parameter.chosen && !has_note(position)) {
        Some((_, parameter)) => Err(format!("chooses {} but has no note for the item", parameter.name)),
        None => Ok(()),
    }
}

fn validate_formula(description: &Description, formula: &Formula) -> Result<(), String> {
    match formula {
        &Formula::Atom(atom) => {
            validate_atom(description, atom)?;
            match instances(&description.predicates[atom].parameters) {
                1 => Ok(()),
                _ => Err(format!("refers to predicate {atom}, which has parameters")),
            }
        }
        &Formula::Variable(equation) if equation >= description.equations.len() => {
            Err(format!("refers to equation {equation}, which does not exist"))
        }
        Formula::Variable(_) => Ok(()),
        Formula::And(operands) | Formula::Or(operands) => {
            operands.iter().try_for_each(|operand| validate_formula(description, operand))
        }
        Formula::Diamond(rules, operand) | Formula::Box(rules, operand) => {
            match rules.iter().find(|&&rule| rule >= description.rules.len()) {
                Some(rule) => Err(format!("refers to rule {rule}, which does not exist")),
                None => validate_formula(description, operand),
            }
        }
    }
}
