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
