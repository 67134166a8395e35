//! Removes `--` comments, which Rust has read as tokens.
//!
//! Rust does not know that such a comment ends with its line. A string or a `/*` that opens in one
//! and runs on would take model text with it in silence, so both are errors.

use std::collections::HashMap;
use std::fs;

use proc_macro2::{LineColumn, Span};
use syn::Error;

use super::pieces::Piece;

pub(super) fn remove(pieces: Vec<Piece>) -> syn::Result<Vec<Piece>> {
    let mut files = Files::default();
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
        if pieces.peek().is_some_and(|next| next.text == ";" && next.span.start() == second.span.end())
            && let Some(place) = place_at_start_of_statement(&kept)
        {
            let help = format!("= help: write `{place} := {place} - 1`");
            return Err(Error::new(
                piece.span,
                format!("`--` starts a comment, and does not subtract\n{help}"),
            ));
        }
        let (mut last, mut words) = (second, String::new());
        while let Some(next) = pieces.next_if(|next| next.line == piece.line) {
            words.extend(next.text.split_whitespace());
            last = if next.is_substituted { last } else { next };
        }
        if last.span.end().line > start.line {
            return Err(runs_on(last.span, if last.text.is_empty() { "a `/*`" } else { "a string" }));
        }
        if files.leave_comment_open(piece.span, last.span, &words) {
            return Err(runs_on(piece.span, "a `/*`"));
        }
        // What came before must not be glued to what comes after.
        kept.last_mut().into_iter().for_each(|before| before.is_joint = false);
    }
    Ok(kept)
}

/// The body of a `macro_rules!` marks no punctuation as joint, so there the positions decide.
pub(super) fn starts_comment(first: &Piece, second: &Piece) -> bool {
    let touch = || first.span.end() == second.span.start() && first.span.start() != second.span.start();
    first.text == "-" && second.text == "-" && (first.is_joint || touch())
}

/// The text of the last pieces, if they are a variable or a part of one and a statement can start there.
fn place_at_start_of_statement(pieces: &[Piece]) -> Option<String> {
    let mut depth = 0;
    let before = pieces.iter().rposition(|piece| {
        depth += i32::from(piece.text == "]") - i32::from(piece.text == "[");
        let is_opener =
            ["begin", "then", "else", "do", "startstate"].contains(&&*piece.text.to_ascii_lowercase());
        let is_part = piece.text.chars().all(|it| it.is_alphanumeric() || "_.[".contains(it));
        depth == 0 && (is_opener || !is_part)
    })?;
    let (opener, place) = (&pieces[before].text, &pieces[before + 1..]);
    let ends_guard = opener == ">" && before > 0 && pieces[before - 1].text == "=";
    let starts_statement =
        opener == ";" || ends_guard || opener.starts_with(|it: char| it.is_alphabetic() || it == '"');
    let is_place = place.len() == 1 || place.get(1).is_some_and(|it| it.text == "." || it.text == "[");
    (starts_statement && is_place && !place[0].text.eq_ignore_ascii_case("end"))
        .then(|| place.iter().map(|piece| &*piece.text).collect())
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

/// The files in which comments stand, where block comments can still be seen.
#[derive(Default)]
struct Files(HashMap<String, Vec<String>>);

impl Files {
    /// Whether a block comment opens between a `--` comment's last token and the end of its line.
    fn leave_comment_open(&mut self, dashes: Span, last: Span, words: &str) -> bool {
        let lines = self.0.entry(dashes.file()).or_insert_with_key(|shown| {
            let text = fs::read_to_string(dashes.local_file().unwrap_or_else(|| shown.into()));
            text.unwrap_or_default().trim_start_matches('\u{feff}').lines().map(str::to_owned).collect()
        });
        let LineColumn { line, column } = dashes.start();
        let line = line.checked_sub(1).and_then(|line| lines.get(line));
        match line.filter(|line| line.chars().skip(column).take(2).eq("--".chars())) {
            Some(line) => leaves_comment_open(line, last.end().column),
            // In an example in documentation, positions are not the file's, so the words find the line.
            None => lines.iter().filter_map(|line| line.split_once("--")).any(|(_, comment)| {
                let comment = String::from_iter(comment.split_whitespace());
                comment
                    .strip_prefix(words)
                    .is_some_and(|rest| rest.starts_with("/*") && leaves_comment_open(rest, 0))
            }),
        }
    }
}
