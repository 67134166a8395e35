use super::{
    DONE, LANES, Lanes, Origin, REFUTED, SCRATCH_PER_MEMO, Scalarsets, Sink, Sliced, SlicedBool, SlicedGuard,
    StepContext, Test,
};

/// The fuel that a remembered function has in one state, and how deep it may call itself.
pub const MEMO_FUEL: u32 = 1 << 14;
const MEMO_DEPTH: u32 = 64;

/// A batch turned on its side: for each bit of the state, the lanes in which it is set. A word of
/// the state is turned when it is first asked for.
pub struct Planes<'a> {
    states: &'a [u64],
    planes: &'a mut [[Lanes; 64]],
    /// Non-zero for each word that has been turned.
    turned: &'a mut [u64],
    /// For each remembered function, the lanes in which it has been tried, is true and is false.
    memos: &'a mut [[Lanes; SCRATCH_PER_MEMO]],
    watched: Scalarsets,
}

impl<'a> Planes<'a> {
    /// Needs the scratch space that the model's description asks for.
    #[inline]
    pub fn new(states: &'a [u64], words: usize, watched: Scalarsets, scratch: &'a mut [u64]) -> Self {
        let (planes, rest) = scratch.split_at_mut(words * 64);
        rest.fill(0);
        let (turned, memos) = rest.split_at_mut(words);
        Planes { states, planes: planes.as_chunks_mut().0, turned, memos: memos.as_chunks_mut().0, watched }
    }

    /// The result of a pure function with no parameters, which is worked out once for each state: by
    /// `sliced` if it can, and else by `test`.
    #[inline(never)]
    pub fn remembered<const WORDS: usize>(
        &mut self,
        memo: usize,
        live: Lanes,
        sliced: SlicedGuard,
        test: Test<WORDS>,
    ) -> SlicedBool {
        let [tried, mut yes, mut no] = self.memos[memo];
        let untried = live & !tried;
        if untried != 0 {
            let found = sliced(self, untried, 0);
            (yes, no) = (yes | found.yes & untried, no | found.no & untried);
            let (mut lanes, mut sink) = (untried & !(yes | no), Nowhere);
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                let mut context = StepContext::new(false, self.watched, Origin(0), &[], &mut [], &mut sink);
                (context.fuel, context.depth) = (MEMO_FUEL, MEMO_DEPTH);
                let status = test(&mut context, &self.states.as_chunks().0[lane], 0);
                let is_plain = context.fuel > 0 && context.order_dependence.is_none();
                yes |= ((is_plain && status == DONE) as Lanes) << lane;
                no |= ((is_plain && status == REFUTED) as Lanes) << lane;
            }
            self.memos[memo] = [tried | untried, yes, no];
        }
        SlicedBool { yes: yes & live, no: no & live }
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
        transpose(matrix);
    }
}

/// The sink of code that is run for its result alone. A call of an `EXTERN` function leaves that unknown.
struct Nowhere;

impl Sink for Nowhere {
    fn successors(&mut self, _: &mut [u64], _: &[Origin]) {}

    fn call(&mut self, _: u32, _: &[&[u64]], _: &mut [u64]) -> Result<(), u32> {
        Err(0)
    }
}

/// Exchanges the rows and the columns of a matrix of bits.
#[inline]
pub fn transpose(matrix: &mut [u64; 64]) {
    let other = &mut [0; 64];
    exchange::<32>(matrix, other);
    exchange::<16>(other, matrix);
    exchange::<8>(matrix, other);
    exchange::<4>(other, matrix);
    exchange::<2>(matrix, other);
    exchange::<1>(other, matrix);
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
