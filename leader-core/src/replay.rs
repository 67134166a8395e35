//! Turns a path of states into a trace, by running the unreduced model along it.

use crate::description::FailureKind;
use crate::kernel::{Fault, Origin, Tasks};
use crate::model::System;
use crate::runner::{IMPURE, Problem, Runner};
use crate::symmetry::{Asymmetry, Canonicalizer, Reduction};
use crate::{Deadlock, Failure, Step, Trace, Value};

pub(crate) struct Replay<'a> {
    system: &'a System<'a>,
    canonicalizer: Option<Canonicalizer<'a>>,
    runner: Runner<'a>,
    pub trace: Trace,
}

impl<'a> Replay<'a> {
    /// A run with no entries, to follow states that are canonical if there is a reduction.
    pub fn new(system: &'a System<'a>, reduction: Option<&'a Reduction>) -> Replay<'a> {
        Replay {
            system,
            canonicalizer: reduction.map(Reduction::canonicalizer),
            runner: Runner::new(system, None),
            trace: Trace::empty(&system.description),
        }
    }

    /// Adds a start or a step that leads to `target`, or to its orbit: the one of `origin`, or else
    /// the least of its rule, or with no origin the least of all.
    pub fn step(&mut self, target: &[u64], origin: Option<Origin>) -> Result<(), Asymmetry> {
        let mut canonicalizer = self.canonicalizer.take();
        let mut best: Option<((bool, Origin), Vec<u64>)> = None;
        self.rerun(&mut |states, origins| {
            let mut stored = states.to_vec();
            canonicalizer.iter_mut().for_each(|canonicalizer| canonicalizer.canonicalize(&mut stored));
            let pairs = states.chunks_exact(target.len()).zip(stored.chunks_exact(target.len()));
            for ((state, stored), &own) in pairs.zip(origins) {
                let rank = (origin.is_some_and(|origin| origin.instance() != own.instance()), own);
                let fits = stored == target && origin.is_none_or(|origin| origin.rule() == own.rule());
                if fits && best.as_ref().is_none_or(|best| rank < best.0) {
                    best = Some((rank, state.to_vec()));
                }
            }
        });
        self.canonicalizer = canonicalizer;
        let ((_, origin), state) = best.ok_or_else(|| self.mismatch())?;
        self.record(origin, state, false);
        Ok(())
    }

    /// What it means if the model does not do what the search saw it do.
    pub fn mismatch(&self) -> Asymmetry {
        assert!(self.canonicalizer.is_some(), "{IMPURE}");
        Asymmetry::Spurious
    }

    /// What is wrong at the last state, if anything is.
    pub fn diagnose(&mut self, policy: Deadlock) -> Option<Problem> {
        self.runner.diagnose(&self.trace.steps.last()?.state, policy)
    }

    /// Ends the run with a problem of its last state, or with the fault of a start state.
    pub fn fail(mut self, problem: Problem) -> Failure {
        let description = &self.system.description;
        match problem {
            Problem::Inspection(fault) => {
                let predicate = &description.predicates[fault.origin.rule() as usize];
                let params = description.arguments(&predicate.parameters, fault.origin.instance());
                self.fault(fault, params, predicate.line)
            }
            Problem::Step(fault) => {
                self.rerun(&mut |_, _| {});
                let before = self.trace.steps.last().map(|step| step.state.clone());
                let line = self.record(fault.origin, before.unwrap_or_default(), true);
                let params = self.trace.steps[self.trace.len()].params.clone();
                self.fault(fault, params, line)
            }
            Problem::Deadlock(policy) => {
                let message = match policy {
                    Deadlock::Stuck => "no rule is enabled".to_owned(),
                    _ => "no rule leads to a different state".to_owned(),
                };
                Failure {
                    kind: FailureKind::Deadlock,
                    name: None,
                    params: Vec::new(),
                    message,
                    line: 0,
                    trace: self.trace,
                }
            }
        }
    }

    /// Runs whatever can come next, with its notes.
    fn rerun(&mut self, receiver: &mut crate::runner::Receiver<'_>) {
        match self.trace.steps.last() {
            Some(last) => {
                self.runner.run(Tasks::FIRE | Tasks::SELF_LOOPS | Tasks::NOTES, &last.state, receiver)
            }
            None => self.runner.run(Tasks::START | Tasks::NOTES, &[], receiver),
        };
    }

    /// Adds an entry with the notes of the latest run, and returns the line of its rule.
    fn record(&mut self, origin: Origin, state: Vec<u64>, failed: bool) -> u32 {
        let description = &self.system.description;
        let rules = if self.trace.steps.is_empty() { &description.starts } else { &description.rules };
        let rule = &rules[origin.rule() as usize];
        let notes = self.runner.notes.iter().filter(|raw| raw.origin == origin);
        let step = Step {
            origin,
            failed,
            shown: self.system.written().map(|written| written.show(&state)),
            state,
            ..Step::new(description, rule, origin.instance(), notes.map(|raw| (raw.note, &raw.value[..])))
        };
        self.trace.steps.push(step);
        rule.line
    }

    /// The failure of the fault that was met last, within a rule or predicate that starts at `line`.
    fn fault(self, fault: Fault, params: Vec<(String, Value)>, line: u32) -> Failure {
        let description = &self.system.description;
        let site = &description.sites[fault.site as usize];
        let (mut name, mut message) = (site.name.clone(), site.message.clone());
        if let Some(ty) = site.value_type {
            message = format!("{message}: it is {}", description.simple(ty, fault.value));
        }
        if let Some(detail) = self.system.detail(&fault) {
            message = format!("{message}: {detail}");
        }
        if let Some(written) = self.system.written().filter(|_| message.is_empty()) {
            name = Some(written.fault_text());
            let is_error = site.kind == FailureKind::Error;
            message = if is_error { "the rule reported an error" } else { "the model panicked" }.to_owned();
        }
        let line = if site.line > 0 { site.line } else { line };
        Failure { kind: site.kind, name, params, message, line, trace: self.trace }
    }
}
