//! `queue_lock.m`. A pointer to thread `t` is `t + 1`, and nil is 0.

use super::Protocol;

const N: usize = 6;

const OUTSIDE: u8 = 0;
const SWAPPED: u8 = 1;
const LINKING: u8 = 2;
const SPINNING: u8 = 3;
const HOLDING: u8 = 4;
const EMPTYING: u8 = 5;
const HANDING_OVER: u8 = 6;

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
pub struct Lock {
    at: [u8; N],
    ahead: [u8; N],
    behind: [u8; N],
    blocked: u8,
    tail: u8,
}

impl Lock {
    /// Takes thread `t`'s step, and gives where it is then.
    fn fire(&mut self, t: usize) -> u8 {
        let me = t as u8 + 1;
        match self.at[t] {
            OUTSIDE => {
                (self.ahead[t], self.tail) = (self.tail, me);
                SWAPPED
            }
            SWAPPED if self.ahead[t] != 0 => {
                self.blocked |= 1 << t;
                LINKING
            }
            SWAPPED | SPINNING => HOLDING,
            LINKING => {
                self.behind[usize::from(std::mem::take(&mut self.ahead[t])) - 1] = me;
                SPINNING
            }
            HOLDING if self.behind[t] == 0 => EMPTYING,
            EMPTYING if self.tail == me => {
                self.tail = 0;
                OUTSIDE
            }
            HOLDING | EMPTYING => HANDING_OVER,
            _ => {
                self.blocked &= !(1 << (std::mem::take(&mut self.behind[t]) - 1));
                OUTSIDE
            }
        }
    }
}

impl Protocol for Lock {
    fn start() -> Lock {
        Lock::default()
    }

    fn successors(&self, next: &mut Vec<Lock>) {
        for t in 0..N {
            let spins = self.at[t] == SPINNING && self.blocked >> t & 1 == 1;
            let awaits_link = self.at[t] == HANDING_OVER && self.behind[t] == 0;
            if !spins && !awaits_link {
                self.step(next, |lock| lock.at[t] = lock.fire(t));
            }
        }
    }

    fn is_safe(&self) -> bool {
        let holders = self.at.iter().filter(|&&at| at == HOLDING).count();
        holders <= 1 && (self.tail != 0 || self.at == [OUTSIDE; N])
    }
}
