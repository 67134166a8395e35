//! Watches whether every step leads from one level to the next. Then the graph has no cycle, and
//! most temporal properties need no further search.
//!
//! A key enters the table with its level's parity as its tag, and is retired when its state is
//! expanded. While level `d` is expanded, all of level `d - 1` and before is retired. So a key that
//! has the parity of `d + 1` is in level `d + 1`, and meeting any other key ends the watch.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Store;
use super::table::Tag;

#[derive(Default)]
pub struct Layering {
    /// Whether it is being watched, and has held so far.
    holds: AtomicBool,
    /// The level being expanded.
    pub level: Range<usize>,
    odd: bool,
}

impl Layering {
    pub fn begin(&mut self, level: Range<usize>) {
        self.level = level;
        // The table finds a key fastest when the tags match, so they change only during the watch.
        self.odd ^= *self.holds.get_mut();
    }

    /// The tag for keys that are found now.
    pub fn tag(&self) -> Tag {
        if self.odd { Tag::Odd } else { Tag::Even }
    }

    /// The tag for keys of the level being expanded, and earlier ones.
    pub fn old_tag(&self) -> Tag {
        if self.holds.load(Relaxed) { Tag::Retired } else { self.tag() }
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
}
