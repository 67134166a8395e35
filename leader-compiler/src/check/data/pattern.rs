//! Patterns, and the conditions that bind names with `is`.

use std::collections::HashMap;

use super::build::relation;
use super::exhaustive::Shape;
use super::literal::Constructor;
use crate::ast::data::{DataExpr, Pattern, PatternKind};
use crate::ast::{self, ExprKind, Infix, Name};
use crate::check::Checker;
use crate::check::place::into_place;
use crate::check::scope::Symbol;
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::fold::{junction, not, read};
use crate::ir::{Comparison, Expr};
use crate::span::Span;

/// The operands of `&`, or else the expression alone.
fn conjuncts(condition: &ast::Expr) -> &[ast::Expr] {
    match &condition.unbracketed().kind {
        ExprKind::Chain(chain) if matches!(chain.operator(), Infix::Junction { all: true, .. }) => {
            &chain.operands
        }
        _ => std::slice::from_ref(condition),
    }
}

/// Whether an `is` has held wherever a condition holds.
pub(in crate::check) fn has_binding_test(condition: &ast::Expr) -> bool {
    match conjuncts(condition) {
        [only] => {
            matches!(&only.unbracketed().kind, ExprKind::Data(data) if matches!(**data, DataExpr::Is(..)))
        }
        operands => operands.iter().any(has_binding_test),
    }
}

/// The tests that a value must pass to match.
type Tests = Vec<Expr>;

impl<'a> Checker<'a> {
    /// Checks a condition, and leaves the names that it binds in scope.
    pub(in crate::check) fn binding_test(&mut self, condition: &'a ast::Expr) -> Outcome<Expr> {
        if !has_binding_test(condition) {
            return self.condition(condition);
        }
        let (binds, test) = self.declares_copy(|this| match &condition.unbracketed().kind {
            ExprKind::Data(data) => match &**data {
                DataExpr::Is(subject, pattern) => {
                    let subject = this.expr(subject);
                    this.matches(&subject, pattern).map(|(test, _)| Expr { span: condition.span, ..test })
                }
                _ => Err(Reported),
            },
            _ => this
                .each(conjuncts(condition), Self::binding_test)
                .map(|all| junction(true, all, condition.span)),
        });
        if binds {
            self.require_no_writes(test.as_ref().map_err(|_| Reported)?);
        }
        test
    }

    /// Checks a condition, and then an expression that sees the names that it binds.
    pub(in crate::check) fn given(
        &mut self,
        condition: &'a ast::Expr,
        check: impl FnOnce(&mut Self) -> Outcome<Expr>,
    ) -> (Outcome<Expr>, Outcome<Expr>) {
        self.scoped(|this| {
            let ((binds, condition), value) =
                (this.declares_copy(|this| this.binding_test(condition)), check(this));
            value.iter().filter(|_| binds).for_each(|value| this.require_no_writes(value));
            (condition, value)
        })
    }

    /// The test of a whole pattern, whose names it declares, and the values that it covers.
    pub(super) fn matches(
        &mut self,
        subject: &Outcome<Expr>,
        pattern: &'a Pattern,
    ) -> Outcome<(Expr, Shape)> {
        // Alone, a name to bind would be a misspelt variant more often than not.
        if let PatternKind::Name(name) = &pattern.kind
            && !["_", "None", "Some"].contains(&&*name.text)
            && let symbol @ (Symbol::Variable(_) | Symbol::Local(..) | Symbol::Copy(_)) =
                self.resolve(name, "variant")?
        {
            return Err(self.misused(name, symbol, "a constant or a variant"));
        }
        self.shadow();
        let mut tests = Tests::new();
        let shape = self.pattern(pattern, subject.clone(), &mut tests)?;
        Ok((junction(true, tests, pattern.span), shape))
    }

    fn pattern(&mut self, pattern: &'a Pattern, subject: Outcome<Expr>, tests: &mut Tests) -> Outcome<Shape> {
        let span = pattern.span;
        match &pattern.kind {
            PatternKind::Name(name) => self.name_pattern(name, subject, tests),
            PatternKind::Literal(value) => {
                let value = self.expr(value)?;
                self.constant_pattern(value, subject?, tests)
            }
            PatternKind::Positional(name, parts) if self.is_option_word(name, "Some") => {
                let value = self.require_arguments(name, 1, parts.len(), span).and(subject);
                let value = value.and_then(|subject| self.option_pattern(subject, true, span, tests));
                Ok(Shape::Case(1, self.each(parts, |this, part| this.pattern(part, value.clone(), tests))?))
            }
            PatternKind::Positional(name, parts) => {
                let constructor = self.constructor(name).and_then(|it| match it.fields.len() {
                    count if count == parts.len() && it.is_positional() => Ok(it),
                    _ => Err(self.miswritten(&it, name, span)),
                });
                let whole = self.constructor_pattern(&constructor, subject, span, tests);
                let shapes = self.each(parts.iter().enumerate(), |this, (at, part)| {
                    let value =
                        whole.clone().map(|(it, whole)| this.field_of(whole, it.fields[at].1, part.span));
                    this.pattern(part, value, tests)
                });
                Ok(Shape::Case(whole?.0.variant.unwrap_or(0) as i128, shapes?))
            }
            PatternKind::Fields(name, parts) => self.fields_pattern(name, parts, subject, tests),
        }
    }

    fn fields_pattern(
        &mut self,
        name: &'a Name,
        parts: &'a [(Name, Option<Pattern>)],
        subject: Outcome<Expr>,
        tests: &mut Tests,
    ) -> Outcome<Shape> {
        let (constructor, mut seen) = (self.constructor(name), HashMap::new());
        let whole = self.constructor_pattern(&constructor, subject, name.span, tests);
        let shapes = self.each(parts, |this, (field, part)| {
            let found = whole
                .clone()
                .and_then(|(it, whole)| Ok((this.named_field((it, name), field, &mut seen)?, whole)));
            let value = found.clone().map(|(position, whole)| this.field_of(whole, position, field.span));
            let shape = match part {
                Some(part) => this.pattern(part, value, tests)?,
                None => this.bind(field, value),
            };
            Ok((found?.0, shape))
        });
        let (constructor, mut shapes) = (whole?.0, HashMap::<_, _>::from_iter(shapes?));
        let shapes =
            constructor.fields.iter().map(|(_, position)| shapes.remove(position).unwrap_or(Shape::Any));
        Ok(Shape::Case(constructor.variant.unwrap_or(0) as i128, shapes.collect()))
    }

    fn name_pattern(&mut self, name: &'a Name, subject: Outcome<Expr>, tests: &mut Tests) -> Outcome<Shape> {
        match self.scopes.get(&name.text) {
            _ if name.text == "_" => Ok(Shape::Any),
            None if name.text == "None" || name.text == "Some" => {
                let is_some = name.text == "Some";
                self.option_pattern(subject?, is_some, name.span, tests)?;
                Ok(Shape::Case(is_some.into(), Vec::from_iter(is_some.then_some(Shape::Any))))
            }
            Some(Symbol::Variant(..)) => self.fields_pattern(name, &[], subject, tests),
            Some(Symbol::Variable(_) | Symbol::Local(..) | Symbol::Copy(_)) => {
                let mistake = Diagnostic::at(name.span, format!("`{}` already names a value", name.text))
                    .note("a pattern binds a new name; to compare, choose another and test it with `=`");
                Err(self.report(self.with_declaration(mistake, &name.text)))
            }
            Some(Symbol::Constant(..) | Symbol::Invalid) => {
                self.named_value(name, None).and_then(|value| self.constant_pattern(value, subject?, tests))
            }
            _ if name.text.starts_with(|letter: char| letter.is_ascii_uppercase()) => {
                let symbol = self.resolve(name, "constant or variant")?;
                Err(self.misused(name, symbol, "a constant or a variant"))
            }
            _ => Ok(self.bind(name, subject)),
        }
    }

    fn bind(&mut self, name: &'a Name, value: Outcome<Expr>) -> Shape {
        self.declare_copy(name, value);
        Shape::Any
    }

    fn constant_pattern(&mut self, constant: Expr, subject: Expr, tests: &mut Tests) -> Outcome<Shape> {
        let constant = self.require_compatible(constant, subject.ty)?;
        let value = self.require_constant(&constant)?;
        let own = self.model.types.members(subject.ty).into_iter().find(|&(member, _)| member == constant.ty);
        // A union alone can be compared while it is undefined.
        let subject = if self.member_types(subject.ty).len() > 1 { self.defined(subject) } else { subject };
        tests.push(relation(self.repeated(subject, 1), Comparison::Equal, constant));
        Ok(Shape::Case(value + own.map_or(0, |(_, first)| first), Vec::new()))
    }

    /// Tests that an option holds a value, or that it holds none, and gives the value.
    fn option_pattern(
        &mut self,
        subject: Expr,
        is_some: bool,
        span: Span,
        tests: &mut Tests,
    ) -> Outcome<Expr> {
        if self.optional(subject.ty).is_none() {
            return self.fail(span, format!("expected `{}`, found an option", self.type_name(subject.ty)));
        }
        let subject = self.repeated(subject, 1);
        let (present, value) = self.option_parts(subject);
        tests.push(if is_some { present } else { not(present, span) });
        Ok(value)
    }

    /// Tests that a value is of a variant.
    fn constructor_pattern<'c>(
        &mut self,
        constructor: &'c Outcome<Constructor>,
        subject: Outcome<Expr>,
        span: Span,
        tests: &mut Tests,
    ) -> Outcome<(&'c Constructor, Expr)> {
        let (constructor, subject) = (constructor.as_ref().map_err(|_| Reported)?, subject?);
        if !self.compatible(constructor.ty, subject.ty) {
            return self.fail(span, self.mismatch(constructor.ty, subject.ty));
        }
        if let Some(variant) = constructor.variant {
            let tag = self.field_of(subject.clone(), 0, subject.span);
            tests.push(relation(tag, Comparison::Equal, self.tag_value(subject.ty, variant, span)));
        }
        Ok((constructor, subject))
    }

    fn field_of(&mut self, whole: Expr, position: usize, span: Span) -> Expr {
        let whole = into_place(self.repeated(whole, 1));
        read(super::build::at(&self.part(&whole, position), span))
    }
}
