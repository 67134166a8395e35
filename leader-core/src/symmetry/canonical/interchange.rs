//! Breaks the ties between members that are interchangeable together with their partners, as clients
//! are with the servers that they hold. The tree would single them out one at a time.
//!
//! A whole class is singled out at once, in the order in which it lies, and so on down to a leaf. Two
//! more paths branch off at each class: one exchanges two of its members, and one rotates them all.
//! If every path ends in the same leaf, those two are automorphisms. They generate every order of the
//! class, so no choice mattered and the leaf is canonical. If no choice matters, the leaves are the
//! same, so every state of an orbit passes this test or none does.

use super::settle::{Coloured, Refiner, single_out};

/// Puts in canonical form those of the `stuck` states that pass the test, and lists the rest.
pub fn break_ties(refiner: &mut Refiner, batch: &mut Coloured, stuck: &[usize]) -> Vec<usize> {
    let table = refiner.table;
    let state = |node: usize| node * table.words..(node + 1) * table.words;
    let members = |node: usize| node * table.members..(node + 1) * table.members;
    let mut states = Vec::from_iter(stuck.iter().flat_map(|&at| &batch.states[state(at)]).copied());
    let mut colours = Vec::from_iter(stuck.iter().flat_map(|&at| &batch.colours[members(at)]).copied());
    // For each path, the one that it branched off. The first of them are the stuck states' own.
    let mut trunks = Vec::from_iter(0..stuck.len());
    let mut failed = vec![false; stuck.len()];
    loop {
        for (path, &trunk) in trunks.iter().enumerate().skip(stuck.len()) {
            failed[trunk] |= colours[members(path)] != colours[members(trunk)];
        }
        let next_class = |trunk| table.ties(&colours[members(trunk)]).next().filter(|_| !failed[trunk]);
        let classes = Vec::from_iter((0..stuck.len()).map(next_class));
        if classes.iter().all(Option::is_none) {
            break;
        }
        for (path, &trunk) in trunks.iter().enumerate() {
            classes[trunk].iter().for_each(|class| single_out(&mut colours[members(path)], class));
        }
        for (trunk, class) in classes.into_iter().enumerate() {
            let Some(class) = class else { continue };
            for moved in [2, class.len()].into_iter().take(class.len() - 1) {
                states.extend_from_within(state(trunk));
                colours.extend_from_within(members(trunk));
                colours[members(trunks.len())][class.start..][..moved].rotate_left(1);
                trunks.push(trunk);
            }
        }
        refiner.settle(&mut Coloured { states: &mut states, colours: &mut colours }, false);
    }
    for (path, &trunk) in trunks.iter().enumerate().skip(stuck.len()) {
        failed[trunk] |= states[state(path)] != states[state(trunk)];
    }
    for (trunk, &at) in stuck.iter().enumerate().filter(|&(trunk, _)| !failed[trunk]) {
        batch.states[state(at)].copy_from_slice(&states[state(trunk)]);
    }
    stuck.iter().zip(failed).filter_map(|(&at, failed)| failed.then_some(at)).collect()
}
