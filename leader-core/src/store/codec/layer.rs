//! Parts that together cover a row, and turn it into a shorter row of ids.

use std::hint::select_unpredictable;

use super::Misfit;
use super::bits::{Shuffle, Shuffling, dispatch};
use super::gather::Gather;
use super::part::{Cache, Chosen, Codes, Part};
use super::pieces::Piece;
use crate::Limit;
use crate::kernel::Origin;

/// Up to this width, finding what has changed takes longer than doing it all.
const FEW_WORDS: usize = 4;
/// The most that one thread's caches for a layer take, unless a few values are larger.
pub const CACHE_WORDS: usize = 1 << 17;

/// Rows of words, one after another.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    pub width: usize,
    pub words: Vec<u64>,
    /// The id of the last part in each row that was decoded, where it is known.
    last_ids: Vec<Option<u32>>,
}

/// The parents of some rows, with their codes.
#[derive(Clone, Copy)]
pub struct Parents<'a> {
    pub origins: &'a [Origin],
    pub rows: &'a [u64],
    pub codes: &'a [u64],
}

pub struct Layer {
    /// At most 64.
    pub parts: Vec<Part>,
    /// For each word of a row, the set of parts that have bits in it.
    owners: Vec<u64>,
}

/// One thread's working space for a layer.
#[derive(Default)]
pub struct Workspace {
    /// The result.
    pub codes: Rows,
    /// For each row, the set of parts to look up.
    touched: Vec<u64>,
    listed: Vec<u32>,
    caches: Vec<Cache>,
    /// Whether it is used only once, so that caches are not worth filling.
    is_brief: bool,
}

impl Layer {
    pub fn new(width: usize, parts: Vec<Vec<Piece>>) -> Result<Layer, Limit> {
        let mut owners = vec![0; width];
        for (position, pieces) in parts.iter().enumerate() {
            pieces.iter().for_each(|piece| owners[piece.word] |= 1 << position);
        }
        let parts = parts.into_iter().enumerate().map(|(position, pieces)| Part::new(position, pieces));
        Ok(Layer { parts: parts.collect::<Result<_, _>>()?, owners })
    }

    /// The words in a row of ids.
    pub fn id_width(&self) -> usize {
        self.parts.len().div_ceil(2)
    }

    /// Puts the ids of `rows` in `space.codes`, or their keys if there is a `gather`. A workspace serves
    /// for only one of the two. A part whose words are the parent's keeps its code.
    pub fn encode(
        &self,
        rows: &[u64],
        parents: Option<Parents>,
        gather: Option<&Gather>,
        space: &mut Workspace,
    ) -> Result<(), Misfit> {
        let (width, count) = (self.owners.len(), rows.len() / self.owners.len());
        if width <= FEW_WORDS || count == 1 && parents.is_none() {
            return self.encode_parts(rows, None, gather, space);
        }
        if let Some(parents) = parents {
            return self.encode_parts(rows, Some(parents), gather, space);
        }
        // Any two rows are likely to share their widest part, so the first can stand in for the parents.
        self.encode_parts(&rows[..width], None, gather, space)?;
        let (codes, origins) = (space.codes.words.clone(), vec![Origin::default(); count]);
        self.encode_parts(rows, Some(Parents { origins: &origins, rows, codes: &codes }), gather, space)
    }

    fn encode_parts(
        &self,
        rows: &[u64],
        parents: Option<Parents>,
        gather: Option<&Gather>,
        space: &mut Workspace,
    ) -> Result<(), Misfit> {
        let Workspace { codes, touched, listed, caches, is_brief } = space;
        let (width, count) = (self.owners.len(), rows.len() / self.owners.len());
        codes.width = if gather.is_some() { 1 } else { self.id_width() };
        codes.words.clear();
        codes.words.resize(count * codes.width, 0);
        touched.resize(count, 0);
        listed.clear();
        listed.extend(0..count as u32);
        caches.resize_with(self.parts.len(), Cache::default);
        let any = parents.map_or(u64::MAX, |parents| {
            dispatch(Inherit { owners: &self.owners, rows, parents, codes, touched })
        });
        let room = if *is_brief { 0 } else { CACHE_WORDS / self.parts.len().max(8) };
        for (position, (part, cache)) in self.parts.iter().zip(caches).enumerate() {
            if any >> position & 1 == 1 {
                let which = if parents.is_some() { list(touched, position, listed) } else { &listed[..] };
                part.encode(Chosen { rows, width, which }, cache, room, Codes { rows: codes, gather })?;
            }
        }
        Ok(())
    }

    /// The rows of ids for a few rows, found with the least of caches.
    pub fn ids(&self, rows: &[u64]) -> Result<Vec<u64>, Misfit> {
        let mut space = Workspace { is_brief: true, ..Workspace::default() };
        self.encode(rows, None, None, &mut space).map(|()| space.codes.words)
    }

    /// Replaces `rows` by those that `ids` stand for.
    pub fn decode(&self, ids: &Rows, rows: &mut Rows) {
        let count = ids.words.len() / ids.width;
        rows.width = self.owners.len();
        rows.words.resize(count * rows.width, 0);
        let Some((last, others)) = self.parts.split_last() else { return };
        others.iter().for_each(|part| part.decode(ids, rows));
        // Most of a wide state lies in the last part, which seldom differs from that of an earlier batch.
        if last.pieces.len() > FEW_WORDS {
            let mut held = std::mem::take(&mut rows.last_ids);
            held.resize(count, None);
            last.decode_changed(ids, rows, &mut held);
            rows.last_ids = held;
        } else {
            last.decode(ids, rows);
        }
    }
}

/// Lists the sets that have `member`, with no branch to mispredict.
fn list<'l>(sets: &[u64], member: usize, listed: &'l mut [u32]) -> &'l [u32] {
    let mut count = 0;
    for (index, set) in sets.iter().enumerate() {
        listed[count] = index as u32;
        count += (set >> member & 1) as usize;
    }
    &listed[..count]
}

/// Gives each row its parent's codes, and finds the parts whose words differ.
struct Inherit<'a> {
    owners: &'a [u64],
    rows: &'a [u64],
    parents: Parents<'a>,
    codes: &'a mut Rows,
    touched: &'a mut [u64],
}

impl Shuffling for Inherit<'_> {
    /// The parts that any row touched.
    type Output = u64;

    #[inline(always)]
    fn run(self, _: impl Shuffle) -> u64 {
        let Inherit { owners, rows, parents, codes, touched } = self;
        let (width, code_width, codes, mut any) = (owners.len(), codes.width, &mut codes.words[..], 0);
        for word in 0..code_width {
            for (row, origin) in parents.origins.iter().enumerate() {
                codes[row * code_width + word] = parents.codes[origin.lane() * code_width + word];
            }
        }
        for ((row, origin), touched) in rows.chunks_exact(width).zip(parents.origins).zip(touched) {
            let parent = &parents.rows[origin.lane() * width..][..width];
            let (mut parts, mut word) = (0, 0);
            while word < width {
                parts |= select_unpredictable(row[word] != parent[word], owners[word], 0);
                word += 1;
            }
            *touched = parts;
            any |= parts;
        }
        any
    }
}
