//! Fills lines of a limited width. What is too long for one line goes on, indented, on the next.

use crate::Value;
use crate::report::compact::{Parts, compact, parts};

pub const WIDTH: usize = 110;
const INDENT: usize = 2;

#[derive(Default)]
pub struct Lines(pub Vec<String>);

impl Lines {
    pub fn begin(&mut self, indent: usize, text: &str) {
        self.0.push(format!("{:indent$}{text}", ""));
    }

    /// Begins a line with a label and a value.
    pub fn value(&mut self, indent: usize, label: &str, value: &Value) {
        let flat = format!("{label}{}", compact(value));
        match parts(value).filter(|_| !fits(indent, &flat)) {
            None => self.begin(indent, &flat),
            Some(Parts { brackets: [open, close], parts }) => {
                self.begin(indent, &format!("{label}{open}"));
                self.list(indent, &parts, false);
                self.begin(indent, &close.to_string());
            }
        }
    }

    /// Adds labelled values with commas between them, after a line that is indented by `indent`.
    /// They start on that line if `joins` is set.
    pub fn list(&mut self, indent: usize, items: &[(String, &Value)], mut joins: bool) {
        for (position, (label, value)) in items.iter().enumerate() {
            let flat = format!("{label}{}", compact(value));
            if !(joins && self.join(&flat)) {
                self.value(indent + INDENT, label, value);
            }
            joins = fits(indent + INDENT, &flat);
            if let Some(line) = self.0.last_mut().filter(|_| position + 1 < items.len()) {
                line.push(',');
            }
        }
    }

    /// Adds a text that may be broken at any space.
    pub fn words(&mut self, indent: usize, text: &str) {
        for word in text.split(' ') {
            if !self.join(word) {
                self.begin(indent, word);
            }
        }
    }

    /// Adds a space and a text to the last line, if there is room.
    fn join(&mut self, text: &str) -> bool {
        let line = self.0.last_mut().filter(|line| fits(line.chars().count() + 1, text));
        line.map(|line| line.extend([" ", text])).is_some()
    }
}

/// Whether there is room for a text and a comma.
pub fn fits(column: usize, text: &str) -> bool {
    column + text.chars().count() < WIDTH
}
