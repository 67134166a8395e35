//! Chooses how to cut states into parts.

use std::ops::Range;

const MAX_PARTS: usize = 64;
const PART_WORDS: usize = 8;

/// The bits of each part, layer by layer. A layer's ids, two to a word, are the next one's row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan(pub Vec<Vec<Range<usize>>>);

impl Plan {
    /// A plan with one more layer, and so with shorter keys.
    pub fn tightened(&self, words: usize) -> Plan {
        let fields = self.0.last().map_or(2 * words, Vec::len);
        let least = if self.0.is_empty() { words.clamp(2, 4) } else { 2 };
        let parts = fields.div_ceil(2 * PART_WORDS).clamp(least, MAX_PARTS);
        let unit = if fields >= 4 * parts { 64 } else { 32 };
        let units = (fields * 32).div_ceil(unit);
        let cut = |part: usize| part * units / parts * unit;
        let mut plan = self.clone();
        plan.0.push((0..parts).map(|part| cut(part)..cut(part + 1)).collect());
        plan
    }
}
