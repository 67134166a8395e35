//! The set of keys: open addressing with no locks, in which a slot holds only a part of its key.
//!
//! **Exactness.** A key of `b` bits is scrambled by a bijection on `b` bits. The high bits of the
//! result choose its home, and the low bits go in the slot (quotienting; Cleary, 1984). Two keys
//! with equal low bits have homes at least `WINDOW` apart, and a key lies less than `WINDOW` past
//! its home. So a slot in a key's window that holds the key's low bits holds that key.
//!
//! **Concurrency.** A slot gets its key once, by compare-and-swap, and keeps it. Threads that
//! insert one key walk the same slots in the same order, and pass one only when it holds another
//! key, which it then always will. So they meet at one slot, where just one of them wins. A slot
//! publishes nothing but itself, so relaxed ordering is enough.

use std::sync::atomic::{AtomicU32, AtomicU64};

use super::slot::{Slot, TAG_BITS, TAG_MASK};
use super::{KEY_BITS, Key};
use crate::Limit;
use crate::budget::Budget;
use crate::containers::{HUGE_PAGE, Pages, Zeroed, ones, prefetch, prefetch_to_write};
use crate::pool::{Queue, ThreadPool};

/// How far from its home a key may lie. A home is the first slot of a cache line.
const WINDOW: usize = 1024;

/// How many times its size a table can grow to before it needs new pages.
const GROWTH_IN_PLACE: usize = 32;

/// A mark on a key.
#[derive(Clone, Copy, Debug)]
pub enum Tag {
    Even = 1,
    Odd = 2,
    Retired = 3,
}

/// A key on its way into the table.
#[derive(Clone, Copy)]
struct Probe {
    key: Key,
    entry: u64,
    home: usize,
    /// No slot of the window before this one can take or hold the key.
    next: usize,
}

/// One thread's keys on their way into the table, and what became of them.
#[derive(Default)]
pub struct Insertions {
    /// Keys whose homes are being fetched.
    probes: Vec<Probe>,
    /// One bit for each of the latest probes: whether it is new, or until that is settled, whether it may be.
    unsettled: Vec<u64>,
    /// Keys that were not there before.
    pub new: Vec<Key>,
    /// Keys whose windows were full.
    pub crowded: Vec<Key>,
    /// Whether a key was there with another tag.
    pub met_other_tag: bool,
}

impl Insertions {
    /// The positions of the new keys among those that were inserted last.
    pub fn latest_new(&self) -> impl Iterator<Item = usize> {
        (0..).step_by(64).zip(&self.unsettled).flat_map(|(first, &new)| ones(new).map(move |at| first + at))
    }
}

/// The size of a table, and the keys that it can tell apart.
#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    homes: usize,
    slot_bits: u32,
    key_bits: u32,
}

impl Geometry {
    /// The table with the narrowest slots that can hold so many keys of `key_bits`.
    pub fn new(keys: usize, key_bits: u32) -> Geometry {
        let homes = (keys + keys / 4).next_multiple_of(WINDOW);
        let narrow_bits = (u32::BITS - TAG_BITS + (homes / WINDOW).max(1).ilog2()).min(KEY_BITS);
        match key_bits <= narrow_bits {
            true => Geometry { homes, slot_bits: u32::BITS, key_bits: narrow_bits },
            false => Geometry { homes, slot_bits: u64::BITS, key_bits: KEY_BITS },
        }
    }

    pub fn key_bits(self) -> u32 {
        self.key_bits
    }

    pub fn slots(self) -> usize {
        self.homes + WINDOW
    }

    pub fn bytes(self) -> u64 {
        self.slots() as u64 * u64::from(self.slot_bits / 8)
    }

    #[inline(always)]
    fn probe<S: Slot>(self, key: Key, tag: Tag) -> Probe {
        // The key sits in the high bits, where multiplying by an odd number permutes it.
        let spare = u64::BITS - self.key_bits;
        let mut hash = (key << spare).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        hash ^= (hash >> 24) & (u64::MAX << spare);
        hash = hash.wrapping_mul(0xd6e8_feb8_6659_fd93);
        let home = ((hash as u128 * self.homes as u128) >> u64::BITS) as usize & !(S::BUCKET - 1);
        let entry = (hash >> spare << TAG_BITS | tag as u64) & (u64::MAX >> (u64::BITS - S::BITS));
        Probe { key, entry, home, next: home }
    }

    pub(super) fn announce<S: Slot>(self, slots: &[S], keys: &[Key], tag: Tag, out: &mut Insertions) {
        out.probes.extend(keys.iter().map(|&key| {
            let probe = self.probe::<S>(key, tag);
            prefetch(slots, probe.home);
            probe
        }));
    }
}

/// Inserts the announced keys. The first loop drops most duplicates, with no branch to mispredict.
pub(super) fn insert<S: Slot>(slots: &[S], out: &mut Insertions) {
    out.unsettled.clear();
    for probes in out.probes.chunks_mut(u64::BITS as usize) {
        let mut unsettled = 0;
        for (at, probe) in probes.iter_mut().enumerate() {
            probe.next = probe.home + S::skip(&slots[probe.home..][..S::BUCKET], probe.entry);
            unsettled |= u64::from(slots[probe.next].get() != probe.entry) << at;
        }
        for at in ones(unsettled) {
            prefetch_to_write(slots, probes[at].next);
            prefetch_to_write(slots, probes[at].next + 1);
        }
        out.unsettled.push(unsettled);
    }
    for (probes, unsettled) in out.probes.chunks(u64::BITS as usize).zip(&mut out.unsettled) {
        for (at, probe) in ones(*unsettled).map(|at| (at, &probes[at])) {
            match claim(&slots[probe.next..probe.home + WINDOW], probe.entry) {
                Some(0) => {
                    out.new.push(probe.key);
                    continue;
                }
                Some(held) => out.met_other_tag |= held != probe.entry,
                None => out.crowded.push(probe.key),
            }
            *unsettled ^= 1 << at;
        }
    }
    out.probes.clear();
}

/// Puts `entry` in `window` and returns zero, or returns the entry that has its key.
#[inline(always)]
fn claim<S: Slot>(window: &[S], entry: u64) -> Option<u64> {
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

/// Gives the announced keys, which are in the table, their announced tags.
fn retag<S: Slot>(slots: &[S], out: &mut Insertions) {
    for Probe { entry, home, .. } in out.probes.drain(..) {
        let window = &slots[home + S::skip(&slots[home..][..S::BUCKET], entry)..home + WINDOW];
        window.iter().find(|slot| slot.get() ^ entry <= TAG_MASK).expect("the key was inserted").set(entry);
    }
}

/// A set of keys of a fixed size.
pub struct Table {
    pub geometry: Geometry,
    slots: Slots,
}

enum Slots {
    Narrow(Pages<AtomicU32>),
    Wide(Pages<AtomicU64>),
}

impl Table {
    pub fn empty() -> Result<Table, Limit> {
        let geometry = Geometry::new(0, 0);
        Ok(Table { geometry, slots: Slots::Narrow(Pages::new(geometry.slots())?) })
    }

    /// An empty table in place of this one. The two never take memory at once.
    pub fn renewed(self, geometry: Geometry, pool: ThreadPool, budget: &Budget) -> Result<Table, Limit> {
        let slots = match geometry.slot_bits {
            u32::BITS => Slots::Narrow(self.into_cleared(geometry.slots(), pool, budget)?),
            _ => Slots::Wide(self.into_cleared(geometry.slots(), pool, budget)?),
        };
        Ok(Table { geometry, slots })
    }

    /// Clears its own pages if there is room, which is far cheaper than getting new ones. Each page
    /// is first touched by one thread: threads that met at a new page would each have it cleared.
    fn into_cleared<S: Slot + Zeroed>(
        self,
        len: usize,
        pool: ThreadPool,
        budget: &Budget,
    ) -> Result<Pages<S>, Limit> {
        let reused = match self.slots {
            Slots::Narrow(slots) => slots.extended::<S>(len),
            Slots::Wide(slots) => slots.extended(len),
        };
        let (slots, stale) = match reused {
            Some(slots) => (slots, self.geometry.bytes() as usize / size_of::<S>()),
            None => (Pages::with_room(len, GROWTH_IN_PLACE)?, 0),
        };
        let per_page = HUGE_PAGE / size_of::<S>();
        let pages = Queue::new(0..len, per_page);
        pool.broadcast(len / per_page, &|| {
            while let (Ok(()), Some(page)) = (budget.interrupted(), pages.take()) {
                slots[page.start..stale.clamp(page.start + 1, page.end)].iter().for_each(|slot| slot.set(0));
            }
        });
        budget.interrupted().map(|()| slots)
    }

    /// Starts to fetch the homes of `keys`, which is best done well before they are inserted.
    pub fn announce(&self, keys: &[Key], tag: Tag, out: &mut Insertions) {
        match &self.slots {
            Slots::Narrow(slots) => self.geometry.announce(slots, keys, tag, out),
            Slots::Wide(slots) => self.geometry.announce(slots, keys, tag, out),
        }
    }

    /// Inserts the announced keys.
    pub fn insert(&self, out: &mut Insertions) {
        match &self.slots {
            Slots::Narrow(slots) => insert(slots, out),
            Slots::Wide(slots) => insert(slots, out),
        }
    }

    /// Gives the announced keys, which are in the table, their announced tags.
    pub fn retag(&self, out: &mut Insertions) {
        match &self.slots {
            Slots::Narrow(slots) => retag(slots, out),
            Slots::Wide(slots) => retag(slots, out),
        }
    }
}
