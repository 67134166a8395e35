//! Processes, the system, and the statements that only they have.

use super::Parser;
use super::operand::DO;
use crate::ast::{
    Branches, Expr, ItemKind, Name, Pattern, ProcessStatement, Routine, StatementKind, TypeKind,
};
use crate::diagnostic::{Diagnostic, Outcome};
use crate::lexer::Token;

/// The keywords that end a list of statements in a process.
const SEPARATORS: [&str; 2] = ["or", "and"];

const CLOSERS: [&str; 5] = ["endprocess", "endsystem", "endselect", "endparallel", "endrestrict"];

/// A keyword that starts a statement of a process.
#[derive(Clone, Copy)]
pub(super) enum Word {
    In,
    Out,
    Await,
    Action,
    Select,
    Parallel,
    Restrict,
    Stop,
}

const WORDS: [(&str, Word); 8] = [
    ("in", Word::In),
    ("out", Word::Out),
    ("await", Word::Await),
    ("action", Word::Action),
    ("select", Word::Select),
    ("parallel", Word::Parallel),
    ("restrict", Word::Restrict),
    ("stop", Word::Stop),
];

impl Parser<'_> {
    pub(super) fn process(&mut self) -> Outcome<ItemKind> {
        self.only_at_top_level();
        Ok(ItemKind::Process(Box::new(self.routine("process")?)))
    }

    /// The system is a process with no parameters, which its keyword names.
    pub(super) fn system(&mut self) -> Outcome<ItemKind> {
        self.only_at_top_level();
        let name = Name { text: self.text().to_owned(), span: self.span() };
        let body = self.block("system", |parser| Ok(parser.body()))?;
        Ok(ItemKind::System(Box::new(Routine {
            name,
            parameters: Some(Vec::new()),
            result: None,
            body,
            external: false,
        })))
    }

    pub(super) fn port_type(&mut self) -> Outcome<TypeKind> {
        self.bump();
        self.list_in_parens(Self::ty).map(TypeKind::Port)
    }

    fn in_process(&self) -> bool {
        self.blocks.iter().any(|block| matches!(*block, "process" | "system"))
    }

    fn at_separator(&self) -> bool {
        SEPARATORS.iter().any(|word| self.at_word(word))
    }

    pub(super) fn at_process_closer(&self) -> bool {
        CLOSERS.iter().any(|word| self.at_word(word))
    }

    pub(super) fn at_end_of_branch(&self) -> bool {
        let at_next_item = || self.at_bare_word("process") || self.at_bare_word("system");
        (self.at_separator() || self.at_process_closer() || at_next_item()) && self.in_process()
    }

    /// With a bracket after it, the word may name a process that is defined further on.
    fn at_bare_word(&self, word: &str) -> bool {
        self.at_word(word) && self.peek(1) != Token::OpenParen
    }

    pub(super) fn process_word(&self) -> Option<Word> {
        let &(text, word) = WORDS.iter().find(|(text, _)| self.at_word(text))?;
        let takes_brackets = matches!(word, Word::In | Word::Out | Word::Await);
        ((takes_brackets || self.at_bare_word(text)) && self.in_process()).then_some(word)
    }

    /// Parses a statement that only a process has, if one starts here.
    pub(super) fn process_statement(&mut self) -> Option<Outcome<StatementKind>> {
        let statement = match self.process_word()? {
            Word::In => self.input(),
            Word::Out => self.output(),
            Word::Await => self.test(),
            Word::Action => self.action(),
            Word::Select => self.branches("select", "or").map(ProcessStatement::Select),
            Word::Parallel => self.branches("parallel", "and").map(ProcessStatement::Parallel),
            Word::Restrict => self.block("restrict", |parser| {
                let ports = parser.header(DO, |parser| parser.commas(Self::name)).unwrap_or_default();
                Ok(ProcessStatement::Restrict(ports, parser.statements()))
            }),
            Word::Stop => {
                self.bump();
                Ok(ProcessStatement::Stop)
            }
        };
        Some(statement.map(|statement| StatementKind::Process(Box::new(statement))))
    }

    /// A call, with the label that may follow it.
    pub(super) fn call_statement(&mut self, callee: Name, arguments: Vec<Expr>) -> Outcome<StatementKind> {
        if !(self.in_process() && self.eat_word("as")) {
            return Ok(StatementKind::Call(callee, arguments));
        }
        let label = self.name()?;
        Ok(StatementKind::Process(Box::new(ProcessStatement::Labelled { callee, arguments, label })))
    }

    /// `(port, a, b)`, after its keyword.
    fn message<T>(&mut self, part: fn(&mut Self) -> Outcome<T>) -> Outcome<(Expr, Vec<T>)> {
        self.builtin(|parser| {
            let port = parser.operand()?;
            Ok((port, if parser.eat(Token::Comma) { parser.commas(part)? } else { Vec::new() }))
        })
    }

    fn output(&mut self) -> Outcome<ProcessStatement> {
        self.message(Self::expr).map(|(port, values)| ProcessStatement::Out(port, values))
    }

    fn input(&mut self) -> Outcome<ProcessStatement> {
        let (port, patterns) = self.message(Self::pattern)?;
        let condition = self.eat_word("where").then(|| self.last_condition()).transpose()?;
        Ok(ProcessStatement::In(port, patterns, condition))
    }

    fn pattern(&mut self) -> Outcome<Pattern> {
        if !self.eat(Token::Var) {
            return self.expr().map(Pattern::Equal);
        }
        let name = self.name()?;
        self.declare([&name]);
        Ok(Pattern::Bind(name))
    }

    fn test(&mut self) -> Outcome<ProcessStatement> {
        self.bump();
        self.last_condition().map(ProcessStatement::Await)
    }

    /// A condition that ends its statement. `a or b` must not pass for two branches.
    fn last_condition(&mut self) -> Outcome<Expr> {
        let condition = self.expr()?;
        if self.at_separator() && !self.starts_line() {
            let message = format!("`{}` starts another branch, so it needs a `;` before it", self.text());
            let note = "to join two conditions, use `|` or `&`";
            return Err(self.report(Diagnostic::at(self.span(), message).note(note)));
        }
        Ok(condition)
    }

    fn action(&mut self) -> Outcome<ProcessStatement> {
        self.bump();
        let name = self.name()?;
        let values = self.at(Token::OpenParen).then(|| self.list_in_parens(Self::expr)).transpose()?;
        Ok(ProcessStatement::Action(name, values.unwrap_or_default()))
    }

    fn branches(&mut self, keyword: &'static str, separator: &str) -> Outcome<Branches> {
        self.block(keyword, |parser| {
            let indices = match parser.at_binding() {
                true => parser.header(DO, Self::quantifiers).unwrap_or_default(),
                false => Vec::new(),
            };
            let mut blocks = Vec::new();
            while blocks.is_empty() || parser.eat_word(separator) {
                blocks.push(parser.under(indices.len(), |parser| Ok(parser.scoped(Self::statements)))?);
            }
            Ok(Branches { indices, blocks })
        })
    }
}
