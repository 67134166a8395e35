//! One thread's means to run a kernel.

use std::sync::atomic::AtomicBool;

use crate::budget::StopSignal;
use crate::description::{Description, Note, Purpose, Role};
use crate::kernel::{
    FEWEST_TO_SLICE, Fault, Job, Kernel, LANES, Lanes, Origin, Outcome, Scalarsets, Sink, Tasks,
};
use crate::model::System;
use crate::store::{MAX_ADD, batch_size};
use crate::symmetry::{Canonicalizer, Reduction};
use crate::{Deadlock, Limit};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    skipped: Vec<bool>,
    stop: Option<&'a StopSignal>,
    purposes: &'a [Note],
    /// If set, the notes of other steps are dropped.
    noted: Option<Origin>,
    scratch: Vec<u64>,
    successors: Vec<u64>,
    origins: Vec<Origin>,
    final_slots: Vec<usize>,
    /// The lanes in which each instance may sleep, in the runs to come.
    pub asleep: Vec<Lanes>,
    /// Each rule's firings, over all runs.
    pub firings: Vec<u64>,
    /// The truth slots of the latest run.
    pub truths: Vec<Lanes>,
    /// The notes of the latest run.
    pub notes: Vec<RawNote>,
}

/// Takes some successors, and where each came from.
pub(crate) type Receiver<'r> = dyn FnMut(&[u64], &[Origin]) + 'r;

/// Takes a note's position and its value.
pub(crate) type Listener<'l> = dyn FnMut(u32, &[u64]) + 'l;

impl<'a> Runner<'a> {
    pub fn new(system: &'a System<'a>, reduction: Option<&'a Reduction>) -> Runner<'a> {
        let description = &system.description;
        let words = description.words;
        let room = room_for_successors(words);
        let final_slot = |role| if let Role::Final(slot) = role { Some(slot) } else { None };
        Runner {
            kernel: system.kernel(),
            words,
            canonicalizer: reduction.map(Reduction::canonicalizer),
            watched: reduction.map_or(0, |reduction| reduction.watched),
            stop: None,
            skipped: description.predicates.iter().map(|predicate| predicate.role == Role::Skipped).collect(),
            purposes: &description.notes,
            noted: None,
            scratch: vec![0; scratch_words(description)],
            successors: vec![0; room * words],
            origins: vec![Origin::default(); room],
            final_slots: description
                .predicates
                .iter()
                .filter_map(|predicate| final_slot(predicate.role))
                .collect(),
            asleep: Vec::new(),
            firings: vec![0; description.rules.len()],
            truths: vec![0; description.truth_slots],
            notes: Vec::new(),
        }
    }

    /// The same runner, whose `try_` methods give up when `stop` is raised.
    pub fn stopped_by(self, stop: &'a StopSignal) -> Runner<'a> {
        Runner { stop: Some(stop), ..self }
    }

    /// The memory that a runner's buffers take.
    pub fn bytes(description: &Description) -> usize {
        let successors = room_for_successors(description.words) * (description.words + 1);
        8 * (scratch_words(description) + successors + description.rules.len() + description.truth_slots)
    }

    /// The most states to give to one run.
    pub fn lanes(&self) -> usize {
        batch_size(self.words, LANES)
    }

    /// Runs the kernel to the end of the batch, however long that takes.
    pub fn run(&mut self, tasks: Tasks, states: &[u64], receiver: &mut Receiver<'_>) -> Outcome {
        self.run_until(&AtomicBool::new(false), tasks, states, receiver, &mut |_, _| {})
    }

    /// Like `run`, but an interruption ends it within one firing. What it gave is then incomplete.
    pub fn try_run(
        &mut self,
        tasks: Tasks,
        states: &[u64],
        receiver: &mut Receiver<'_>,
    ) -> Result<Outcome, Limit> {
        let Some(stop) = self.stop else { return Ok(self.run(tasks, states, receiver)) };
        let outcome = self.run_until(&stop.flag, tasks, states, receiver, &mut |_, _| {});
        stop.check().map(|()| outcome)
    }

    /// Runs one instance of a rule or a predicate in the traced kernel, which leaves its log in `notes`.
    pub fn trace(&mut self, task: Tasks, origin: Origin, state: &[u64], receiver: &mut Receiver<'_>) {
        self.origins[0] = origin;
        self.run(task | Tasks::TRACE, state, receiver);
    }

    /// The notes of one of the steps that `tasks` take from `state`, as positions and values.
    pub fn notes_of(
        &mut self,
        origin: Origin,
        tasks: Tasks,
        state: &[u64],
    ) -> Result<Vec<(u32, Vec<u64>)>, Limit> {
        if self.purposes.is_empty() {
            return Ok(Vec::new());
        }
        self.noted = Some(origin);
        let outcome = self.try_run(tasks | Tasks::NOTES, state, &mut |_, _| {});
        self.noted = None;
        outcome.map(|_| self.notes.drain(..).map(|raw| (raw.note, raw.value)).collect())
    }

    /// Does `tasks` on a state again, and passes on the clues of the condition that is false. They
    /// can be very many, so they are never kept with the other notes.
    pub fn find_clues(&mut self, tasks: Tasks, state: &[u64], listener: &mut Listener<'_>) {
        let never = AtomicBool::new(false);
        let stop = self.stop.map_or(&never, |stop| &stop.flag);
        // No step has this origin.
        self.noted = Some(Origin(u64::MAX));
        self.run_until(stop, tasks | Tasks::NOTES, state, &mut |_, _| {}, listener);
        self.noted = None;
    }

    fn run_until(
        &mut self,
        stop: &AtomicBool,
        tasks: Tasks,
        states: &[u64],
        receiver: &mut Receiver<'_>,
        listener: &mut Listener<'_>,
    ) -> Outcome {
        // A `memset` of nothing, at an empty vector's dangling address, is very slow on some processors.
        if !self.truths.is_empty() {
            self.truths.fill(0);
        }
        self.notes.clear();
        self.kernel.run(Job {
            tasks,
            // Start states may be any states, and notes are of steps that were watched before.
            watched: if tasks.has(Tasks::START | Tasks::NOTES) { 0 } else { self.watched },
            stop,
            skipped: &self.skipped,
            asleep: &self.asleep,
            states,
            scratch: &mut self.scratch,
            successors: &mut self.successors,
            origins: &mut self.origins,
            firings: &mut self.firings,
            truths: &mut self.truths,
            sink: &mut Relay {
                canonicalizer: self.canonicalizer.as_mut(),
                receiver,
                notes: &mut self.notes,
                noted: self.noted,
                // The notes of other tasks are not numbered by the description.
                purposes: if tasks.has(Tasks::NOTES) { self.purposes } else { &[] },
                listener: &mut |note, words| listener(note, words),
            },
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
        let stop = self.stop.take();
        let problem = self.try_diagnose(state, policy).expect("nothing can stop it");
        self.stop = stop;
        problem
    }

    /// Like `diagnose`, unless it is interrupted.
    pub fn try_diagnose(&mut self, state: &[u64], policy: Deadlock) -> Result<Option<Problem>, Limit> {
        if let Some(fault) = self.try_run(Tasks::INSPECT, state, &mut |_, _| {})?.fault {
            return Ok(Some(Problem::Inspection(fault)));
        }
        let outcome = self.try_run(Tasks::INSPECT | Tasks::FIRE, state, &mut |_, _| {})?;
        Ok(match outcome.fault {
            Some(fault) => Some(Problem::Step(fault)),
            None => (self.deadlocked(policy, &outcome, 1) != 0).then_some(Problem::Deadlock(policy)),
        })
    }
}

/// Successors should still be in the first-level cache when the store reads them.
fn room_for_successors(words: usize) -> usize {
    batch_size(words, (4096 / words).clamp(LANES, MAX_ADD))
}

/// Very wide states come in batches that are too small to need scratch space.
fn scratch_words(description: &Description) -> usize {
    if batch_size(description.words, LANES) < FEWEST_TO_SLICE { 0 } else { description.scratch_words }
}

struct Relay<'r, 's, 'a> {
    canonicalizer: Option<&'r mut Canonicalizer<'a>>,
    receiver: &'r mut Receiver<'s>,
    notes: &'r mut Vec<RawNote>,
    noted: Option<Origin>,
    purposes: &'a [Note],
    listener: &'r mut Listener<'r>,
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
        if let Some(Note { purpose: Purpose::Clue(_), .. }) = self.purposes.get(note as usize) {
            (self.listener)(note, value);
        } else if self.noted.is_none_or(|noted| noted == origin) {
            self.notes.push(RawNote { origin, note, value: value.to_vec() });
        }
    }
}
