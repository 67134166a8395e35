//! One thread's way into the store.

use std::hint::select_unpredictable;

use super::backlog::{Backlog, FREE_WORDS};
use super::codec::{Encoder, Lineage, StateBatch};
use super::table::Insertions;
use super::{Key, Label, MAX_ADD, Store, batch_size};
use crate::kernel::LANES;

/// How many new keys a writer collects before it logs them.
const BLOCK: usize = 1024;
/// The most keys that a writer logs after the store has reached its limit.
pub const OVERSHOOT: usize = BLOCK + 2 * MAX_ADD;
const MAX_RECENT: usize = 1 << 13;
/// Not a key, as keys are narrower.
const NO_KEY: Key = Key::MAX;
/// An odd number with no pattern in its bits.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Each `add` inserts the keys of the one before, whose homes were fetched while the kernel ran.
#[derive(Default)]
pub struct Writer {
    pub(super) encoder: Encoder,
    /// Keys that this writer has passed on, by hash. Most duplicates come soon after each other.
    recent: Vec<Key>,
    /// Where the level ends whose successors the recent keys are, if layering is watched.
    level_end: usize,
    /// Its new keys are in the table and not yet in the log.
    insertions: Insertions,
    /// The labels of the keys that were announced last, if they have any, and those of the new keys.
    announced_labels: Vec<Label>,
    new_labels: Vec<Label>,
    /// For each parent, the highest ticket that a successor has drawn, and that successor.
    draws: Vec<(u64, Key)>,
    /// States for which the store must first adapt.
    pub(super) waiting: Backlog,
    /// The store's epoch, to which the encoder and the recent keys belong.
    epoch: u64,
    pub(super) over_limit: bool,
}

impl Writer {
    /// The most memory that a writer and a batch of parents take outside the budget.
    pub fn bytes(words: usize) -> usize {
        let keys = MAX_RECENT + 16 * MAX_ADD;
        8 * (keys + FREE_WORDS + 3 * words * batch_size(words, MAX_ADD / 4)) + Encoder::bytes(words)
    }

    /// Stores up to [`MAX_ADD`] states, or keeps them for [`Store::adapt`]. If it has no room for that,
    /// it returns false: it is then blocked, and must be given them again after the store has adapted.
    #[must_use]
    pub fn add(&mut self, store: &Store, states: &[u64]) -> bool {
        self.add_successors(store, states, None, &[])
    }

    /// Like `add`, for states with a lineage, and with a label for each or for none.
    #[must_use]
    pub fn add_successors(
        &mut self,
        store: &Store,
        states: &[u64],
        lineage: Option<Lineage>,
        labels: &[Label],
    ) -> bool {
        self.catch_up(store);
        if self.over_limit || store.codec.encode(states, lineage, &mut self.encoder).is_err() {
            return self.waiting.keep(states, &store.budget, store.writers);
        }
        if let Some(lineage) = lineage.filter(|_| store.has_links()) {
            self.draw_links(lineage);
        }
        self.insert(store);
        let keys = &mut self.encoder.keys;
        let unseen = if labels.is_empty() {
            drop_recent(keys, &mut self.recent, |_, _| {})
        } else {
            self.announced_labels.resize(labels.len(), 0);
            drop_recent(keys, &mut self.recent, |from, to| self.announced_labels[to] = labels[from])
        };
        keys.truncate(unseen);
        self.announce(store);
        true
    }

    /// Stores the encoder's keys, recent or not.
    pub(super) fn add_encoded(&mut self, store: &Store) {
        self.insert(store);
        self.announce(store);
    }

    fn insert(&mut self, store: &Store) {
        store.table.insert(&mut self.insertions);
        if store.arrivals.is_some() {
            let label = |&at: &u32| self.announced_labels.get(at as usize).copied().unwrap_or(0);
            self.new_labels.extend(self.insertions.latest_new.iter().map(label));
            self.announced_labels.clear();
        }
    }

    fn announce(&mut self, store: &Store) {
        std::mem::swap(&mut self.encoder.keys, &mut self.insertions.announced);
        store.table.announce(store.depths.tag(), &mut self.insertions);
        if self.insertions.new.len() >= BLOCK || !self.insertions.crowded.is_empty() {
            self.publish(store);
        }
    }

    /// Lets each of the encoder's keys draw for being its parent's link. Links that are as good as
    /// random make few cycles.
    fn draw_links(&mut self, Lineage { parents, origins }: Lineage) {
        for (&key, origin) in self.encoder.keys.iter().zip(origins) {
            let (parent, best) = (parents.keys[origin.lane()], &mut self.draws[origin.lane()]);
            let ticket = (key ^ parent.wrapping_mul(MIXER)).wrapping_mul(MIXER);
            *best = select_unpredictable((ticket > best.0) & (key != parent), (ticket, key), *best);
        }
    }

    /// Says that the states of `batch`, which lie from `first` on, have had their successors added.
    pub fn end_batch(&mut self, store: &Store, first: usize, batch: &StateBatch) {
        if store.has_links() {
            let links: [Key; LANES] = std::array::from_fn(|lane| self.draws.get(lane).map_or(0, |it| it.1));
            store.log.link(first, &batch.keys, &links);
        }
    }

    /// Says that the states of `batch` are being expanded.
    pub fn begin_batch(&mut self, store: &Store, batch: &StateBatch) {
        if store.has_links() {
            self.draws.clear();
            self.draws.extend(batch.keys.iter().map(|&key| (0, key)));
        }
    }

    /// Whether the store must adapt before this writer can go on.
    pub fn is_blocked(&self) -> bool {
        self.over_limit || !self.waiting.is_empty()
    }

    /// Finishes what is under way. Every writer must do so before the store is read or changed.
    pub fn flush(&mut self, store: &Store) {
        self.insert(store);
        self.publish(store);
    }

    fn publish(&mut self, store: &Store) {
        let Insertions { new, crowded, met_other_tag, .. } = &mut self.insertions;
        if *met_other_tag {
            store.depths.refute_layering();
        }
        if !new.is_empty() {
            let first = store.log.append(new);
            store.arrivals.iter().for_each(|arrivals| arrivals.write(first, self.new_labels.drain(..)));
            self.over_limit = first + new.len() > store.limit;
            new.clear();
        }
        if !crowded.is_empty() {
            let mut batch = StateBatch::default();
            batch.keys.append(crowded);
            store.codec.decode(&mut batch);
            self.waiting.words.extend_from_slice(batch.states());
        }
    }

    /// Forgets what no longer fits the store.
    pub(super) fn catch_up(&mut self, store: &Store) {
        let mut expect = |keys: usize| {
            self.recent.clear();
            self.recent.resize(keys.next_power_of_two().clamp(2, MAX_RECENT), NO_KEY);
        };
        if self.epoch != store.epoch {
            (self.epoch, self.encoder) = (store.epoch, Encoder::default());
            expect(store.len() / 4);
        }
        if self.level_end != store.depths.level.end && store.is_layered() {
            self.level_end = store.depths.level.end;
            expect(store.depths.level.len());
        }
    }
}

/// Moves the keys that are not in `recent` to the front, and counts them. It puts them in `recent`,
/// and has no branch to mispredict. `moved` hears of each move.
fn drop_recent(keys: &mut [Key], recent: &mut [Key], mut moved: impl FnMut(usize, usize)) -> usize {
    let (last, mut kept) = (recent.len() - 1, 0);
    for index in 0..keys.len() {
        let key = keys[index];
        let entry = &mut recent[(key.wrapping_mul(MIXER) >> (64 - MAX_RECENT.ilog2())) as usize & last];
        keys[kept] = key;
        moved(index, kept);
        kept += usize::from(*entry != key);
        *entry = key;
    }
    kept
}
