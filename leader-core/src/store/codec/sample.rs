//! What a sample of states says about a way to cut them.

use std::cell::RefCell;

use super::interner::hash;
use super::pieces::Piece;
use super::plan::Plan;

/// Some of a model's states.
pub struct Sample {
    words: usize,
    states: Vec<u64>,
    /// The bits of each word that vary.
    pub(super) live: Vec<u64>,
    /// Room to count fingerprints: each with how often it came.
    tally: RefCell<Vec<(u32, u32)>>,
}

/// Some pieces of the state, as a candidate for a part.
#[derive(Clone)]
pub(super) struct Group {
    pub pieces: Vec<Piece>,
    /// A hash of its value in each state of the sample. The hashes of disjoint groups add up.
    hashes: Vec<u32>,
    /// An estimate of how many values it has.
    values: f64,
}

impl Group {
    /// The bits that its id takes.
    pub fn bits(&self) -> f64 {
        self.values.log2()
    }

    /// What it costs as a part, in bits of key: its id, a look-up, reading its words (a wider part
    /// also changes more often), and holding its values. The weights come from benchmarks.
    pub fn cost(&self) -> f64 {
        self.cost_at(self.pieces.chunk_by(|a, b| a.word == b.word).count())
    }

    /// What it costs in a second layer, where a value is only a few ids.
    pub fn narrow_cost(&self) -> f64 {
        self.cost_at(2)
    }

    fn cost_at(&self, words: usize) -> f64 {
        let reading = if self.values > 1.0 { (words.min(32) as f64).powi(2) / 32.0 } else { 0.0 };
        let holding = (self.values * (words + 2) as f64).sqrt() / 2.0;
        self.bits() + 2.0 + reading + holding
    }
}

impl Sample {
    pub fn new(words: usize, states: Vec<u64>) -> Sample {
        let mut live = vec![0; words];
        for state in states.chunks_exact(words) {
            live.iter_mut().zip(state).zip(&states).for_each(|((live, word), first)| *live |= word ^ first);
        }
        let tally = vec![(0, 0); (4 * states.len() / words).next_power_of_two()].into();
        Sample { words, states, live, tally }
    }

    /// The cost of the parts in all layers.
    pub fn cost(&self, plan: &Plan) -> f64 {
        plan.covered().into_iter().map(|pieces| self.group(pieces).cost()).sum()
    }

    pub(super) fn group(&self, pieces: Vec<Piece>) -> Group {
        let mut hashes = vec![0u32; self.states.len() / self.words];
        for &Piece { word, mask } in pieces.iter().filter(|piece| piece.mask & self.live[piece.word] != 0) {
            for (sum, state) in hashes.iter_mut().zip(self.states.chunks_exact(self.words)) {
                let value = [state[word] & mask, (word as u64) << 8 | u64::from(mask.trailing_zeros())];
                *sum = sum.wrapping_add(hash(value.into_iter()) as u32);
            }
        }
        Group { pieces, values: self.estimate(&hashes), hashes }
    }

    pub(super) fn join(&self, left: &Group, right: &Group) -> Group {
        let hashes: Vec<u32> =
            left.hashes.iter().zip(&right.hashes).map(|(a, b)| a.wrapping_add(*b)).collect();
        Group { pieces: [&left.pieces[..], &right.pieces].concat(), values: self.estimate(&hashes), hashes }
    }

    /// How many distinct values the population has, judged by how many came just once or twice
    /// (Chao's estimator).
    fn estimate(&self, hashes: &[u32]) -> f64 {
        let mut tally = self.tally.borrow_mut();
        tally.fill((0, 0));
        let last = tally.len() - 1;
        let mut at_least = [0u32; 4];
        for &hash in hashes {
            let mut slot = hash as usize & last;
            while (tally[slot].1 != 0) & (tally[slot].0 != hash) {
                slot = (slot + 1) & last;
            }
            at_least[tally[slot].1.min(3) as usize] += 1;
            tally[slot] = (hash, tally[slot].1 + 1);
        }
        let [seen, again, thrice, _] = at_least.map(f64::from);
        let (once, twice) = (seen - again, again - thrice);
        (seen + once * (once - 1.0) / (2.0 * (twice + 1.0))).max(1.0)
    }
}
