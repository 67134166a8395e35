//! Replaces some bits of each row by the id of their value: one node of tree compression (Laarman,
//! van de Pol and Weber, 2011).

use std::sync::atomic::Ordering::Relaxed;

use super::Misfit;
use super::interner::{Interner, hash};
use super::layer::Rows;
use super::pieces::Piece;
use crate::Limit;
use crate::containers::ones;

pub const MAX_CACHE: usize = 1 << 14;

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
            9 => $part.$method::<9>($($argument),*),
            10 => $part.$method::<10>($($argument),*),
            _ => $part.$method::<0>($($argument),*),
        }
    };
}

/// One thread's working space for a part.
#[derive(Default)]
pub struct Cache {
    /// An id for each hash, which is checked before it is used.
    guesses: Vec<u32>,
    value: Vec<u64>,
}

/// Some bits of a row. Their id lies in one half of a word of the next row.
pub struct Part {
    /// At most one for each word.
    pub pieces: Vec<Piece>,
    id_word: usize,
    id_shift: u32,
    pub interner: Interner,
}

impl Part {
    pub fn new(position: usize, mut bits: Vec<Piece>) -> Result<Part, Limit> {
        bits.sort_by_key(|piece| piece.word);
        let unite =
            |same: &[Piece]| Piece { mask: same.iter().fold(0, |all, piece| all | piece.mask), ..same[0] };
        let pieces: Vec<Piece> = bits.chunk_by(|a, b| a.word == b.word).map(unite).collect();
        let interner = Interner::new(pieces.len(), (256 / pieces.len()).next_power_of_two())?;
        Ok(Part { pieces, id_word: position / 2, id_shift: position as u32 % 2 * 32, interner })
    }

    /// Sets this part's id in `ids` for the rows that `which` lists.
    pub fn encode(
        &self,
        rows: (&[u64], usize),
        which: &[u32],
        cache: &mut Cache,
        ids: &mut Rows,
    ) -> Result<(), Misfit> {
        if cache.guesses.is_empty() {
            // A guess starts as the id of a value that this thread may read.
            cache.value.resize(self.pieces.len(), 0);
            let first = self.intern(&self.pieces, &rows.0[which[0] as usize * rows.1..], &mut cache.value)?;
            cache.guesses.push(first.1);
        }
        while cache.guesses.len() < (self.interner.capacity() * 8).min(MAX_CACHE) {
            cache.guesses.extend_from_within(..);
        }
        unrolled!(self.look_up(rows, which, cache, ids))
    }

    /// The hash and the id of a row's value.
    #[inline(always)]
    fn intern(&self, pieces: &[Piece], row: &[u64], value: &mut [u64]) -> Result<(u64, u32), Misfit> {
        value.iter_mut().zip(pieces).for_each(|(word, piece)| *word = row[piece.word] & piece.mask);
        let hashed = hash(value.iter().copied());
        Ok((hashed, self.interner.intern(value, hashed)?))
    }

    /// Leaves the wrong guesses to a second loop, so that the first has no branch to mispredict.
    #[inline(never)]
    fn look_up<const WIDTH: usize>(
        &self,
        (rows, row_width): (&[u64], usize),
        which: &[u32],
        cache: &mut Cache,
        ids: &mut Rows,
    ) -> Result<(), Misfit> {
        let in_registers: [Piece; WIDTH] = std::array::from_fn(|at| self.pieces[at]);
        let pieces = if WIDTH == 0 { &self.pieces[..] } else { &in_registers };
        let (width, known, guesses) = (pieces.len(), self.interner.values(), &mut cache.guesses[..]);
        let (id_words, id_width, id_shift) = (&mut ids.words[self.id_word..], ids.width, self.id_shift);
        let mut set_id = |row: usize, id: u32| {
            let word = &mut id_words[row * id_width];
            *word = *word & !(0xffff_ffff << id_shift) | u64::from(id) << id_shift;
        };
        let last = guesses.len() - 1;
        for which in which.chunks(u64::BITS as usize) {
            let mut wrong = 0;
            for &index in which.iter().rev() {
                let row = &rows[index as usize * row_width..][..row_width];
                let value = || pieces.iter().map(|piece| row[piece.word] & piece.mask);
                let id = guesses[hash(value()) as usize & last];
                let guess = known[id as usize * width..][..width].iter().zip(value());
                let difference = guess.fold(0, |bits, (known, word)| bits | (known.load(Relaxed) ^ word));
                wrong = 2 * wrong + u64::from(difference != 0);
                set_id(index as usize, id);
            }
            for index in ones(wrong).map(|at| which[at] as usize) {
                let (hashed, id) =
                    self.intern(pieces, &rows[index * row_width..], &mut cache.value[..width])?;
                guesses[hashed as usize & last] = id;
                set_id(index, id);
            }
        }
        Ok(())
    }

    /// Appends a row for each of `ids`, with this part's bits and no others.
    pub fn begin_rows(&self, ids: &Rows, rows: &mut Rows) {
        let (width, known, mut last) = (self.pieces.len(), self.interner.values(), None);
        for ids in ids.words.chunks_exact(ids.width) {
            let (id, start) = (self.id(ids), rows.words.len());
            if last.replace(id) == Some(id) {
                rows.words.extend_from_within(start - rows.width..);
                continue;
            }
            rows.words.resize(start + rows.width, 0);
            for (piece, word) in self.pieces.iter().zip(&known[id * width..]) {
                rows.words[start + piece.word] = word.load(Relaxed);
            }
        }
    }

    #[inline(always)]
    fn id(&self, ids: &[u64]) -> usize {
        (ids[self.id_word] >> self.id_shift) as u32 as usize
    }

    /// Adds this part's bits to each of `rows`.
    pub fn decode(&self, ids: &Rows, rows: &mut Rows) {
        unrolled!(self.copy_values(ids, rows));
    }

    fn copy_values<const WIDTH: usize>(&self, ids: &Rows, rows: &mut Rows) {
        let in_registers: [Piece; WIDTH] = std::array::from_fn(|at| self.pieces[at]);
        let pieces = if WIDTH == 0 { &self.pieces[..] } else { &in_registers };
        let (width, known) = (pieces.len(), self.interner.values());
        for (ids, row) in ids.words.chunks_exact(ids.width).zip(rows.words.chunks_exact_mut(rows.width)) {
            let id = self.id(ids);
            for (piece, word) in pieces.iter().zip(&known[id * width..][..width]) {
                row[piece.word] |= word.load(Relaxed);
            }
        }
    }
}
