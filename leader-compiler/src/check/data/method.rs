//! The methods of options and collections.

use leader_interface::description::FailureKind;

use super::build::{assign, block, checked, empty, versus};
use super::types::{Collection, Sequence};
use crate::ast::data::Method;
use crate::check::Checker;
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::fold::{conditional, not, number, read};
use crate::ir::{Alias, Body, Comparison, Expr, Place, Statement, StatementKind, TypeId};
use crate::span::Span;

/// A method's name, how many arguments it takes, and whether it is a statement that changes its receiver.
type Signature = (&'static str, usize, bool);

#[rustfmt::skip]
const OF_OPTIONS: &[Signature] =
    &[("is_some", 0, false), ("is_none", 0, false), ("unwrap", 0, false), ("unwrap_or", 1, false)];

#[rustfmt::skip]
const OF_COLLECTIONS: &[Signature] = &[
    ("len", 0, false), ("is_empty", 0, false), ("is_full", 0, false), ("contains", 1, false),
    ("send", 1, true), ("clear", 0, true),
];

const OF_UNORDERED: &[Signature] = &[("insert", 1, true), ("remove", 1, true)];

const OF_SETS: &[Signature] = &[("is_subset", 1, false)];

#[rustfmt::skip]
const OF_SEQUENCES: &[Signature] = &[
    ("first", 0, false), ("last", 0, false), ("get", 1, false), ("take", 1, false), ("skip", 1, false),
    ("starts_with", 1, false), ("push", 1, true), ("pop", 0, true), ("push_front", 1, true),
    ("pop_front", 0, true), ("push_back", 1, true), ("pop_back", 0, true), ("insert", 2, true),
    ("remove", 1, true), ("truncate", 1, true),
];

impl<'a> Checker<'a> {
    /// Checks that a type has a method that can be called in this way.
    fn require_method(&mut self, ty: TypeId, method: &Method, is_statement: bool, span: Span) -> Outcome<()> {
        let lists: &[&[Signature]] = match self.collection(ty) {
            Some(Collection::Sequence(_)) => &[OF_COLLECTIONS, OF_SEQUENCES],
            Some(collection) if collection.is_set() => &[OF_COLLECTIONS, OF_UNORDERED, OF_SETS],
            Some(_) => &[OF_COLLECTIONS, OF_UNORDERED],
            None if self.optional(ty).is_some() => &[OF_OPTIONS],
            None => &[],
        };
        let (known, name) = (lists.concat(), &method.name);
        let mistake = match known.iter().find(|(known, ..)| *known == name.text) {
            Some(&(_, arguments, changes)) if changes == is_statement => {
                let given = method.arguments.len();
                return self.require_arguments(name, arguments, given, span);
            }
            Some(_) if is_statement => {
                Diagnostic::at(span, format!("`{}` only gives a value, which is not used", name.text))
            }
            Some(_) => Diagnostic::at(span, format!("`{}` is a statement, and has no value", name.text)),
            None => {
                let message = format!("`{}` has no method `{}`", self.type_name(ty), name.text);
                let mistake = Diagnostic::at(name.span, message);
                let names: Vec<_> = known.iter().map(|(name, ..)| format!("`{name}`")).collect();
                if names.is_empty() {
                    mistake
                } else {
                    mistake.note(format!("its methods are {}", names.join(", ")))
                }
            }
        };
        Err(self.report(mistake))
    }

    pub(super) fn method_value(&mut self, method: &'a Method, span: Span) -> Outcome<Expr> {
        let receiver = match self.named_as_type(&method.receiver) {
            Some(_) => self.source(&method.receiver)?,
            None => self.expr(&method.receiver)?,
        };
        self.require_method(receiver.ty, method, false, span)?;
        let Some(collection) = self.collection(receiver.ty) else {
            return self.option_method(receiver, method, span);
        };
        let value = match (&*method.name.text, collection) {
            ("len", _) => self.length(receiver)?,
            ("is_empty", _) => self.is_empty(receiver)?,
            ("is_full", _) => not(self.has_room(receiver)?, span),
            ("contains", _) => {
                let value = self.expr_for(&method.arguments[0], Some(collection.element()))?;
                self.contains(receiver, value, span)?
            }
            (_, Collection::Sequence(sequence)) => {
                self.sequence_method((receiver, sequence), method, span)?
            }
            _ => {
                let whole = self.other_collection(&receiver, method)?;
                self.is_subset(receiver, whole, span)?
            }
        };
        Ok(Expr { span, ..value })
    }

    /// The argument of a method that compares two collections.
    fn other_collection(&mut self, receiver: &Expr, method: &'a Method) -> Outcome<Expr> {
        let other = self.expr_for(&method.arguments[0], Some(receiver.ty))?;
        self.require_alike(receiver, &other, "compare").map(|()| other)
    }

    fn option_method(&mut self, option: Expr, method: &'a Method, span: Span) -> Outcome<Expr> {
        let name = self.quote(option.span);
        let option = self.repeated(option, 1);
        let (present, value) = self.option_parts(option);
        Ok(match &*method.name.text {
            "is_some" => present,
            "is_none" => not(present, span),
            "unwrap" => checked(present, value, FailureKind::Runtime, format!("`{name}` is `None`")),
            _ => {
                let other = self.expr_for(&method.arguments[0], Some(value.ty))?;
                let (value, other) = self.alike_pair(value, other, "choose between")?;
                let ty = self.common_type(value.ty, other.ty, span)?;
                conditional(present, [value, other], ty, span)
            }
        })
    }

    fn sequence_method(&mut self, whole: (Expr, Sequence), method: &'a Method, span: Span) -> Outcome<Expr> {
        let (name, sequence) = (&*method.name.text, whole.1);
        match name {
            "first" | "last" => {
                let end = |this: &mut Self, _: &mut Body, whole: &Place| {
                    let index = if name == "first" {
                        number(sequence.first, span)
                    } else {
                        this.last_index(whole, sequence)
                    };
                    (versus(read(this.part(whole, 0)), Comparison::Greater, 0), index)
                };
                self.element_if_any(whole, end, span)
            }
            "get" => {
                let index = self.integer(&method.arguments[0])?;
                let at = |this: &mut Self, body: &mut Body, whole: &Place| {
                    let index = this.settled(body, index);
                    (this.has_index(whole, sequence, &index), index)
                };
                self.element_if_any(whole, at, span)
            }
            "take" | "skip" => {
                let count = self.integer(&method.arguments[0])?;
                self.cut(whole, count, name == "take", span)
            }
            _ => {
                let prefix = self.other_collection(&whole.0, method)?;
                let Some(Collection::Sequence(other)) = self.collection(prefix.ty) else {
                    return Err(Reported);
                };
                self.starts_with([whole, (prefix, other)], span)
            }
        }
    }

    pub(super) fn method_statement(&mut self, method: &'a Method, span: Span) -> Outcome<StatementKind> {
        let receiver = self.expr(&method.receiver)?;
        self.require_method(receiver.ty, method, true, span)?;
        let (collection, target) =
            (self.require_collection(&receiver)?, self.writable(&method.receiver, receiver)?);
        // The receiver is found once, since changing it may change its indices.
        let (local, place) = self.hidden(target.ty, target.span);
        let mut body = Body::default();
        self.change(&mut body, (&place, collection), method, span)?;
        if self.is_within_data(&target) {
            // Its arguments must not put the receiver out of use.
            self.require_no_writes(&block(body.clone(), empty(target.ty, span), span));
        }
        let statements = self.inline(body);
        Ok(StatementKind::Alias(vec![Alias { local, value: read(target) }], statements))
    }

    fn change(
        &mut self,
        body: &mut Body,
        (place, collection): (&Place, Collection),
        method: &'a Method,
        span: Span,
    ) -> Outcome<()> {
        let arguments = &method.arguments;
        let element = |this: &mut Self| {
            this.defined_value_for(&arguments[arguments.len() - 1], Ok(collection.element()))
        };
        match (&*method.name.text, collection) {
            ("clear", _) => body.statements.push(assign(place.clone(), empty(place.ty, span))),
            ("send", _) => {
                let value = element(self)?;
                self.send(body, (place, collection), value, span)?;
            }
            ("insert", Collection::Sequence(sequence)) => {
                let (index, value) = (self.integer(&arguments[0]), element(self));
                self.insert_at(body, place, sequence, [index?, value?]);
            }
            ("push_front", Collection::Sequence(sequence)) => {
                let value = element(self)?;
                self.insert_at(body, place, sequence, [number(sequence.first, span), value]);
            }
            ("insert" | "push" | "push_back", _) => {
                let value = element(self)?;
                body.statements.extend(self.add(place, value)?);
            }
            ("remove", Collection::Sequence(sequence)) => {
                let index = self.integer(&arguments[0])?;
                self.remove_at(body, place, sequence, index);
            }
            ("truncate", Collection::Sequence(sequence)) => {
                let count = self.integer(&arguments[0])?;
                self.truncate(body, place, sequence, count);
            }
            (name, Collection::Sequence(sequence)) => self.pop(body, place, sequence, name == "pop_front"),
            _ => {
                let value = self.expr_for(&arguments[0], Some(collection.element()))?;
                self.remove(body, place, value, span)?;
            }
        }
        Ok(())
    }

    /// Adds a value, and bounds the step by the room for it.
    fn send(
        &mut self,
        body: &mut Body,
        (place, collection): (&Place, Collection),
        mut value: Expr,
        span: Span,
    ) -> Outcome<()> {
        let name = format!("the capacity of `{}`", self.quote(place.span));
        match collection {
            Collection::Bits { .. } => {}
            Collection::Slots { .. } => {
                let kind = StatementKind::MultisetSend(
                    self.defined(value),
                    place.clone(),
                    self.new_bound(name, span),
                );
                body.statements.push(Statement { kind, span });
                return Ok(());
            }
            Collection::Sequence(sequence) => {
                let element = self.variable(body, sequence.element, value.span);
                body.statements.push(assign(element.clone(), self.defined(value)));
                let has_room = self.has_room(read(place.clone()))?;
                body.statements.push(self.bound(has_room, name, span));
                value = read(element);
            }
        }
        body.statements.extend(self.add(place, value)?);
        Ok(())
    }
}
