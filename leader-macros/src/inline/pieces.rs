//! Flattens token trees, since a `--` comment may hold one bracket of a pair.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};

/// A token, or one bracket of a group.
#[derive(Clone)]
pub(super) struct Piece {
    /// Empty for a documentation comment.
    pub text: String,
    pub span: Span,
    /// Whether it is punctuation that the next piece continues.
    pub is_joint: bool,
    /// Whether an outer macro put it here in the place of a fragment such as `$size`.
    pub is_substituted: bool,
    /// The line on which it stands in the model: that of the fragment, if it was substituted.
    pub line: usize,
}

impl Piece {
    fn new(text: &str, span: Span, fragment: Option<usize>) -> Piece {
        let line = fragment.unwrap_or_else(|| span.start().line);
        Piece { text: text.to_owned(), span, is_joint: false, is_substituted: fragment.is_some(), line }
    }

    /// Text that the user did not write.
    pub fn added(text: &str) -> Piece {
        Piece::new(text, Span::call_site(), Some(0))
    }
}

pub(super) fn flatten(tokens: TokenStream) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    // Each open group's remaining tokens, its closing bracket, and the line of the fragment it is in.
    let mut open = vec![(tokens.into_iter(), None, None)];
    while let Some((tokens, closer, fragment)) = open.last_mut() {
        let fragment = *fragment;
        let piece = |text: &str, span| Piece::new(text, span, fragment);
        match tokens.next() {
            Some(TokenTree::Group(group)) if is_documentation(&group, &pieces) => {
                pieces.pop_if(|last| last.text == "!");
                pieces.pop();
                pieces.push(piece("", group.span()));
            }
            Some(TokenTree::Group(group)) => {
                let (left, right) = brackets(&group);
                let is_fragment = group.delimiter() == Delimiter::None;
                let fragment = fragment.or(is_fragment.then(|| group.span_open().start().line));
                pieces.push(Piece::new(left, group.span_open(), fragment));
                let closer = Piece::new(right, group.span_close(), fragment);
                open.push((group.stream().into_iter(), Some(closer), fragment));
            }
            Some(TokenTree::Punct(punct)) => {
                let is_joint = punct.spacing() == Spacing::Joint;
                pieces.push(Piece { is_joint, ..piece(&punct.to_string(), punct.span()) });
            }
            Some(token) => pieces.push(piece(&token.to_string(), token.span())),
            None => {
                pieces.extend(closer.take());
                open.pop();
            }
        }
    }
    pieces
}

/// Rust hands over `/// text` as `#[doc = "text"]`, and `//! text` as `#![doc = "text"]`.
fn is_documentation(group: &Group, before: &[Piece]) -> bool {
    before.iter().rev().take(2).find(|piece| piece.text != "!").is_some_and(|piece| piece.text == "#")
        && matches!(group.stream().into_iter().next(), Some(TokenTree::Ident(word)) if word == "doc")
}

fn brackets(group: &Group) -> (&'static str, &'static str) {
    match group.delimiter() {
        Delimiter::Bracket => ("[", "]"),
        Delimiter::Brace => ("{", "}"),
        // A substituted name, number or string stands as it is, and an expression stays one operand.
        Delimiter::None if group.stream().into_iter().nth(1).is_none() => ("", ""),
        Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
    }
}
