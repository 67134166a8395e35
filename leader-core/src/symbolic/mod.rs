//! The symbolic engine: it keeps sets of states as decision diagrams, and so can check a model with
//! far more states than could be stored.
//!
//! It learns what rules do by running the traced kernel on single states ([`learn`]), turns what it
//! has learned into relations ([`translate`]), and closes a set under them ([`reach`]). It runs on
//! one thread, and counts work and never time, so it does the same on every machine.

mod cells;
mod counterexample;
mod learn;
mod meter;
mod order;
mod reach;
mod relation;
mod space;
mod system;
mod tables;
mod temporal;
mod translate;
mod witness;

pub(crate) use meter::{Meter, Supervisor};

use crate::containers::Buffer;
use crate::context::Context;
use crate::description::Description;
use crate::engine::{Backend, Exploration, Halt};
use crate::report::Totals;
use crate::runner::{IMPURE, Problem};
use crate::symmetry::Asymmetry;
use crate::temporal::has_ltl;
use crate::{Count, Failure, Limit, Report};
use learn::{Learner, Walker};
use reach::{FailurePath, Search};
use space::Set;
use translate::Query;
use witness::Witness;

/// The least work that may go into a path to fall back on.
const FALLBACK_WORK: u64 = 1 << 20;

/// The stack that the engine needs. It recurses on levels and on leaves, and a set has one for each bit.
pub(crate) fn stack_bytes(description: &Description) -> usize {
    let frames = if cfg!(unoptimised) { 4096 } else { 1024 };
    (4 << 20) + description.stack_bytes.saturating_mul(2) + description.words * 64 * frames
}

pub(crate) struct Symbolic<'a> {
    context: &'a Context<'a>,
    meter: &'a Meter<'a>,
    starts: Buffer<u64>,
    search: Option<Search<'a>>,
    found: Exploration,
}

impl<'a> Symbolic<'a> {
    pub fn new(context: &'a Context<'a>, meter: &'a Meter<'a>) -> Self {
        let found = Exploration::nothing(&context.system.description);
        Symbolic { context, meter, starts: Buffer::default(), search: None, found }
    }

    fn explore(&mut self) -> Result<(), Limit> {
        let (system, deadlock) = (self.context.system, self.context.settings.deadlock);
        self.found.totals.depth = None;
        if !system.kernel().prepare_tracing() {
            self.context.budget.interrupted()?;
            self.found.remarks.push("the model's traced kernel could not be built".to_owned());
            return Err(Limit::ExplicitOnly);
        }
        let mut learner = Learner::new(self.context, self.meter, has_ltl(&system.description))?;
        let fault;
        (self.starts, fault) = learner.start()?;
        self.found.failure = fault.map(|fault| self.context.replay().fail(Problem::Step(fault)));
        if fault.is_some() || self.starts.is_empty() {
            return Ok(());
        }
        let walker = Walker::new(&learner, deadlock)?;
        let (search, failure) = Search::new(learner, walker, &self.starts)?;
        let search = self.search.insert(search);
        if let Some(failure) =
            failure.map_or_else(|| search.complete(&self.starts), |failure| Ok(Some(failure)))?
        {
            return self.explain(failure);
        }
        // A fault is met as it is learned, but a deadlock can be made of runs that are all known.
        let tests = search.system.failure_tests(&search.learner, deadlock)?;
        let failing = search.system.failing(&search.reached, &tests)?;
        if !failing.is_empty() {
            let from = search.system.space.first(&failing);
            return self.explain(FailurePath { end: from.clone(), from, trail: Vec::new() });
        }
        self.found.totals = totals(search, &search.reached.clone(), &search.reached.clone())?;
        self.found.ever_true.clone_from(&search.learner.ever_true);
        Ok(())
    }

    /// Reports a failure that was met, with a shortest trace if the budget allows.
    fn explain(&mut self, failure: FailurePath) -> Result<(), Limit> {
        let (context, search) =
            (self.context, self.search.as_mut().expect("a failure path comes from a search"));
        let mut fallback = None;
        let mut find = |search: &mut Search| {
            let starts = search.system.space.set_of(&self.starts)?;
            fallback = search.some_failure(&starts, &failure, 2 * self.meter.work() + FALLBACK_WORK)?;
            search.shortest_failure(&starts, context.settings.deadlock)
        };
        match find(search) {
            Ok(shortest) => {
                self.found.failure = Some(fail(context, search, &shortest.path));
                self.found.totals = totals(search, &shortest.visited, &shortest.expanded)?;
                self.found.totals.depth = Some(shortest.path.steps.len() as u64);
            }
            Err(limit) => {
                self.found.totals.states = self.meter.states.borrow().clone();
                self.found.failure = Some(match fallback {
                    Some(path) => {
                        self.found.remarks.push(format!("the trace may not be a shortest one, as {limit}"));
                        fail(context, search, &path)
                    }
                    None => {
                        let mut replay = context.replay();
                        replay.skip_to(&failure.end, limit);
                        let problem = replay.diagnose(context.settings.deadlock).expect(IMPURE);
                        replay.fail(problem)
                    }
                });
            }
        }
        Ok(())
    }
}

fn fail(context: &Context, search: &Search, path: &Witness) -> Failure {
    let mut replay = path.replay(&search.system.space, context);
    let problem = replay.diagnose(context.settings.deadlock).expect(IMPURE);
    replay.fail(problem)
}

/// The counts of a search that has visited some states, and taken every step from some of them.
fn totals(search: &mut Search, visited: &Set, expanded: &Set) -> Result<Totals, Limit> {
    let (learner, system) = (&search.learner, &mut search.system);
    let enabled =
        learner.rules().map(|program| system.relation(learner, Query::Enabled, program..program + 1));
    let enabled = enabled.collect::<Result<Vec<_>, _>>()?;
    let mut firings = vec![Count::default(); learner.description.rules.len()];
    for (instance, count) in learner.instances.iter().zip(system.space.count_where(expanded, &enabled)?) {
        firings[instance.origin.rule() as usize].0 += count;
    }
    Ok(Totals { states: Count(system.space.count(visited)?), depth: None, firings })
}

impl Backend for Symbolic<'_> {
    fn check_safety(&mut self) -> Result<Exploration, Asymmetry> {
        if let Err(limit) = self.explore() {
            self.found.totals.states = self.meter.states.borrow().clone();
            self.found.limit = self.found.failure.is_none().then_some(limit);
        }
        Ok(std::mem::replace(&mut self.found, Exploration::nothing(&self.context.system.description)))
    }

    fn check_temporal(self, _: &[bool], report: &mut Report) -> Result<(), Halt> {
        let mut search = self.search.expect("there are states to check");
        let starts = search.system.space.set_of(&self.starts)?;
        Ok(temporal::check(&mut search, starts, self.context, report)?)
    }
}
