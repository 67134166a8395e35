//! Properties of runs and of the graph: reachability, LTL under fairness, and the mu-calculus.
//!
//! They are checked after a complete safety search. Reachability needs few of the steps; the other
//! two share one graph. Nothing here recurses on that graph.

mod acyclic;
mod liveness;
mod ltl;
mod mu;
mod reachability;
mod structure;
mod witness;

pub(super) use acyclic::{AcyclicProof, Endings};
pub(super) use reachability::needs_links;

use std::sync::Arc;

use super::Explored;
use super::graph::Graph;
use crate::description::{Claim, Description, Purpose};
use crate::engine::Halt;
use crate::graph::{Node, StateGraph};
use crate::kernel::Origin;
use crate::symmetry::Asymmetry;
use crate::temporal::{has_ltl, wording};
use crate::{Failure, Limit, Report};
use liveness::LtlChecker;
use mu::Solution;
use structure::Structure;
use witness::Witness;

/// A [`Failure`] that has no trace yet. Each names its property or check by position.
enum Violation {
    /// The goal cannot be reached from this state, which lies so many steps from a start.
    Stranded {
        property: usize,
        instance: u32,
        node: Node,
        depth: usize,
    },
    Lasso {
        property: usize,
        instance: u32,
        witness: Witness,
    },
    NoFairRun {
        property: usize,
    },
    Check {
        check: usize,
        witness: Option<Witness>,
    },
}

/// Solves the formulas of a layered model with no graph, and tells whether that is enough: a failed
/// check needs the graph for its trace.
pub(super) fn pass_by_levels(explored: &Explored, report: &mut Report) -> Result<bool, Limit> {
    let Some(values) = mu::sweep(explored)? else { return Ok(false) };
    report.formulas = values.named(explored.description);
    Ok(explored.description.checks.iter().all(|check| values.pass(check)))
}

/// Checks every temporal property, given which truth slots held in some state, and keeps the graph
/// if the settings ask for that.
pub(super) fn check(explored: &Explored, ever_true: &[bool], report: &mut Report) -> Result<(), Halt> {
    let (mut violations, mut graph) = (Vec::new(), None);
    let ending = find_violations(explored, ever_true, report, &mut graph, &mut violations);
    // A failure that was found stands, even if a limit cut the other checks short.
    if let (None, Some(first)) = (&report.failure, violations.into_iter().min_by_key(Violation::rank)) {
        report.failure = Some(first.into_failure(graph.as_ref(), explored)?);
    }
    ending?;
    if let Some(graph) = graph.filter(|_| explored.context.settings.keep_graph) {
        report.graph = Some(Arc::new(StateGraph::new(&graph, explored)?));
    }
    Ok(())
}

fn find_violations(
    explored: &Explored,
    ever_true: &[bool],
    report: &mut Report,
    graph: &mut Option<Graph>,
    violations: &mut Vec<Violation>,
) -> Result<(), Limit> {
    let description = explored.description;
    let (keep_graph, has_ltl) = (explored.context.settings.keep_graph, has_ltl(description));
    violations.extend(reachability::check(explored, ever_true)?);
    let mut checker = None;
    let structure = if keep_graph || has_ltl || !description.equations.is_empty() {
        let graph = graph.insert(Graph::new(explored, |purpose| match purpose {
            Purpose::Item(_) => keep_graph || has_ltl,
            Purpose::Label => keep_graph,
            _ => false,
        })?);
        Some(Structure::new(graph, explored.context))
    } else {
        None
    };
    if let Some(structure) = structure.as_ref().filter(|_| has_ltl) {
        report.warnings.extend(checker.insert(LtlChecker::new(structure)?).fairness_warning()?);
    }
    for (position, property) in description.liveness.iter().enumerate() {
        match (&property.claim, &checker) {
            (Claim::Ltl(formula), Some(checker)) => {
                violations.extend(checker.check(position, formula, &mut report.warnings)?);
            }
            _ => report.warnings.extend(wording::unasked_goal(description, property, ever_true)),
        }
    }
    drop(checker);
    structure.map_or(Ok(()), |structure| check_formulas(&structure, report, violations))
}

fn check_formulas(
    structure: &Structure,
    report: &mut Report,
    violations: &mut Vec<Violation>,
) -> Result<(), Limit> {
    let (description, solution) = (structure.description, Solution::new(structure)?);
    let values = solution.at_starts();
    report.formulas = values.named(description);
    for (position, check) in description.checks.iter().enumerate().filter(|(_, check)| !values.pass(check)) {
        let witness = solution.explain(check.equation, !check.expected)?;
        violations.push(Violation::Check { check: position, witness });
    }
    Ok(())
}

impl Violation {
    /// The least is reported: the fewest steps, and then the first that the model declares.
    fn rank(&self) -> (usize, bool, usize) {
        match *self {
            Violation::Stranded { property, depth, .. } => (depth, false, property),
            Violation::Lasso { property, ref witness, .. } => (witness.steps.len(), false, property),
            Violation::NoFairRun { property } => (usize::MAX, false, property),
            Violation::Check { check, ref witness } => {
                (witness.as_ref().map_or(usize::MAX, |witness| witness.steps.len()), true, check)
            }
        }
    }

    fn into_failure(self, graph: Option<&Graph>, explored: &Explored) -> Result<Failure, Asymmetry> {
        let (context, Description { liveness, checks, .. }) = (explored.context, &**explored.description);
        let replay = |witness: Witness| {
            let labels = &graph.expect("a witness is a path in the graph").labels;
            let steps = witness.steps.iter().map(|step| {
                let label = &labels[step.label as usize];
                (step.target, Some(Origin::new(0, label.rule, label.instance)))
            });
            explored
                .trace(&Vec::from_iter([(witness.start, None)].into_iter().chain(steps)), witness.loop_start)
        };
        Ok(match self {
            Violation::Stranded { property, instance, node, depth } => wording::broken_property(
                context,
                &liveness[property],
                instance,
                explored.trace_to(node, depth)?,
            ),
            Violation::Lasso { property, instance, witness } => {
                wording::broken_property(context, &liveness[property], instance, replay(witness)?)
            }
            Violation::NoFairRun { property } => {
                wording::no_fair_run(explored.description, &liveness[property])
            }
            Violation::Check { check, witness } => {
                wording::broken_check(explored.description, &checks[check], witness.map(replay).transpose()?)
            }
        })
    }
}
