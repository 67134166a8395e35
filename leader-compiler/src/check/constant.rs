//! Expressions that must be constant, and why one is not.

use super::Checker;
use crate::ast;
use crate::diagnostic::{Diagnostic, Outcome};
use crate::ir::fold::value_of;
use crate::ir::{Expr, ExprKind, Operator, TypeId};
use crate::span::Span;

impl<'a> Checker<'a> {
    pub(super) fn constant(&mut self, expr: &'a ast::Expr) -> Outcome<(TypeId, i128)> {
        let checked = self.expr(expr)?;
        Ok((checked.ty, self.require_constant(&checked)?))
    }

    pub(super) fn constant_integer(&mut self, expr: &'a ast::Expr) -> Outcome<i128> {
        let checked = self.integer(expr)?;
        self.require_constant(&checked)
    }

    pub(super) fn require_constant(&mut self, expr: &Expr) -> Outcome<i128> {
        value_of(expr).ok_or_else(|| {
            let (span, reason) = obstacle(expr);
            self.report(Diagnostic::at(span, format!("a constant is needed here, but this {reason}")))
        })
    }
}

/// The first part of an expression that kept it from being folded, and what that part does.
fn obstacle(mut expr: &Expr) -> (Span, &'static str) {
    loop {
        let operands: Vec<&Expr> = match &expr.kind {
            ExprKind::Not(operand) | ExprKind::IsMember(operand, _) => vec![operand],
            ExprKind::And(operands) | ExprKind::Or(operands) => operands.iter().collect(),
            ExprKind::Arithmetic(_, left, right) | ExprKind::Compare(_, left, right) => vec![left, right],
            ExprKind::Conditional(condition, first, second) => {
                vec![condition, if value_of(condition) == Some(0) { second } else { first }]
            }
            _ => Vec::new(),
        };
        let reason = match (operands.iter().find(|operand| value_of(operand).is_none()), &expr.kind) {
            (Some(operand), _) => {
                expr = operand;
                continue;
            }
            (_, ExprKind::Arithmetic(Operator::Divide | Operator::Remainder, ..))
                if value_of(operands[1]) == Some(0) =>
            {
                "divides by zero"
            }
            (_, ExprKind::Arithmetic(..)) => "does not fit in 128 bits",
            (_, ExprKind::Call(_)) => "calls a function",
            (_, ExprKind::Read(_) | ExprKind::IsUndefined(_) | ExprKind::MultisetCount(_)) => {
                "reads a variable"
            }
            _ => "is only known when the model runs",
        };
        return (expr.span, reason);
    }
}
