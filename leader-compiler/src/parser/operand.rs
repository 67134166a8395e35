//! What stands between operators, and the lists that bind names.

use super::{BRACKETS, PARENS, Parser};
use crate::ast::data::{DataExpr, Method};
use crate::ast::{
    Binding, Domain, Expr, ExprKind, Name, Quantifier, Selector, SlotTest, Steps, Type, TypeKind,
};
use crate::diagnostic::{Diagnostic, Outcome};
use crate::lexer::{Token, literal};

/// What ends the list of a loop, a ruleset or an alias. CMurphi takes a colon too.
pub(super) const DO: &[Token] = &[Token::Do, Token::Colon];

impl Parser<'_> {
    /// A primary expression with any fields and indices after it.
    pub(super) fn operand(&mut self) -> Outcome<Expr> {
        let start = self.span();
        let base = Expr { kind: self.primary()?, span: self.since(start) };
        if self.at(Token::Dot) || self.at(Token::OpenBracket) { self.selection(base) } else { Ok(base) }
    }

    fn selection(&mut self, base: Expr) -> Outcome<Expr> {
        let mut selectors = Vec::new();
        loop {
            let start = self.span();
            if self.at(Token::Dot) && self.peek(2) == Token::OpenParen {
                let receiver = self.selected(base, selectors);
                return self.nested(|parser| parser.method(receiver));
            } else if self.eat(Token::Dot) {
                selectors.push(Selector::Field(self.name()?));
            } else if self.at(Token::OpenBracket) {
                let index = self.nested(|parser| parser.between(BRACKETS, Self::expr))?;
                selectors.push(Selector::Index(index, self.since(start)));
            } else {
                return Ok(self.selected(base, selectors));
            }
        }
    }

    fn selected(&self, base: Expr, selectors: Vec<Selector>) -> Expr {
        let span = self.since(base.span);
        if selectors.is_empty() {
            base
        } else {
            Expr { kind: ExprKind::Select(Box::new(base), selectors), span }
        }
    }

    /// The call of a method, with whatever is selected from its result.
    fn method(&mut self, receiver: Expr) -> Outcome<Expr> {
        let start = receiver.span;
        self.bump();
        let name = match self.token() {
            Token::Clear => Name { text: self.text().to_owned(), span: self.bump() },
            _ => self.name()?,
        };
        let method = Method { receiver, name, arguments: self.list_in_parens(Self::expr)? };
        self.selection(Expr {
            kind: ExprKind::Data(Box::new(DataExpr::Method(method))),
            span: self.since(start),
        })
    }

    fn primary(&mut self) -> Outcome<ExprKind> {
        if let Some(data) = self.data_operand() {
            return data;
        }
        match self.token() {
            Token::Integer => {
                let value = literal::integer(self.text());
                self.bump();
                Ok(value.map_or(ExprKind::Invalid, ExprKind::Integer))
            }
            Token::OpenParen => Ok(ExprKind::Bracketed(Box::new(self.in_parens(Self::expr)?))),
            Token::Forall => self.block("forall", |parser| parser.quantified(true)),
            Token::Exists => self.block("exists", |parser| parser.quantified(false)),
            Token::IsUndefined => Ok(ExprKind::IsUndefined(Box::new(self.builtin(Self::expr)?))),
            Token::Name if self.peek(1) == Token::OpenParen => self.call(),
            Token::Name => {
                let kind = match self.text() {
                    _ if self.at_builtin("true") => ExprKind::Boolean(true),
                    _ if self.at_builtin("false") => ExprKind::Boolean(false),
                    _ if self.at_builtin("undefined") => ExprKind::Undefined,
                    _ => return self.name().map(ExprKind::Name),
                };
                self.bump();
                Ok(kind)
            }
            _ => Err(self.expected("an expression")),
        }
    }

    pub(super) fn in_parens<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.nested(|parser| parser.between(PARENS, parse))
    }

    /// Any number of something, with commas between, in brackets.
    pub(super) fn list_in_parens<T>(&mut self, parse: fn(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        self.in_parens(|parser| match parser.token() {
            Token::CloseParen => Ok(Vec::new()),
            _ => parser.commas(parse),
        })
    }

    /// Takes a keyword, and parses what is in the brackets after it.
    pub(super) fn builtin<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.bump();
        self.in_parens(parse)
    }

    fn call(&mut self) -> Outcome<ExprKind> {
        if self.at_word("ismember") {
            self.builtin(|parser| {
                let value = parser.expr()?;
                parser.expect(Token::Comma)?;
                Ok(ExprKind::IsMember(Box::new(value), Box::new(parser.ty()?)))
            })
        } else if self.at_word("multisetcount") {
            self.builtin(Self::slot_test).map(ExprKind::MultisetCount)
        } else if self.at_word("box") || self.at_word("diam") {
            let all = self.at_word("box");
            self.builtin(|parser| parser.modal(all))
        } else {
            Ok(ExprKind::Call(self.name()?, self.list_in_parens(Self::expr)?))
        }
    }

    pub(super) fn slot_test(&mut self) -> Outcome<Box<SlotTest>> {
        self.scoped(|parser| {
            let slot = parser.binding()?;
            if !parser.eat(Token::Semicolon) {
                parser.expect(Token::Comma)?;
            }
            Ok(Box::new(SlotTest { slot, test: parser.expr()? }))
        })
    }

    fn quantified(&mut self, all: bool) -> Outcome<ExprKind> {
        let quantifiers = self.quantifiers()?;
        if !self.eat(Token::Colon) {
            self.expect(Token::Do)?;
        }
        let body = Box::new(self.under(quantifiers.len(), Self::expr)?);
        self.skip_semicolons();
        Ok(ExprKind::Quantified { all, quantifiers, body })
    }

    /// Parses what so many quantifiers govern. Each is a loop inside the one before, so each is a level.
    pub(super) fn under<T>(
        &mut self,
        quantifiers: usize,
        parse: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let levels = quantifiers.saturating_sub(1);
        self.within_nesting(levels)?;
        self.depth += levels;
        let parsed = parse(self);
        self.depth -= levels;
        parsed
    }

    pub(super) fn quantifiers(&mut self) -> Outcome<Vec<Quantifier>> {
        Ok(self.binders(Self::quantifier_group)?.into_iter().flatten().collect())
    }

    /// Whether a quantifier starts here.
    pub(super) fn at_quantifier(&mut self) -> bool {
        if !self.at(Token::Name) {
            return false;
        }
        self.position += 1;
        let follows = matches!(self.token(), Token::Colon | Token::Becomes)
            || self.at_word("in")
            || self.at_word("subset");
        self.position -= 1;
        follows
    }

    /// `a, b: T`, which is short for `a: T; b: T` if `T` is a name, or else one quantifier.
    fn quantifier_group(&mut self) -> Outcome<Vec<Quantifier>> {
        let mut names = self.commas(Self::name)?;
        let (Some(last), true) = (names.pop(), names.is_empty() || self.at(Token::Colon)) else {
            return Err(self.expected("`:`"));
        };
        let last = self.quantifier(last)?;
        let ty = match &last.domain {
            _ if names.is_empty() => return Ok(vec![last]),
            Domain::Type(Type { kind: TypeKind::Named(ty), .. }) => ty,
            _ => return Err(self.report(Diagnostic::at(last.span, "several names need the name of a type"))),
        };
        self.declare(&names);
        let domain = || Domain::Type(Type { kind: TypeKind::Named(ty.clone()), span: ty.span });
        let quantifier = |name: Name| Quantifier { span: name.span, name, domain: domain(), filter: None };
        let mut group: Vec<_> = names.into_iter().map(quantifier).collect();
        group.push(last);
        Ok(group)
    }

    /// The condition after `where`, if that comes next.
    pub(super) fn filter(&mut self) -> Outcome<Option<Expr>> {
        self.eat_word("where").then(|| self.expr()).transpose()
    }

    /// What follows `in` or `subset`.
    fn source(&mut self) -> Outcome<Expr> {
        let source = self.expr()?;
        if self.at(Token::DotDot) {
            let mistake = Diagnostic::at(self.span(), "a range is not a collection");
            return Err(self.report(mistake.note("count with `i := first to last`, which takes both ends")));
        }
        Ok(source)
    }

    /// Parses one or more things that each declare a name, with `;` or `,` between.
    pub(super) fn binders<T>(&mut self, parse: impl Fn(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        let mut list = vec![parse(self)?];
        loop {
            let separated = self.eat(Token::Comma) || self.at(Token::Semicolon);
            self.skip_semicolons();
            if !(self.at_binding() || (separated && self.at(Token::Name))) {
                return Ok(list);
            }
            list.push(parse(self)?);
        }
    }

    fn quantifier(&mut self, name: Name) -> Outcome<Quantifier> {
        let domain = if self.eat(Token::Becomes) {
            let from = self.expr()?;
            self.expect(Token::To)?;
            let to = self.expr()?;
            let by = self.eat(Token::By).then(|| self.expr()).transpose()?;
            Domain::Steps(Box::new(Steps { from, to, by }))
        } else if self.eat(Token::Colon) {
            Domain::Type(self.ty()?)
        } else if self.eat_word("in") {
            Domain::Members(self.source()?)
        } else if self.eat_word("subset") {
            Domain::Subsets(self.source()?)
        } else {
            return Err(self.expected("`:`, `:=` or `in`"));
        };
        self.declare([&name]);
        let filter = self.filter()?;
        Ok(Quantifier { span: self.since(name.span), name, domain, filter })
    }

    /// The list of an `alias`, which Rumur lets be empty.
    pub(super) fn aliases(&mut self) -> Outcome<Vec<Binding>> {
        let groups = if self.at(Token::Do) { Vec::new() } else { self.binders(Self::alias)? };
        Ok(groups.into_iter().flatten().collect())
    }

    /// `a, b: e`, which is short for `a: e; b: e`.
    fn alias(&mut self) -> Outcome<Vec<Binding>> {
        let names = self.commas(Self::name)?;
        self.within_nesting(names.len() - 1)?;
        self.expect(Token::Colon)?;
        let start = self.position;
        let bind = |name| {
            self.position = start;
            let value = self.expr()?;
            self.declare([&name]);
            Ok(Binding { name, value })
        };
        names.into_iter().map(bind).collect()
    }

    pub(super) fn binding(&mut self) -> Outcome<Binding> {
        let name = self.name()?;
        self.expect(Token::Colon)?;
        let value = self.expr()?;
        self.declare([&name]);
        Ok(Binding { name, value })
    }
}
