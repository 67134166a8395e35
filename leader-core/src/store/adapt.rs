//! Making room: wider keys, and a larger table.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::arrivals::Arrivals;
use super::codec::Gather;
use super::geometry::Geometry;
use super::table::{Insertions, Table};
use super::writer::{OVERSHOOT, Writer};
use super::{FEWEST_TO_FORGET, KEYS_PER_THREAD, MAX_ADD, Store, batch_size};
use crate::Limit;
use crate::pool::{Queue, ThreadPool};

const FIRST_LIMIT: usize = 800;
/// Up to this size of table, memory matters less than the time to rebuild it.
const SMALL_BYTES: u64 = 32 << 20;
/// How many keys have their homes fetched at once in a rebuild.
const REFILL_BATCH: usize = 128;

impl Store {
    /// Makes room for so many writers to add at once.
    pub fn expect_writers(&mut self, writers: usize, pool: ThreadPool) -> Result<(), Limit> {
        self.writers = self.writers.max(writers);
        self.fit_log().or_else(|_| self.resize(self.limit, self.len(), pool))
    }

    /// Stores the states that `writer` had to keep, and lets it go on. After an error, only `len`
    /// may be used.
    pub fn adapt(&mut self, writer: &mut Writer, pool: ThreadPool) -> Result<(), Limit> {
        let waiting = std::mem::take(&mut writer.waiting);
        for states in waiting.words.chunks(batch_size(self.codec.words, MAX_ADD) * self.codec.words) {
            while !self.try_store(states, writer, pool)? {}
        }
        drop(waiting);
        if self.len() > self.limit {
            self.grow(pool)?;
        }
        writer.over_limit = false;
        Ok(())
    }

    /// Either stores `states`, or changes something so that they are nearer to fitting.
    fn try_store(&mut self, states: &[u64], writer: &mut Writer, pool: ThreadPool) -> Result<bool, Limit> {
        self.budget.interrupted()?;
        if self.len() >= self.limit {
            self.grow(pool)?;
        }
        writer.catch_up(self);
        if self.codec.admit(states, &mut writer.encoder)?.is_err() {
            self.shorten_keys(states, pool)?;
            self.resize(self.limit, self.len(), pool)?;
            return Ok(false);
        }
        if self.codec.gather.bits() > self.table.geometry.key_bits() || self.fit_log().is_err() {
            self.resize(self.limit, self.len(), pool)?;
            return Ok(false);
        }
        writer.add_encoded(self);
        writer.flush(self);
        let crowded = !std::mem::take(&mut writer.waiting).is_empty();
        if crowded {
            self.grow(pool)?;
        }
        Ok(!crowded)
    }

    fn log_room(&self, limit: usize) -> usize {
        limit + self.writers * OVERSHOOT
    }

    fn geometry(&self, limit: usize) -> Geometry {
        Geometry::new(limit, self.codec.gather.bits())
    }

    /// Reserves for a limit, with a table that has room for it.
    fn reserve(&mut self, limit: usize, table_bytes: u64) -> Result<(), Limit> {
        self.reservation.resize(table_bytes + self.log.bytes_with_room(self.log_room(limit)))
    }

    fn fit_log(&mut self) -> Result<(), Limit> {
        self.reserve(self.limit, self.table.geometry.bytes())?;
        self.log.make_room(self.log_room(self.limit), self.budget.limit())
    }

    /// How many more states to make room for, beyond `held`.
    fn wanted(&self, held: usize) -> usize {
        let small = |more: &usize| self.geometry(held + more).bytes() <= SMALL_BYTES;
        if let Some(more) = [7 * held, 3 * held].into_iter().find(small) {
            return more.max(FIRST_LIMIT);
        }
        // Once levels shrink, the rest is seldom more than the sum of their geometric series.
        let (level, before) = (self.depths.level.len(), self.level_before);
        let rest = (level as f64 * level as f64 / before.saturating_sub(level) as f64) as usize;
        rest.clamp(held / 4, held - held / 4)
    }

    fn grow(&mut self, pool: ThreadPool) -> Result<(), Limit> {
        self.review_plan(pool)?;
        let held = self.len().max(self.limit);
        self.resize(held + self.wanted(held), held, pool)
    }

    /// Makes room for `wanted` states, or for the most that the budget allows, as long as that is enough
    /// beyond `held` to be worth the work.
    fn resize(&mut self, mut wanted: usize, held: usize, pool: ThreadPool) -> Result<(), Limit> {
        let compacts = self.codec.gather.fragments() > 0 && self.len() < FEWEST_TO_FORGET;
        let rebuilds = self.log.forgotten() == 0 && (compacts || !self.table.geometry.is_large());
        let table_bytes = |store: &Store, geometry: Geometry| match rebuilds {
            true => geometry.bytes(),
            false if store.table.can_grow_to(geometry) => store.table.bytes_to_grow(geometry),
            false => store.table.geometry.bytes(),
        };
        while let Err(limit) = self.reserve(wanted, table_bytes(self, self.geometry(wanted))) {
            if self.arrivals.as_mut().is_some_and(Arrivals::release) {
                continue;
            }
            wanted -= wanted.saturating_sub(held).div_ceil(8);
            if wanted <= held + held / 32 {
                return Err(limit);
            }
        }
        self.limit = wanted;
        self.log.make_room(self.log_room(self.limit), self.budget.limit())?;
        let (geometry, mut all_fit) = (self.geometry(self.limit), true);
        if rebuilds {
            all_fit = self.rebuild(geometry, pool)?;
        } else if self.table.can_grow_to(geometry) {
            self.table.grow(geometry, pool, &self.budget)?;
        }
        if all_fit && self.table.homeless.is_empty() { self.fit_log() } else { self.grow(pool) }
    }

    /// Makes a table from the log, which must be whole, and returns whether all keys fitted.
    fn rebuild(&mut self, geometry: Geometry, pool: ThreadPool) -> Result<bool, Limit> {
        self.table.renew(geometry, pool, &self.budget)?;
        self.epoch += 1;
        let compact = (self.codec.gather.fragments() > 0).then(|| self.codec.gather.compacted());
        let (queue, crowded) = (Queue::new(0..self.len(), 4 * MAX_ADD), AtomicBool::new(false));
        pool.broadcast(self.len() / KEYS_PER_THREAD, &|| {
            crowded.fetch_or(!self.refill(&queue, compact.as_ref()), Relaxed);
        });
        self.budget.interrupted()?;
        if let Some(compact) = compact {
            self.codec.gather = compact;
        }
        if crowded.into_inner() {
            // It lacks some keys, so it must be built again and not grown.
            self.table = Table::empty()?;
            return Ok(false);
        }
        Ok(true)
    }

    /// Copies keys from the log to the table, after changing them to those of `compact`. Returns
    /// whether they all fitted. An interruption leaves the work half done.
    fn refill(&self, queue: &Queue, compact: Option<&Gather>) -> bool {
        let (mut keys, mut rows) = (Vec::new(), Vec::new());
        // One batch is inserted while the homes of the other are on their way.
        let [mut earlier, mut later] = <[Insertions; 2]>::default();
        while let (Ok(()), Some(positions)) = (self.budget.interrupted(), queue.take()) {
            if let Some(compact) = compact {
                self.log.read_with_links(positions.clone(), &mut keys);
                for keys in keys.chunks_mut(batch_size(compact.width(), MAX_ADD)) {
                    self.codec.gather.decode(keys, &mut rows);
                    compact.encode(&rows, keys).expect("both have the same live bits");
                }
                self.log.write_with_links(positions.clone(), &keys);
            }
            for (positions, tag) in self.depths.runs(positions) {
                self.log.read(positions, &mut keys);
                for keys in keys.chunks(REFILL_BATCH) {
                    later.announced.extend_from_slice(keys);
                    self.table.announce(tag, &mut later);
                    self.table.insert(&mut earlier);
                    earlier.new.clear();
                    std::mem::swap(&mut earlier, &mut later);
                }
            }
        }
        self.table.insert(&mut earlier);
        earlier.crowded.is_empty() && later.crowded.is_empty()
    }
}
