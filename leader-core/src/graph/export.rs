//! The graph in the formats of other tools.

use std::io::{self, BufWriter, Write};

use super::StateGraph;

impl StateGraph {
    /// Writes the Aldebaran format (`.aut`), which mCRL2 and CADP read.
    ///
    /// The format has one initial state. Unless the model has too, state 0 is an added one, with a
    /// step labelled `start` to each start state, and every other number is 1 higher. The format
    /// also has no escapes, and only ASCII: in a label, a quote, a backslash and each byte that is
    /// not printable ASCII are written as `\xNN`.
    pub fn write_aut(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        let labels: Vec<String> = self.labels().iter().map(|label| aut_text(label)).collect();
        let added = u32::from(self.starts().len() != 1);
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

fn aut_text(label: &str) -> String {
    let piece = |byte: u8| match byte {
        b' '..=b'~' if !matches!(byte, b'"' | b'\\') => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    };
    label.bytes().map(piece).collect()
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
