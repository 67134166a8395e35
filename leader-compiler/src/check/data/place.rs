//! The parts of variants and sequences that a model can name, and what it may do with them.

use leader_interface::description::FailureKind;

use super::build::{cast, checked, is_defined};
use super::types::Collection;
use crate::ast::{self, Name};
use crate::check::Checker;
use crate::check::place::into_place;
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::fold::{read, truth};
use crate::ir::{Expr, ExprKind, Form, Place, Root, StatementKind, TypeId};

impl<'a> Checker<'a> {
    /// `whole.name`, where `whole` is no plain record.
    pub(in crate::check) fn data_field(&mut self, whole: Place, name: &Name) -> Outcome<Place> {
        let position = self.common_field(whole.ty, name)?;
        let (whole, message) = (read(whole.clone()), format!("`{}` is undefined", self.quote(whole.span)));
        let is_sure = self.is_surely_defined(&whole);
        let whole = into_place(if is_sure { whole } else { self.repeated(whole, 1) });
        let is_there = if is_sure { truth(true, whole.span) } else { is_defined(self.part(&whole, 0)) };
        Ok(into_place(checked(is_there, read(self.part(&whole, position)), FailureKind::Undefined, message)))
    }

    /// The position of a field that every variant has.
    fn common_field(&mut self, ty: TypeId, name: &Name) -> Outcome<usize> {
        let variants = self.model.types.variants(ty);
        let found =
            variants.iter().map(|it| it.fields.iter().find(|(field, _)| *field == name.text).map(|it| it.1));
        let positions: Vec<_> = found.collect();
        let Some(owner) = positions.iter().position(Option::is_some) else {
            let mistake =
                Diagnostic::at(name.span, format!("`{}` has no field `{}`", self.type_name(ty), name.text));
            let mistake = match self.optional(ty) {
                Some(_) => mistake.note("take its value with `is Some(x)`, `match` or `unwrap()`"),
                None if variants.is_empty() => {
                    mistake.note(format!("a method is called as in `.{}()`", name.text))
                }
                None => mistake,
            };
            return Err(self.report(mistake));
        };
        if positions.iter().all(|position| *position == positions[0]) {
            return positions[0].ok_or(Reported);
        }
        let message =
            format!("not every variant of `{}` has the same field `{}`", self.type_name(ty), name.text);
        let note = format!("take it with `match`, or with `is {} {{ {} }}`", variants[owner].name, name.text);
        Err(self.report(Diagnostic::at(name.span, message).note(note)))
    }

    /// `whole[index]`, where `whole` is no plain array or multiset.
    pub(in crate::check) fn data_element(&mut self, whole: Place, index: &'a ast::Expr) -> Outcome<Place> {
        match self.collection(whole.ty) {
            Some(Collection::Sequence(sequence)) => {
                self.integer(index).map(|index| self.indexed(whole, sequence, index))
            }
            other => {
                let mistake =
                    Diagnostic::at(whole.span, format!("cannot index `{}`", self.type_name(whole.ty)));
                Err(self.report(if other.is_some() {
                    mistake.note("test for a member with `x in s`")
                } else {
                    mistake
                }))
            }
        }
    }

    /// The forms of the values that a place lies within.
    fn forms_around(&self, place: &Place) -> impl Iterator<Item = &Form> {
        let forms = self.model.owners(place).into_iter().map(|ty| self.model.types.form(ty));
        forms.filter(|form| **form != Form::Plain)
    }

    /// Whether a place lies within a variant, an option, a set or a sequence.
    pub(in crate::check) fn is_within_data(&self, place: &Place) -> bool {
        self.forms_around(place).next().is_some()
    }

    pub(in crate::check) fn require_no_variant_around(&mut self, place: Place) -> Outcome<Place> {
        if !matches!(place.root, Root::Value(_))
            && self.forms_around(&place).all(|form| *form == Form::Sequence)
        {
            if self.is_within_data(&place) {
                // A later index must not put the element out of use.
                self.require_no_writes(&read(place.clone()));
            }
            return Ok(place);
        }
        let message = format!("cannot change `{}`: it is part of a variant", self.quote(place.span));
        Err(self.report(Diagnostic::at(place.span, message).note("assign a whole variant")))
    }

    /// A value for an alias or a parameter. A part that may go out of use is copied.
    pub(in crate::check) fn lent(&self, value: Expr) -> Expr {
        match &value.kind {
            ExprKind::Read(place) if self.is_within_data(place) => self.copy_of(value),
            _ => value,
        }
    }

    /// A value that is no place.
    pub(in crate::check) fn copy_of(&self, value: Expr) -> Expr {
        let ty = value.ty;
        if matches!(value.kind, ExprKind::Read(_)) { cast(value, ty) } else { value }
    }

    /// `undefine place`. Within a sequence, that statement is kept for the elements that go out of use.
    pub(in crate::check) fn undefine(&mut self, place: Place) -> Outcome<StatementKind> {
        let value = Expr { kind: ExprKind::Undefined, ty: place.ty, span: place.span };
        if self.is_held(&place) {
            return self.fail(place.span, "an element of a sequence cannot be undefined");
        }
        Ok(if self.is_within_data(&place) {
            StatementKind::Assign(place, value)
        } else {
            StatementKind::Undefine(place)
        })
    }

    /// Checks a value that is assigned to a place.
    pub(in crate::check) fn assigned(&mut self, value: &'a ast::Expr, place: &Place) -> Outcome<Expr> {
        match self.is_held(place) {
            true => self.defined_value_for(value, Ok(place.ty)).map(|value| self.defined(value)),
            false => self.value_for(value, Ok(place.ty)),
        }
    }
}
