//! A trace, written one step at a time, and then what went wrong at its end.

use std::fmt::{self, Display, Formatter};

use super::changes::Changes;
use super::lines::{Lines, fits};
use super::style::{BOLD, MAGENTA, Plain, RED, styled};
use crate::description::FailureKind;
use crate::report::counted;
use crate::{Failure, Trace, Value};

const CHANGE_INDENT: usize = 6;
const MOST_CASES: usize = 5;

impl Display for Trace {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (mut before, mut abstract_before) = (None, Vec::new());
        for index in 0..self.steps.len() {
            let (step, state) = (self.step(index), self.state(index));
            let fails = if step.failed { styled(f, RED, " fails") } else { String::new() };
            let heading = wrapped(&format!("{index:>2}."), &self.heading(index, &step), CHANGE_INDENT + 4);
            let heading: Vec<String> = heading.iter().map(|line| styled(f, BOLD, Plain(line))).collect();
            writeln!(f, "{}{fails}", heading.join("\n"))?;
            step.output.lines().try_for_each(|line| writeln!(f, "{:CHANGE_INDENT$}| {}", "", Plain(line)))?;

            let names: Vec<_> =
                step.params.iter().map(|(name, value)| (Value::from(&**name), value)).collect();
            let mut lines = Lines::default();
            let changes = Changes { names: &names, indent: CHANGE_INDENT };
            changes.write(&state, before.as_ref(), &mut lines);
            let abstract_after = Vec::from_iter(step.abstract_states.iter().map(labelled));
            for (position, state) in abstract_after.iter().enumerate() {
                changes.write(state, abstract_before.get(position), &mut lines);
            }
            write_lines(f, &lines)?;
            (before, abstract_before) = (Some(state), abstract_after);
            if self.loop_start == Some(index) {
                let what = if index == self.len() { "this state repeats" } else { "the steps below repeat" };
                writeln!(f, "    {}", styled(f, MAGENTA, format!("{what} for ever")))?;
            }
        }
        Ok(())
    }
}

/// An abstract state with its model's name in front of each variable's.
fn labelled((model, state): &(String, Value)) -> Value {
    let Value::Record(variables) = state else { return state.clone() };
    Value::Record(
        variables.iter().map(|(name, value)| (format!("[{model}] {name}"), value.clone())).collect(),
    )
}

/// A text after the start of a line, broken at spaces if it is too long.
fn wrapped(start: &str, text: &str, indent: usize) -> Vec<String> {
    if fits(start.len() + 1, text) {
        return vec![format!("{start} {text}")];
    }
    let mut lines = Lines(vec![start.to_owned()]);
    lines.words(indent, text);
    lines.0
}

fn write_lines(f: &mut Formatter<'_>, lines: &Lines) -> fmt::Result {
    lines.0.iter().try_for_each(|line| writeln!(f, "{}", Plain(line)))
}

impl Failure {
    pub(super) fn write_trace(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.trace.steps.is_empty() {
            return Ok(());
        }
        writeln!(f, "trace of {}:", counted(self.trace.len() as u64, "step"))?;
        Display::fmt(&self.trace, f)?;
        writeln!(f)
    }

    /// The whole abstract state on each side of the last step.
    fn list_abstract_change(&self, lines: &mut Lines) {
        let (model, last) = (self.name.as_deref().unwrap_or("abstract"), self.trace.len());
        let sides = if last == 0 { vec![("in", 0)] } else { vec![("from", last - 1), ("to", last)] };
        for (side, index) in sides.into_iter().filter(|_| !self.trace.steps.is_empty()) {
            let states = self.trace.step(index).abstract_states;
            if let Some((_, Value::Record(variables))) = states.iter().find(|(name, _)| name == model) {
                lines.begin(2, side);
                let variables = variables.iter().map(|(name, value)| (format!("{name} = "), value));
                lines.list(2, &Vec::from_iter(variables), true);
            }
        }
    }

    pub(super) fn write_cause(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let headline = self.headline();
        let (first, rest) = headline.split_once(' ').unwrap_or((&headline, ""));
        for line in wrapped(first, rest, 4) {
            writeln!(f, "{}", styled(f, RED, Plain(line)))?;
        }
        if self.line > 0 {
            writeln!(f, "  at {}:{}", Plain(&self.file), self.line)?;
        }
        let ((cases, rest), mut lines) = (self.trace.cases.shown(MOST_CASES), Lines::default());
        for case in cases {
            let reads: Vec<_> =
                case.reads.iter().map(|(term, value)| (format!("{term} = "), value)).collect();
            lines.begin(2, &case.opening());
            lines.list(2, &reads, true);
        }
        rest.iter().for_each(|rest| lines.begin(2, rest));
        if self.kind == FailureKind::Refinement {
            self.list_abstract_change(&mut lines);
        }
        write_lines(f, &lines)?;
        if let Some(limit) = self.trace.omitted {
            writeln!(f, "  there is no trace: {limit}")?;
        }
        if self.kind == FailureKind::Deadlock {
            let is_written = !self.trace.steps.is_empty() && self.trace.step(0).shown.is_some();
            let how = if is_written { "`Definition::final_state`" } else { "`FINAL condition;`" };
            writeln!(f, "  if the last state is an intended end, declare it with {how}")?;
        }
        Ok(())
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_trace(f)?;
        self.write_cause(f)
    }
}
