//! Looks at tokens and takes them.

use super::Parser;
use crate::ast::Name;
use crate::diagnostic::Outcome;
use crate::lexer::{Lexeme, Token, literal};
use crate::span::Span;

impl<'s> Parser<'s> {
    fn lexeme(&self, ahead: usize) -> Lexeme {
        self.lexemes[(self.position + ahead).min(self.lexemes.len() - 1)]
    }

    pub(super) fn token(&self) -> Token {
        self.peek(0)
    }

    pub(super) fn peek(&self, ahead: usize) -> Token {
        self.lexeme(ahead).token
    }

    pub(super) fn span(&self) -> Span {
        self.lexeme(0).span
    }

    pub(super) fn text(&self) -> &'s str {
        self.source.excerpt(self.span())
    }

    /// From `start` to the end of the last token taken.
    pub(super) fn since(&self, start: Span) -> Span {
        start.to(self.lexemes[self.position.saturating_sub(1)].span)
    }

    pub(super) fn at(&self, token: Token) -> bool {
        self.token() == token
    }

    pub(super) fn bump(&mut self) -> Span {
        let span = self.span();
        self.position += usize::from(!self.at(Token::EndOfFile));
        span
    }

    pub(super) fn eat(&mut self, token: Token) -> bool {
        let found = self.at(token);
        if found {
            self.bump();
        }
        found
    }

    pub(super) fn expect(&mut self, token: Token) -> Outcome<Span> {
        if self.at(token) { Ok(self.bump()) } else { Err(self.expected(&token.describe())) }
    }

    pub(super) fn skip_semicolons(&mut self) {
        while self.eat(Token::Semicolon) {}
    }

    pub(super) fn name(&mut self) -> Outcome<Name> {
        Ok(Name { text: self.text().to_owned(), span: self.expect(Token::Name)? })
    }

    /// Takes a string, if one is next, and gives what stands between its quotes.
    pub(super) fn string(&mut self) -> Option<String> {
        let text = self.text();
        self.eat(Token::Text).then(|| literal::unquote(text).to_owned())
    }
}
