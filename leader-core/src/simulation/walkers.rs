//! Random walkers, one in each lane of a batch.

use super::Path;
use super::random::{Round, TICKET_BITS};
use crate::Deadlock;
use crate::context::Context;
use crate::kernel::{LANES, Origin, Tasks};
use crate::runner::{IMPURE, Runner};

/// An entry in a draw is a ticket, and below it the successor's position in its delivery.
const INDEX_BITS: u32 = u64::BITS - TICKET_BITS;
const _: () = assert!(crate::store::MAX_ADD <= 1 << INDEX_BITS);

pub struct Walkers<'a> {
    pub runner: Runner<'a>,
    deadlock: Deadlock,
    words: usize,
    /// Where each walker began the round, and returns to from a state with no way on.
    starts: Positions,
    now: Positions,
    next: Positions,
    /// Each walker's steps since it left its start.
    depths: Vec<u64>,
    pub deepest: u64,
    /// The states checked.
    pub visits: u64,
}

/// A state for each lane, and the step that led to it.
#[derive(Clone)]
struct Positions {
    states: Vec<u64>,
    origins: [Origin; LANES],
}

impl Positions {
    fn put(&mut self, lane: usize, origin: Origin, state: &[u64]) {
        self.origins[lane] = origin;
        self.states[lane * state.len()..][..state.len()].copy_from_slice(state);
    }
}

impl<'a> Walkers<'a> {
    pub fn new(context: &Context<'a>) -> Walkers<'a> {
        let (runner, words) = (context.runner(), context.words());
        let nowhere = Positions { states: vec![0; runner.lanes() * words], origins: [Origin(0); LANES] };
        Walkers {
            deadlock: context.settings.deadlock,
            words,
            starts: nowhere.clone(),
            now: nowhere.clone(),
            next: nowhere,
            depths: vec![0; runner.lanes()],
            deepest: 0,
            visits: 0,
            runner,
        }
    }

    /// Puts each walker on a start state, of which there must be one.
    pub fn start(&mut self, round: &Round) {
        let mut best = vec![0; self.depths.len()];
        self.runner.run(Tasks::START, &[], &mut |states, origins| {
            for (state, &origin) in states.chunks_exact(self.words).zip(origins) {
                for (lane, best) in best.iter_mut().enumerate() {
                    let ticket = round.start_ticket(lane, origin);
                    if ticket > *best {
                        *best = ticket;
                        self.starts.put(lane, origin, state);
                    }
                }
            }
        });
        self.now.clone_from(&self.starts);
        self.depths.fill(0);
    }

    /// Checks each walker's state. Returns the lane of one that fails, or else moves them all on.
    pub fn step(&mut self, round: &Round, step: u64) -> Option<usize> {
        let (words, lanes, ticket) = (self.words, self.depths.len(), round.tickets(step));
        let mut best = [0; LANES];
        let outcome =
            self.runner.run(Tasks::INSPECT | Tasks::FIRE, &self.now.states, &mut |states, origins| {
                // The draw has no branches, and only its winners are copied.
                let mut drawn = [0; LANES];
                for (index, &origin) in origins.iter().enumerate() {
                    let entry = &mut drawn[origin.lane()];
                    *entry = (*entry).max(ticket(origin) << INDEX_BITS | index as u64);
                }
                for (lane, (best, entry)) in best.iter_mut().zip(drawn).enumerate() {
                    if entry > *best {
                        *best = entry;
                        let index = entry as usize % (1 << INDEX_BITS);
                        self.next.put(lane, origins[index], &states[index * words..][..words]);
                    }
                }
            });
        self.visits += lanes as u64;
        self.deepest = self.depths.iter().fold(self.deepest, |deepest, &depth| deepest.max(depth));
        if let Some(fault) = outcome.fault {
            return Some(fault.origin.lane());
        }
        let deadlocked = self.runner.deadlocked(self.deadlock, &outcome, lanes);
        if deadlocked != 0 {
            return Some(deadlocked.trailing_zeros() as usize);
        }
        for (lane, depth) in self.depths.iter_mut().enumerate() {
            *depth += 1;
            if best[lane] == 0 {
                *depth = 0;
                self.next.put(lane, self.starts.origins[lane], &self.starts.states[lane * words..][..words]);
            }
        }
        std::mem::swap(&mut self.now, &mut self.next);
        None
    }

    /// The walk that fails in `round`. Walkers keep no history, so the round is played again:
    /// once to find the lane, and once to follow it.
    pub fn failing_path(&mut self, round: &Round) -> Path {
        self.start(round);
        let lane = (0..=round.length).find_map(|step| self.step(round, step)).expect(IMPURE);
        self.start(round);
        let mut path = Path::new();
        for step in 0..=round.length {
            path.truncate(self.depths[lane] as usize);
            path.push((self.now.origins[lane], self.now.states[lane * self.words..][..self.words].to_vec()));
            if self.step(round, step).is_some() {
                break;
            }
        }
        path
    }
}
