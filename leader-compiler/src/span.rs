//! Positions in a model's source.

/// A stretch of a model's source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The position of its file among those of the source. The model's own file is 0.
    pub file: u32,
    /// Where it starts, as a byte offset in the file's text.
    pub start: u32,
    /// Where it ends, exclusive.
    pub end: u32,
    /// The line of its start, from 1.
    pub line: u32,
    /// The column of its start in characters, from 1.
    pub column: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    #[must_use]
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.end), ..self }
    }
}
