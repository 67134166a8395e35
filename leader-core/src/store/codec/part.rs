//! Replaces some bits of each row by the id of their value: one node of tree compression (Laarman,
//! van de Pol and Weber, 2011).

use std::sync::atomic::Ordering::Relaxed;

use super::Misfit;
use super::gather::Gather;
use super::interner::{Interner, hash};
use super::layer::Rows;
use super::pieces::Piece;
use crate::Limit;
use crate::containers::ones;

/// So many cache entries for each value make it rare for two to share one.
const ENTRIES_PER_VALUE: usize = 8;

/// Calls a method with the part's width as a constant, so that its loops over words are unrolled.
/// Zero stands for any greater width.
macro_rules! unrolled {
    ($part:ident.$method:ident($($argument:expr),*)) => {
        match $part.pieces.len() {
            1 => $part.$method::<1>($($argument),*),
            2 => $part.$method::<2>($($argument),*),
            3 => $part.$method::<3>($($argument),*),
            4 => $part.$method::<4>($($argument),*),
            5 => $part.$method::<5>($($argument),*),
            6 => $part.$method::<6>($($argument),*),
            7 => $part.$method::<7>($($argument),*),
            8 => $part.$method::<8>($($argument),*),
            _ => $part.$method::<0>($($argument),*),
        }
    };
}

/// One thread's latest values of a part, by hash. An entry is a value's words and then its code.
#[derive(Default)]
pub struct Cache {
    entries: Vec<u64>,
    /// There are two to this power.
    bits: u32,
}

/// Some bits of a row. Their id lies in one half of a word of the next row.
pub struct Part {
    /// At most one for each word.
    pub pieces: Vec<Piece>,
    /// That half.
    id: Piece,
    pub interner: Interner,
}

/// Some of a batch of rows.
#[derive(Clone, Copy)]
pub struct Chosen<'a> {
    pub rows: &'a [u64],
    pub width: usize,
    pub which: &'a [u32],
}

/// Where ids go: into rows of ids, or straight into keys if there is a gather for such rows. A *code* is
/// an id's bits as they lie there.
pub struct Codes<'a> {
    pub rows: &'a mut Rows,
    pub gather: Option<&'a Gather>,
}

/// Where a value lies in a cache with so many bits. It is quicker and weaker than the interner's hash.
#[inline(always)]
fn place(value: impl Iterator<Item = u64>, bits: u32) -> usize {
    let mixed =
        value.fold(0, |sum: u64, word| (sum.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (mixed >> 1 >> (63 - bits)) as usize
}

impl Part {
    pub fn new(position: usize, mut bits: Vec<Piece>) -> Result<Part, Limit> {
        bits.sort_by_key(|piece| piece.word);
        let unite =
            |same: &[Piece]| Piece { mask: same.iter().fold(0, |all, piece| all | piece.mask), ..same[0] };
        let pieces: Vec<Piece> = bits.chunk_by(|a, b| a.word == b.word).map(unite).collect();
        let interner = Interner::new(pieces.len(), (256 / pieces.len()).next_power_of_two())?;
        let id = Piece { word: position / 2, mask: u64::from(u32::MAX) << (position % 2 * 32) };
        Ok(Part { pieces, id, interner })
    }

    /// Sets this part's code in `codes` for the chosen rows. The cache may take so many words.
    pub fn encode(&self, chosen: Chosen, cache: &mut Cache, room: usize, codes: Codes) -> Result<(), Misfit> {
        let stride = self.pieces.len() + 1;
        let bits = (self.interner.len() * ENTRIES_PER_VALUE).min(room / stride).max(1).ilog2();
        if cache.entries.is_empty() || bits > cache.bits {
            // Every entry must be true, wherever it lies.
            let mut entry = vec![0; stride];
            let row = &chosen.rows[chosen.which[0] as usize * chosen.width..];
            self.intern(&self.pieces, row, codes.gather, &mut entry)?;
            *cache = Cache { entries: entry.repeat(1 << bits), bits };
        }
        unrolled!(self.look_up(chosen, cache, codes)).inspect_err(|_| cache.entries.clear())
    }

    /// Makes an entry for a row's value. After an error, it is no true one.
    #[inline(always)]
    fn intern(
        &self,
        pieces: &[Piece],
        row: &[u64],
        gather: Option<&Gather>,
        entry: &mut [u64],
    ) -> Result<(), Misfit> {
        let (value, code) = entry.split_at_mut(pieces.len());
        value.iter_mut().zip(pieces).for_each(|(word, piece)| *word = row[piece.word] & piece.mask);
        let id = u64::from(self.interner.intern(value, hash(value.iter().copied()))?);
        let id = id << self.id.mask.trailing_zeros();
        code[0] = gather.map_or(Ok(id), |gather| gather.encode_piece(self.id, id))?;
        Ok(())
    }

    /// Leaves the cache's misses to a second loop, so that the first has no branch to mispredict.
    #[inline(never)]
    fn look_up<const WIDTH: usize>(
        &self,
        chosen: Chosen,
        cache: &mut Cache,
        codes: Codes,
    ) -> Result<(), Misfit> {
        let in_registers: [Piece; WIDTH] = std::array::from_fn(|at| self.pieces[at]);
        let pieces = if WIDTH == 0 { &self.pieces[..] } else { &in_registers };
        let (width, bits, gather) = (pieces.len(), cache.bits, codes.gather);
        let field = gather.map_or(self.id, |gather| Piece { word: 0, mask: gather.key_bits_of(self.id) });
        let (code_width, codes) = (codes.rows.width, &mut codes.rows.words[field.word..]);
        let mut set = |index: usize, code: u64| {
            codes[index * code_width] = codes[index * code_width] & !field.mask | code
        };
        let value = |index: usize| {
            pieces.iter().map(move |piece| chosen.rows[index * chosen.width + piece.word] & piece.mask)
        };
        for which in chosen.which.chunks(u64::BITS as usize) {
            let (mut missed, entries) = (0, &cache.entries[..]);
            for index in which.iter().rev().map(|&index| index as usize) {
                let entry = &entries[place(value(index), bits) * (width + 1)..][..=width];
                let difference =
                    entry.iter().zip(value(index)).fold(0, |bits, (old, new)| bits | (old ^ new));
                missed = 2 * missed + u64::from(difference != 0);
                set(index, entry[width]);
            }
            for index in ones(missed).map(|at| which[at] as usize) {
                let entry = &mut cache.entries[place(value(index), bits) * (width + 1)..][..=width];
                self.intern(pieces, &chosen.rows[index * chosen.width..], gather, entry)?;
                set(index, entry[width]);
            }
        }
        Ok(())
    }

    /// This part's id in each of some rows of ids.
    #[inline(always)]
    fn ids<'r>(&self, ids: &'r Rows) -> impl Iterator<Item = u32> + use<'r> {
        let (word, shift) = (self.id.word, self.id.mask.trailing_zeros());
        ids.words.chunks_exact(ids.width).map(move |ids| (ids[word] >> shift) as u32)
    }

    /// Sets this part's bits in each of `rows`.
    pub fn decode(&self, ids: &Rows, rows: &mut Rows) {
        unrolled!(self.copy_values(ids, rows));
    }

    /// Like `decode`, but passes over the rows that are known to have their value, as `held` says.
    pub fn decode_changed(&self, ids: &Rows, rows: &mut Rows, held: &mut [Option<u32>]) {
        for ((id, row), held) in self.ids(ids).zip(rows.words.chunks_exact_mut(rows.width)).zip(held) {
            if held.replace(id) != Some(id) {
                self.copy_value(&self.pieces, id, row);
            }
        }
    }

    fn copy_values<const WIDTH: usize>(&self, ids: &Rows, rows: &mut Rows) {
        let in_registers: [Piece; WIDTH] = std::array::from_fn(|at| self.pieces[at]);
        let pieces = if WIDTH == 0 { &self.pieces[..] } else { &in_registers };
        for (id, row) in self.ids(ids).zip(rows.words.chunks_exact_mut(rows.width)) {
            self.copy_value(pieces, id, row);
        }
    }

    #[inline(always)]
    fn copy_value(&self, pieces: &[Piece], id: u32, row: &mut [u64]) {
        let value = &self.interner.values()[id as usize * pieces.len()..][..pieces.len()];
        for (piece, word) in pieces.iter().zip(value) {
            row[piece.word] = row[piece.word] & !piece.mask | word.load(Relaxed);
        }
    }
}
