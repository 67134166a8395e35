//! The obligations that a cycle must still meet before it is fair and accepted.

use hashbrown::HashSet;

use super::assumptions::Assumptions;
use super::product::{Arc, Product};
use crate::Limit;
use crate::budget::{Budget, Reservation};
use crate::containers::Bits;
use crate::description::Fairness;
use crate::explicit::graph::Steps;
use crate::graph::Node;
use crate::temporal::tableau::Obligations;

/// The record of a run that visits some nodes and takes some arcs, each infinitely often.
pub(super) struct CycleTracker<'a> {
    assumptions: &'a Assumptions<'a>,
    steps: &'a Steps,
    visits: u64,
    statuses: Vec<PartyStatus>,
    /// The parties whose statuses are not blank.
    opened: Vec<u32>,
    /// The obligations that every arc so far has postponed.
    postponed: Obligations,
    /// The recurring sets that no visit has met.
    unmet: Vec<&'a Bits>,
    /// The memory of `statuses` and `opened`.
    _reservation: Reservation,
}

#[derive(Clone, Copy, Default)]
struct PartyStatus {
    /// The number of visits, from the first on, at each of which the party was enabled.
    streak: u64,
    strongly_enabled: bool,
    served: bool,
    open: bool,
}

impl<'a> CycleTracker<'a> {
    pub(super) fn new(product: &'a Product<'a>, budget: &Budget) -> Result<Self, Limit> {
        let parties = product.assumptions.parties;
        Ok(CycleTracker {
            _reservation: budget.reserve((parties * (size_of::<PartyStatus>() + size_of::<u32>())) as u64)?,
            assumptions: product.assumptions,
            steps: &product.graph.steps,
            visits: 0,
            statuses: vec![PartyStatus::default(); parties],
            opened: Vec::with_capacity(parties),
            postponed: 0,
            unmet: Vec::new(),
        })
    }

    /// Begins the record of a new cycle.
    pub(super) fn begin(&mut self) {
        for party in self.opened.drain(..) {
            self.statuses[party as usize] = PartyStatus::default();
        }
        self.visits = 0;
        self.postponed = Obligations::MAX;
        self.unmet.clone_from(&self.assumptions.recurring);
    }

    #[inline]
    pub(super) fn visit(&mut self, node: Node) {
        self.unmet.retain(|set| !set.has(node));
        for step in self.steps.from(node) {
            let (fairness, parties) = self.assumptions.of(step.label);
            for &party in parties {
                let status = &mut self.statuses[party as usize];
                if !std::mem::replace(&mut status.open, true) {
                    self.opened.push(party);
                }
                status.streak += u64::from(fairness != Fairness::Unfair && status.streak == self.visits);
                status.strongly_enabled |= fairness == Fairness::Strong;
            }
        }
        self.visits += 1;
    }

    /// Takes an arc from a node that was visited.
    #[inline]
    pub(super) fn take(&mut self, arc: Arc) {
        self.postponed &= arc.postponed;
        for &party in self.parties(arc) {
            self.statuses[party as usize].served = true;
        }
    }

    /// Whether the cycle is fair and accepted.
    pub(super) fn is_fair_and_accepted(&self) -> bool {
        !self.is_beyond_repair() && !self.opened.iter().any(|&party| self.is_starved(party))
    }

    /// Whether the cycle has an unmet obligation that any part of it would have too.
    pub(super) fn is_beyond_repair(&self) -> bool {
        self.postponed != 0
            || !self.unmet.is_empty()
            || self.opened.iter().any(|&party| self.is_ignored(party))
    }

    /// Whether a node enables a strongly fair step of a party that the cycle never serves.
    pub(super) fn enables_starved(&self, node: Node) -> bool {
        self.steps.from(node).any(|step| {
            let (fairness, parties) = self.assumptions.of(step.label);
            fairness == Fairness::Strong && parties.iter().any(|&party| self.is_starved(party))
        })
    }

    /// How many obligations taking an arc would meet.
    pub(super) fn obligations_met_by(&self, arc: Arc) -> usize {
        let is_owed = |party: &&u32| self.is_ignored(**party) || self.is_starved(**party);
        (self.postponed & !arc.postponed).count_ones() as usize
            + self.parties(arc).iter().filter(is_owed).count()
    }

    /// A test of whether visiting a node would meet an obligation.
    pub(super) fn meets_obligation(&self) -> impl Fn(Node) -> bool {
        let ignored = self.opened.iter().filter(|&&party| self.is_ignored(party)).count();
        move |node| {
            let demands = self.steps.from(node).map(|step| self.assumptions.of(step.label));
            let enabled = demands.filter(|demand| demand.0 != Fairness::Unfair).flat_map(|demand| demand.1);
            let still_ignored =
                || HashSet::<_>::from_iter(enabled.filter(|&&party| self.is_ignored(party))).len();
            self.unmet.iter().any(|set| set.has(node)) || still_ignored() < ignored
        }
    }

    fn parties(&self, arc: Arc) -> &'a [u32] {
        arc.step.map_or(&[], |step| self.assumptions.of(step.label).1)
    }

    /// Enabled throughout, and never served.
    fn is_ignored(&self, party: u32) -> bool {
        let status = self.statuses[party as usize];
        status.streak == self.visits && !status.served
    }

    /// Strongly enabled somewhere, and never served.
    fn is_starved(&self, party: u32) -> bool {
        let status = self.statuses[party as usize];
        status.strongly_enabled && !status.served
    }
}
