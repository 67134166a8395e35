//! The exact set of visited states, which is also the search's queue.
//!
//! A [`Codec`] turns each state into a short key and back. A [`Table`] says whether a key is new,
//! and a [`Log`] lists the keys in the order in which they were found. The table also knows each
//! key's level, so a long log forgets the levels that have been expanded, and gets them back if need be.
//!
//! Threads share `&Store`, each through a [`Writer`], and nothing changes size while they do. A
//! writer that meets states for which there is no room keeps them. The threads then stop, and
//! [`Store::adapt`], which needs `&mut Store`, makes room and stores them. Adding a state twice does
//! no harm, so a batch that was only partly stored is simply kept whole.

mod adapt;
mod arrivals;
mod backlog;
mod codec;
mod depths;
mod geometry;
mod growth;
mod index;
mod log;
mod recode;
mod restore;
mod slot;
mod table;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use arrivals::Label;
pub(crate) use codec::{Lineage, StateBatch};
pub(crate) use index::{Finder, Index};
pub(crate) use writer::Writer;

use std::ops::Range;

use crate::Limit;
use crate::budget::{Budget, Reservation, StopSignal};
use crate::description::Description;
use crate::kernel::LANES;
use arrivals::Arrivals;
use codec::{Codec, Plan, Planner};
use depths::Depths;
use log::Log;
use table::Table;

/// What stands for a state in the store.
type Key = u64;
const KEY_BITS: u32 = 62;

/// The most states that a writer takes at once.
pub const MAX_ADD: usize = 1024;

/// So many keys are worth another thread in a pass over the log.
const KEYS_PER_THREAD: usize = 1 << 13;

/// A shorter log is kept whole: it is small, and its keys are still likely to change.
const FEWEST_TO_FORGET: usize = 1 << 20;

pub(crate) struct Store {
    planner: Planner,
    codec: Codec,
    table: Table,
    log: Log,
    depths: Depths,
    /// Whether the order of discovery is wanted after the search, unless the graph is layered.
    keeps_order: bool,
    arrivals: Option<Arrivals>,
    /// The size of the level before the one being expanded.
    level_before: usize,
    /// The number of states at which the table and the log must grow.
    limit: usize,
    /// How many writers may add at once.
    writers: usize,
    /// Changes whenever keys do.
    epoch: u64,
    budget: Budget,
    /// For the table and the log.
    reservation: Reservation,
}

impl Store {
    pub fn new(description: &Description, budget: &Budget) -> Result<Store, Limit> {
        Ok(Store {
            planner: Planner::new(description),
            codec: Codec::new(description.words, Plan::default(), budget)?,
            table: Table::empty()?,
            log: Log::new(0, false)?,
            depths: Depths::default(),
            keeps_order: false,
            arrivals: None,
            level_before: 0,
            limit: 0,
            writers: 1,
            epoch: 1,
            budget: budget.clone(),
            reservation: budget.nothing(),
        })
    }

    /// Keeps one successor of each state, for [`Index::follow_links`]. It must come before the first state.
    pub fn keep_links(&mut self) -> Result<(), Limit> {
        Log::new(0, true).map(|log| self.log = log)
    }

    /// Keeps the order of discovery, in which neighbours in the graph lie near each other, unless the graph
    /// seems layered.
    pub fn keep_order(&mut self) {
        self.keeps_order = true;
    }

    pub fn has_links(&self) -> bool {
        self.log.has_links()
    }

    /// Keeps the labels that writers give to new states, until those have been expanded.
    pub fn keep_labels(&mut self) {
        self.arrivals = Some(Arrivals::default());
    }

    /// The labels of up to a batch of states in the level being expanded.
    pub fn labels(&self, positions: Range<usize>) -> [Label; LANES] {
        self.arrivals.as_ref().map_or([0; LANES], |arrivals| arrivals.read(positions))
    }

    /// The number of states that writers have flushed.
    pub fn len(&self) -> usize {
        self.log.len()
    }

    /// Fills `batch` with the states at these positions. Until it is closed, they must not have been
    /// expanded in an earlier level.
    pub fn read(&self, positions: Range<usize>, batch: &mut StateBatch) {
        self.log.read(positions, &mut batch.keys);
        self.codec.decode(batch);
    }

    /// Says that the states added from now on are the successors of `level`.
    pub fn begin_level(&mut self, level: Range<usize>) -> Result<(), Limit> {
        self.level_before = self.depths.level.len();
        self.arrivals.iter_mut().for_each(|arrivals| arrivals.begin(&level, &self.budget));
        self.depths.begin(level);
        let is_order_wanted = self.has_links() || self.keeps_order && !self.is_layered();
        if self.len() >= FEWEST_TO_FORGET && self.table.geometry.is_large() && !is_order_wanted {
            self.log.forget(self.depths.expanded_end());
        }
        self.codec.settle(&self.budget)
    }

    /// Gives up the table. From then on, states can only be read, but all of them can.
    pub fn close(&mut self, stop: &StopSignal) -> Result<(), Limit> {
        self.restore_log(stop)?;
        self.arrivals = None;
        self.reservation.resize(self.log.bytes())
    }

    /// Like `read`, for scattered positions.
    pub fn pick(&self, positions: impl Iterator<Item = usize>, batch: &mut StateBatch) {
        batch.keys.clear();
        batch.keys.extend(positions.map(|position| self.log.get(position)));
        self.codec.decode(batch);
    }
}

/// How many states of this width to handle at once, so that buffers stay small.
pub(crate) fn batch_size(words: usize, most: usize) -> usize {
    ((1 << 17) / words).clamp(1, most)
}
