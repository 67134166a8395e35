//! Making room: wider keys, another codec, a larger table.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::codec::{Batch, Codec, Encoder};
use super::gather::Gather;
use super::log::Log;
use super::plan::Plan;
use super::table::{Geometry, Insertions, Table, Tag};
use super::writer::{OVERSHOOT, Writer};
use super::{KEY_BITS, MAX_ADD, Store, batch_size};
use crate::Limit;
use crate::crew::{Crew, Queue};

const FIRST_LIMIT: usize = 1 << 10;
/// Below this many states, memory matters less than the time to rebuild.
const SMALL: usize = 1 << 21;
/// So many keys are worth another thread.
const KEYS_PER_THREAD: usize = 1 << 14;

impl Store {
    /// Makes room for so many writers to add at once.
    pub fn expect_writers(&mut self, writers: usize) -> Result<(), Limit> {
        if writers > self.writers {
            self.writers = writers;
            self.fit_log()?;
        }
        Ok(())
    }

    /// Stores the states that `writer` had to keep, and lets it go on. After an error, only `len`
    /// may be used.
    pub fn adapt(&mut self, writer: &mut Writer, crew: Crew) -> Result<(), Limit> {
        let waiting = std::mem::take(&mut writer.waiting);
        for states in waiting.chunks(batch_size(self.codec.words, MAX_ADD) * self.codec.words) {
            while !self.try_store(states, writer, crew)? {}
        }
        if self.len() > self.limit {
            self.grow(crew)?;
        }
        writer.unblock();
        Ok(())
    }

    /// Either stores `states`, or changes something so that they are nearer to fitting.
    fn try_store(&mut self, states: &[u64], writer: &mut Writer, crew: Crew) -> Result<bool, Limit> {
        if self.len() >= self.limit {
            self.grow(crew)?;
        }
        writer.catch_up(self);
        if self.codec.admit(states, &mut writer.encoder)?.is_err() {
            self.recode(self.codec.plan.tightened(self.codec.words))?;
            self.rebuild(self.limit, crew)?;
            return Ok(false);
        }
        self.fit_log()?;
        if self.codec.gather.bits() > self.table.geometry.key_bits() {
            self.rebuild(self.limit, crew)?;
            return Ok(false);
        }
        let keys = std::mem::take(&mut writer.encoder.keys);
        let stored = writer.add_encoded(self, &keys).is_ok();
        if !stored {
            self.grow(crew)?;
        }
        Ok(stored)
    }

    fn log_room(&self, limit: usize) -> usize {
        limit + self.writers * OVERSHOOT
    }

    fn geometry(&self, limit: usize) -> Geometry {
        Geometry::new(limit / 3 * 4, self.codec.gather.bits())
    }

    fn reserve(&mut self, limit: usize, geometry: Geometry) -> Result<(), Limit> {
        self.reservation.resize(geometry.bytes() + Log::bytes(self.log_room(limit), self.codec.gather.bits()))
    }

    fn fit_log(&mut self) -> Result<(), Limit> {
        self.reserve(self.limit, self.table.geometry)?;
        self.log.make_room(self.log_room(self.limit), self.codec.gather.bits())
    }

    /// Raises the limit by the usual factor, or by as much as the budget allows.
    fn grow(&mut self, crew: Crew) -> Result<(), Limit> {
        let held = self.len().max(self.limit);
        let mut more = if held < SMALL { (3 * held).max(FIRST_LIMIT) } else { held };
        while let Err(limit) = self.reserve(held + more, self.geometry(held + more)) {
            more -= more.div_ceil(8);
            if more <= held / 32 {
                return Err(limit);
            }
        }
        self.rebuild(held + more, crew)
    }

    /// Makes a table for `limit` states from the log. The old one goes first, so that the two
    /// never take memory at once.
    fn rebuild(&mut self, limit: usize, crew: Crew) -> Result<(), Limit> {
        let geometry = self.geometry(limit);
        self.table = Table::new(Geometry::new(0, 0))?;
        self.limit = limit;
        self.fit_log()?;
        self.reserve(limit, geometry)?;
        self.table = Table::new(geometry)?;
        self.epoch += 1;
        let compact = (self.codec.gather.fragments() > 0).then(|| self.codec.gather.compacted());
        let (queue, crowded) = (Queue::new(0..self.len(), MAX_ADD), AtomicBool::new(false));
        crew.share(self.len() / KEYS_PER_THREAD, &|| {
            crowded.fetch_or(!self.refill(&queue, compact.as_ref()), Relaxed);
        });
        if let Some(compact) = compact {
            self.codec.gather = compact;
        }
        if crowded.into_inner() { self.grow(crew) } else { Ok(()) }
    }

    /// Copies keys from the log to the table, after changing them to those of `compact`. Returns
    /// whether they all fitted.
    fn refill(&self, queue: &Queue, compact: Option<&Gather>) -> bool {
        let (mut keys, mut rows, mut out, mut fitted) = (Vec::new(), Vec::new(), Insertions::default(), true);
        while let Some(positions) = queue.take() {
            self.log.read(positions.clone(), &mut keys);
            if let Some(compact) = compact {
                self.codec.gather.decode(&keys, &mut rows);
                compact.encode(&rows, &mut keys).expect("both have the same live bits");
                self.log.write(positions.start, &keys);
            }
            let (old, next) =
                keys.split_at(self.layering.level.end.saturating_sub(positions.start).min(keys.len()));
            fitted &= self.table.insert(old, Tag::Retired, &mut out).is_ok();
            fitted &= self.table.insert(next, self.layering.tag(), &mut out).is_ok();
            out.new.clear();
        }
        fitted
    }

    /// Changes to a codec for `plan`, or for a tighter one if keys would be too long. The table
    /// must be rebuilt afterwards.
    fn recode(&mut self, mut plan: Plan) -> Result<(), Limit> {
        self.table = Table::new(Geometry::new(0, 0))?;
        self.reservation.resize(2 * Log::bytes(self.len(), KEY_BITS))?;
        loop {
            if let Some(recoded) = self.try_recode(&plan)? {
                (self.codec, self.log) = recoded;
                return Ok(());
            }
            plan = plan.tightened(self.codec.words);
        }
    }

    fn try_recode(&self, plan: &Plan) -> Result<Option<(Codec, Log)>, Limit> {
        let mut codec = Codec::new(self.codec.words, plan.clone(), &self.budget)?;
        let (mut log, mut batch, mut encoder) = (Log::default(), Batch::default(), Encoder::default());
        let queue = Queue::new(0..self.len(), batch_size(codec.words, MAX_ADD));
        while let Some(positions) = queue.take() {
            self.read(positions, &mut batch);
            if codec.admit(batch.states(), &mut encoder)?.is_err() {
                return Ok(None);
            }
            log.make_room(self.len(), codec.gather.bits())?;
            log.append(&encoder.keys);
        }
        Ok(Some((codec, log)))
    }
}
