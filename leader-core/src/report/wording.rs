//! The phrases that text, pages and warnings share.

pub use leader_interface::numbers::{counted, grouped};

use super::cases::equations;
use super::{Failure, Step, Trace};
use crate::Value;
use crate::description::Description;

/// How to refer to a rule or a property: by its name, or else by its line.
pub fn title(description: &Description, noun: &str, name: Option<&str>, line: u32) -> String {
    match (name, description.locate(line)) {
        (Some(name), _) => format!("{noun} \"{name}\""),
        (None, (_, 0)) => noun.to_owned(),
        (None, (file, line)) if file == description.file => format!("{noun} at line {line}"),
        (None, (file, line)) => format!("{noun} at {file}:{line}"),
    }
}

pub fn late_read(description: &Description, line: u32) -> String {
    let (file, line) = description.locate(line);
    format!(
        "{file}:{line} reads an item that may have left its multiset, and is then undefined: \
         `ruleset item in multiset` binds a copy"
    )
}

/// ` (i = 1, j = 2)`, or nothing.
pub fn arguments(params: &[(String, Value)]) -> String {
    if params.is_empty() { String::new() } else { format!(" ({})", equations(params)) }
}

impl Trace {
    /// What the entry at `index` did, on one line.
    pub(crate) fn heading(&self, index: usize, step: &Step) -> String {
        let title = match index {
            0 => title(&self.description, "start", step.rule.as_deref(), 0),
            _ => title(
                &self.description,
                "rule",
                step.rule.as_deref(),
                self.description.rules[step.origin.rule() as usize].line,
            ),
        };
        let label = step.label.as_ref().map_or(String::new(), |label| format!(": {label}"));
        format!("{title}{}{label}", arguments(&step.params))
    }
}

impl Failure {
    /// What failed, without saying how.
    pub(crate) fn title(&self) -> String {
        title(&self.trace.description, self.kind.as_str(), self.name.as_deref(), 0)
    }

    /// What failed and how, on one line.
    pub(crate) fn headline(&self) -> String {
        format!("{}{}: {}", self.title(), arguments(&self.params), self.message)
    }
}
