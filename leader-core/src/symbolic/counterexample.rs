//! Paths to a safety failure: a shortest one by breadth-first search, and a quick one to fall back on.

use super::reach::{FailurePath, Search};
use super::space::{Direction, Set};
use super::witness::Witness;
use crate::{Deadlock, Limit};

/// The predecessors among which a backward walk chooses.
const CANDIDATES: usize = 8;

/// A shortest path to a failure, with how far the search for it came.
pub(super) struct Shortest {
    pub path: Witness,
    /// The states that are nearer to the start than the failure, and those that are no farther.
    pub expanded: Set,
    pub visited: Set,
}

impl Search<'_> {
    /// Finds the failure that the explicit search would report. There must be one.
    pub fn shortest_failure(&mut self, starts: &Set, deadlock: Deadlock) -> Result<Shortest, Limit> {
        let (mut layers, mut expanded, mut visited) = (Vec::new(), Set::default(), starts.clone());
        let mut layer = starts.clone();
        let goal = loop {
            assert!(!layer.is_empty(), "a failure that was met is reachable");
            if !self.system.is_complete() {
                self.learn_all(&layer, false)?;
            }
            let tests = self.system.failure_tests(&self.learner, deadlock)?;
            let failing = self.system.failing(&layer, &tests)?;
            if !failing.is_empty() {
                break self.system.space.least(&failing)?;
            }
            let (steps, space) = (self.system.steps(&self.learner)?, &mut self.system.space);
            let next = space.image(&layer, steps)?;
            layers.push(std::mem::replace(&mut layer, space.difference(&next, &visited)?));
            (visited, expanded) = (space.union(&visited, &layer)?, visited);
        };
        if self.learner.restarts() > 0 && !self.system.is_complete() {
            self.learn_all(&expanded, false)?;
        }
        let (steps, space) = (self.system.steps(&self.learner)?, &mut self.system.space);
        let mut path = vec![space.set_of(&goal)?];
        for layer in layers.iter().rev() {
            let parents = space.step(Direction::Backward, &path[path.len() - 1], steps, layer)?;
            path.push(space.one_of(&parents)?);
        }
        path.reverse();
        Ok(Shortest { path: Witness::through(path), expanded, visited })
    }

    /// A path from a start state to a known failure, unless finding one takes the meter past `until`.
    pub fn some_failure(
        &mut self,
        starts: &Set,
        failure: &FailurePath,
        until: u64,
    ) -> Result<Option<Witness>, Limit> {
        let Some(mut path) = self.walk_back(starts, &failure.from, until)? else { return Ok(None) };
        self.walker.place(&failure.from);
        for &program in &failure.trail {
            self.walker.take(&mut self.learner, program)?;
            path.push(self.system.space.set_of(self.walker.state())?);
        }
        Ok(Some(Witness::through(path)))
    }

    /// Searches depth first from a reached state back to a start state, by the predecessors that
    /// are most like one.
    fn walk_back(&mut self, starts: &Set, from: &[u64], until: u64) -> Result<Option<Vec<Set>>, Limit> {
        let (steps, space) = (self.system.steps(&self.learner)?, &mut self.system.space);
        let start = space.first(starts);
        let distance =
            |state: &Vec<u64>| state.iter().zip(&start).map(|(a, b)| (a ^ b).count_ones()).sum::<u32>();
        let mut path = vec![space.set_of(from)?];
        let mut seen = path[0].clone();
        while let Some(last) = path.last().filter(|_| space.meter.work() <= until) {
            if !space.intersection(last, starts)?.is_empty() {
                path.reverse();
                return Ok(Some(path));
            }
            let parents = space.step(Direction::Backward, last, steps, &self.reached)?;
            let unseen = space.difference(&parents, &seen)?;
            let samples = (0..CANDIDATES).filter(|_| !unseen.is_empty());
            match samples.map(|_| space.sample(&unseen, &mut self.walker.random)).min_by_key(distance) {
                Some(parent) => {
                    let parent = space.set_of(&parent)?;
                    seen = space.union(&seen, &parent)?;
                    path.push(parent);
                }
                None => drop(path.pop()),
            }
        }
        Ok(None)
    }
}
