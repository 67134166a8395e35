//! Leaves out the properties that a user does not ask about, before any engine sees the model.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use crate::description::{Check, Description, Formula, PROCESS_ASSERTIONS, Predicate, Role};
use crate::report::title;
use crate::settings::Settings;
use crate::temporal::has_ltl;
use crate::temporal::schema::atom_uses;

/// A name was given to [`Checker::only`](crate::Checker::only) or
/// [`Checker::skip`](crate::Checker::skip), and no property has it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownProperty {
    /// The name.
    pub name: String,
    /// The names that the model's properties do have.
    pub known: Vec<String>,
}

impl Display for UnknownProperty {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "no property is named {:?}", self.name)?;
        match &self.known[..] {
            [] => f.write_str(": the model has none with a name"),
            known => write!(
                f,
                ": the names are {}",
                Vec::from_iter(known.iter().map(|it| format!("{it:?}"))).join(", ")
            ),
        }
    }
}

impl std::error::Error for UnknownProperty {}

/// The word for a predicate that is a property by itself.
fn noun(predicate: &Predicate) -> Option<&'static str> {
    match predicate.role {
        _ if predicate.name.as_deref() == Some(PROCESS_ASSERTIONS) => None,
        Role::Invariant => Some("invariant"),
        Role::Cover(_) => Some("cover"),
        Role::Step => Some("step"),
        Role::Refinement => Some("refinement"),
        Role::Assumption | Role::Bound(_) | Role::Final(_) | Role::Atom(_) | Role::Skipped => None,
    }
}

/// A check with no name goes by its formula's, as its failure does.
fn name_of<'d>(check: &'d Check, description: &'d Description) -> Option<&'d str> {
    check.name.as_deref().or_else(|| Some(&description.equations.get(check.equation)?.name))
}

pub(super) fn validate(description: &Description, settings: &Settings) -> Result<(), UnknownProperty> {
    let predicates = description.predicates.iter().filter(|predicate| noun(predicate).is_some());
    let known: BTreeSet<&str> = (predicates.map(|predicate| predicate.name.as_deref()))
        .chain(description.liveness.iter().map(|property| property.name.as_deref()))
        .chain(description.checks.iter().map(|check| name_of(check, description)))
        .flatten()
        .collect();
    match settings.only.iter().chain(&settings.skip).find(|name| !known.contains(name.as_str())) {
        Some(name) => {
            Err(UnknownProperty { name: name.clone(), known: known.into_iter().map(Into::into).collect() })
        }
        None => Ok(()),
    }
}

/// A well-formed description without the properties that are left out, and a title for each of those.
pub(super) fn apply(whole: &Description, settings: &Settings) -> (Description, Vec<String>) {
    let (mut description, mut left_out) = (whole.clone(), Vec::new());
    let mut keeps = |noun, name: Option<&str>, line| {
        let is_in = |names: &BTreeSet<String>| name.is_some_and(|name| names.contains(name));
        let is_kept = (settings.only.is_empty() || is_in(&settings.only)) && !is_in(&settings.skip);
        left_out.extend((!is_kept).then(|| title(whole, noun, name, line)));
        is_kept
    };
    for predicate in &mut description.predicates {
        if noun(predicate).is_some_and(|noun| !keeps(noun, predicate.name.as_deref(), predicate.line)) {
            predicate.role = Role::Skipped;
        }
    }
    description.liveness.retain(|property| keeps("liveness", property.name.as_deref(), property.line));
    description.checks.retain(|check| keeps("check", name_of(check, whole), check.line));
    if !has_ltl(&description) {
        description.fairness.clear();
    }
    // A formula that no check needs is there for its value, which only `only` leaves out.
    let checked = needed_by(whole, whole.checks.iter().map(|check| check.equation));
    let unchecked = (0..checked.len()).filter(|&equation| !checked[equation] && settings.only.is_empty());
    let needed = needed_by(whole, description.checks.iter().map(|check| check.equation).chain(unchecked));
    keep_equations(&mut description, &needed);
    skip_unused_atoms(&mut description);
    (description, left_out)
}

/// Visits the atoms and variables of a formula.
fn for_each_leaf(formula: &mut Formula, visit: &mut impl FnMut(&mut Formula)) {
    match formula {
        Formula::Atom(_) | Formula::Variable(_) => visit(formula),
        Formula::And(operands) | Formula::Or(operands) => {
            operands.iter_mut().for_each(|it| for_each_leaf(it, visit))
        }
        Formula::Diamond(_, operand) | Formula::Box(_, operand) => for_each_leaf(operand, visit),
    }
}

/// For each equation, whether it is one of `roots` or they depend on it.
fn needed_by(description: &Description, roots: impl Iterator<Item = usize>) -> Vec<bool> {
    let (mut needed, mut pending) = (vec![false; description.equations.len()], Vec::from_iter(roots));
    while let Some(equation) = pending.pop() {
        if !std::mem::replace(&mut needed[equation], true) {
            for_each_leaf(&mut description.equations[equation].formula.clone(), &mut |leaf| {
                if let Formula::Variable(other) = *leaf {
                    pending.push(other);
                }
            });
        }
    }
    needed
}

fn keep_equations(description: &mut Description, needed: &[bool]) {
    let count =
        |kept: &mut usize, &is_needed: &bool| Some(std::mem::replace(kept, *kept + usize::from(is_needed)));
    let (positions, mut needed) = (Vec::from_iter(needed.iter().scan(0, count)), needed.iter());
    description.equations.retain(|_| needed.next() == Some(&true));
    description.checks.iter_mut().for_each(|check| check.equation = positions[check.equation]);
    for equation in &mut description.equations {
        for_each_leaf(&mut equation.formula, &mut |leaf| {
            if let Formula::Variable(other) = leaf {
                *other = positions[*other];
            }
        });
    }
}

fn skip_unused_atoms(description: &mut Description) {
    let mut used: BTreeSet<usize> = description
        .liveness
        .iter()
        .flat_map(|property| atom_uses(&property.claim))
        .map(|(atom, _)| atom)
        .collect();
    used.extend(&description.fairness);
    for equation in &mut description.equations {
        for_each_leaf(&mut equation.formula, &mut |leaf| {
            if let Formula::Atom(atom) = *leaf {
                used.insert(atom);
            }
        });
    }
    description.premises.retain(|premise| used.contains(&(premise + 1)));
    used.extend(&description.premises);
    for (position, predicate) in description.predicates.iter_mut().enumerate() {
        if matches!(predicate.role, Role::Atom(_)) && !used.contains(&position) {
            predicate.role = Role::Skipped;
        }
    }
}
