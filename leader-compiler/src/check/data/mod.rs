//! Variants, options, sets and sequences, lowered to records, arrays, multisets and loops.
//!
//! Every part of such a value that is not in use is undefined, so equal contents are equal bits, and
//! nothing after the checker needs to know more than that. What keeps it so is that a model cannot
//! name those parts: it assigns to an element of a sequence only directly, and to no part of a
//! variant or an option at all.

mod aggregate;
mod build;
mod collection;
mod convert;
mod copies;
mod exhaustive;
mod extent;
mod literal;
mod matching;
mod members;
mod method;
mod operator;
mod pattern;
mod place;
mod ruleset;
mod sequence;
mod set;
mod statement;
mod types;

use std::collections::HashMap;

pub(super) use self::matching::Cases;
pub(super) use self::members::{Clause, Walk};
pub(super) use self::pattern::has_binding_test;
use super::Checker;
use crate::ast::data::DataExpr;
use crate::ast::{self, ExprKind};
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::{Expr, LocalId, TypeId};
use crate::span::Span;

/// The type that is expected of an expression. It is what gives `None`, `{}` and `[]` theirs.
pub(super) type Hint = Option<TypeId>;

/// What the checker keeps track of for this module.
#[derive(Default)]
pub(super) struct Data {
    copies: copies::Copies,
    /// The values that each counting loop can give its name.
    counters: HashMap<LocalId, extent::Extent>,
    /// What the open rulesets require of an instance.
    filters: Vec<Expr>,
}

impl<'a> Checker<'a> {
    /// Checks `whole`, which is `data`.
    pub(super) fn data_expr(
        &mut self,
        whole: &'a ast::Expr,
        data: &'a DataExpr,
        hint: Hint,
    ) -> Outcome<Expr> {
        let span = whole.span;
        match data {
            DataExpr::Fields { name, fields, base } => self.fields_literal(name, fields, base.as_ref(), span),
            DataExpr::List { ordered, items } => self.list(*ordered, items, hint, span),
            DataExpr::Comprehension { ordered, generator } => {
                self.comprehension(*ordered, generator, hint, span)
            }
            DataExpr::Aggregate(aggregate, generator) => self.aggregate(*aggregate, generator, span),
            DataExpr::AggregateOf(aggregate, arguments) => self.aggregate_of(*aggregate, arguments, span),
            DataExpr::Method(method) => self.method_value(method, span),
            DataExpr::Is(..) => self.scoped(|this| this.binding_test(whole)),
            DataExpr::In(value, source) => self.membership(value, source, span),
            DataExpr::Match(written) => self.match_value(written, hint, span),
        }
    }

    /// Whether an expression is best checked after another that it must be like.
    fn wants_hint(&self, expr: &ast::Expr) -> bool {
        match &expr.unbracketed().kind {
            ExprKind::Name(name) => self.is_option_word(name, "None") || self.named_as_type(expr).is_some(),
            ExprKind::Call(name, _) => self.is_option_word(name, "Some"),
            ExprKind::Data(data) => matches!(**data, DataExpr::List { .. } | DataExpr::Comprehension { .. }),
            _ => false,
        }
    }

    /// Whether an expression has no type but the one that is expected of it.
    fn needs_hint(&self, expr: &ast::Expr) -> bool {
        match &expr.unbracketed().kind {
            ExprKind::Call(_, arguments) => {
                self.wants_hint(expr) && arguments.iter().any(|it| self.needs_hint(it))
            }
            ExprKind::Data(data) => {
                matches!(&**data, DataExpr::List { items, .. } if items.iter().all(|it| self.needs_hint(it)))
            }
            _ => self.wants_hint(expr),
        }
    }

    /// Checks some expressions that should be alike. Those that can do without a hint go first, and
    /// give one to the rest. `check` is given each position.
    pub(super) fn hinting(
        &mut self,
        written: &[&'a ast::Expr],
        mut hint: Hint,
        mut check: impl FnMut(&mut Self, usize, Hint) -> Outcome<Expr>,
    ) -> Outcome<Vec<Expr>> {
        let mut order = Vec::from_iter(0..written.len());
        order.sort_by_cached_key(|&at| (self.needs_hint(written[at]), self.wants_hint(written[at])));
        let mut values = vec![Err(Reported); written.len()];
        for at in order {
            values[at] = check(self, at, hint);
            hint = hint.or(values[at].as_ref().ok().map(|value| value.ty));
        }
        values.into_iter().collect()
    }

    /// Checks some values that can be converted to each other's types.
    fn alike_values(&mut self, written: &[&'a ast::Expr], hint: Hint, verb: &str) -> Outcome<Vec<Expr>> {
        let values = self.hinting(written, hint, |this, at, hint| this.expr_for(written[at], hint))?;
        self.each(&values[1..], |this, value| this.require_alike(&values[0], value, verb))?;
        Ok(values)
    }

    fn require_alike(&mut self, left: &Expr, right: &Expr, verb: &str) -> Outcome<()> {
        match self.convertible(left.ty, right.ty) {
            true => Ok(()),
            false => Err(self.incompatible(left.ty, right.ty, left.span.to(right.span), verb)),
        }
    }

    /// Two values of compatible types, or of one type if they are options or collections.
    pub(super) fn alike_pair(&mut self, left: Expr, right: Expr, verb: &str) -> Outcome<(Expr, Expr)> {
        self.require_alike(&left, &right, verb)?;
        self.unified(left, right)
    }

    /// Reports a `None`, a `{}` or a `[]` that nothing gives a type.
    fn untyped(&mut self, hint: Hint, span: Span) -> Reported {
        let text = self.quote(span);
        match hint {
            Some(ty) => self
                .report(Diagnostic::at(span, format!("expected `{}`, found `{text}`", self.type_name(ty)))),
            // An earlier mistake may have hidden the type.
            None if !self.diagnostics.is_empty() => Reported,
            None => {
                let mistake = Diagnostic::at(span, format!("nothing here says which type `{text}` has"));
                self.report(mistake.note(format!("name it first, as in `let x: T := {text}`")))
            }
        }
    }
}
