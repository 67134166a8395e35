//! `philosophers.m`. A diner counts from thinking, by hungry and one fork, to eating.

use super::Protocol;

const N: usize = 12;
const EATING: u8 = 3;

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
pub struct Table {
    diner: [u8; N],
    taken: u16,
}

impl Protocol for Table {
    fn start() -> Table {
        Table::default()
    }

    fn successors(&self, next: &mut Vec<Table>) {
        for seat in 0..N {
            let right = (seat + 1) % N;
            let (first, second) = (1 << seat.min(right), 1 << seat.max(right));
            let forks = [0, first, second, first | second][usize::from(self.diner[seat])];
            if self.diner[seat] == EATING || self.taken & forks == 0 {
                self.step(next, |table| {
                    table.taken ^= forks;
                    table.diner[seat] = (table.diner[seat] + 1) % (EATING + 1);
                });
            }
        }
    }

    fn is_safe(&self) -> bool {
        (0..N).all(|seat| self.diner[seat] != EATING || self.diner[(seat + 1) % N] != EATING)
    }
}
