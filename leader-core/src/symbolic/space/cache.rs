//! Recent results of operations on nodes. An entry gives way to any other with the same hash.

use crate::Limit;
use crate::budget::Budget;
use crate::containers::{Buffer, folded_multiply};

const FEWEST_ENTRIES: usize = 1 << 8;
const MOST_ENTRIES: usize = 1 << 24;

/// An operation with its operands. The first word is never zero.
pub(super) type Key = [u32; 4];

pub(super) struct Cache {
    entries: Buffer<(Key, u32)>,
    /// The insertions since it last grew.
    insertions: usize,
    budget: Budget,
}

impl Cache {
    pub fn new(budget: &Budget) -> Result<Cache, Limit> {
        let entries = Buffer::filled(Default::default(), FEWEST_ENTRIES, budget)?;
        Ok(Cache { entries, insertions: 0, budget: budget.clone() })
    }

    #[inline]
    fn slot(&self, key: Key) -> usize {
        let word = |at: usize| u64::from(key[at]) << 32 | u64::from(key[at + 1]);
        let mixed = folded_multiply(word(0) ^ 0x243f_6a88_85a3_08d3, word(2) ^ 0x9e37_79b9_7f4a_7c15);
        folded_multiply(mixed, 0xb7e1_5162_8aed_2a6b) as usize & (self.entries.len() - 1)
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<u32> {
        let (held, result) = self.entries[self.slot(key)];
        (held == key).then_some(result)
    }

    #[inline]
    pub fn insert(&mut self, key: Key, result: u32) {
        self.insertions += 1;
        if self.insertions > self.entries.len() / 2 {
            self.grow();
        }
        let slot = self.slot(key);
        self.entries[slot] = (key, result);
    }

    /// Doubles, unless that would leave the nodes too little of the budget.
    #[cold]
    fn grow(&mut self) {
        self.insertions = 0;
        let entries = 2 * self.entries.len();
        if entries <= MOST_ENTRIES
            && self.budget.reserve((4 * entries * size_of::<(Key, u32)>()) as u64).is_ok()
            && let Ok(larger) = Buffer::filled(Default::default(), entries, &self.budget)
        {
            for &(key, result) in std::mem::replace(&mut self.entries, larger).iter() {
                if key != Key::default() {
                    let slot = self.slot(key);
                    self.entries[slot] = (key, result);
                }
            }
        }
    }
}
