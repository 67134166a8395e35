//! `refines`: an abstract model, and what its names stand for.

use std::mem::{replace, take};

use super::{BRACKETS, Parser};
use crate::ast::{Expr, ExprKind, ItemKind, Mapping, Part, Program, Refinement};
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::lexer::Token;
use crate::limits;
use crate::span::Span;

/// What the parser keeps track of for this module.
#[derive(Clone, Copy, Default)]
pub(super) struct Refinements {
    count: usize,
    /// Whether it is reading an abstract model. What that refines in turn is not read.
    is_abstract: bool,
    /// The file of the inline abstract model that is open.
    inline_file: Option<u32>,
}

impl Parser<'_> {
    /// Whether the `with` that ends an inline abstract model is next.
    pub(super) fn at_mapping(&self) -> bool {
        self.refinements.inline_file == Some(self.span().file) && self.at_word("with")
    }

    pub(super) fn refinement(&mut self) -> Outcome<ItemKind> {
        self.only_at_top_level();
        let (keyword, name) = (self.bump(), self.string());
        let head = self.since(keyword);
        self.refinements.count += 1;
        if self.refinements.count > limits::REFINEMENTS {
            return Err(
                self.give_up(head, format!("a model can refine at most {} others", limits::REFINEMENTS))
            );
        }
        let path = name.as_deref().filter(|_| self.text().eq_ignore_ascii_case("with"));
        let model = match path {
            Some(_) if self.refinements.is_abstract => Program::default(),
            Some(path) => self.abstract_file(path, head)?,
            None => self.nested(|parser| Ok(parser.inline_model()))?,
        };
        if !self.text().eq_ignore_ascii_case("with") {
            return Err(self.expected("`with`, and then the values of the abstract model's variables"));
        }
        let (is_inline, mapping) = (path.is_none(), self.block("with", Self::mappings)?);
        Ok(ItemKind::Refinement(Box::new(Refinement { name, model, is_inline, mapping })))
    }

    fn give_up(&mut self, span: Span, mistake: String) -> Reported {
        self.diagnostics.report(Diagnostic::at(span, mistake));
        self.abandon();
        Reported
    }

    fn abstract_file(&mut self, path: &str, span: Span) -> Outcome<Program> {
        let file = self.file_named(path, span).map_err(|cause| self.give_up(span, cause))?;
        let mut parser = Parser::new(self.source, file);
        (parser.refinements.is_abstract, parser.depth) = (true, self.depth);
        let program = parser.program();
        parser.diagnostics.iter().for_each(|mistake| _ = self.diagnostics.report(mistake.clone()));
        if parser.abandoned {
            self.abandon();
            return Err(Reported);
        }
        Ok(program)
    }

    fn inline_model(&mut self) -> Program {
        let inner = Refinements { count: 0, is_abstract: true, inline_file: Some(self.span().file) };
        let outer = (replace(&mut self.refinements, inner), take(&mut self.read_files));
        let program = self.scoped(Self::program);
        (self.refinements, self.read_files) = outer;
        program
    }

    fn at_mappings_end(&self) -> bool {
        self.at(Token::End) || self.at_word("endwith")
    }

    fn mappings(&mut self) -> Outcome<Vec<Mapping>> {
        let mut mappings = Vec::new();
        self.skip_semicolons();
        while !self.at_mappings_end() && !self.at_landmark() {
            mappings.push(self.scoped(Self::mapping)?);
            self.skip_semicolons();
        }
        Ok(mappings)
    }

    /// `name[i].field := value`. A name alone stands for the same name in the model that refines.
    fn mapping(&mut self) -> Outcome<Mapping> {
        let (name, mut path) = (self.name()?, Vec::new());
        while self.at(Token::Dot) || self.at(Token::OpenBracket) {
            self.within_nesting(path.len() + 1)?;
            if self.eat(Token::Dot) {
                path.push(Part::Field(self.name()?));
            } else {
                let index = self.between(BRACKETS, Self::name)?;
                self.declare([&index]);
                path.push(Part::Element(index));
            }
        }
        let value = if path.is_empty() && (self.at(Token::Semicolon) || self.at_mappings_end()) {
            Expr { span: name.span, kind: ExprKind::Name(name.clone()) }
        } else {
            self.expect(Token::Becomes)?;
            self.under(path.len(), Self::expr)?
        };
        Ok(Mapping { span: self.since(name.span), name, path, value })
    }
}
