//! The parts of a product in which a fair, accepted run can stay for ever.
//!
//! A run that takes every arc of a component is the fairest there, but for strong fairness, which
//! it can only help by keeping away from where a starved party is enabled. So those vertices go,
//! and the rest is split again (Emerson and Lei, "Modalities for model checking", 1987).

use std::ops::ControlFlow;

use super::product::Product;
use super::tracker::CycleTracker;
use crate::Limit;
use crate::budget::{Budget, StopCheck};
use crate::containers::{Buffer, Component, Components};

/// Visits disjoint sets of vertices that `roots` reach, until a visit breaks. Each set has a fair,
/// accepted cycle through all its vertices, and every such cycle lies within one of them.
pub(super) fn visit_fair_sets(
    product: &Product,
    roots: impl Iterator<Item = u32>,
    budget: &Budget,
    mut visit: impl FnMut(&[u32]) -> ControlFlow<()>,
) -> Result<ControlFlow<()>, Limit> {
    let mut components = Components::new(product, budget)?;
    let mut tracker = CycleTracker::new(product, budget)?;
    let mut stop_check = StopCheck::new(budget);
    let mut judge = |component: Component, remains: &mut Buffer<u32>| {
        if !component.cyclic {
            return Ok(ControlFlow::Continue(()));
        }
        tracker.begin();
        for &vertex in component.members {
            stop_check.tick()?;
            tracker.visit(product.node(vertex));
            product.for_each_arc(vertex, |arc| {
                if component.keeps(arc.head) {
                    tracker.take(arc);
                }
            });
        }
        if tracker.is_fair_and_accepted() {
            return Ok(visit(component.members));
        } else if !tracker.is_beyond_repair() {
            for &vertex in component.members {
                if !tracker.enables_starved(product.node(vertex)) {
                    remains.push(vertex, budget)?;
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    };

    let mut remains = Buffer::default();
    let mut flow = components.visit(roots, |component| judge(component, &mut remains))?;
    while flow.is_continue() && !remains.is_empty() {
        let roots = std::mem::take(&mut remains);
        components.reopen(&roots);
        flow = components.visit(roots.iter().copied(), |component| judge(component, &mut remains))?;
    }
    Ok(flow)
}
