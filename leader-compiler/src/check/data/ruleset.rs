//! Rulesets over members and subsets, their `where`, and `let` around rules.
//!
//! A member of a set of flags is a parameter with a test in front of each guard. Any other member is
//! a `choose`, so that traces and fairness go by its value.

use super::build::{block, cast};
use super::copies::is_cheap;
use super::members::Walk;
use super::types::Collection;
use crate::ast::data::Let;
use crate::ast::{self, Domain};
use crate::check::Checker;
use crate::check::scope::{Access, Symbol};
use crate::diagnostic::Outcome;
use crate::ir::fold::{junction, not, read, truth, value_of};
use crate::ir::{
    Alias, Binder, Body, Expr, ExprKind, LocalId, Place, Role, Statement, StatementKind, TypeId,
};
use crate::span::Span;

impl<'a> Checker<'a> {
    /// Checks some items, and then forgets what their rulesets required.
    pub(in crate::check) fn filtering(&mut self, check: impl FnOnce(&mut Self)) {
        let outer = self.data.filters.len();
        check(self);
        self.data.filters.truncate(outer);
    }

    pub(in crate::check) fn ruleset_parameter(&mut self, written: &'a ast::Quantifier) {
        let name = &written.name;
        let bound = match &written.domain {
            Domain::Members(source) => {
                self.source(source).and_then(|source| self.member_parameter(name, source))
            }
            Domain::Subsets(source) => {
                self.source(source).and_then(|source| self.subset_parameter(name, source))
            }
            Domain::Type(_) | Domain::Steps(_) => {
                let parameter = self.parameter(written);
                self.context.extend(parameter);
                Ok(())
            }
        };
        if bound.is_err() {
            self.declare(name, Symbol::Invalid);
        }
        if let Some(Ok(filter)) = written.filter.as_ref().map(|filter| self.binding_test(filter)) {
            self.add_filter(filter);
        }
    }

    fn add_filter(&mut self, filter: Expr) {
        if value_of(&filter) != Some(1) {
            self.require_no_writes(&filter);
            self.data.filters.push(filter);
        }
    }

    /// Opens a parameter that takes every value of a type, downwards if `step` is negative.
    fn each_value(&mut self, name: &ast::Name, ty: TypeId, step: i128) -> (LocalId, Expr) {
        let (local, place) = self.hidden(ty, name.span);
        let (low, high) = self.model.types.bounds(ty).unwrap_or_default();
        let (first, count) = (if step < 0 { high } else { low }, self.model.types.size(ty) as u32);
        self.model.locals[local].name.clone_from(&name.text);
        self.context.push(Binder::Parameter { local, first, step, count });
        (local, read(place))
    }

    fn member_parameter(&mut self, name: &'a ast::Name, source: Expr) -> Outcome<()> {
        match self.require_collection(&source)? {
            Collection::Bits { element } => {
                let (local, member) = self.each_value(name, element, 1);
                let filter = self.contains(source, member, name.span)?;
                self.declare(name, Symbol::Local(local, Access::Quantified, 0));
                self.add_filter(filter);
                Ok(())
            }
            Collection::Slots { capacity, .. } => {
                self.choose(name, source, capacity);
                Ok(())
            }
            Collection::Sequence(_) => {
                self.members(source, Walk::Loop).and_then(|it| self.choose_from(name, it))
            }
        }
    }

    fn subset_parameter(&mut self, name: &'a ast::Name, set: Expr) -> Outcome<()> {
        let Some(Collection::Bits { .. }) = self.collection(set.ty) else {
            return self.subsets(set, Walk::Loop).and_then(|subsets| self.choose_from(name, subsets));
        };
        // The empty set has the greatest number, and comes first.
        let numbers = self.subset_numbers(&set)?;
        let subset = cast(self.each_value(name, numbers, -1).1, set.ty);
        let filter = self.is_subset(subset.clone(), set, name.span)?;
        self.declare_copy(name, Ok(subset));
        self.add_filter(filter);
        Ok(())
    }

    fn choose_from(&mut self, name: &'a ast::Name, stream: super::members::Stream) -> Outcome<()> {
        let (capacity, element) = (self.turns(&stream.clauses), stream.value.ty);
        let ty = self.collection_of(Collection::Slots { capacity, element, is_set: false }, name.span)?;
        let values = self.collect(ty, vec![stream], name.span)?;
        self.choose(name, values, capacity);
        Ok(())
    }

    fn choose(&mut self, name: &'a ast::Name, source: Expr, capacity: u64) {
        self.require_no_writes(&source);
        self.pass_filters(&source);
        let multiset = match source.kind {
            ExprKind::Read(place) if is_cheap(&read(place.clone())) => place,
            _ => {
                let (local, place) = self.hidden(source.ty, source.span);
                self.context.push(Binder::Alias(Alias { local, value: source }));
                place
            }
        };
        let (local, member) = self.any_slot(&multiset, capacity);
        self.model.locals[local].name.clone_from(&name.text);
        self.context.push(Binder::Choose { local, multiset });
        self.declare_copy(name, Ok(read(Place { span: name.span, ..member })));
    }

    /// Has the filters tested before a value that is evaluated ahead of the guard, if that can fail.
    pub(in crate::check) fn pass_filters(&mut self, value: &Expr) {
        if let Some(filter) = self.open_filters(value.span).filter(|_| !value.operands().is_empty()) {
            let test = Statement { span: filter.span, kind: StatementKind::Filter(filter) };
            let body = Body { variables: Vec::new(), statements: vec![test] };
            let value = block(body, truth(true, value.span), value.span);
            let local = self.hidden(value.ty, value.span).0;
            self.context.push(Binder::Alias(Alias { local, value }));
        }
    }

    /// What the open rulesets require of an instance, if anything.
    fn open_filters(&mut self, span: Span) -> Option<Expr> {
        let filter =
            (!self.data.filters.is_empty()).then(|| junction(true, self.data.filters.clone(), span))?;
        Some(self.repeated(filter, 1))
    }

    pub(in crate::check) fn filtered_guard(&mut self, guard: Option<Expr>, span: Span) -> Option<Expr> {
        match self.open_filters(span) {
            Some(filter) => Some(junction(true, [filter].into_iter().chain(guard).collect(), span)),
            None => guard,
        }
    }

    /// A condition that says nothing of the instances that the open rulesets leave out.
    pub(in crate::check) fn filtered_condition(&mut self, role: Role, condition: Expr) -> Outcome<Expr> {
        let span = condition.span;
        Ok(match (self.open_filters(span), role) {
            (None, _) => condition,
            (Some(filter), Role::Invariant | Role::Assumption | Role::Step) => {
                junction(false, vec![not(filter, span), condition], span)
            }
            (Some(filter), Role::Cover | Role::Final) => junction(true, vec![filter, condition], span),
            _ => {
                let message =
                    "a temporal property cannot stand inside a ruleset over members, or one with `where`";
                return self.fail(span, message);
            }
        })
    }

    /// A start state has no guard, so it begins by assuming the filters.
    pub(in crate::check) fn filtered_start(&mut self, mut start: crate::ir::Rule) -> crate::ir::Rule {
        start.body.statements.splice(..0, start.guard.take().map(assume));
        start
    }

    pub(in crate::check) fn let_item(&mut self, written: &'a Let) {
        let value = self.let_value(written);
        self.shadow();
        self.declare_copy(&written.name, value);
    }
}

fn assume(condition: Expr) -> Statement {
    Statement { span: condition.span, kind: StatementKind::Assume(condition) }
}
