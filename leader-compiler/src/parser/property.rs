//! Properties, formulas and checks.

use super::{BRACES, Parser};
use crate::ast::{
    Check, Equation, Expr, ExprKind, ItemKind, Labels, Name, Property, PropertyKind, StepLabel,
};
use crate::diagnostic::Outcome;
use crate::ir::Role;
use crate::lexer::Token;

impl Parser<'_> {
    /// Parses a property, if one starts here.
    pub(super) fn property(&mut self) -> Option<Outcome<ItemKind>> {
        let kind = match self.token() {
            Token::Invariant | Token::Assert => PropertyKind::Predicate(Role::Invariant),
            _ if self.at_word("assume") => PropertyKind::Predicate(Role::Assumption),
            _ if self.at_word("cover") => PropertyKind::Predicate(Role::Cover),
            _ if self.at_word("final") => PropertyKind::Predicate(Role::Final),
            _ if self.at_data_word("step") => PropertyKind::Predicate(Role::Step),
            _ if self.at_word("fairness") => PropertyKind::Fairness,
            _ if self.at_word("liveness") => PropertyKind::Liveness,
            _ if self.at_word("formula") => return Some(self.equation()),
            _ if self.at_word("check") => return Some(self.check()),
            _ => return None,
        };
        self.bump();
        Some(self.scoped(|parser| parser.claim(kind)).and_then(|property| self.require_end(property)))
    }

    fn claim(&mut self, mut kind: PropertyKind) -> Outcome<ItemKind> {
        let (condition, mut name) = self.named_condition()?;
        if matches!(kind, PropertyKind::Liveness) && self.eat_word("cangetto") {
            kind = PropertyKind::CanGetTo(self.expr()?);
            name = name.or_else(|| self.string());
        }
        Ok(ItemKind::Property(Box::new(Property { name, kind, condition })))
    }

    /// A condition, with a string before or after it.
    pub(super) fn named_condition(&mut self) -> Outcome<(Expr, Option<String>)> {
        let name = self.string();
        let condition = self.expr()?;
        Ok((condition, name.or_else(|| self.string())))
    }

    fn equation(&mut self) -> Outcome<ItemKind> {
        self.only_at_top_level();
        self.bump();
        let name = self.name()?;
        self.declare([&name]);
        let greatest = self.eat(Token::MinusEqual);
        if !greatest && !self.eat(Token::PlusEqual) {
            return Err(self.expected("`+=` (least fixpoint) or `-=` (greatest fixpoint)"));
        }
        Ok(ItemKind::Equation(Box::new(Equation { name, greatest, formula: self.expr()? })))
    }

    fn check(&mut self) -> Outcome<ItemKind> {
        self.only_at_top_level();
        self.bump();
        let name = self.string();
        let expected = !self.eat(Token::Not);
        let equation = self.name()?;
        Ok(ItemKind::Check(Check { name: name.or_else(|| self.string()), expected, equation }))
    }

    /// What is in the brackets of `DIAM` or `BOX`.
    pub(super) fn modal(&mut self, all: bool) -> Outcome<ExprKind> {
        let except = self.eat(Token::Minus);
        let listed = if self.at(Token::OpenBrace) {
            self.between(BRACES, |parser| parser.commas(Self::step_label))?
        } else if except && self.text().eq_ignore_ascii_case("nil") {
            self.bump();
            Vec::new()
        } else {
            vec![self.step_label()?]
        };
        self.expect(Token::Comma)?;
        Ok(ExprKind::Modal { all, labels: Labels { except, listed }, body: Box::new(self.expr()?) })
    }

    fn step_label(&mut self) -> Outcome<StepLabel> {
        let span = self.span();
        match self.string() {
            Some(text) => Ok(StepLabel::Rule(Name { text, span })),
            None if self.at(Token::Name) => self.name().map(StepLabel::Action),
            None => Err(self.expected("an action, or a rule's name in quotes")),
        }
    }
}
