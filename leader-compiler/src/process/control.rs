//! Where a process can wait between steps, and the ways from there to its next step.

use std::collections::BTreeSet;

use super::flow::Liveness;
use super::graph::{Graph, Kind, NodeId};
use super::{Lowering, Refusal};
use crate::ir::fold::value_of;

/// A stepless path from a place where a process waits, to a step or to its end.
pub(super) struct Way {
    /// The nodes on it, of which there is at least one.
    pub nodes: Vec<NodeId>,
}

impl Way {
    pub(super) fn first(&self) -> NodeId {
        self.nodes[0]
    }

    pub(super) fn last(&self) -> NodeId {
        self.nodes[self.nodes.len() - 1]
    }
}

/// Whether a process that reaches a node goes straight on. It may wherever nothing could make the
/// node do otherwise later, and doing so merges states that differ only in how they came about.
pub(super) fn goes_on(graph: &Graph, liveness: &Liveness, node: NodeId) -> bool {
    let flow = liveness.flow(node);
    match &graph.nodes[node].kind {
        Kind::Choice(_) | Kind::Step(_) | Kind::End => false,
        Kind::Await(condition) => value_of(condition) == Some(1),
        _ => !flow.reads_state && !flow.assumes,
    }
}

/// The nodes at which a process can wait, in order.
pub(super) fn rests(graph: &Graph, liveness: &Liveness) -> Vec<NodeId> {
    let steps =
        graph.order.iter().map(|&node| &graph.nodes[node]).filter(|node| matches!(node.kind, Kind::Step(_)));
    let mut pending: Vec<NodeId> = steps.map(|step| step.next[0]).chain([graph.entry]).collect();
    let mut reached = BTreeSet::new();
    while let Some(node) = pending.pop() {
        if reached.insert(node) && goes_on(graph, liveness, node) {
            pending.extend(graph.nodes[node].possible());
        }
    }
    let waits = |node: &&NodeId| reached.contains(node) && !goes_on(graph, liveness, **node);
    graph.order.iter().filter(waits).copied().collect()
}

/// Every way from a node. The graph has no stepless cycle.
pub(super) fn ways_from(lowering: &mut Lowering, graph: &Graph, rest: NodeId) -> Result<Vec<Way>, Refusal> {
    let (mut ways, mut path) = (Vec::new(), Vec::new());
    let mut pending = vec![(rest, 0)];
    while let Some((id, depth)) = pending.pop() {
        let node = &graph.nodes[id];
        lowering.spend(node.span)?;
        path.truncate(depth);
        path.push(id);
        if matches!(node.kind, Kind::Step(_) | Kind::End) {
            path.iter().try_for_each(|&node| lowering.spend(graph.nodes[node].span))?;
            ways.push(Way { nodes: path.clone() });
        } else {
            pending.extend(node.possible().iter().rev().map(|&next| (next, depth + 1)));
        }
    }
    Ok(ways)
}
