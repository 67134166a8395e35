//! Finds the reachable states, in rounds.
//!
//! A round saturates with the steps that are known, and then learns every run that is not yet
//! known on the states that it reached. If that adds no step, the set is closed under the model's
//! real steps. It only ever holds states that real steps lead to, so it is then exact.

use std::ops::Range;

use super::cells::cells;
use super::learn::{Learner, Walker};
use super::space::Set;
use super::system::TransitionSystem;
use super::translate::{Query, TranslationError};
use crate::{Count, Limit};

/// The work that the first walks may take.
const FIRST_WALKS: u64 = 1 << 22;
/// The work after which the first saturation pauses. Each pause triples it.
const FIRST_SATURATION: u64 = 1 << 18;
/// The first walks end after so many in a row that teach nothing.
const IDLE_WALKS: usize = 4;
/// The steps that teach nothing after which a walk ends: from a start state, and from a sampled one.
const LONG_PATIENCE: usize = 512;
const SHORT_PATIENCE: usize = 32;

/// A way to a state at which something is wrong.
pub(super) struct FailurePath {
    /// A reachable state.
    pub from: Vec<u64>,
    /// The programs of the steps from there.
    pub trail: Vec<usize>,
    pub end: Vec<u64>,
}

impl FailurePath {
    fn of(walker: &Walker, from: Vec<u64>) -> FailurePath {
        FailurePath { from, trail: walker.trail().collect(), end: walker.state().to_vec() }
    }
}

/// What one round passes on to the next.
struct RoundState {
    has_direction: bool,
    /// The work after which saturation pauses.
    allowance: u64,
    /// The size of the reached set when it was last sifted.
    sifted: usize,
}

pub(super) struct Search<'a> {
    pub learner: Learner<'a>,
    pub walker: Walker,
    pub system: TransitionSystem<'a>,
    /// The states found so far.
    pub reached: Set,
}

impl<'a> Search<'a> {
    /// Walks from the start states, and chooses cells by what it sees.
    pub fn new(
        mut learner: Learner<'a>,
        mut walker: Walker,
        starts: &[u64],
    ) -> Result<(Self, Option<FailurePath>), Limit> {
        let (description, meter) = (learner.description, learner.meter);
        let (until, mut idle, mut failure) = (meter.work() + FIRST_WALKS, 0, None);
        for start in starts.chunks_exact(description.words).cycle() {
            let version = learner.version;
            walker.place(start);
            if walker.walk(&mut learner, LONG_PATIENCE, until)? {
                failure = Some(FailurePath::of(&walker, start.to_vec()));
            }
            idle = if learner.version == version { idle + 1 } else { 0 };
            if failure.is_some() || idle == IDLE_WALKS || meter.work() > until {
                break;
            }
        }
        let cells = cells(description, &walker.sample);
        cells.iter().map(|cell| cell.location()).for_each(|(word, mask)| learner.leaves.cut(word, mask));
        let mut system = TransitionSystem::new(cells.into_iter(), description.words, meter)?;
        let reached = system.space.set_of(starts)?;
        Ok((Search { learner, walker, system, reached }, failure))
    }

    /// Reaches every state, unless it meets a failure first.
    pub fn complete(&mut self, starts: &[u64]) -> Result<Option<FailurePath>, Limit> {
        let mut state = RoundState { has_direction: false, allowance: FIRST_SATURATION, sifted: 0 };
        self.learner.may_relearn = true;
        let result = loop {
            match self.take_rounds(starts, &mut state) {
                Err(TranslationError::TooLarge(program)) => self.learner.unmerge(program),
                result => break result,
            }
        };
        self.learner.may_relearn = false;
        Ok(result?)
    }

    fn take_rounds(
        &mut self,
        starts: &[u64],
        state: &mut RoundState,
    ) -> Result<Option<FailurePath>, TranslationError> {
        let (meter, RoundState { has_direction, allowance, sifted }) = (self.learner.meter, state);
        if !*has_direction {
            self.choose_direction(starts)?;
            *has_direction = true;
        }
        loop {
            let steps = self.system.steps(&self.learner)?;
            let is_closed;
            (self.reached, is_closed) =
                self.system.space.reach(&self.reached, steps, meter.work() + *allowance)?;
            let count = Count(self.system.space.count(&self.reached)?);
            meter.states.replace_with(|known| count.max(known.clone()));
            if let Some(failure) = self.learn_all(&self.reached.clone(), true)? {
                return Ok(Some(failure));
            }
            if is_closed && self.system.steps(&self.learner)? == steps {
                self.system.declare_complete();
                return Ok(None);
            }
            *allowance *= if is_closed { 1 } else { 3 };
            self.improve_order(starts, is_closed, sifted)?;
        }
    }

    /// Learns every run on a set of reachable states. If it `explores`, it walks on from them, and
    /// gives up at the first failure that it meets.
    pub fn learn_all(&mut self, set: &Set, explores: bool) -> Result<Option<FailurePath>, TranslationError> {
        let until = explores.then(|| self.learner.meter.work() * 3 / 2);
        loop {
            let restarts = self.learner.restarts();
            let failure = self.learn_some(set, 0..self.learner.instances.len(), until)?;
            if failure.is_some() || self.learner.restarts() == restarts {
                return Ok(failure);
            }
        }
    }

    /// Learns the runs of some programs, halving them until it has found those with something to learn.
    fn learn_some(
        &mut self,
        set: &Set,
        programs: Range<usize>,
        until: Option<u64>,
    ) -> Result<Option<FailurePath>, TranslationError> {
        let (meter, mut unknown) = (self.learner.meter, set.clone());
        loop {
            let before = meter.work();
            unknown = self.system.filter(&self.learner, &unknown, Query::Unknown, programs.clone())?;
            if unknown.is_empty() {
                return Ok(None);
            } else if programs.len() > 1 {
                let middle = programs.start + programs.len() / 2;
                return match self.learn_some(&unknown, programs.start..middle, until)? {
                    None => self.learn_some(&unknown, middle..programs.end, until),
                    failure => Ok(failure),
                };
            }
            // Working out afresh what is unknown pays once sampling has wasted as much as that costs.
            let (cost, mut wasted) = (meter.work() - before, 0);
            while wasted <= cost {
                let before = meter.work();
                meter
                    .charge(self.system.space.encoding.cells().len() / 4 + self.walker.state().len() / 16)?;
                let from = self.system.space.sample(&unknown, &mut self.walker.random);
                self.walker.place(&from);
                if self.walker.knows(&self.learner, programs.start)? {
                    wasted += meter.work() - before;
                } else if self.walker.walk(&mut self.learner, SHORT_PATIENCE, until.unwrap_or(0))?
                    && until.is_some()
                {
                    return Ok(Some(FailurePath::of(&self.walker, from)));
                }
            }
        }
    }
}
