//! `ring.m`. A token is its id, plus `FAR` if it comes from afar.

use super::Protocol;

const N: usize = 10;
const ROOM: usize = 2 * N;
const FAR: u8 = 128;

const ASLEEP: u8 = 0;
const LISTENING: u8 = 1;
const HEARD_NEAR: u8 = 2;
const HEARD_FAR: u8 = 3;
const RETIRED: u8 = 4;
const RELAYING: u8 = 5;

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
pub struct Ring {
    tokens: [[u8; ROOM]; N],
    count: [u8; N],
    phase: [u8; N],
    own: [u8; N],
    near: [u8; N],
    held: [u8; N],
    leaders: u8,
}

impl Ring {
    fn send(&mut self, p: usize, token: u8, phase: u8) {
        let to = (p + 1) % N;
        self.tokens[to][usize::from(self.count[to])] = token;
        self.count[to] += 1;
        self.phase[p] = phase;
    }

    fn receive(&mut self, p: usize) {
        self.held[p] = self.tokens[p][0];
        self.tokens[p].copy_within(1.., 0);
        self.tokens[p][ROOM - 1] = 0;
        self.count[p] -= 1;
    }

    fn retire(&mut self, p: usize) {
        (self.own[p], self.near[p], self.held[p], self.phase[p]) = (0, 0, 0, RETIRED);
    }

    fn fire(&mut self, p: usize) {
        let (own, near, held) = (self.own[p], self.near[p], self.held[p]);
        match self.phase[p] {
            ASLEEP => self.send(p, own, LISTENING),
            LISTENING => {
                self.receive(p);
                (self.near[p], self.phase[p]) =
                    if self.held[p] < FAR { (self.held[p], HEARD_NEAR) } else { (near, HEARD_FAR) };
            }
            HEARD_NEAR if near == own => {
                assert_eq!(usize::from(own), N - 1);
                (self.leaders, self.phase[p]) = (self.leaders + 1, LISTENING);
            }
            HEARD_NEAR => self.send(p, FAR + near, LISTENING),
            HEARD_FAR if near > own && near > held - FAR => {
                self.own[p] = near;
                self.send(p, near, LISTENING);
            }
            HEARD_FAR => self.retire(p),
            RETIRED => {
                self.receive(p);
                self.phase[p] = RELAYING;
            }
            _ => {
                self.send(p, held, RETIRED);
                self.retire(p);
            }
        }
    }
}

impl Protocol for Ring {
    fn start() -> Ring {
        Ring { own: std::array::from_fn(|p| (N - 1 - p) as u8), ..Ring::default() }
    }

    fn successors(&self, next: &mut Vec<Ring>) {
        for p in 0..N {
            let receives = matches!(self.phase[p], LISTENING | RETIRED);
            if if receives { self.count[p] > 0 } else { usize::from(self.count[(p + 1) % N]) < ROOM } {
                self.step(next, |ring| ring.fire(p));
            }
        }
    }

    fn is_safe(&self) -> bool {
        self.leaders <= 1
    }
}
