//! Types.

use super::expr::starts_expr;
use super::{BRACES, BRACKETS, Parser};
use crate::ast::{ExprKind, Type, TypeKind, Typed};
use crate::diagnostic::{Diagnostic, Outcome};
use crate::lexer::Token;

impl Parser<'_> {
    pub(super) fn ty(&mut self) -> Outcome<Type> {
        if let Some(mistake) = self.rust_type() {
            let reported = self.report(mistake);
            // The `;` of `[T; N]` must not be taken for the end of the declaration.
            if self.at(Token::OpenBracket) && self.peek(2) == Token::Semicolon {
                self.position += 3;
            }
            return Err(reported);
        }
        let start = self.span();
        if let Some(kind) = self.data_type() {
            return Ok(Type { kind: kind?, span: self.since(start) });
        }
        let kind = match self.token() {
            Token::Enum => self.enumeration()?,
            Token::Record => self.nested(Self::record)?,
            Token::Array => self.nested(Self::array)?,
            Token::Scalarset => TypeKind::Scalarset(Box::new(self.builtin(Self::expr)?)),
            _ if self.at_word("union") => self.nested(Self::union)?,
            _ if self.at_word("multiset") => self.nested(Self::multiset)?,
            _ if self.at_word("port") && self.peek(1) == Token::OpenParen => self.port_type()?,
            _ if self.at_word("real") && self.peek(1) == Token::OpenParen => {
                return Err(self.report(Diagnostic::at(start, "real numbers are not supported")));
            }
            token if starts_expr(token) => self.range_or_name()?,
            _ => return Err(self.expected("a type")),
        };
        Ok(Type { kind, span: self.since(start) })
    }

    fn range_or_name(&mut self) -> Outcome<TypeKind> {
        let low = self.expr()?;
        match low.kind {
            ExprKind::Name(name) if !self.at(Token::DotDot) => Ok(TypeKind::Named(name)),
            _ => {
                self.expect(Token::DotDot)?;
                Ok(TypeKind::Range(Box::new(low), Box::new(self.expr()?)))
            }
        }
    }

    fn union(&mut self) -> Outcome<TypeKind> {
        self.bump();
        self.between(BRACES, |parser| parser.commas(Self::ty)).map(TypeKind::Union)
    }

    fn record(&mut self) -> Outcome<TypeKind> {
        let opener = self.bump();
        let mut fields = Vec::new();
        self.skip_semicolons();
        while self.at(Token::Name) {
            fields.push(self.typed()?);
            self.skip_semicolons();
        }
        if self.at(Token::Colon) || (self.peek(1) == Token::Colon && !self.at(Token::End)) {
            return Err(self.expected("a name"));
        }
        self.close("record", opener);
        Ok(TypeKind::Record(fields))
    }

    /// `a, b: T`.
    pub(super) fn typed(&mut self) -> Outcome<Typed> {
        let names = self.commas(Self::name)?;
        self.expect(Token::Colon)?;
        Ok(Typed { names, ty: self.ty()? })
    }

    fn array(&mut self) -> Outcome<TypeKind> {
        self.bump();
        let index = Box::new(self.between(BRACKETS, Self::ty)?);
        Ok(TypeKind::Array { index, element: self.element()? })
    }

    fn multiset(&mut self) -> Outcome<TypeKind> {
        self.bump();
        let capacity = Box::new(self.between(BRACKETS, Self::expr)?);
        Ok(TypeKind::Multiset { capacity, element: self.element()? })
    }

    pub(super) fn element(&mut self) -> Outcome<Box<Type>> {
        self.expect(Token::Of)?;
        self.ty().map(Box::new)
    }
}
