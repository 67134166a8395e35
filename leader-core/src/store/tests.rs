use std::collections::BTreeMap;

use super::*;
use crate::crew::Crew;

/// Searches from state 0 as a worker does, and says whether the store found the graph layered.
fn found_layered(steps: impl Fn(u64) -> Vec<u64>) -> bool {
    let (mut store, crew) = (Store::new(1, &Budget::new(Some(u64::MAX))).unwrap(), Crew::new(1, 0));
    let (mut writer, mut batch, mut level) = (Writer::default(), Batch::default(), 0..0);
    store.watch_layering();
    writer.add(&store, &[0], None);
    store.adapt(&mut writer, crew).unwrap();
    while level.end < store.len() {
        level = level.end..store.len();
        store.begin_level(level.clone());
        for position in level.clone() {
            store.read(position..position + 1, &mut batch);
            store.retire(&batch);
            steps(batch.states()[0]).into_iter().for_each(|next| writer.add(&store, &[next], None));
            writer.flush(&store);
            store.adapt(&mut writer, crew).unwrap();
        }
    }
    store.is_layered()
}

#[test]
fn one_step_that_does_not_go_to_the_next_level_ends_layering() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        // A state is its depth and a number up to that, above bit 8.
        let depth = random.u64(1..70);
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
