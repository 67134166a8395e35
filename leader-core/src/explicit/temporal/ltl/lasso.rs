//! A short fair run that an automaton accepts.

use std::ops::ControlFlow;

use super::cycles::visit_fair_sets;
use super::product::{Arc, Product};
use super::tracker::CycleTracker;
use crate::Limit;
use crate::containers::{Buffer, Digraph, PathFinder, Within};
use crate::explicit::temporal::{Structure, Witness};
use crate::graph::Edge;

const CONNECTED: &str = "a fair set is strongly connected, and can meet every obligation";

/// A shortest path to a fair set, and then a loop that always heads for the nearest unmet obligation.
pub(super) fn find(structure: &Structure, product: &Product) -> Result<Option<Witness>, Limit> {
    let (budget, starts) = (structure.budget, 0..structure.graph.starts);
    let mut sets = Buffer::filled(0u32, product.order(), budget)?;
    let mut count = 0;
    let _ = visit_fair_sets(product, starts.clone(), budget, |members| {
        count += 1;
        members.iter().for_each(|&member| sets[member as usize] = count);
        ControlFlow::Continue(())
    })?;

    let mut finder = PathFinder::new(product.order(), budget)?;
    let Some(stem) = finder.find(product, starts, |vertex| sets[vertex as usize] != 0)? else {
        return Ok(None);
    };
    let entry = stem[stem.len() - 1];
    let mut walk =
        Walk { product, tracker: CycleTracker::new(product, budget)?, at: stem[0], steps: Vec::new() };
    walk.begin();
    walk.follow(&stem[1..]);
    let stem_steps = walk.begin();
    let inside = |vertex: u32| sets[vertex as usize] == sets[entry as usize];
    walk.go_round(&mut finder, inside)?;
    let by_obligations = walk.begin();
    // The shortest way round is often fair as it is.
    walk.follow(&finder.onward(&Within(product, inside), entry, entry)?.expect(CONNECTED));
    walk.go_round(&mut finder, inside)?;
    Ok(Some(Witness::lasso(stem[0], stem_steps, std::cmp::min_by_key(by_obligations, walk.steps, Vec::len))))
}

/// A walk through the product that tracks its obligations.
struct Walk<'a> {
    product: &'a Product<'a>,
    tracker: CycleTracker<'a>,
    at: u32,
    steps: Vec<Edge>,
}

impl Walk<'_> {
    /// Starts afresh from here, and returns the steps so far.
    fn begin(&mut self) -> Vec<Edge> {
        self.tracker.begin();
        self.tracker.visit(self.product.node(self.at));
        std::mem::take(&mut self.steps)
    }

    /// Comes back here with every obligation met, never leaving the vertices that are `inside`.
    fn go_round(&mut self, finder: &mut PathFinder, inside: impl Fn(u32) -> bool) -> Result<(), Limit> {
        let (product, entry) = (self.product, self.at);
        let set = Within(product, &inside);
        while self.at != entry || !self.tracker.is_fair_and_accepted() {
            if self.tracker.is_fair_and_accepted() {
                // The way home may pass a strongly fair step, which is a new obligation.
                self.follow(&finder.onward(&set, self.at, entry)?.expect(CONNECTED));
                continue;
            }
            let useful_arc = |tracker: &CycleTracker, vertex| {
                product.best_arc(vertex, |arc| {
                    Some(tracker.obligations_met_by(arc)).filter(|&met| met > 0 && inside(arc.head))
                })
            };
            let path = {
                let meets = self.tracker.meets_obligation();
                let is_useful =
                    |vertex| useful_arc(&self.tracker, vertex).is_some() || meets(product.node(vertex));
                finder.find(&set, [self.at], is_useful)?.expect(CONNECTED)
            };
            self.follow(&path[1..]);
            if let Some(arc) = useful_arc(&self.tracker, self.at) {
                self.take(arc);
            }
        }
        Ok(())
    }

    fn follow(&mut self, path: &[u32]) {
        for &next in path {
            let arc = self
                .product
                .best_arc(self.at, |arc| (arc.head == next).then(|| self.tracker.obligations_met_by(arc)));
            self.take(arc.expect("the path follows arcs"));
        }
    }

    fn take(&mut self, arc: Arc) {
        self.tracker.take(arc);
        self.tracker.visit(self.product.node(arc.head));
        self.steps.extend(arc.step);
        self.at = arc.head;
    }
}
