//! A model's text, and where it came from.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::limits;
use crate::span::Span;

/// The text of a model, with plain line feeds and no byte-order mark.
#[derive(Clone, Debug)]
pub struct Source {
    path: String,
    text: String,
    first_line: u32,
    oversized: bool,
}

impl Source {
    /// Reads a file, but no further than it takes to see that it passes [`limits::SOURCE_BYTES`].
    pub fn read(path: impl AsRef<Path>) -> io::Result<Source> {
        let mut bytes = Vec::new();
        File::open(&path)?.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(Source::from_bytes(path.as_ref().to_string_lossy(), &bytes))
    }

    /// Takes a model as it was saved, and the path that messages show. Bytes that are not UTF-8
    /// become replacement characters, which do no harm in a comment.
    pub fn from_bytes(path: impl Into<String>, bytes: &[u8]) -> Source {
        let oversized = bytes.len() > limits::SOURCE_BYTES;
        let text = String::from_utf8_lossy(if oversized { &[] } else { bytes });
        // Among line feeds, a lone carriage return is just one of the bytes that a comment may hold.
        let line_end = if text.contains('\n') { "\r\n" } else { "\r" };
        let text = text.trim_start_matches('\u{feff}').replace(line_end, "\n");
        Source { path: path.into(), text, first_line: 1, oversized }
    }

    /// Has messages show another path.
    #[must_use]
    pub fn shown_as(self, path: String) -> Source {
        Source { path, ..self }
    }

    /// Numbers the lines from `line`, for a model that is part of a larger file.
    #[must_use]
    pub fn starting_at_line(self, line: u32) -> Source {
        Source { first_line: line, ..self }
    }

    /// The path that messages show.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of a span.
    pub fn excerpt(&self, span: Span) -> &str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    /// A span's text on one line, and cut if it is long, for a message.
    pub(crate) fn quote(&self, span: Span) -> String {
        let text = self.excerpt(span).split_whitespace().collect::<Vec<_>>().join(" ");
        match text.char_indices().nth(100) {
            Some((cut, _)) => format!("{} ...", &text[..cut]),
            None => text,
        }
    }

    pub(crate) fn first_line(&self) -> u32 {
        self.first_line
    }

    pub(crate) fn is_oversized(&self) -> bool {
        self.oversized
    }
}
