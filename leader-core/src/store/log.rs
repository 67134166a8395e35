//! The keys in the order of discovery. Its tail is the search's queue, and a stretch of it is a level.
//! It can forget its first levels, or give each state a *link*: the key of one successor.
//!
//! Threads append at the same time by each taking a stretch of positions from one counter. They
//! read only what was appended before they were started, so relaxed ordering is enough.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::Key;
use crate::Limit;
use crate::containers::{Pages, prefetch};

pub struct Log {
    /// Those that it has not forgotten.
    keys: Pages<AtomicU64>,
    /// The bits in which each link differs from its state's key. So a state starts linked to itself.
    links: Option<Pages<AtomicU64>>,
    forgotten: usize,
    /// The most keys that it had in its present pages before it last forgot some.
    touched: usize,
    len: Isolated<AtomicUsize>,
}

/// Keeps a counter that threads write off the cache lines that they read.
#[derive(Default)]
#[repr(align(128))]
pub struct Isolated<T>(pub T);

impl Log {
    /// A log of so many keys, which are still to be written.
    pub fn new(len: usize, has_links: bool) -> Result<Log, Limit> {
        let (keys, links) = (Pages::new(len)?, has_links.then(|| Pages::new(len)).transpose()?);
        Ok(Log { keys, links, forgotten: 0, touched: 0, len: Isolated(len.into()) })
    }

    pub fn has_links(&self) -> bool {
        self.links.is_some()
    }

    pub fn len(&self) -> usize {
        self.len.0.load(Relaxed)
    }

    /// How many of its first keys it no longer has.
    pub fn forgotten(&self) -> usize {
        self.forgotten
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        self.bytes_of(self.touched.max(self.len() - self.forgotten))
    }

    /// The most memory that it takes after [`Log::make_room`].
    pub fn bytes_with_room(&self, len: usize) -> u64 {
        let kept = len - self.forgotten;
        self.bytes_of(if self.is_wasteful(kept) { kept } else { kept.max(self.touched) })
    }

    /// The memory that so many keys take in a log like it.
    pub fn bytes_of(&self, keys: usize) -> u64 {
        (8 * keys as u64) << u8::from(self.has_links())
    }

    fn is_wasteful(&self, kept: usize) -> bool {
        self.touched > 2 * kept
    }

    /// Makes room for so many states in all, in address space for up to `most_bytes`.
    pub fn make_room(&mut self, len: usize, most_bytes: u64) -> Result<(), Limit> {
        let (held, room) = (self.len() - self.forgotten, len - self.forgotten);
        let is_wasteful = self.is_wasteful(room);
        for pages in [&mut self.keys].into_iter().chain(&mut self.links) {
            if is_wasteful || pages.len() < room && !pages.extend(room) {
                let fresh = Pages::with_room(room, most_bytes)?;
                copy(&pages[..held], &fresh);
                (*pages, self.touched) = (fresh, 0);
            }
        }
        Ok(())
    }

    /// Forgets the keys before a position. It must have no links.
    pub fn forget(&mut self, end: usize) {
        if end > self.forgotten {
            let held = self.len() - self.forgotten;
            copy(&self.keys[end - self.forgotten..held], &self.keys);
            (self.forgotten, self.touched) = (end, self.touched.max(held));
        }
    }

    /// Takes pages that begin with the keys that it forgot, and have room for the rest.
    pub fn restore(&mut self, pages: Pages<AtomicU64>) {
        copy(&self.keys[..self.len() - self.forgotten], &pages[self.forgotten..self.len()]);
        (self.touched, self.keys, self.forgotten) = (pages.len(), pages, 0);
    }

    /// Appends `keys`, for which there must be room, and returns where they begin.
    pub fn append(&self, keys: &[Key]) -> usize {
        let start = self.len.0.fetch_add(keys.len(), Relaxed);
        write(&self.keys[start - self.forgotten..], keys.iter().copied());
        start
    }

    /// Gives links to the states from `start` on, which have these keys.
    pub fn link(&self, start: usize, keys: &[Key], links: &[Key]) {
        if let Some(cells) = &self.links {
            write(&cells[start..], keys.iter().zip(links).map(|(key, link)| key ^ link));
        }
    }

    /// Replaces `keys` by those at `positions`.
    pub fn read(&self, positions: Range<usize>, keys: &mut Vec<Key>) {
        keys.clear();
        let cells = &self.keys[positions.start - self.forgotten..][..positions.len()];
        keys.extend(cells.iter().map(|cell| cell.load(Relaxed)));
    }

    /// Like `read`, with their links after them if there are any.
    pub fn read_with_links(&self, positions: Range<usize>, keys: &mut Vec<Key>) {
        self.read(positions.clone(), keys);
        if let Some(links) = &self.links {
            keys.extend(positions.map(|position| self.get(position) ^ links[position].load(Relaxed)));
        }
    }

    /// The reverse of `read_with_links`.
    pub fn write_with_links(&self, positions: Range<usize>, keys: &[Key]) {
        let (keys, links) = keys.split_at(positions.len());
        write(&self.keys[positions.start - self.forgotten..], keys.iter().copied());
        self.link(positions.start, keys, links);
    }

    #[inline]
    pub fn get(&self, position: usize) -> Key {
        self.keys[position - self.forgotten].load(Relaxed)
    }

    /// Starts to fetch what `get` will need.
    #[inline]
    pub fn prefetch(&self, position: usize) {
        prefetch(&self.keys, position - self.forgotten);
    }
}

/// The two may overlap, if `to` begins first.
fn copy(from: &[AtomicU64], to: &[AtomicU64]) {
    write(to, from.iter().map(|cell| cell.load(Relaxed)));
}

#[inline]
fn write(cells: &[AtomicU64], keys: impl ExactSizeIterator<Item = Key>) {
    cells[..keys.len()].iter().zip(keys).for_each(|(cell, key)| cell.store(key, Relaxed));
}
