//! Options, sets and sequences whose capacities or ranges differ.

use super::build::{block, empty};
use super::extent::hull;
use super::members::Walk;
use super::types::{Collection, Sequence};
use crate::check::Checker;
use crate::diagnostic::Outcome;
use crate::ir::fold::{conditional, read};
use crate::ir::{Body, Expr, ExprKind, TypeId};
use crate::span::Span;

/// A set that the checker gives a type has a bit for each value, if they are at most so many.
const MOST_BITS: u128 = 1 << 10;

impl Checker<'_> {
    /// What two options, or two collections of one kind, hold.
    fn contents(&self, left: TypeId, right: TypeId) -> Option<(TypeId, TypeId)> {
        self.optional(left).zip(self.optional(right)).or_else(|| {
            let (left, right) = (self.collection(left)?, self.collection(right)?);
            // Multisets mix only at one capacity, as in CMurphi.
            (left.is_set() && right.is_set() || left.is_ordered() && right.is_ordered())
                .then(|| (left.element(), right.element()))
        })
    }

    /// Whether a value of one type may become one of the other, if need be member by member.
    pub(in crate::check) fn convertible(&self, from: TypeId, to: TypeId) -> bool {
        self.compatible(from, to)
            || self.contents(from, to).is_some_and(|(from, to)| self.convertible(from, to))
    }

    /// A value that is compatible with a type that it is convertible to.
    pub(in crate::check) fn converted(&mut self, value: Expr, to: TypeId) -> Outcome<Expr> {
        let (span, mut body) = (value.span, Body::default());
        if matches!(value.kind, ExprKind::Undefined) {
            return Ok(empty(to, span));
        } else if self.compatible(value.ty, to) {
            return Ok(value);
        } else if self.optional(to).is_none() {
            let members = self.members(value, Walk::Loop)?;
            return self.collect(to, vec![members], span);
        }
        let option = read(self.settled_place(&mut body, value));
        let (present, payload) = self.option_parts(option);
        let arms = [self.some_of(payload, to, span)?, empty(to, span)];
        Ok(block(body, conditional(present, arms, to, span), span))
    }

    /// A value of exactly a type that it is convertible to.
    pub(super) fn retyped(&mut self, value: Expr, to: TypeId) -> Outcome<Expr> {
        let (value, mut body) = (self.converted(value, to)?, Body::default());
        if self.model.types.identical(value.ty, to) {
            return Ok(value);
        }
        let (span, copy) = (value.span, self.variable(&mut body, to, value.span));
        body.statements.push(super::build::assign(copy.clone(), value));
        Ok(block(body, read(copy), span))
    }

    /// Two options or collections as values of one type. Other values stay as they are.
    pub(in crate::check) fn unified(&mut self, left: Expr, right: Expr) -> Outcome<(Expr, Expr)> {
        if self.contents(left.ty, right.ty).is_none() {
            return Ok((left, right));
        }
        let ty = self.join(left.ty, right.ty, left.span)?;
        Ok((self.retyped(left, ty)?, self.retyped(right, ty)?))
    }

    /// Whether storing a value in a type cannot fail.
    pub(super) fn fits(&self, value: &Expr, ty: TypeId) -> bool {
        if self.is_integer(value.ty) && self.is_integer(ty) {
            let bounds = self.model.types.bounds(ty).unwrap_or_default();
            return hull(self.extent(value), bounds) == bounds;
        }
        let is_member = |member: &TypeId| self.member_types(ty).contains(member);
        self.model.types.identical(value.ty, ty) || self.member_types(value.ty).iter().all(is_member)
    }

    /// A type that holds the values of two convertible types, neither of which is `integer`.
    pub(super) fn join(&mut self, left: TypeId, right: TypeId, span: Span) -> Outcome<TypeId> {
        let types = &self.model.types;
        if types.identical(left, right) {
            return Ok(left);
        } else if self.is_integer(left) {
            let [left, right] = [left, right].map(|ty| types.bounds(ty).unwrap_or_default());
            return Ok(self.range_for(hull(left, right), span));
        } else if self.is_symbolic(left) {
            return self.common_type(left, right, span);
        }
        let Some((first, second)) = self.contents(left, right) else { return Ok(left) };
        let element = self.join(first, second, span)?;
        match self.collection(left).zip(self.collection(right)) {
            Some((left, right)) => {
                self.like(left, element, self.capacity(left).max(self.capacity(right)), span)
            }
            None => self.option_of(element, span),
        }
    }

    /// A type for so many members, of the same kind as a collection.
    pub(super) fn like(
        &mut self,
        kind: Collection,
        element: TypeId,
        most: u64,
        span: Span,
    ) -> Outcome<TypeId> {
        let (capacity, types) = (most.max(1), &self.model.types);
        let collection = match kind {
            Collection::Sequence(sequence) => {
                Collection::Sequence(Sequence { capacity, element, ..sequence })
            }
            _ if kind.is_set() && (1..=MOST_BITS.max(most.into())).contains(&types.size(element)) => {
                Collection::Bits { element }
            }
            _ => Collection::Slots { capacity, element, is_set: kind.is_set() },
        };
        self.collection_of(collection, span)
    }
}
