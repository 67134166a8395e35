//! Breaks the ties that refinement cannot, by singling out each member of a class in turn.
//!
//! This is the individualisation and refinement of graph canonisers such as nauty. The shape of the
//! tree depends only on the orbit, so its least leaf is canonical.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use super::settle::{Coloured, Refiner};
use super::table::Table;

/// A state, and the colours of its members.
pub type Node<'n> = (&'n [u64], &'n [u32]);

/// The children of one or more nodes.
pub struct Children<'a> {
    table: &'a Table,
    states: Vec<u64>,
    colours: Vec<u32>,
    /// For each parent, which children are its own, and where the member that they single out lies.
    families: Vec<(Range<usize>, usize)>,
}

impl<'a> Children<'a> {
    /// The settled children of nodes that have a tie.
    pub fn of<'n>(refiner: &mut Refiner<'a>, nodes: impl IntoIterator<Item = Node<'n>>) -> Children<'a> {
        let (table, mut count) = (refiner.table, 0);
        let (mut states, mut colours, mut families) = (Vec::new(), Vec::new(), Vec::new());
        for (state, old) in nodes {
            let class = table.ties(old).next().unwrap_or_default();
            for chosen in class.clone() {
                states.extend(state);
                let rest = |member| u32::from(class.contains(&member) && member != chosen);
                colours.extend(old.iter().enumerate().map(|(member, colour)| colour + rest(member)));
            }
            families.push((count..count + class.len(), class.start));
            count += class.len();
        }
        refiner.settle(&mut Coloured { states: &mut states, colours: &mut colours }, false);
        Children { table, states, colours, families }
    }

    /// The distinct states of the children that split best, and their colours. Colours depend only
    /// on the orbit too, so these children stand for all.
    fn best(&self, family: usize) -> (Vec<&[u64]>, &[u32]) {
        let (own, &Table { words, members, .. }) = (&self.families[family].0, self.table);
        let colours = |child| &self.colours[child * members..][..members];
        let best = own.clone().map(colours).max().unwrap_or_default();
        let chosen = own.clone().filter(|&child| colours(child) == best);
        let mut states: Vec<&[u64]> = chosen.map(|child| &self.states[child * words..][..words]).collect();
        states.sort_unstable();
        states.dedup();
        (states, best)
    }

    /// Writes the least leaf below the parent that has these colours.
    pub fn least_leaf(&self, refiner: &mut Refiner<'a>, family: usize, colours: &[u32], least: &mut [u64]) {
        if self.descend(refiner, family, least) > 1 {
            // In the order of a leaf, parts that are alike tend to line up, so that more siblings are equal.
            let children = Children::of(refiner, [(&*least, colours)]);
            Walk { refiner, least, path: Vec::new(), singled: Vec::new(), leaves: HashMap::new() }
                .visit(&children);
        }
    }

    /// Writes the leaf that the least child at each depth leads to, and gives its depth.
    fn descend(&self, refiner: &mut Refiner<'a>, family: usize, leaf: &mut [u64]) -> usize {
        let (states, colours) = self.best(family);
        if self.table.ties(colours).next().is_none() {
            leaf.copy_from_slice(states[0]);
            return 1;
        }
        1 + Children::of(refiner, [(states[0], colours)]).descend(refiner, 0, leaf)
    }
}

struct Walk<'w, 'a> {
    refiner: &'w mut Refiner<'a>,
    least: &'w mut [u64],
    /// The child taken at each depth, and the place of the member singled out there.
    path: Vec<usize>,
    singled: Vec<usize>,
    /// The path to each leaf so far, by its state and its members singled out.
    leaves: HashMap<(Vec<u64>, Vec<usize>), Vec<usize>>,
}

impl Walk<'_, '_> {
    /// Visits the children of one node, and returns the depth at which the walk goes on.
    fn visit(&mut self, children: &Children) -> usize {
        let ((states, colours), depth) = (children.best(0), self.path.len());
        let are_leaves = children.table.ties(colours).next().is_none();
        for (child, state) in states.into_iter().enumerate() {
            self.path.push(child);
            self.singled.push(children.families[0].1);
            let resume = if are_leaves {
                self.reach(state)
            } else {
                let below = Children::of(self.refiner, [(state, colours)]);
                self.visit(&below)
            };
            self.path.pop();
            self.singled.pop();
            if resume < depth {
                return resume;
            }
        }
        depth
    }

    /// A leaf that was seen before shows an automorphism. It maps the branch where the two paths
    /// part to one that is finished, so the rest of this branch holds nothing new.
    fn reach(&mut self, state: &[u64]) -> usize {
        if *state < *self.least {
            self.least.copy_from_slice(state);
        }
        match self.leaves.entry((state.to_vec(), self.singled.clone())) {
            Entry::Occupied(seen) => seen.get().iter().zip(&self.path).take_while(|(a, b)| a == b).count(),
            Entry::Vacant(new) => new.insert(self.path.clone()).len(),
        }
    }
}
