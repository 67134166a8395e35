//! Properties of runs and of the graph: reachability, LTL under fairness, and the mu-calculus.
//!
//! They are checked after a complete safety search, on one graph that they all share. Nothing here
//! recurses on that graph.

mod acyclic;
mod liveness;
mod ltl;
mod mu;
mod structure;
mod witness;

pub(super) use acyclic::AcyclicProof;

use std::sync::Arc;

use crate::description::{Check, Description, FailureKind, Purpose};
use crate::engine::Halt;
use crate::explicit::Explored;
use crate::explicit::graph::Graph;
use crate::graph::StateGraph;
use crate::kernel::Origin;
use crate::symmetry::Asymmetry;
use crate::temporal::has_ltl;
use crate::{Failure, Limit, Report, Trace, Value};
use liveness::LivenessChecker;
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
    let ending = check_all(&Structure::new(&graph, explored.context), report, &mut violations);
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

fn check_all(
    structure: &Structure,
    report: &mut Report,
    violations: &mut Vec<Violation>,
) -> Result<(), Limit> {
    let description = structure.description;
    if !description.liveness.is_empty() {
        let checker = LivenessChecker::new(structure)?;
        if has_ltl(description) {
            report.warnings.extend(checker.fairness_warning()?);
        }
        for property in &description.liveness {
            violations.extend(checker.check_one(property, &mut report.warnings)?);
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

    fn replay(self, graph: &Graph, explored: &Explored) -> Result<Failure, Asymmetry> {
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
