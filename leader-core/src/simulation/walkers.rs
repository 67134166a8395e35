//! Random walkers, one in each lane of a batch.

use std::hint::select_unpredictable;

use super::Path;
use super::random::Odds;
use super::trail::{Route, Saved, Segment};
use crate::budget::StopSignal;
use crate::context::Context;
use crate::kernel::{LANES, Lanes, Origin, Tasks};
use crate::runner::{IMPURE, Runner};
use crate::{Deadlock, Limit};

pub struct Walkers<'a> {
    pub runner: Runner<'a>,
    deadlock: Deadlock,
    words: usize,
    pub runs: Vec<Run>,
    now: Vec<u64>,
    /// The steps that the walkers drew last, and where those lead.
    origins: [Origin; LANES],
    next: Vec<u64>,
}

/// How far a walker has come.
#[derive(Clone, Copy)]
pub struct Run {
    pub segment: Segment,
    /// The steps from a start state.
    pub depth: u64,
    odds: Odds,
}

/// What came of checking each walker's state.
#[derive(Debug, PartialEq, Eq)]
pub enum Drawn {
    /// All are sound, and these have drawn a step.
    Steps(Lanes),
    /// The state in this lane fails.
    Failure(usize),
}

impl Run {
    fn new(from: u32, depth: u64, seed: u64) -> Run {
        Run { segment: Segment { from, steps: 0, seed }, depth, odds: Odds::new(seed) }
    }
}

impl<'a> Walkers<'a> {
    pub fn new(context: &Context, runner: Runner<'a>, lanes: usize, state: &[u64]) -> Walkers<'a> {
        Walkers {
            runner,
            deadlock: context.settings.deadlock,
            words: state.len(),
            runs: vec![Run::new(0, 0, 0); lanes],
            now: state.repeat(lanes),
            origins: [Origin::default(); LANES],
            next: state.repeat(lanes),
        }
    }

    pub fn state(&self, lane: usize) -> &[u64] {
        &self.now[lane * self.words..][..self.words]
    }

    pub fn states(&self) -> impl Iterator<Item = &[u64]> {
        self.now.chunks_exact(self.words)
    }

    #[inline]
    pub fn lanes_where(&self, holds: impl Fn(usize) -> bool) -> Lanes {
        (0..self.runs.len().min(LANES)).fold(0, |lanes, lane| lanes | Lanes::from(holds(lane)) << lane)
    }

    pub fn begin(&mut self, lane: usize, from: &Saved, seed: u64) {
        self.runs[lane] = Run::new(from.number, from.depth, seed);
        self.now[lane * self.words..][..self.words].copy_from_slice(&from.state);
    }

    /// Checks each walker's state, and draws its next step. `damping` has an entry for each rule.
    pub fn draw(&mut self, damping: &[u8]) -> Result<Drawn, Limit> {
        let (words, runs) = (self.words, &self.runs);
        let mut best = [u64::MAX; LANES];
        let outcome =
            self.runner.try_run(Tasks::INSPECT | Tasks::FIRE, &self.now, &mut |states, origins| {
                // The draw has no branches, and only its winners are copied.
                let mut winners = [usize::MAX; LANES];
                for (index, &origin) in origins.iter().enumerate() {
                    let lane = origin.lane();
                    let ticket = runs[lane].odds.ticket(origin, damping[origin.rule() as usize]);
                    winners[lane] = select_unpredictable(ticket < best[lane], index, winners[lane]);
                    best[lane] = best[lane].min(ticket);
                }
                for (lane, index) in winners.into_iter().enumerate().filter(|&(_, index)| index != usize::MAX)
                {
                    self.origins[lane] = origins[index];
                    self.next[lane * words..][..words].copy_from_slice(&states[index * words..][..words]);
                }
            })?;
        Ok(match (outcome.fault, self.runner.deadlocked(self.deadlock, &outcome, runs.len())) {
            (Some(fault), _) => Drawn::Failure(fault.origin.lane()),
            (None, 0) => Drawn::Steps(self.lanes_where(|lane| best[lane] != u64::MAX)),
            (None, deadlocked) => Drawn::Failure(deadlocked.trailing_zeros() as usize),
        })
    }

    /// Takes the steps that were drawn. A walker with none must then begin a new run.
    pub fn advance(&mut self) {
        std::mem::swap(&mut self.now, &mut self.next);
        for run in &mut self.runs {
            run.segment.steps += 1;
            run.depth += 1;
            run.odds.advance();
        }
    }
}

/// Walks a route again, with the damping of the round that took it.
pub fn retrace(context: &Context, route: &Route, damping: &[u8], stop: &StopSignal) -> Result<Path, Limit> {
    let mut path = vec![(route.origin, route.start.to_vec())];
    let mut walker =
        Walkers::new(context, Runner::new(context.system, None).stopped_by(stop), 1, &route.start);
    for segment in &route.segments {
        walker.runs[0] = Run::new(segment.from, 0, segment.seed);
        for _ in 0..segment.steps {
            assert_eq!(walker.draw(damping)?, Drawn::Steps(1), "{IMPURE}");
            walker.advance();
            path.push((walker.origins[0], walker.now.clone()));
        }
    }
    Ok(path)
}
