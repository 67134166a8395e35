//! Makes expressions, folded where their operands are constant.

use super::{Comparison, Expr, ExprKind, Operator, Place, TypeId, Types};
use crate::span::Span;

/// An expression's value, if it was folded.
pub(crate) fn value_of(expr: &Expr) -> Option<i128> {
    match expr.kind {
        ExprKind::Constant(value) => Some(value),
        _ => None,
    }
}

pub(crate) fn boolean(kind: ExprKind, span: Span) -> Expr {
    Expr { kind, ty: Types::BOOLEAN, span }
}

pub(crate) fn truth(value: bool, span: Span) -> Expr {
    boolean(ExprKind::Constant(value.into()), span)
}

pub(crate) fn number(value: i128, span: Span) -> Expr {
    Expr { kind: ExprKind::Constant(value), ty: Types::INTEGER, span }
}

pub(crate) fn read(place: Place) -> Expr {
    Expr { ty: place.ty, span: place.span, kind: ExprKind::Read(place) }
}

pub(crate) fn not(operand: Expr, span: Span) -> Expr {
    match value_of(&operand) {
        Some(value) => truth(value == 0, span),
        None => boolean(ExprKind::Not(Box::new(operand)), span),
    }
}

/// Whether `all` of some booleans hold, or else whether one does.
pub(crate) fn junction(all: bool, mut operands: Vec<Expr>, span: Span) -> Expr {
    let neutral = Some(i128::from(all));
    operands.retain(|operand| value_of(operand) != neutral);
    if let Some(deciding) = operands.iter().position(|operand| value_of(operand).is_some()) {
        operands.truncate(deciding + 1);
    }
    match operands.as_slice() {
        [] => return truth(all, span),
        // Alone, it would be a place, and would pass an undefined value on in place of failing.
        [Expr { kind: ExprKind::Read(_), .. }] => operands.push(truth(all, span)),
        [_] => return Expr { span, ..operands.remove(0) },
        _ => {}
    }
    boolean(if all { ExprKind::And(operands) } else { ExprKind::Or(operands) }, span)
}

/// Arithmetic that would fail is left as it is, to fail if it runs.
pub(crate) fn arithmetic(operator: Operator, left: Expr, right: Expr, span: Span) -> Expr {
    match value_of(&left).zip(value_of(&right)).and_then(|(left, right)| operator.apply(left, right)) {
        Some(value) => number(value, span),
        None => Expr {
            kind: ExprKind::Arithmetic(operator, Box::new(left), Box::new(right)),
            ty: Types::INTEGER,
            span,
        },
    }
}

pub(crate) fn compare(comparison: Comparison, left: Expr, right: Expr, span: Span) -> Expr {
    match value_of(&left).zip(value_of(&right)) {
        Some((left, right)) => truth(comparison.holds(left, right), span),
        None => boolean(ExprKind::Compare(comparison, Box::new(left), Box::new(right)), span),
    }
}

pub(crate) fn conditional(condition: Expr, [first, second]: [Expr; 2], ty: TypeId, span: Span) -> Expr {
    let chosen = value_of(&condition).map(|value| if value == 0 { &second } else { &first });
    // Only a constant takes the place of the whole, since an undefined arm must still fail.
    match chosen.and_then(|arm| Some((value_of(arm)?, arm.ty))) {
        Some((value, ty)) => Expr { kind: ExprKind::Constant(value), ty, span },
        None => {
            let kind = ExprKind::Conditional(Box::new(condition), Box::new(first), Box::new(second));
            Expr { kind, ty, span }
        }
    }
}
