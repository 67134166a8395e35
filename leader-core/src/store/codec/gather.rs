//! The last step from a state to its key: keep only the bits that have ever varied.

use super::Misfit;
use super::bits::{Shuffle, Shuffling, dispatch};
use super::pieces::Piece;
use crate::store::{KEY_BITS, Key};

/// Maps rows of words to keys. A key's bit says whether a live bit differs from the base row's, so
/// keys stay valid when more bits come alive.
#[derive(Clone, Debug, Default)]
pub struct Gather {
    /// The first row seen; empty until then.
    base: Vec<u64>,
    /// The bits of each word that have varied.
    live: Vec<u64>,
    /// At least one for each word.
    groups: Vec<Group>,
    bits: u32,
}

/// Some bits of one word, which lie side by side in the key from bit `shift`.
#[derive(Clone, Copy, Debug)]
struct Group {
    word: usize,
    mask: u64,
    shift: u32,
}

/// More bits vary than a key can hold.
#[derive(Debug)]
pub struct Overflow;

impl Gather {
    pub fn bits(&self) -> u32 {
        self.bits
    }

    pub fn width(&self) -> usize {
        self.base.len()
    }

    /// How many more groups it has than [`Gather::compacted`] would.
    pub fn fragments(&self) -> usize {
        self.groups.len() - self.base.len()
    }

    /// An equivalent with one group for each word: faster, but with other keys.
    pub fn compacted(&self) -> Gather {
        let mut compact = Gather { groups: Vec::new(), bits: 0, ..self.clone() };
        self.live.iter().enumerate().for_each(|(word, &mask)| compact.push(word, mask));
        compact
    }

    fn push(&mut self, word: usize, mask: u64) {
        self.groups.push(Group { word, mask, shift: self.bits });
        self.bits += mask.count_ones();
    }

    /// Brings to life the bits that `rows` need.
    pub fn admit(&mut self, rows: &[u64], width: usize) -> Result<(), Overflow> {
        if self.base.is_empty() {
            *self = Gather { base: rows[..width].to_vec(), live: vec![0; width], ..Gather::default() }
                .compacted();
        }
        for word in 0..width {
            let varied =
                rows[word..].iter().step_by(width).fold(0, |bits, row| bits | (row ^ self.base[word]));
            let mask = varied & !self.live[word];
            if self.bits + mask.count_ones() > KEY_BITS {
                return Err(Overflow);
            } else if mask != 0 {
                self.live[word] |= mask;
                self.push(word, mask);
            }
        }
        Ok(())
    }

    /// Writes the key of each of `rows`.
    pub fn encode(&self, rows: &[u64], keys: &mut [Key]) -> Result<(), Misfit> {
        keys.fill(0);
        let fits = !self.base.is_empty() && dispatch(Encode { gather: self, rows, keys }) == 0;
        if fits { Ok(()) } else { Err(Misfit::NewBits) }
    }

    /// The bits of a key that stand for a piece of a row.
    pub fn key_bits_of(&self, piece: Piece) -> Key {
        dispatch(EncodeWord { gather: self, word: piece.word, difference: piece.mask })
    }

    /// What those bits are if the piece has this value.
    #[inline]
    pub fn encode_piece(&self, Piece { word, mask }: Piece, value: u64) -> Result<Key, Misfit> {
        let difference = self.base.get(word).map(|base| (value ^ base) & mask);
        let difference = difference.filter(|bits| bits & !self.live[word] == 0).ok_or(Misfit::NewBits)?;
        Ok(dispatch(EncodeWord { gather: self, word, difference }))
    }

    /// Replaces `rows` by those of `keys`.
    pub fn decode(&self, keys: &[Key], rows: &mut Vec<u64>) {
        rows.clear();
        rows.resize(keys.len() * self.base.len(), 0);
        dispatch(Decode { gather: self, keys, rows });
    }
}

struct Encode<'a> {
    gather: &'a Gather,
    rows: &'a [u64],
    keys: &'a mut [Key],
}

impl Shuffling for Encode<'_> {
    /// The bits that differ from the base and are not live.
    type Output = u64;

    #[inline(always)]
    fn run(self, shuffle: impl Shuffle) -> u64 {
        let Encode { gather, rows, keys } = self;
        let (width, mut stray) = (gather.base.len(), 0);
        for &Group { word, mask, shift } in &gather.groups {
            let (base, mut varied, mut at) = (gather.base[word], 0, word);
            for key in keys.iter_mut() {
                let difference = rows[at] ^ base;
                varied |= difference;
                *key |= shuffle.extract(difference, mask) << shift;
                at += width;
            }
            stray |= varied & !gather.live[word];
        }
        stray
    }
}

struct EncodeWord<'a> {
    gather: &'a Gather,
    word: usize,
    difference: u64,
}

impl Shuffling for EncodeWord<'_> {
    type Output = Key;

    #[inline(always)]
    fn run(self, shuffle: impl Shuffle) -> Key {
        let own = self.gather.groups.iter().filter(|group| group.word == self.word);
        own.fold(0, |key, group| key | shuffle.extract(self.difference, group.mask) << group.shift)
    }
}

struct Decode<'a> {
    gather: &'a Gather,
    keys: &'a [Key],
    rows: &'a mut [u64],
}

impl Shuffling for Decode<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, shuffle: impl Shuffle) {
        let Decode { gather, keys, rows } = self;
        let width = gather.base.len();
        for (index, &Group { word, mask, shift }) in gather.groups.iter().enumerate() {
            // Each word's first group brings its base along.
            let (base, mut at) = (if index < width { gather.base[word] } else { 0 }, word);
            for key in keys {
                rows[at] ^= base ^ shuffle.deposit(key >> shift, mask);
                at += width;
            }
        }
    }
}
