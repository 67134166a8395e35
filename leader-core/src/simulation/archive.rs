//! For each value that a view has had, a state with that value to set out from.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use hashbrown::hash_map::{Entry, HashMap};

use super::trail::Saved;

/// What it adds to a value's wear when a run sets out from it. A run that comes to it adds 1.
const WEAR_OF_A_RUN: u32 = 4;

#[derive(Default)]
pub struct Archive {
    positions: HashMap<u32, u32>,
    cells: Vec<Cell>,
    /// Each cell's position, by a wear that may be out of date.
    queue: BinaryHeap<(Reverse<u32>, u32)>,
}

struct Cell {
    saved: Rc<Saved>,
    /// That of the state, kept here to save a cache miss.
    depth: u64,
    wear: u32,
}

impl Archive {
    /// The most memory that a value takes, with a state of its own and room for tables to grow.
    pub fn bytes_per_value(words: usize) -> usize {
        8 * words + 176
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn states(&self) -> impl Iterator<Item = &Rc<Saved>> {
        self.cells.iter().map(|cell| &cell.saved)
    }

    /// Notes that a run came to a value after `depth` steps, and says whether the value is new.
    /// The state nearest to a start is kept: it has used up less, and gives a shorter trace.
    #[inline]
    pub fn visit(&mut self, value: u32, depth: u64, save: impl FnOnce() -> Rc<Saved>) -> bool {
        match self.positions.entry(value) {
            Entry::Occupied(known) => {
                let cell = &mut self.cells[*known.get() as usize];
                cell.wear = cell.wear.saturating_add(1);
                if depth < cell.depth {
                    (cell.saved, cell.depth) = (save(), depth);
                }
                false
            }
            Entry::Vacant(new) => {
                self.queue.push((Reverse(0), *new.insert(self.cells.len() as u32)));
                self.cells.push(Cell { saved: save(), depth, wear: 0 });
                true
            }
        }
    }

    /// The state of the least worn value, and of those the latest.
    pub fn pick(&mut self) -> Option<Rc<Saved>> {
        loop {
            let mut top = self.queue.peek_mut()?;
            let cell = &mut self.cells[top.1 as usize];
            if top.0 == Reverse(cell.wear) {
                cell.wear = cell.wear.saturating_add(WEAR_OF_A_RUN);
                return Some(cell.saved.clone());
            }
            top.0 = Reverse(cell.wear);
        }
    }
}
