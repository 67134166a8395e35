//! Formulas of linear temporal logic.

use super::Checker;
use crate::ast::{Chain, Expr, ExprKind, Infix, Prefix};
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::Ltl;
use crate::limits;
use crate::span::Span;

/// Whether a temporal operator stands at the top of an expression, or under boolean operators and
/// quantifiers.
pub(super) fn is_temporal(expr: &Expr) -> bool {
    operators(expr) > 0
}

/// How many operators a formula has outside its state expressions.
fn operators(expr: &Expr) -> usize {
    match &expr.unbracketed().kind {
        ExprKind::Prefix(Prefix::Always | Prefix::Eventually, operand) => 1 + operators(operand),
        ExprKind::Prefix(Prefix::Not, operand) => match operators(operand) {
            0 => 0,
            inside => 1 + inside,
        },
        ExprKind::Quantified { body, .. } => operators(body),
        ExprKind::Chain(chain) => {
            let counts = || chain.operands.iter().map(operators).collect::<Vec<_>>();
            match chain.operator() {
                Infix::Until => 1 + counts().iter().sum::<usize>(),
                Infix::Implies | Infix::Junction { .. } => {
                    let counts = counts();
                    counts.iter().sum::<usize>() + counts.windows(2).filter(|pair| *pair != [0, 0]).count()
                }
                Infix::Compare(_) | Infix::Arithmetic(_) => 0,
            }
        }
        _ => 0,
    }
}

/// How many operators a formula has once each quantifier is written out as a conjunction.
fn written_out(formula: &Ltl) -> usize {
    match formula {
        Ltl::Atom(_) => 0,
        Ltl::Not(a) | Ltl::Always(a) | Ltl::Eventually(a) => written_out(a).saturating_add(1),
        Ltl::And(a, b) | Ltl::Or(a, b) | Ltl::Implies(a, b) | Ltl::Until(a, b) => {
            written_out(a).saturating_add(written_out(b)).saturating_add(1)
        }
        Ltl::Forall(count, body) => {
            written_out(body).saturating_add(1).saturating_mul((*count).max(1) as usize) - 1
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn ltl(&mut self, formula: &'a Expr) -> Outcome<Ltl> {
        let checked =
            (operators(formula) <= limits::LTL_OPERATORS).then(|| self.outermost(formula)).transpose()?;
        checked.filter(|checked| written_out(checked) <= limits::LTL_OPERATORS).ok_or_else(|| {
            let message = format!("this formula has more than {} operators", limits::LTL_OPERATORS);
            let note = "split it into several properties, or put it in a ruleset";
            self.report(Diagnostic::at(formula.span, message).note(note))
        })
    }

    /// A `forall` with nothing but `ALWAYS` around it is a ruleset: each value is checked by itself.
    fn outermost(&mut self, formula: &'a Expr) -> Outcome<Ltl> {
        let inner = formula.unbracketed();
        match &inner.kind {
            ExprKind::Quantified { all: true, quantifiers, body } if is_temporal(body) => {
                self.for_each_instance(quantifiers, |this, _| this.outermost(body))
            }
            ExprKind::Prefix(Prefix::Always, operand) => {
                self.require_one_reading(inner)?;
                Ok(Ltl::Always(Box::new(self.outermost(operand)?)))
            }
            _ => self.subformula(formula),
        }
    }

    fn subformula(&mut self, formula: &'a Expr) -> Outcome<Ltl> {
        let inner = formula.unbracketed();
        match &inner.kind {
            ExprKind::Prefix(prefix, operand) if is_temporal(inner) => {
                let wrap = match prefix {
                    Prefix::Always => Ltl::Always,
                    Prefix::Eventually => Ltl::Eventually,
                    _ => return Ok(Ltl::Not(Box::new(self.subformula(operand)?))),
                };
                self.require_one_reading(inner)?;
                Ok(wrap(Box::new(self.subformula(operand)?)))
            }
            ExprKind::Chain(chain) if is_temporal(inner) => self.joined(chain),
            ExprKind::Quantified { all, quantifiers, body } if is_temporal(body) => {
                let dual = |formula| if *all { formula } else { Ltl::Not(Box::new(formula)) };
                self.for_each_instance(quantifiers, |this, counts| {
                    let body = dual(this.subformula(body)?);
                    Ok(dual(counts.into_iter().rfold(body, |body, count| Ltl::Forall(count, Box::new(body)))))
                })
            }
            _ => self.atom(formula).map(Ltl::Atom),
        }
    }

    fn joined(&mut self, chain: &'a Chain) -> Outcome<Ltl> {
        let operands = match chain.operator() {
            Infix::Junction { all, .. } => {
                let is_formula = |_: &Self, operand: &Expr| is_temporal(operand);
                self.mixed_operands((all, &chain.operands), is_formula, Self::subformula, Ltl::Atom)
            }
            _ => self.each(&chain.operands, Self::subformula),
        };
        let join = match chain.operator() {
            Infix::Junction { all: true, .. } => Ltl::And,
            Infix::Junction { all: false, .. } => Ltl::Or,
            Infix::Implies => Ltl::Implies,
            _ => Ltl::Until,
        };
        operands?.into_iter().reduce(|left, right| join(Box::new(left), Box::new(right))).ok_or(Reported)
    }

    /// Refuses `ALWAYS` or `EVENTUALLY` before an unbracketed operand that joins a temporal formula
    /// to something, since a reader may take it to govern only the first part.
    fn require_one_reading(&mut self, formula: &Expr) -> Outcome<()> {
        let (mut operand, mut prefixes) = (formula, Vec::new());
        while let ExprKind::Prefix(prefix, inner) = &operand.kind {
            prefixes.push(*prefix);
            operand = inner;
        }
        let ExprKind::Chain(chain) = &operand.kind else { return Ok(()) };
        let first = &chain.operands[0];
        let is_response =
            prefixes == [Prefix::Always] && chain.operator() == Infix::Implies && !is_temporal(first);
        if is_response || !is_temporal(operand) {
            return Ok(());
        }
        let head = self.quote(Span { end: operand.span.start, ..formula.span });
        let (left, right) =
            (self.quote(first.span), self.quote(Span { start: first.span.end, ..operand.span }));
        let diagnostic = Diagnostic::at(formula.span, "this formula can be read in two ways; add brackets")
            .note(format!("either `({head} {left}) {right}`"))
            .note(format!("or `{head} ({left} {right})`"));
        Err(self.report(diagnostic))
    }
}
