//! The graph in the formats of other tools.

use std::io::{self, BufWriter, Write};

use super::StateGraph;

impl StateGraph {
    /// Writes the Aldebaran format (`.aut`), which mCRL2 and CADP read.
    ///
    /// The format has one initial state. Unless the model has too, state 0 is an added one, with a
    /// step labelled `start` to each start state, and every other number is 1 higher. The format
    /// also has no escapes, and only ASCII: in a label, each byte that a reader would refuse or take
    /// for something else is written as `\xNN`.
    pub fn write_aut(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        let added = u32::from(self.starts().len() != 1);
        // mCRL2 hides `tau`, and CADP hides `i`.
        let reserved: &[&str] = if added == 1 { &["tau", "i", "start"] } else { &["tau", "i"] };
        let text = |(number, label): (u32, &String)| {
            aut_text(label, if self.internal == Some(number) { &[] } else { reserved })
        };
        let labels: Vec<String> = (0..).zip(self.labels()).map(text).collect();
        let entries = if added == 1 { self.starts() } else { 0..0 };
        writeln!(out, "des (0,{},{})", self.transitions() + entries.len(), self.states().end + added)?;
        for start in entries {
            writeln!(out, "(0,\"start\",{})", start + 1)?;
        }
        for state in self.states() {
            for edge in self.edges(state) {
                writeln!(
                    out,
                    "({},\"{}\",{})",
                    state + added,
                    labels[edge.label as usize],
                    edge.target + added
                )?;
            }
        }
        out.flush()
    }

    /// Writes the DOT format (`.dot`), which Graphviz draws. A start state has a double border.
    pub fn write_dot(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        let labels: Vec<String> = self.labels().iter().map(|label| dot_text(label)).collect();
        writeln!(out, "digraph states {{\n  node [shape=box, style=rounded];")?;
        for start in self.starts() {
            writeln!(out, "  {start} [peripheries=2];")?;
        }
        for state in self.states() {
            if let Some(variables) = self.variables(state) {
                let lines = variables.changes(None).into_iter().map(|leaf| match leaf.path.as_str() {
                    "" => dot_text(&leaf.value.to_string()) + "\\l",
                    path => dot_text(&format!("{path} = {}", leaf.value)) + "\\l",
                });
                writeln!(out, "  {state} [label=\"{}\"];", String::from_iter(lines))?;
            }
            for edge in self.edges(state) {
                writeln!(out, "  {state} -> {} [label=\"{}\"];", edge.target, labels[edge.label as usize])?;
            }
        }
        writeln!(out, "}}")?;
        out.flush()
    }
}

/// A label that mCRL2 takes as it is, and that no other label comes out as. `reserved` are those
/// that mean something else in the file.
fn aut_text(label: &str, reserved: &[&str]) -> String {
    if label.is_empty() {
        return "\\empty".to_owned();
    }
    let mut depths = label.bytes().scan(0, |depth: &mut isize, byte| {
        *depth += isize::from(byte == b'(') - isize::from(byte == b')');
        Some(*depth)
    });
    let is_balanced = depths.clone().last() == Some(0) && depths.all(|depth| depth >= 0);
    let piece = |(position, byte): (usize, u8)| {
        let is_plain = match byte {
            _ if position == 0 && reserved.contains(&label) => false,
            b'(' | b')' => is_balanced,
            b'"' | b'\\' | b'|' => false,
            _ => (b' '..=b'~').contains(&byte),
        };
        if is_plain { char::from(byte).to_string() } else { format!("\\x{byte:02x}") }
    };
    label.bytes().enumerate().map(piece).collect()
}

/// Graphviz expands both backslash sequences and HTML entities in a quoted label.
fn dot_text(text: &str) -> String {
    let piece = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        '&' => "&amp;".to_owned(),
        '\n' => "\\n".to_owned(),
        _ if character.is_control() => format!("\\{}", character.escape_default()),
        _ => character.to_string(),
    };
    text.chars().map(piece).collect()
}
