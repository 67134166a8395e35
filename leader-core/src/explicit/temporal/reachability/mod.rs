//! Whether each goal can be reached from every state that asks for it, with no graph.
//!
//! The search keeps one step for each state. Following those steps, every state comes to a cycle, and each
//! cycle has a root. A state can reach whatever its root can. There are usually few roots, and a
//! short search from them shows that they reach every goal: then so does every state. Only where a
//! root cannot do the states that come to it need a search of their own.

mod forest;
mod inspector;
mod region;
mod worklist;

use super::Violation;
use crate::Limit;
use crate::budget::StopCheck;
use crate::containers::{Buffer, MAX_ORDER, ones};
use crate::description::{Claim, Description};
use crate::explicit::Explored;
use crate::graph::Node;
use crate::kernel::Tasks;
use crate::temporal::schema::{instances, parameters, slot};
use inspector::{Inspector, MOST_AT_ONCE};
use region::Region;
use worklist::Task;

/// An instance of a reachability property. A set of them is a slice of words, with a bit for each.
#[derive(Clone, Copy)]
struct Goal {
    property: usize,
    instance: u32,
    /// The truth slot of the states that ask for it; `None` if all do.
    from: Option<usize>,
    to: usize,
}

/// Whether the search must keep one step for each state.
pub(crate) fn needs_links(description: &Description) -> bool {
    description.liveness.iter().any(|property| matches!(property.claim, Claim::CanGetTo { .. }))
}

/// The failing instance with the fewest steps, and the first of those, given which truth slots held
/// in some state.
pub(super) fn check(explored: &Explored, ever_true: &[bool]) -> Result<Option<Violation>, Limit> {
    let (budget, goals) = (explored.context.budget, goals(explored, ever_true)?);
    if goals.is_empty() {
        return Ok(None);
    } else if explored.len() > MAX_ORDER {
        return Err(Limit::Capacity);
    }
    let mut region = Region::new(explored, &goals, ever_true)?;
    let mut inspector = Inspector::new(explored, &goals);
    region.settle(&mut inspector)?;
    if region.reaches_everything() {
        return Ok(None);
    }
    let mut stop_check = StopCheck::new(budget);
    for (depth, level) in explored.levels().enumerate() {
        let mut unproved = Buffer::default();
        for node in level.start as Node..level.end as Node {
            stop_check.tick()?;
            if !region.is_sure_of_everything(node) {
                unproved.push(node, budget)?;
            }
        }
        let mut least: Option<(usize, Vec<u64>, Node)> = None;
        for nodes in unproved.chunks(MOST_AT_ONCE) {
            for (node, goal) in stranded(nodes, &mut region, &mut inspector)?.iter().copied() {
                stop_check.tick()?;
                if least.as_ref().is_none_or(|least| goal <= least.0) {
                    least = least.into_iter().chain([(goal, explored.state(node), node)]).min();
                }
            }
        }
        if let Some((goal, _, node)) = least {
            let Goal { property, instance, .. } = goals[goal];
            return Ok(Some(Violation::Stranded { property, instance, node, depth }));
        }
    }
    Ok(None)
}

/// The goals that some state asks for, in the model's order.
fn goals(explored: &Explored, ever_true: &[bool]) -> Result<Buffer<Goal>, Limit> {
    let (description, mut goals): (&Description, _) = (explored.description, Buffer::default());
    for (property, claim) in description.liveness.iter().map(|property| &property.claim).enumerate() {
        let &Claim::CanGetTo { from, to } = claim else { continue };
        for instance in 0..instances(parameters(description, claim)) {
            let (from, to) =
                (from.map(|from| slot(description, from, instance)), slot(description, to, instance));
            if from.is_none_or(|from| ever_true[from]) {
                goals.push(Goal { property, instance, from, to }, explored.context.budget)?;
            }
        }
    }
    Ok(goals)
}

/// Those of some nodes that ask for a goal that they cannot reach, each with the first such goal.
fn stranded(
    nodes: &[Node],
    region: &mut Region,
    inspector: &mut Inspector,
) -> Result<Buffer<(Node, usize)>, Limit> {
    let first_missed = |region: &Region, node: Node, asked: &[u64]| {
        let missed = asked.iter().zip(region.reached_from(node)).map(|(asked, reached)| asked & !reached);
        missed.enumerate().find_map(|(word, missed)| Some(64 * word + ones(missed).next()?))
    };
    inspector.inspect(nodes, Tasks::INSPECT, |goal| goal.from)?;
    let mut askers = Buffer::default();
    for finding in inspector.findings() {
        if first_missed(region, finding.node, finding.goals).is_some() {
            region.admit(Task { node: finding.node, root: None })?;
            askers.push(finding.node, region.budget)?;
        }
    }
    region.settle(inspector)?;
    inspector.inspect(&askers, Tasks::INSPECT, |goal| goal.from)?;
    let mut stranded = Buffer::default();
    for finding in inspector.findings() {
        if let Some(goal) = first_missed(region, finding.node, finding.goals) {
            stranded.push((finding.node, goal), region.budget)?;
        }
    }
    Ok(stranded)
}
