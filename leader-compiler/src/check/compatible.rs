//! Which types may meet, and what messages call them.

use super::Checker;
use crate::diagnostic::{Diagnostic, Outcome, abridge};
use crate::ir::{Expr, Field, TypeId, TypeKind};
use crate::span::Span;

impl Checker<'_> {
    pub(super) fn is_integer(&self, ty: TypeId) -> bool {
        matches!(self.model.types[ty], TypeKind::Integer | TypeKind::Range { .. })
            && !self.slot_types.contains(&ty)
    }

    /// Whether the type is an enum, a scalarset or a union.
    pub(super) fn is_symbolic(&self, ty: TypeId) -> bool {
        matches!(self.model.types[ty], TypeKind::Enum(_) | TypeKind::Scalarset(_) | TypeKind::Union(_))
    }

    pub(super) fn member_types(&self, ty: TypeId) -> Vec<TypeId> {
        self.model.types.members(ty).into_iter().map(|(member, _)| member).collect()
    }

    /// Whether a value of one type may convert to the other. Whether it does is seen when it runs.
    pub(super) fn compatible(&self, left: TypeId, right: TypeId) -> bool {
        use TypeKind::{Array, Multiset, Record};
        let types = &self.model.types;
        match (&types[left], &types[right]) {
            _ if left == right => true,
            _ if !types.same_form(left, right) => false,
            (Record(left), Record(right)) => {
                let matches = |(a, b): (&Field, &Field)| a.name == b.name && self.compatible(a.ty, b.ty);
                left.len() == right.len() && left.iter().zip(right).all(matches)
            }
            (Array { index: i, element: a }, Array { index: j, element: b }) => {
                types.identical(*i, *j) && self.compatible(*a, *b)
            }
            (Multiset { capacity: m, element: a }, Multiset { capacity: n, element: b }) => {
                m == n && self.compatible(*a, *b)
            }
            _ if self.is_symbolic(left) && self.is_symbolic(right) => {
                let members = self.member_types(left);
                self.member_types(right).iter().any(|member| members.contains(member))
            }
            _ if self.slot_types.contains(&left) => self.slot_types.contains(&right),
            _ => self.is_integer(left) && self.is_integer(right),
        }
    }

    pub(super) fn require_compatible(&mut self, value: Expr, wanted: TypeId) -> Outcome<Expr> {
        if self.convertible(value.ty, wanted) {
            return self.converted(value, wanted);
        }
        let message = self.mismatch(value.ty, wanted);
        Err(self.report(self.explain_mismatch(Diagnostic::at(value.span, message), value.ty, wanted)))
    }

    pub(super) fn mismatch(&self, found: TypeId, wanted: TypeId) -> String {
        format!("expected `{}`, found `{}`", self.type_name(wanted), self.type_name(found))
    }

    pub(super) fn explain_mismatch(&self, diagnostic: Diagnostic, left: TypeId, right: TypeId) -> Diagnostic {
        let is_scalarset = |ty| matches!(self.model.types[ty], TypeKind::Scalarset(_));
        if [(left, right), (right, left)].iter().any(|&(a, b)| is_scalarset(a) && self.is_integer(b)) {
            diagnostic
                .note("a scalarset's values are not numbers; get one from a ruleset, a loop or a quantifier")
        } else if [(left, right), (right, left)]
            .iter()
            .any(|&(a, b)| self.optional(a).is_some_and(|a| self.convertible(a, b)))
        {
            diagnostic.note("`Some(x)` makes an option of a value, and `is Some(x)` takes it out")
        } else if self.type_name(left) == self.type_name(right) {
            diagnostic
                .note("these are two types that look alike; declare one, and use its name in both places")
        } else {
            diagnostic
        }
    }

    pub(super) fn require_simple(&mut self, ty: TypeId, span: Span, user: &str) -> Outcome<()> {
        if self.model.types.is_simple(ty) {
            return Ok(());
        }
        let message = format!("{user} needs a simple type, not `{}`", self.type_name(ty));
        Err(self.report(
            Diagnostic::at(span, message)
                .note("only booleans, ranges, enums with no fields, scalarsets and unions are simple"),
        ))
    }

    /// The model's name for a type, or else the type as the model would write it.
    pub(super) fn type_name(&self, ty: TypeId) -> String {
        if let Some(name) = self.model.types.0[ty].name.clone().or_else(|| self.data_type_name(ty)) {
            return name;
        }
        match &self.model.types[ty] {
            _ if self.slot_types.contains(&ty) => "multiset slot".to_owned(),
            TypeKind::Boolean => "boolean".to_owned(),
            TypeKind::Integer => "integer".to_owned(),
            TypeKind::Range { low, high } => format!("{low} .. {high}"),
            TypeKind::Enum(members) => format!("enum {{ {} }}", abridge(members.iter().cloned())),
            TypeKind::Scalarset(size) => format!("scalarset({size})"),
            TypeKind::Union(members) => {
                format!("union {{ {} }}", abridge(members.iter().map(|&member| self.type_name(member))))
            }
            TypeKind::Record(fields) => {
                format!("record {} end", abridge(fields.iter().map(|field| field.name.clone())))
            }
            TypeKind::Array { index, element } => {
                format!("array [{}] of {}", self.type_name(*index), self.type_name(*element))
            }
            TypeKind::Multiset { capacity, element } => {
                format!("multiset [{capacity}] of {}", self.type_name(*element))
            }
        }
    }
}
