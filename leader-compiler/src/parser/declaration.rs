//! Constants, types, variables and routines.

use super::{PARENS, Parser};
use crate::ast::{Body, Declaration, DeclarationKind, Name, Parameters, Routine, Type, TypeKind};
use crate::diagnostic::Outcome;
use crate::lexer::Token;

/// Where reading goes on after an error in a declaration.
const RESUME: &[Token] = &[Token::Semicolon, Token::Const, Token::Type, Token::Var, Token::Invariant];

impl Parser<'_> {
    /// Any number of `const`, `type` and `var` sections.
    pub(super) fn declarations(&mut self) -> Vec<Declaration> {
        let mut declarations = Vec::new();
        while let section @ (Token::Const | Token::Type | Token::Var) = self.token() {
            self.bump();
            self.skip_semicolons();
            while self.at_declaration() {
                let start = self.position;
                match self.declaration(section).and_then(|declaration| self.require_end(declaration)) {
                    Ok(declaration) => declarations.push(declaration),
                    Err(_) => {
                        self.position = self.position.max(start + 1);
                        self.skip_to(start, RESUME);
                    }
                }
                self.skip_semicolons();
            }
        }
        declarations
    }

    /// Whether the section goes on, if perhaps with a mistake.
    fn at_declaration(&self) -> bool {
        match (self.token(), self.peek(1)) {
            (Token::EndOfFile, _) => false,
            (Token::Const | Token::Type | Token::Var, _) => false,
            (Token::Colon, _) | (_, Token::Colon) => !self.at_landmark(),
            (Token::Name, Token::Comma) => true,
            (Token::Name, Token::Text | Token::Dot | Token::OpenBracket) => false,
            (Token::Name, _) => {
                !self.at_item() && !self.at_statement_word() && !self.names.in_scope(self.text())
            }
            _ => false,
        }
    }

    fn declaration(&mut self, section: Token) -> Outcome<Declaration> {
        let names = self.commas(Self::name)?;
        self.expect(Token::Colon)?;
        let kind = match section {
            Token::Const => DeclarationKind::Constant(self.expr()?),
            Token::Type => DeclarationKind::Type(self.ty()?),
            _ => DeclarationKind::Variable(self.ty()?),
        };
        self.declare(&names);
        Ok(Declaration { names, kind })
    }

    pub(super) fn body(&mut self) -> Body {
        self.skip_semicolons();
        let declarations = self.declarations();
        self.eat(Token::Begin);
        Body { declarations, statements: self.statements() }
    }

    pub(super) fn routine(&mut self, keyword: &'static str) -> Outcome<Routine> {
        let routine = self.block(keyword, |parser| {
            let signature = parser.signature();
            parser.declare([&signature.name]);
            parser.declare(signature.parameters.iter().flatten().flat_map(|group| &group.typed.names));
            Ok(Routine { body: parser.body(), ..signature })
        })?;
        self.declare([&routine.name]);
        Ok(routine)
    }

    /// `EXTERN FUNCTION name(parameters): result`, which has no body.
    pub(super) fn extern_function(&mut self) -> Outcome<Routine> {
        self.bump();
        if !self.eat(Token::Procedure) {
            self.expect(Token::Function)?;
        }
        let routine = Routine { external: true, ..self.signature() };
        self.declare([&routine.name]);
        Ok(routine)
    }

    fn signature(&mut self) -> Routine {
        let name = self.name().unwrap_or(Name { text: String::new(), span: self.span() });
        let start = self.position;
        let parameters = self.between(PARENS, Self::parameters).ok();
        if parameters.is_none() {
            self.skip_to(start, &[Token::CloseParen]);
            self.eat(Token::CloseParen);
        }
        Routine { name, parameters, result: self.result_type(), body: Body::default(), external: false }
    }

    fn result_type(&mut self) -> Option<Type> {
        if !self.eat(Token::Colon) {
            let is_name = self.at(Token::Name) && matches!(self.peek(1), Token::Semicolon | Token::Begin);
            if !is_name && !self.at(Token::Integer) {
                return None;
            }
            self.expected("`:` before the result type");
        }
        let (start, span) = (self.position, self.span());
        Some(self.ty().unwrap_or_else(|_| {
            self.skip_to(start, RESUME);
            Type { kind: TypeKind::Invalid, span }
        }))
    }

    fn parameters(&mut self) -> Outcome<Vec<Parameters>> {
        let mut groups = Vec::new();
        self.skip_semicolons();
        while !self.at(Token::CloseParen) {
            groups.push(Parameters { writable: self.eat(Token::Var), typed: self.typed()? });
            self.eat(Token::Comma);
            self.skip_semicolons();
        }
        Ok(groups)
    }
}
