//! The kernel of a model that is written as closures.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use super::encoding::{Encoding, Unstorable};
use super::{HandWritten, panic_text};
use crate::Value;
use crate::description::{Description, FailureKind, Role, Site};
use crate::kernel::{Fault, Job, Kernel, Origin, Outcome, Tasks};

const PANIC_SITE: u32 = 0;
const ERROR_SITE: u32 = 1;

/// The sites that every such model has. Their text is only known when they fault.
pub fn first_sites() -> Vec<Site> {
    let site = |kind| Site { kind, name: None, message: String::new(), value_type: None, line: 0 };
    vec![site(FailureKind::Runtime), site(FailureKind::Error)]
}

type ListSteps<'a, S> = Box<dyn Fn(&S, &mut Steps<'_, '_, S>) + Sync + 'a>;
type Holds<'a, S> = Box<dyn Fn(&S, usize) -> bool + Sync + 'a>;
type Show<'a, S> = Box<dyn Fn(&S) -> Value + Sync + 'a>;

pub struct Closures<'a, S> {
    pub(super) starts: Vec<Result<Vec<u64>, Unstorable>>,
    pub rules: Vec<ListSteps<'a, S>>,
    pub conditions: Vec<Condition<'a, S>>,
    pub variables: Vec<(String, Show<'a, S>)>,
}

pub struct Condition<'a, S> {
    pub holds: Holds<'a, S>,
    pub role: Role,
    pub instances: u32,
    /// Where an invariant faults.
    pub site: u32,
}

impl<S> Default for Closures<'_, S> {
    fn default() -> Self {
        Closures { starts: Vec::new(), rules: Vec::new(), conditions: Vec::new(), variables: Vec::new() }
    }
}

/// Takes the steps of one rule from one state.
pub struct Steps<'r, 'j, S> {
    run: &'r mut Run<'j>,
    instances: usize,
    encoding: &'r Encoding<S>,
}

impl<S> Steps<'_, '_, S> {
    /// Says that an instance is enabled, and leads to `next`.
    #[track_caller]
    pub fn push(&mut self, instance: usize, next: S) {
        self.attempt(instance);
        if let Err(unstorable) = (self.encoding.pack)(&next, self.run.blank()) {
            return self.run.cannot_store(unstorable);
        }
        self.run.step();
    }

    /// Says that an instance fails here, like Murphi's `error` statement.
    #[track_caller]
    pub fn fail(&mut self, instance: usize, text: impl Into<String>) {
        self.attempt(instance);
        self.run.fault(ERROR_SITE, text.into());
    }

    /// Whether the check was interrupted, so that the other steps are not needed.
    pub(super) fn is_stopped(&self) -> bool {
        self.run.job.stop.load(Relaxed)
    }

    /// Blames `instance` for a panic from now on.
    #[track_caller]
    pub(super) fn attempt(&mut self, instance: usize) {
        assert!(instance < self.instances, "the rule has no instance {instance}");
        self.run.origin = Origin::new(self.run.origin.lane(), self.run.origin.rule(), instance as u32);
    }
}

/// A job in progress.
struct Run<'j> {
    job: Job<'j>,
    words: usize,
    built: usize,
    /// What is running.
    origin: Origin,
    in_predicate: bool,
    outcome: Outcome,
    fault_text: String,
    /// Whether the sink has the thread, so that a panic is not the model's.
    in_sink: bool,
    unstorable: Option<Unstorable>,
}

impl Run<'_> {
    #[inline]
    fn blank(&mut self) -> &mut [u64] {
        let words = &mut self.job.successors[self.built * self.words..][..self.words];
        words.fill(0);
        words
    }

    /// Counts the successor in the blank, and keeps it if the job wants it.
    #[inline]
    fn step(&mut self) {
        let (lane, words) = (self.origin.lane(), self.words);
        let (next, parent) = (&self.job.successors[self.built * words..], &self.job.states[lane * words..]);
        let moved = next.iter().zip(&parent[..words]).any(|(new, old)| new != old);
        self.job.firings[self.origin.rule() as usize] += 1;
        self.outcome.enabled |= 1 << lane;
        self.outcome.moved |= u64::from(moved) << lane;
        if moved || self.job.tasks.has(Tasks::SELF_LOOPS) {
            self.keep();
        }
    }

    #[inline]
    fn keep(&mut self) {
        self.job.origins[self.built] = self.origin;
        self.built += 1;
        if self.built == self.job.origins.len() {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let built = std::mem::take(&mut self.built);
        if built > 0 {
            self.in_sink = true;
            self.job
                .sink
                .successors(&mut self.job.successors[..built * self.words], &self.job.origins[..built]);
            self.in_sink = false;
        }
    }

    fn fault(&mut self, site: u32, fault_text: String) {
        if self.outcome.fault.is_none() {
            self.outcome.fault =
                Some(Fault { in_predicate: self.in_predicate, origin: self.origin, site, value: 0 });
            self.fault_text = fault_text;
        }
    }

    /// The fault only ends the search. The checker then asks for the reason, and reports no failure.
    #[cold]
    fn cannot_store(&mut self, unstorable: Unstorable) {
        self.unstorable = self.unstorable.take().max(Some(unstorable));
        self.fault(ERROR_SITE, "a state cannot be stored".to_owned());
    }

    fn panicked(&mut self, payload: Box<dyn Any + Send>) {
        if self.in_sink {
            std::panic::resume_unwind(payload);
        }
        self.fault(PANIC_SITE, panic_text(&*payload));
    }
}

struct ClosureKernel<'a, S> {
    closures: Closures<'a, S>,
    encoding: Encoding<S>,
    description: Arc<Description>,
    fault_text: Mutex<String>,
    unstorable: Mutex<Option<Unstorable>>,
}

pub(super) fn into_kernel<'a, S: 'a>(
    closures: Closures<'a, S>,
    encoding: Encoding<S>,
    description: Arc<Description>,
) -> Box<dyn HandWritten + 'a> {
    let (fault_text, unstorable) = Default::default();
    Box::new(ClosureKernel { closures, encoding, description, fault_text, unstorable })
}

impl<S> ClosureKernel<'_, S> {
    fn start(&self, run: &mut Run<'_>) {
        for (position, words) in (0..).zip(&self.closures.starts) {
            run.origin = Origin::new(0, position, 0);
            match words {
                Ok(words) => run.blank()[..words.len()].copy_from_slice(words),
                Err(unstorable) => return run.cannot_store(unstorable.clone()),
            }
            run.keep();
        }
    }

    fn unpack(&self, run: &mut Run<'_>) -> Option<Vec<S>> {
        let mut states = Vec::with_capacity(run.job.states.len() / run.words);
        for words in run.job.states.chunks_exact(run.words) {
            match (self.encoding.unpack)(words) {
                Ok(state) => states.push(state),
                // Start states were verified, so there is a first rule to take the blame.
                Err(unstorable) => {
                    run.origin = Origin::new(states.len(), 0, 0);
                    run.cannot_store(unstorable);
                    run.outcome.fault = run.outcome.fault.filter(|_| run.job.tasks.has(Tasks::FIRE));
                    return None;
                }
            }
        }
        Some(states)
    }

    fn inspect(&self, states: &[S], run: &mut Run<'_>) {
        run.in_predicate = true;
        for (position, condition) in (0..).zip(&self.closures.conditions) {
            if run.job.skips(position) {
                continue;
            }
            for instance in 0..condition.instances {
                for (lane, state) in states.iter().enumerate() {
                    if run.job.stop.load(Relaxed) {
                        return;
                    }
                    run.origin = Origin::new(lane, position, instance);
                    let holds = (condition.holds)(state, instance as usize);
                    if let Role::Cover(slot) | Role::Final(slot) | Role::Atom(slot) = condition.role {
                        run.job.truths[slot + instance as usize] |= u64::from(holds) << lane;
                    } else if !holds {
                        return run.fault(condition.site, String::new());
                    }
                }
            }
        }
        run.in_predicate = false;
    }

    fn fire(&self, states: &[S], run: &mut Run<'_>) {
        for (position, (list, rule)) in (0..).zip(self.closures.rules.iter().zip(&self.description.rules)) {
            let instances = rule.parameters.first().map_or(1, |parameter| parameter.count as usize);
            for (lane, state) in states.iter().enumerate() {
                if run.outcome.fault.is_some() || run.job.stop.load(Relaxed) {
                    return;
                }
                run.origin = Origin::new(lane, position, 0);
                list(state, &mut Steps { run, instances, encoding: &self.encoding });
            }
        }
    }
}

impl<S> Kernel for ClosureKernel<'_, S> {
    fn run(&self, job: Job<'_>) -> Outcome {
        let tasks = job.tasks;
        let (origin, outcome, fault_text) = Default::default();
        let mut run = Run {
            job,
            words: self.description.words,
            built: 0,
            origin,
            in_predicate: false,
            outcome,
            fault_text,
            in_sink: false,
            unstorable: None,
        };
        let states = self.unpack(&mut run);
        let work = AssertUnwindSafe(|| {
            let Some(states) = &states else { return };
            if tasks.has(Tasks::START) {
                self.start(&mut run);
            }
            if tasks.has(Tasks::INSPECT) {
                self.inspect(states, &mut run);
            }
            if tasks.has(Tasks::FIRE) {
                self.fire(states, &mut run);
            }
        });
        if let Err(payload) = catch_unwind(work) {
            run.panicked(payload);
        }
        if run.unstorable.is_some() {
            let mut known = self.unstorable.lock().unwrap_or_else(PoisonError::into_inner);
            *known = known.take().max(run.unstorable.take());
        }
        match run.outcome.fault {
            None => run.flush(),
            Some(_) => *self.fault_text.lock().unwrap_or_else(PoisonError::into_inner) = run.fault_text,
        }
        run.outcome
    }
}

impl<S> HandWritten for ClosureKernel<'_, S> {
    fn show(&self, state: &[u64]) -> Value {
        let unpacked = (!state.is_empty()).then(|| (self.encoding.unpack)(state));
        let Some(Ok(state)) = unpacked else { return Value::Record(Vec::new()) };
        Value::Record(match self.closures.variables.as_slice() {
            [] => (self.encoding.show)(&state),
            variables => variables.iter().map(|(name, value)| (name.clone(), value(&state))).collect(),
        })
    }

    fn fault_text(&self) -> String {
        self.fault_text.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn unstorable(&self) -> Option<Unstorable> {
        self.unstorable.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
