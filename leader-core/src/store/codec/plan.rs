//! Chooses how to cut states into parts. Any plan is exact; a good one has parts with few values.
//!
//! The planner starts from small groups of pieces, and keeps joining the two neighbours that gain
//! most by it. The cheapest stage on the way is the first layer. If its ids do not fit in a key, a
//! later stage takes its place or becomes a second layer.

use std::ops::Range;

use super::pieces::{Piece, orders, pieces};
use super::sample::{Group, Sample};
use crate::description::Description;
use crate::store::KEY_BITS;

/// The most groups to start from. With the part for idle words, it is the most in a layer.
const MAX_GROUPS: usize = 63;
/// A sample misses rare values, and the search will find more.
const PLANNED_KEY_BITS: f64 = KEY_BITS as f64 * 0.8;

/// The parts of each layer. With none, states go straight into keys.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The bits of each part of the first layer.
    first: Vec<Vec<Piece>>,
    /// The parts of the first layer that make up each of the second.
    second: Vec<Range<usize>>,
}

impl Plan {
    /// The bits of each part, layer by layer. A layer's ids, two to a word, are the next one's row.
    pub fn layers(&self) -> impl Iterator<Item = Vec<Vec<Piece>>> {
        let ids = |parts: &Range<usize>| pieces(32 * parts.start..32 * parts.end).collect();
        [self.first.clone(), self.second.iter().map(ids).collect()]
            .into_iter()
            .filter(|layer| !layer.is_empty())
    }

    /// The bits of the state that each part of any layer stands for.
    pub(super) fn covered(&self) -> Vec<Vec<Piece>> {
        let second = self.second.iter().map(|parts| self.first[parts.clone()].concat());
        self.first.iter().cloned().chain(second).collect()
    }
}

pub struct Planner {
    orders: Vec<Vec<Piece>>,
    /// The most ids that a key may hold. It falls whenever a key overflows, which two cannot do.
    most_ids: usize,
}

impl Planner {
    pub fn new(description: &Description) -> Planner {
        Planner { orders: orders(description), most_ids: 12 }
    }

    /// Learns that the keys of `plan` are too long.
    pub fn rule_out(&mut self, plan: &Plan) {
        if let Some(top) = plan.layers().last() {
            self.most_ids = (top.len() - top.len().div_ceil(5)).max(2);
        }
    }

    pub fn plan(&self, sample: &Sample) -> Plan {
        let plans = self.orders.iter().map(|order| self.plan_in_order(order, sample));
        plans.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is an order").1
    }

    fn plan_in_order(&self, order: &[Piece], sample: &Sample) -> (f64, Plan) {
        // Words that never vary share a part that costs no look-ups and no bits while they do not.
        let (busy, idle): (Vec<Piece>, Vec<Piece>) =
            order.iter().partition(|piece| sample.live[piece.word] != 0);
        let idle = (!idle.is_empty()).then_some(idle);
        let stages = stages(first_groups(&busy, sample), sample);
        let fits = |stage: &&Stage| stage.bits <= PLANNED_KEY_BITS || stage.ends.len() <= 2;
        let cheapest = |a: &&Stage, b: &&Stage| a.cost.total_cmp(&b.cost);
        let leaves = stages.iter().min_by(cheapest).expect("there is a stage");
        let later = || stages.iter().filter(|stage| stage.ends.len() <= leaves.ends.len());
        let within =
            |ids: usize| later().filter(|stage| stage.ends.len() <= ids).filter(fits).min_by(cheapest);
        let parts =
            |stage: &Stage| ranges(&stage.ends).map(|part| busy[part].to_vec()).chain(idle.clone()).collect();

        let top = within(self.most_ids).expect("the last stage is one group");
        let (cost, mut plan) =
            (leaves.cost + top.narrow_cost, Plan { first: parts(leaves), second: Vec::new() });
        if top.ends.len() + usize::from(idle.is_some()) <= self.most_ids && top.cost <= cost {
            return (top.cost, Plan { first: parts(top), second: Vec::new() });
        }
        let mut ends: Vec<usize> =
            top.ends.iter().map(|end| leaves.ends.partition_point(|leaf| leaf <= end)).collect();
        ends.pop();
        ends.push(plan.first.len());
        plan.second = ranges(&ends).collect();
        (cost, plan)
    }
}

/// One way to cut an order of pieces.
struct Stage {
    /// Where each group ends among the pieces.
    ends: Vec<usize>,
    bits: f64,
    cost: f64,
    /// The cost as a second layer, whose values are only a few ids.
    narrow_cost: f64,
}

fn ranges(ends: &[usize]) -> impl Iterator<Item = Range<usize>> {
    [0].iter().chain(ends).zip(ends).map(|(&start, &end)| start..end)
}

/// Groups with equal numbers of pieces that vary.
fn first_groups(order: &[Piece], sample: &Sample) -> Vec<Group> {
    let varies = |at: &usize| order[*at].mask & sample.live[order[*at].word] != 0;
    let live: Vec<usize> = (0..order.len()).filter(varies).collect();
    let starts = live.iter().copied().step_by(live.len().div_ceil(MAX_GROUPS).max(1));
    let ends: Vec<usize> = starts.skip(1).chain((!order.is_empty()).then_some(order.len())).collect();
    ranges(&ends).map(|group| sample.group(order[group].to_vec())).collect()
}

/// Every stage of joining `groups` into one.
fn stages(mut groups: Vec<Group>, sample: &Sample) -> Vec<Stage> {
    let mut joined: Vec<Group> = groups.windows(2).map(|pair| sample.join(&pair[0], &pair[1])).collect();
    let mut stages = Vec::new();
    loop {
        let ends = groups.iter().scan(0, |end, group| {
            *end += group.pieces.len();
            Some(*end)
        });
        let sum = |measure: fn(&Group) -> f64| groups.iter().map(measure).sum();
        let (bits, cost, narrow_cost) = (sum(Group::bits), sum(Group::cost), sum(Group::narrow_cost));
        stages.push(Stage { ends: ends.collect(), bits, cost, narrow_cost });
        let gain = |at: usize| groups[at].cost() + groups[at + 1].cost() - joined[at].cost();
        let gains = (0..joined.len()).map(|at| (gain(at), at));
        let Some((_, at)) = gains.max_by(|a, b| a.0.total_cmp(&b.0)) else { return stages };
        groups.splice(at..at + 2, [joined.remove(at)]);
        for at in at.saturating_sub(1)..joined.len().min(at + 1) {
            joined[at] = sample.join(&groups[at], &groups[at + 1]);
        }
    }
}
