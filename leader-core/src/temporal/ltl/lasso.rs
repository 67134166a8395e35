//! A short fair run that an automaton accepts.

use std::ops::ControlFlow;

use super::cycles::visit_fair_sets;
use super::fairness::Assumptions;
use super::ledger::Ledger;
use super::product::{Arc, Product};
use crate::Limit;
use crate::graph::{Buffer, Digraph, Edge, PathFinder, Within};
use crate::temporal::{Structure, Witness};

const CONNECTED: &str = "a fair set is strongly connected, and can pay every debt";

/// A shortest path to a fair set, and then a loop that always heads for the nearest unpaid debt.
pub(super) fn find(
    structure: &Structure,
    assumptions: &Assumptions,
    product: &Product,
) -> Result<Option<Witness>, Limit> {
    let (context, starts) = (structure.context, 0..structure.graph.starts);
    let mut sets = Buffer::filled(0u32, product.order(), context)?;
    let mut count = 0;
    let _ = visit_fair_sets(product, assumptions, starts.clone(), context, |members| {
        count += 1;
        members.iter().for_each(|&member| sets[member as usize] = count);
        ControlFlow::Continue(())
    })?;

    let mut finder = PathFinder::new(product.order(), context)?;
    let Some(stem) = finder.find(product, starts, |vertex| sets[vertex as usize] != 0)? else {
        return Ok(None);
    };
    let entry = stem[stem.len() - 1];
    let mut walk =
        Walk { product, ledger: Ledger::new(assumptions, product.steps), at: stem[0], steps: Vec::new() };
    walk.begin();
    walk.follow(&stem[1..]);
    let stem_steps = walk.begin();
    let inside = |vertex: u32| sets[vertex as usize] == sets[entry as usize];
    walk.go_round(&mut finder, inside)?;
    let by_debts = walk.begin();
    // The shortest way round is often fair as it is.
    walk.follow(&finder.onward(&Within(product, inside), entry, entry)?.expect(CONNECTED));
    walk.go_round(&mut finder, inside)?;
    Ok(Some(Witness::lasso(stem[0], stem_steps, std::cmp::min_by_key(by_debts, walk.steps, Vec::len))))
}

/// A walk through the product that keeps its account.
struct Walk<'a> {
    product: &'a Product<'a>,
    ledger: Ledger<'a>,
    at: u32,
    steps: Vec<Edge>,
}

impl Walk<'_> {
    /// Starts afresh from here, and returns the steps so far.
    fn begin(&mut self) -> Vec<Edge> {
        self.ledger.begin();
        self.ledger.visit(self.product.node(self.at));
        std::mem::take(&mut self.steps)
    }

    /// Comes back here with no debts, never leaving the vertices that are `inside`.
    fn go_round(&mut self, finder: &mut PathFinder, inside: impl Fn(u32) -> bool) -> Result<(), Limit> {
        let (product, entry) = (self.product, self.at);
        let set = Within(product, &inside);
        while self.at != entry || !self.ledger.is_settled() {
            if self.ledger.is_settled() {
                // The way home may pass a strongly fair step, which is a new debt.
                self.follow(&finder.onward(&set, self.at, entry)?.expect(CONNECTED));
                continue;
            }
            let paying_arc = |ledger: &Ledger, vertex| {
                product.best_arc(vertex, |arc| {
                    Some(ledger.paid_by(arc)).filter(|&paid| paid > 0 && inside(arc.head))
                })
            };
            let path = {
                let relieves = self.ledger.relief();
                let pays =
                    |vertex| paying_arc(&self.ledger, vertex).is_some() || relieves(product.node(vertex));
                finder.find(&set, [self.at], pays)?.expect(CONNECTED)
            };
            self.follow(&path[1..]);
            if let Some(arc) = paying_arc(&self.ledger, self.at) {
                self.take(arc);
            }
        }
        Ok(())
    }

    fn follow(&mut self, path: &[u32]) {
        for &next in path {
            let arc =
                self.product.best_arc(self.at, |arc| (arc.head == next).then(|| self.ledger.paid_by(arc)));
            self.take(arc.expect("the path follows arcs"));
        }
    }

    fn take(&mut self, arc: Arc) {
        self.ledger.take(arc);
        self.ledger.visit(self.product.node(arc.head));
        self.steps.extend(arc.step);
        self.at = arc.head;
    }
}
