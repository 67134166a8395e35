//! Gathering and scattering the bits of a word: one instruction each where the processor has it.

/// One way to move bits.
pub trait Shuffle: Copy {
    /// The bits of `word` under `mask`, side by side from bit 0.
    fn extract(self, word: u64, mask: u64) -> u64;
    /// The low bits of `bits`, spread out under `mask`.
    fn deposit(self, bits: u64, mask: u64) -> u64;
}

/// Work that is compiled once for each [`Shuffle`], with the vectors of the processors that have it.
/// Its `run` must be `#[inline(always)]`.
pub trait Shuffling {
    type Output;
    fn run(self, shuffle: impl Shuffle) -> Self::Output;
}

/// Does `work` in the fastest way that this processor has.
pub fn dispatch<W: Shuffling>(work: W) -> W::Output {
    #[cfg(target_arch = "x86_64")]
    if *bmi2::IS_FAST {
        // SAFETY: `IS_FAST` is true only if the features were detected.
        return unsafe { bmi2::run(work) };
    }
    work.run(ByRuns)
}

/// Moves each run of adjacent bits by a shift.
#[derive(Clone, Copy)]
struct ByRuns;

impl ByRuns {
    /// Calls `visit` with each run of `mask`, and the number of gaps below it.
    #[inline(always)]
    fn each(mut mask: u64, mut visit: impl FnMut(u64, u32)) {
        let mut taken = 0;
        while mask != 0 {
            let run = mask & !mask.wrapping_add(mask & mask.wrapping_neg());
            visit(run, run.trailing_zeros() - taken);
            taken += run.count_ones();
            mask ^= run;
        }
    }
}

impl Shuffle for ByRuns {
    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        let mut bits = 0;
        ByRuns::each(mask, |run, gaps| bits |= (word & run) >> gaps);
        bits
    }

    #[inline(always)]
    fn deposit(self, bits: u64, mask: u64) -> u64 {
        let mut word = 0;
        ByRuns::each(mask, |run, gaps| word |= (bits << gaps) & run);
        word
    }
}

#[cfg(target_arch = "x86_64")]
mod bmi2 {
    use std::arch::x86_64::{__cpuid, _pdep_u64, _pext_u64};
    use std::sync::LazyLock;

    use super::{Shuffle, Shuffling};

    /// Whether the processor has BMI2 and AVX2, and moves bits in hardware.
    pub static IS_FAST: LazyLock<bool> = LazyLock::new(|| {
        is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("avx2") && {
            // SAFETY: every x86-64 processor has these two leaves. Later Rust calls this safe.
            #[allow(unused_unsafe)]
            let (maker, version) = unsafe { (__cpuid(0), __cpuid(1)) };
            !is_microcoded(
                [maker.ebx, maker.edx, maker.ecx].map(u32::to_le_bytes).as_flattened(),
                version.eax,
            )
        }
    });

    /// Before Zen 3, which is family 0x19, AMD's `pext` and `pdep` take several cycles for each bit
    /// of the mask. Hygon's processors derive from the first Zen.
    fn is_microcoded(vendor: &[u8], signature: u32) -> bool {
        let (base, extension) = (signature >> 8 & 0xf, signature >> 20 & 0xff);
        let family = if base == 0xf { base + extension } else { base };
        matches!(vendor, b"AuthenticAMD" | b"HygonGenuine") && family < 0x19
    }

    #[test]
    fn only_amd_before_zen_3_is_slow() {
        let (excavator, zen_2, hygon, zen_3, zen_5, skylake) =
            (0x660f01, 0x830f10, 0x900f01, 0xa00f11, 0xb00f21, 0x506e3);
        assert!([excavator, zen_2].iter().all(|&signature| is_microcoded(b"AuthenticAMD", signature)));
        assert!(is_microcoded(b"HygonGenuine", hygon));
        assert!(![zen_3, zen_5].iter().any(|&signature| is_microcoded(b"AuthenticAMD", signature)));
        assert!(!is_microcoded(b"GenuineIntel", skylake));
    }

    /// Proof that the processor has BMI2: only `run` makes one.
    #[derive(Clone, Copy)]
    struct Bmi2;

    #[target_feature(enable = "bmi2,avx2")]
    pub fn run<W: Shuffling>(work: W) -> W::Output {
        work.run(Bmi2)
    }

    impl Shuffle for Bmi2 {
        #[inline(always)]
        fn extract(self, word: u64, mask: u64) -> u64 {
            // SAFETY: `self` proves the feature.
            unsafe { _pext_u64(word, mask) }
        }

        #[inline(always)]
        fn deposit(self, bits: u64, mask: u64) -> u64 {
            // SAFETY: `self` proves the feature.
            unsafe { _pdep_u64(bits, mask) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moving_runs_agrees_with_moving_each_bit() {
        let mut random = fastrand::Rng::with_seed(1);
        let masks: Vec<u64> = (0..500).map(|_| random.u64(..)).chain([0, u64::MAX, 1 << 63]).collect();
        for mask in masks {
            let word = random.u64(..);
            let kept = (0..64).rev().filter(|bit| mask >> bit & 1 == 1);
            let expected = kept.fold(0, |bits, bit| bits << 1 | word >> bit & 1);
            assert_eq!(ByRuns.extract(word, mask), expected);
            assert_eq!(ByRuns.deposit(expected, mask), word & mask);
        }
    }
}
