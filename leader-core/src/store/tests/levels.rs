//! What the store knows of a search's levels.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::budget::Budget;
use crate::description::Description;
use crate::pool::ThreadPool;
use crate::store::{MAX_ADD, StateBatch, Store, Writer};

/// Searches from state 0 as a worker does, and gives the store and the positions of its levels.
fn search(steps: impl Fn(u64) -> Vec<u64>) -> (Store, Vec<Range<usize>>) {
    let description = Description { words: 1, ..Description::default() };
    let (mut store, pool) =
        (Store::new(&description, &Budget::of_bytes(1 << 30)).unwrap(), ThreadPool::new(2, 0));
    let (mut writer, mut batch, mut levels, mut end) =
        (Writer::default(), StateBatch::default(), Vec::new(), 0);
    store.watch_layering();
    // The first levels of a process in a cluster are often empty.
    (0..2).for_each(|_| store.begin_level(0..0).unwrap());
    assert!(writer.add(&store, &[0]));
    store.adapt(&mut writer, pool).unwrap();
    while end < store.len() {
        let level = std::mem::replace(&mut end, store.len())..end;
        store.begin_level(level.clone()).unwrap();
        for first in level.clone().step_by(MAX_ADD / 4) {
            store.read(first..end.min(first + MAX_ADD / 4), &mut batch);
            let successors = Vec::from_iter(batch.states().iter().flat_map(|&state| steps(state)));
            assert!(successors.is_empty() || writer.add(&store, &successors));
            writer.flush(&store);
            store.adapt(&mut writer, pool).unwrap();
        }
        levels.push(level);
    }
    (store, levels)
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
            assert_eq!(search(steps).0.is_layered(), to & 255 == (from & 255) + 1, "{from:x} to {to:x}");
        }
    }
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn levels_that_share_a_tag_are_not_taken_for_layered() {
    let line = |last: u64, then: Option<u64>| {
        move |state| Vec::from_iter(if state < last { Some(state + 1) } else { then })
    };
    assert!(search(line(1000, None)).0.is_layered());
    for last in 1014..1028 {
        assert!(!search(line(last, Some(last))).0.is_layered(), "a loop at {last}");
    }
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn forgotten_levels_come_back_with_their_own_states() {
    // A triangle, whose states are a depth and a number up to that. Its last levels share a tag, and its
    // very last has so many new bits that the keys must change.
    for noise in [0, 0x9e37_79b9_7f4a_7c15_u64] {
        const LAST: u64 = 1600;
        let state = |depth: u64, at: u64| {
            depth | at << 11 | if depth == LAST { at.wrapping_mul(noise) << 22 } else { 0 }
        };
        let (mut store, levels) = search(|from| {
            let (depth, at) = (from % 2048, (from >> 11) % 2048);
            if depth < LAST { vec![state(depth + 1, at), state(depth + 1, at + 1), 0] } else { Vec::new() }
        });
        assert!(noise != 0 || store.log.forgotten() > 0);
        store.close(Budget::of_bytes(0).stop()).unwrap();
        assert_eq!(levels.len() as u64, LAST + 1);
        let mut batch = StateBatch::default();
        for (depth, level) in (0..).zip(levels) {
            store.read(level, &mut batch);
            let mut states = batch.states().to_vec();
            states.sort_by_key(|state| (state >> 11) % 2048);
            assert_eq!(states, Vec::from_iter((0..=depth).map(|at| state(depth, at))));
        }
    }
}
