//! Literals of records, variants and options.

use std::collections::HashMap;

use super::Hint;
use super::build::{assign, block, empty, is_defined};
use crate::ast::{self, Binding, Name};
use crate::check::Checker;
use crate::check::place::into_place;
use crate::check::scope::{Symbol, duplicate};
use crate::diagnostic::{Diagnostic, Outcome, Reported, abridge};
use crate::ir::fold::{number, read, truth, value_of};
use crate::ir::{Body, Expr, ExprKind, Form, Place, Selector, StatementKind, TypeId, TypeKind};
use crate::span::Span;

/// A record's type, or one variant of an enum.
#[derive(Clone)]
pub(super) struct Constructor {
    pub ty: TypeId,
    pub variant: Option<usize>,
    /// The name of each field, and its position in the record that holds it.
    pub fields: Vec<(String, usize)>,
}

impl Constructor {
    pub fn is_positional(&self) -> bool {
        self.fields.first().is_some_and(|(name, _)| name == "0")
    }

    /// How it is written with its fields.
    pub fn spelling(&self, name: &str) -> String {
        match self.fields.len() {
            0 => name.to_owned(),
            count if self.is_positional() => format!("{name}({})", vec!["_"; count].join(", ")),
            _ => format!("{name} {{ {} }}", abridge(self.fields.iter().map(|(field, _)| field.clone()))),
        }
    }
}

impl<'a> Checker<'a> {
    /// Whether a name is `Some` or `None`, and the model gives it no other meaning.
    pub(in crate::check) fn is_option_word(&self, name: &Name, word: &str) -> bool {
        name.text == word && self.scopes.get(word).is_none()
    }

    pub(super) fn variant(&self, ty: TypeId, position: usize) -> Constructor {
        Constructor {
            ty,
            variant: Some(position),
            fields: self.model.types.variants(ty)[position].fields.clone(),
        }
    }

    pub(super) fn constructor(&mut self, name: &'a Name) -> Outcome<Constructor> {
        match self.resolve(name, "record or variant")? {
            Symbol::Variant(ty, position) => Ok(self.variant(ty, position)),
            Symbol::Type(ty) if self.is_plain_record(ty) => {
                let names = self.model.types.fields(ty).iter().map(|field| field.name.clone());
                Ok(Constructor { ty, variant: None, fields: names.zip(0..).collect() })
            }
            other => Err(self.misused(name, other, "a record's type or a variant with fields")),
        }
    }

    pub(in crate::check) fn is_plain_record(&self, ty: TypeId) -> bool {
        matches!((self.model.types.form(ty), &self.model.types[ty]), (Form::Plain, TypeKind::Record(_)))
    }

    pub(super) fn miswritten(&mut self, constructor: &Constructor, name: &Name, span: Span) -> Reported {
        let message = format!("`{}` is written `{}`", name.text, constructor.spelling(&name.text));
        self.report(self.with_declaration(Diagnostic::at(span, message), &name.text))
    }

    /// The position of a field that a literal or a pattern names, for the first time.
    pub(super) fn named_field(
        &mut self,
        (constructor, owner): (&Constructor, &Name),
        name: &Name,
        seen: &mut HashMap<usize, Span>,
    ) -> Outcome<usize> {
        let Some(&(_, position)) = constructor.fields.iter().find(|(field, _)| *field == name.text) else {
            let mistake = Diagnostic::at(name.span, format!("`{}` has no field `{}`", owner.text, name.text));
            return Err(
                self.report(mistake.note(format!("it is written `{}`", constructor.spelling(&owner.text))))
            );
        };
        seen.insert(position, name.span)
            .map_or(Ok(position), |first| Err(self.report(duplicate(name, first))))
    }

    /// `Name { field: value, ..base }`.
    pub(super) fn fields_literal(
        &mut self,
        name: &'a Name,
        written: &'a [Binding],
        base: Option<&'a ast::Expr>,
        span: Span,
    ) -> Outcome<Expr> {
        let (constructor, mut seen) = (self.constructor(name)?, HashMap::new());
        let fields = self.each(written, |this, Binding { name: field, value }| {
            let position = this.named_field((&constructor, name), field, &mut seen)?;
            Ok((position, this.field_value(&constructor, position, value)?))
        });
        let base = base.map(|base| match constructor.variant {
            Some(_) => self.fail(base.span, "only a record can take its other fields from `..`"),
            None => self.defined_value_for(base, Ok(constructor.ty)),
        });
        let (fields, base) = (fields?, base.transpose()?);
        let missing = constructor.fields.iter().filter(|(_, position)| !seen.contains_key(position));
        let missing = abridge(missing.map(|(field, _)| format!("`{field}`")));
        if base.is_none() && !missing.is_empty() {
            return self.fail(span, format!("this `{}` lacks {missing}", name.text));
        }
        Ok(self.built(&constructor, base, fields, span))
    }

    /// `Name(a, b)`, or `Name` alone.
    pub(in crate::check) fn variant_literal(
        &mut self,
        name: &'a Name,
        arguments: &'a [ast::Expr],
        span: Span,
    ) -> Outcome<Expr> {
        let constructor = self.constructor(name)?;
        if arguments.len() != constructor.fields.len()
            || !(arguments.is_empty() || constructor.is_positional())
        {
            return Err(self.miswritten(&constructor, name, span));
        }
        let fields = self
            .each(constructor.fields.iter().zip(arguments), |this, (&(_, position), value)| {
                Ok((position, this.field_value(&constructor, position, value)?))
            })?;
        Ok(self.built(&constructor, None, fields, span))
    }

    fn field_value(
        &mut self,
        constructor: &Constructor,
        position: usize,
        value: &'a ast::Expr,
    ) -> Outcome<Expr> {
        let ty = Ok(self.model.types.fields(constructor.ty)[position].ty);
        match constructor.variant {
            Some(_) => self.defined_value_for(value, ty).map(|value| self.defined(value)),
            None => self.value_for(value, ty),
        }
    }

    fn built(
        &mut self,
        constructor: &Constructor,
        base: Option<Expr>,
        mut fields: Vec<(usize, Expr)>,
        span: Span,
    ) -> Expr {
        if let Some(variant) = constructor.variant {
            fields.insert(0, (0, self.tag_value(constructor.ty, variant, span)));
        }
        self.record_of(constructor.ty, base, fields, span)
    }

    pub(super) fn tag_value(&self, ty: TypeId, variant: usize, span: Span) -> Expr {
        Expr { ty: self.model.types.fields(ty)[0].ty, ..number(variant as i128, span) }
    }

    /// A record with these fields. The others are those of `base`, or else undefined.
    fn record_of(&mut self, ty: TypeId, base: Option<Expr>, fields: Vec<(usize, Expr)>, span: Span) -> Expr {
        let mut body = Body::default();
        let record = self.variable(&mut body, ty, span);
        body.statements.extend(base.map(|base| assign(record.clone(), base)));
        body.statements
            .extend(fields.into_iter().map(|(position, value)| assign(self.part(&record, position), value)));
        block(body, read(record), span)
    }

    /// `Some(value)`.
    pub(in crate::check) fn some(
        &mut self,
        name: &Name,
        arguments: &'a [ast::Expr],
        hint: Hint,
        span: Span,
    ) -> Outcome<Expr> {
        self.require_arguments(name, 1, arguments.len(), span)?;
        let expected = hint.and_then(|ty| self.optional(ty));
        let value = self.expr_for(&arguments[0], expected)?;
        let ty = match hint.zip(expected).filter(|&(_, expected)| self.fits(&value, expected)) {
            Some((ty, _)) => ty,
            None => {
                let ty = self.storable(&value);
                self.option_of(ty, span)?
            }
        };
        self.some_of(value, ty, span)
    }

    pub(in crate::check) fn none(&mut self, hint: Hint, span: Span) -> Outcome<Expr> {
        let ty = hint.filter(|&ty| self.optional(ty).is_some());
        ty.map(|ty| empty(ty, span)).ok_or_else(|| self.untyped(hint, span))
    }

    pub(super) fn some_of(&mut self, value: Expr, ty: TypeId, span: Span) -> Outcome<Expr> {
        let fields = self.model.types.fields(ty);
        let flag = (fields.len() > 1).then(|| (1, number(0, span)));
        let value = self.converted(value, fields[0].ty)?;
        let fields = [(0, self.defined(value))].into_iter().chain(flag).collect();
        Ok(self.record_of(ty, None, fields, span))
    }

    /// Whether an option holds a value, and that value. Together they evaluate it twice.
    pub(super) fn option_parts(&self, option: Expr) -> (Expr, Expr) {
        // An option that is built only to be taken apart again is not built.
        if let ExprKind::Conditional(present, some, none) = &option.kind
            && let (Some(value), ExprKind::Undefined) = (first_field(some), &none.kind)
            && self.is_surely_defined(value)
        {
            return ((**present).clone(), value.clone());
        }
        if let Some(value) = first_field(&option).filter(|value| self.is_surely_defined(value)) {
            return (truth(true, option.span), value.clone());
        }
        let place = into_place(option);
        let marker = self.model.types.fields(place.ty).len() - 1;
        (is_defined(self.part(&place, marker)), read(self.part(&place, 0)))
    }

    /// A value that is a failure if it is an undefined simple value or variant.
    pub(in crate::check) fn defined(&self, value: Expr) -> Expr {
        if self.is_surely_defined(&value) {
            return value;
        }
        Expr { ty: value.ty, span: value.span, kind: ExprKind::Defined(Box::new(value)) }
    }

    pub(super) fn is_surely_defined(&self, value: &Expr) -> bool {
        let types = &self.model.types;
        let can_be_undefined = types.is_simple(value.ty) || !types.variants(value.ty).is_empty();
        match &value.kind {
            _ if !can_be_undefined => true,
            ExprKind::Read(place) => self.is_held(place),
            ExprKind::Block(_) if !types.is_simple(value.ty) && first_field(value).is_some() => true,
            ExprKind::Block(block) => self.is_surely_defined(&block.value),
            ExprKind::Checked(checked) => self.is_surely_defined(&checked.value),
            ExprKind::Undefined | ExprKind::Call(_) | ExprKind::Conditional(..) => false,
            _ => true,
        }
    }

    /// Whether a place is itself a field of a variant, an option's value, or part of a sequence.
    pub(in crate::check) fn is_held(&self, place: &Place) -> bool {
        let owners = self.model.owners(place);
        match owners[..] {
            [.., sequence, _] if *self.model.types.form(sequence) == Form::Sequence => true,
            [.., owner] => *self.model.types.form(owner) != Form::Plain,
            [] => false,
        }
    }
}

/// What a literal of a variant or an option puts in its first field: the tag, or the value.
pub(super) fn first_field(literal: &Expr) -> Option<&Expr> {
    let ExprKind::Block(block) = &literal.kind else { return None };
    let (ExprKind::Read(result), StatementKind::Assign(place, value)) =
        (&block.value.kind, &block.body.statements.first()?.kind)
    else {
        return None;
    };
    let is_first = matches!(place.path[..], [Selector::Field(0)]);
    (is_first && result.path.is_empty() && block.body.variables.len() == 1).then_some(value)
}

/// The tag of a literal of a variant that has no fields.
pub(super) fn bare_tag(literal: &Expr) -> Option<&Expr> {
    let has_one_field = matches!(&literal.kind, ExprKind::Block(block) if block.body.statements.len() == 1);
    first_field(literal).filter(|tag| has_one_field && value_of(tag).is_some())
}
