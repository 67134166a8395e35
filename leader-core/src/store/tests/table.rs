//! The table of keys alone.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::budget::Budget;
use crate::pool::ThreadPool;
use crate::store::geometry::{BUCKET, Geometry, Tag, WINDOW};
use crate::store::slot::Slot;
use crate::store::table::{Insertions, Table};
use crate::store::{KEY_BITS, Key};

/// Inserts `keys` in one go, and returns what became of them.
fn insert<S: Slot>(geometry: Geometry, slots: &[S], keys: &[Key], depth: usize) -> Insertions {
    let mut insertions = Insertions::default();
    insertions.announced.extend(keys);
    insertions.announce(geometry, slots, Tag::at(depth));
    insertions.insert(geometry, slots);
    insertions
}

/// Keys that all have their home at the start of a table.
fn colliding(geometry: Geometry) -> impl Iterator<Item = Key> {
    (1..).map(move |hash| geometry.key(hash << 32))
}

#[test]
fn a_table_tells_keys_apart_as_a_set_does() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut table = Table::empty().unwrap();
    // The last table lies in the pages of the one before.
    for (room, bits) in [(3000, 31), (3000, 56), (60_000, 36), (60_000, 62), (250_000, 62)] {
        let (room, bits) = if cfg!(miri) { (room / 1000, bits.min(55)) } else { (room, bits) };
        table.renew(Geometry::new(room, bits), ThreadPool::new(2, 0), &Budget::of_bytes(1 << 24)).unwrap();
        let (mut set, mut key) = (BTreeSet::new(), 0);
        while set.len() < room {
            key = if random.bool() { key ^ 1 << random.u32(..bits) } else { key & random.u64(..) };
            key = if random.u8(..8) == 0 { random.u64(..1 << bits) } else { key };
            assert_eq!(insert(table.geometry, &table.slots, &[key], 0).new.len() == 1, set.insert(key));
        }
    }
}

#[test]
fn keys_whose_entries_are_equal_never_share_a_window() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..if cfg!(miri) { 20 } else { 20_000 } {
        let size = random.u32(..28);
        let geometry = Geometry::new(random.usize(..1 << size), random.u32(..=KEY_BITS));
        let hash = geometry.hash(random.u64(..1 << geometry.key_bits()));
        // The nearest hash with the same entry.
        let step = (54..geometry.key_bits()).next().map(|bit| 1 << (bit + 64 - geometry.key_bits()));
        if let Some(twin) = step.and_then(|step| hash.checked_add(step)) {
            assert_eq!(geometry.entry(twin, Tag::DEEPEST), geometry.entry(hash, Tag::DEEPEST));
            assert!(geometry.home(twin) >= geometry.home(hash) + WINDOW);
        }
    }
}

#[test]
fn a_slot_of_a_large_table_gives_its_key_back() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..if cfg!(miri) { 20 } else { 20_000 } {
        let size = random.u32(19..30);
        let geometry = Geometry::new(random.usize(420_000..1 << size), 0);
        let end =
            [random.u64(..1 << 20), u64::MAX - random.u64(..1 << 20), random.u64(..)][random.usize(..3)];
        let key = geometry.key(end & !3);
        let hash = geometry.hash(key);
        assert!(geometry.is_large() && hash == end & !3);
        for past in [0, random.usize(..WINDOW), WINDOW - 1] {
            let entry = geometry.entry(hash, Tag::at(random.usize(..2000)));
            assert_eq!(geometry.hash_at(geometry.home(hash) + past, entry), hash);
        }
    }
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn a_table_that_grows_keeps_each_key_with_its_tag() {
    let (mut random, pool) = (fastrand::Rng::with_seed(7), ThreadPool::new(3, 0));
    // With no budget to speak of, it has no room to grow in its own pages.
    for budget in [0, 1 << 26].map(Budget::of_bytes) {
        let mut table = Table::empty().unwrap();
        table.renew(Geometry::new(420_000, 0), pool, &budget).unwrap();
        let mut levels = vec![Vec::from_iter(colliding(table.geometry).take(WINDOW / 2))];
        insert(table.geometry, &table.slots, &levels[0], 0);
        for (more, room) in [(419_000, 435_000), (15_000, 700_000), (260_000, 1_500_000)] {
            let keys = Vec::from_iter((0..more).map(|_| random.u64(..1 << KEY_BITS)));
            levels.push(insert(table.geometry, &table.slots, &keys, levels.len()).new);
            assert!(table.can_grow_to(Geometry::new(room, 0)));
            table.grow(Geometry::new(room, 0), pool, &budget).unwrap();
            for (depth, keys) in levels.iter().enumerate() {
                let again = insert(table.geometry, &table.slots, keys, depth);
                assert_eq!((again.new.len(), again.crowded.len(), again.met_other_tag), (0, 0, false));
            }
            let held = table.slots.iter().filter(|slot| slot.get() != 0).count();
            assert_eq!(held, levels.iter().map(Vec::len).sum::<usize>());
        }
    }
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn a_full_window_turns_keys_away() {
    let geometry = Geometry::new(0, 20);
    let slots = Vec::from_iter((0..geometry.slots()).map(|_| AtomicU64::new(0)));
    let outcome = insert(geometry, &slots, &Vec::from_iter(colliding(geometry).take(1500)), 0);
    assert_eq!((outcome.new.len(), outcome.crowded.len()), (WINDOW, 1500 - WINDOW));
}

/// A slot whose accesses loom interleaves. Since loom pays for each atomic, most slots have none, and
/// seem to hold some other key.
struct LoomSlot(Option<loom::sync::atomic::AtomicU64>);

impl Slot for LoomSlot {
    fn get(&self) -> u64 {
        self.0.as_ref().map_or(u64::MAX, |slot| slot.load(Relaxed))
    }

    fn fill(&self, entry: u64) -> u64 {
        self.0.as_ref().unwrap().compare_exchange(0, entry, Relaxed, Relaxed).unwrap_or_else(|held| held)
    }
}

#[test]
#[cfg_attr(miri, ignore = "loom switches stacks in assembly")]
fn in_every_interleaving_each_key_is_new_to_just_one_thread() {
    loom::model(|| {
        let geometry = Geometry::new(0, 0);
        let mut keys = Vec::from_iter(colliding(geometry).take(3));
        keys.sort_unstable();
        let [a, b, c] = keys[..] else { unreachable!() };
        // Three keys spill over from the first bucket into the second.
        let slot = |at| LoomSlot((BUCKET - 2..BUCKET + 2).contains(&at).then(Default::default));
        let slots: Arc<[LoomSlot]> = (0..geometry.slots()).map(slot).collect();
        let shared = slots.clone();
        let other = loom::thread::spawn(move || insert(geometry, &shared, &[a, b], 0).new);
        let mut new = [insert(geometry, &slots, &[c, a], 0).new, other.join().unwrap()].concat();
        new.sort_unstable();
        assert_eq!(new, keys);
    });
}
