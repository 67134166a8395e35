//! Expands a list of states on all threads, and notes which goals each one meets.

use super::Goal;
use crate::Limit;
use crate::containers::Buffer;
use crate::explicit::{Expander, Explored};
use crate::graph::Node;
use crate::kernel::{LANES, Lanes, Tasks};

/// The most states to inspect in one call.
pub(super) const MOST_AT_ONCE: usize = 1 << 15;
/// So many states are worth another thread.
const STATES_PER_THREAD: usize = 8 * LANES;

pub(super) struct Inspector<'a> {
    explored: &'a Explored<'a>,
    goals: &'a [Goal],
    shares: Vec<Share<'a>>,
    /// How many of the shares the latest call used.
    used: usize,
}

/// What is known of one state.
pub(super) struct Finding<'i> {
    pub node: Node,
    /// The set of goals whose condition holds there.
    pub goals: &'i [u64],
    /// Its steps to other states, each with the state's lane.
    steps: &'i [(u8, Node)],
}

impl Finding<'_> {
    pub fn successors(&self) -> impl Iterator<Item = Node> {
        self.steps.iter().map(|&(_, target)| target)
    }
}

/// One thread's states, and what it found.
struct Share<'a> {
    expander: Expander<'a>,
    nodes: Vec<Node>,
    goals: Buffer<u64>,
    steps: Buffer<(u8, Node)>,
    /// Where each node's steps begin, and then where the last one's end.
    bounds: Vec<usize>,
    outcome: Result<(), Limit>,
}

impl<'a> Inspector<'a> {
    pub fn new(explored: &'a Explored<'a>, goals: &'a [Goal]) -> Self {
        Inspector { explored, goals, shares: Vec::new(), used: 0 }
    }

    /// `condition` gives a goal's truth slot, or `None` if every state meets it.
    pub fn inspect(
        &mut self,
        nodes: &[Node],
        tasks: Tasks,
        condition: fn(&Goal) -> Option<usize>,
    ) -> Result<(), Limit> {
        let (explored, goals) = (self.explored, self.goals);
        let threads = explored.threads().min(nodes.len() / STATES_PER_THREAD).max(1);
        let pieces = nodes.chunks(nodes.len().div_ceil(threads).max(1));
        self.used = pieces.len();
        self.shares.resize_with(self.used.max(self.shares.len()), || {
            let (nodes, goals, steps, bounds) = Default::default();
            Share { expander: explored.expander(), nodes, goals, steps, bounds, outcome: Ok(()) }
        });
        let shares = &mut self.shares[..self.used];
        shares.iter_mut().zip(pieces).for_each(|(share, piece)| piece.clone_into(&mut share.nodes));
        explored
            .context
            .pool
            .for_each(shares, |share| share.outcome = share.work(explored, goals, tasks, condition));
        shares.iter().try_for_each(|share| share.outcome)
    }

    /// What the latest call found.
    pub fn findings(&self) -> impl Iterator<Item = Finding<'_>> {
        let words = self.goals.len().div_ceil(64);
        self.shares[..self.used].iter().flat_map(move |share| {
            share.nodes.iter().enumerate().map(move |(at, &node)| Finding {
                node,
                goals: &share.goals[at * words..][..words],
                steps: &share.steps[share.bounds[at]..share.bounds[at + 1]],
            })
        })
    }
}

impl Share<'_> {
    fn work(
        &mut self,
        explored: &Explored,
        goals: &[Goal],
        tasks: Tasks,
        condition: fn(&Goal) -> Option<usize>,
    ) -> Result<(), Limit> {
        let budget = explored.context.budget;
        self.goals.truncate(0);
        self.steps.truncate(0);
        self.bounds.clear();
        self.bounds.push(0);
        for batch in self.nodes.chunks(self.expander.lanes()) {
            let (expansion, first) = (self.expander.expand(batch, tasks)?, self.steps.len());
            let steps = expansion.edges.iter().map(|&(origin, target)| (origin.lane() as u8, target));
            self.steps.spare(steps.len(), budget)?.extend(steps);
            self.steps[first..].sort_unstable_by_key(|&(lane, _)| lane);
            let lanes = |goal| condition(goal).map_or(Lanes::MAX, |slot| expansion.truths[slot]);
            for lane in 0..batch.len() {
                self.bounds
                    .push(first + self.steps[first..].partition_point(|step| usize::from(step.0) <= lane));
                for goals in goals.chunks(64) {
                    self.goals.push(
                        goals.iter().rev().fold(0, |set, goal| set << 1 | lanes(goal) >> lane & 1),
                        budget,
                    )?;
                }
            }
        }
        Ok(())
    }
}
