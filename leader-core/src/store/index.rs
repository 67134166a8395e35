//! Finds a stored state's position in the log, once the search is over.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::codec::{Encoder, Lineage, hash};
use super::{Key, MAX_ADD, Store};
use crate::Limit;
use crate::containers::{Pages, prefetch};
use crate::pool::{Queue, ThreadPool};

/// How many links are looked up at once.
const LOOK_UPS: usize = 128;

/// A store that takes no more states, with a table of positions in place of its table of keys.
pub struct Index {
    pub store: Store,
    /// Zero, or one more than a position, with some bits of the key's hash above `position_mask`.
    slots: Pages<AtomicU32>,
    position_mask: u32,
}

/// One thread's working space for [`Index::find`].
#[derive(Default)]
pub struct Finder(Encoder);

impl Index {
    pub fn new(mut store: Store, pool: ThreadPool) -> Result<Index, Limit> {
        let len = u32::try_from(store.len()).map_err(|_| Limit::Capacity)?;
        let slots = store.len() + store.len() / 2 + 1;
        let budget = store.budget.clone();
        store.close(budget.stop())?;
        store.reservation.resize(4 * slots as u64 + store.log.bytes())?;
        let position_mask = u32::MAX >> len.max(1).leading_zeros();
        let index = Index { store, slots: Pages::new(slots)?, position_mask };
        let queue = Queue::new(0..len as usize, MAX_ADD / 4);
        pool.broadcast(len as usize >> 14, &|| index.fill(&queue));
        index.store.budget.interrupted().map(|()| index)
    }

    /// A key's first slot, and its bits of hash.
    #[inline]
    fn locate(&self, key: Key) -> (usize, u32) {
        let hash = hash([key].into_iter());
        (((hash as u128 * self.slots.len() as u128) >> 64) as usize, hash as u32 & !self.position_mask)
    }

    #[inline]
    fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }

    fn fill(&self, queue: &Queue) {
        let mut keys = Vec::new();
        while let (Ok(()), Some(positions)) = (self.store.budget.interrupted(), queue.take()) {
            self.store.log.read(positions.clone(), &mut keys);
            keys.iter().for_each(|&key| prefetch(&self.slots, self.locate(key).0));
            for (position, &key) in positions.zip(&keys) {
                let (mut slot, bits) = self.locate(key);
                while self.slots[slot]
                    .compare_exchange(0, bits | (position as u32 + 1), Relaxed, Relaxed)
                    .is_err()
                {
                    slot = self.after(slot);
                }
            }
        }
    }

    /// Gives `found` the position of each of `states`, or returns `None` if one is not stored.
    pub fn find(
        &self,
        states: &[u64],
        lineage: Lineage,
        finder: &mut Finder,
        found: &mut Vec<u32>,
    ) -> Option<()> {
        self.store.codec.encode(states, Some(lineage), &mut finder.0).ok()?;
        self.prefetch(&finder.0.keys);
        finder.0.keys.iter().try_for_each(|&key| self.position(key).map(|position| found.push(position)))
    }

    /// For each state from `first` on, gives the position of one that it leads to, or else its own.
    pub fn follow_links(&self, first: usize, targets: &mut [u32]) {
        let mut keys = Vec::new();
        for (first, targets) in (first..).step_by(LOOK_UPS).zip(targets.chunks_mut(LOOK_UPS)) {
            self.store.log.read_with_links(first..first + targets.len(), &mut keys);
            let links = &keys[keys.len() - targets.len()..];
            self.prefetch(links);
            for (target, &link) in targets.iter_mut().zip(links) {
                *target = self.position(link).expect("a link is a stored state");
            }
        }
    }

    /// Starts to fetch the first slot of each key, and then the key that this slot points to.
    fn prefetch(&self, keys: &[Key]) {
        keys.iter().for_each(|&key| prefetch(&self.slots, self.locate(key).0));
        for &key in keys {
            let entry = self.slots[self.locate(key).0].load(Relaxed);
            self.store.log.prefetch((entry & self.position_mask).saturating_sub(1) as usize);
        }
    }

    #[inline]
    fn position(&self, key: Key) -> Option<u32> {
        let (mut slot, bits) = self.locate(key);
        loop {
            let entry = self.slots[slot].load(Relaxed);
            let position = (entry & self.position_mask).checked_sub(1)?;
            if entry & !self.position_mask == bits && self.store.log.get(position as usize) == key {
                return Some(position);
            }
            slot = self.after(slot);
        }
    }
}
