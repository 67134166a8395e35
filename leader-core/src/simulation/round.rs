//! One round: a batch of walkers with views and archives of their own, all decided by one seed.

use super::novelty::Novelty;
use super::plan::Plan;
use super::random::{self, FAVOURS_RARE, Random};
use super::trail::{Route, Trail};
use super::walkers::{Drawn, Walkers};
use crate::Limit;
use crate::context::Context;
use crate::engine::Counts;
use crate::kernel::{LANES, Lanes, Tasks};

/// The first steps show which columns vary and which rules are rare.
const WARM_UP: u64 = 64;
const STEPS_BETWEEN_REVIEWS: u64 = 256;
/// The lengths of the runs from archived states.
const SHORT_RUNS: [u64; 4] = [8, 16, 32, 64];
/// A run goes on for at least so many steps after it finds a new value.
const FOLLOW_UP: u64 = 16;
/// One walker in so many takes long runs from start states, for what no view shows. Each doubling
/// of their length is half as likely.
const PLAIN_EVERY: usize = 8;
const SHORTEST_PLAIN_RUN: u64 = 64;
const PLAIN_DOUBLINGS: u32 = 10;

pub struct Round<'a> {
    context: &'a Context<'a>,
    plan: &'a Plan,
    random: Random,
    walkers: Walkers<'a>,
    /// The depth at which each walker's run ends.
    ends: [u64; LANES],
    novelty: Novelty<'a>,
    trail: Trail,
    damping: Vec<u8>,
    /// The steps that each walker has taken, and is to take.
    steps: u64,
    length: u64,
    /// The greatest depth at which a state was checked.
    pub deepest: u64,
    truths: Vec<Lanes>,
}

/// A failing state, and how to get there.
pub struct Finding {
    pub state: Vec<u64>,
    pub depth: u64,
    pub route: Route,
    pub damping: Vec<u8>,
}

impl<'a> Round<'a> {
    /// The model must have a start state, and none that fails.
    pub fn new(context: &'a Context<'a>, plan: &'a Plan, seed: u64) -> Result<Round<'a>, Limit> {
        let (mut random, mut runner) = (Random::new(seed), context.runner());
        let (mut starts, mut seen) = (Vec::new(), 0);
        runner.try_run(Tasks::START, &[], &mut |states, origins| {
            for (state, &origin) in states.chunks_exact(context.words()).zip(origins) {
                // If they do not all fit, each is as likely to be kept as another.
                seen += 1;
                if starts.len() < plan.starts {
                    starts.push((origin, state.into()));
                } else if let Some(kept) = starts.get_mut(random.below(seen)) {
                    *kept = (origin, state.into());
                }
            }
        })?;
        let (trail, lanes, doublings) =
            (Trail::new(starts, plan.segments), runner.lanes(), random::doublings(seed));
        let (first, truths) = (&trail.start(0).state, runner.truths.clone());
        let mut round = Round {
            context,
            plan,
            random,
            walkers: Walkers::new(context, runner, lanes, first),
            ends: [0; LANES],
            novelty: Novelty::new(&plan.columns, first, plan.values(doublings), lanes),
            trail,
            damping: vec![0; context.system.description.rules.len()],
            steps: 0,
            length: plan.length(doublings).max(context.settings.max_depth.unwrap_or(0)),
            deepest: 0,
            truths,
        };
        (0..lanes).for_each(|lane| round.begin_run(lane));
        Ok(round)
    }

    /// The states that a step checks.
    pub fn walkers(&self) -> usize {
        self.walkers.runs.len()
    }

    pub fn is_over(&self) -> bool {
        self.steps > self.length || self.trail.room() < LANES
    }

    /// Checks each walker's state, and moves them all on unless one fails.
    pub fn step(&mut self) -> Result<Option<Finding>, Limit> {
        let drawn = self.walkers.draw(&self.damping)?;
        self.deepest = self.walkers.runs.iter().fold(self.deepest, |deepest, run| deepest.max(run.depth));
        self.truths.iter_mut().zip(&self.walkers.runner.truths).for_each(|(ever, now)| *ever |= now);
        let moving = match drawn {
            Drawn::Steps(lanes) => lanes,
            Drawn::Failure(lane) => return Ok(Some(self.finding(lane))),
        };
        let novel = self.novelty.observe(&self.walkers, &mut self.trail);
        self.walkers.advance();
        self.steps += 1;
        if self.steps == WARM_UP {
            self.damping = random::damping(&self.walkers.runner.firings);
        }
        if self.steps % STEPS_BETWEEN_REVIEWS == WARM_UP {
            self.novelty.review(&mut self.random);
        }
        for lane in 0..self.walkers() {
            let run = &self.walkers.runs[lane];
            if novel >> lane & 1 == 1 {
                self.ends[lane] = self.ends[lane].max(run.depth + FOLLOW_UP);
            }
            let is_done = run.depth > self.ends[lane].min(self.plan.depth) || run.segment.steps == u32::MAX;
            if is_done || moving >> lane & 1 == 0 {
                self.begin_run(lane);
            }
        }
        Ok(None)
    }

    /// Adds all but the states to `counts`.
    pub fn add_to(&self, counts: &mut Counts) {
        counts.depth = counts.depth.max(self.deepest);
        counts.firings.iter_mut().zip(&self.walkers.runner.firings).for_each(|(total, more)| *total += more);
        counts.ever_true.iter_mut().zip(&self.truths).for_each(|(ever, lanes)| *ever |= *lanes != 0);
    }

    fn begin_run(&mut self, lane: usize) {
        let random = &mut self.random;
        let (archived, length) = if lane % PLAIN_EVERY == 1 {
            let length = SHORTEST_PLAIN_RUN << random.bits().trailing_ones().min(PLAIN_DOUBLINGS);
            (None, self.context.settings.max_depth.unwrap_or(length))
        } else {
            (self.novelty.pick(random), SHORT_RUNS[random.below(SHORT_RUNS.len())])
        };
        let from = archived.as_ref().unwrap_or_else(|| self.trail.start(random.below(self.trail.starts())));
        self.ends[lane] = from.depth + length;
        // A run must not depend on a damping that is yet to be worked out.
        let seed = if self.steps < WARM_UP { random.bits() & !FAVOURS_RARE } else { random.bits() };
        self.walkers.begin(lane, from, seed);
    }

    fn finding(&self, lane: usize) -> Finding {
        let (run, state) = (&self.walkers.runs[lane], self.walkers.state(lane).to_vec());
        Finding {
            state,
            depth: run.depth,
            route: self.trail.route(run.segment),
            damping: self.damping.clone(),
        }
    }
}
