//! Breadth-first search, which finishes a level to learn every failure that ties for shortest.

use std::collections::BTreeSet;

use super::machine::{Machine, undefined};
use super::{Failure, Run, State, Stop};
use crate::syntax::{Binder, Deadlock, Model, Name, Property, Role, Rule, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub states: usize,
    pub transitions: usize,
    pub depth: usize,
}

#[derive(Debug)]
pub enum Verdict {
    Holds(Counts),
    /// Any of `ties` may be reported. A cover that was missed has no steps.
    Fails {
        ties: BTreeSet<Failure>,
        steps: Option<usize>,
    },
}

/// A model's verdict, or `None` if it has more than `limit` states.
pub fn search(model: &Model, limit: usize) -> Option<Verdict> {
    Search::new(model).run(limit)
}

/// The reachable states of a model that holds.
pub fn reachable(model: &Model) -> BTreeSet<State> {
    let mut search = Search::new(model);
    search.run(usize::MAX);
    search.seen
}

/// How many instances of a rule are enabled over some states, or `None` if one fails.
pub fn firings(model: &Model, rule: &Rule, states: &BTreeSet<State>) -> Option<usize> {
    let all = states.iter().flat_map(|state| instances(Machine::new(model, state), &rule.binders));
    all.map(|instance| match instance.and_then(|machine| successor(machine, rule)) {
        Err(Stop::Failed(_)) => None,
        outcome => Some(usize::from(outcome.is_ok())),
    })
    .sum()
}

struct Search<'m> {
    model: &'m Model,
    seen: BTreeSet<State>,
    next_level: Vec<State>,
    transitions: usize,
    covered: BTreeSet<Name>,
    /// The failures that are as many steps away as the next level.
    failures: BTreeSet<Failure>,
}

/// The most that any rule instance did in a state.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Disabled,
    Stuttered,
    MovedOrFailed,
}

impl Progress {
    fn is_deadlock(self, mode: Deadlock) -> bool {
        match mode {
            Deadlock::Off => false,
            Deadlock::Stuck => self == Progress::Disabled,
            Deadlock::Stuttering => self != Progress::MovedOrFailed,
        }
    }
}

impl<'m> Search<'m> {
    fn new(model: &'m Model) -> Self {
        let (seen, next_level, transitions, covered, failures) = Default::default();
        Search { model, seen, next_level, transitions, covered, failures }
    }

    fn run(&mut self, limit: usize) -> Option<Verdict> {
        let blank = self.model.variables.iter().map(|variable| undefined(&variable.ty)).collect();
        for start in &self.model.starts {
            self.fire(start, &blank);
        }
        self.transitions = 0;

        let mut steps = 0;
        loop {
            let level = std::mem::take(&mut self.next_level);
            let ends: Vec<bool> = level.iter().map(|state| self.inspect(state)).collect();
            if !self.failures.is_empty() {
                return Some(Verdict::Fails { ties: self.failures.clone(), steps: Some(steps) });
            }
            if level.is_empty() {
                return Some(self.conclude(steps.saturating_sub(1)));
            }
            for (state, is_end) in level.iter().zip(ends) {
                if self.expand(state).is_deadlock(self.model.deadlock) && !is_end {
                    return Some(Verdict::Fails { ties: [Failure::Deadlock].into(), steps: Some(steps) });
                }
                if self.seen.len() > limit {
                    return None;
                }
            }
            steps += 1;
        }
    }

    fn conclude(&self, depth: usize) -> Verdict {
        let is_missed = |it: &&Property| it.role == Role::Cover && !self.covered.contains(&it.name);
        let ties: BTreeSet<_> =
            self.model.properties.iter().filter(is_missed).map(|it| Failure::Cover(it.name)).collect();
        let counts = Counts { states: self.seen.len(), transitions: self.transitions, depth };
        if ties.is_empty() { Verdict::Holds(counts) } else { Verdict::Fails { ties, steps: None } }
    }

    /// Fires the rules of the lowest priority number that has an enabled instance.
    fn expand(&mut self, state: &State) -> Progress {
        let rules = &self.model.rules;
        let priorities: BTreeSet<u32> = rules.iter().map(|rule| rule.priority).collect();
        let fire_all = |priority| {
            rules.iter().filter(|rule| rule.priority == priority).map(|rule| self.fire(rule, state)).max()
        };
        let progress = priorities.into_iter().filter_map(fire_all).find(|&it| it != Progress::Disabled);
        progress.unwrap_or(Progress::Disabled)
    }

    fn fire(&mut self, rule: &Rule, state: &State) -> Progress {
        let instances = instances(Machine::new(self.model, state), &rule.binders);
        let fire_instance = |instance: Run<Machine>| match instance.and_then(|it| successor(it, rule)) {
            Ok(successor) => {
                self.transitions += 1;
                let progress =
                    if successor == *state { Progress::Stuttered } else { Progress::MovedOrFailed };
                self.reach(successor);
                progress
            }
            Err(Stop::Failed(failure)) => {
                self.failures.insert(failure);
                Progress::MovedOrFailed
            }
            Err(_) => Progress::Disabled,
        };
        instances.into_iter().map(fire_instance).max().unwrap_or(Progress::Disabled)
    }

    fn reach(&mut self, state: State) {
        let mut assumptions = self.model.properties.iter().filter(|property| property.role == Role::Assume);
        if !self.seen.contains(&state) && assumptions.all(|it| !self.truths(it, &state).contains(&false)) {
            self.seen.insert(state.clone());
            self.next_level.push(state);
        }
    }

    /// Evaluates the properties, and tells whether the state is an intended end.
    fn inspect(&mut self, state: &State) -> bool {
        let mut is_end = false;
        for property in self.model.properties.iter().filter(|property| property.role != Role::Assume) {
            for truth in self.truths(property, state) {
                match (property.role, truth) {
                    (Role::Invariant, false) => _ = self.failures.insert(Failure::Invariant(property.name)),
                    (Role::Cover, true) => _ = self.covered.insert(property.name),
                    (Role::Final, true) => is_end = true,
                    _ => {}
                }
            }
        }
        is_end
    }

    /// The value of each instance of a property that can be evaluated.
    fn truths(&mut self, property: &Property, state: &State) -> Vec<bool> {
        let mut truths = Vec::new();
        for instance in instances(Machine::new(self.model, state), &property.binders) {
            match instance.and_then(|mut machine| machine.observe(Some(&property.test))) {
                Ok(truth) => truths.push(truth),
                Err(Stop::Failed(failure)) => _ = self.failures.insert(failure),
                Err(_) => panic!("a property neither returns nor assumes"),
            }
        }
        truths
    }
}

/// One machine for each way to fill the binders.
fn instances<'m>(mut machine: Machine<'m>, binders: &[Binder]) -> Vec<Run<Machine<'m>>> {
    let Some((binder, inner)) = binders.split_first() else {
        return vec![Ok(machine)];
    };
    let (name, values) = match binder {
        Binder::Alias(name, value) => {
            return match machine.bind_alias(*name, value) {
                Ok(()) => instances(machine, inner),
                Err(stop) => vec![Err(stop)],
            };
        }
        Binder::Ruleset(quantifier) => (quantifier.variable.name, machine.domain(quantifier)),
        Binder::Members(clause) => (clause.name, machine.candidates(clause).map(|(values, _)| values)),
        Binder::Choose(slot, multiset) => {
            let slots = machine.locate(multiset).and_then(|multiset| machine.occupied(&multiset));
            (*slot, slots.map(|slots| slots.into_iter().map(|slot| Value::Integer(slot as i128)).collect()))
        }
    };
    let with_value = |value| {
        let mut machine = machine.clone();
        machine.bind_value(name, value);
        let filter = if let Binder::Members(clause) = binder { clause.filter.as_ref() } else { None };
        match filter.map_or(Ok(true), |filter| machine.truth(filter)) {
            Ok(true) => instances(machine, inner),
            Ok(false) => Vec::new(),
            Err(stop) => vec![Err(stop)],
        }
    };
    values.map_or_else(|stop| vec![Err(stop)], |values| values.into_iter().flat_map(with_value).collect())
}

fn successor(mut machine: Machine, rule: &Rule) -> Run<State> {
    if !machine.observe(rule.guard.as_ref())? {
        return Err(Stop::Abandoned);
    }
    match machine.run_body(&rule.body) {
        Ok(()) | Err(Stop::Returned(_)) => Ok(machine.into_state()),
        Err(stop) => Err(stop),
    }
}
