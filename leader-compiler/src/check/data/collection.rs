//! What all collections can do: literals, comprehensions, length, membership and adding.

use leader_interface::description::FailureKind;

use super::Hint;
use super::build::{assign, block, checked, empty, is_defined, plus, versus};
use super::members::{Stream, Walk, decided, increment, run};
use super::types::{Collection, Sequence};
use crate::ast::data::{DataExpr, Generator};
use crate::ast::{self};
use crate::check::Checker;
use crate::check::place::into_place;
use crate::diagnostic::{Diagnostic, Outcome};
use crate::ir::fold::{boolean, junction, number, read};
use crate::ir::{Body, Comparison, Expr, ExprKind, Place, Selector, Statement, StatementKind, TypeId};
use crate::span::Span;

impl<'a> Checker<'a> {
    /// The collection that is expected, if these brackets can make one.
    fn expected(&self, hint: Hint, ordered: bool) -> Option<(TypeId, Collection)> {
        hint.and_then(|ty| Some((ty, self.collection(ty).filter(|it| it.is_ordered() == ordered)?)))
    }

    pub(super) fn list(
        &mut self,
        ordered: bool,
        items: &'a [ast::Expr],
        hint: Hint,
        span: Span,
    ) -> Outcome<Expr> {
        let expected = self.expected(hint, ordered);
        if items.is_empty() {
            return expected.map(|(ty, _)| empty(ty, span)).ok_or_else(|| self.untyped(hint, span));
        }
        let items: Vec<_> = items.iter().collect();
        let values = self.alike_values(&items, expected.map(|(_, it)| it.element()), "list")?;
        let streams = values.into_iter().map(|value| Stream { clauses: Vec::new(), value }).collect();
        self.gathered(ordered, streams, hint, span)
    }

    pub(super) fn comprehension(
        &mut self,
        ordered: bool,
        generator: &'a Generator,
        hint: Hint,
        span: Span,
    ) -> Outcome<Expr> {
        let element = self.expected(hint, ordered).map(|(_, it)| it.element());
        let stream = self.generated(generator, element)?;
        let collection = self.gathered(ordered, vec![stream], hint, span)?;
        self.require_no_writes(&collection);
        Ok(collection)
    }

    pub(super) fn generated(&mut self, generator: &'a Generator, hint: Hint) -> Outcome<Stream> {
        let (clauses, value) = self.under(&generator.quantifiers, Walk::Loop, |this| {
            match (&generator.value, &generator.quantifiers[..]) {
                (Some(value), _) => this.expr_for(value, hint),
                (None, [only]) => this.named_value(&only.name, None),
                (None, several) => {
                    this.fail(several[0].span, "with several names, put a value and `for` first")
                }
            }
        });
        Ok(Stream { clauses: clauses?, value: value? })
    }

    /// The collection of some values. It has the expected type only if that is sure to hold them,
    /// so that a value which does not fit is a failure where it is stored, and not in a comparison.
    pub(super) fn gathered(
        &mut self,
        ordered: bool,
        streams: Vec<Stream>,
        hint: Hint,
        span: Span,
    ) -> Outcome<Expr> {
        let most = streams.iter().map(|stream| self.turns(&stream.clauses)).fold(0, u64::saturating_add);
        let values: Vec<_> = streams.iter().map(|stream| &stream.value).collect();
        let ty = match self.expected(hint, ordered) {
            Some((ty, expected))
                if values.iter().all(|value| self.fits(value, expected.element()))
                    && (matches!(expected, Collection::Bits { .. }) || most <= self.capacity(expected)) =>
            {
                ty
            }
            Some((ty, Collection::Slots { is_set: false, .. })) => ty,
            expected => {
                let element = self.type_for(&values, span)?;
                let kind = expected.map(|(_, it)| it).unwrap_or(match ordered {
                    true => Collection::Sequence(Sequence { first: 0, capacity: most, element }),
                    false => Collection::Bits { element },
                });
                self.like(kind, element, most, span)?
            }
        };
        self.collect(ty, streams, span)
    }

    /// A type that holds some convertible values.
    pub(super) fn type_for(&mut self, values: &[&Expr], span: Span) -> Outcome<TypeId> {
        let mut ty = self.storable(values[0]);
        for value in &values[1..] {
            if !self.fits(value, ty) {
                let other = self.storable(value);
                ty = self.join(ty, other, span)?;
            }
        }
        Ok(ty)
    }

    /// The collection of a type that holds the values of some streams.
    pub(super) fn collect(&mut self, ty: TypeId, streams: Vec<Stream>, span: Span) -> Outcome<Expr> {
        let mut body = Body::default();
        let result = self.variable(&mut body, ty, span);
        for Stream { clauses, value } in streams {
            let add = self.add(&result, value)?;
            run(&mut body, clauses, add, span);
        }
        Ok(block(body, read(result), span))
    }

    /// The statements that add a value to a collection: for a sequence, at its end.
    pub(super) fn add(&mut self, place: &Place, value: Expr) -> Outcome<Vec<Statement>> {
        let (collection, span) = (self.require_collection(&read(place.clone()))?, value.span);
        let value = self.require_compatible(value, collection.element())?;
        Ok(match collection {
            Collection::Bits { .. } => {
                vec![assign(self.cell(place, Selector::Index(value)), number(0, span))]
            }
            Collection::Slots { .. } => {
                vec![Statement { kind: StatementKind::MultisetAdd(self.defined(value), place.clone()), span }]
            }
            Collection::Sequence(sequence) => {
                let end = self.vacancy(place, sequence);
                vec![
                    assign(self.element_at(place, end), self.defined(value)),
                    increment(&self.part(place, 0)),
                ]
            }
        })
    }

    /// The index after a sequence's last, which is a failure if it is full.
    pub(super) fn vacancy(&self, place: &Place, sequence: Sequence) -> Expr {
        let length = read(self.part(place, 0));
        let has_room = versus(length.clone(), Comparison::Less, sequence.capacity.into());
        let message = format!("the sequence `{}` is full", self.quote(place.span));
        checked(has_room, plus(length, sequence.first), FailureKind::Runtime, message)
    }

    /// How many members a collection has.
    pub(super) fn length(&mut self, collection: Expr) -> Outcome<Expr> {
        let span = collection.span;
        if self.require_collection(&collection)?.is_ordered() {
            let length = self.part(&into_place(collection), 0);
            return Ok(self.defined(read(length)));
        }
        let members = self.members(collection, Walk::Test)?;
        Ok(self.count(members.clauses, span))
    }

    pub(super) fn has_room(&mut self, collection: Expr) -> Outcome<Expr> {
        let kind = self.require_collection(&collection)?;
        Ok(versus(self.length(collection)?, Comparison::Less, self.capacity(kind).into()))
    }

    pub(super) fn is_empty(&mut self, collection: Expr) -> Outcome<Expr> {
        let nothing = empty(collection.ty, collection.span);
        Ok(match self.require_collection(&collection)? {
            Collection::Bits { .. } => self.same_set(collection, nothing),
            _ => versus(self.length(collection)?, Comparison::Equal, 0),
        })
    }

    /// `value in source`.
    pub(super) fn membership(
        &mut self,
        value: &'a ast::Expr,
        source: &'a ast::Expr,
        span: Span,
    ) -> Outcome<Expr> {
        // A list is a chain of comparisons, and needs no type.
        if let ast::ExprKind::Data(data) = &source.unbracketed().kind
            && let DataExpr::List { items, .. } = &**data
        {
            let all: Vec<_> = [value].into_iter().chain(items).collect();
            let (mut values, mut body) = (self.alike_values(&all, None, "compare")?, Body::default());
            let value = self.defined(values.remove(0));
            let value = self.settled(&mut body, value);
            let tests = self.each(values, |this, item| this.equality(value.clone(), item, span))?;
            return Ok(block(body, junction(false, tests, span), span));
        }
        let source = self.source(source);
        let element = source.as_ref().ok().and_then(|it| self.collection(it.ty)).map(Collection::element);
        let value = self.expr_for(value, element);
        self.contains(source?, value?, span)
    }

    /// Whether a collection has a member. A value that it cannot hold is none.
    pub(super) fn contains(&mut self, source: Expr, value: Expr, span: Span) -> Outcome<Expr> {
        let (collection, mut body) = (self.require_collection(&source)?, Body::default());
        let value = self.sought(&mut body, value, collection.element())?;
        let test = if let Collection::Bits { element } = collection {
            let mut tests = self.is_value_of(&value, element);
            if !super::set::is_every_value(&source) {
                let set = self.settled_place(&mut body, source);
                tests.push(is_defined(self.cell(&set, Selector::Index(value))));
            }
            junction(true, tests, span)
        } else {
            let members = self.members(source, Walk::Test)?;
            decided(false, members.clauses, self.equality(members.value, value, span)?, span)
        };
        Ok(block(body, test, span))
    }

    /// A value to look for among members of a type, which can be used any number of times.
    pub(super) fn sought(&mut self, body: &mut Body, value: Expr, element: TypeId) -> Outcome<Expr> {
        if !self.convertible(value.ty, element) {
            let mistake = Diagnostic::at(value.span, self.mismatch(value.ty, element));
            return Err(self.report(self.explain_mismatch(mistake, value.ty, element)));
        }
        let value = self.defined(value);
        Ok(self.settled(body, value))
    }

    /// The tests of whether a value belongs to a simple type.
    pub(super) fn is_value_of(&self, value: &Expr, ty: TypeId) -> Vec<Expr> {
        match self.model.types.bounds(ty) {
            _ if self.fits(value, ty) => Vec::new(),
            Some((low, high)) if self.is_integer(ty) => vec![
                versus(value.clone(), Comparison::GreaterOrEqual, low),
                versus(value.clone(), Comparison::LessOrEqual, high),
            ],
            _ => vec![boolean(ExprKind::IsMember(Box::new(value.clone()), ty), value.span)],
        }
    }
}
