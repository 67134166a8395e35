//! The slots of the table, and a quick look at a cache line of them.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

/// The low bits of an entry are its tag, which is never zero.
pub const TAG_BITS: u32 = 2;
pub const TAG_MASK: u64 = (1 << TAG_BITS) - 1;

/// An atomic integer that holds an entry. Zero is empty.
pub trait Slot: Sized {
    const BITS: u32;
    /// The slots in a cache line.
    const BUCKET: usize = 512 / Self::BITS as usize;

    fn get(&self) -> u64;
    fn set(&self, entry: u64);
    /// Fills the slot if it is empty, and returns what it held before.
    fn fill(&self, entry: u64) -> u64;

    /// A position in `bucket` before which every slot holds some other key than `entry`'s.
    #[inline(always)]
    fn skip(bucket: &[Self], entry: u64) -> usize {
        let stop = |slot: &Self, at: usize, later: usize| match slot.get() {
            held if (held == 0) | (held ^ entry <= TAG_MASK) => at,
            _ => later,
        };
        (0..Self::BUCKET).rev().fold(Self::BUCKET - 1, |later, at| stop(&bucket[at], at, later))
    }
}

macro_rules! slot {
    ($atomic:ty, $integer:ty, $low_halves:expr) => {
        impl Slot for $atomic {
            const BITS: u32 = <$integer>::BITS;

            #[inline(always)]
            fn get(&self) -> u64 {
                self.load(Relaxed).into()
            }

            #[inline(always)]
            fn set(&self, entry: u64) {
                self.store(entry as $integer, Relaxed);
            }

            #[inline(always)]
            fn fill(&self, entry: u64) -> u64 {
                let (Ok(old) | Err(old)) = self.compare_exchange(0, entry as $integer, Relaxed, Relaxed);
                old.into()
            }

            #[cfg(all(target_arch = "x86_64", not(miri)))]
            #[inline(always)]
            fn skip(bucket: &[Self], entry: u64) -> usize {
                // A wide slot is judged by its low half alone, which can only stop the skip early.
                let stops = stops(bucket, entry as u32) & $low_halves;
                (stops | 1 << 15).trailing_zeros() as usize / (Self::BITS as usize / 32)
            }
        }
    };
}
slot!(AtomicU32, u32, 0xffff);
slot!(AtomicU64, u64, 0x5555);

/// One bit for each 32 bits of a bucket: whether they are zero, or equal `entry` but for the tag.
#[cfg(all(target_arch = "x86_64", not(miri)))]
#[inline(always)]
fn stops<S: Slot>(bucket: &[S], entry: u32) -> u32 {
    use std::arch::x86_64::*;

    assert_eq!(size_of_val(bucket), 64);
    // SAFETY: every x86-64 processor has SSE2, and the loads stay within `bucket`. Other threads may
    // be writing to it, so the loads are in assembly, where a race is not undefined behaviour. They are
    // not atomic: this rests on the processor not tearing an aligned 32-bit part of a vector load, which
    // Intel and AMD promise only for aligned loads on processors with AVX. A torn part could make the
    // skip pass a key, which would then be stored twice; the caller's own atomic load decides that a
    // key is present, so none could be lost. Miri cannot run this, and takes the scalar `skip`.
    unsafe {
        let (a, b, c, d);
        std::arch::asm!(
            "movdqu {a}, [{at}]", "movdqu {b}, [{at} + 16]", "movdqu {c}, [{at} + 32]", "movdqu {d}, [{at} + 48]",
            at = in(reg) bucket.as_ptr(),
            a = out(xmm_reg) a, b = out(xmm_reg) b, c = out(xmm_reg) c, d = out(xmm_reg) d,
            options(nostack, readonly, preserves_flags),
        );
        let (tags, wanted) =
            (_mm_set1_epi32(TAG_MASK as i32), _mm_set1_epi32((entry | TAG_MASK as u32) as i32));
        let stop = |held| {
            _mm_or_si128(
                _mm_cmpeq_epi32(held, _mm_setzero_si128()),
                _mm_cmpeq_epi32(_mm_or_si128(held, tags), wanted),
            )
        };
        let (low, high) = (_mm_packs_epi32(stop(a), stop(b)), _mm_packs_epi32(stop(c), stop(d)));
        _mm_movemask_epi8(_mm_packs_epi16(low, high)) as u32
    }
}
