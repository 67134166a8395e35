//! Union, intersection, difference and inclusion, and removing a member.
//!
//! A set that fits in a word is worked on as an integer. Its bits are 0 for its members.

use super::Hint;
use super::build::{block, cast, operation, plus, relation, undefine, when};
use super::members::{Clause, Stream, Walk, count_slots, decided};
use super::types::Collection;
use crate::check::Checker;
use crate::diagnostic::Outcome;
use crate::ir::fold::{junction, not, number, read, truth, value_of};
use crate::ir::{
    Body, Comparison, Expr, ExprKind, Operator, Place, Quantifier, Selector, SlotTest, Statement,
    StatementKind, TypeId,
};
use crate::span::Span;

/// The most members of a set that is worked on as an integer.
const WORD_MEMBERS: u64 = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SetOperator {
    Union,
    Intersection,
    Difference,
}

/// Whether a set is known to hold every value of its type.
pub(super) fn is_every_value(set: &Expr) -> bool {
    matches!(&set.kind, ExprKind::Cast(bits) if value_of(bits) == Some(0))
}

impl Checker<'_> {
    /// The set of all the values of a simple type.
    pub(in crate::check) fn all_values(&mut self, element: TypeId, span: Span) -> Outcome<Expr> {
        self.require_simple(element, span, "a set of all values")?;
        let ty = self.collection_of(Collection::Bits { element }, span)?;
        if self.word_mask(ty).is_some() {
            return Ok(cast(number(0, span), ty));
        }
        let (local, member) = self.hidden(element, span);
        let clauses = vec![Clause::Each(Quantifier { local, steps: None })];
        self.collect(ty, vec![Stream { clauses, value: read(member) }], span)
    }

    /// The bits of a set, if it fits in a word.
    fn word_mask(&self, ty: TypeId) -> Option<i128> {
        let bits = self.collection(ty).filter(|it| matches!(it, Collection::Bits { .. }))?;
        Some(self.capacity(bits)).filter(|&size| size <= WORD_MEMBERS).map(|size| (1 << size) - 1)
    }

    /// Two sets as integers, with the mask of their bits, if they are alike and fit in a word.
    fn as_words(&mut self, left: &Expr, right: &Expr) -> Option<(TypeId, Expr)> {
        let mask = self.word_mask(left.ty).filter(|_| self.model.types.identical(left.ty, right.ty))?;
        Some((self.range_for((0, mask), left.span), number(mask, left.span)))
    }

    pub(super) fn set_operation(
        &mut self,
        operator: SetOperator,
        [left, right]: [Expr; 2],
        hint: Hint,
        span: Span,
    ) -> Outcome<Expr> {
        let (ty, mut body) = (left.ty, Body::default());
        if let Some((word, mask)) = self.as_words(&left, &right) {
            let (left, right) = (cast(left, word), cast(right, word));
            let bits = match operator {
                SetOperator::Union => operation(left, Operator::BitAnd, right),
                SetOperator::Intersection => operation(left, Operator::BitOr, right),
                SetOperator::Difference => {
                    operation(left, Operator::BitOr, operation(right, Operator::BitXor, mask))
                }
            };
            return Ok(Expr { span, ..cast(bits, ty) });
        }
        let mut first = self.members(left, Walk::Loop)?;
        if operator == SetOperator::Union {
            let second = self.members(right, Walk::Loop)?;
            return self.gathered(false, vec![first, second], hint.or(Some(ty)), span);
        }
        let other = read(self.settled_place(&mut body, right));
        let is_shared = self.contains(other, first.value.clone(), span)?;
        first.clauses.push(Clause::Where(match operator {
            SetOperator::Intersection => is_shared,
            _ => not(is_shared, span),
        }));
        Ok(block(body, self.collect(ty, vec![first], span)?, span))
    }

    /// Whether two sets of flags of compatible types are equal.
    pub(super) fn same_set(&mut self, left: Expr, right: Expr) -> Expr {
        match self.as_words(&left, &right) {
            Some((word, _)) => relation(cast(left, word), Comparison::Equal, cast(right, word)),
            None => relation(left, Comparison::Equal, right),
        }
    }

    pub(super) fn is_subset(&mut self, part: Expr, whole: Expr, span: Span) -> Outcome<Expr> {
        if let Some((word, mask)) = self.as_words(&part, &whole) {
            if is_every_value(&whole) && !part.calls() {
                return Ok(truth(true, span));
            }
            let outside = operation(
                operation(cast(part, word), Operator::BitXor, mask),
                Operator::BitAnd,
                cast(whole, word),
            );
            return Ok(Expr { span, ..relation(outside, Comparison::Equal, number(0, span)) });
        }
        let (members, mut body) = (self.members(part, Walk::Test)?, Body::default());
        let whole = read(self.settled_place(&mut body, whole));
        let is_there = self.contains(whole, members.value, span)?;
        Ok(block(body, decided(true, members.clauses, is_there, span), span))
    }

    /// `<=` or `<` on sets.
    pub(super) fn inclusion(&mut self, [part, whole]: [Expr; 2], strict: bool, span: Span) -> Outcome<Expr> {
        if !strict {
            return self.is_subset(part, whole, span);
        }
        let mut body = Body::default();
        let [part, whole] = [part, whole].map(|set| self.settled(&mut body, set));
        let (within, around) =
            (self.is_subset(part.clone(), whole.clone(), span)?, self.is_subset(whole, part, span)?);
        Ok(block(body, junction(true, vec![within, not(around, span)], span), span))
    }

    /// Adds to some code the removal of one member of a set or a multiset, if it is there.
    pub(super) fn remove(&mut self, body: &mut Body, place: &Place, value: Expr, span: Span) -> Outcome<()> {
        let collection = self.require_collection(&read(place.clone()))?;
        let value = self.sought(body, value, collection.element())?;
        let Collection::Slots { capacity, is_set, element } = collection else {
            let is_possible = junction(true, self.is_value_of(&value, collection.element()), span);
            body.statements.push(when(is_possible, vec![undefine(self.cell(place, Selector::Index(value)))]));
            return Ok(());
        };
        // The value may lie in the very slot that is emptied.
        let value = read(self.stored(body, value));
        let (slot, member) = self.any_slot(place, capacity);
        let test = self.equality(read(member), value.clone(), span)?;
        let sweep = SlotTest { slot, multiset: place.clone(), test: test.clone() };
        let sweep = Statement { kind: StatementKind::MultisetRemoveWhere(sweep), span };
        if is_set {
            body.statements.push(sweep);
            return Ok(());
        }
        // Taking out every copy and putting all but one back does not depend on the order of slots.
        let copies = read(self.stored(body, count_slots(slot, place.clone(), test)));
        let (others, _) = self.counter(number(1, span), plus(copies, -1), 1);
        let put_back = Statement {
            kind: StatementKind::MultisetAdd(self.converted(value, element)?, place.clone()),
            span,
        };
        body.statements.extend([sweep, Statement { kind: StatementKind::For(others, vec![put_back]), span }]);
        Ok(())
    }
}
