//! The small pieces of IR that everything here is lowered to.

use leader_interface::description::FailureKind;

use crate::check::Checker;
use crate::ir::fold::{arithmetic, boolean, compare, number, read, value_of};
use crate::ir::{
    Block, Body, Checked, Comparison, Expr, ExprKind, Local, LocalId, Operator, Place, Quantifier, Root,
    Selector, Statement, StatementKind, Steps, TypeId, Types,
};
use crate::span::Span;

/// An empty collection, or `None`.
pub(super) fn empty(ty: TypeId, span: Span) -> Expr {
    Expr { kind: ExprKind::Undefined, ty, span }
}

pub(super) fn assign(place: Place, value: Expr) -> Statement {
    Statement { span: value.span, kind: StatementKind::Assign(place, value) }
}

pub(super) fn undefine(place: Place) -> Statement {
    Statement { span: place.span, kind: StatementKind::Undefine(place) }
}

pub(super) fn when(condition: Expr, statements: Vec<Statement>) -> Statement {
    Statement { span: condition.span, kind: StatementKind::If(vec![(condition, statements)], Vec::new()) }
}

/// Several statements as one.
pub(super) fn together(statements: Vec<Statement>) -> StatementKind {
    StatementKind::Alias(Vec::new(), statements)
}

pub(super) fn is_defined(place: Place) -> Expr {
    let span = place.span;
    boolean(ExprKind::Not(Box::new(boolean(ExprKind::IsUndefined(place), span))), span)
}

pub(super) fn operation(left: Expr, operator: Operator, right: Expr) -> Expr {
    let span = left.span;
    arithmetic(operator, left, right, span)
}

pub(super) fn plus(value: Expr, amount: i128) -> Expr {
    let span = value.span;
    if amount == 0 { value } else { operation(value, Operator::Add, number(amount, span)) }
}

pub(super) fn relation(left: Expr, comparison: Comparison, right: Expr) -> Expr {
    let span = left.span;
    compare(comparison, left, right, span)
}

/// A comparison with a number.
pub(super) fn versus(value: Expr, comparison: Comparison, other: i128) -> Expr {
    let span = value.span;
    relation(value, comparison, number(other, span))
}

pub(super) fn cast(value: Expr, ty: TypeId) -> Expr {
    Expr { span: value.span, kind: ExprKind::Cast(Box::new(value)), ty }
}

/// A value that is a failure unless a condition holds.
pub(super) fn checked(condition: Expr, value: Expr, kind: FailureKind, message: String) -> Expr {
    if value_of(&condition) == Some(1) {
        return value;
    }
    let (ty, span) = (value.ty, value.span);
    Expr { kind: ExprKind::Checked(Box::new(Checked { condition, value, kind, message })), ty, span }
}

/// A value that some statements work out first.
pub(super) fn block(body: Body, value: Expr, span: Span) -> Expr {
    if body.variables.is_empty() && body.statements.is_empty() {
        return Expr { span, ..value };
    }
    Expr { ty: value.ty, kind: ExprKind::Block(Box::new(Block { body, value })), span }
}

/// A place as if it had been written at `span`.
pub(super) fn at(place: &Place, span: Span) -> Place {
    Place { span, ..place.clone() }
}

impl Checker<'_> {
    /// A local name that the model does not see.
    pub(super) fn hidden(&mut self, ty: TypeId, span: Span) -> (LocalId, Place) {
        let local = self.model.locals.alloc(Local { name: "value".to_owned(), ty, span });
        (local, Place { root: Root::Local(local), path: Vec::new(), ty, span })
    }

    /// A new variable of some code.
    pub(super) fn variable(&mut self, body: &mut Body, ty: TypeId, span: Span) -> Place {
        let (local, place) = self.hidden(ty, span);
        body.variables.push(local);
        place
    }

    /// A new variable of some code, which the code goes on to give a value.
    pub(super) fn stored(&mut self, body: &mut Body, value: Expr) -> Place {
        let ty = self.storable(&value);
        let place = self.variable(body, ty, value.span);
        body.statements.push(assign(place.clone(), value));
        place
    }

    /// A quantifier that counts, and its value.
    pub(super) fn counter(&mut self, from: Expr, to: Expr, by: i128) -> (Quantifier, Expr) {
        let (local, place) = self.hidden(Types::INTEGER, from.span);
        let quantifier = Quantifier { local, steps: Some(Steps { by: number(by, from.span), from, to }) };
        self.note_counter(&quantifier);
        (quantifier, read(place))
    }

    /// The field at a position in a record, whatever its form.
    pub(in crate::check) fn part(&self, record: &Place, position: usize) -> Place {
        let mut place = Place { ty: self.model.types.fields(record.ty)[position].ty, ..record.clone() };
        place.path.push(Selector::Field(position));
        place
    }

    /// An element of an array or of a multiset, whatever its form.
    pub(super) fn cell(&self, row: &Place, selector: Selector) -> Place {
        let mut place = Place { ty: self.model.types.element(row.ty), ..row.clone() };
        place.path.push(selector);
        place
    }
}
