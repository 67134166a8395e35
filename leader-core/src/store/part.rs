//! Replaces some bits of each row by the id of their value: one node of tree compression (Laarman,
//! van de Pol and Weber, 2011).

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::Misfit;
use super::interner::{Interner, hash};
use crate::Limit;
use crate::kernel::Origin;

const FIRST_CAPACITY: usize = 16;
const MAX_CACHE: usize = 1 << 16;

/// Calls a method whose first argument is a width, with a constant for the usual ones, so that
/// its loops over words are unrolled.
macro_rules! unrolled {
    ($part:ident.$method:ident($($argument:expr),*)) => {
        match $part.masks.len() {
            1 => $part.$method(1, $($argument),*),
            2 => $part.$method(2, $($argument),*),
            3 => $part.$method(3, $($argument),*),
            4 => $part.$method(4, $($argument),*),
            5 => $part.$method(5, $($argument),*),
            6 => $part.$method(6, $($argument),*),
            7 => $part.$method(7, $($argument),*),
            8 => $part.$method(8, $($argument),*),
            width => $part.$method(width, $($argument),*),
        }
    };
}

/// Rows of words, one after another.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    pub width: usize,
    pub words: Vec<u64>,
}

/// A batch on its way through one layer of parts.
pub struct Pass<'a> {
    pub rows: &'a [u64],
    pub width: usize,
    /// Each row's parent among `parents`. If given, `ids` starts with the parents' ids.
    pub origins: Option<&'a [Origin]>,
    pub parents: &'a [u64],
    pub ids: &'a mut Rows,
    /// Room for one entry a row.
    pub changed: &'a mut [u32],
}

/// One thread's recent ids for a part, by hash. An entry is one more than an id, or else zero.
#[derive(Default)]
pub struct Cache {
    entries: Vec<u32>,
    value: Vec<u64>,
}

/// A stretch of bits in a row. Its id lies in one half of a word of the next row.
pub struct Part {
    first: usize,
    masks: Vec<u64>,
    id_word: usize,
    id_shift: u32,
    pub interner: Interner,
}

impl Part {
    pub fn new(position: usize, bits: &Range<usize>) -> Result<Part, Limit> {
        let mut masks = vec![u64::MAX; bits.end.div_ceil(64) - bits.start / 64];
        let last = masks.len() - 1;
        masks[0] &= u64::MAX << (bits.start % 64);
        masks[last] &= u64::MAX >> (bits.end.wrapping_neg() % 64);
        let interner = Interner::new(masks.len(), FIRST_CAPACITY)?;
        let (id_word, id_shift) = (position / 2, position as u32 % 2 * 32);
        Ok(Part { first: bits.start / 64, masks, id_word, id_shift, interner })
    }

    pub fn width(&self) -> usize {
        self.masks.len()
    }

    /// Sets this part's id in each row of `pass.ids`.
    pub fn encode(&self, pass: &mut Pass<'_>, cache: &mut Cache) -> Result<(), Misfit> {
        let entries = (self.interner.capacity() * 4).min(MAX_CACHE);
        if cache.entries.len() != entries {
            *cache = Cache { entries: vec![0; entries], value: vec![0; self.width()] };
        }
        let changed = unrolled!(self.list_changed(pass));
        unrolled!(self.look_up(pass, changed, cache))
    }

    /// Lists the rows that differ here from their parents, with no branch to mispredict.
    #[inline(always)]
    fn list_changed(&self, width: usize, pass: &mut Pass<'_>) -> usize {
        let Some(origins) = pass.origins else {
            pass.changed.iter_mut().zip(0..).for_each(|(entry, index)| *entry = index);
            return pass.changed.len();
        };
        let (masks, mut count) = (&self.masks[..width], 0);
        for (index, origin) in origins.iter().enumerate() {
            let row = &pass.rows[index * pass.width + self.first..][..width];
            let parent = &pass.parents[origin.lane() * pass.width + self.first..][..width];
            let (mut difference, mut word) = (0, 0);
            while word < width {
                difference |= (row[word] ^ parent[word]) & masks[word];
                word += 1;
            }
            pass.changed[count] = index as u32;
            count += usize::from(difference != 0);
        }
        count
    }

    #[inline(always)]
    fn look_up(
        &self,
        width: usize,
        pass: &mut Pass<'_>,
        count: usize,
        cache: &mut Cache,
    ) -> Result<(), Misfit> {
        let (masks, values) = (&self.masks[..width], self.interner.values());
        let last_entry = cache.entries.len() - 1;
        for &index in &pass.changed[..count] {
            let row = &pass.rows[index as usize * pass.width + self.first..][..width];
            let value = || row.iter().zip(masks).map(|(word, mask)| word & mask);
            let entry = &mut cache.entries[hash(value()) as usize & last_entry];
            let differs = |id: usize| {
                let known = values[id * width..][..width].iter().zip(value());
                known.fold(0, |bits, (known, word)| bits | (known.load(Relaxed) ^ word)) != 0
            };
            if *entry == 0 || differs(*entry as usize - 1) {
                cache.value.iter_mut().zip(value()).for_each(|(cell, word)| *cell = word);
                *entry = self.interner.intern(&cache.value)? + 1;
            }
            let word = &mut pass.ids.words[index as usize * pass.ids.width + self.id_word];
            *word = *word & !(0xffff_ffff << self.id_shift) | u64::from(*entry - 1) << self.id_shift;
        }
        Ok(())
    }

    /// Adds this part's bits to each of `rows`.
    pub fn decode(&self, ids: &Rows, rows: &mut Rows) {
        unrolled!(self.copy_values(ids, rows));
    }

    #[inline(always)]
    fn copy_values(&self, width: usize, ids: &Rows, rows: &mut Rows) {
        let values = self.interner.values();
        for (ids, row) in ids.words.chunks_exact(ids.width).zip(rows.words.chunks_exact_mut(rows.width)) {
            let id = (ids[self.id_word] >> self.id_shift) as u32 as usize;
            for (word, known) in row[self.first..][..width].iter_mut().zip(&values[id * width..][..width]) {
                *word |= known.load(Relaxed);
            }
        }
    }
}
