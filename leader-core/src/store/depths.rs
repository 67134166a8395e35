//! The levels of the search, as the table's tags tell them apart.
//!
//! A key's tag says in which level it lies, for all but very deep ones. So the log need not keep those
//! levels. The tags also show whether the graph is *layered*: whether every step leads from one level
//! to the next. Then it has no cycle, and most temporal properties need no further search.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Store;
use super::geometry::Tag;

#[derive(Default)]
pub struct Depths {
    /// Where each level ends that is complete, and has a tag to itself.
    ends: Vec<usize>,
    /// The level being expanded.
    pub level: Range<usize>,
    /// Whether layering is being watched, and has held so far.
    is_layered: AtomicBool,
}

impl Depths {
    pub fn begin(&mut self, level: Range<usize>) {
        if self.tag() == Tag::DEEPEST {
            self.refute_layering();
        } else {
            self.ends.push(level.end);
        }
        self.level = level;
    }

    /// The tag for keys that are found now.
    pub fn tag(&self) -> Tag {
        Tag::at(self.ends.len())
    }

    /// Where the levels end that lie before the one being expanded, and have tags to themselves.
    pub fn expanded_end(&self) -> usize {
        self.ends.last().map_or(0, |&end| end.min(self.level.start))
    }

    /// The positions of each level up to one that ends at `end`. In a cluster, some may be empty.
    pub fn levels(&self, end: usize) -> impl Iterator<Item = Range<usize>> {
        let ends = self.ends.iter().copied().take_while(move |&own| own <= end);
        ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end))
    }

    /// The positions of the keys with each tag, as far as they lie within `positions`.
    pub fn runs(&self, positions: Range<usize>) -> impl Iterator<Item = (Range<usize>, Tag)> {
        let first = self.ends.partition_point(|&end| end <= positions.start);
        let ends = self.ends[first..].iter().copied().chain([usize::MAX]);
        (first..).zip(ends).scan(positions.start, move |next, (depth, end)| {
            let start = std::mem::replace(next, end);
            (start < positions.end).then(|| (start..end.min(positions.end), Tag::at(depth)))
        })
    }

    pub fn refute_layering(&self) {
        // A store on every batch would keep the cache line moving between cores.
        if self.is_layered.load(Relaxed) {
            self.is_layered.store(false, Relaxed);
        }
    }
}

impl Store {
    /// Starts the watch, before the first level is expanded.
    pub fn watch_layering(&mut self) {
        *self.depths.is_layered.get_mut() = true;
    }

    /// Whether the watch is on, and every state added so far was in the level after its parent's.
    pub fn is_layered(&self) -> bool {
        self.depths.is_layered.load(Relaxed)
    }
}
