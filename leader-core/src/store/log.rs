//! Every key in the order of discovery. Its tail is the search's queue, a stretch of it is a level,
//! and the table is rebuilt from it. It can also give each state a *link*: the key of one successor.
//!
//! Threads append at the same time by each taking a stretch of positions from one counter. They
//! read only what was appended before they were started, so relaxed ordering is enough.

use std::ops::Range;
use std::sync::atomic::{AtomicU16, AtomicUsize, Ordering::Relaxed};

use super::Key;
use crate::Limit;
use crate::containers::{Pages, can_spare};

#[derive(Default)]
pub struct Log {
    keys: Planes,
    /// The bits in which each link differs from its state's key. So a state starts linked to itself.
    links: Option<Planes>,
    len: Isolated<AtomicUsize>,
}

/// Keeps a counter that threads write off the cache lines that they read.
#[derive(Default)]
#[repr(align(128))]
pub struct Isolated<T>(pub T);

impl Log {
    pub fn keep_links(&mut self) {
        self.links = Some(Planes::default());
    }

    pub fn has_links(&self) -> bool {
        self.links.is_some()
    }

    /// The memory that so many states take.
    pub fn bytes(&self, keys: usize, key_bits: u32) -> u64 {
        (keys as u64 * u64::from(key_bits.div_ceil(u16::BITS)) * 2) << u8::from(self.has_links())
    }

    /// A log like this one, whose keys are still to be written.
    pub fn blank(&self) -> Log {
        let links = self.has_links().then(Planes::default);
        Log { keys: Planes::default(), links, len: Isolated(self.len().into()) }
    }

    pub fn len(&self) -> usize {
        self.len.0.load(Relaxed)
    }

    pub fn make_room(&mut self, keys: usize, key_bits: u32) -> Result<(), Limit> {
        let len = self.len();
        [&mut self.keys].into_iter().chain(&mut self.links).try_for_each(|it| it.make_room(len, keys, key_bits))
    }

    /// Appends `keys`, for which there must be room, and returns where they begin.
    pub fn append(&self, keys: &[Key]) -> usize {
        let start = self.len.0.fetch_add(keys.len(), Relaxed);
        self.keys.write(start, keys.iter().copied());
        start
    }

    /// Gives links to the states from `start` on, which have these keys.
    pub fn link(&self, start: usize, keys: &[Key], links: &[Key]) {
        if let Some(planes) = &self.links {
            planes.write(start, keys.iter().zip(links).map(|(key, link)| key ^ link));
        }
    }

    /// Replaces `keys` by those at `positions`.
    pub fn read(&self, positions: Range<usize>, keys: &mut Vec<Key>) {
        keys.clear();
        self.keys.read(positions, keys);
    }

    /// Like `read`, with their links after them if there are any.
    pub fn read_with_links(&self, positions: Range<usize>, keys: &mut Vec<Key>) {
        self.read(positions.clone(), keys);
        if let Some(planes) = &self.links {
            planes.read(positions.clone(), keys);
            let (keys, links) = keys.split_at_mut(positions.len());
            links.iter_mut().zip(keys).for_each(|(link, key)| *link ^= *key);
        }
    }

    /// The reverse of `read_with_links`.
    pub fn write_with_links(&self, positions: Range<usize>, keys: &[Key]) {
        let (keys, links) = keys.split_at(positions.len());
        self.keys.write(positions.start, keys.iter().copied());
        self.link(positions.start, keys, links);
    }

    #[inline]
    pub fn get(&self, position: usize) -> Key {
        self.keys.get(position)
    }

    /// Starts to fetch what `get` will need.
    #[inline]
    pub fn prefetch(&self, position: usize) {
        self.keys.0.iter().for_each(|plane| crate::containers::prefetch(plane, position));
    }
}

/// Keys cut into 16-bit planes, so that the high bits cost nothing until keys have them.
#[derive(Default)]
struct Planes(Vec<Pages<AtomicU16>>);

impl Planes {
    fn make_room(&mut self, len: usize, keys: usize, key_bits: u32) -> Result<(), Limit> {
        // Address space is free until it is touched, and saves most of the copying.
        let generous = keys.saturating_mul(8);
        let is_generous = || keys >= 1 << 15 && can_spare(generous.saturating_mul(size_of::<AtomicU16>()));
        let roomy = || Pages::<AtomicU16>::new(if is_generous() { generous } else { keys });
        for plane in self.0.iter_mut().filter(|plane| plane.len() < keys) {
            let larger = roomy()?;
            larger.iter().zip(&plane[..len]).for_each(|(to, from)| to.store(from.load(Relaxed), Relaxed));
            *plane = larger;
        }
        while self.0.len() < key_bits.div_ceil(u16::BITS) as usize {
            self.0.push(roomy()?);
        }
        Ok(())
    }

    #[inline]
    fn write(&self, start: usize, keys: impl ExactSizeIterator<Item = Key> + Clone) {
        for (index, plane) in self.0.iter().enumerate() {
            for (cell, key) in plane[start..start + keys.len()].iter().zip(keys.clone()) {
                cell.store((key >> (16 * index)) as u16, Relaxed);
            }
        }
    }

    /// Appends those at `positions` to `keys`.
    fn read(&self, positions: Range<usize>, keys: &mut Vec<Key>) {
        match self.0.len() {
            2 => self.read_planes::<2>(positions, keys),
            3 => self.read_planes::<3>(positions, keys),
            4 => self.read_planes::<4>(positions, keys),
            _ => keys.extend(positions.map(|position| self.get(position))),
        }
    }

    fn read_planes<const PLANES: usize>(&self, positions: Range<usize>, keys: &mut Vec<Key>) {
        let planes: [_; PLANES] = std::array::from_fn(|plane| &self.0[plane][positions.clone()]);
        let key = |at: usize| {
            planes.iter().rev().fold(0, |key, plane| key << 16 | Key::from(plane[at].load(Relaxed)))
        };
        keys.extend((0..positions.len()).map(key));
    }

    #[inline]
    fn get(&self, position: usize) -> Key {
        self.0.iter().rev().fold(0, |key, plane| key << 16 | Key::from(plane[position].load(Relaxed)))
    }
}
