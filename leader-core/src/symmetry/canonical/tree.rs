//! Breaks the ties that refinement cannot, by singling out each member of a class in turn.
//!
//! This is the search tree of McKay, "Practical graph isomorphism" (1981). Its shape depends only
//! on the orbit, so its least leaf is canonical.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use super::settle::{Coloured, Refiner};

/// Coloured states: the children of one or more nodes.
#[derive(Default)]
pub struct Children {
    states: Vec<u64>,
    colours: Vec<u32>,
    /// For each parent, which children are its own, and where the member that they single out lies.
    families: Vec<(Range<usize>, usize)>,
}

impl Children {
    /// The settled children of nodes that have a tie.
    pub fn of<'n>(refiner: &mut Refiner, nodes: impl Iterator<Item = (&'n [u64], &'n [u32])>) -> Children {
        let (mut all, mut count) = (Children::default(), 0);
        for (state, colours) in nodes {
            let class = refiner.table.ties(colours).next().unwrap_or_default();
            for chosen in class.clone() {
                all.states.extend(state);
                let rest = |member| u32::from(class.contains(&member) && member != chosen);
                all.colours.extend(colours.iter().enumerate().map(|(member, colour)| colour + rest(member)));
            }
            all.families.push((count..count + class.len(), class.start));
            count += class.len();
        }
        refiner.settle(&mut Coloured { states: &mut all.states, colours: &mut all.colours }, false);
        all
    }

    /// Writes the least leaf below one parent.
    pub fn least_leaf(&self, refiner: &mut Refiner, family: usize, least: &mut [u64]) {
        least.fill(u64::MAX);
        Walk { refiner, least, path: Vec::new(), singled: Vec::new(), leaves: HashMap::new() }
            .visit(self, family);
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
    /// Visits a family, and returns the depth at which the walk goes on.
    fn visit(&mut self, children: &Children, family: usize) -> usize {
        let (table, depth) = (self.refiner.table, self.path.len());
        let (ref own, place) = children.families[family];
        let state = |child| &children.states[child * table.words..][..table.words];
        let colours = |child| &children.colours[child * table.members..][..table.members];
        // Colours depend only on the orbit too, so the children that split best stand for all.
        let best = own.clone().map(colours).max().unwrap_or_default();
        let are_leaves = table.ties(best).next().is_none();
        for child in own.clone().filter(|&child| colours(child) == best) {
            if are_leaves && *state(child) < *self.least {
                self.least.copy_from_slice(state(child));
            }
            if are_leaves && depth == 0 {
                continue;
            }
            self.path.push(child);
            self.singled.push(place);
            let resume = if are_leaves {
                self.reach(state(child))
            } else {
                let below = Children::of(self.refiner, [(state(child), best)].into_iter());
                self.visit(&below, 0)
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
        match self.leaves.entry((state.to_vec(), self.singled.clone())) {
            Entry::Occupied(seen) => seen.get().iter().zip(&self.path).take_while(|(a, b)| a == b).count(),
            Entry::Vacant(new) => new.insert(self.path.clone()).len(),
        }
    }
}
