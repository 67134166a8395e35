//! `let`, `match` and `bound`, and blocks that see the names that a condition binds.

use super::build::{assign, together, when};
use crate::ast::data::{DataStatement, Let};
use crate::ast::{self};
use crate::check::Checker;
use crate::check::scope::{Access, Symbol};
use crate::diagnostic::Outcome;
use crate::ir::fold::{not, truth, value_of};
use crate::ir::{Expr, Predicate, PredicateId, Role, Statement, StatementKind};
use crate::span::Span;

impl<'a> Checker<'a> {
    pub(in crate::check) fn data_statement(
        &mut self,
        statement: &'a DataStatement,
        span: Span,
    ) -> Outcome<StatementKind> {
        match statement {
            DataStatement::Let(written) => self.let_statement(written),
            DataStatement::Match(written) => {
                let mut cases = self.match_statement(written, |this, block| Ok(this.copying_block(block)))?;
                let kind = StatementKind::If(cases.arms, cases.otherwise.unwrap_or_default());
                cases.first.push(Statement { kind, span });
                Ok(together(cases.first))
            }
            DataStatement::Method(method) => self.method_statement(method, span),
            DataStatement::Bound(condition, name) => {
                self.condition(condition).map(|test| self.named_bound(test, name.as_deref(), span).kind)
            }
        }
    }

    /// `bound "name" condition`. With no name, it goes by its condition.
    fn named_bound(&mut self, condition: Expr, name: Option<&str>, span: Span) -> Statement {
        let name =
            name.map_or_else(|| format!("`{}`", self.quote(condition.span)), |name| format!("\"{name}\""));
        self.bound(condition, format!("the bound {name}"), span)
    }

    /// Checks some statements, which begin by copying the names around them that they use.
    pub(in crate::check) fn copying_block(&mut self, block: &'a [ast::Statement]) -> Vec<Statement> {
        let (mut statements, rest) = self.copying(|this| this.statements(block));
        statements.extend(rest);
        statements
    }

    /// The value of a `let`, with the type that it declares.
    pub(super) fn let_value(&mut self, written: &'a Let) -> Outcome<Expr> {
        let Some(ty) = &written.ty else { return self.expr(&written.value) };
        let ty = self.ty(ty);
        let value = self.value_for(&written.value, ty)?;
        self.retyped(value, ty?)
    }

    fn let_statement(&mut self, written: &'a Let) -> Outcome<StatementKind> {
        let (value, name) = (self.let_value(written), &written.name);
        self.shadow();
        let value = value.inspect_err(|_| self.declare(name, Symbol::Invalid))?;
        if let Some(constant) = value_of(&value) {
            self.declare(name, Symbol::Constant(value.ty, constant));
            return Ok(together(Vec::new()));
        }
        let ty = self.storable(&value);
        let (local, place) = self.temporary(ty, name.span);
        self.model.locals[local].name.clone_from(&name.text);
        self.declare(name, Symbol::Local(local, Access::Copy, 0));
        Ok(assign(place, value).kind)
    }

    /// Abandons the step unless a condition holds, and records that for the report.
    pub(super) fn bound(&mut self, condition: Expr, name: String, span: Span) -> Statement {
        let record = StatementKind::Cover(truth(true, span), self.new_bound(name, span));
        let steps = [record, StatementKind::Assume(truth(false, span))].map(|kind| Statement { kind, span });
        Statement { span, ..when(not(condition, span), steps.into()) }
    }

    pub(super) fn new_bound(&mut self, name: String, span: Span) -> PredicateId {
        let goal =
            Predicate { name: Some(name), role: Role::Bound, context: Vec::new(), condition: None, span };
        self.model.predicates.alloc(goal)
    }
}
