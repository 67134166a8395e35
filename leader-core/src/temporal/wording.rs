//! What a report says of temporal properties, whichever engine checked them.

use std::fmt::Display;
use std::sync::Arc;

use super::fairness::is_owed;
use super::schema::{self, instances, parameters, slot};
use crate::context::Context;
use crate::description::{Check, Claim, Description, FailureKind, Fairness, Liveness, Predicate, Rule};
use crate::kernel::Tasks;
use crate::report::{arguments, title};
use crate::{Failure, Report, Trace};

/// The failure of an instance of a property: a path to a state from which its goal cannot be
/// reached, or a fair lasso.
pub(crate) fn broken_property(
    context: &Context,
    property: &Liveness,
    instance: u32,
    trace: Trace,
) -> Failure {
    let description = &context.system.description;
    let message = match property.claim {
        Claim::CanGetTo { .. } => "the goal cannot be reached from the last state".to_owned(),
        Claim::Ltl(_) => {
            let reason = reason_to_stand_still(context, &trace);
            let reason =
                reason.map_or(String::new(), |reason| format!("; it stays in its last state {reason}"));
            format!("a fair run breaks the property{reason}")
        }
    };
    let params = description.arguments(parameters(description, &property.claim), instance);
    Failure { params, message, ..liveness_failure(property, trace) }
}

/// The failure of an LTL property of a model with no fair run.
pub(crate) fn no_fair_run(description: &Arc<Description>, property: &Liveness) -> Failure {
    let message = "no run is fair, so the property would hold whatever it said".to_owned();
    Failure { message, ..liveness_failure(property, Trace::empty(description)) }
}

fn liveness_failure(property: &Liveness, trace: Trace) -> Failure {
    let (name, line) = (property.name.clone(), property.line);
    Failure { name, ..Failure::at(FailureKind::Liveness, line, trace) }
}

/// Why a lasso has no step in its loop, though a rule is enabled there.
fn reason_to_stand_still(context: &Context, trace: &Trace) -> Option<String> {
    let last = trace.steps.state(trace.loop_start.filter(|&start| start == trace.len())?);
    let mut runner = context.runner().stopped_by(context.budget.late_stop());
    runner.try_run(Tasks::FIRE, &last, &mut |_, _| {}).ok()?;
    // The run owes no step here, so a fair rule that fired has had its step dropped.
    let description = &context.system.description;
    let fired = description.rules.iter().zip(&runner.firings).filter(|(_, count)| **count > 0);
    let (dropped, unfair): (Vec<&Rule>, Vec<&Rule>) =
        fired.map(|(rule, _)| rule).partition(|rule| is_owed(rule));
    match (&dropped[..], &unfair[..]) {
        ([], []) => None,
        ([], _) => {
            Some(format!("because only unfair rules are enabled there: {}", listed(description, unfair)))
        }
        _ => Some(format!("only because `assume` dropped the step of {}", listed(description, dropped))),
    }
}

fn listed<'r>(description: &Description, rules: impl IntoIterator<Item = &'r Rule>) -> String {
    let titles = rules.into_iter().map(|rule| title(description, "rule", rule.name.as_deref(), rule.line));
    Vec::from_iter(titles).join(", ")
}

/// The failure of a check, with the path or lasso that proves it if one is enough.
pub(crate) fn broken_check(description: &Arc<Description>, check: &Check, trace: Option<Trace>) -> Failure {
    let reason = match trace {
        Some(_) => "as the trace shows",
        None => "and no one trace shows why: the result concerns every path",
    };
    let formula = &description.equations[check.equation].name;
    Failure {
        name: Some(check.name.as_ref().unwrap_or(formula).clone()),
        message: format!("{formula} is {} at a start state, {reason}", !check.expected),
        ..Failure::at(FailureKind::Formula, check.line, trace.unwrap_or_else(|| Trace::empty(description)))
    }
}

/// The warning that some states, the nearest at `depth`, lie on no fair run, though others do.
pub(crate) fn states_with_no_fair_run(count: impl Display, of: impl Display, depth: usize) -> String {
    format!(
        "{count} of {of} states have no fair run, so LTL says nothing of them; the first is at depth {depth}"
    )
}

/// The warning about a property that holds, if some of its instances have a premise that never did.
pub(crate) fn vacuous_property(
    description: &Description,
    property: &Liveness,
    vacuous: &[u32],
) -> Option<String> {
    let parameters = parameters(description, &property.claim);
    let instance = arguments(&description.arguments(parameters, *vacuous.iter().min()?));
    let others = match vacuous.len() {
        1 => String::new(),
        count => format!(", here and in {} more of its {} instances", count - 1, instances(parameters)),
    };
    Some(format!("{}{instance} has a premise that never held{others}", schema::title(description, property)))
}

/// Warns of each of the description's premises with an instance that held in no state.
pub(crate) fn warn_of_idle_premises(report: &mut Report, ever_true: &[bool]) {
    let description = &report.description;
    for &atom in &description.premises {
        let Predicate { line, parameters, .. } = &description.predicates[atom];
        let is_idle = |&instance: &u32| !ever_true[slot(description, atom, instance)];
        if let Some(first) = (0..instances(parameters)).find(is_idle) {
            let instance = arguments(&description.arguments(parameters, first));
            report
                .warnings
                .push(format!("{}{instance} never held", title(description, "the premise", None, *line)));
        }
    }
}

/// Adds to a report what the verdict on its LTL properties assumes.
pub(crate) fn state_fairness(report: &mut Report) {
    if schema::has_ltl(&report.description) {
        report.remarks.push(assumed_fairness(&report.description));
    }
}

fn assumed_fairness(description: &Description) -> String {
    let rules = &description.rules;
    let is_process = |rule: &&Rule| rule.action.is_some() && !rule.actors.is_empty();
    let party = match rules.iter().filter(is_process).count() {
        0 => "rule instance",
        steps if steps < rules.len() => "rule instance and process",
        _ => "process",
    };
    let mut text = format!("LTL assumes weak fairness for each {party}");
    let exceptions = [(Fairness::Strong, "strong fairness"), (Fairness::Unfair, "none")]
        .into_iter()
        .filter_map(|(kind, words)| {
            let names = listed(description, rules.iter().filter(|rule| rule.fairness == kind));
            (!names.is_empty()).then(|| format!("{words} for {names}"))
        });
    for (joint, exception) in [", but ", ", and "].into_iter().zip(exceptions) {
        text.extend([joint, &exception]);
    }
    for rule in rules.iter().filter(|rule| is_owed(rule) && !is_process(rule)) {
        let [group] = &rule.actors[..] else { continue };
        let grouped =
            (0..).zip(&rule.parameters).filter(|(position, _)| !group.parameters.contains(position));
        let names = Vec::from_iter(grouped.map(|(_, parameter)| parameter.name.as_str())).join(", ");
        if !names.is_empty() {
            text += &format!(
                "; instances of {} that differ only in {names} count as one",
                listed(description, [rule])
            );
        }
    }
    for condition in description.fairness.iter().map(|&atom| &description.predicates[atom]) {
        text += &format!(
            "; {} holds infinitely often",
            title(description, "fairness", condition.name.as_deref(), condition.line)
        );
    }
    text
}

/// The warning about a reachability property, if no state asks for the goal of some instance.
pub(crate) fn unasked_goal(
    description: &Description,
    property: &Liveness,
    ever_true: &[bool],
) -> Option<String> {
    let Claim::CanGetTo { from: Some(from), .. } = property.claim else { return None };
    let instances = 0..instances(parameters(description, &property.claim));
    let unasked = Vec::from_iter(instances.filter(|&instance| !ever_true[slot(description, from, instance)]));
    vacuous_property(description, property, &unasked)
}
