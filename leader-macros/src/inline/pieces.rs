//! Flattens token trees, since a `--` comment may hold one bracket of a pair.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};

/// A token, or one bracket of a group.
pub(super) struct Piece {
    /// Empty for a documentation comment.
    pub text: String,
    pub span: Span,
    /// Whether it is punctuation that the next piece continues.
    pub is_joint: bool,
    /// Whether an outer macro put it here in the place of a fragment such as `$size`.
    pub is_substituted: bool,
}

pub(super) fn flatten(tokens: TokenStream) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    // Each open group's remaining tokens, its closing bracket, and whether it was substituted.
    let mut open = vec![(tokens.into_iter(), None, false)];
    while let Some((tokens, closer, is_substituted)) = open.last_mut() {
        let is_substituted = *is_substituted;
        let piece = |text: &str, span| Piece { text: text.to_owned(), span, is_joint: false, is_substituted };
        match tokens.next() {
            Some(TokenTree::Group(group)) if is_documentation(&group, &pieces) => {
                pieces.pop_if(|last| last.text == "!");
                pieces.pop();
                pieces.push(piece("", group.span()));
            }
            Some(TokenTree::Group(group)) => {
                let (left, right) = brackets(&group);
                let is_substituted = is_substituted || group.delimiter() == Delimiter::None;
                pieces.push(Piece { is_substituted, ..piece(left, group.span_open()) });
                let closer = Piece { is_substituted, ..piece(right, group.span_close()) };
                open.push((group.stream().into_iter(), Some(closer), is_substituted));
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
