//! Lays diagnostics out as rustc does.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Diagnostics};
use crate::source::{File, Source};
use crate::span::Span;

/// Whether text may hold escape codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Characters alone.
    Plain,
    /// Colours for a terminal.
    Ansi,
}

/// A span to underline: the mistake itself, or a place with a label.
type Mark<'a> = (Span, Option<&'a str>);

impl Diagnostics {
    /// Every mistake with its source lines, and an empty line between two.
    pub fn render(&self, source: &Source, style: Style) -> String {
        let mut parts: Vec<_> =
            self.iter().map(|it| it.render_as(Level::ERROR, source, style) + "\n").collect();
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
        self.render_as(Level::ERROR.no_name(), source, style)
    }

    fn render_as(&self, level: Level, source: &Source, style: Style) -> String {
        let mut group = Group::with_title(level.primary_title(printable(&self.message)));
        if self.span.is_none() {
            group = group.element(Origin::path(printable(&source.files[0].path)));
        }
        let labels = self.labels.iter().map(|label| (label.span, Some(label.text.as_str())));
        let mut marks: Vec<Mark> = self.span.map(|span| (span, None)).into_iter().chain(labels).collect();
        marks.sort_by_key(|(span, _)| (Some(span.file) != self.span.map(|own| own.file), span.file));
        for marks in marks.chunk_by(|left, right| left.0.file == right.0.file) {
            group = group.element(snippet(source.file_of(marks[0].0), marks));
        }
        group = group.elements(self.notes.iter().map(|note| Level::HELP.message(printable(note))));
        if style == Style::Ansi { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

/// The lines of a file from its first mark to its last. Only the first line of a span is underlined.
fn snippet<'a>(file: &'a File, marks: &[Mark]) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let (text, spans) = (&file.text, marks.iter().map(|&(span, _)| span));
    let line_end =
        |span: Span| span.start as usize + text[span.start as usize..].split('\n').next().map_or(0, str::len);
    let (first, last) = (spans.clone().min().unwrap_or_default(), spans.max().unwrap_or_default());
    let start = text[..first.start as usize].rfind('\n').map_or(0, |end| end + 1);
    let annotate = |&(span, label): &Mark| {
        let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
        let range = span.start as usize - start..line_end(span).min(span.end as usize) - start;
        kind.span(range).label(label.map(printable))
    };
    // The library replaces the other control characters. These stand-ins have as many bytes, so no span moves.
    let lines =
        text[start..line_end(last)].replace('\r', " ").replace(|c| ('\u{80}'..='\u{9f}').contains(&c), "¿");
    let lines = Snippet::source(lines).line_start(first.line as usize);
    lines.path(printable(&file.path)).annotations(marks.iter().map(annotate))
}

/// Text that cannot steer a terminal or turn a line around.
fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => shown.extend(character.escape_unicode()),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}
