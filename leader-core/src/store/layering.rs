//! Watches whether every step leads from one level to the next. Then the graph has no cycle, and
//! most temporal properties need no further search.
//!
//! A key enters the table with its level's parity as its tag, and is retired when its state is
//! expanded. While level `d` is expanded, all of level `d - 1` and before is retired. So a key that
//! has the parity of `d + 1` is in level `d + 1`, and meeting any other key ends the watch.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::table::Tag;
use super::{Batch, Store};

#[derive(Default)]
pub struct Layering {
    /// Whether it is being watched, and has held so far.
    holds: AtomicBool,
    /// The level being expanded.
    pub level: Range<usize>,
    odd: bool,
}

impl Layering {
    /// The tag for keys that are found now.
    pub fn tag(&self) -> Tag {
        if self.odd { Tag::Odd } else { Tag::Even }
    }

    pub fn refute(&self) {
        // A store on every batch would keep the cache line moving between cores.
        if self.holds.load(Relaxed) {
            self.holds.store(false, Relaxed);
        }
    }
}

impl Store {
    /// Starts the watch, before the first level is expanded.
    pub fn watch_layering(&mut self) {
        *self.layering.holds.get_mut() = true;
    }

    /// Whether the watch is on, and every state added so far was in the level after its parent's.
    pub fn is_layered(&self) -> bool {
        self.layering.holds.load(Relaxed)
    }

    /// Says that the states added from now on are the successors of `level`.
    pub fn begin_level(&mut self, level: Range<usize>) {
        self.layering.level = level;
        self.layering.odd ^= true;
    }

    /// Says that the states of `batch` are being expanded.
    pub fn retire(&self, batch: &Batch) {
        if self.is_layered() {
            self.table.retire(&batch.keys);
        }
    }
}
