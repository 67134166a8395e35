//! What temporal properties mean, whichever engine checks them: normal forms, automata, fairness
//! and systems of equations.

pub(crate) mod automaton;
pub(crate) mod equations;
pub(crate) mod fairness;
pub(crate) mod normal;
pub(crate) mod schema;
pub(crate) mod tableau;
mod validate;

pub(crate) use validate::validate;

use crate::Report;
use crate::description::{Claim, Description, Predicate};
use crate::report::arguments;

pub(crate) fn has_ltl(description: &Description) -> bool {
    description.liveness.iter().any(|property| matches!(property.claim, Claim::Ltl(_)))
}

/// Adds to a report what the verdict on its LTL properties assumes.
pub(crate) fn state_fairness(report: &mut Report) {
    if has_ltl(&report.description) {
        report.remarks.push(fairness::statement(&report.description));
    }
}

/// Warns of each of the description's premises with an instance that held in no state.
pub(crate) fn warn_of_idle_premises(report: &mut Report, ever_true: &[bool]) {
    let description = &report.description;
    for &atom in &description.premises {
        let Predicate { line, parameters, .. } = &description.predicates[atom];
        let is_idle = |&instance: &u32| !ever_true[schema::slot(description, atom, instance)];
        if let Some(first) = (0..schema::instances(parameters)).find(is_idle) {
            let instance = arguments(&description.arguments(parameters, first));
            report.warnings.push(format!("the premise at line {line}{instance} never held"));
        }
    }
}
