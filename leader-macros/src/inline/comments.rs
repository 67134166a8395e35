//! Removes `--` comments, which Rust has read as tokens.
//!
//! Rust does not know that such a comment ends with its line. A string or a `/*` that opens in one
//! and runs on would take model text with it in silence, so both are errors.

use proc_macro2::{LineColumn, Span};
use syn::Error;

use super::pieces::Piece;

pub(super) fn remove(pieces: Vec<Piece>) -> syn::Result<Vec<Piece>> {
    let mut texts = Texts::default();
    let mut kept: Vec<Piece> = Vec::new();
    let mut pieces = pieces.into_iter().peekable();
    while let Some(piece) = pieces.next() {
        let Some(second) = pieces.next_if(|next| starts_comment(&piece, next)) else {
            kept.push(piece);
            continue;
        };
        let start = piece.span.start();
        if second.span.start() == start {
            return Err(Error::new(
                piece.span,
                "these tokens have no line numbers, so `--` has no end; use `//`",
            ));
        }
        let mut last = second;
        while let Some(next) = pieces.next_if(|next| next.line == piece.line) {
            last = if next.is_substituted { last } else { next };
        }
        if last.span.end().line > start.line {
            return Err(runs_on(last.span, if last.text.is_empty() { "a `/*`" } else { "a string" }));
        }
        if texts.line(piece.span).is_some_and(|line| leaves_comment_open(line, last.span.end().column)) {
            return Err(runs_on(piece.span, "a `/*`"));
        }
        // What came before must not be glued to what comes after.
        kept.last_mut().into_iter().for_each(|before| before.is_joint = false);
    }
    Ok(kept)
}

/// The body of a `macro_rules!` marks no punctuation as joint, so there the positions decide.
fn starts_comment(first: &Piece, second: &Piece) -> bool {
    let touch = || first.span.end() == second.span.start() && first.span.start() != second.span.start();
    first.text == "-" && second.text == "-" && (first.is_joint || touch())
}

fn runs_on(span: Span, what: &str) -> Error {
    let help = "close it on this line, start the comment with `//`, or keep the model in a file";
    Error::new(
        span,
        format!("{what} opens in this `--` comment and hides the lines after it\n= help: {help}"),
    )
}

/// Whether a block comment is open at the end of a line that has no token from `column` on.
fn leaves_comment_open(line: &str, column: usize) -> bool {
    let mut characters = line.chars().skip(column).peekable();
    let mut open = 0_usize;
    while let Some(character) = characters.next() {
        match (character, characters.peek()) {
            ('/', Some('/')) if open == 0 => return false,
            ('/', Some('*')) => open += 1,
            ('*', Some('/')) if open > 0 => open -= 1,
            _ => continue,
        }
        characters.next();
    }
    open > 0
}

/// The Rust source, where block comments can still be seen: numbered stretches of lines.
#[derive(Default)]
struct Texts(Vec<(usize, Vec<String>)>);

impl Texts {
    /// The line on which a comment starts. It is in the invocation, unless another macro passed it on.
    fn line(&mut self, dashes: Span) -> Option<&str> {
        let start = dashes.start();
        if self.0.is_empty() {
            let call = Span::call_site();
            self.add(call.start(), &call.source_text().unwrap_or_default());
        }
        if self.find(start).is_none() {
            self.add(LineColumn { line: 1, column: 0 }, &std::fs::read_to_string(dashes.local_file()?).ok()?);
        }
        self.find(start)
    }

    fn add(&mut self, start: LineColumn, text: &str) {
        let aligned = " ".repeat(start.column) + text;
        self.0.push((start.line, aligned.lines().map(str::to_owned).collect()));
    }

    fn find(&self, dashes: LineColumn) -> Option<&str> {
        let lines = self.0.iter().filter_map(|(first, lines)| lines.get(dashes.line.checked_sub(*first)?));
        lines.map(String::as_str).find(|line| line.chars().skip(dashes.column).take(2).eq("--".chars()))
    }
}
