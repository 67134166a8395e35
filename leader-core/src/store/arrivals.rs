//! For the states of two levels, a label for the step that first led to each.

use std::ops::Range;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use crate::Limit;
use crate::budget::{Budget, Reservation};
use crate::containers::{Pages, footprint};

/// Stands for a step, or is 0 for none. Any state may go without one.
pub type Label = u16;

/// A level that is more than so many times the one before has labels only in part.
const GROWTH: usize = 2;
const FEWEST: usize = 1 << 12;

#[derive(Default)]
pub struct Arrivals {
    current: Option<Labels>,
    next: Option<Labels>,
}

struct Labels {
    /// The position of the level's first state.
    first: usize,
    labels: Pages<AtomicU16>,
    _reservation: Reservation,
}

impl Arrivals {
    /// Moves on to expanding `level`.
    pub fn begin(&mut self, level: &Range<usize>, budget: &Budget) {
        let wanted = GROWTH * level.len() + FEWEST;
        let spare = std::mem::replace(&mut self.current, self.next.take());
        let spare = spare.filter(|spare| spare.labels.len() >= wanted);
        let fresh = || -> Result<Labels, Limit> {
            let len = wanted + wanted / 2;
            let _reservation = budget.reserve(footprint(len * size_of::<Label>()))?;
            Ok(Labels { first: 0, labels: Pages::new(len)?, _reservation })
        };
        self.next = spare.or_else(|| fresh().ok()).map(|labels| Labels { first: level.end, ..labels });
    }

    /// Gives up the labels so far, and returns whether that freed any memory.
    pub fn release(&mut self) -> bool {
        self.current.take().is_some() | self.next.take().is_some()
    }

    /// Labels the new states from a position on. Every new state must be given a label, if only 0.
    pub fn write(&self, position: usize, labels: impl Iterator<Item = Label>) {
        let cells = self.next.as_ref().and_then(|next| next.labels.get(position - next.first..));
        cells.unwrap_or_default().iter().zip(labels).for_each(|(cell, label)| cell.store(label, Relaxed));
    }

    /// The labels of some states of the level being expanded, and then zeros.
    pub fn read<const MOST: usize>(&self, positions: Range<usize>) -> [Label; MOST] {
        let cells = self.current.as_ref().and_then(|level| level.labels.get(positions.start - level.first..));
        let mut labels = [0; MOST];
        for (label, cell) in labels[..positions.len()].iter_mut().zip(cells.unwrap_or_default()) {
            *label = cell.load(Relaxed);
        }
        labels
    }
}
