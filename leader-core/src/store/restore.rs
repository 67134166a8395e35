//! Gives the log back the levels that it has forgotten, by sorting the table in its own memory.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Store;
use super::geometry::depth;
use super::table::Table;
use crate::Limit;
use crate::budget::StopSignal;
use crate::containers::{Pages, prefetch};

/// How many slots are sorted between two looks at the stop signal.
const STRETCH: usize = 1 << 16;

impl Store {
    /// Makes the log whole, and drops the table.
    pub(super) fn restore_log(&mut self, stop: &StopSignal) -> Result<(), Limit> {
        let table = std::mem::replace(&mut self.table, Table::empty()?);
        if self.log.forgotten() > 0 {
            let levels = Vec::from_iter(self.depths.levels(self.log.forgotten()));
            self.log.restore(table.into_levels(levels, stop)?);
        }
        Ok(())
    }
}

impl Table {
    /// Puts the keys of the first levels at those levels' positions, which are all it knows of them.
    ///
    /// Each entry goes to the next free position of its level, and the entry that lay there is moved next
    /// (American flag sort; McIlroy, Bostic and McIlroy, 1993).
    fn into_levels(self, mut free: Vec<Range<usize>>, stop: &StopSignal) -> Result<Pages<AtomicU64>, Limit> {
        let (slots, mut level) = (&self.slots[..], 0);
        for first in 0..slots.len() {
            if first % STRETCH == 0 {
                stop.check()?;
            }
            while free.get(level).is_some_and(|free| free.end <= first) {
                level += 1;
            }
            if free.get(level).is_some_and(|free| first < free.start) {
                continue;
            }
            let (mut slot, mut entry) = (first, slots[first].load(Relaxed));
            slots[first].store(0, Relaxed);
            while let Some(free) = free.get_mut(depth(entry)) {
                let key = self.geometry.key(self.geometry.hash_at(slot, entry));
                slot = free.next().expect("a level has as many keys as positions");
                prefetch(slots, slot + 16);
                entry = slots[slot].load(Relaxed);
                slots[slot].store(key, Relaxed);
            }
        }
        assert!(free.iter().all(Range::is_empty), "a level has as many keys as positions");
        Ok(self.slots)
    }
}
