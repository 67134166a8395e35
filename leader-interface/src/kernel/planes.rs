use super::{LANES, Lanes, SCRATCH_PER_WORD, Sliced};

/// A batch turned on its side: for each bit of the state, the lanes in which it is set. A word of
/// the state is turned when it is first asked for.
pub struct Planes<'a> {
    states: &'a [u64],
    planes: &'a mut [[Lanes; 64]],
    /// Non-zero for each word that has been turned.
    turned: &'a mut [u64],
}

impl<'a> Planes<'a> {
    /// Needs [`SCRATCH_PER_WORD`] words of scratch space for each word of a state.
    #[inline]
    pub fn new(states: &'a [u64], words: usize, scratch: &'a mut [u64]) -> Self {
        let (planes, turned) = scratch[..words * SCRATCH_PER_WORD].split_at_mut(words * 64);
        turned.fill(0);
        Planes { states, planes: planes.as_chunks_mut().0, turned }
    }

    /// The value at one position of every state.
    #[inline]
    pub fn field<const BITS: usize>(&mut self, word: usize, shift: usize) -> Sliced<BITS> {
        if self.turned[word] == 0 {
            self.turn(word);
        }
        let mut field = [0; BITS];
        field.copy_from_slice(&self.planes[word][shift..shift + BITS]);
        Sliced(field)
    }

    #[inline(never)]
    fn turn(&mut self, word: usize) {
        let (matrix, words) = (&mut self.planes[word], self.turned.len());
        self.turned[word] = 1;
        let (first, mut varying) = (self.states[word], 0);
        let (mut lane, mut at) = (0, word);
        while lane < LANES && at < self.states.len() {
            matrix[lane] = self.states[at];
            varying |= first ^ self.states[at];
            (lane, at) = (lane + 1, at + words);
        }
        // Much of a wide state, such as the far end of a buffer, is the same in a whole batch.
        if varying == 0 {
            let mut bit = 0;
            while bit < 64 {
                matrix[bit] = (first >> bit & 1).wrapping_neg();
                bit += 1;
            }
            return;
        }
        let other = &mut [0; 64];
        exchange::<32>(matrix, other);
        exchange::<16>(other, matrix);
        exchange::<8>(matrix, other);
        exchange::<4>(other, matrix);
        exchange::<2>(matrix, other);
        exchange::<1>(other, matrix);
    }
}

/// One round of transposing a bit matrix: it exchanges the top bit of the row's number with the
/// bit `SIDE` of the column's. It also rotates the row's number, so that every round reads and
/// writes in the same pattern, which vectorises; six rounds bring the rows back in order.
#[inline(never)]
fn exchange<const SIDE: usize>(from: &[u64; 64], to: &mut [u64; 64]) {
    let low_columns = const { u64::MAX / ((1 << SIDE) + 1) };
    let mut row = 0;
    while row < 32 {
        let difference = (from[row] >> SIDE ^ from[row + 32]) & low_columns;
        to[2 * row] = from[row] ^ difference << SIDE;
        to[2 * row + 1] = from[row + 32] ^ difference;
        row += 1;
    }
}
