//! Splits a model's text into tokens.

pub(crate) mod literal;
mod token;

use std::collections::HashSet;

pub(crate) use token::{KEYWORDS, Lexeme, Token};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{File, Source};
use crate::span::Span;

/// The tokens of a text, and the mistakes in it.
#[derive(Default)]
pub(crate) struct Lexed {
    /// The last is [`Token::EndOfFile`].
    pub lexemes: Vec<Lexeme>,
    pub diagnostics: Diagnostics,
    /// Whether a mistake hides the rest of the text.
    pub cut_short: bool,
}

pub(crate) fn lex(source: &Source, file: u32) -> Lexed {
    let first = Lexer::new(source, file, true).run();
    // A lost quote pairs every later one wrongly. The string to blame is the one that leaves its line.
    if first.lost_quote { Lexer::new(source, file, false).run().lexed } else { first.lexed }
}

struct Lexer<'s> {
    text: &'s str,
    /// An empty span at the next character.
    here: Span,
    strings_span_lines: bool,
    lost_quote: bool,
    /// What has been complained of already, so that its every use is not.
    strange: HashSet<&'s str>,
    lexed: Lexed,
}

impl<'s> Lexer<'s> {
    fn new(source: &'s Source, file: u32, strings_span_lines: bool) -> Self {
        let File { text, first_line, .. } = &source.files[file as usize];
        Lexer {
            text,
            here: Span { file, line: *first_line, column: 1, ..Span::default() },
            strings_span_lines,
            lost_quote: false,
            strange: HashSet::new(),
            lexed: Lexed::default(),
        }
    }

    fn run(mut self) -> Self {
        let mut end = self.here;
        while let Some(first) = self.rest().chars().next() {
            if let Some(lexeme) = self.lexeme(first) {
                self.lexed.lexemes.push(lexeme);
                end = self.here;
            }
        }
        self.lexed.lexemes.push(Lexeme { token: Token::EndOfFile, span: end });
        self
    }

    fn rest(&self) -> &'s str {
        &self.text[self.here.start as usize..]
    }

    /// The length of the longest start of the rest whose characters all pass a test.
    fn length_while(&self, test: impl Fn(char) -> bool) -> usize {
        self.rest().find(|character| !test(character)).unwrap_or(self.rest().len())
    }

    fn advance(&mut self, length: usize) -> Span {
        let span = Span { end: self.here.start + length as u32, ..self.here };
        for character in self.rest()[..length].chars() {
            self.here.column += 1;
            if character == '\n' {
                (self.here.line, self.here.column) = (self.here.line + 1, 1);
            }
        }
        (self.here.start, self.here.end) = (span.end, span.end);
        span
    }

    fn take(&mut self, token: Token, length: usize) -> Lexeme {
        Lexeme { token, span: self.advance(length) }
    }

    fn skip(&mut self, length: usize) -> Option<Lexeme> {
        self.advance(length);
        None
    }

    /// Reports a mistake in the next `length` bytes.
    fn complain(&mut self, length: usize, diagnostic: Diagnostic) {
        let span = Span { end: self.here.start + length as u32, ..self.here };
        self.lexed.diagnostics.report(Diagnostic { span: Some(span), ..diagnostic });
    }

    fn give_up(&mut self, length: usize, diagnostic: Diagnostic) -> Option<Lexeme> {
        self.complain(length, diagnostic);
        self.lexed.cut_short = true;
        Some(self.take(Token::Invalid, self.rest().len()))
    }

    /// Reads a token, or skips white space or a comment.
    fn lexeme(&mut self, first: char) -> Option<Lexeme> {
        let rest = self.rest();
        match first {
            ' ' | '\t'..='\r' => self.skip(1),
            _ if rest.starts_with("--") || rest.starts_with("//") => {
                self.skip(self.length_while(|c| c != '\n'))
            }
            _ if rest.starts_with("/*") => match rest[2..].find("*/") {
                Some(inside) => self.skip(inside + 4),
                None => self.give_up(2, Diagnostic::new("this comment is never closed with `*/`")),
            },
            '=' if rest.starts_with("=>") => {
                self.complain(
                    2,
                    Diagnostic::new("`=>` is not an operator")
                        .note("`==>` ends a guard, `->` is implication, and `>=` compares"),
                );
                Some(self.take(Token::Invalid, 2))
            }
            '0'..='9' => Some(self.number()),
            '"' | '“' => Some(self.string(first)),
            _ if first.is_alphabetic() || first == '_' => self.word(),
            _ => match token::SYMBOLS.iter().find(|(symbol, _)| rest.starts_with(symbol)) {
                Some(&(symbol, token)) => Some(self.take(token, symbol.len())),
                None => self.stranger(first),
            },
        }
    }

    fn word(&mut self) -> Option<Lexeme> {
        let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
        let (word, after) = self.rest().split_at(self.length_while(is_in_word));
        if let Some(path) = after.strip_prefix("::").filter(|path| path.starts_with(char::is_alphabetic)) {
            let name = path.split(|character| !is_in_word(character)).next().unwrap_or_default();
            if !path[name.len()..].starts_with("::") {
                let note = format!("write `{name}` alone; an enum's members are names in their own right");
                self.complain(word.len() + 2, Diagnostic::new("a model has no `::` paths").note(note));
            }
            return self.skip(word.len() + 2);
        }
        if !word.is_ascii() && self.strange.insert(word) {
            let message = format!("`{word}` is not a valid name");
            self.complain(
                word.len(),
                Diagnostic::new(message).note("a name holds ASCII letters, digits and `_`"),
            );
        }
        Some(self.take(Token::of_word(word), word.len()))
    }

    fn number(&mut self) -> Lexeme {
        let rest = self.rest();
        let digits = self.length_while(|c| c.is_ascii_digit());
        let length = match rest.as_bytes() {
            [b'0', b'x' | b'X', tail @ ..] if tail.first().is_some_and(u8::is_ascii_hexdigit) => {
                2 + tail.iter().take_while(|byte| byte.is_ascii_hexdigit()).count()
            }
            _ => digits,
        };
        let (length, mistake) = match &rest.as_bytes()[length..] {
            [b'.', tail @ ..] if tail.first().is_some_and(u8::is_ascii_digit) => (
                length + 1 + tail.iter().take_while(|byte| byte.is_ascii_digit()).count(),
                Diagnostic::new("real numbers and probabilistic rules are not supported"),
            ),
            _ if digits > 1 && rest.starts_with('0') && literal::integer(&rest[..length]).is_none_or(|value| value > 7) => (
                length,
                Diagnostic::new("a number above 7 cannot start with a zero").note(
                    "CMurphi reads such a number as decimal and Rumur as octal; write it without the zero",
                ),
            ),
            _ if literal::integer(&rest[..length]).is_none() => {
                (length, Diagnostic::new("this number does not fit in 128 bits"))
            }
            _ => return self.take(Token::Integer, length),
        };
        self.complain(length, mistake);
        self.take(Token::Invalid, length)
    }

    fn string(&mut self, quote: char) -> Lexeme {
        let mut characters = self.rest().char_indices().skip(1);
        let mut length = self.rest().len();
        while let Some((offset, character)) = characters.next() {
            match character {
                '\\' => drop(characters.next()),
                '"' => return self.take(Token::Text, offset + 1),
                '”' if quote == '“' => return self.take(Token::Text, offset + character.len_utf8()),
                '\n' if !self.strings_span_lines => {
                    length = offset;
                    break;
                }
                _ => {}
            }
        }
        self.lost_quote = true;
        let mut mistake = Diagnostic::new("this string is never closed");
        if self.rest()[..length].contains("\\\"") {
            mistake = mistake.note("`\\\"` is a quote inside the string; a backslash is written `\\\\`");
        }
        self.complain(length, mistake);
        self.take(Token::Invalid, length)
    }

    /// A character that the language has no use for.
    fn stranger(&mut self, character: char) -> Option<Lexeme> {
        let length = character.len_utf8();
        if self.strange.insert(&self.rest()[..length]) && !self.lexed.diagnostics.is_full() {
            if self.rest().chars().take(8).any(|character| character == '\0') {
                let mistake =
                    Diagnostic::new("the file holds zero bytes: it is saved as UTF-16, or is not text");
                return self.give_up(length, mistake.note("save it as UTF-8"));
            }
            let mistake = match character {
                char::REPLACEMENT_CHARACTER => Diagnostic::new("this is not valid UTF-8")
                    .note("save the file as UTF-8; only comments may hold other bytes"),
                _ => Diagnostic::new(format!(
                    "unexpected character `{character}` (U+{:04X})",
                    character as u32
                )),
            };
            self.complain(length, mistake);
        }
        if character.is_whitespace() { self.skip(length) } else { Some(self.take(Token::Invalid, length)) }
    }
}
