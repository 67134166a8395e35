use super::{LANES, Lanes, Sliced};

/// A batch turned on its side: for each bit of the state, the lanes in which it is set. A word of
/// the state is turned when it is first asked for.
pub struct Planes<'a> {
    states: &'a [u64],
    planes: &'a mut [[Lanes; 64]],
    /// Non-zero for each word that has been turned.
    turned: &'a mut [u64],
}

impl<'a> Planes<'a> {
    /// Needs 65 words of scratch space for each word of a state.
    #[inline]
    pub fn new(states: &'a [u64], words: usize, scratch: &'a mut [u64]) -> Self {
        let (planes, turned) = scratch[..words * 65].split_at_mut(words * 64);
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
        let matrix = &mut self.planes[word];
        let (mut lane, mut at) = (0, word);
        while lane < LANES && at < self.states.len() {
            matrix[lane] = self.states[at];
            lane += 1;
            at += self.turned.len();
        }
        swap_corners::<32>(matrix);
        swap_corners::<16>(matrix);
        swap_corners::<8>(matrix);
        swap_corners::<4>(matrix);
        swap_corners::<2>(matrix);
        swap_corners::<1>(matrix);
        self.turned[word] = 1;
    }
}

/// One round of transposing a bit matrix: in each square of side `2 * SIDE`, the two quarters off
/// the diagonal change places.
#[inline(always)]
fn swap_corners<const SIDE: usize>(matrix: &mut [u64; 64]) {
    let low_columns = const { u64::MAX / ((1 << SIDE) + 1) };
    let mut top = 0;
    while top < 64 {
        let mut row = top;
        while row < top + SIDE {
            let difference = (matrix[row] >> SIDE ^ matrix[row + SIDE]) & low_columns;
            matrix[row] ^= difference << SIDE;
            matrix[row + SIDE] ^= difference;
            row += 1;
        }
        top += 2 * SIDE;
    }
}
