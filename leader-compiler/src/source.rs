//! A model's text, and where it came from.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::limits;
use crate::span::Span;

/// The text of a model: its own file, and those that [`Source::with_includes`] has read.
#[derive(Clone, Debug)]
pub struct Source {
    /// A span's `file` is a position here. The first is the model's own.
    pub(crate) files: Vec<File>,
}

/// One file of a model, with plain line feeds and no byte-order mark.
#[derive(Clone, Debug)]
pub struct File {
    /// The path that messages show.
    pub path: String,
    /// The path by which it was read, if it was.
    pub location: Option<PathBuf>,
    /// Its text.
    pub text: String,
    pub(crate) first_line: u32,
    pub(crate) oversized: bool,
    /// For each path after an `include` in it, the position of that file, or why it cannot be read.
    pub(crate) includes: BTreeMap<String, Result<u32, String>>,
}

impl File {
    /// All that the compiler sees of the file, for the key of a cache.
    pub fn identity(&self) -> String {
        format!("{:?}\n{}", (&self.path, self.first_line, self.oversized, &self.includes), self.text)
    }

    /// Reads no further than it takes to see that the file passes [`limits::SOURCE_BYTES`].
    pub(crate) fn read(location: &Path) -> io::Result<File> {
        let mut bytes = Vec::new();
        std::fs::File::open(location)?.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(File {
            location: Some(location.to_owned()),
            ..File::new(location.to_string_lossy().into(), &bytes)
        })
    }

    fn new(path: String, bytes: &[u8]) -> File {
        let oversized = bytes.len() > limits::SOURCE_BYTES;
        let text = String::from_utf8_lossy(if oversized { &[] } else { bytes });
        // Among line feeds, a lone carriage return is just one of the bytes that a comment may hold.
        let line_end = if text.contains('\n') { "\r\n" } else { "\r" };
        let text = text.trim_start_matches('\u{feff}').replace(line_end, "\n");
        File { path, location: None, text, first_line: 1, oversized, includes: BTreeMap::new() }
    }
}

impl Source {
    /// Reads a model's own file.
    pub fn read(path: impl AsRef<Path>) -> io::Result<Source> {
        Ok(Source { files: vec![File::read(path.as_ref())?] })
    }

    /// Takes a model as it was saved, and the path that messages show. Bytes that are not UTF-8
    /// become replacement characters, which do no harm in a comment.
    pub fn from_bytes(path: impl Into<String>, bytes: &[u8]) -> Source {
        Source { files: vec![File::new(path.into(), bytes)] }
    }

    /// Has messages show another path.
    #[must_use]
    pub fn shown_as(mut self, path: String) -> Source {
        self.files[0].path = path;
        self
    }

    /// Numbers the lines from `line`, for a model that is part of a larger file.
    #[must_use]
    pub fn starting_at_line(mut self, line: u32) -> Source {
        self.files[0].first_line = line;
        self
    }

    /// The model's own file, and then those that it includes.
    pub fn files(&self) -> &[File] {
        &self.files
    }

    /// The file that a span is in.
    pub fn file_of(&self, span: Span) -> &File {
        &self.files[span.file as usize]
    }

    /// The text of a span.
    pub fn excerpt(&self, span: Span) -> &str {
        self.file_of(span).text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    /// A span's text on one line, and cut if it is long, for a message.
    pub(crate) fn quote(&self, span: Span) -> String {
        let text = self.excerpt(span).split_whitespace().collect::<Vec<_>>().join(" ");
        match text.char_indices().nth(100) {
            Some((cut, _)) => format!("{} ...", &text[..cut]),
            None => text,
        }
    }

    pub(crate) fn is_oversized(&self) -> bool {
        self.files.iter().any(|file| file.oversized)
            || self.files.iter().map(|file| file.text.len()).sum::<usize>() > limits::SOURCE_BYTES
    }
}
