//! Properties of runs and of the graph: reachability, LTL under fairness, and the mu-calculus.
//!
//! They are checked after a complete safety search, on one graph that they all share. Nothing here
//! recurses on that graph.

mod liveness;
mod ltl;
mod mu;
mod schema;
mod structure;
mod survey;
mod validate;
mod witness;

pub(crate) use survey::Survey;
pub(crate) use validate::validate;

use std::sync::Arc;

use crate::description::{Check, Claim, Description, FailureKind, Predicate, Purpose};
use crate::graph::{Graph, StateGraph};
use crate::kernel::Origin;
use crate::report::arguments;
use crate::search::{Context, Explored, Halt};
use crate::symmetry::Doubt;
use crate::{Failure, Limit, Report, Trace, Value};
use liveness::Judge;
use mu::Solution;
use structure::Structure;
use witness::Witness;

/// A [`Failure`] whose trace is still a path in the graph.
struct Violation {
    kind: FailureKind,
    name: Option<String>,
    line: u32,
    params: Vec<(String, Value)>,
    message: String,
    witness: Option<Witness>,
}

/// Whether this module has anything to add to the report of a complete search.
pub(crate) fn has_work(context: &Context, report: &Report) -> bool {
    let Description { liveness, equations, .. } = &*context.subject.description;
    context.settings.keep_graph || report.failure.is_none() && !(liveness.is_empty() && equations.is_empty())
}

fn has_ltl(description: &Description) -> bool {
    description.liveness.iter().any(|property| matches!(property.claim, Claim::Ltl(_)))
}

/// Adds to a report what the verdict on its LTL properties assumes.
pub(crate) fn state_fairness(report: &mut Report) {
    if has_ltl(&report.description) {
        report.remarks.push(ltl::statement(&report.description));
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

/// Solves the formulas of a layered model with no graph, and tells whether that is enough: a failed
/// check needs the graph for its trace.
pub(crate) fn pass_by_levels(explored: &Explored, report: &mut Report) -> Result<bool, Limit> {
    let Some(values) = mu::sweep(explored)? else { return Ok(false) };
    report.formulas = values.named(explored.description);
    Ok(explored.description.checks.iter().all(|check| values.pass(check)))
}

/// Checks every temporal property, and keeps the graph if the settings ask for that.
pub(crate) fn check(explored: &Explored, report: &mut Report) -> Result<(), Halt> {
    let (keep_graph, has_ltl) = (explored.context.settings.keep_graph, has_ltl(explored.description));
    let graph = Graph::new(explored, report.transitions(), |purpose| match purpose {
        Purpose::Item(_) => keep_graph || has_ltl,
        Purpose::Label => keep_graph,
        Purpose::Output => false,
    })?;
    let mut violations = Vec::new();
    let ending = judge(&Structure::new(&graph, explored.context), report, &mut violations);
    // A failure that was found stands, even if a limit cut the other checks short.
    let steps =
        |violation: &Violation| violation.witness.as_ref().map_or(usize::MAX, |witness| witness.steps.len());
    if report.failure.is_none() {
        report.failure = violations
            .into_iter()
            .min_by_key(steps)
            .map(|violation| violation.replay(&graph, explored))
            .transpose()?;
    }
    ending?;
    if keep_graph {
        report.graph = Some(Arc::new(StateGraph::new(&graph, explored)?));
    }
    Ok(())
}

fn judge(structure: &Structure, report: &mut Report, violations: &mut Vec<Violation>) -> Result<(), Limit> {
    let description = structure.description;
    if !description.liveness.is_empty() {
        let judge = Judge::new(structure)?;
        if has_ltl(description) {
            report.warnings.extend(judge.doubt_about_fairness()?);
        }
        for property in &description.liveness {
            violations.extend(judge.judge(property, &mut report.warnings)?);
        }
    }
    let solution = Solution::new(structure)?;
    let values = solution.at_starts();
    report.formulas = values.named(description);
    for check in description.checks.iter().filter(|check| !values.pass(check)) {
        violations.push(Violation::of_check(check, description, &solution)?);
    }
    Ok(())
}

impl Violation {
    fn of_check(check: &Check, description: &Description, solution: &Solution) -> Result<Violation, Limit> {
        let witness = solution.explain(check.equation, !check.expected)?;
        let reason = match witness {
            Some(_) => "as the trace shows",
            None => "and no one trace shows why: the result concerns every path",
        };
        let formula = &description.equations[check.equation].name;
        Ok(Violation {
            kind: FailureKind::Formula,
            name: Some(check.name.as_ref().unwrap_or(formula).clone()),
            line: check.line,
            params: Vec::new(),
            message: format!("{formula} is {} at a start state, {reason}", !check.expected),
            witness,
        })
    }

    fn replay(self, graph: &Graph, explored: &Explored) -> Result<Failure, Doubt> {
        let Violation { kind, name, line, params, message, witness } = self;
        let trace = witness.map_or(Ok(Trace::empty(explored.description)), |witness| {
            let steps = witness.steps.iter().map(|step| {
                let label = &graph.labels[step.label as usize];
                (step.target, Some(Origin::new(0, label.rule, label.instance)))
            });
            let path: Vec<_> = [(witness.start, None)].into_iter().chain(steps).collect();
            explored.trace(&path, witness.loop_start)
        })?;
        Ok(Failure { kind, name, params, message, line, trace })
    }
}
