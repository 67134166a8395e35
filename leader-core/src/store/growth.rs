//! Spreads a large table's entries over more slots, in its own memory.
//!
//! Homes keep their order, so each piece of the larger table comes from one stretch of the smaller, which
//! lies lower. The pieces are filled from the top down, in waves that overwrite nothing still needed.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::geometry::{BUCKET, Geometry, WINDOW};
use super::table::{Table, claim};
use crate::Limit;
use crate::budget::Budget;
use crate::containers::Pages;
use crate::pool::{Queue, ThreadPool};

/// The slots that a thread fills at once.
const PIECE: usize = 1 << 14;

impl Table {
    /// The memory that it takes while it grows.
    pub fn bytes_to_grow(&self, geometry: Geometry) -> u64 {
        geometry.bytes() + if self.slots.has_room(geometry.slots()) { 0 } else { self.geometry.bytes() }
    }

    /// Whether it can grow to `geometry`. A very small step would be one piece, as large as the table.
    pub fn can_grow_to(&self, geometry: Geometry) -> bool {
        self.geometry.is_large() && geometry.slots() > self.slots.len() + self.slots.len() / 64
    }

    /// An interruption leaves the work half done.
    pub fn grow(&mut self, geometry: Geometry, pool: ThreadPool, budget: &Budget) -> Result<(), Limit> {
        let old_slots = match self.slots.extend(geometry.slots()) {
            true => None,
            false => {
                Some(std::mem::replace(&mut self.slots, Pages::with_room(geometry.slots(), budget.limit())?))
            }
        };
        let old_geometry = std::mem::replace(&mut self.geometry, geometry);
        let stale = if old_slots.is_some() { 0 } else { old_geometry.slots() };
        self.clear(stale, stale, pool, budget)?;
        let spilled = Mutex::new(std::mem::take(&mut self.homeless));
        let source = old_slots.as_ref().unwrap_or(&self.slots);
        let mut top = geometry.slots();
        while top > 0 {
            let needed = old_geometry.sources(geometry, 0..top).end.next_multiple_of(BUCKET);
            let (bottom, piece) = if needed + WINDOW <= top { (needed, PIECE) } else { (0, top) };
            let pieces = Queue::new(bottom..top, piece);
            pool.broadcast((top - bottom) / (2 * piece), &|| {
                let mut mover = Mover::default();
                while let (Ok(()), Some(piece)) = (budget.interrupted(), pieces.take()) {
                    mover.collect(old_geometry, source, geometry, piece.clone());
                    self.slots[piece.start..stale.clamp(piece.start, piece.end)]
                        .iter()
                        .for_each(|slot| slot.store(0, Relaxed));
                    mover.place(geometry, &self.slots, piece);
                }
                spilled.lock().unwrap_or_else(PoisonError::into_inner).append(&mut mover.spilled);
            });
            budget.interrupted()?;
            top = bottom;
        }
        self.homeless = spilled.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.homeless
            .retain(|&(hash, entry)| claim(&self.slots[geometry.home(hash)..][..WINDOW], entry).is_none());
        Ok(())
    }
}

/// One thread's share of a wave. Its lists are of hashes and entries.
#[derive(Default)]
struct Mover {
    /// The first `count` have their homes in the piece.
    collected: Vec<(u64, u64)>,
    count: usize,
    /// How many slots of each of the piece's buckets are full.
    full: Vec<u8>,
    /// Those that found no slot before their piece ended.
    spilled: Vec<(u64, u64)>,
}

impl Mover {
    /// Has no branch to mispredict.
    fn collect(&mut self, old: Geometry, old_slots: &[AtomicU64], new: Geometry, piece: Range<usize>) {
        let sources = old.sources(new, piece.clone());
        self.collected.resize(self.collected.len().max(sources.len()), (0, 0));
        let (collected, mut count) = (&mut self.collected[..], 0);
        for (slot, entry) in sources.clone().zip(&old_slots[sources]) {
            let entry = entry.load(Relaxed);
            let hash = old.hash_at(slot, entry);
            collected[count] = (hash, entry);
            count += usize::from(
                (entry != 0) & (new.home(hash).wrapping_sub(piece.start) < piece.end - piece.start),
            );
        }
        self.count = count;
    }

    fn place(&mut self, geometry: Geometry, slots: &[AtomicU64], piece: Range<usize>) {
        let buckets = slots[piece.clone()].as_chunks::<BUCKET>().0;
        self.full.clear();
        self.full.resize(buckets.len(), 0);
        let full = &mut self.full[..];
        for &(hash, entry) in &self.collected[..self.count] {
            let home = (geometry.home(hash) - piece.start) / BUCKET;
            let has_room = |&bucket: &usize| usize::from(full[bucket]) < BUCKET;
            let mut window = home..buckets.len().min(home + WINDOW / BUCKET);
            match Some(home).filter(has_room).or_else(|| window.find(has_room)) {
                Some(bucket) => {
                    buckets[bucket][usize::from(full[bucket])].store(entry, Relaxed);
                    full[bucket] += 1;
                }
                None => self.spilled.push((hash, entry)),
            }
        }
    }
}
