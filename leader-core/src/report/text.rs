//! Reports as text.

use std::fmt::{self, Debug, Display, Formatter, Write};

use super::{Failure, Report, Trace, Verdict};
use crate::Value;
use crate::description::FailureKind;

/// Text from a model, which must not be able to steer a terminal or forge a line.
struct Plain<T>(T);

impl<T: Display> Display for Plain<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let steers =
            |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        self.0.to_string().chars().try_for_each(|c| match steers(c) && c != '\t' {
            true => write!(f, "{}", c.escape_default()),
            false => f.write_char(c),
        })
    }
}

/// Text in an ANSI style, if the formatter has the `#` flag.
struct Styled<T>(&'static str, T);

const BOLD: &str = "1";
const RED: &str = "1;31";
const GREEN: &str = "1;32";
const YELLOW: &str = "1;33";
const MAGENTA: &str = "1;35";

impl<T: Display> Styled<T> {
    fn on(&self, f: &Formatter<'_>) -> String {
        let Styled(style, text) = self;
        if f.alternate() { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_string() }
    }
}

/// How to refer to a rule or a property: by its name, or else by its line.
pub fn title(noun: &str, name: Option<&str>, line: u32) -> String {
    match (name, line) {
        (Some(name), _) => format!("{noun} \"{name}\""),
        (None, 0) => noun.to_owned(),
        (None, line) => format!("{noun} at line {line}"),
    }
}

/// ` (i = 1, j = 2)`, or nothing.
pub fn arguments(params: &[(String, Value)]) -> String {
    let pairs: Vec<String> = params.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    if pairs.is_empty() { String::new() } else { format!(" ({})", pairs.join(", ")) }
}

/// `1,234 states`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

pub fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Verdict::Holds => "holds",
            Verdict::Fails => "fails",
            Verdict::Incomplete => "incomplete",
        })
    }
}

impl Trace {
    /// What an entry did, on one line.
    pub(crate) fn heading(&self, index: usize) -> String {
        let step = &self.steps[index];
        let title = match index {
            0 => title("start", step.rule.as_deref(), 0),
            _ => {
                title("rule", step.rule.as_deref(), self.description.rules[step.origin.rule() as usize].line)
            }
        };
        let label = step.label.as_ref().map_or(String::new(), |label| format!(": {label}"));
        format!("{title}{}{label}", arguments(&step.params))
    }
}

impl Display for Trace {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut before = None;
        for (index, step) in self.steps.iter().enumerate() {
            let fails = if step.failed { Styled(RED, " fails").on(f) } else { String::new() };
            writeln!(f, "{index:>4}. {}{fails}", Styled(BOLD, Plain(self.heading(index))).on(f))?;
            step.output.lines().try_for_each(|line| writeln!(f, "        | {}", Plain(line)))?;
            let state = self.state(index);
            for change in state.changes(before.as_ref()) {
                writeln!(f, "        {} = {}", Plain(change.path), Plain(change.value))?;
            }
            before = Some(state);
            if self.loop_start == Some(index) {
                let what = if index == self.len() { "this state repeats" } else { "the steps below repeat" };
                writeln!(f, "      {}", Styled(MAGENTA, format!("{what} for ever")).on(f))?;
            }
        }
        Ok(())
    }
}

impl Failure {
    /// What failed and how, on one line.
    pub(crate) fn headline(&self) -> String {
        let title = title(self.kind.as_str(), self.name.as_deref(), 0);
        format!("{title}{}: {}", arguments(&self.params), self.message)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", Styled(RED, Plain(self.headline())).on(f))?;
        if self.line > 0 {
            writeln!(f, "  at {}:{}", Plain(&self.trace.description.file), self.line)?;
        }
        if self.kind == FailureKind::Deadlock {
            let how = match self.trace.steps.first().is_some_and(|start| start.shown.is_some()) {
                true => "`Definition::final_state`",
                false => "`FINAL condition;`",
            };
            writeln!(f, "  if the last state is an intended end, declare it with {how}")?;
        }
        if !self.trace.steps.is_empty() {
            writeln!(f, "\ntrace of {}:", counted(self.trace.len() as u64, "step"))?;
            Display::fmt(&self.trace, f)?;
        }
        Ok(())
    }
}

impl Report {
    fn write_firings(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let width = self.firings.iter().max().map_or(0, |&most| grouped(most).len());
        writeln!(f, "firings:")?;
        for firings in self.firings() {
            let title = title("rule", firings.rule, firings.line);
            writeln!(f, "  {:>width$}  {}", grouped(firings.count), Plain(title))?;
        }
        writeln!(f)
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.firings.is_empty() {
            self.write_firings(f)?;
        }
        if let Some(failure) = &self.failure {
            Display::fmt(failure, f)?;
            writeln!(f)?;
        }
        self.formulas
            .iter()
            .try_for_each(|(name, value)| writeln!(f, "formula {} is {value}", Plain(name)))?;
        self.remarks.iter().try_for_each(|remark| writeln!(f, "note: {}", Plain(remark)))?;
        let label = Styled(YELLOW, "warning").on(f);
        self.warnings.iter().try_for_each(|warning| writeln!(f, "{label}: {}", Plain(warning)))?;
        let colour = match self.verdict() {
            Verdict::Holds => GREEN,
            Verdict::Fails => RED,
            Verdict::Incomplete => YELLOW,
        };
        write!(f, "{}: ", Styled(colour, self.verdict()).on(f))?;
        match (&self.failure, self.incomplete) {
            (Some(failure), _) => {
                write!(f, "{} after ", Plain(title(failure.kind.as_str(), failure.name.as_deref(), 0)))?
            }
            (None, Some(limit)) => write!(f, "{limit} after ")?,
            (None, None) => {}
        }
        if let Some(seed) = self.seed {
            let (steps, seconds) = (counted(self.states, "random step"), self.elapsed.as_secs_f64());
            return write!(f, "{steps}, depth {}, {seconds:.2} s, seed {seed}", self.depth);
        }
        let (states, transitions) =
            (counted(self.states, "state"), counted(self.transitions(), "transition"));
        write!(f, "{states}, {transitions}, depth {}, {:.2} s", self.depth, self.elapsed.as_secs_f64())
    }
}

impl Debug for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}
