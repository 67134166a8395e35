//! Every key in the order of discovery. Its tail is the search's queue, a stretch of it is a level,
//! and the table is rebuilt from it.
//!
//! Threads append at the same time by each taking a stretch of positions from one counter. They
//! read only what was appended before they were started, so relaxed ordering is enough.

use std::ops::Range;
use std::sync::atomic::{AtomicU16, AtomicUsize, Ordering::Relaxed};

use super::Key;
use crate::Limit;
use crate::containers::{Pages, can_spare};

/// Keys cut into 16-bit planes, so that the high bits cost nothing until keys have them.
#[derive(Default)]
pub struct Log {
    planes: Vec<Pages<AtomicU16>>,
    len: Isolated<AtomicUsize>,
}

/// Keeps a counter that threads write off the cache lines that they read.
#[derive(Default)]
#[repr(align(128))]
pub struct Isolated<T>(pub T);

impl Log {
    /// The memory that so many keys take.
    pub fn bytes(keys: usize, key_bits: u32) -> u64 {
        keys as u64 * u64::from(key_bits.div_ceil(u16::BITS)) * 2
    }

    /// A log whose keys are still to be written.
    pub fn with_len(len: usize) -> Log {
        Log { planes: Vec::new(), len: Isolated(len.into()) }
    }

    pub fn len(&self) -> usize {
        self.len.0.load(Relaxed)
    }

    pub fn make_room(&mut self, keys: usize, key_bits: u32) -> Result<(), Limit> {
        // Address space is free until it is touched, and saves most of the copying.
        let generous = keys.saturating_mul(8);
        let is_generous = || keys >= 1 << 15 && can_spare(generous.saturating_mul(size_of::<AtomicU16>()));
        let roomy = || Pages::<AtomicU16>::new(if is_generous() { generous } else { keys });
        let len = self.len();
        for plane in self.planes.iter_mut().filter(|plane| plane.len() < keys) {
            let larger = roomy()?;
            larger.iter().zip(&plane[..len]).for_each(|(to, from)| to.store(from.load(Relaxed), Relaxed));
            *plane = larger;
        }
        while self.planes.len() < key_bits.div_ceil(u16::BITS) as usize {
            self.planes.push(roomy()?);
        }
        Ok(())
    }

    /// Appends `keys`, for which there must be room, and returns the new length.
    pub fn append(&self, keys: &[Key]) -> usize {
        let start = self.len.0.fetch_add(keys.len(), Relaxed);
        self.write(start, keys);
        start + keys.len()
    }

    pub fn write(&self, start: usize, keys: &[Key]) {
        for (index, plane) in self.planes.iter().enumerate() {
            for (cell, key) in plane[start..start + keys.len()].iter().zip(keys) {
                cell.store((key >> (16 * index)) as u16, Relaxed);
            }
        }
    }

    /// Replaces `keys` by those at `positions`.
    pub fn read(&self, positions: Range<usize>, keys: &mut Vec<Key>) {
        keys.clear();
        match self.planes.len() {
            2 => self.read_planes::<2>(positions, keys),
            3 => self.read_planes::<3>(positions, keys),
            4 => self.read_planes::<4>(positions, keys),
            _ => keys.extend(positions.map(|position| self.get(position))),
        }
    }

    fn read_planes<const PLANES: usize>(&self, positions: Range<usize>, keys: &mut Vec<Key>) {
        let planes: [_; PLANES] = std::array::from_fn(|plane| &self.planes[plane][positions.clone()]);
        let key = |at: usize| {
            planes.iter().rev().fold(0, |key, plane| key << 16 | Key::from(plane[at].load(Relaxed)))
        };
        keys.extend((0..positions.len()).map(key));
    }

    #[inline]
    pub fn get(&self, position: usize) -> Key {
        self.planes.iter().rev().fold(0, |key, plane| key << 16 | Key::from(plane[position].load(Relaxed)))
    }
}
