//! `match`, which is a chain of conditions.

use leader_interface::description::FailureKind;

use super::Hint;
use super::build::{block, checked};
use crate::ast::data::{Arm, Match};
use crate::ast::{self};
use crate::check::Checker;
use crate::diagnostic::{Outcome, Reported};
use crate::ir::fold::{conditional, junction};
use crate::ir::{Body, Expr, Statement};
use crate::span::Span;

/// A `match` as an `if`.
pub(in crate::check) struct Cases<T> {
    /// What runs before the first test.
    pub first: Vec<Statement>,
    pub arms: Vec<(Expr, T)>,
    pub otherwise: Option<T>,
}

/// The arms with their tests, and what is left for `else`.
type Arms<T> = (Vec<(Expr, T)>, Option<T>);

impl<'a> Checker<'a> {
    /// Checks a `match` of statements. `check` is given those of each arm.
    pub(in crate::check) fn match_statement<T>(
        &mut self,
        written: &'a Match<Vec<ast::Statement>>,
        mut check: impl FnMut(&mut Self, &'a [ast::Statement]) -> Outcome<T>,
    ) -> Outcome<Cases<T>> {
        let mut body = Body::default();
        let subject = self.expr(&written.subject).map(|subject| self.settled_once(&mut body, subject));
        let (arms, otherwise) = self.cases_of(written, &subject, |this, block| check(this, block))?;
        Ok(Cases { first: self.inline(body), arms, otherwise })
    }

    pub(super) fn match_value(
        &mut self,
        written: &'a Match<ast::Expr>,
        hint: Hint,
        span: Span,
    ) -> Outcome<Expr> {
        let (mut body, mut hint) = (Body::default(), hint);
        let subject = self.expr(&written.subject).map(|subject| self.settled(&mut body, subject));
        let (mut arms, otherwise) = self.cases_of(written, &subject, |this, value| {
            let value = this.expr_for(value, hint)?;
            hint = hint.or(Some(value.ty));
            Ok(value)
        })?;
        self.heighten(arms.len(), span)?;
        // The last arm covers all that is left, but its test fails where that is undefined.
        let last = |(test, value)| checked(test, value, FailureKind::Runtime, "no case matches".to_owned());
        let mut result = otherwise.or_else(|| arms.pop().map(last)).ok_or(Reported)?;
        for (test, value) in arms.into_iter().rev() {
            let (first, second) = self.alike_pair(value, result, "choose between")?;
            let ty = self.common_type(first.ty, second.ty, span)?;
            result = conditional(test, [first, second], ty, span);
        }
        self.require_no_writes(&result);
        Ok(block(body, result, span))
    }

    fn cases_of<W, T>(
        &mut self,
        written: &'a Match<W>,
        subject: &Outcome<Expr>,
        mut check: impl FnMut(&mut Self, &'a W) -> Outcome<T>,
    ) -> Outcome<Arms<T>> {
        let (mut covered, mut is_known) = (Vec::new(), true);
        let arms = self.each(&written.arms, |this, Arm { patterns, condition, body }| {
            this.scoped(|this| {
                let (binds, matched) =
                    this.declares_copy(|this| this.each(patterns, |this, it| this.matches(subject, it)));
                let matched = match &patterns[..] {
                    [] => Err(Reported),
                    [_, second, ..] if binds => {
                        this.fail(second.span, "a case with several patterns cannot bind a name")
                    }
                    _ => matched,
                };
                is_known &= matched.is_ok();
                let (filter, body) = (condition.as_ref().map(|it| this.binding_test(it)), check(this, body));
                let (tests, shapes): (Vec<_>, Vec<_>) = matched?.into_iter().unzip();
                covered.extend(shapes.into_iter().filter(|_| filter.is_none()));
                let (span, filter) = (patterns[0].span, filter.transpose()?);
                let test =
                    junction(true, [junction(false, tests, span)].into_iter().chain(filter).collect(), span);
                this.require_no_writes(&test);
                Ok((test, body?))
            })
        });
        let otherwise = written.otherwise.as_ref().map(|body| check(self, body)).transpose();
        if let (Ok(subject), None, true) = (subject, &written.otherwise, is_known) {
            self.require_exhaustive(subject.ty, &covered, written.subject.span)?;
        }
        Ok((arms?, otherwise?))
    }
}
