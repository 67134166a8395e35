/// The words of a wide value.
#[inline]
pub fn words_at<const WORDS: usize>(memory: &mut [u64], first: usize) -> &mut [u64; WORDS] {
    &mut memory[first..first + WORDS].as_chunks_mut().0[0]
}

/// Copies a wide value within one memory.
#[inline]
pub fn move_words<const WORDS: usize>(memory: &mut [u64], from: usize, to: usize) {
    memory.copy_within(from..from + WORDS, to);
}

/// Copies a state. For a large one, the C library would use an instruction that is several times
/// slower on AMD's processors.
#[inline(always)]
pub fn copy_state<const WORDS: usize>(to: &mut [u64; WORDS], from: &[u64; WORDS]) {
    #[inline(never)]
    fn in_chunks<const WORDS: usize>(to: &mut [u64; WORDS], from: &[u64; WORDS]) {
        let ((to, to_rest), (from, from_rest)) = (to.as_chunks_mut::<16>(), from.as_chunks::<16>());
        for (to, from) in to.iter_mut().zip(from) {
            *to = *from;
            // Or else the compiler would join the chunks again.
            std::hint::black_box(());
        }
        to_rest.copy_from_slice(from_rest);
    }
    // Without optimisation, one call is the quickest.
    if WORDS <= 32 || cfg!(debug_assertions) { *to = *from } else { in_chunks(to, from) }
}

// rustc checks one call much faster than an index and a few operators, and large models have
// thousands of these.

/// The bits of `mask` in a word, from bit `shift` on.
#[inline(always)]
pub fn bits(word: u64, shift: usize, mask: u64) -> u64 {
    word >> shift & mask
}

/// A word with those bits replaced.
#[inline(always)]
pub fn with_bits(word: u64, shift: usize, mask: u64, value: u64) -> u64 {
    word & !(mask << shift) | value << shift
}

/// [`bits`] of a word in memory.
#[inline(always)]
pub fn load<const WORDS: usize>(memory: &[u64; WORDS], word: usize, shift: usize, mask: u64) -> u64 {
    memory[word] >> shift & mask
}

/// Replaces them. The value comes first, so that finding it may read the memory.
#[inline(always)]
pub fn store<const WORDS: usize>(value: u64, memory: &mut [u64; WORDS], word: usize, shift: usize, mask: u64) {
    memory[word] = memory[word] & !(mask << shift) | value << shift;
}
