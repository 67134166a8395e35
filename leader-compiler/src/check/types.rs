//! Type expressions.

use std::collections::{HashMap, HashSet};

use super::Checker;
use super::scope::{Symbol, duplicate};
use crate::ast::{self, Name};
use crate::diagnostic::{Outcome, Reported};
use crate::ir::{Field, TypeId, TypeKind, Types};
use crate::limits;
use crate::span::Span;

impl<'a> Checker<'a> {
    pub(super) fn ty(&mut self, ty: &'a ast::Type) -> Outcome<TypeId> {
        let kind = match &ty.kind {
            ast::TypeKind::Named(name) => return self.named_type(name),
            ast::TypeKind::Enum(members) => return self.enumeration(members, ty.span),
            ast::TypeKind::Range(low, high) => {
                let (low, high) = (self.constant_integer(low), self.constant_integer(high));
                self.range(low?, high?, ty.span)?
            }
            ast::TypeKind::Scalarset(size) => {
                TypeKind::Scalarset(self.size(size, "the size of a scalarset")?)
            }
            ast::TypeKind::Union(members) => return self.union(members, ty.span),
            ast::TypeKind::Record(fields) => TypeKind::Record(self.record_fields(fields)?),
            ast::TypeKind::Array { index, element } => {
                let (index, element) = (self.simple_type(index, "an array's index"), self.ty(element));
                TypeKind::Array { index: index?, element: element? }
            }
            ast::TypeKind::Multiset { capacity, element } => {
                let (capacity, element) =
                    (self.size(capacity, "the capacity of a multiset"), self.ty(element));
                TypeKind::Multiset { capacity: capacity?, element: element? }
            }
            ast::TypeKind::Data(written) => return self.data_type(written, ty.span),
            ast::TypeKind::Port(_) => return Err(self.misplaced_port(ty.span)),
            ast::TypeKind::Invalid => return Err(Reported),
        };
        self.add_type(kind, ty.span)
    }

    pub(super) fn simple_type(&mut self, ty: &'a ast::Type, user: &str) -> Outcome<TypeId> {
        let checked = self.ty(ty)?;
        self.require_simple(checked, ty.span, user).map(|()| checked)
    }

    pub(super) fn names_boolean(&self, name: &Name) -> bool {
        (name.text.eq_ignore_ascii_case("boolean") || name.text == "bool")
            && self.scopes.get(&name.text).is_none()
    }

    pub(super) fn named_type(&mut self, name: &'a Name) -> Outcome<TypeId> {
        if self.names_boolean(name) {
            return Ok(Types::BOOLEAN);
        }
        match self.resolve(name, "type")? {
            Symbol::Type(ty) => Ok(ty),
            Symbol::PortType(_) => Err(self.misplaced_port(name.span)),
            other => Err(self.misused(name, other, "a type")),
        }
    }

    pub(super) fn range(&mut self, low: i128, high: i128, span: Span) -> Outcome<TypeKind> {
        if low > high {
            self.fail(span, format!("the range {low} .. {high} is empty"))
        } else if low < i64::MIN.into() || high > u64::MAX.into() || high - low > u64::MAX.into() {
            self.fail(span, format!("the range {low} .. {high} does not fit in 64 bits"))
        } else {
            Ok(TypeKind::Range { low, high })
        }
    }

    pub(super) fn size(&mut self, size: &'a ast::Expr, what: &str) -> Outcome<u64> {
        match self.constant_integer(size)? {
            value @ ..1 => self.fail(size.span, format!("{what} must be at least 1, but is {value}")),
            value => u64::try_from(value)
                .or_else(|_| self.fail(size.span, format!("{what} does not fit in 64 bits"))),
        }
    }

    /// Enums with the same members, which must be in different scopes, are one type.
    fn enumeration(&mut self, members: &'a [Name], span: Span) -> Outcome<TypeId> {
        let names: Vec<_> = members.iter().map(|name| name.text.clone()).collect();
        let ty = match self.enums.get(&names) {
            Some(&ty) => ty,
            None => self.add_type(TypeKind::Enum(names.clone()), span)?,
        };
        self.enums.insert(names, ty);
        for (ordinal, member) in (0..).zip(members) {
            self.declare(member, Symbol::Constant(ty, ordinal));
        }
        Ok(ty)
    }

    fn union(&mut self, members: &'a [ast::Type], span: Span) -> Outcome<TypeId> {
        let mut seen = HashSet::new();
        let lists = self.each(members, |this, member| {
            let ty = this.ty(member)?;
            if !this.is_symbolic(ty) {
                let found = this.type_name(ty);
                return this.fail(member.span, format!("a union holds enums and scalarsets, not `{found}`"));
            }
            let (mut parts, (first, _)) = (this.member_types(ty), this.model.types.cleared_member(ty));
            parts.sort_by_key(|&part| part != first);
            match parts.iter().find(|&&part| !seen.insert(part)) {
                Some(&part) => {
                    this.fail(member.span, format!("`{}` is in this union twice", this.type_name(part)))
                }
                None => Ok(parts),
            }
        });
        self.union_of(lists?.concat(), span)
    }

    /// Adds a union. Its values are ordered as its members were declared, as CMurphi's loops take them.
    pub(super) fn union_of(&mut self, mut members: Vec<TypeId>, span: Span) -> Outcome<TypeId> {
        if members.len() > limits::UNION_MEMBERS {
            return self.fail(span, format!("this union has more than {} members", limits::UNION_MEMBERS));
        }
        if members.iter().map(|&member| self.model.types.size(member)).sum::<u128>() > u64::MAX.into() {
            return self.fail(span, "this union does not fit in 64 bits");
        }
        let first_written = members.first().copied();
        members.sort();
        let ty = self.add_type(TypeKind::Union(members), span)?;
        self.model.types.0[ty].first_written = first_written;
        Ok(ty)
    }

    pub(super) fn record_fields(&mut self, groups: &'a [ast::Typed]) -> Outcome<Vec<Field>> {
        let mut seen = HashMap::new();
        let fields = self.each(groups, |this, group| {
            let ty = this.ty(&group.ty);
            this.each(&group.names, |this, name| match seen.insert(&name.text, name.span) {
                Some(first) => Err(this.report(duplicate(name, first))),
                None => Ok(Field { name: name.text.clone(), ty: ty? }),
            })
        });
        Ok(fields?.concat())
    }
}
