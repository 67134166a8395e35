//! Sorts successors by the process that owns them.

use std::collections::VecDeque;
use std::mem::replace;

use super::epochs::WINDOW;
use super::message::StateBlock;
use crate::budget::{Budget, Reservation};
use crate::containers::folded_multiply;
use crate::explicit::Router;
use crate::kernel::Origin;

/// A thread ends the epoch once it has so many words to send.
const EPOCH_WORDS: usize = 1 << 16;
/// On its way, a state lies in an outbox that has room to grow, and in a buffer at each end of a socket.
const COPIES: usize = 4;
/// The size of the memory of recent states, which should stay in the second-level cache.
const RECENT_WORDS: usize = 1 << 15;

/// One thread's outboxes.
pub struct Outboxes {
    words: usize,
    process: usize,
    /// One for each process, and a last for duplicates. That and this process's own hold only the
    /// latest successors.
    bins: Vec<Vec<u64>>,
    /// The bin of each of the latest successors.
    choices: Vec<usize>,
    /// The origins of those that are kept.
    origins: Vec<Origin>,
    /// Whole states that were sorted before, by hash. Most duplicates come soon after each other.
    recent: Vec<u64>,
    /// Takes a hash to its place among the recent states.
    shift: u32,
    outgoing: usize,
    budget: Budget,
    /// For the states of this epoch, and of the earlier ones that may still be under way.
    reservations: VecDeque<Reservation>,
    /// Some states found no room, so the search cannot be completed.
    pub overflowed: bool,
}

/// The same in every process, and unrelated to the store's.
#[inline(always)]
fn hash(state: &[u64]) -> u64 {
    let mix = |hash, word| folded_multiply(hash ^ word, 0xd6e8_feb8_6659_fd93);
    state.iter().fold(0, mix).wrapping_mul(0xa076_1d64_78bd_642f)
}

/// It takes the hash's high bits, and the memory of recent states takes those below.
#[inline(always)]
fn owner(hash: u64, processes: usize) -> usize {
    (((hash >> 44) * processes as u64) >> 20) as usize
}

#[inline(always)]
fn place(hash: u64, shift: u32) -> usize {
    (hash << 20 >> shift) as usize
}

impl Outboxes {
    pub fn new(words: usize, process: usize, processes: usize, budget: &Budget) -> Outboxes {
        let places = (RECENT_WORDS / words).next_power_of_two().max(2);
        let mut outboxes = Outboxes {
            words,
            process,
            bins: vec![Vec::new(); processes + 1],
            choices: Vec::new(),
            origins: Vec::new(),
            recent: vec![0; places * words],
            shift: u64::BITS - places.ilog2(),
            outgoing: 0,
            budget: budget.clone(),
            reservations: [budget.nothing()].into(),
            overflowed: false,
        };
        outboxes.forget();
        outboxes
    }

    /// Empties the outboxes.
    pub fn blocks(&mut self) -> impl Iterator<Item = (usize, StateBlock)> {
        self.outgoing = 0;
        self.reservations.truncate(WINDOW);
        self.reservations.push_front(self.budget.nothing());
        self.clear_latest();
        let full = self.bins.iter_mut().enumerate().filter(|(_, bin)| !bin.is_empty());
        full.map(|(to, bin)| {
            (to, StateBlock(replace(bin, Vec::with_capacity(bin.len().min(EPOCH_WORDS) / 8 * 9))))
        })
    }

    fn clear_latest(&mut self) {
        let duplicates = self.bins.len() - 1;
        self.bins[self.process].clear();
        self.bins[duplicates].clear();
    }

    /// Has no branch to mispredict, and is inlined so that a constant width unrolls its loops.
    #[inline(always)]
    fn sort(&mut self, words: usize, states: &[u64], origins: &[Origin]) -> usize {
        let (bins, recent, own) = (&mut self.bins[..], &mut self.recent[..], &mut self.origins[..]);
        let (process, processes, shift, mut kept) = (self.process, bins.len() - 1, self.shift, 0);
        // In one loop, each write to a bin would wait for the look at the recent states before it.
        for (state, bin) in states.chunks_exact(words).zip(&mut self.choices) {
            let hash = hash(state);
            let before = &mut recent[place(hash, shift) * words..][..words];
            let is_new = before.iter().zip(state).fold(0, |bits, (old, new)| bits | (old ^ new)) != 0;
            before.copy_from_slice(state);
            *bin = std::hint::select_unpredictable(is_new, owner(hash, processes), processes);
        }
        for ((state, &origin), &bin) in states.chunks_exact(words).zip(origins).zip(&self.choices) {
            bins[bin].extend_from_slice(state);
            own[kept] = origin;
            kept += usize::from(bin == process);
        }
        kept
    }
}

impl Router for Outboxes {
    fn keep_own<'s>(&'s mut self, states: &'s [u64], origins: &'s [Origin]) -> (&'s [u64], &'s [Origin]) {
        self.clear_latest();
        self.overflowed |= self.reservations[0].resize((COPIES * 8 * self.outgoing) as u64).is_err();
        if self.overflowed {
            return (&[], &[]);
        }
        self.origins.resize(self.origins.len().max(origins.len()), Origin::default());
        self.choices.resize(self.origins.len(), 0);
        let kept = match self.words {
            1 => self.sort(1, states, origins),
            2 => self.sort(2, states, origins),
            3 => self.sort(3, states, origins),
            4 => self.sort(4, states, origins),
            words => self.sort(words, states, origins),
        };
        let own = &self.bins[self.process];
        self.outgoing += states.len() - own.len() - self.bins[self.bins.len() - 1].len();
        (own, &self.origins[..kept])
    }

    fn is_full(&self) -> bool {
        self.outgoing >= EPOCH_WORDS || self.overflowed
    }

    fn forget(&mut self) {
        // A place is blank if its state belongs in another. Zeros belong in the first.
        self.recent.fill(0);
        while place(hash(&self.recent[..self.words]), self.shift) == 0 {
            self.recent[0] += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_state_reaches_its_owner_with_its_origin() {
        let mut random = fastrand::Rng::with_seed(1);
        for (words, processes) in [(1, 2), (2, 3), (3, 1), (4, 4), (7, 5), (RECENT_WORDS + 1, 2)] {
            let count = (50_000 / words).max(8);
            let mut states = vec![0; count * words];
            states.chunks_mut(words).skip(1).for_each(|state| state[words / 2] = random.u64(..count as u64));
            let origins: Vec<Origin> = (0..count as u64).map(Origin).collect();
            let mut outboxes = Outboxes::new(words, 0, processes, &Budget::of_bytes(u64::MAX));
            let (own, kept) = outboxes.keep_own(&states, &origins);
            assert!(
                own.chunks(words).eq(kept.iter().map(|kept| &states[kept.0 as usize * words..][..words]))
            );

            let blocks: Vec<_> =
                [(0, StateBlock(own.to_vec()))].into_iter().chain(outboxes.blocks()).collect();
            let sorted =
                blocks.iter().flat_map(|(to, block)| block.0.chunks(words).map(|state| (*to, state)));
            let expected = states.chunks(words).map(|state| (owner(hash(state), processes), state));
            assert!(sorted.clone().collect::<BTreeSet<_>>() == expected.collect());
            assert!(words > 7 || sorted.count() < count * 9 / 10, "duplicates are dropped");
        }
    }

    #[test]
    fn states_that_differ_in_a_few_bits_are_spread_evenly() {
        for (processes, shift) in (2..6).flat_map(|processes| [0, 13, 32, 50].map(|shift| (processes, shift)))
        {
            let mut shares = vec![0; processes];
            (0..1 << 14).for_each(|bits: u64| shares[owner(hash(&[7, bits << shift]), processes)] += 1);
            assert!(shares.iter().all(|share| share * processes < (1 << 14) * 11 / 10), "{shares:?}");
        }
    }
}
