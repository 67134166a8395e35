//! Lays Rust tokens out as Murphi text again, each at its own line and column.

mod comments;
mod guess;
mod pieces;

use leader_compiler::span::Span as TextSpan;
use leader_compiler::{Override, Source, analyze};
use proc_macro2::{Ident, LineColumn, Span, TokenStream};
use quote::quote;

use self::pieces::Piece;
use crate::manifest;

/// The text of an inline model, and the token behind each part of it.
pub(crate) struct Inline {
    text: String,
    first_line: usize,
    /// Where each token starts in the text.
    tokens: Vec<(usize, Span)>,
}

impl Inline {
    pub(crate) fn new(tokens: TokenStream) -> syn::Result<Inline> {
        Ok(Inline::lay_out(&Vec::from_iter(&comments::remove(pieces::flatten(tokens))?)))
    }

    /// For an editor, which gives no token a position. The ends of `--` comments are guessed.
    pub(crate) fn guessed(tokens: TokenStream, overrides: &[Override]) -> Inline {
        let mistakes = |pieces: &[&Piece]| {
            let inline = Inline::lay_out(pieces);
            let found = analyze(&inline.source(String::new()), overrides).err().unwrap_or_default();
            let token = |span: Option<TextSpan>| inline.token_at(span.filter(|span| span.file == 0)?.start);
            found.iter().map(|mistake| token(mistake.span).unwrap_or(pieces.len())).collect()
        };
        Inline::lay_out(&Vec::from_iter(&guess::code(pieces::flatten(tokens), mistakes)))
    }

    fn lay_out(pieces: &[&Piece]) -> Inline {
        let first_line = pieces.first().map_or(1, |piece| piece.span.start().line);
        let mut inline = Inline { text: String::new(), first_line, tokens: Vec::new() };
        let mut cursor = LineColumn { line: first_line, column: 0 };
        let mut previous: Option<&Piece> = None;
        for piece in pieces {
            inline.text.push_str(&gap(previous, cursor, piece));
            inline.tokens.push((inline.text.len(), piece.span));
            inline.text.push_str(&piece.text);
            // A token that a macro put in can come from any line, and must not move the ones after it.
            cursor = if piece.is_substituted { cursor } else { cursor.max(piece.span.end()) };
            previous = Some(piece);
        }
        inline
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn source(&self, path: String) -> Source {
        Source::from_bytes(path, self.text.as_bytes())
            .starting_at_line(self.first_line as u32)
            .with_includes(&manifest::folder())
    }

    /// Two tokens with the places of the first and the last token of some text.
    pub(crate) fn tokens(&self, span: TextSpan) -> Option<TokenStream> {
        let at = |offset| Some(Ident::new("_", self.tokens[self.token_at(offset)?].1));
        let (first, last) = (at(span.start)?, at(span.start.max(span.end.saturating_sub(1)))?);
        Some(quote!(#first #last))
    }

    fn token_at(&self, offset: u32) -> Option<usize> {
        self.tokens.partition_point(|&(start, _)| start <= offset as usize).checked_sub(1)
    }
}

/// The white space that leads from the cursor to a piece.
fn gap(previous: Option<&Piece>, cursor: LineColumn, piece: &Piece) -> String {
    let start = piece.span.start();
    match previous {
        Some(previous) if previous.is_joint && !piece.is_substituted => String::new(),
        Some(previous) if previous.span.end() == start && previous.span.start() != start => String::new(),
        // `quote!` gives all tokens one position, and splits the operators that Rust lacks.
        Some(previous)
            if previous.span.start() == start
                && matches!((&*previous.text, &*piece.text), (":", "=") | ("=", ">")) =>
        {
            String::new()
        }
        _ if piece.is_substituted || start <= cursor => " ".to_owned(),
        _ if start.line > cursor.line => "\n".repeat(start.line - cursor.line) + &" ".repeat(start.column),
        _ => " ".repeat(start.column - cursor.column),
    }
}
