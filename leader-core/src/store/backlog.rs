//! The states that a writer keeps until the store has adapted.

use crate::Limit;
use crate::budget::{Budget, Reservation};

/// So many words are an ordinary buffer, and do not count against the budget.
const FREE_WORDS: usize = 1 << 18;

/// Whole states. One batch may have any number of successors, so they draw on the budget.
#[derive(Default)]
pub struct Backlog {
    words: Vec<u64>,
    reservation: Option<Reservation>,
    /// Some states found no room, so the search cannot be completed.
    overflowed: bool,
}

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && !self.overflowed
    }

    pub fn keep(&mut self, states: &[u64], budget: &Budget) {
        if !self.overflowed && self.make_room(self.words.len() + states.len(), budget).is_ok() {
            self.words.extend_from_slice(states);
        } else {
            *self = Backlog { overflowed: true, ..Backlog::default() };
        }
    }

    /// Every state that it was given, or else an error.
    pub fn states(&self) -> Result<&[u64], Limit> {
        if self.overflowed { Err(Limit::Memory) } else { Ok(&self.words) }
    }

    fn make_room(&mut self, words: usize, budget: &Budget) -> Result<(), Limit> {
        if words <= self.words.capacity() {
            return Ok(());
        }
        let room = words + words / 4;
        let bytes = room.saturating_sub(FREE_WORDS) * size_of::<u64>();
        self.reservation.get_or_insert_with(|| budget.nothing()).resize(bytes as u64)?;
        self.words.try_reserve_exact(room - self.words.len()).map_err(|_| Limit::Memory)
    }
}
