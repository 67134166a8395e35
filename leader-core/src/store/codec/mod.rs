//! The exact, reversible map from states to keys: layers of interned parts, then a [`Gather`].

mod bits;
mod gather;
mod interner;
mod layer;
mod part;
mod pieces;
mod plan;
mod sample;

pub use gather::Gather;
pub use interner::hash;
pub use plan::{Plan, Planner};
pub use sample::Sample;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Key;
use crate::Limit;
use crate::budget::{Budget, Reservation};
use crate::kernel::Origin;
use gather::Overflow;
use interner::Interner;
use layer::{Layer, Parents, Rows, Workspace};
use part::Part;

/// Why some states have no keys as things are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    /// A bit varies that never did before.
    NewBits,
    /// A part has no room for another value.
    PartFull,
}

pub struct Codec {
    pub words: usize,
    pub plan: Plan,
    pub gather: Gather,
    layers: Vec<Layer>,
    /// Tells it from every other codec.
    serial: u64,
    reservation: Reservation,
}

/// Some states, with the rows of ids that stand for them after each layer.
#[derive(Default)]
pub struct StateBatch {
    pub(super) keys: Vec<Key>,
    rows: Vec<Rows>,
    /// The codec that made the rows.
    codec: u64,
}

impl StateBatch {
    pub fn states(&self) -> &[u64] {
        &self.rows[0].words
    }
}

/// The parents of some states, whose ids serve for the parts that have not changed.
#[derive(Clone, Copy)]
pub struct Lineage<'a> {
    pub parents: &'a StateBatch,
    pub origins: &'a [Origin],
}

/// One thread's working space for encoding with one codec.
#[derive(Default)]
pub struct Encoder {
    pub keys: Vec<Key>,
    layers: Vec<Workspace>,
}

impl Encoder {
    /// The most memory that its caches take, for states of so many words. One word makes few parts.
    pub fn bytes(words: usize) -> usize {
        let parts = (4 * words).min(64);
        let ids = parts * 2 * super::MAX_ADD * size_of::<u32>();
        ids + 8 * (2 * layer::CACHE_WORDS + 2 * words)
    }
}

impl Codec {
    pub fn new(words: usize, plan: Plan, budget: &Budget) -> Result<Codec, Limit> {
        let mut layers: Vec<Layer> = Vec::new();
        for parts in plan.layers() {
            layers.push(Layer::new(layers.last().map_or(words, Layer::id_width), parts)?);
        }
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        let serial = SERIALS.fetch_add(1, Relaxed);
        let mut codec =
            Codec { words, plan, gather: Gather::default(), layers, serial, reservation: budget.nothing() };
        codec.reservation.resize(codec.bytes())?;
        Ok(codec)
    }

    fn parts(&self) -> impl Iterator<Item = &Part> {
        self.layers.iter().flat_map(|layer| &layer.parts)
    }

    fn bytes(&self) -> u64 {
        self.parts().map(|part| Interner::bytes(part.pieces.len(), part.interner.capacity())).sum()
    }

    /// The most values that any part has.
    pub fn most_values(&self) -> usize {
        self.parts().map(|part| part.interner.len()).max().unwrap_or(0)
    }

    /// The width of the rows that the gather takes.
    fn top_width(&self) -> usize {
        self.layers.last().map_or(self.words, Layer::id_width)
    }

    /// Puts the keys of `states` in `encoder.keys`.
    pub fn encode(
        &self,
        states: &[u64],
        lineage: Option<Lineage>,
        encoder: &mut Encoder,
    ) -> Result<(), Misfit> {
        if self.layers.is_empty() {
            encoder.keys.resize(states.len() / self.words, 0);
            return self.gather.encode(states, &mut encoder.keys);
        }
        encoder.layers.resize_with(self.layers.len(), Workspace::default);
        let mut rows = states;
        for (depth, (layer, space)) in self.layers.iter().zip(&mut encoder.layers).enumerate() {
            let gather = (depth + 1 == self.layers.len()).then_some(&self.gather);
            let parents = lineage.map(|Lineage { parents, origins }| Parents {
                origins,
                rows: &parents.rows[depth].words,
                codes: if gather.is_some() { &parents.keys } else { &parents.rows[depth + 1].words },
            });
            layer.encode(rows, parents, gather, space)?;
            rows = &space.codes.words;
        }
        rows.clone_into(&mut encoder.keys);
        Ok(())
    }

    /// Like `encode`, but makes whatever room the states need. Earlier keys stay valid.
    pub fn admit(&mut self, states: &[u64], encoder: &mut Encoder) -> Result<Result<(), Overflow>, Limit> {
        loop {
            match self.encode(states, None, encoder) {
                Ok(()) => return Ok(Ok(())),
                Err(Misfit::PartFull) => self.grow_full_parts()?,
                Err(Misfit::NewBits) => {
                    let below = self.layers.len().checked_sub(2).map(|depth| &encoder.layers[depth]);
                    let rows = below.map_or(states, |space| &space.codes.words);
                    let Ok(ids) = self.layers.last().map(|top| top.ids(rows)).transpose() else {
                        self.grow_full_parts()?;
                        continue;
                    };
                    if let Err(overflow) = self.gather.admit(ids.as_deref().unwrap_or(rows), self.top_width())
                    {
                        return Ok(Err(overflow));
                    }
                }
            }
        }
    }

    fn grow_full_parts(&mut self) -> Result<(), Limit> {
        let mut bytes = self.bytes();
        for Part { pieces, interner, .. } in self.layers.iter_mut().flat_map(|layer| &mut layer.parts) {
            if interner.len() == interner.capacity() {
                let [old, new] =
                    [1, 2].map(|times| Interner::bytes(pieces.len(), times * interner.capacity()));
                bytes += new - old;
                self.reservation.resize(bytes)?;
                interner.grow()?;
            }
        }
        Ok(())
    }

    /// Makes the values so far quicker to find.
    pub fn settle(&mut self, budget: &Budget) -> Result<(), Limit> {
        self.layers
            .iter_mut()
            .flat_map(|layer| &mut layer.parts)
            .try_for_each(|part| part.interner.settle(budget))
    }

    /// Fills `batch` with the states of its keys.
    pub fn decode(&self, batch: &mut StateBatch) {
        let top = self.layers.len();
        if std::mem::replace(&mut batch.codec, self.serial) != self.serial {
            batch.rows.clear();
        }
        batch.rows.resize_with(top + 1, Rows::default);
        batch.rows[top].width = self.top_width();
        self.gather.decode(&batch.keys, &mut batch.rows[top].words);
        for (depth, layer) in self.layers.iter().enumerate().rev() {
            let (rows, ids) = batch.rows.split_at_mut(depth + 1);
            layer.decode(&ids[0], &mut rows[depth]);
        }
    }
}
