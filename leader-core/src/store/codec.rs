//! The exact, reversible map from states to keys: layers of interned parts, then a [`Gather`].

use super::gather::{Gather, Overflow};
use super::interner::Interner;
use super::part::{Cache, Part, Pass, Rows};
use super::plan::Plan;
use super::{Key, Misfit};
use crate::Limit;
use crate::kernel::Origin;
use crate::memory::{Budget, Reservation};

pub struct Codec {
    pub words: usize,
    pub plan: Plan,
    pub gather: Gather,
    layers: Vec<Vec<Part>>,
    reservation: Reservation,
}

/// Some states, with the rows of ids that stand for them in each layer.
#[derive(Default)]
pub struct Batch {
    pub(super) keys: Vec<Key>,
    rows: Vec<Rows>,
}

impl Batch {
    pub fn states(&self) -> &[u64] {
        &self.rows[0].words
    }
}

/// The parents of some states, whose ids serve for the parts that have not changed.
#[derive(Clone, Copy)]
pub struct Lineage<'a> {
    pub parents: &'a Batch,
    pub origins: &'a [Origin],
}

/// One thread's working space for encoding with one codec.
#[derive(Default)]
pub struct Encoder {
    pub keys: Vec<Key>,
    layers: Vec<(Rows, Vec<Cache>)>,
    changed: Vec<u32>,
}

impl Codec {
    pub fn new(words: usize, plan: Plan, budget: &Budget) -> Result<Codec, Limit> {
        let layer = |cuts: &Vec<_>| cuts.iter().enumerate().map(|(at, bits)| Part::new(at, bits)).collect();
        let layers = plan.0.iter().map(layer).collect::<Result<_, _>>()?;
        let mut codec =
            Codec { words, plan, gather: Gather::default(), layers, reservation: budget.nothing() };
        codec.reservation.resize(codec.bytes())?;
        Ok(codec)
    }

    fn bytes(&self) -> u64 {
        self.layers.iter().flatten().map(|part| Interner::bytes(part.width(), part.interner.capacity())).sum()
    }

    /// The width of the rows that enter a layer, or the gather after the last.
    fn width(&self, layer: usize) -> usize {
        layer.checked_sub(1).map_or(self.words, |before| self.layers[before].len().div_ceil(2))
    }

    /// Puts the keys of `states` in `encoder.keys`.
    pub fn encode(
        &self,
        states: &[u64],
        lineage: Option<Lineage>,
        encoder: &mut Encoder,
    ) -> Result<(), Misfit> {
        encoder.layers.resize_with(self.layers.len(), Default::default);
        let mut rows = states;
        for (depth, (parts, (ids, caches))) in self.layers.iter().zip(&mut encoder.layers).enumerate() {
            let count = states.len() / self.words;
            ids.width = self.width(depth + 1);
            ids.words.resize(count * ids.width, 0);
            if let Some(Lineage { parents, origins }) = lineage {
                inherit(&parents.rows[depth + 1], origins, &mut ids.words);
            }
            encoder.changed.resize(count, 0);
            caches.resize_with(parts.len(), Cache::default);
            let mut pass = Pass {
                rows,
                width: self.width(depth),
                origins: lineage.map(|lineage| lineage.origins),
                parents: lineage.map_or(&[], |lineage| &lineage.parents.rows[depth].words),
                ids,
                changed: &mut encoder.changed,
            };
            parts.iter().zip(caches).try_for_each(|(part, cache)| part.encode(&mut pass, cache))?;
            rows = &ids.words;
        }
        self.gather.encode(rows, &mut encoder.keys)
    }

    /// Like `encode`, but makes whatever room the states need. Earlier keys stay valid.
    pub fn admit(&mut self, states: &[u64], encoder: &mut Encoder) -> Result<Result<(), Overflow>, Limit> {
        loop {
            match self.encode(states, None, encoder) {
                Ok(()) => return Ok(Ok(())),
                Err(Misfit::PartFull) => self.grow_full_parts()?,
                Err(_) => {
                    let rows = encoder.layers.last().map_or(states, |(ids, _)| &ids.words);
                    if let Err(overflow) = self.gather.admit(rows, self.width(self.layers.len())) {
                        return Ok(Err(overflow));
                    }
                }
            }
        }
    }

    fn grow_full_parts(&mut self) -> Result<(), Limit> {
        let mut bytes = self.bytes();
        for part in self.layers.iter_mut().flatten() {
            let (width, capacity) = (part.width(), part.interner.capacity());
            if part.interner.len() == capacity {
                self.reservation.resize(bytes + Interner::bytes(width, 2 * capacity))?;
                part.interner = part.interner.resized(2 * capacity)?;
                bytes += Interner::bytes(width, capacity);
            }
        }
        self.reservation.resize(bytes)
    }

    /// Fills `batch` with the states of its keys.
    pub fn decode(&self, batch: &mut Batch) {
        let top = self.layers.len();
        batch.rows.resize_with(top + 1, Rows::default);
        batch.rows[top].width = self.width(top);
        self.gather.decode(&batch.keys, &mut batch.rows[top].words);
        for (depth, parts) in self.layers.iter().enumerate().rev() {
            let (below, above) = batch.rows.split_at_mut(depth + 1);
            let rows = &mut below[depth];
            rows.width = self.width(depth);
            rows.words.clear();
            rows.words.resize(batch.keys.len() * rows.width, 0);
            parts.iter().for_each(|part| part.decode(&above[0], rows));
        }
    }
}

/// Gives each row of `ids` its parent's.
fn inherit(parents: &Rows, origins: &[Origin], ids: &mut [u64]) {
    for word in 0..parents.width {
        let mut at = word;
        for origin in origins {
            ids[at] = parents.words[origin.lane() * parents.width + word];
            at += parents.width;
        }
    }
}
