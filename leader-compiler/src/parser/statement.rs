//! Statements.

use super::Parser;
use super::expr::starts_expr;
use super::operand::DO;
use crate::ast::data::{DataExpr, DataStatement};
use crate::ast::{Expr, ExprKind, Statement, StatementKind};
use crate::diagnostic::{Diagnostic, Outcome};
use crate::lexer::{KEYWORDS, Token, literal};

/// The keywords that start a statement and are not reserved.
const WORDS: &[&str] = &["assume", "cover", "multisetadd", "multisetremove", "multisetremovepred"];

impl Parser<'_> {
    pub(super) fn at_statement_word(&self) -> bool {
        WORDS.iter().any(|word| self.at_word(word))
            || self.process_word().is_some()
            || self.at_data_statement()
    }

    fn at_end_of_statements(&self) -> bool {
        self.at_landmark()
            || self.at_end_of_branch()
            || self.at_match_closer()
            || matches!(self.token(), Token::End | Token::Else | Token::Elsif | Token::Case)
    }

    pub(super) fn statements(&mut self) -> Vec<Statement> {
        let mut statements = Vec::new();
        self.skip_semicolons();
        while !self.at_end_of_statements() {
            let (start, span) = (self.position, self.span());
            match self.statement().and_then(|kind| self.after_statement(kind)) {
                Ok(kind) => statements.push(Statement { kind, span: self.since(span) }),
                Err(_) => {
                    self.position = self.position.max(start + 1);
                    self.skip_to(start, &[Token::Semicolon]);
                }
            }
            self.skip_semicolons();
            // It ends declarations that an error made look like statements.
            if self.unbalanced {
                self.eat(Token::Begin);
            }
        }
        statements
    }

    /// Checks that a statement ends here. Before a new line or after a block, only the `;` is missing.
    fn after_statement(&mut self, kind: StatementKind) -> Outcome<StatementKind> {
        if self.at(Token::Semicolon) || self.at_end_of_statements() {
            return Ok(kind);
        }
        let last = self.lexemes[self.position - 1];
        let mut mistake = self.unexpected("`;`");
        if self.starts_line() {
            mistake = mistake.label(last.span, "add `;` after this");
        }
        let reported = self.report(mistake);
        if self.starts_line() || last.token == Token::End { Ok(kind) } else { Err(reported) }
    }

    fn statement(&mut self) -> Outcome<StatementKind> {
        match self.token() {
            Token::If => self.block("if", Self::if_statement),
            Token::Switch => self.block("switch", Self::switch),
            Token::While => self.block("while", |parser| {
                Ok(StatementKind::While(parser.header_expr(DO), parser.statements()))
            }),
            Token::For => self.block("for", |parser| {
                let quantifiers = parser.header(DO, Self::quantifiers).unwrap_or_default();
                let body = parser.under(quantifiers.len(), |parser| Ok(parser.statements()))?;
                Ok(StatementKind::For(quantifiers, body))
            }),
            Token::Alias => self.block("alias", |parser| {
                let aliases = parser.header(DO, Self::aliases).unwrap_or_default();
                Ok(StatementKind::Alias(aliases, parser.statements()))
            }),
            Token::Name => (self.process_statement().or_else(|| self.data_statement()))
                .unwrap_or_else(|| self.named_statement()),
            _ => self.simple_statement(),
        }
    }

    fn simple_statement(&mut self) -> Outcome<StatementKind> {
        if self.eat(Token::Clear) {
            self.expr().map(StatementKind::Clear)
        } else if self.eat(Token::Undefine) {
            self.expr().map(StatementKind::Undefine)
        } else if self.eat(Token::Return) {
            starts_expr(self.token()).then(|| self.expr()).transpose().map(StatementKind::Return)
        } else if self.eat(Token::Assert) || self.eat(Token::Invariant) {
            self.named_condition().map(|(condition, text)| StatementKind::Assert(condition, text))
        } else if self.eat(Token::Error) {
            self.string().map(StatementKind::Error).ok_or_else(|| self.expected("a string"))
        } else if self.eat(Token::Put) {
            match self.string() {
                Some(text) => Ok(StatementKind::PutText(literal::unescape(&text))),
                None => self.expr().map(StatementKind::Put),
            }
        } else {
            Err(self.expected("a statement"))
        }
    }

    /// A statement that starts with a name, or with a keyword that could be one.
    fn named_statement(&mut self) -> Outcome<StatementKind> {
        if self.eat_word("assume") {
            self.named_condition().map(|(condition, _)| StatementKind::Assume(condition))
        } else if self.eat_word("cover") {
            self.named_condition().map(|(condition, name)| StatementKind::Cover(condition, name))
        } else if self.at_word("multisetadd") {
            self.builtin(Self::pair).map(|(value, multiset)| StatementKind::MultisetAdd(value, multiset))
        } else if self.at_word("multisetremove") {
            self.builtin(Self::pair).map(|(slot, multiset)| StatementKind::MultisetRemove(slot, multiset))
        } else if self.at_word("multisetremovepred") {
            self.builtin(Self::slot_test).map(StatementKind::MultisetRemoveWhere)
        } else if self.at_item() {
            let message = format!("`{}` is a declaration, and cannot stand among statements", self.text());
            Err(self.report(Diagnostic::at(self.span(), message)))
        } else {
            self.assignment_or_call()
        }
    }

    fn pair(&mut self) -> Outcome<(Expr, Expr)> {
        let first = self.expr()?;
        self.expect(Token::Comma)?;
        Ok((first, self.expr()?))
    }

    fn assignment_or_call(&mut self) -> Outcome<StatementKind> {
        let target = self.operand()?;
        if self.eat(Token::Becomes) {
            return Ok(StatementKind::Assign(target, self.expr()?));
        }
        if let Some(mistake) =
            self.rust_assignment(&target).filter(|_| !matches!(target.kind, ExprKind::Call(..)))
        {
            return Err(self.report(mistake));
        }
        let mistake = match target.kind {
            ExprKind::Call(name, arguments) => return self.call_statement(name, arguments),
            ExprKind::Data(data) => match *data {
                DataExpr::Method(method) => {
                    return Ok(StatementKind::Data(Box::new(DataStatement::Method(method))));
                }
                _ => self.unexpected("`:=`"),
            },
            ExprKind::Name(name) if !self.names.in_scope(&name.text) => {
                // If it is a misspelt `if` or `for`, its `end` is still to come.
                self.unbalanced = true;
                Diagnostic::at(name.span, format!("expected a statement, found `{}`", name.text))
                    .suggest(&name.text, KEYWORDS.iter().map(|&(keyword, _)| keyword))
            }
            _ => self.unexpected("`:=`"),
        };
        Err(self.report(mistake))
    }

    fn if_statement(&mut self) -> Outcome<StatementKind> {
        let mut arms = Vec::new();
        while arms.is_empty() || self.eat(Token::Elsif) {
            arms.push((self.header_expr(&[Token::Then]), self.statements()));
        }
        Ok(StatementKind::If(arms, self.otherwise()))
    }

    fn switch(&mut self) -> Outcome<StatementKind> {
        let subject = self.expr()?;
        let mut arms = Vec::new();
        while self.eat(Token::Case) {
            let labels = self.header(&[Token::Colon], |parser| match parser.token() {
                Token::Colon => Ok(Vec::new()),
                _ => parser.commas(Self::expr),
            });
            arms.push((labels.unwrap_or_default(), self.statements()));
        }
        Ok(StatementKind::Switch(subject, arms, self.otherwise()))
    }

    fn otherwise(&mut self) -> Vec<Statement> {
        if self.eat(Token::Else) { self.statements() } else { Vec::new() }
    }
}
