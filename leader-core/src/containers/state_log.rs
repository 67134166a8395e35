//! A list of states, each stored as its difference from the one before.

use crate::Limit;
use crate::budget::Reservation;

/// The fewest bytes between two records that stand alone.
const LEAST_STRETCH: usize = 128;
/// The most bytes that a number takes.
const NUMBER_BYTES: usize = 10;

/// Records of a state and some further numbers, in a few bytes each where neighbours are alike.
///
/// A record lists the words that changed, each as its distance from the last (plus one) and its
/// changed bits, then a zero, then the count of further numbers and those. All are in LEB128. Now and
/// then a record is taken against zeros, so that reading one costs little more than its width.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct StateLog {
    bytes: Vec<u8>,
    /// The position and the first byte of each record that stands alone.
    checkpoints: Vec<(usize, usize)>,
    /// The byte from which the next of those is due.
    due: usize,
    len: usize,
    last: Vec<u64>,
}

impl StateLog {
    /// For states of so many words.
    pub fn new(words: usize) -> StateLog {
        StateLog { last: vec![0; words], ..StateLog::default() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Makes room for a record with so many further numbers, and has `reservation` cover the log.
    pub fn make_room(&mut self, numbers: usize, reservation: &mut Reservation) -> Result<(), Limit> {
        let needed = NUMBER_BYTES * (2 * self.last.len() + numbers + 2);
        if self.bytes.capacity() - self.bytes.len() >= needed {
            return Ok(());
        }
        let capacity = self.bytes.len() + self.bytes.len() / 8 + 2 * needed;
        let checkpoints = capacity / LEAST_STRETCH + 1;
        reservation.resize((capacity + checkpoints * size_of::<(usize, usize)>()) as u64)?;
        self.bytes.try_reserve_exact(capacity - self.bytes.len()).map_err(|_| Limit::Memory)?;
        self.checkpoints.try_reserve_exact(checkpoints - self.checkpoints.len()).map_err(|_| Limit::Memory)
    }

    pub fn push(&mut self, state: &[u64], numbers: &[u64]) {
        let start = self.bytes.len();
        let stands_alone = start >= self.due;
        if stands_alone {
            self.checkpoints.push((self.len, start));
            self.last.fill(0);
        }
        let mut next = 0;
        for (word, (&new, old)) in state.iter().zip(&mut self.last).enumerate() {
            if new != *old {
                write(&mut self.bytes, (word + 1 - next) as u64);
                write(&mut self.bytes, new ^ *old);
                (*old, next) = (new, word + 1);
            }
        }
        for &number in [0, numbers.len() as u64].iter().chain(numbers) {
            write(&mut self.bytes, number);
        }
        if stands_alone {
            self.due = start + LEAST_STRETCH.max(4 * (self.bytes.len() - start));
        }
        self.len += 1;
    }

    /// The state and the further numbers of a record.
    #[track_caller]
    pub fn get(&self, index: usize) -> (Vec<u64>, Vec<u64>) {
        assert!(index < self.len, "there is no entry {index} among {}", self.len);
        let (first, start) = self.checkpoints[self.checkpoints.partition_point(|point| point.0 <= index) - 1];
        let (mut bytes, mut state, mut numbers) =
            (&self.bytes[start..], vec![0; self.last.len()], Vec::new());
        for _ in first..=index {
            let mut next = 0;
            while let distance @ 1.. = read(&mut bytes) {
                next += distance as usize;
                state[next - 1] ^= read(&mut bytes);
            }
            numbers.clear();
            for _ in 0..read(&mut bytes) {
                numbers.push(read(&mut bytes));
            }
        }
        (state, numbers)
    }
}

fn write(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn read(bytes: &mut &[u8]) -> u64 {
    let (mut number, mut shift) = (0, 0);
    while let [byte, rest @ ..] = *bytes {
        (*bytes, number, shift) = (rest, number | u64::from(byte & 0x7f) << shift, shift + 7);
        if *byte < 0x80 {
            break;
        }
    }
    number
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;

    #[test]
    fn it_gives_back_what_a_plain_list_would() {
        let mut random = fastrand::Rng::with_seed(1);
        for words in [1, 2, 9, 300] {
            let (mut log, mut list, mut state) = (StateLog::new(words), Vec::new(), vec![0; words]);
            for _ in 0..500 {
                for _ in 0..random.usize(..4) {
                    state[random.usize(..words)] = random.u64(..) >> random.u32(..64);
                }
                let numbers: Vec<u64> = (0..random.usize(..3)).map(|_| random.u64(..)).collect();
                log.push(&state, &numbers);
                list.push((state.clone(), numbers));
            }
            assert_eq!(Vec::from_iter((0..log.len()).map(|index| log.get(index))), list);
        }
    }

    #[test]
    fn small_changes_to_a_wide_state_take_a_few_bytes() {
        let (mut log, mut state) = (StateLog::new(100), [u64::MAX; 100]);
        let mut reservation = Budget::of_bytes(100_000).nothing();
        while log.make_room(0, &mut reservation).is_ok() {
            state[log.len() % 100] ^= 1;
            log.push(&state, &[]);
        }
        assert!((10_000..25_000).contains(&log.len()), "{}", log.len());
    }
}
