//! One thread's way into the store.

use super::codec::{Encoder, Lineage};
use super::table::Insertions;
use super::{Key, MAX_ADD, Misfit, Store};

/// How many new keys a writer collects before it logs them.
const BLOCK: usize = 1024;
/// The most keys that a writer logs after the store has reached its limit.
pub const OVERSHOOT: usize = BLOCK + MAX_ADD;
const MAX_RECENT: usize = 1 << 14;
/// Not a key, as keys are narrower.
const NO_KEY: Key = Key::MAX;

#[derive(Default)]
pub struct Writer {
    pub(super) encoder: Encoder,
    /// Keys that this writer has passed on, by hash. Most duplicates come soon after each other.
    recent: Vec<Key>,
    /// Where the level ends whose successors the recent keys are, if layering is watched.
    level_end: usize,
    /// Its new keys are in the table and not yet in the log.
    inserted: Insertions,
    /// States for which the store must first adapt.
    pub(super) waiting: Vec<u64>,
    /// The store's epoch, to which the encoder and the recent keys belong.
    epoch: u64,
    over_limit: bool,
}

impl Writer {
    /// Stores up to [`MAX_ADD`] states, or keeps them for [`Store::adapt`].
    pub fn add(&mut self, store: &Store, states: &[u64], lineage: Option<Lineage>) {
        if self.try_add(store, states, lineage).is_err() {
            self.waiting.extend_from_slice(states);
        }
    }

    /// Whether the store must adapt before this writer can go on.
    pub fn is_blocked(&self) -> bool {
        self.over_limit || !self.waiting.is_empty()
    }

    /// Logs the new keys. Every writer must do so before the store is read or adapts.
    pub fn flush(&mut self, store: &Store) {
        if !self.inserted.new.is_empty() {
            self.over_limit = store.log.append(&self.inserted.new) > store.limit;
            self.inserted.new.clear();
        }
    }

    pub(super) fn catch_up(&mut self, store: &Store) {
        if self.epoch != store.epoch {
            let recent = blank_recent(store.len() / 4);
            let waiting = std::mem::take(&mut self.waiting);
            *self = Writer { recent, waiting, epoch: store.epoch, ..Writer::default() };
        }
    }

    pub(super) fn unblock(&mut self) {
        self.over_limit = false;
    }

    fn try_add(&mut self, store: &Store, states: &[u64], lineage: Option<Lineage>) -> Result<(), Misfit> {
        self.catch_up(store);
        if self.over_limit {
            return Err(Misfit::Crowded);
        }
        if store.is_layered() && self.level_end != store.layering.level.end {
            self.level_end = store.layering.level.end;
            self.recent = blank_recent(store.layering.level.len());
        }
        store.codec.encode(states, lineage, &mut self.encoder)?;
        let unseen = drop_recent(&mut self.encoder.keys, &mut self.recent);
        let inserted = store.insert(unseen, &mut self.inserted);
        if self.inserted.new.len() >= BLOCK {
            self.flush(store);
        }
        inserted
    }

    /// Stores the keys in the encoder, recent or not.
    pub(super) fn add_encoded(&mut self, store: &Store, keys: &[Key]) -> Result<(), Misfit> {
        let inserted = store.insert(keys, &mut self.inserted);
        self.flush(store);
        inserted
    }
}

fn blank_recent(wanted: usize) -> Vec<Key> {
    vec![NO_KEY; wanted.next_power_of_two().clamp(2, MAX_RECENT)]
}

/// Keeps the keys that are not in `recent`, and puts them there, with no branch to mispredict.
fn drop_recent<'k>(keys: &'k mut [Key], recent: &mut [Key]) -> &'k [Key] {
    let shift = u64::BITS - recent.len().ilog2();
    let mut kept = 0;
    for index in 0..keys.len() {
        let key = keys[index];
        let entry = &mut recent[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift) as usize];
        keys[kept] = key;
        kept += usize::from(*entry != key);
        *entry = key;
    }
    &keys[..kept]
}
