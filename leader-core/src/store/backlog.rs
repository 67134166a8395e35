//! The states that a writer keeps until the store has adapted.

use crate::budget::{Budget, Reservation};

/// So many words are an ordinary buffer, and do not count against the budget.
pub const FREE_WORDS: usize = 1 << 16;
/// The backlogs together take at most one part in so many of the budget.
const SHARE: u64 = 32;

/// Whole states. One batch may have any number of successors, so some may have to be turned away.
#[derive(Default)]
pub struct Backlog {
    pub words: Vec<u64>,
    reservation: Option<Reservation>,
}

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Keeps `states` if there is room, as there always is for the first, and says whether it did.
    pub fn keep(&mut self, states: &[u64], budget: &Budget, writers: usize) -> bool {
        let fits = self.is_empty() || self.make_room(self.words.len() + states.len(), budget, writers);
        if fits {
            self.words.extend_from_slice(states);
        }
        fits
    }

    fn make_room(&mut self, words: usize, budget: &Budget, writers: usize) -> bool {
        let room = words + words / 4;
        let bytes = (room.saturating_sub(FREE_WORDS) * size_of::<u64>()) as u64;
        words <= self.words.capacity()
            || bytes <= budget.limit() / SHARE / writers as u64
                && self.reservation.get_or_insert_with(|| budget.nothing()).resize(bytes).is_ok()
                && self.words.try_reserve_exact(room - self.words.len()).is_ok()
    }
}
