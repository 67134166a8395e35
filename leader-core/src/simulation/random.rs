//! Every random choice of a simulation, as a function of a seed.
//!
//! A walker takes the step that draws the highest ticket. A ticket is a hash of the step, so the
//! choice does not depend on the order in which a kernel makes successors.

use std::hash::{BuildHasher, RandomState};

use crate::kernel::Origin;

/// The steps in the shortest round, which can be doubled so many times.
const SHORTEST: u64 = 64;
const DOUBLINGS: u32 = 10;
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

pub const TICKET_BITS: u32 = 48;

/// A seed of 32 bits, which is short to type and exact in any reader of JSON.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}

/// Round 0 has `seed` itself. A later one has 32 bits, of which the lowest count the rounds.
pub fn round_seed(seed: u64, round: u64) -> u64 {
    let counter = (1 << DOUBLINGS) - 1;
    if round == 0 { seed } else { (draw(!seed, round) >> 32 & !counter) | (round & counter) }
}

/// The output at `position` of the SplitMix64 generator (Steele, Lea and Flood, 2014).
fn draw(seed: u64, position: u64) -> u64 {
    let mut bits = seed.wrapping_add(position.wrapping_add(1).wrapping_mul(GOLDEN));
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// The choices of one batch of walkers.
pub struct Round {
    seed: u64,
    /// The steps that each walker takes.
    pub length: u64,
    /// For each rule, the times that its tickets are halved.
    handicaps: Vec<u8>,
}

impl Round {
    pub fn new(seed: u64, rules: usize, length: Option<u64>) -> Round {
        // A round of twice the length comes half as often, and first comes twice as late, so every
        // scale of depth gets equal time from the outset (after Luby, Sinclair and Zuckerman, 1993).
        let length = length.unwrap_or(SHORTEST << seed.trailing_ones().min(DOUBLINGS));
        // Even odds keep a walk near the start, as one rule undoes another. So most rounds hold
        // some rules back, as in swarm testing (Groce and others, 2012).
        let (bias, severity) = (draw(seed, 1), draw(seed, 2) % 4);
        let handicap = |rule| (draw(bias, rule) % 2 * severity * severity) as u8;
        Round { seed: draw(seed, 3), length, handicaps: (0..rules as u64).map(handicap).collect() }
    }

    /// The ticket of a start state for the walker in `lane`.
    pub fn start_ticket(&self, lane: usize, origin: Origin) -> u64 {
        draw(draw(!self.seed, lane as u64), origin.0) | 1
    }

    /// The tickets at one step of the round. None is 0.
    pub fn tickets(&self, step: u64) -> impl Fn(Origin) -> u64 {
        let salt = draw(self.seed, step);
        let handicaps = self.handicaps.as_slice();
        move |origin| {
            // Only the high bits are kept, and those are well mixed after two multiplications.
            let bits = (origin.0 ^ salt).wrapping_mul(GOLDEN);
            let bits = (bits ^ bits >> 32).wrapping_mul(GOLDEN) >> (u64::BITS - TICKET_BITS);
            bits >> handicaps[origin.rule() as usize] | 1
        }
    }
}
