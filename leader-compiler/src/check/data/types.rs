//! The records, arrays and multisets that variants, options, sets and sequences are made of.
//! [`Form`] says what lies where in each.

use std::collections::HashMap;

use crate::ast::data::{self, DataType};
use crate::ast::{self, ExprKind};
use crate::check::Checker;
use crate::check::scope::Symbol;
use crate::diagnostic::{Diagnostic, Outcome, abridge};
use crate::ir::{Field, Form, Position, TypeId, TypeKind, Types, Variant};
use crate::span::Span;

/// How a collection holds its members.
#[derive(Clone, Copy)]
pub(super) enum Collection {
    /// A set with a bit for each value of a simple type.
    Bits {
        element: TypeId,
    },
    /// A multiset, or a set with a capacity.
    Slots {
        capacity: u64,
        element: TypeId,
        is_set: bool,
    },
    Sequence(Sequence),
}

#[derive(Clone, Copy)]
pub(super) struct Sequence {
    /// The index of its first element.
    pub first: i128,
    pub capacity: u64,
    pub element: TypeId,
}

impl Collection {
    pub fn element(self) -> TypeId {
        match self {
            Collection::Bits { element }
            | Collection::Slots { element, .. }
            | Collection::Sequence(Sequence { element, .. }) => element,
        }
    }

    pub fn is_set(self) -> bool {
        matches!(self, Collection::Bits { .. } | Collection::Slots { is_set: true, .. })
    }

    pub fn is_ordered(self) -> bool {
        matches!(self, Collection::Sequence(_))
    }
}

fn field(name: &str, ty: TypeId) -> Field {
    Field { name: name.to_owned(), ty }
}

impl<'a> Checker<'a> {
    pub(in crate::check) fn data_type(&mut self, written: &'a DataType, span: Span) -> Outcome<TypeId> {
        match written {
            DataType::Variants(variants) => self.variants_type(variants, span),
            DataType::Option(value) => self.ty(value).and_then(|value| self.option_of(value, span)),
            DataType::Set { capacity: Some(capacity), element } => {
                let (capacity, element) = (self.size(capacity, "the capacity of a set"), self.ty(element));
                self.collection_of(
                    Collection::Slots { capacity: capacity?, element: element?, is_set: true },
                    span,
                )
            }
            DataType::Set { capacity: None, element } => match self.ty(element)? {
                element if self.model.types.is_simple(element) => {
                    self.collection_of(Collection::Bits { element }, span)
                }
                element => {
                    let name = self.type_name(element);
                    let mistake = Diagnostic::at(span, format!("a set of `{name}` needs a capacity"));
                    Err(self.report(mistake.note(format!("write it as in `set [4] of {name}`"))))
                }
            },
            DataType::Sequence { first, last, element } => {
                let (indices, element) = (self.sequence_indices(first, last.as_ref()), self.ty(element));
                let (first, last) = indices?;
                let capacity = u64::try_from(last - first + 1).unwrap_or(u64::MAX);
                self.collection_of(
                    Collection::Sequence(Sequence { first, capacity, element: element? }),
                    span,
                )
            }
        }
    }

    /// A sequence's first index, and the last that it has when it is full.
    fn sequence_indices(
        &mut self,
        first: &'a ast::Expr,
        last: Option<&'a ast::Expr>,
    ) -> Outcome<(i128, i128)> {
        if let Some(last) = last {
            let (low, high) = (self.constant_integer(first), self.constant_integer(last));
            return self.range(low?, high?, first.span.to(last.span)).and(Ok((low?, high?)));
        }
        match self.named_as_type(first).map(|ty| &self.model.types[ty]) {
            Some(&TypeKind::Range { low, high }) => Ok((low, high)),
            Some(_) => self.fail(first.span, "a sequence takes a capacity, or a range for its indices"),
            None => Ok((0, i128::from(self.size(first, "the capacity of a sequence")?) - 1)),
        }
    }

    /// The type that an expression names, if it is only a type's name.
    pub(super) fn named_as_type(&self, expr: &ast::Expr) -> Option<TypeId> {
        let ExprKind::Name(name) = &expr.unbracketed().kind else { return None };
        match self.scopes.get(&name.text) {
            Some(Symbol::Type(ty)) => Some(ty),
            _ => self.names_boolean(name).then_some(Types::BOOLEAN),
        }
    }

    fn formed(&mut self, form: Form, kind: TypeKind, span: Span) -> Outcome<TypeId> {
        let ty = self.add_type(kind, span)?;
        self.model.types.0[ty].form = form;
        Ok(ty)
    }

    /// A type with one value, so that it takes one bit with undefined.
    fn flag(&mut self, span: Span) -> TypeId {
        self.range_for((0, 0), span)
    }

    pub(super) fn option_of(&mut self, value: TypeId, span: Span) -> Outcome<TypeId> {
        let mut fields = vec![field("value", value)];
        if !self.model.types.is_simple(value) {
            fields.push(field("present", self.flag(span)));
        }
        self.formed(Form::Option, TypeKind::Record(fields), span)
    }

    pub(super) fn collection_of(&mut self, collection: Collection, span: Span) -> Outcome<TypeId> {
        match collection {
            Collection::Bits { element } => {
                let flags = TypeKind::Array { index: element, element: self.flag(span) };
                self.formed(Form::Set, flags, span)
            }
            Collection::Slots { capacity, element, is_set } => {
                let form = if is_set { Form::Set } else { Form::Plain };
                self.formed(form, TypeKind::Multiset { capacity, element }, span)
            }
            Collection::Sequence(Sequence { first, capacity, element }) => {
                let index = self.range_for((first, first + i128::from(capacity) - 1), span);
                let cells = self.add_type(TypeKind::Array { index, element }, span)?;
                let length = self.range_for((0, capacity.into()), span);
                let fields = vec![field("length", length), field("elements", cells)];
                self.formed(Form::Sequence, TypeKind::Record(fields), span)
            }
        }
    }

    /// The numbers from 0 to `last`, for the slots or the subsets of a collection.
    pub(super) fn positions_in(&mut self, collection: TypeId, last: i128, span: Span) -> Outcome<TypeId> {
        self.formed(Form::Positions(collection.index()), TypeKind::Range { low: 0, high: last }, span)
    }

    /// The type as which a multiset's slots can be read one by one: each is a value and a flag.
    pub(super) fn slots_of(&mut self, multiset: TypeId, capacity: u64, span: Span) -> Outcome<TypeId> {
        let fields =
            vec![field("value", self.model.types.element(multiset)), field("present", self.flag(span))];
        let element = self.add_type(TypeKind::Record(fields), span)?;
        let index = self.positions_in(multiset, i128::from(capacity) - 1, span)?;
        self.add_type(TypeKind::Array { index, element }, span)
    }

    fn variants_type(&mut self, written: &'a [data::Variant], span: Span) -> Outcome<TypeId> {
        let declared = self.each(written, |this, variant| this.record_fields(&variant.fields));
        let ty = declared.and_then(|declared| {
            let names = written.iter().map(|variant| variant.name.text.clone());
            let tag = self.add_type(TypeKind::Enum(names.clone().collect()), span)?;
            let mut shared = vec![field("#tag", tag)];
            let variants = (names.zip(declared))
                .map(|(name, fields)| Variant { name, fields: self.share(&mut shared, fields) })
                .collect();
            self.formed(Form::Variants(variants), TypeKind::Record(shared), span)
        });
        for (position, variant) in written.iter().enumerate() {
            self.declare_outcome(&variant.name, ty.map(|ty| Symbol::Variant(ty, position)));
        }
        ty
    }

    /// Finds room for one variant's fields among those of the variants before it. Fields with one
    /// name and type lie in one place, so one that every variant has is read with no test.
    fn share(&self, shared: &mut Vec<Field>, fields: Vec<Field>) -> Vec<(String, usize)> {
        let types = &self.model.types;
        let is_alike = |left: TypeId, right: TypeId| {
            types.identical(left, right)
                && (types.is_simple(left) || types.0[left].name == types.0[right].name)
        };
        let (mut free, mut found) = (Vec::from_iter(1..shared.len()), HashMap::new());
        for by_name in [true, false] {
            for Field { name, ty } in &fields {
                let fits =
                    |&at: &usize| (!by_name || shared[at].name == *name) && is_alike(shared[at].ty, *ty);
                if !found.contains_key(name)
                    && let Some(at) = free.iter().position(fits)
                {
                    found.insert(name.clone(), free.remove(at));
                }
            }
        }
        let place = |field: Field| {
            let (name, next) = (field.name.clone(), shared.len());
            let position = found.get(&name).copied().unwrap_or(next);
            shared.extend((position == next).then_some(field));
            (name, position)
        };
        fields.into_iter().map(place).collect()
    }

    pub(super) fn collection(&self, ty: TypeId) -> Option<Collection> {
        let types = &self.model.types;
        match (types.form(ty), &types[ty]) {
            (Form::Set, &TypeKind::Array { index, .. }) => Some(Collection::Bits { element: index }),
            (form, &TypeKind::Multiset { capacity, element }) => {
                Some(Collection::Slots { capacity, element, is_set: *form == Form::Set })
            }
            (Form::Sequence, TypeKind::Record(fields)) => {
                let TypeKind::Array { index, element } = types[fields[1].ty] else { return None };
                let (first, capacity) = (types.bounds(index)?.0, types.size(index) as u64);
                Some(Collection::Sequence(Sequence { first, capacity, element }))
            }
            _ => None,
        }
    }

    /// The most members that a collection can have.
    pub(super) fn capacity(&self, collection: Collection) -> u64 {
        match collection {
            Collection::Bits { element } => self.model.types.size(element) as u64,
            Collection::Slots { capacity, .. } | Collection::Sequence(Sequence { capacity, .. }) => capacity,
        }
    }

    /// The type of what an option may hold.
    pub(in crate::check) fn optional(&self, ty: TypeId) -> Option<TypeId> {
        (*self.model.types.form(ty) == Form::Option).then(|| self.model.types.fields(ty)[0].ty)
    }

    /// A type of this module as the model would write it.
    pub(in crate::check) fn data_type_name(&self, ty: TypeId) -> Option<String> {
        let of = |element| self.type_name(element);
        Some(match (self.model.types.form(ty), self.collection(ty)) {
            (Form::Variants(variants), _) => {
                format!("enum {{ {} }}", abridge(variants.iter().map(|variant| variant.name.clone())))
            }
            (Form::Option, _) => format!("option of {}", of(self.optional(ty)?)),
            (_, Some(Collection::Bits { element })) => format!("set of {}", of(element)),
            (Form::Set, Some(Collection::Slots { capacity, element, .. })) => {
                format!("set [{capacity}] of {}", of(element))
            }
            (_, Some(Collection::Sequence(Sequence { first, capacity, element }))) => match first {
                0 => format!("sequence [{capacity}] of {}", of(element)),
                _ => format!("sequence [{first} .. {}] of {}", first + i128::from(capacity) - 1, of(element)),
            },
            _ => return None,
        })
    }
}
