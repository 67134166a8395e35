//! Operators, folded where their operands are constant.

use super::Checker;
use super::data::{Hint, has_binding_test};
use crate::ast::{self, Chain, Infix, Prefix};
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::fold::{arithmetic, compare, junction, not, number};
use crate::ir::{Comparison, Expr, Form, Operator, Types};
use crate::limits;
use crate::span::Span;

impl<'a> Checker<'a> {
    pub(super) fn prefix(&mut self, prefix: Prefix, operand: &'a ast::Expr, span: Span) -> Outcome<Expr> {
        let (operator, left) = match prefix {
            Prefix::Not => return Ok(not(self.condition(operand)?, span)),
            Prefix::Always | Prefix::Eventually => return Err(self.misplaced_temporal(span)),
            Prefix::Plus => (Operator::Add, 0),
            Prefix::Minus => (Operator::Subtract, 0),
            Prefix::Complement => (Operator::Subtract, -1),
        };
        Ok(arithmetic(operator, number(left, span), self.integer(operand)?, span))
    }

    /// Checks `whole`, which is `chain`.
    pub(super) fn chain(&mut self, whole: &'a ast::Expr, chain: &'a Chain, hint: Hint) -> Outcome<Expr> {
        let span = whole.span;
        match chain.operator() {
            Infix::Until => Err(self.misplaced_temporal(chain.operators[0].1)),
            Infix::Implies => self.implication(chain, span),
            Infix::Junction { .. } if has_binding_test(whole) => self.scoped(|this| this.binding_test(whole)),
            Infix::Compare(comparison) => self.comparison(comparison, chain, span),
            operator => match (self.operands(chain, hint), operator) {
                (operands, _) if self.are_collections(&operands) => {
                    self.collection_chain(chain, operands, hint, span)
                }
                (operands, Infix::Junction { all, bitwise }) => {
                    self.and_or((all, bitwise), chain, operands, span)
                }
                (operands, _) => {
                    let operands =
                        self.each(operands, |this, it| this.require_compatible(it?, Types::INTEGER))?;
                    self.left_to_right(chain, operands, span)
                }
            },
        }
    }

    fn misplaced_temporal(&mut self, span: Span) -> Reported {
        let note =
            "it belongs in a `LIVENESS` formula, under `!`, `&`, `|`, `->` or another temporal operator";
        self.report(Diagnostic::at(span, "a temporal operator cannot stand here").note(note))
    }

    fn implication(&mut self, chain: &'a Chain, span: Span) -> Outcome<Expr> {
        let (premise, conclusion) = self.given(&chain.operands[0], |this| this.condition(&chain.operands[1]));
        Ok(junction(false, vec![not(premise?, chain.operands[0].span), conclusion?], span))
    }

    /// `&` or `|`, which work on bits if the first operand is an integer.
    fn and_or(
        &mut self,
        (all, bitwise): (bool, bool),
        chain: &Chain,
        operands: Vec<Outcome<Expr>>,
        span: Span,
    ) -> Outcome<Expr> {
        let on_bits =
            bitwise && operands.iter().flatten().next().is_some_and(|first| self.is_integer(first.ty));
        let ty = if on_bits { Types::INTEGER } else { Types::BOOLEAN };
        // One operand of another type is enough to say that the operator does not fit.
        let mut fits = true;
        let operands = self.each(operands, |this, operand| match operand? {
            operand if this.compatible(operand.ty, ty) => Ok(operand),
            operand if std::mem::take(&mut fits) => {
                let takes = if bitwise { "either booleans or integers" } else { "booleans" };
                let (operator, found) = (this.quote(chain.operators[0].1), this.type_name(operand.ty));
                this.fail(operand.span, format!("`{operator}` joins {takes}, but this is `{found}`"))
            }
            _ => Err(Reported),
        })?;
        if on_bits { self.left_to_right(chain, operands, span) } else { Ok(junction(all, operands, span)) }
    }

    /// Counts so many more levels of operators in the expression that is open.
    pub(super) fn heighten(&mut self, levels: usize, span: Span) -> Outcome<()> {
        self.sizes.height += levels;
        if self.sizes.height > limits::EXPRESSION_HEIGHT {
            self.sizes.height = 0;
            return self.too_high(span);
        }
        Ok(())
    }

    /// Joins the checked operands of a chain of operators on integers.
    fn left_to_right(&mut self, chain: &Chain, mut operands: Vec<Expr>, span: Span) -> Outcome<Expr> {
        self.heighten(chain.operators.len(), span)?;
        let mut left = operands.remove(0);
        for ((&(operator, _), right), written) in
            chain.operators.iter().zip(operands).zip(&chain.operands[1..])
        {
            let operator = match operator {
                Infix::Arithmetic(operator) => operator,
                Infix::Junction { all: true, .. } => Operator::BitAnd,
                _ => Operator::BitOr,
            };
            left = arithmetic(operator, left, right, Span { end: written.span.end, ..span });
        }
        Ok(left)
    }

    fn comparison(&mut self, comparison: Comparison, chain: &'a Chain, span: Span) -> Outcome<Expr> {
        let written = [&chain.operands[0], &chain.operands[1]];
        let (left, right) =
            self.alike(written, None, "compare", |this, at, hint| this.expr_for(written[at], hint))?;
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        if is_equality
            && *self.model.types.form(left.ty) != Form::Plain
            && !self.model.types.is_simple(left.ty)
        {
            let equal = self.equality(left, right, span)?;
            return Ok(if comparison == Comparison::Equal { equal } else { not(equal, span) });
        }
        if let Some(inclusion) = self.set_comparison(comparison, &left, &right, span) {
            return inclusion;
        }
        if !is_equality && !self.is_integer(left.ty) {
            let message = format!("the values of `{}` have no order", self.type_name(left.ty));
            let diagnostic = Diagnostic::at(chain.operators[0].1, message);
            return Err(self.report(diagnostic.note("only `=` and `!=` compare them")));
        }
        Ok(compare(comparison, left, right, span))
    }
}
