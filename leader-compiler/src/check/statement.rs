//! Statements.

use super::Checker;
use super::expr::is_undefined;
use crate::ast;
use crate::diagnostic::{Outcome, Reported};
use crate::ir::fold::read;
use crate::ir::{Alias, Expr, Local, Output, Place, Predicate, Role, Root, Statement, StatementKind};
use crate::span::Span;

type Block = [ast::Statement];

impl<'a> Checker<'a> {
    /// The statements that have no mistake.
    pub(super) fn statements(&mut self, statements: &'a Block) -> Vec<Statement> {
        let mut checked = Vec::new();
        self.scoped(|this| {
            for statement in statements {
                checked
                    .extend(this.statement(statement).map(|kind| Statement { kind, span: statement.span }));
            }
        });
        checked
    }

    pub(super) fn statement(&mut self, statement: &'a ast::Statement) -> Outcome<StatementKind> {
        use ast::StatementKind::*;
        let span = statement.span;
        match &statement.kind {
            Assign(target, value) => self.assignment(target, value),
            Call(name, arguments) => self.call(name, arguments, span).map(StatementKind::Call),
            Clear(target) => self.target(target).map(StatementKind::Clear),
            Undefine(target) => self.target(target).and_then(|place| self.undefine(place)),
            If(arms, otherwise) => self.if_statement(arms, otherwise),
            Switch(subject, arms, otherwise) => self.switch(subject, arms, otherwise),
            For(quantifiers, body) => self.for_loop(quantifiers, body, span),
            While(condition, body) => {
                self.guarded(condition, body).map(|(test, body)| StatementKind::While(test, body))
            }
            Alias(aliases, body) => self.alias_statement(aliases, body),
            Return(value) => self.return_statement(value.as_ref(), span),
            Assert(condition, text) => {
                self.condition(condition).map(|test| StatementKind::Assert(test, text.clone()))
            }
            Assume(condition) => self.condition(condition).map(StatementKind::Assume),
            Cover(condition, name) => self.cover(condition, name.clone(), span),
            Error(text) => Ok(StatementKind::Error(text.clone())),
            PutText(text) => Ok(StatementKind::Put(Output::Text(text.clone()))),
            Put(value) if is_undefined(value) => Ok(StatementKind::Put(Output::Text("undefined".to_owned()))),
            Put(value) => self.expr(value).map(|value| self.put(value)),
            MultisetAdd(value, multiset) => self.multiset_add(value, multiset),
            MultisetRemove(slot, multiset) => self.multiset_remove(slot, multiset),
            MultisetRemoveWhere(test) => {
                self.slot_test(test, Self::target).map(StatementKind::MultisetRemoveWhere)
            }
            Data(statement) => self.data_statement(statement, span),
            Process(_) => self.fail(span, "this can stand only in a process"),
        }
    }

    fn assignment(&mut self, target: &'a ast::Expr, value: &'a ast::Expr) -> Outcome<StatementKind> {
        let target = self.target(target);
        let value = match &target {
            Ok(place) => self.assigned(value, place),
            Err(_) => self.value_for(value, Err(Reported)),
        };
        Ok(StatementKind::Assign(target?, value?))
    }

    /// Printing runs only for a trace, so an alias evaluates the value, with its effects and failures.
    fn put(&mut self, value: Expr) -> StatementKind {
        let (ty, span) = (value.ty, value.span);
        let local = self.model.locals.alloc(Local { name: "value".to_owned(), ty, span });
        let shown = read(Place { root: Root::Local(local), path: Vec::new(), ty, span });
        let print = Statement { kind: StatementKind::Put(Output::Value(shown)), span };
        StatementKind::Alias(vec![Alias { local, value }], vec![print])
    }

    fn guarded(&mut self, condition: &'a ast::Expr, body: &'a Block) -> Outcome<(Expr, Vec<Statement>)> {
        let (condition, body) = self.scoped(|this| (this.binding_test(condition), this.copying_block(body)));
        Ok((condition?, body))
    }

    fn if_statement(
        &mut self,
        arms: &'a [(ast::Expr, Vec<ast::Statement>)],
        otherwise: &'a Block,
    ) -> Outcome<StatementKind> {
        let arms = self.each(arms, |this, (condition, body)| this.guarded(condition, body));
        let otherwise = self.statements(otherwise);
        Ok(StatementKind::If(arms?, otherwise))
    }

    fn switch(
        &mut self,
        subject: &'a ast::Expr,
        arms: &'a [(Vec<ast::Expr>, Vec<ast::Statement>)],
        otherwise: &'a Block,
    ) -> Outcome<StatementKind> {
        let subject = self.switch_subject(subject);
        let ty = subject.as_ref().map(|subject| subject.ty).map_err(|_| Reported);
        let arms = self.each(arms, |this, (labels, body)| {
            let labels = this.each(labels, |this, label| this.defined_value_for(label, ty));
            let body = this.statements(body);
            Ok((labels?, body))
        });
        let otherwise = self.statements(otherwise);
        Ok(StatementKind::Switch(subject?, arms?, otherwise))
    }

    pub(super) fn switch_subject(&mut self, subject: &'a ast::Expr) -> Outcome<Expr> {
        let subject = self.expr(subject)?;
        self.require_simple(subject.ty, subject.span, "`switch`").map(|()| subject)
    }

    fn alias_statement(&mut self, aliases: &'a [ast::Binding], body: &'a Block) -> Outcome<StatementKind> {
        let (aliases, body) = self.scoped(|this| (this.each(aliases, Self::alias), this.statements(body)));
        Ok(StatementKind::Alias(aliases?.into_iter().flatten().collect(), body))
    }

    fn return_statement(&mut self, value: Option<&'a ast::Expr>, span: Span) -> Outcome<StatementKind> {
        match (value, self.result) {
            (None, None) => Ok(StatementKind::Return(None)),
            (Some(value), Some(ty)) => Ok(StatementKind::Return(Some(self.value_for(value, ty)?))),
            (Some(value), None) => {
                self.fail(value.span, "only a function with a result type can return a value")
            }
            (None, Some(ty)) => {
                self.fail(span, format!("this function must return a value of `{}`", self.type_name(ty?)))
            }
        }
    }

    fn cover(
        &mut self,
        condition: &'a ast::Expr,
        name: Option<String>,
        span: Span,
    ) -> Outcome<StatementKind> {
        let goal = Predicate { name, role: Role::Cover, context: Vec::new(), condition: None, span };
        Ok(StatementKind::Cover(self.condition(condition)?, self.model.predicates.alloc(goal)))
    }

    fn multiset_add(&mut self, value: &'a ast::Expr, multiset: &'a ast::Expr) -> Outcome<StatementKind> {
        let multiset = self.target(multiset);
        let element = self.multiset(&multiset).map(|(_, element)| element);
        Ok(StatementKind::MultisetAdd(self.value_for(value, element)?, multiset?))
    }

    fn multiset_remove(&mut self, slot: &'a ast::Expr, multiset: &'a ast::Expr) -> Outcome<StatementKind> {
        let (slot, multiset) = (self.expr(slot), self.target(multiset));
        self.multiset(&multiset)?;
        Ok(StatementKind::MultisetRemove(self.require_slot(slot?)?, multiset?))
    }
}
