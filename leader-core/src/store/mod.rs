//! The exact set of visited states, which is also the search's queue.
//!
//! A [`Codec`] turns each state into a short key and back. A [`Table`] says whether a key is new,
//! and a [`Log`] lists the keys in the order in which they were found.
//!
//! Threads share `&Store`, each through a [`Writer`], and nothing changes size while they do. A
//! writer that meets states for which there is no room keeps them. The threads then stop, and
//! [`Store::adapt`], which needs `&mut Store`, makes room and stores them. Adding a state twice does
//! no harm, so a batch that was only partly stored is simply kept whole.

mod adapt;
mod bits;
mod codec;
mod gather;
mod index;
mod interner;
mod layering;
mod log;
mod part;
mod plan;
mod table;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use codec::{Batch, Lineage};
pub(crate) use index::{Finder, Index};
pub(crate) use writer::Writer;

use std::ops::Range;

use crate::Limit;
use crate::memory::{Budget, Reservation};
use codec::Codec;
use layering::Layering;
use log::Log;
use plan::Plan;
use table::{Geometry, Insertions, Table};

/// What stands for a state in the store.
type Key = u64;
const KEY_BITS: u32 = 62;

/// The most states that a writer takes at once.
pub const MAX_ADD: usize = 1024;

/// Why some states cannot be stored as things are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Misfit {
    /// A bit varies that never did before.
    NewBits,
    /// A part has no room for another value.
    PartFull,
    /// The table or the log is too full.
    Crowded,
}

pub(crate) struct Store {
    codec: Codec,
    table: Table,
    log: Log,
    layering: Layering,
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
    pub fn new(words: usize, budget: &Budget) -> Result<Store, Limit> {
        Ok(Store {
            codec: Codec::new(words, Plan::default(), budget)?,
            table: Table::new(Geometry::new(0, 0))?,
            log: Log::default(),
            layering: Layering::default(),
            limit: 0,
            writers: 1,
            epoch: 1,
            budget: budget.clone(),
            reservation: budget.nothing(),
        })
    }

    /// The number of states that writers have flushed.
    pub fn len(&self) -> usize {
        self.log.len()
    }

    /// Fills `batch` with the states at these positions in the order of discovery.
    pub fn read(&self, positions: Range<usize>, batch: &mut Batch) {
        self.log.read(positions, &mut batch.keys);
        self.codec.decode(batch);
    }

    fn insert(&self, keys: &[Key], out: &mut Insertions) -> Result<(), Misfit> {
        let inserted = self.table.insert(keys, self.layering.tag(), out);
        if out.met_other_tag {
            self.layering.refute();
        }
        inserted
    }

    /// Like `read`, for scattered positions.
    pub fn pick(&self, positions: impl Iterator<Item = usize>, batch: &mut Batch) {
        batch.keys.clear();
        batch.keys.extend(positions.map(|position| self.log.get(position)));
        self.codec.decode(batch);
    }
}

/// How many states of this width to handle at once, so that buffers stay small.
pub(crate) fn batch_size(words: usize, most: usize) -> usize {
    ((1 << 17) / words).clamp(1, most)
}
