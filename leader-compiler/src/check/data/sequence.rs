//! Sequences. The elements past the length are undefined, so equal contents are equal bits.

use leader_interface::description::FailureKind;

use super::build::{assign, block, checked, empty, operation, plus, relation, undefine, versus};
use super::members::{Clause, Stream, decided, increment, run};
use super::types::Sequence;
use crate::check::Checker;
use crate::check::place::into_place;
use crate::diagnostic::Outcome;
use crate::ir::fold::{conditional, junction, number, read};
use crate::ir::{Body, Comparison, Expr, Operator, Place, Quantifier, Selector};
use crate::span::Span;

impl Checker<'_> {
    /// The element at an index, which is not checked against the length.
    pub(super) fn element_at(&self, whole: &Place, index: Expr) -> Place {
        self.cell(&self.part(whole, 1), Selector::Index(index))
    }

    /// The last index in use, which is one before the first if there is none.
    pub(super) fn last_index(&self, whole: &Place, sequence: Sequence) -> Expr {
        plus(read(self.part(whole, 0)), sequence.first - 1)
    }

    pub(super) fn indices(&mut self, whole: &Place, sequence: Sequence) -> (Quantifier, Expr) {
        self.counter(number(sequence.first, whole.span), self.last_index(whole, sequence), 1)
    }

    /// Whether an index lies between the first and `last`.
    fn is_between(&self, index: &Expr, sequence: Sequence, last: Expr) -> Expr {
        let mut tests = vec![relation(last, Comparison::GreaterOrEqual, index.clone())];
        if self.extent(index).0 < sequence.first {
            tests.push(versus(index.clone(), Comparison::GreaterOrEqual, sequence.first));
        }
        junction(true, tests, index.span)
    }

    /// Whether a sequence has an index.
    pub(super) fn has_index(&self, whole: &Place, sequence: Sequence, index: &Expr) -> Expr {
        // With the length alone on one side, a guard can test it in many states at once.
        let is_reached =
            relation(read(self.part(whole, 0)), Comparison::Greater, plus(index.clone(), -sequence.first));
        let is_past_start = versus(index.clone(), Comparison::GreaterOrEqual, sequence.first);
        let tests =
            [is_reached].into_iter().chain((self.extent(index).0 < sequence.first).then_some(is_past_start));
        junction(true, tests.collect(), index.span)
    }

    fn checked_index(&self, whole: &Place, is_there: Expr, index: Expr) -> Expr {
        let message =
            format!("`{}` has no element at the index `{}`", self.quote(whole.span), self.quote(index.span));
        checked(is_there, index, FailureKind::Range, message)
    }

    /// `whole[index]`.
    pub(super) fn indexed(&mut self, whole: Place, sequence: Sequence, index: Expr) -> Place {
        let (whole, span, mut body) =
            (into_place(self.repeated(read(whole), 1)), index.span, Body::default());
        let index = self.settled(&mut body, index);
        let index = self.checked_index(&whole, self.has_index(&whole, sequence, &index), index);
        self.element_at(&whole, block(body, index, span))
    }

    /// The element at an index as an option. `index` is given the sequence.
    pub(super) fn element_if_any(
        &mut self,
        (whole, sequence): (Expr, Sequence),
        index: impl FnOnce(&mut Self, &mut Body, &Place) -> (Expr, Expr),
        span: Span,
    ) -> Outcome<Expr> {
        let (ty, mut body) = (self.option_of(sequence.element, span)?, Body::default());
        let whole = self.settled_place(&mut body, whole);
        let (is_there, index) = index(self, &mut body, &whole);
        let some = self.some_of(read(self.element_at(&whole, index)), ty, span)?;
        Ok(block(body, conditional(is_there, [some, empty(ty, span)], ty, span), span))
    }

    /// The first `count` elements if they are `kept`, and else the rest.
    pub(super) fn cut(
        &mut self,
        (whole, sequence): (Expr, Sequence),
        count: Expr,
        kept: bool,
        span: Span,
    ) -> Outcome<Expr> {
        let (ty, mut body) = (whole.ty, Body::default());
        let whole = self.settled_place(&mut body, whole);
        let count = self.natural(&mut body, count);
        let (each, index) = self.indices(&whole, sequence);
        let comparison = if kept { Comparison::Less } else { Comparison::GreaterOrEqual };
        let filter = relation(plus(index.clone(), -sequence.first), comparison, count);
        let value = read(self.element_at(&whole, index));
        let stream = Stream { clauses: vec![Clause::Each(each), Clause::Where(filter)], value };
        Ok(block(body, self.collect(ty, vec![stream], span)?, span))
    }

    /// A number of elements, which is a failure if it is negative.
    fn natural(&mut self, body: &mut Body, count: Expr) -> Expr {
        let count = read(self.stored(body, count));
        let is_natural = versus(count.clone(), Comparison::GreaterOrEqual, 0);
        let message = format!("the length `{}` is negative", self.quote(count.span));
        read(self.stored(body, checked(is_natural, count, FailureKind::Range, message)))
    }

    pub(super) fn starts_with(
        &mut self,
        [whole, prefix]: [(Expr, Sequence); 2],
        span: Span,
    ) -> Outcome<Expr> {
        let mut body = Body::default();
        let (long, short) = (self.settled_place(&mut body, whole.0), self.settled_place(&mut body, prefix.0));
        let (each, index) = self.indices(&short, prefix.1);
        let own = read(self.element_at(&long, plus(index.clone(), whole.1.first - prefix.1.first)));
        let same = self.equality(own, read(self.element_at(&short, index)), span)?;
        let is_longer =
            relation(read(self.part(&long, 0)), Comparison::GreaterOrEqual, read(self.part(&short, 0)));
        let tests = vec![is_longer, decided(true, vec![Clause::Each(each)], same, span)];
        Ok(block(body, junction(true, tests, span), span))
    }

    /// Adds to some code the insertion of an element at an index, from the first to one past the last.
    pub(super) fn insert_at(
        &mut self,
        body: &mut Body,
        whole: &Place,
        sequence: Sequence,
        [index, value]: [Expr; 2],
    ) {
        let (index, value) = (read(self.stored(body, index)), self.defined(value));
        let value = read(self.stored(body, value));
        let end = read(self.stored(body, self.vacancy(whole, sequence)));
        let index = self.checked_index(whole, self.is_between(&index, sequence, end.clone()), index);
        let index = read(self.stored(body, index));
        let (each, to) = self.counter(end, plus(index.clone(), 1), -1);
        let shift = assign(self.element_at(whole, to.clone()), read(self.element_at(whole, plus(to, -1))));
        run(body, vec![Clause::Each(each)], vec![shift], whole.span);
        body.statements
            .extend([assign(self.element_at(whole, index), value), increment(&self.part(whole, 0))]);
    }

    /// Adds to some code the removal of the element at an index.
    pub(super) fn remove_at(&mut self, body: &mut Body, whole: &Place, sequence: Sequence, index: Expr) {
        let index = read(self.stored(body, index));
        let index = self.checked_index(whole, self.has_index(whole, sequence, &index), index);
        let index = read(self.stored(body, index));
        self.close_gap(body, whole, sequence, index);
    }

    /// Adds to some code the removal of the element at one end.
    pub(super) fn pop(&mut self, body: &mut Body, whole: &Place, sequence: Sequence, at_front: bool) {
        match at_front {
            true => self.close_gap(body, whole, sequence, number(sequence.first, whole.span)),
            false => self.shorten(body, whole, sequence),
        }
    }

    fn close_gap(&mut self, body: &mut Body, whole: &Place, sequence: Sequence, index: Expr) {
        let (each, from) = self.counter(plus(index, 1), self.last_index(whole, sequence), 1);
        let shift =
            assign(self.element_at(whole, plus(from.clone(), -1)), read(self.element_at(whole, from)));
        run(body, vec![Clause::Each(each)], vec![shift], whole.span);
        self.shorten(body, whole, sequence);
    }

    fn shorten(&mut self, body: &mut Body, whole: &Place, sequence: Sequence) {
        let length = self.part(whole, 0);
        let has_one = versus(read(length.clone()), Comparison::Greater, 0);
        let message = format!("the sequence `{}` is empty", self.quote(whole.span));
        let last = checked(has_one, self.last_index(whole, sequence), FailureKind::Runtime, message);
        body.statements
            .extend([undefine(self.element_at(whole, last)), assign(length.clone(), plus(read(length), -1))]);
    }

    /// Adds to some code the removal of all but the first `count` elements.
    pub(super) fn truncate(&mut self, body: &mut Body, whole: &Place, sequence: Sequence, count: Expr) {
        let first_lost =
            operation(self.natural(body, count), Operator::Add, number(sequence.first, whole.span));
        let (each, _) = self.counter(first_lost, self.last_index(whole, sequence), 1);
        let mut turn = Body::default();
        self.shorten(&mut turn, whole, sequence);
        run(body, vec![Clause::Each(each)], turn.statements, whole.span);
    }
}
