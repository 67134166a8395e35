//! Finds the parameters that have the same value whenever one process is in their definition,
//! such as a node's own position. They take no storage in the state, and a port that they index is
//! known before the model runs.

use std::collections::BTreeSet;

use super::Lowering;
use super::graph::{Graph, Kind};
use super::liveness::UseDef;
use super::static_expr::{is_static, numbered_alike, same};
use super::substitute::Substitution;
use crate::ir::LocalId;

/// Replaces each such parameter by its value. Its binding stays, to check its range.
pub(super) fn propagate(lowering: &Lowering, graph: &mut Graph, indices: &[LocalId]) {
    let nodes = graph.order.iter().map(|&node| &graph.nodes[node].kind);
    let assigned = nodes.filter(|kind| !matches!(kind, Kind::Call { .. }));
    let mut varying: BTreeSet<LocalId> =
        assigned.flat_map(|kind| UseDef::of(lowering, kind).writes).collect();
    let mut known = Substitution::default();
    while refine(lowering, graph, indices, &mut known, &mut varying) {}
    for &node in &graph.order {
        graph.nodes[node].kind.substitute(&known);
    }
    graph.find_reachable();
}

/// Takes each parameter's first argument for its value until another differs, and says whether
/// one did.
fn refine(
    lowering: &Lowering,
    graph: &Graph,
    indices: &[LocalId],
    known: &mut Substitution,
    varying: &mut BTreeSet<LocalId>,
) -> bool {
    let (model, before) = (&*lowering.model, varying.len());
    for &node in &graph.order {
        let Kind::Call { bindings, .. } = &graph.nodes[node].kind else { continue };
        for (parameter, argument) in bindings {
            if varying.contains(parameter) {
                continue;
            }
            let value = known.of(argument);
            let holds = is_static(&model.types, &value, indices)
                && numbered_alike(&model.types, value.ty, model.locals[*parameter].ty)
                && known.locals.get(parameter).is_none_or(|earlier| same(earlier, &value));
            if holds {
                known.locals.insert(*parameter, value);
            } else {
                known.locals.remove(parameter);
                varying.insert(*parameter);
            }
        }
    }
    varying.len() > before
}
