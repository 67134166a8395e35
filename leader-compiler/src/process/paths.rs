//! Where a process can wait between steps, and the paths from there to its next step.

use std::collections::BTreeSet;

use super::graph::{Graph, Kind, NodeId};
use super::liveness::Liveness;
use super::term::Step;
use super::{Lowering, LoweringError};
use crate::ir::fold::value_of;

/// A stepless path from a place where a process waits, to a step, an assertion or its end.
pub(super) struct Path {
    /// The nodes on it, of which there is at least one. The last is reached, but not run.
    pub nodes: Vec<NodeId>,
}

impl Path {
    pub(super) fn first(&self) -> NodeId {
        self.nodes[0]
    }

    pub(super) fn last(&self) -> NodeId {
        self.nodes[self.nodes.len() - 1]
    }
}

/// Whether a process that reaches a node goes straight on. It may wherever nothing could make the
/// node do otherwise later, and doing so merges states that differ only in how they came about.
pub(super) fn is_transient(graph: &Graph, liveness: &Liveness, node: NodeId) -> bool {
    let use_def = liveness.use_def(node);
    match &graph.nodes[node].kind {
        Kind::Choice(_) | Kind::Step(_) | Kind::End => false,
        Kind::Await(condition) => value_of(condition) == Some(1),
        _ => !use_def.reads_state && !use_def.assumes,
    }
}

/// The nodes at which a process can wait, in order.
pub(super) fn wait_points(graph: &Graph, liveness: &Liveness) -> Vec<NodeId> {
    let steps =
        graph.order.iter().map(|&node| &graph.nodes[node]).filter(|node| matches!(node.kind, Kind::Step(_)));
    let mut pending: Vec<NodeId> = steps.map(|step| step.next[0]).chain([graph.entry]).collect();
    let mut reached = BTreeSet::new();
    while let Some(node) = pending.pop() {
        if reached.insert(node) && is_transient(graph, liveness, node) {
            pending.extend(graph.nodes[node].possible());
        }
    }
    let waits = |node: &&NodeId| reached.contains(node) && !is_transient(graph, liveness, **node);
    graph.order.iter().filter(waits).copied().collect()
}

/// The stepless paths from a process's wait points.
#[derive(Default)]
pub(super) struct Paths {
    /// Those that lead to a step or to the end.
    pub complete: Vec<Path>,
    /// Those that stop just after code that may meet an `assert` or an `error`, or at a message that may.
    pub assertions: Vec<Path>,
}

/// Lists the paths from some nodes. The graph has no stepless cycle.
pub(super) fn paths_from(
    lowering: &mut Lowering,
    graph: &Graph,
    liveness: &Liveness,
    wait_points: &[NodeId],
) -> Result<Paths, LoweringError> {
    let (mut paths, mut nodes) = (Paths::default(), Vec::new());
    let mut pending: Vec<_> = wait_points.iter().rev().map(|&point| (point, 0)).collect();
    while let Some((id, depth)) = pending.pop() {
        let node = &graph.nodes[id];
        lowering.count_copy(node.span)?;
        nodes.truncate(depth);
        nodes.push(id);
        let (list, after) = if matches!(node.kind, Kind::Step(_) | Kind::End) {
            if matches!(node.kind, Kind::Step(Step::Out(..) | Step::In(_))) && liveness.use_def(id).asserts {
                paths.assertions.push(Path { nodes: nodes.clone() });
            }
            (&mut paths.complete, None)
        } else {
            pending.extend(node.possible().iter().rev().map(|&next| (next, depth + 1)));
            if !liveness.use_def(id).asserts || runs_with_later_code(graph, liveness, id) {
                continue;
            }
            (&mut paths.assertions, Some(node.next[0]))
        };
        nodes.iter().try_for_each(|&node| lowering.count_copy(graph.nodes[node].span))?;
        list.push(Path { nodes: nodes.iter().copied().chain(after).collect() });
    }
    Ok(paths)
}

/// Whether straight-line code leads from a node to another assertion, whose path runs this one too.
fn runs_with_later_code(graph: &Graph, liveness: &Liveness, from: NodeId) -> bool {
    let is_straight =
        |&id: &NodeId| matches!(graph.nodes[id].kind, Kind::Jump | Kind::Call { .. } | Kind::Compute(_));
    let line = std::iter::successors(Some(from), |&id| graph.nodes[id].next.first().copied());
    line.take_while(is_straight).skip(1).any(|id| liveness.use_def(id).asserts)
}
