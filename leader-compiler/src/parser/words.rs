//! Keywords that a model may also use as names.
//!
//! Such a word is a keyword only where no such name is in scope and no `:` or `,` follows. So the
//! parser follows scopes, though it knows nothing else about a name.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::Parser;
use crate::ast::Name;
use crate::lexer::Token;

/// The names that have been declared.
#[derive(Default)]
pub(super) struct Names {
    /// Those in scope, oldest first.
    stack: Vec<String>,
    /// For each name that was ever declared, how often it is on the stack.
    counts: HashMap<String, usize>,
    /// Those of processes and formulas, which can be used before they are declared.
    ahead: OnceCell<HashSet<String>>,
}

impl Names {
    pub(super) fn in_scope(&self, name: &str) -> bool {
        self.counts.get(name).is_some_and(|&count| count > 0)
    }

    pub(super) fn ever_declared(&self) -> impl Iterator<Item = &String> {
        self.counts.keys()
    }
}

impl Parser<'_> {
    pub(super) fn declare<'n>(&mut self, names: impl IntoIterator<Item = &'n Name>) {
        for name in names {
            *self.names.counts.entry(name.text.clone()).or_default() += 1;
            self.names.stack.push(name.text.clone());
        }
    }

    /// Parses something whose declarations end with it.
    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.names.stack.len();
        let parsed = parse(self);
        for name in self.names.stack.drain(outer..) {
            self.names.counts.entry(name).and_modify(|count| *count -= 1);
        }
        parsed
    }

    /// Whether the next token is this word in any case, and no name in scope.
    pub(super) fn at_builtin(&self, word: &str) -> bool {
        self.at(Token::Name) && self.text().eq_ignore_ascii_case(word) && !self.names.in_scope(self.text())
    }

    /// Whether the next token is this word, as a keyword.
    pub(super) fn at_word(&self, word: &str) -> bool {
        self.at_builtin(word) && !self.at_binding() && !matches!(self.peek(1), Token::Becomes)
    }

    /// Whether the next token is this word, as a keyword that stands where a process or a formula could.
    pub(super) fn at_data_word(&self, word: &str) -> bool {
        let find = || {
            let text = |at: usize| self.source.excerpt(self.lexemes[at].span);
            let declares =
                |&at: &usize| ["process", "formula"].iter().any(|it| it.eq_ignore_ascii_case(text(at - 1)));
            (1..self.lexemes.len()).filter(declares).map(|at| text(at).to_owned()).collect()
        };
        self.at_word(word) && !self.names.ahead.get_or_init(find).contains(self.text())
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.at_word(word) && self.eat(Token::Name)
    }

    /// Whether a name is next that is about to be declared.
    pub(super) fn at_binding(&self) -> bool {
        self.at(Token::Name) && matches!(self.peek(1), Token::Colon | Token::Comma)
    }
}
