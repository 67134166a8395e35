//! Parts that together cover a row, and turn it into a shorter row of ids.

use std::hint::select_unpredictable;

use super::Misfit;
use super::bits::{Shuffle, Shuffling, dispatch};
use super::part::{Cache, Part};
use super::pieces::Piece;
use crate::Limit;
use crate::kernel::Origin;

/// Up to this width, a row is decoded as quickly as it is copied.
const FEW_WORDS: usize = 16;

/// Rows of words, one after another.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    pub width: usize,
    pub words: Vec<u64>,
}

/// The parents of some rows, with their ids.
#[derive(Clone, Copy)]
pub struct Parents<'a> {
    pub origins: &'a [Origin],
    pub rows: &'a Rows,
    pub ids: &'a Rows,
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
    pub ids: Rows,
    /// For each row, the set of parts to look up.
    touched: Vec<u64>,
    listed: Vec<u32>,
    caches: Vec<Cache>,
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

    /// Puts the ids of `rows` in `space.ids`. A part whose words are the parent's keeps its id.
    pub fn encode(
        &self,
        rows: &[u64],
        parents: Option<Parents>,
        space: &mut Workspace,
    ) -> Result<(), Misfit> {
        let Workspace { ids, touched, listed, caches } = space;
        let count = rows.len() / self.owners.len();
        ids.width = self.id_width();
        ids.words.resize(count * ids.width, 0);
        touched.resize(count, 0);
        listed.resize(count, 0);
        caches.resize_with(self.parts.len(), Cache::default);
        let any = match parents {
            Some(parents) => {
                dispatch(Inherit { owners: &self.owners, rows, parents, ids: &mut ids.words, touched })
            }
            None => {
                touched.fill(u64::MAX);
                u64::MAX
            }
        };
        for (position, (part, cache)) in self.parts.iter().zip(caches).enumerate() {
            if any >> position & 1 == 1 {
                part.encode((rows, self.owners.len()), list(touched, position, listed), cache, ids)?;
            }
        }
        Ok(())
    }

    /// Replaces `rows` by those that `ids` stand for.
    pub fn decode(&self, ids: &Rows, rows: &mut Rows) {
        rows.width = self.owners.len();
        rows.words.clear();
        // Most of a wide state lies in one part that seldom changes, so it is copied and not decoded.
        let mut parts = &self.parts[..];
        match parts.split_last() {
            Some((last, others)) if 2 * last.pieces.len() > rows.width && rows.width > FEW_WORDS => {
                last.begin_rows(ids, rows);
                parts = others;
            }
            _ => rows.words.resize(ids.words.len() / ids.width * rows.width, 0),
        }
        parts.iter().for_each(|part| part.decode(ids, rows));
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

/// Gives each row its parent's ids, and finds the parts whose words differ.
struct Inherit<'a> {
    owners: &'a [u64],
    rows: &'a [u64],
    parents: Parents<'a>,
    ids: &'a mut [u64],
    touched: &'a mut [u64],
}

impl Shuffling for Inherit<'_> {
    /// The parts that any row touched.
    type Output = u64;

    #[inline(always)]
    fn run(self, _: impl Shuffle) -> u64 {
        let Inherit { owners, rows, parents, ids, touched } = self;
        let (width, id_width, mut any) = (owners.len(), parents.ids.width, 0);
        for word in 0..id_width {
            for (row, origin) in parents.origins.iter().enumerate() {
                ids[row * id_width + word] = parents.ids.words[origin.lane() * id_width + word];
            }
        }
        for ((row, origin), touched) in rows.chunks_exact(width).zip(parents.origins).zip(touched) {
            let parent = &parents.rows.words[origin.lane() * width..][..width];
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
