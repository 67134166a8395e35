//! How a round spends its memory. The plan does not depend on the threads, so neither does a trace.

use super::archive::Archive;
use super::columns::{Column, columns};
use super::novelty::VIEWS;
use super::trail::Segment;
use crate::context::Context;
use crate::kernel::LANES;
use crate::store::batch_size;

/// A round has this much, or else one of so many shares of the budget.
const MOST_BYTES: u64 = 128 << 20;
const SHARES: u64 = 5;
/// The values that a view keeps in a round of the least length. Many more would each be tried
/// too rarely.
const VALUES: usize = 8192;
/// A round takes at least so many steps with each walker, and more with a larger archive.
const SHORTEST_ROUND: usize = 256;
const STEPS_PER_VALUE: usize = 8;

pub struct Plan {
    pub columns: Vec<Column>,
    /// What a thread reserves.
    pub bytes: u64,
    /// The most start states and segments that a round keeps.
    pub starts: usize,
    pub segments: usize,
    /// The farthest that a run goes from a start state.
    pub depth: u64,
    /// The most values that a view has room for.
    values: usize,
}

impl Plan {
    pub fn new(context: &Context) -> Plan {
        let (description, words) = (&context.system.description, context.words());
        let share = (context.budget.limit() / SHARES).min(MOST_BYTES) as usize;
        let (value, lanes) = (Archive::bytes_per_value(words), batch_size(words, LANES));
        // While a view is renewed there is one more. It can overshoot by a batch.
        let values = (share / 2 / (VIEWS + 1) / value).max(2);
        let starts = (share / 8 / value).max(1);
        let segments = (share * 3 / 8 / size_of::<Segment>()).max(16 * LANES);
        let batches = 4 * lanes * value;
        let bytes = batches + ((VIEWS + 1) * values + starts) * value + segments * size_of::<Segment>();
        // By default, a run stops where its trace would no longer fit.
        let depth = context.settings.max_depth.unwrap_or((share / bytes_per_step(words)).max(1) as u64);
        Plan { columns: columns(description), bytes: bytes as u64, starts, segments, depth, values }
    }

    /// The values that a view keeps in a round whose length is doubled so many times.
    pub fn values(&self, doublings: u32) -> usize {
        self.values.min(VALUES << (doublings / 2))
    }

    /// The steps that each walker takes in such a round.
    pub fn length(&self, doublings: u32) -> u64 {
        ((STEPS_PER_VALUE * self.values(0)).max(SHORTEST_ROUND) as u64) << doublings
    }
}

/// The memory that a step takes in a path.
pub fn bytes_per_step(words: usize) -> usize {
    8 * words + 64
}
