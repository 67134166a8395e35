//! The set of keys: open addressing with no locks, laid out as a [`Geometry`] says.
//!
//! A slot gets its key once, by compare-and-swap, and keeps it. Threads that insert one key walk the
//! same slots in the same order, and pass one only when it holds another key, which it then always
//! will. So they meet at one slot, where just one of them wins. A slot publishes nothing but itself,
//! so relaxed ordering is enough.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Key;
use super::geometry::{BUCKET, Geometry, TAG_MASK, Tag, WINDOW};
use super::slot::Slot;
use crate::Limit;
use crate::budget::Budget;
use crate::containers::{HUGE_PAGE, Pages, prefetch, prefetch_to_write};
use crate::pool::{Queue, ThreadPool};

/// A key on its way into the table.
#[derive(Clone, Copy, Default)]
struct Probe {
    entry: u64,
    /// No slot of the window before this one can take or hold the key.
    next: usize,
}

/// One thread's keys on their way into the table, and what became of them.
#[derive(Default)]
pub struct Insertions {
    /// Keys whose homes are being fetched, each with a probe.
    pub announced: Vec<Key>,
    probes: Vec<Probe>,
    /// Positions among the keys that were inserted last: those that were new, and until that is settled,
    /// those that found an empty slot in their first bucket.
    pub latest_new: Vec<u32>,
    /// The positions of those that must look further.
    displaced: Vec<u32>,
    /// Keys that were not there before.
    pub new: Vec<Key>,
    /// Keys whose windows were full.
    pub crowded: Vec<Key>,
    /// Whether a key was there with another tag.
    pub met_other_tag: bool,
}

impl Insertions {
    /// Starts to fetch the homes of the announced keys.
    pub(super) fn announce<S: Slot>(&mut self, geometry: Geometry, slots: &[S], tag: Tag) {
        self.probes.resize(self.announced.len(), Probe::default());
        for (probe, &key) in self.probes.iter_mut().zip(&self.announced) {
            let hash = geometry.hash(key);
            *probe = Probe { entry: geometry.entry(hash, tag), next: geometry.home(hash) };
            prefetch(slots, probe.next);
        }
    }

    /// Inserts the announced keys. A compare-and-swap lets nothing overlap with it, so those come in a
    /// short loop of their own, which also gives the further buckets time to arrive.
    pub(super) fn insert<S: Slot>(&mut self, geometry: Geometry, slots: &[S]) {
        self.look_at_homes(slots);
        let Insertions { announced, probes, latest_new, displaced, .. } = self;
        displaced.iter().for_each(|&at| prefetch_to_write(slots, probes[at as usize].next + 1));
        latest_new.iter().for_each(|&at| prefetch_to_write(slots, probes[at as usize].next));
        let (mut won, probes) = (0, &probes[..]);
        for at in 0..latest_new.len() {
            let position = latest_new[at];
            let Probe { entry, next } = probes[position as usize];
            if slots[next].fill(entry) == 0 {
                latest_new[won] = position;
                won += 1;
            } else {
                displaced.push(position);
            }
        }
        latest_new.truncate(won);
        for &position in &*displaced {
            let (key, Probe { entry, next }) = (announced[position as usize], probes[position as usize]);
            match claim(&slots[next..geometry.home(geometry.hash(key)) + WINDOW], entry) {
                Some(0) => latest_new.push(position),
                Some(held) => self.met_other_tag |= held != entry,
                None => self.crowded.push(key),
            }
        }
        self.new.extend(latest_new.iter().map(|&position| announced[position as usize]));
        announced.clear();
        self.probes.clear();
    }

    /// Drops the keys that lie in their first bucket, and lists the others. It has no branch to mispredict.
    fn look_at_homes<S: Slot>(&mut self, slots: &[S]) {
        let (buckets, count) = (slots.as_chunks::<BUCKET>().0, self.probes.len());
        self.latest_new.resize(count, 0);
        self.displaced.resize(count, 0);
        let (probes, vacant, displaced) =
            (&mut self.probes[..], &mut self.latest_new[..], &mut self.displaced[..]);
        let (mut vacant_count, mut displaced_count, mut other_tags) = (0, 0, 0);
        for (position, probe) in (0..).zip(probes) {
            let bucket = &buckets[probe.next / BUCKET];
            let skipped = S::skip(bucket, probe.entry);
            let held = bucket[skipped].get();
            let is_other = held ^ probe.entry > TAG_MASK;
            probe.next += skipped;
            (vacant[vacant_count], displaced[displaced_count]) = (position, position);
            vacant_count += usize::from(held == 0);
            displaced_count += usize::from((held != 0) & is_other);
            other_tags |= select_unpredictable(is_other | (held == 0), 0, held ^ probe.entry);
        }
        self.latest_new.truncate(vacant_count);
        self.displaced.truncate(displaced_count);
        self.met_other_tag |= other_tags != 0;
    }
}

/// Puts `entry` in `window` and returns zero, or returns the entry that has its key.
#[inline(always)]
pub(super) fn claim<S: Slot>(window: &[S], entry: u64) -> Option<u64> {
    for slot in window {
        let mut held = slot.get();
        if held == 0 {
            held = slot.fill(entry);
        }
        if held == 0 || held ^ entry <= TAG_MASK {
            return Some(held);
        }
    }
    None
}

/// A set of keys, which keeps its size while threads share it.
pub struct Table {
    pub geometry: Geometry,
    pub(super) slots: Pages<AtomicU64>,
    /// The hashes and entries that found no slot when it grew. Until it grows again, it is of no use.
    pub(super) homeless: Vec<(u64, u64)>,
}

impl Table {
    pub fn empty() -> Result<Table, Limit> {
        let geometry = Geometry::new(0, 0);
        Ok(Table { geometry, slots: Pages::new(geometry.slots())?, homeless: Vec::new() })
    }

    /// Empties it and gives it another size, in its own pages if they have room: clearing those is far
    /// cheaper than getting new ones. The old and the new never take memory at once.
    pub fn renew(&mut self, geometry: Geometry, pool: ThreadPool, budget: &Budget) -> Result<(), Limit> {
        let mut stale = self.slots.len();
        if !self.slots.extend(geometry.slots()) {
            (*self, stale) = (Table::empty()?, 0);
            self.slots = Pages::with_room(geometry.slots(), budget.limit())?;
        }
        self.geometry = geometry;
        self.homeless.clear();
        self.clear(0, stale, pool, budget)
    }

    /// Empties the slots from `first` on, of which those from `stale` on are new. Each page is first
    /// touched by one thread: threads that met at a new page would each have it cleared.
    pub(super) fn clear(
        &self,
        first: usize,
        stale: usize,
        pool: ThreadPool,
        budget: &Budget,
    ) -> Result<(), Limit> {
        const PER_PAGE: usize = HUGE_PAGE / size_of::<AtomicU64>();
        let pages =
            Queue::new(first.next_multiple_of(PER_PAGE).min(self.slots.len())..self.slots.len(), PER_PAGE);
        pool.broadcast((self.slots.len() - first) / PER_PAGE, &|| {
            while let (Ok(()), Some(page)) = (budget.interrupted(), pages.take()) {
                let used = &self.slots[page.start..stale.clamp(page.start + 1, page.end)];
                used.iter().for_each(|slot| slot.store(0, Relaxed));
            }
        });
        budget.interrupted()
    }

    /// Starts to fetch the homes of the announced keys, which is best done well before they are inserted.
    pub fn announce(&self, tag: Tag, insertions: &mut Insertions) {
        insertions.announce(self.geometry, &self.slots, tag);
    }

    /// Inserts the announced keys.
    pub fn insert(&self, insertions: &mut Insertions) {
        insertions.insert(self.geometry, &self.slots);
    }
}
