//! Variables and their parts, and who may write to them.

use super::Checker;
use super::scope::{Access, Symbol};
use crate::ast::{self, Name};
use crate::diagnostic::{Diagnostic, Outcome, abridge};
use crate::ir::fold::read;
use crate::ir::{Expr, ExprKind, Field, Form, Place, Root, Selector, TypeId, TypeKind};
use crate::span::Span;

/// The name that a chain of fields and indices starts from.
fn root_name(mut expr: &ast::Expr) -> Option<&Name> {
    loop {
        match &expr.kind {
            ast::ExprKind::Name(name) => return Some(name),
            ast::ExprKind::Select(inner, _) | ast::ExprKind::Bracketed(inner) => expr = inner,
            _ => return None,
        }
    }
}

pub(super) fn into_place(value: Expr) -> Place {
    match value.kind {
        ExprKind::Read(place) => place,
        _ => Place { ty: value.ty, span: value.span, path: Vec::new(), root: Root::Value(Box::new(value)) },
    }
}

impl<'a> Checker<'a> {
    /// Any value, as a place to read.
    pub(super) fn place(&mut self, expr: &'a ast::Expr) -> Outcome<Place> {
        self.expr(expr).map(into_place)
    }

    /// Whether an expression may be written to, going by the name that it starts from.
    pub(super) fn access(&self, expr: &ast::Expr) -> Access {
        match root_name(expr).and_then(|name| self.scopes.get(&name.text)) {
            Some(Symbol::Variable(_)) => Access::Writable,
            Some(Symbol::Local(_, access, _)) => access,
            Some(Symbol::Copy(_)) => Access::Copy,
            _ => Access::Value,
        }
    }

    /// A place to write to.
    pub(super) fn target(&mut self, expr: &'a ast::Expr) -> Outcome<Place> {
        let value = self.expr(expr)?;
        self.writable(expr, value)
    }

    /// The place to write to that `expr` was checked as.
    pub(super) fn writable(&mut self, expr: &ast::Expr, value: Expr) -> Outcome<Place> {
        let (reason, note) = match self.access(expr) {
            Access::Writable => return self.require_no_variant_around(into_place(value)),
            Access::Copy => ("is a copy", Some("change what it was copied from, or declare a `var`")),
            Access::Parameter => {
                ("belongs to a read-only parameter", Some("declare the parameter with `var`"))
            }
            Access::Quantified => ("is set by its ruleset or loop", None),
            Access::Value if matches!(value.kind, ExprKind::Constant(_)) => ("is a constant", None),
            Access::Value => ("is a value, not a variable", None),
        };
        let mut diagnostic =
            Diagnostic::at(expr.span, format!("cannot change `{}`: it {reason}", self.quote(expr.span)));
        diagnostic.notes.extend(note.map(str::to_owned));
        if let Some(name) = root_name(expr) {
            diagnostic = self.with_declaration(diagnostic, &name.text);
        }
        Err(self.report(diagnostic))
    }

    pub(super) fn selection(
        &mut self,
        base: &'a ast::Expr,
        selectors: &'a [ast::Selector],
        span: Span,
    ) -> Outcome<Expr> {
        let mut place = self.place(base);
        for selector in selectors {
            let whole = place.as_ref().map(|place| (place.ty, place.span)).map_err(|&reported| reported);
            if whole.is_ok_and(|(ty, _)| *self.model.types.form(ty) != Form::Plain) {
                let (part, end) = match selector {
                    ast::Selector::Field(name) => (place.and_then(|it| self.data_field(it, name)), name.span),
                    ast::Selector::Index(index, brackets) => {
                        (place.and_then(|it| self.data_element(it, index)), *brackets)
                    }
                };
                place = part.map(|part| Place { span: Span { end: end.end, ..span }, ..part });
                continue;
            }
            let (step, end) = match selector {
                ast::Selector::Field(name) => (whole.and_then(|(ty, _)| self.field(ty, name)), name.span),
                ast::Selector::Index(index, brackets) => (self.element(whole, index), *brackets),
            };
            place = place.and_then(|mut place| {
                let (selector, ty) = step?;
                place.path.push(selector);
                Ok(Place { ty, span: Span { end: end.end, ..span }, ..place })
            });
        }
        place.map(read)
    }

    fn fields(&self, record: TypeId) -> &[Field] {
        self.model.types.fields(record)
    }

    pub(super) fn field(&mut self, record: TypeId, name: &Name) -> Outcome<(Selector, TypeId)> {
        if let Some(position) = self.fields(record).iter().position(|field| field.name == name.text) {
            return Ok((Selector::Field(position), self.fields(record)[position].ty));
        }
        let message = format!("`{}` has no field `{}`", self.type_name(record), name.text);
        Err(self.report_once(name.span, message, |this, diagnostic| {
            let names = this.fields(record).iter().map(|field| field.name.as_str());
            let diagnostic = diagnostic.suggest(&name.text, names.clone());
            if !diagnostic.notes.is_empty() || names.len() == 0 {
                return diagnostic;
            }
            diagnostic.note(format!("its fields are {}", abridge(names.map(|name| format!("`{name}`")))))
        }))
    }

    fn element(
        &mut self,
        whole: Outcome<(TypeId, Span)>,
        index: &'a ast::Expr,
    ) -> Outcome<(Selector, TypeId)> {
        let index = self.expr(index);
        let (ty, span) = whole?;
        match self.model.types[ty] {
            TypeKind::Array { index: wanted, element } => {
                Ok((Selector::Index(self.require_compatible(index?, wanted)?), element))
            }
            TypeKind::Multiset { element, .. } => Ok((Selector::Slot(self.require_slot(index?)?), element)),
            _ => self.fail(span, format!("cannot index `{}`: it is not an array", self.type_name(ty))),
        }
    }

    /// Slots have no order, so a number cannot pick one.
    pub(super) fn require_slot(&mut self, slot: Expr) -> Outcome<Expr> {
        if self.slot_types.contains(&slot.ty) {
            return Ok(slot);
        }
        let message = format!("expected a slot of a multiset, found `{}`", self.type_name(slot.ty));
        let note = "`choose`, `MultisetCount` and `MultisetRemovePred` give a name to a slot";
        Err(self.report(Diagnostic::at(slot.span, message).note(note)))
    }

    /// The capacity and the element type of a multiset.
    pub(super) fn multiset(&mut self, place: &Outcome<Place>) -> Outcome<(u64, TypeId)> {
        let place = place.as_ref().map_err(|&reported| reported)?;
        match self.model.types[place.ty] {
            TypeKind::Multiset { capacity, element } if *self.model.types.form(place.ty) == Form::Plain => {
                Ok((capacity, element))
            }
            _ => self.fail(place.span, format!("expected a multiset, found `{}`", self.type_name(place.ty))),
        }
    }
}
