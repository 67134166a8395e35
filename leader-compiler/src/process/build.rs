//! Short ways to make pieces of IR.

use std::collections::HashMap;

use crate::ir::fold::{boolean, compare, read};
use crate::ir::{
    Binder, Comparison, Expr, ExprKind, Local, LocalId, Model, Place, Quantifier, Root, Selector, Statement,
    StatementKind, TypeId,
};
use crate::span::Span;

pub(super) fn constant(value: i128, ty: TypeId, span: Span) -> Expr {
    Expr { kind: ExprKind::Constant(value), ty, span }
}

pub(super) fn equal(left: Expr, right: Expr) -> Expr {
    let span = left.span;
    compare(Comparison::Equal, left, right, span)
}

/// The value of a local.
pub(super) fn local(model: &Model, local: LocalId) -> Expr {
    read(local_place(model, local))
}

pub(super) fn local_place(model: &Model, local: LocalId) -> Place {
    let Local { ty, span, .. } = model.locals[local];
    Place { root: Root::Local(local), path: Vec::new(), ty, span }
}

/// The local that an expression reads, if it reads a whole one and does nothing else.
pub(super) fn as_local(expr: &Expr) -> Option<LocalId> {
    match &expr.kind {
        ExprKind::Read(Place { root: Root::Local(local), path, .. }) if path.is_empty() => Some(*local),
        _ => None,
    }
}

/// Another local with the same name and type.
pub(super) fn copy_of(model: &mut Model, local: LocalId) -> LocalId {
    model.locals.alloc(model.locals[local].clone())
}

pub(super) fn new_local(model: &mut Model, name: &str, ty: TypeId, span: Span) -> LocalId {
    model.locals.alloc(Local { name: name.to_owned(), ty, span })
}

/// A part of a place, which has type `ty`.
pub(super) fn part(mut place: Place, selector: Selector, ty: TypeId) -> Place {
    place.path.push(selector);
    Place { ty, ..place }
}

pub(super) fn assign(place: Place, value: Expr) -> Statement {
    Statement { span: value.span, kind: StatementKind::Assign(place, value) }
}

pub(super) fn undefine(place: Place) -> Statement {
    Statement { span: place.span, kind: StatementKind::Undefine(place) }
}

pub(super) fn assume(condition: Expr) -> Statement {
    Statement { span: condition.span, kind: StatementKind::Assume(condition) }
}

/// A `forall` or an `exists` over the types of some locals.
pub(super) fn quantified(
    kind: fn(Box<Quantifier>, Box<Expr>) -> ExprKind,
    locals: &[LocalId],
    body: Expr,
) -> Expr {
    let span = body.span;
    let wrap =
        |body, &local| boolean(kind(Box::new(Quantifier { local, steps: None }), Box::new(body)), span);
    locals.iter().rfold(body, wrap)
}

/// Ruleset parameters that take every value of their types.
pub(super) fn rulesets(model: &Model, parameters: &[LocalId]) -> Vec<Binder> {
    let ruleset = |&local: &LocalId| {
        let ty = model.locals[local].ty;
        let (first, _) = model.types.bounds(ty).unwrap_or_default();
        // A count that does not fit is far past the limit on instances either way.
        Binder::Parameter {
            local,
            first,
            step: 1,
            count: model.types.size(ty).try_into().unwrap_or(u32::MAX),
        }
    };
    parameters.iter().map(ruleset).collect()
}

/// Hands out names, and numbers one that is asked for again: `cell`, `cell_2`.
#[derive(Default)]
pub(super) struct Names(HashMap<String, usize>);

impl Names {
    pub(super) fn unique(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name) {
            let uses = self.0.entry(wanted.to_owned()).or_default();
            *uses += 1;
            name = format!("{wanted}_{uses}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}
