//! The operators on options and collections.

use super::Hint;
use super::build::{is_defined, relation};
use super::copies::is_cheap;
use super::literal::{bare_tag, first_field};
use super::members::Walk;
use super::set::SetOperator;
use crate::ast::{Chain, Infix};
use crate::check::Checker;
use crate::check::place::into_place;
use crate::diagnostic::{Diagnostic, Outcome};
use crate::ir::fold::{compare, junction, not, read};
use crate::ir::{Comparison, Expr, ExprKind, Operator, Types};
use crate::span::Span;

/// How much deeper the code for an operator on collections is than that for one on integers.
const DEPTH: usize = 8;

impl<'a> Checker<'a> {
    /// Checks the operands of a chain of operators, which may be collections.
    pub(in crate::check) fn operands(&mut self, chain: &'a Chain, hint: Hint) -> Vec<Outcome<Expr>> {
        let (written, mut values) = (Vec::from_iter(&chain.operands), Vec::new());
        let _ = self.hinting(&written, hint.filter(|&ty| self.collection(ty).is_some()), |this, at, hint| {
            let value = match this.named_as_type(written[at]) {
                // With no set beside it, a type's name is more likely a slip.
                Some(_)
                    if hint.is_none()
                        && written
                            .iter()
                            .any(|it| this.wants_hint(it) && this.named_as_type(it).is_none()) =>
                {
                    this.source(written[at])
                }
                _ => this.expr_for(written[at], hint),
            };
            let ty = value.as_ref().map(|value| super::build::empty(value.ty, value.span)).map_err(|&it| it);
            values.push((at, value));
            ty
        });
        values.sort_by_key(|&(at, _)| at);
        values.into_iter().map(|(_, value)| value).collect()
    }

    /// Whether the first operand that has no mistake is a collection.
    pub(in crate::check) fn are_collections(&self, operands: &[Outcome<Expr>]) -> bool {
        operands.iter().flatten().next().is_some_and(|first| self.collection(first.ty).is_some())
    }

    pub(in crate::check) fn collection_chain(
        &mut self,
        chain: &Chain,
        operands: Vec<Outcome<Expr>>,
        hint: Hint,
        span: Span,
    ) -> Outcome<Expr> {
        let mut operands = operands.into_iter().collect::<Outcome<Vec<_>>>()?.into_iter();
        self.heighten(DEPTH * chain.operators.len(), span)?;
        let first = operands.next().expect("a chain has operands");
        chain.operators.iter().zip(operands).try_fold(first, |left, (&operator, right)| {
            let span = Span { end: right.span.end, ..span };
            self.collection_operator(operator, [left, right], hint, span)
        })
    }

    fn collection_operator(
        &mut self,
        (operator, sign): (Infix, Span),
        [left, right]: [Expr; 2],
        hint: Hint,
        span: Span,
    ) -> Outcome<Expr> {
        let collection = self.require_collection(&left)?;
        if !self.convertible(left.ty, right.ty) {
            let message = format!(
                "`{}` cannot join `{}` and `{}`",
                self.quote(sign),
                self.type_name(left.ty),
                self.type_name(right.ty)
            );
            let note = match right.ty == Types::BOOLEAN {
                true => "a comparison binds tighter than `&` and `|`; write it as in `(a & b) = c`",
                false => "one value is a set as `{x}`, and a sequence as `[x]`",
            };
            return Err(self.report(Diagnostic::at(span, message).note(note)));
        }
        let operator = match operator {
            Infix::Arithmetic(Operator::Add) if collection.is_ordered() => {
                let hint = hint.or(Some(left.ty));
                let parts = vec![self.members(left, Walk::Loop)?, self.members(right, Walk::Loop)?];
                return self.gathered(true, parts, hint, span);
            }
            Infix::Junction { all: false, bitwise: true } if collection.is_set() => SetOperator::Union,
            Infix::Junction { all: true, bitwise: true } if collection.is_set() => SetOperator::Intersection,
            Infix::Arithmetic(Operator::Subtract) if collection.is_set() => SetOperator::Difference,
            _ => {
                let message = format!("`{}` does not take `{}`", self.quote(sign), self.type_name(left.ty));
                return Err(self.report(
                    Diagnostic::at(sign, message).note("sets have `|`, `&` and `-`, and sequences have `+`"),
                ));
            }
        };
        self.set_operation(operator, [left, right], hint, span)
    }

    /// `<`, `<=`, `>` or `>=`, if the operands are sets.
    pub(in crate::check) fn set_comparison(
        &mut self,
        comparison: Comparison,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Option<Outcome<Expr>> {
        self.collection(left.ty).filter(|collection| collection.is_set())?;
        let mut sets = [left.clone(), right.clone()];
        if matches!(comparison, Comparison::Greater | Comparison::GreaterOrEqual) {
            sets.iter().for_each(|set| self.require_no_writes(set));
            sets.reverse();
        }
        Some(self.inclusion(sets, matches!(comparison, Comparison::Less | Comparison::Greater), span))
    }

    /// Whether two convertible values are equal.
    pub(in crate::check) fn equality(&mut self, left: Expr, right: Expr, span: Span) -> Outcome<Expr> {
        if let Some(test) =
            self.literal_test(&left, &right, span).or_else(|| self.literal_test(&right, &left, span))
        {
            return test;
        }
        let (left, right) =
            if self.compatible(left.ty, right.ty) { (left, right) } else { self.unified(left, right)? };
        Ok(compare(Comparison::Equal, left, right, span))
    }

    /// Whether a place equals a small literal, as a test of one leaf, which is quicker in a guard.
    fn literal_test(&mut self, value: &Expr, literal: &Expr, span: Span) -> Option<Outcome<Expr>> {
        let (types, is_empty) = (&self.model.types, matches!(literal.kind, ExprKind::Undefined));
        if !matches!(value.kind, ExprKind::Read(_))
            || types.is_simple(value.ty)
            || value.calls()
            || literal.calls()
        {
            return None;
        }
        let (is_option, is_variant) =
            (self.optional(value.ty).is_some(), !types.variants(value.ty).is_empty());
        let other = match first_field(literal) {
            _ if is_empty && is_option => return Some(Ok(not(self.option_parts(value.clone()).0, span))),
            _ if is_empty && self.collection(value.ty).is_some() => {
                return Some(self.is_empty(value.clone()));
            }
            Some(payload) if is_option && types.is_simple(payload.ty) && is_cheap(payload) => payload,
            _ if is_variant => bare_tag(literal)?,
            _ => return None,
        };
        let whole = into_place(self.repeated(value.clone(), 1));
        let leaf = self.part(&whole, 0);
        let same = relation(read(leaf.clone()), Comparison::Equal, other.clone());
        // Where the place holds nothing, a literal that fails must still do so.
        let is_evaluated = match other.kind {
            ExprKind::Constant(_) => None,
            _ => Some(relation(other.clone(), Comparison::Equal, other.clone())),
        };
        Some(Ok(junction(true, is_evaluated.into_iter().chain([is_defined(leaf), same]).collect(), span)))
    }
}
