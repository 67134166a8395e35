//! The slots of the table, and a quick look at a cache line of them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::geometry::{BUCKET, TAG_MASK};

/// An atomic word that holds an entry. Zero is empty.
pub trait Slot: Sized {
    fn get(&self) -> u64;
    /// Fills the slot if it is empty, and returns what it held before.
    fn fill(&self, entry: u64) -> u64;

    /// A position in `bucket` before which every slot holds some other key than `entry`'s.
    #[inline(always)]
    fn skip(bucket: &[Self; BUCKET], entry: u64) -> usize {
        let stop = |slot: &Self, at: usize, later: usize| match slot.get() {
            held if (held == 0) | (held ^ entry <= TAG_MASK) => at,
            _ => later,
        };
        (0..BUCKET).rev().fold(BUCKET - 1, |later, at| stop(&bucket[at], at, later))
    }
}

impl Slot for AtomicU64 {
    #[inline(always)]
    fn get(&self) -> u64 {
        self.load(Relaxed)
    }

    #[inline(always)]
    fn fill(&self, entry: u64) -> u64 {
        let (Ok(old) | Err(old)) = self.compare_exchange(0, entry, Relaxed, Relaxed);
        old
    }

    /// It judges a slot by its low half alone, which can only stop the skip early.
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    #[inline(always)]
    fn skip(bucket: &[Self; BUCKET], entry: u64) -> usize {
        use std::arch::x86_64::*;

        // SAFETY: every x86-64 processor has SSE2, and the loads stay within `bucket`. Other threads may
        // be writing to it, so the loads are in assembly, where a race is not undefined behaviour. They are
        // not atomic: this rests on the processor not tearing an aligned 32-bit part of a vector load, which
        // Intel and AMD promise only for aligned loads on processors with AVX. A torn part could make the
        // skip pass a key, which would then be stored twice; the caller's own atomic load decides that a
        // key is present, so none could be lost. Miri cannot run this, and takes the scalar `skip`.
        let stops = unsafe {
            let (a, b, c, d);
            std::arch::asm!(
                "movups {a}, [{at}]", "movups {b}, [{at} + 16]", "movups {c}, [{at} + 32]", "movups {d}, [{at} + 48]",
                at = in(reg) bucket.as_ptr(),
                a = out(xmm_reg) a, b = out(xmm_reg) b, c = out(xmm_reg) c, d = out(xmm_reg) d,
                options(nostack, readonly, preserves_flags),
            );
            let (tags, wanted) = (_mm_set1_epi32(TAG_MASK as i32), _mm_set1_epi32((entry | TAG_MASK) as i32));
            let stop = |left, right| {
                let low_halves = _mm_castps_si128(_mm_shuffle_ps::<0b10_00_10_00>(left, right));
                _mm_or_si128(
                    _mm_cmpeq_epi32(low_halves, _mm_setzero_si128()),
                    _mm_cmpeq_epi32(_mm_or_si128(low_halves, tags), wanted),
                )
            };
            _mm_movemask_epi8(_mm_packs_epi32(stop(a, b), stop(c, d)))
        };
        (stops | 1 << 14).trailing_zeros() as usize / 2
    }
}
