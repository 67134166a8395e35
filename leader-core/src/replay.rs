//! Turns a path of states into a trace, by running the unreduced model along it.

use crate::budget::{Budget, Reservation, StopSignal};
use crate::description::{FailureKind, Purpose, Rule};
use crate::kernel::{Fault, Origin, Tasks};
use crate::model::System;
use crate::report::{CaseFinder, Cases};
use crate::runner::{IMPURE, Problem, Runner};
use crate::symmetry::{Asymmetry, Canonicalizer, Reduction};
use crate::{Deadlock, Failure, Limit, Step, Trace, Value};

/// A generous guess at the bytes that a [`Value`] takes for each character of its text.
const BYTES_PER_CHARACTER: u64 = 16;

pub(crate) struct Replay<'a> {
    system: &'a System<'a>,
    canonicalizer: Option<Canonicalizer<'a>>,
    runner: Runner<'a>,
    /// The state that the run has reached; no words before its start.
    state: Vec<u64>,
    /// If there is a budget, what the trace's log takes of it, and what its shown states take.
    reservations: Option<[Reservation; 2]>,
    shown_bytes: u64,
    pub trace: Trace,
}

impl<'a> Replay<'a> {
    /// A run with no entries, to follow states that are canonical if there is a reduction.
    pub fn new(system: &'a System<'a>, reduction: Option<&'a Reduction>) -> Replay<'a> {
        Replay {
            system,
            canonicalizer: reduction.map(Reduction::canonicalizer),
            runner: Runner::new(system, None),
            state: Vec::new(),
            reservations: None,
            shown_bytes: 0,
            trace: Trace::empty(&system.description),
        }
    }

    /// A run that goes on from the end of `trace`.
    pub fn after(system: &'a System<'a>, trace: Trace) -> Replay<'a> {
        let state = if trace.steps.is_empty() { Vec::new() } else { trace.steps.state(trace.len()) };
        Replay { state, trace, ..Replay::new(system, None) }
    }

    /// Keeps to a budget. If that runs out, the failure is still made, with no entries in its trace.
    pub fn within(self, budget: &'a Budget) -> Replay<'a> {
        let reservations = Some([budget.nothing(), budget.nothing()]);
        Replay { reservations, ..self.stopped_by(budget.late_stop()) }
    }

    /// Gives up the trace when `stop` is raised.
    pub fn stopped_by(self, stop: &'a StopSignal) -> Replay<'a> {
        Replay { runner: self.runner.stopped_by(stop), ..self }
    }

    /// Gives up the trace because of `limit`, and goes straight to `state`.
    pub fn skip_to(&mut self, state: &[u64], limit: Limit) {
        self.trace = Trace { omitted: Some(limit), ..Trace::empty(&self.system.description) };
        self.state = state.to_vec();
    }

    /// Adds a start or a step that leads to `target`, or to its orbit: the one of `origin`, or else
    /// the least of its rule, or with no origin the least of all.
    pub fn step(&mut self, target: &[u64], origin: Option<Origin>) -> Result<(), Asymmetry> {
        match self.trace.omitted.map_or_else(|| self.find_step(target, origin), Err) {
            Ok(Some((origin, state))) => drop(self.record(origin, state, false)),
            Ok(None) => return Err(self.mismatch()),
            Err(limit) => self.skip_to(target, limit),
        }
        Ok(())
    }

    fn find_step(
        &mut self,
        target: &[u64],
        origin: Option<Origin>,
    ) -> Result<Option<(Origin, Vec<u64>)>, Limit> {
        let mut best: Option<((bool, Origin), Vec<u64>)> = None;
        self.runner.try_run(self.next_tasks(), &self.state, &mut |states, origins| {
            let mut stored = states.to_vec();
            self.canonicalizer.iter_mut().for_each(|canonicalizer| canonicalizer.canonicalize(&mut stored));
            let pairs = states.chunks_exact(target.len()).zip(stored.chunks_exact(target.len()));
            for ((state, stored), &own) in pairs.zip(origins) {
                let rank = (origin.is_some_and(|origin| origin.instance() != own.instance()), own);
                let fits = stored == target && origin.is_none_or(|origin| origin.rule() == own.rule());
                if fits && best.as_ref().is_none_or(|best| rank < best.0) {
                    best = Some((rank, state.to_vec()));
                }
            }
        })?;
        Ok(best.map(|((_, origin), state)| (origin, state)))
    }

    /// What it means if the model does not do what the search saw it do.
    pub fn mismatch(&self) -> Asymmetry {
        assert!(self.canonicalizer.is_some(), "{IMPURE}");
        Asymmetry::Spurious
    }

    /// What is wrong at the last state, if anything is.
    pub fn diagnose(&mut self, policy: Deadlock) -> Option<Problem> {
        (!self.state.is_empty()).then(|| self.runner.diagnose(&self.state, policy))?
    }

    /// Like `diagnose`, unless the budget's time runs out.
    pub fn try_diagnose(&mut self, policy: Deadlock) -> Result<Option<Problem>, Limit> {
        self.runner.try_diagnose(&self.state, policy)
    }

    /// Ends the run with a problem of its last state, or with the fault of a start state.
    pub fn fail(mut self, problem: Problem) -> Failure {
        let description = &self.system.description;
        match problem {
            Problem::Inspection(fault) => {
                let predicate = &description.predicates[fault.origin.rule() as usize];
                let params = description.arguments(&predicate.parameters, fault.origin.instance());
                let cases = self.find_cases(fault, Tasks::INSPECT);
                self.fault(fault, cases, params, predicate.line)
            }
            Problem::Step(fault) => {
                let rule = &self.next_rules()[fault.origin.rule() as usize];
                let cases = self.find_cases(fault, self.next_tasks());
                let notes = self.record(fault.origin, self.state.clone(), true);
                let notes = notes.iter().map(|(note, words)| (*note, &words[..]));
                self.fault(
                    fault,
                    cases,
                    Step::new(description, rule, fault.origin.instance(), notes).params,
                    rule.line,
                )
            }
            Problem::Deadlock(policy) => {
                let message = match policy {
                    Deadlock::Stuck => "no rule is enabled".to_owned(),
                    _ => "no rule leads to a different state".to_owned(),
                };
                Failure { message, ..Failure::at(FailureKind::Deadlock, 0, self.trace) }
            }
        }
    }

    /// The members for which the condition of a fault is false, where `tasks` meet that fault.
    fn find_cases(&mut self, fault: Fault, tasks: Tasks) -> Cases {
        let description = &self.system.description;
        let mut finder = CaseFinder::new(description);
        let kind = description.sites[fault.site as usize].kind;
        if matches!(kind, FailureKind::Invariant | FailureKind::Assertion | FailureKind::Step)
            && !description.terms.is_empty()
        {
            self.runner.find_clues(tasks, &self.state, &mut |note, words| finder.hear(note, words));
        }
        finder.cases
    }

    fn next_tasks(&self) -> Tasks {
        if self.state.is_empty() { Tasks::START } else { Tasks::FIRE | Tasks::SELF_LOOPS }
    }

    fn next_rules(&self) -> &'a [Rule] {
        let description = &self.system.description;
        if self.state.is_empty() { &description.starts } else { &description.rules }
    }

    /// Moves on to `state`, adds an entry if the budget allows, and returns the step's notes. A step
    /// that fails only after its end names the state itself.
    fn record(&mut self, origin: Origin, mut state: Vec<u64>, failed: bool) -> Vec<(u32, Vec<u64>)> {
        let mut notes = self.runner.notes_of(origin, self.next_tasks(), &self.state);
        let is_successor =
            |note: u32| self.system.description.notes[note as usize].purpose == Purpose::Successor;
        if let Ok(notes) = &mut notes
            && let Some((_, successor)) = notes.pop_if(|(note, _)| is_successor(*note))
        {
            state = successor;
        }
        let ending = notes.clone().and_then(|notes| {
            let shown = self.system.written().map(|written| written.show(&state));
            self.push(Step { origin, failed, shown, state: state.clone(), notes, ..Step::default() })
        });
        match ending {
            Ok(()) => self.state = state,
            Err(limit) => self.skip_to(&state, limit),
        }
        notes.unwrap_or_default()
    }

    fn push(&mut self, step: Step) -> Result<(), Limit> {
        self.trace.omitted.map_or(Ok(()), Err)?;
        if let Some([log, shown]) = &mut self.reservations {
            self.trace.steps.make_room(&step, log)?;
            if let Some(value) = &step.shown {
                self.shown_bytes += 8 * size_of::<Value>() as u64;
                self.shown_bytes += BYTES_PER_CHARACTER * value.to_string().len() as u64;
                shown.resize(self.shown_bytes)?;
            }
        }
        self.trace.steps.push(step);
        Ok(())
    }

    /// The failure of the fault that was met last, within a rule or predicate that starts at `line`.
    fn fault(mut self, fault: Fault, cases: Cases, params: Vec<(String, Value)>, line: u32) -> Failure {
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
        self.trace.cases = cases;
        Failure { name, params, message, ..Failure::at(site.kind, line, self.trace) }
    }
}
