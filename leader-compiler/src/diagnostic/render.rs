//! Lays diagnostics out as rustc does.

use super::{Diagnostic, Diagnostics};
use crate::source::Source;
use crate::span::Span;

/// The most characters of a line that are shown before a span, and from its start.
const MARGINS: (usize, usize) = (80, 120);

const RED: &str = "1;31";
const BLUE: &str = "1;34";
const BOLD: &str = "1";

/// Whether text may hold escape codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Characters alone.
    Plain,
    /// Colours for a terminal.
    Ansi,
}

impl Style {
    fn paint(self, code: &str, text: &str) -> String {
        match self {
            Style::Plain => text.to_owned(),
            Style::Ansi => format!("\x1b[{code}m{text}\x1b[0m"),
        }
    }
}

impl Diagnostics {
    /// Every mistake with its source lines, and an empty line between two.
    pub fn render(&self, source: &Source, style: Style) -> String {
        let heading = style.paint(RED, "error");
        let render = |diagnostic: &Diagnostic| format!("{heading}: {}\n", diagnostic.render(source, style));
        let mut parts: Vec<String> = self.iter().map(render).collect();
        if self.is_full() {
            parts.push(format!("stopped after {} errors\n", parts.len()));
        }
        parts.join("\n")
    }
}

impl Diagnostic {
    /// The message, the labels and the notes, for where something else shows the source.
    pub fn summary(&self) -> String {
        let labels =
            self.labels.iter().map(|label| format!("= note: line {}: {}", label.span.line, label.text));
        let notes = self.notes.iter().map(|note| format!("= help: {note}"));
        let lines = std::iter::once(self.message.clone()).chain(labels).chain(notes);
        lines.map(|line| printable(&line)).collect::<Vec<_>>().join("\n")
    }

    /// The message, the path and position, the source lines and the notes.
    pub fn render(&self, source: &Source, style: Style) -> String {
        let mut marks: Vec<Mark> = self.span.iter().map(|&span| Mark { span, label: None }).collect();
        marks.extend(self.labels.iter().map(|label| Mark { span: label.span, label: Some(&label.text) }));
        marks.sort_by_key(|mark| mark.span.start);
        let width = marks.last().map_or(1, |mark| mark.span.line.to_string().len());
        let margin = |left: &str, sign: &str| style.paint(BLUE, &format!("{left:>width$}{sign}"));

        let position = self.span.map(|span| format!(":{}:{}", span.line, span.column)).unwrap_or_default();
        let mut lines = vec![style.paint(BOLD, &printable(&self.message))];
        lines.push(format!("{} {}{position}", margin("", "-->"), printable(source.path())));
        let mut shown: Option<(u32, String)> = None;
        for mark in marks {
            let (text, underline) = mark.draw(source, style);
            let line = (mark.span.line, text);
            match &shown {
                None => lines.push(margin("", " |")),
                Some((number, _)) if number + 1 < line.0 => lines.push(style.paint(BLUE, "...")),
                Some(_) => {}
            }
            if shown.as_ref() != Some(&line) {
                lines.push(format!("{} {}", margin(&line.0.to_string(), " |"), line.1));
            }
            lines.push(format!("{} {underline}", margin("", " |")));
            shown = Some(line);
        }
        lines.extend(self.notes.iter().map(|note| format!("{} help: {}", margin("", " ="), printable(note))));
        lines.join("\n")
    }
}

/// A span to underline: the mistake itself, or a place with a label.
struct Mark<'a> {
    span: Span,
    label: Option<&'a str>,
}

impl Mark<'_> {
    /// The line on which the span starts, and the line to print under it.
    fn draw(&self, source: &Source, style: Style) -> (String, String) {
        let (head, tail) = source.text().split_at_checked(self.span.start as usize).unwrap_or_default();
        let head = head.rsplit('\n').next().unwrap_or_default();
        let tail = tail.split('\n').next().unwrap_or_default();
        let (head, before) = match head.char_indices().nth_back(MARGINS.0) {
            Some((cut, _)) => (&head[cut..], "..."),
            None => (head, ""),
        };
        let (tail, after) = match tail.char_indices().nth(MARGINS.1) {
            Some((cut, _)) => (&tail[..cut], "..."),
            None => (tail, ""),
        };
        let marked = tail.get(..(self.span.end - self.span.start) as usize).unwrap_or(tail);
        let lead = format!("{before}{}", printable(head));
        let length = printable(marked).chars().count().max(1);
        let underline = match self.label {
            None => style.paint(RED, &"^".repeat(length)),
            Some(label) => style.paint(BLUE, &format!("{} {}", "-".repeat(length), printable(label))),
        };
        let indent = " ".repeat(lead.chars().count());
        (format!("{lead}{}{after}", printable(tail)).trim_end().to_owned(), indent + &underline)
    }
}

/// Text that cannot steer a terminal or turn a line around.
fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            '\t' => shown.push_str("    "),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => shown.extend(character.escape_unicode()),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}
