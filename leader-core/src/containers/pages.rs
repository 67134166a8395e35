//! Zeroed arrays that threads share. Large ones lie on huge pages, which make random access and
//! first touch several times cheaper, and take no memory until they are touched.

use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU16, AtomicU32, AtomicU64};

use memmap2::{MmapMut, MmapOptions};

use crate::Limit;
use crate::budget::address_space_limit;

pub const HUGE_PAGE: usize = 2 << 20;
/// Smaller arrays lie on the heap.
const LEAST_MAPPED: usize = HUGE_PAGE / 8;
const MOST_ROOM: u64 = 1 << 40;
const CACHE_LINE: usize = 64;

/// A type that may live in [`Pages`].
///
/// # Safety
/// Any bits must be a value of it, and its alignment at most a cache line.
pub unsafe trait Zeroed: Sync {}

// SAFETY: an atomic integer has its integer's bit patterns, and is aligned to its size.
unsafe impl Zeroed for AtomicU16 {}
// SAFETY: as above.
unsafe impl Zeroed for AtomicU32 {}
// SAFETY: as above.
unsafe impl Zeroed for AtomicU64 {}

/// A slice that starts as zeros, at the start of a cache line.
pub struct Pages<T> {
    items: NonNull<[T]>,
    /// The owner's bytes from the first item on.
    room: usize,
    _owner: Owner,
}

enum Owner {
    Heap { _bytes: Vec<u8> },
    Map { _bytes: MmapMut },
}

// SAFETY: `Pages` owns its items, lends only shared references to them, and never drops them.
unsafe impl<T: Sync> Send for Pages<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T: Zeroed> Pages<T> {
    pub fn new(len: usize) -> Result<Pages<T>, Limit> {
        Pages::with_room(len, 0)
    }

    /// With address space for up to `most_bytes`, if it is large and that can be spared.
    pub fn with_room(len: usize, most_bytes: u64) -> Result<Pages<T>, Limit> {
        let bytes = len.checked_mul(size_of::<T>()).filter(|&bytes| bytes < usize::MAX / 4);
        let bytes = bytes.ok_or(Limit::Memory)?;
        let (base, alignment, room, owner) = if bytes < LEAST_MAPPED || cfg!(miri) {
            let mut heap = vec![0; bytes + CACHE_LINE];
            (heap.as_mut_ptr(), CACHE_LINE, bytes, Owner::Heap { _bytes: heap })
        } else {
            let most = usize::try_from(most_bytes.min(MOST_ROOM))
                .ok()
                .filter(|&most| most > bytes && can_spare(most));
            let room = most.unwrap_or(bytes).next_multiple_of(HUGE_PAGE);
            let mut map = map(room + HUGE_PAGE).ok_or(Limit::Memory)?;
            // Only a hint: a kernel without huge pages refuses it.
            #[cfg(target_os = "linux")]
            let _ = map.advise(memmap2::Advice::HugePage);
            (map.as_mut_ptr(), HUGE_PAGE, room, Owner::Map { _bytes: map })
        };
        let first = base.wrapping_add(base.addr().wrapping_neg() % alignment).cast();
        let first = NonNull::new(first).ok_or(Limit::Memory)?;
        Ok(Pages { items: NonNull::slice_from_raw_parts(first, len), room, _owner: owner })
    }

    /// Whether it can be extended to this length, which is not less than its own.
    pub fn has_room(&self, len: usize) -> bool {
        (self.len()..=self.room / size_of::<T>()).contains(&len)
    }

    /// Appends zeros up to a length if there is room, and returns whether there was.
    pub fn extend(&mut self, len: usize) -> bool {
        let has_room = self.has_room(len);
        if has_room {
            self.items = NonNull::slice_from_raw_parts(self.items.cast(), len);
        }
        has_room
    }
}

/// The memory that [`Pages`] of so many bytes can take: whole huge pages, and where address space is
/// limited, one more for their alignment.
pub fn footprint(bytes: usize) -> u64 {
    if bytes < LEAST_MAPPED {
        return bytes as u64;
    }
    (bytes.next_multiple_of(HUGE_PAGE) + address_space_limit().map_or(0, |_| HUGE_PAGE)) as u64
}

fn map(bytes: usize) -> Option<MmapMut> {
    MmapOptions::new().len(bytes).no_reserve_swap().map_anon().ok()
}

/// Whether so much address space is a small part of what is left. Under a limit such as
/// `ulimit -v`, room that is only kept in case would be missed elsewhere. On Windows, a
/// mapping is committed at once.
fn can_spare(bytes: usize) -> bool {
    !cfg!(any(windows, miri))
        && address_space_limit().is_none()
        && bytes.checked_mul(16).and_then(map).is_some()
}

impl<T: Zeroed> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the items are aligned and lie within the owner's bytes, which are initialised, do not
        // move with it, and are reached in no other way.
        unsafe { self.items.as_ref() }
    }
}

/// Starts to fetch an item into the cache.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let _address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch accesses nothing, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
    #[cfg(all(target_arch = "aarch64", not(miri)))]
    // SAFETY: as above.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(nostack, readonly, preserves_flags));
    }
}

/// Like [`prefetch`], and also takes the item from the caches of other cores.
#[inline(always)]
pub fn prefetch_to_write<T>(items: &[T], index: usize) {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    // SAFETY: a prefetch accesses nothing, whatever the address.
    unsafe {
        let address = items.as_ptr().wrapping_add(index);
        std::arch::asm!("prefetchw [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(all(target_arch = "x86_64", not(miri))))]
    prefetch(items, index);
}

#[cfg(test)]
#[cfg(all(unix, target_pointer_width = "64", not(miri)))]
mod tests {
    use super::*;

    #[test]
    fn room_to_grow_is_kept_only_if_it_can_be_spared() {
        let grows = |most_bytes| Pages::<AtomicU64>::with_room(1 << 20, most_bytes).unwrap().extend(1 << 21);
        assert!(grows(1 << 24) && !grows(1 << 23));
        // 32 TiB, which is a quarter of a process's address space.
        assert!(!can_spare(1 << 45));
    }
}
