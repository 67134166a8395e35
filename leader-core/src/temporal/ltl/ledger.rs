//! What a cycle still owes before it is fair and accepted.

use hashbrown::HashSet;

use super::fairness::Assumptions;
use super::product::Arc;
use super::tableau::Duties;
use crate::description::Fairness;
use crate::graph::{Adjacency, Bits, Node};

/// The account of a run that visits some nodes and takes some arcs, each infinitely often.
pub(super) struct Ledger<'a> {
    assumptions: &'a Assumptions<'a>,
    steps: &'a Adjacency,
    visits: u64,
    accounts: Vec<Account>,
    /// The parties whose accounts are not blank.
    opened: Vec<u32>,
    /// The duties that every arc so far has postponed.
    postponed: Duties,
    /// The recurring sets that no visit has met.
    unmet: Vec<&'a Bits>,
}

#[derive(Clone, Copy, Default)]
struct Account {
    /// The number of visits, from the first on, at each of which the party was enabled.
    streak: u64,
    strongly_enabled: bool,
    served: bool,
    open: bool,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(assumptions: &'a Assumptions<'a>, steps: &'a Adjacency) -> Self {
        let accounts = vec![Account::default(); assumptions.parties];
        Ledger {
            assumptions,
            steps,
            visits: 0,
            accounts,
            opened: Vec::new(),
            postponed: 0,
            unmet: Vec::new(),
        }
    }

    /// Begins the account of a new cycle.
    pub(super) fn begin(&mut self) {
        for party in self.opened.drain(..) {
            self.accounts[party as usize] = Account::default();
        }
        self.visits = 0;
        self.postponed = Duties::MAX;
        self.unmet.clone_from(&self.assumptions.recurring);
    }

    #[inline]
    pub(super) fn visit(&mut self, node: Node) {
        self.unmet.retain(|set| !set.has(node));
        for step in self.steps.from(node) {
            let (fairness, parties) = self.assumptions.of(step.label);
            for &party in parties {
                let account = &mut self.accounts[party as usize];
                if !std::mem::replace(&mut account.open, true) {
                    self.opened.push(party);
                }
                account.streak += u64::from(fairness != Fairness::Unfair && account.streak == self.visits);
                account.strongly_enabled |= fairness == Fairness::Strong;
            }
        }
        self.visits += 1;
    }

    /// Takes an arc from a node that was visited.
    #[inline]
    pub(super) fn take(&mut self, arc: Arc) {
        self.postponed &= arc.postponed;
        for &party in self.parties(arc) {
            self.accounts[party as usize].served = true;
        }
    }

    /// Whether the cycle is fair and accepted.
    pub(super) fn is_settled(&self) -> bool {
        !self.is_hopeless() && !self.opened.iter().any(|&party| self.is_starved(party))
    }

    /// Whether the cycle has a debt that any part of it would have too.
    pub(super) fn is_hopeless(&self) -> bool {
        self.postponed != 0
            || !self.unmet.is_empty()
            || self.opened.iter().any(|&party| self.is_ignored(party))
    }

    /// Whether a node enables a strongly fair step of a party that the cycle never serves.
    pub(super) fn tempts_the_starved(&self, node: Node) -> bool {
        self.steps.from(node).iter().any(|step| {
            let (fairness, parties) = self.assumptions.of(step.label);
            fairness == Fairness::Strong && parties.iter().any(|&party| self.is_starved(party))
        })
    }

    /// How many debts taking an arc would pay.
    pub(super) fn paid_by(&self, arc: Arc) -> usize {
        let is_owed = |party: &&u32| self.is_ignored(**party) || self.is_starved(**party);
        (self.postponed & !arc.postponed).count_ones() as usize
            + self.parties(arc).iter().filter(is_owed).count()
    }

    /// A test of whether visiting a node would pay a debt.
    pub(super) fn relief(&self) -> impl Fn(Node) -> bool {
        let ignored = self.opened.iter().filter(|&&party| self.is_ignored(party)).count();
        move |node| {
            let demands = self.steps.from(node).iter().map(|step| self.assumptions.of(step.label));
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
        let account = self.accounts[party as usize];
        account.streak == self.visits && !account.served
    }

    /// Strongly enabled somewhere, and never served.
    fn is_starved(&self, party: u32) -> bool {
        let account = self.accounts[party as usize];
        account.strongly_enabled && !account.served
    }
}
