//! Making room: wider keys, and a larger table.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::codec::Gather;
use super::table::{Geometry, Insertions, Table};
use super::writer::{OVERSHOOT, Writer};
use super::{KEYS_PER_THREAD, MAX_ADD, Store, batch_size};
use crate::Limit;
use crate::pool::{Queue, ThreadPool};

const FIRST_LIMIT: usize = 800;
/// Up to this size of table, memory matters less than the time to rebuild it.
const SMALL_BYTES: u64 = 32 << 20;
/// How many keys have their homes fetched at once in a rebuild.
const REFILL_BATCH: usize = 64;

impl Store {
    /// Makes room for so many writers to add at once.
    pub fn expect_writers(&mut self, writers: usize, pool: ThreadPool) -> Result<(), Limit> {
        self.writers = self.writers.max(writers);
        self.fit_log().or_else(|_| self.rebuild(self.limit, pool))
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
            self.rebuild(self.limit, pool)?;
            return Ok(false);
        }
        if self.codec.gather.bits() > self.table.geometry.key_bits() || self.fit_log().is_err() {
            self.rebuild(self.limit, pool)?;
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

    fn reserve(&mut self, limit: usize, geometry: Geometry) -> Result<(), Limit> {
        self.reservation.resize(geometry.bytes() + self.log.bytes(self.log_room(limit), self.codec.gather.bits()))
    }

    fn fit_log(&mut self) -> Result<(), Limit> {
        self.reserve(self.limit, self.table.geometry)?;
        self.log.make_room(self.log_room(self.limit), self.codec.gather.bits())
    }

    /// How many more states to make room for, beyond `held`.
    fn wanted(&self, held: usize) -> usize {
        let small = |more: &usize| self.geometry(held + more).bytes() <= SMALL_BYTES;
        if let Some(more) = [7 * held, 3 * held].into_iter().find(small) {
            return more.max(FIRST_LIMIT);
        }
        // Once levels shrink, the rest is seldom more than the sum of their geometric series.
        let (level, before) = (self.layering.level.len(), self.level_before);
        let rest = (level as f64 * level as f64 / before.saturating_sub(level) as f64) as usize;
        rest.clamp(held / 4, held - held / 4)
    }

    fn grow(&mut self, pool: ThreadPool) -> Result<(), Limit> {
        self.review_plan(pool)?;
        let held = self.len().max(self.limit);
        let limit = self.afford(held + self.wanted(held), held)?;
        self.rebuild(limit, pool)
    }

    /// Reserves for a limit of `wanted`, or for the most that the budget allows, as long as that
    /// is enough beyond `held` to be worth a rebuild.
    fn afford(&mut self, mut wanted: usize, held: usize) -> Result<usize, Limit> {
        while let Err(limit) = self.reserve(wanted, self.geometry(wanted)) {
            wanted -= wanted.saturating_sub(held).div_ceil(8);
            if wanted <= held + held / 32 {
                return Err(limit);
            }
        }
        Ok(wanted)
    }

    pub(super) fn drop_table(&mut self) -> Result<(), Limit> {
        self.table = Table::empty()?;
        Ok(())
    }

    /// Makes a table for up to `limit` states from the log.
    fn rebuild(&mut self, limit: usize, pool: ThreadPool) -> Result<(), Limit> {
        self.limit = self.afford(limit, self.len())?;
        self.log.make_room(self.log_room(self.limit), self.codec.gather.bits())?;
        let old = std::mem::replace(&mut self.table, Table::empty()?);
        self.table = old.renewed(self.geometry(self.limit), pool, &self.budget)?;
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
        if crowded.into_inner() { self.grow(pool) } else { Ok(()) }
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
            self.log.read(positions.clone(), &mut keys);
            let (old, next) =
                keys.split_at(self.layering.level.end.saturating_sub(positions.start).min(keys.len()));
            for (keys, tag) in [(old, self.layering.old_tag()), (next, self.layering.tag())] {
                for keys in keys.chunks(REFILL_BATCH) {
                    self.table.announce(keys, tag, &mut later);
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
