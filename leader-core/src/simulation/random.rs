//! Every random choice of a simulation, as a function of a seed.
//!
//! A walker takes the step that draws the lowest ticket. A ticket is a hash of the run's seed and
//! the step, so the choice depends neither on the lane nor on the order in which a kernel makes
//! successors, and a run can be made again from its first state and its seed.

use std::hash::{BuildHasher, RandomState};

use crate::kernel::{LANES, Origin};

pub const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
/// The bit of a run's seed that has it favour the rules that are rarely enabled.
pub const FAVOURS_RARE: u64 = 4;
/// The most times that a ticket is doubled because its rule is often enabled.
const MOST_DAMPING: u32 = 6;
/// The most times that the length of a round is doubled.
const MOST_DOUBLINGS: u64 = 7;

/// A seed of 32 bits, which is short to type and exact in any reader of JSON.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}

/// Round 0 has `seed` itself. A later one has 32 random bits, and above them its [`doublings`].
///
/// A round of twice the length comes half as often, and first comes twice as late, so every length
/// gets equal time from the outset (after Luby, Sinclair and Zuckerman, 1993).
pub fn round_seed(seed: u64, round: u64) -> u64 {
    let doublings = u64::from(round.trailing_ones()).min(MOST_DOUBLINGS);
    if round == 0 { seed } else { doublings << 32 | draw(!seed, round) >> 32 }
}

/// How many times the length of the round with this seed is doubled.
pub fn doublings(seed: u64) -> u32 {
    if seed >> 32 <= MOST_DOUBLINGS { (seed >> 32) as u32 } else { 0 }
}

/// The output at `position` of the SplitMix64 generator (Steele, Lea and Flood, 2014).
pub fn draw(seed: u64, position: u64) -> u64 {
    let mut bits = seed.wrapping_add(position.wrapping_add(1).wrapping_mul(GOLDEN));
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// The draws of one seed, in turn.
pub struct Random {
    seed: u64,
    position: u64,
}

impl Random {
    pub fn new(seed: u64) -> Random {
        Random { seed: draw(seed, 0), position: 0 }
    }

    pub fn bits(&mut self) -> u64 {
        self.position += 1;
        draw(self.seed, self.position)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> u64::BITS) as usize
    }
}

/// For each rule, the times that its tickets are doubled in a run that favours rare rules.
pub fn damping(firings: &[u64]) -> Vec<u8> {
    let scale = |count: &u64| count.checked_ilog2().unwrap_or(0);
    let undamped = firings.iter().map(scale).max().unwrap_or(0).saturating_sub(MOST_DAMPING);
    firings.iter().map(|count| scale(count).saturating_sub(undamped) as u8).collect()
}

/// The odds of one run at one of its steps.
#[derive(Clone, Copy)]
pub struct Odds {
    salt: u64,
    /// Decides which rules are held back.
    bias: u32,
    /// The times that their tickets are doubled.
    severity: u8,
    /// All ones if the run favours rare rules.
    damped: u8,
}

impl Odds {
    /// Even odds keep a walk near its start, as one rule undoes another. So most runs hold some
    /// rules back, as in swarm testing (Groce and others, 2012).
    pub fn new(seed: u64) -> Odds {
        let damped = if seed & FAVOURS_RARE == 0 { 0 } else { u8::MAX };
        Odds { salt: seed, bias: (seed >> 32) as u32 | 1, severity: (seed % 4).pow(2) as u8, damped }
    }

    pub fn advance(&mut self) {
        self.salt = draw(self.salt, 0);
    }

    /// A number below 2^63, so ties are too rare to meet. `damping` is that of the step's rule.
    #[inline]
    pub fn ticket(&self, origin: Origin, damping: u8) -> u64 {
        // Only the high bits are kept, and those are well mixed after two multiplications.
        let bits = ((origin.0 / LANES as u64) ^ self.salt).wrapping_mul(GOLDEN);
        let bits = (bits ^ bits >> 32).wrapping_mul(GOLDEN) >> 16;
        let rule = (u64::from(origin.rule() + 1).wrapping_mul(GOLDEN) >> 32) as u32;
        let held_back = (rule.wrapping_mul(self.bias) >> 31) as u8 * self.severity;
        bits << (held_back + (damping & self.damped))
    }
}
