//! Whether the temporal part of a description makes sense.

use super::equations::EquationSystem;
use super::normal::MAX_OPERATORS;
use super::schema::{atoms, instances, subformulas, title};
use crate::Limit;
use crate::budget::Budget;
use crate::description::{Claim, Description, Formula, Liveness, Ltl, Purpose, Role, Rule};

/// Panics if the temporal part of a description makes no sense, which the compiler never lets
/// happen. All other code in this module relies on it.
pub(crate) fn validate(description: &Description, budget: &Budget) -> Result<(), Limit> {
    if let Err(fault) = validate_references(description) {
        panic!("ill-formed model: {fault}");
    }
    if let Some(equation) = EquationSystem::new(&description.equations, budget)?.alternating() {
        let name = &description.equations[equation].name;
        panic!("ill-formed model: formula {name} is on a cycle through both a least and a greatest fixpoint");
    }
    Ok(())
}

fn validate_references(description: &Description) -> Result<(), String> {
    for property in &description.liveness {
        validate_liveness(description, property).map_err(|fault| format!("{} {fault}", title(property)))?;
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
    let atoms = atoms(&property.claim);
    atoms.iter().try_for_each(|&atom| validate_atom(description, atom))?;
    let counts =
        |&atom: &usize| description.predicates[atom].parameters.iter().map(|parameter| parameter.count);
    if !atoms.iter().all(|atom| counts(atom).eq(counts(&atoms[0]))) {
        return Err("has atoms with different parameters".to_owned());
    }
    let Claim::Ltl(formula) = &property.claim else { return Ok(()) };
    if subformulas(formula).filter(|part| !matches!(part, Ltl::Atom(_))).count() > MAX_OPERATORS {
        return Err(format!("has more than {MAX_OPERATORS} operators"));
    }
    Ok(())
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
