use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::slot::Slot;
use super::table::{Geometry, Insertions, Tag};
use super::*;
use crate::pool::ThreadPool;

/// Searches from state 0 as a worker does, and says whether the store found the graph layered.
fn found_layered(steps: impl Fn(u64) -> Vec<u64>) -> bool {
    let (mut store, pool) = (
        Store::new(&Description { words: 1, ..Description::default() }, &Budget::of_bytes(u64::MAX)).unwrap(),
        ThreadPool::new(1, 0),
    );
    let (mut writer, mut batch, mut level) = (Writer::default(), StateBatch::default(), 0..0);
    store.watch_layering();
    assert!(writer.add(&store, &[0]));
    store.adapt(&mut writer, pool).unwrap();
    while level.end < store.len() {
        level = level.end..store.len();
        store.begin_level(level.clone()).unwrap();
        for position in level.clone() {
            store.read(position..position + 1, &mut batch);
            writer.begin_batch(&store, &batch);
            steps(batch.states()[0]).into_iter().for_each(|next| assert!(writer.add(&store, &[next])));
            writer.flush(&store);
            store.adapt(&mut writer, pool).unwrap();
        }
    }
    store.is_layered()
}

#[test]
fn one_step_that_does_not_go_to_the_next_level_ends_layering() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..if cfg!(miri) { 2 } else { 200 } {
        // A state is its depth and a number up to that, above bit 8.
        let depth = random.u64(1..if cfg!(miri) { 6 } else { 70 });
        let mut state = || (random.u64(..depth), random.u64(..depth));
        let [from, to] = [state(), state()].map(|(a, b)| a.max(b) | a.min(b) << 8);
        let to = if random.bool() { to } else { ((from & 255) + 1) | (to >> 8).min(from & 255) << 8 };
        let extra = BTreeMap::from([(from, to)]);
        let steps = |state: u64| {
            let down = [state + 1, state + 257].into_iter().filter(|_| state & 255 < depth);
            down.chain(extra.get(&state).copied()).collect()
        };
        if to & 255 <= (from & 255) + 1 {
            assert_eq!(found_layered(steps), to & 255 == (from & 255) + 1, "{from:x} to {to:x}");
        }
    }
}

/// Inserts `keys` in one go, and returns what became of them.
fn insert<S: Slot>(geometry: Geometry, slots: &[S], keys: &[Key]) -> Insertions {
    let mut out = Insertions::default();
    geometry.announce(slots, keys, Tag::Even, &mut out);
    table::insert(slots, &mut out);
    out
}

#[test]
fn a_table_tells_keys_apart_as_a_set_does() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut table = Table::empty().unwrap();
    // The last table lies in the pages of the one before.
    for (room, bits) in [(3000, 31), (3000, 62), (60_000, 36), (40_000, 62)] {
        let room = if cfg!(miri) { room / 300 } else { room };
        table =
            table.renewed(Geometry::new(room, bits), ThreadPool::new(2, 0), &Budget::of_bytes(0)).unwrap();
        let mut set = BTreeSet::new();
        let (mut key, mut out) = (0, Insertions::default());
        while set.len() < room {
            key = if random.bool() { key ^ 1 << random.u32(..bits) } else { key & random.u64(..) };
            key = if random.u8(..8) == 0 { random.u64(..1 << bits) } else { key };
            table.announce(&[key], Tag::Even, &mut out);
            table.insert(&mut out);
            assert_eq!(out.new.pop().is_some(), set.insert(key));
        }
    }
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn a_full_window_turns_keys_away() {
    let geometry = Geometry::new(0, 20);
    let slots: Vec<AtomicU32> = (0..geometry.slots()).map(|_| AtomicU32::new(0)).collect();
    let out = insert(geometry, &slots, &Vec::from_iter(0..1500));
    assert_eq!((out.new.len(), out.crowded.len()), (slots.len(), 1500 - slots.len()));
}

/// A slot whose accesses loom interleaves. Only those within reach of the test have an atomic,
/// since loom pays for each. A bucket is two slots, so that three keys spill over.
struct LoomSlot(Option<loom::sync::atomic::AtomicU64>);

impl Slot for LoomSlot {
    const BITS: u32 = 64;
    const BUCKET: usize = 2;

    fn get(&self) -> u64 {
        self.0.as_ref().unwrap().load(Relaxed)
    }

    fn set(&self, entry: u64) {
        self.0.as_ref().unwrap().store(entry, Relaxed);
    }

    fn fill(&self, entry: u64) -> u64 {
        self.0.as_ref().unwrap().compare_exchange(0, entry, Relaxed, Relaxed).unwrap_or_else(|held| held)
    }
}

#[test]
#[cfg_attr(miri, ignore = "loom switches stacks in assembly")]
fn in_every_interleaving_each_key_is_new_to_just_one_thread() {
    loom::model(|| {
        // With no room asked for, every key has the first slot as its home.
        let geometry = Geometry::new(0, KEY_BITS);
        let slot = |at| LoomSlot((at < 4).then(Default::default));
        let slots: Arc<[LoomSlot]> = (0..geometry.slots()).map(slot).collect();
        let shared = slots.clone();
        let other = loom::thread::spawn(move || insert(geometry, &shared, &[1, 2]).new);
        let mut new = [insert(geometry, &slots, &[3, 1]).new, other.join().unwrap()].concat();
        new.sort_unstable();
        assert_eq!(new, [1, 2, 3]);
    });
}
