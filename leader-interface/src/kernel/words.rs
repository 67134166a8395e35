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
