//! One thread's means to run a kernel.

use crate::Deadlock;
use crate::description::Role;
use crate::kernel::{Fault, Job, Kernel, LANES, Lanes, Origin, Outcome, Scalarsets, Sink, Tasks};
use crate::model::System;
use crate::store::{MAX_ADD, batch_size};
use crate::symmetry::{Canonicalizer, Reduction};

/// What a panic says when a model does not do again what it did before.
pub(crate) const IMPURE: &str =
    "the model gave two answers for one state: its rules and properties must be pure";

/// A note as a kernel sent it.
#[derive(Clone, Debug)]
pub(crate) struct RawNote {
    pub origin: Origin,
    pub note: u32,
    pub value: Vec<u64>,
}

/// What is wrong at a state.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Problem {
    Inspection(Fault),
    Deadlock(Deadlock),
    Step(Fault),
}

/// Owns the buffers of a [`Job`].
pub(crate) struct Runner<'a> {
    kernel: &'a dyn Kernel,
    words: usize,
    /// Present if successors are to arrive in their canonical form.
    canonicalizer: Option<Canonicalizer<'a>>,
    watched: Scalarsets,
    scratch: Vec<u64>,
    successors: Vec<u64>,
    origins: Vec<Origin>,
    final_slots: Vec<usize>,
    /// Each rule's firings, over all runs.
    pub firings: Vec<u64>,
    /// The truth slots of the latest run.
    pub truths: Vec<Lanes>,
    /// The notes of the latest run.
    pub notes: Vec<RawNote>,
}

/// Takes some successors, and where each came from.
pub(crate) type Receiver<'r> = dyn FnMut(&[u64], &[Origin]) + 'r;

impl<'a> Runner<'a> {
    pub fn new(system: &'a System<'a>, reduction: Option<&'a Reduction>) -> Runner<'a> {
        let description = &system.description;
        let words = description.words;
        // Successors should still be in the first-level cache when the store reads them.
        let room = batch_size(words, (4096 / words).clamp(LANES, MAX_ADD));
        let final_slot = |role| if let Role::Final(slot) = role { Some(slot) } else { None };
        Runner {
            kernel: system.kernel(),
            words,
            canonicalizer: reduction.map(Reduction::canonicalizer),
            watched: reduction.map_or(0, |reduction| reduction.watched),
            scratch: vec![0; description.scratch_words],
            successors: vec![0; room * words],
            origins: vec![Origin::default(); room],
            final_slots: description
                .predicates
                .iter()
                .filter_map(|predicate| final_slot(predicate.role))
                .collect(),
            firings: vec![0; description.rules.len()],
            truths: vec![0; description.truth_slots],
            notes: Vec::new(),
        }
    }

    /// The most states to give to one run.
    pub fn lanes(&self) -> usize {
        batch_size(self.words, LANES)
    }

    pub fn run(&mut self, tasks: Tasks, states: &[u64], receiver: &mut Receiver<'_>) -> Outcome {
        // A `memset` of nothing, at an empty vector's dangling address, is very slow on some processors.
        if !self.truths.is_empty() {
            self.truths.fill(0);
        }
        self.notes.clear();
        self.kernel.run(Job {
            tasks,
            // Start states may be any states, and notes are of steps that were watched before.
            watched: if tasks.has(Tasks::START | Tasks::NOTES) { 0 } else { self.watched },
            stop: &Default::default(),
            states,
            scratch: &mut self.scratch,
            successors: &mut self.successors,
            origins: &mut self.origins,
            firings: &mut self.firings,
            truths: &mut self.truths,
            sink: &mut Relay { canonicalizer: self.canonicalizer.as_mut(), receiver, notes: &mut self.notes },
        })
    }

    /// Which of the `count` states of the latest run, which inspected and fired them, are deadlocks.
    pub fn deadlocked(&self, policy: Deadlock, outcome: &Outcome, count: usize) -> Lanes {
        let alive = match policy {
            Deadlock::Stuttering => outcome.moved,
            Deadlock::Stuck => outcome.enabled,
            Deadlock::Off => return 0,
        };
        let excused = self.final_slots.iter().fold(alive, |lanes, &slot| lanes | self.truths[slot]);
        !excused & (Lanes::MAX >> (LANES - count))
    }

    /// What is wrong at one state, if anything is.
    pub fn diagnose(&mut self, state: &[u64], policy: Deadlock) -> Option<Problem> {
        if let Some(fault) = self.run(Tasks::INSPECT, state, &mut |_, _| {}).fault {
            return Some(Problem::Inspection(fault));
        }
        let outcome = self.run(Tasks::INSPECT | Tasks::FIRE, state, &mut |_, _| {});
        match outcome.fault {
            Some(fault) => Some(Problem::Step(fault)),
            None => (self.deadlocked(policy, &outcome, 1) != 0).then_some(Problem::Deadlock(policy)),
        }
    }
}

struct Relay<'r, 's, 'a> {
    canonicalizer: Option<&'r mut Canonicalizer<'a>>,
    receiver: &'r mut Receiver<'s>,
    notes: &'r mut Vec<RawNote>,
}

impl Sink for Relay<'_, '_, '_> {
    fn successors(&mut self, states: &mut [u64], origins: &[Origin]) {
        if let Some(canonicalizer) = &mut self.canonicalizer {
            canonicalizer.canonicalize(states);
        }
        if !origins.is_empty() {
            (self.receiver)(states, origins);
        }
    }

    fn note(&mut self, origin: Origin, note: u32, value: &[u64]) {
        self.notes.push(RawNote { origin, note, value: value.to_vec() });
    }
}
