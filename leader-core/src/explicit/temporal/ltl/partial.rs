//! The part of a product that has been explored, for an automaton too large to be built whole.
//!
//! The pairs whose automaton state has the least remaining come first, so the exploration heads
//! for an accepted cycle. Any cycle in the part is one of the product.
//!
//! A pair is passed over if its node was expanded with a state that is ahead of its own. A fair,
//! accepted run from the pair is one from there too. What remains falls with each such switch, so a
//! run needs only finitely many: once nothing is left to expand, the part has a fair, accepted
//! cycle if the product has.

use super::assumptions::Assumptions;
use super::moves::MoveTable;
use crate::Limit;
use crate::budget::{Budget, StopCheck};
use crate::containers::{Buffer, Interner};
use crate::explicit::graph::Graph;
use crate::graph::Node;
use crate::temporal::normal::MAX_OPERATORS;

/// The pairs that are expanded before the first look for a cycle.
const FIRST_ROUND: usize = 1 << 12;
/// The most earlier pairs of a node that a pair is compared with.
const MOST_COMPARED: usize = 16;
const NONE: u32 = u32::MAX;

pub(super) struct PartialProduct<'g> {
    /// A node, and the automaton's state before it reads that node. The start states come first.
    pub pairs: Interner<(Node, u32)>,
    /// For each pair that was expanded, its row of moves, and the node's pair before it.
    expansions: Buffer<Option<(u32, u32)>>,
    /// For each node, its pair that was expanded last.
    latest: Buffer<u32>,
    /// The pairs that have been met, by what remains, and how many of each have had their turn.
    queues: Vec<(Buffer<u32>, usize)>,
    budget: &'g Budget,
}

impl<'g> PartialProduct<'g> {
    pub fn new(graph: &Graph, table: &MoveTable, budget: &'g Budget) -> Result<Self, Limit> {
        let latest = Buffer::filled(NONE, graph.len(), budget)?;
        let queues = (0..=MAX_OPERATORS).map(|_| Default::default()).collect();
        let (pairs, expansions) = Default::default();
        let mut partial = PartialProduct { pairs, expansions, latest, queues, budget };
        (0..graph.starts).try_for_each(|start| partial.meet(start, 0, table))?;
        Ok(partial)
    }

    /// A pair's row of moves, if it was expanded.
    #[inline]
    pub fn row(&self, pair: u32) -> Option<usize> {
        self.expansions[pair as usize].map(|(row, _)| row as usize)
    }

    /// Expands at least as many pairs as have been met, and tells whether any are left.
    pub fn extend(
        &mut self,
        graph: &Graph,
        assumptions: &Assumptions,
        table: &mut MoveTable,
    ) -> Result<bool, Limit> {
        let mut stop_check = StopCheck::new(self.budget);
        for _ in 0..FIRST_ROUND.max(2 * self.expansions.len()) {
            stop_check.tick()?;
            let Some(pair) = self.next() else { return Ok(false) };
            let (node, state) = self.pairs.values()[pair as usize];
            if self.is_overtaken(node, state, table) {
                continue;
            }
            let row = table.row(state, node)?;
            self.expansions[pair as usize] =
                Some((row, std::mem::replace(&mut self.latest[node as usize], pair)));
            let stay = assumptions.resting.has(node).then_some(node);
            for choice in table.moves(row as usize) {
                for target in stay.into_iter().chain(graph.steps.from(node).map(|step| step.target)) {
                    stop_check.tick()?;
                    self.meet(target, choice.target, table)?;
                }
            }
        }
        Ok(true)
    }

    fn meet(&mut self, node: Node, state: u32, table: &MoveTable) -> Result<(), Limit> {
        let pair = self.pairs.number((node, state), self.budget)?;
        if pair as usize == self.expansions.len() {
            self.expansions.push(None, self.budget)?;
            self.queues[table.automaton.remaining(state)].0.push(pair, self.budget)?;
        }
        Ok(())
    }

    fn next(&mut self) -> Option<u32> {
        let (queue, taken) = self.queues.iter_mut().find(|(queue, taken)| *taken < queue.len())?;
        *taken += 1;
        Some(queue[*taken - 1])
    }

    fn is_overtaken(&self, node: Node, state: u32, table: &MoveTable) -> bool {
        let known = |pair: u32| Some(pair).filter(|&pair| pair != NONE);
        let before = |&pair: &u32| known(self.expansions[pair as usize]?.1);
        let mut expanded =
            std::iter::successors(known(self.latest[node as usize]), before).take(MOST_COMPARED);
        expanded.any(|pair| table.automaton.is_ahead_of(self.pairs.values()[pair as usize].1, state))
    }
}
