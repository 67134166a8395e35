//! Makes a failing walk shorter, while it keeps failing in the same way.
//!
//! Two moves alternate until neither helps. One cuts straight to a later state of the walk where a
//! single step leads there. The other leaves out some steps, and with them the later steps that are
//! then not enabled, as in delta debugging (Zeller and Hildebrandt, 2002). The few rule instances
//! that remain often span so few states that a search can find the best way to use them.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::random::draw;
use crate::budget::StopSignal;
use crate::context::Context;
use crate::description::Purpose;
use crate::kernel::{Origin, Tasks};
use crate::runner::{IMPURE, Problem, Runner};

/// The effort to spend, in states expanded and successors seen. Unlike a time, it gives the same
/// trace on every machine.
const EFFORT: u64 = 10_000_000;
/// The words of states that the last search may keep, each counted with its overhead.
const SEARCH_WORDS: usize = 1 << 20;

/// A hash of a rule and its arguments. One that `choose` binds counts by its item, as the item's
/// slot changes when other steps are left out.
type Instance = u64;

#[derive(Clone)]
struct Move {
    origin: Origin,
    instance: Instance,
    state: Vec<u64>,
}

type Path = Vec<Move>;

/// `path` must end in a failure. Once `stop` is raised, the result is the shortest path so far.
pub fn shorten(context: &Context, path: super::Path, stop: &StopSignal) -> super::Path {
    let rules = &context.system.description.rules;
    let chooses = rules.iter().flat_map(|rule| &rule.parameters).any(|parameter| parameter.chosen);
    let tasks = if chooses { Tasks::FIRE | Tasks::NOTES } else { Tasks::FIRE } | Tasks::INSPECT;
    let runner = context.runner().stopped_by(stop);
    let mut shortener = Shortener { context, runner, stop, tasks, goal: None, effort: 0 };
    shortener.goal = path.last().and_then(|(_, state)| shortener.signature(state));
    // Cutting corners finds each step again, and so gives it its instance.
    let mut path: Path =
        path.into_iter().map(|(origin, state)| Move { origin, instance: 0, state }).collect();
    loop {
        path = shortener.cut_corners(&path);
        let length = path.len();
        for instance in instances(&path) {
            shortener.leave_out_instance(&mut path, instance);
        }
        for stretch in (0..=length.ilog2()).rev().map(|power| 1 << power) {
            shortener.leave_out(&mut path, stretch);
        }
        if path.len() == length {
            let path = shortener.search(&path).unwrap_or(path);
            return path.into_iter().map(|step| (step.origin, step.state)).collect();
        }
    }
}

fn instances(path: &Path) -> BTreeSet<Instance> {
    path[1..].iter().map(|step| step.instance).collect()
}

/// What tells one failure from another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Signature {
    Site(u32),
    Deadlock,
}

struct Shortener<'a> {
    context: &'a Context<'a>,
    runner: Runner<'a>,
    stop: &'a StopSignal,
    tasks: Tasks,
    goal: Option<Signature>,
    effort: u64,
}

impl Shortener<'_> {
    /// How a state fails, if it does and there is time to tell.
    fn signature(&mut self, state: &[u64]) -> Option<Signature> {
        Some(match self.runner.try_diagnose(state, self.context.settings.deadlock).ok()?? {
            Problem::Inspection(fault) | Problem::Step(fault) => Signature::Site(fault.site),
            Problem::Deadlock(_) => Signature::Deadlock,
        })
    }

    /// The steps from a state, unless it fails or there is no time left.
    fn successors(&mut self, state: &[u64]) -> Option<Path> {
        let mut found = Path::new();
        let outcome = self.runner.try_run(self.tasks, state, &mut |states, origins| {
            let steps = origins.iter().zip(states.chunks_exact(state.len()));
            found.extend(steps.map(|(&origin, state)| Move { origin, instance: 0, state: state.to_vec() }));
        });
        let outcome = outcome.ok()?;
        self.identify(&mut found);
        self.effort +=
            (1 + found.len() as u64) * (1 + state.len() as u64 / 8) + self.runner.notes.len() as u64;
        let deadlocked = self.runner.deadlocked(self.context.settings.deadlock, &outcome, 1) != 0;
        (outcome.fault.is_none() && !deadlocked).then_some(found)
    }

    /// Gives the steps of the latest run their instances.
    fn identify(&self, steps: &mut [Move]) {
        let description = &self.context.system.description;
        let mut items: HashMap<Origin, Instance> = HashMap::new();
        for raw in &self.runner.notes {
            if let Purpose::Item(_) = description.notes[raw.note as usize].purpose {
                let hash = items.entry(raw.origin).or_default();
                *hash = raw.value.iter().fold(*hash, |hash, &word| draw(hash, word));
            }
        }
        for step in steps {
            let (rule, mut rest) = (step.origin.rule(), step.origin.instance());
            step.instance = draw(items.get(&step.origin).copied().unwrap_or(0), rule.into());
            for parameter in description.rules[rule as usize].parameters.iter().rev() {
                if !parameter.chosen {
                    step.instance = draw(step.instance, (rest % parameter.count).into());
                }
                rest /= parameter.count;
            }
        }
    }

    /// From each state, takes the step that leads farthest along `path`. That removes its loops too.
    fn cut_corners(&mut self, path: &Path) -> Path {
        let latest: HashMap<&[u64], usize> =
            path.iter().enumerate().map(|(at, step)| (&*step.state, at)).collect();
        let mut shorter = vec![path[0].clone()];
        while let Some(steps) = self.successors(&shorter[shorter.len() - 1].state) {
            let farthest = steps.into_iter().max_by_key(|step| latest.get(&*step.state).copied());
            shorter.push(farthest.expect(IMPURE));
        }
        if self.stop.check().is_ok() { shorter } else { path.clone() }
    }

    fn may_go_on(&self) -> bool {
        self.effort < EFFORT && self.stop.check().is_ok()
    }

    /// Tries `path` with no step of one rule instance.
    fn leave_out_instance(&mut self, path: &mut Path, instance: Instance) {
        if self.may_go_on() {
            let rest: Vec<Instance> =
                path[1..].iter().map(|step| step.instance).filter(|&step| step != instance).collect();
            if let Some(tail) = self.follow(&path[0].state, &rest) {
                path.splice(1.., tail);
            }
        }
    }

    /// Tries `path` without each stretch of so many steps, from the end backwards.
    fn leave_out(&mut self, path: &mut Path, stretch: usize) {
        let mut end = path.len();
        while end > 1 && self.may_go_on() {
            let start = end.saturating_sub(stretch).max(1);
            let rest: Vec<Instance> = path[end..].iter().map(|step| step.instance).collect();
            if let Some(tail) = self.follow(&path[start - 1].state, &rest) {
                path.splice(start.., tail);
            }
            end = start;
        }
    }

    /// A shortest way to the goal by the rule instances of `path`, if it is found within the limits.
    fn search(&mut self, path: &Path) -> Option<Path> {
        self.effort = 0;
        let (allowed, room) = (instances(path), SEARCH_WORDS / (self.context.words() + 8));
        let (mut found, mut seen) = (vec![(path[0].clone(), None)], HashSet::from([path[0].state.clone()]));
        let mut next = 0;
        while next < found.len() && found.len() < room && self.may_go_on() {
            let state = &found[next].0.state;
            match self.successors(state) {
                Some(steps) => {
                    let new = steps
                        .into_iter()
                        .filter(|step| allowed.contains(&step.instance) && seen.insert(step.state.clone()));
                    found.extend(new.map(|step| (step, Some(next))));
                }
                None if self.signature(state) == self.goal => {
                    let backwards = std::iter::successors(Some(next), |&child| found[child].1);
                    let mut path: Path = backwards.map(|position| found[position].0.clone()).collect();
                    path.reverse();
                    return Some(path);
                }
                None => {}
            }
            next += 1;
        }
        None
    }

    /// Takes those of the `steps` that are enabled in their turn, if that leads to the goal.
    fn follow(&mut self, from: &[u64], steps: &[Instance]) -> Option<Path> {
        self.effort += steps.len() as u64 / 8;
        let (mut path, mut steps) = (Path::new(), steps.iter());
        loop {
            let state = path.last().map_or(from, |step| &step.state);
            let Some(mut enabled) = self.successors(state) else {
                return (self.signature(state) == self.goal).then_some(path);
            };
            let position =
                steps.find_map(|wanted| enabled.iter().position(|step| step.instance == *wanted))?;
            path.push(enabled.swap_remove(position));
        }
    }
}
