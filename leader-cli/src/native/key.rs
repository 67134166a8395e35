//! The names of cache entries.

use std::{env, fs, io};

use sha2::{Digest, Sha256};

use super::rustc;

/// A SHA-256 hash of everything that some bytes were made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(pub [u8; 32]);

impl Key {
    /// The key of what every entry depends on: this build of leader, rustc's flags and the processor.
    pub fn of_machine() -> io::Result<Key> {
        let program = env::current_exe()?;
        let file = fs::metadata(&program)?;
        let build = (env!("CARGO_PKG_VERSION"), program, file.len(), file.modified()?);
        Ok(Key([0; 32]).and(format!("{:?}", (build, rustc::FLAGS, processor()))))
    }

    /// The key of all this and `input` too.
    #[must_use]
    pub fn and(self, input: impl AsRef<[u8]>) -> Key {
        Key(Sha256::new().chain_update(self.0).chain_update(input).finalize().into())
    }
}

/// The processor's model and features, from which `target-cpu=native` follows.
#[cfg(target_arch = "x86_64")]
fn processor() -> Vec<u32> {
    #[allow(unused_unsafe, reason = "only newer versions of Rust know that it is safe")]
    // SAFETY: every x86-64 processor has the instruction, and answers it for any leaf.
    let ask = |leaf, subleaf| unsafe { std::arch::x86_64::__cpuid_count(leaf, subleaf) };
    let [basic, extended, newer, amd] = [ask(1, 0), ask(7, 0), ask(7, 1), ask(0x8000_0001, 0)];
    // The system can turn off the wide registers of a processor that has them.
    let registers = [is_x86_feature_detected!("avx"), is_x86_feature_detected!("avx512f")].map(u32::from);
    let features = [basic.ecx, basic.edx, extended.ebx, extended.ecx, extended.edx, newer.eax, newer.edx];
    [&[basic.eax, amd.ecx, amd.edx][..], &features, &registers].concat()
}

/// Elsewhere a model is built for the architecture's baseline.
#[cfg(not(target_arch = "x86_64"))]
fn processor() -> &'static str {
    env::consts::ARCH
}
