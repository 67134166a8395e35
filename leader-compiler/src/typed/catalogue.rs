//! Which types the module has, and how Rust spells each.

use std::collections::{BTreeMap, HashMap};

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote};

use super::names::{Case, Namespace};
use super::optional::{Holder, Optional};
use crate::ir::{Binder, Form, LocalId, Model, Position, TypeId, TypeKind, Types};

/// The items that every module may have.
const RESERVED: &[&str] = &["Model", "State", "Rule", "Start", "Externs"];

pub struct Catalogue<'a> {
    pub model: &'a Model,
    /// The types that are items of the module.
    pub names: BTreeMap<TypeId, Ident>,
    pub constant_names: Vec<Ident>,
    optional: Optional,
}

impl<'a> Catalogue<'a> {
    pub fn new(model: &'a Model) -> Catalogue<'a> {
        let (named, anonymous): (Vec<_>, Vec<_>) =
            titles(model).into_iter().partition(|&(ty, _)| model.types.0[ty].name.is_some());
        let mut namespace = Namespace::reserving(RESERVED);
        let mut names = BTreeMap::new();
        for group in [named, anonymous] {
            let idents = namespace.name_all(group.iter().map(|(_, title)| title), Case::Type, "type");
            names.extend(group.iter().map(|&(ty, _)| ty).zip(idents));
        }
        let constants = model.constants.iter().map(|constant| &constant.name);
        let constant_names = namespace.name_all(constants, Case::Constant, "constant");
        Catalogue { model, names, constant_names, optional: Optional::new(model) }
    }

    /// A type, by its name if it has one.
    pub fn ty(&self, ty: TypeId) -> TokenStream {
        self.names.get(&ty).map_or_else(|| self.spelt_out(ty), Ident::to_token_stream)
    }

    /// The type of a variable, a field or an element.
    pub fn held(&self, holder: Holder, ty: TypeId) -> TokenStream {
        let plain = self.ty(ty);
        if self.optional.contains(holder) { quote!(::core::option::Option<#plain>) } else { plain }
    }

    /// A type that needs no declaration.
    pub fn spelt_out(&self, ty: TypeId) -> TokenStream {
        let types = &self.model.types;
        if let Some(content) = content(types, ty) {
            let content = self.ty(content);
            return match types.form(ty) {
                Form::Option => quote!(::core::option::Option<#content>),
                Form::Set => quote!(::std::collections::BTreeSet<#content>),
                Form::Sequence => quote!(::std::vec::Vec<#content>),
                _ => content,
            };
        }
        match types[ty] {
            TypeKind::Boolean => quote!(bool),
            TypeKind::Array { index, element } => {
                let first = types.bounds(index).map(|(low, _)| Literal::i128_unsuffixed(low));
                let first = first.filter(|_| !matches!(types.bounds(index), Some((0, _)))).into_iter();
                let (index, element) = (self.ty(index), self.held(Holder::Element(ty), element));
                quote!(typed::Array<#index, #element #(, #first)*>)
            }
            TypeKind::Multiset { element, .. } => {
                let element = self.held(Holder::Element(ty), element);
                quote!(typed::Multiset<#element>)
            }
            _ => types.bounds(ty).map(|(low, high)| integer(low, high)).unwrap_or_default(),
        }
    }

    /// Whether a type has no array or multiset in it.
    pub fn is_copy(&self, ty: TypeId) -> bool {
        match &self.model.types[ty] {
            TypeKind::Record(fields) => fields.iter().all(|field| self.is_copy(field.ty)),
            _ => self.model.types.is_simple(ty) && content(&self.model.types, ty).is_none(),
        }
    }
}

/// What an option, a set or a sequence holds, or the set whose subsets a parameter takes.
fn content(types: &Types, ty: TypeId) -> Option<TypeId> {
    match (types.form(ty), &types[ty]) {
        (Form::Plain | Form::Variants(_), _) => None,
        (Form::Option, _) => Some(types.fields(ty)[0].ty),
        (Form::Sequence, _) => Some(types.element(types.fields(ty)[1].ty)),
        (Form::Set, &TypeKind::Array { index, .. }) => Some(index),
        (Form::Set, _) => Some(types.element(ty)),
        (&Form::Positions(set), _) => Some(TypeId::new(set)),
    }
}

/// The type for some integers. Nearly all get the one that indexes and counts in Rust, so that code
/// keeps compiling when a constant changes.
pub fn integer(low: i128, high: i128) -> TokenStream {
    match (low, high) {
        (0.., ..=0xffff_ffff) => quote!(usize),
        _ if i64::try_from(low).is_ok() && i64::try_from(high).is_ok() => quote!(i64),
        (0.., _) if u64::try_from(high).is_ok() => quote!(u64),
        _ => quote!(i128),
    }
}

/// The types that become items, with what to call each: its name, or else its first use.
fn titles(model: &Model) -> Vec<(TypeId, String)> {
    let mut titles: HashMap<TypeId, String> = HashMap::new();
    for (ty, title) in uses(model) {
        titles.entry(ty).or_insert_with(|| title.to_owned());
    }
    let mut items = Vec::new();
    let is_abstract = |ty: TypeId| model.refinements.iter().any(|it| it.own_types.contains(&ty.index()));
    for (id, ty) in model.types.0.iter().rev().filter(|&(id, _)| !is_abstract(id)) {
        let Some(title) = ty.name.clone().or(titles.remove(&id)) else { continue };
        let content = content(&model.types, id);
        let parts = match &ty.kind {
            _ if content.is_some() => Vec::from_iter(content.map(|content| (content, ""))),
            TypeKind::Record(fields) => {
                let tags = usize::from(ty.form != Form::Plain);
                fields[tags..].iter().map(|field| (field.ty, &*field.name)).collect()
            }
            TypeKind::Union(members) => members.iter().map(|&member| (member, "member")).collect(),
            &TypeKind::Array { index, element } => vec![(index, "index"), (element, "")],
            &TypeKind::Multiset { element, .. } => vec![(element, "")],
            _ => Vec::new(),
        };
        for (part, role) in parts {
            let role = if role.is_empty() && ty.name.is_some() { "item" } else { role };
            titles.entry(part).or_insert_with(|| format!("{title} {role}"));
        }
        use TypeKind::{Enum, Record, Scalarset, Union};
        if ty.name.is_some()
            || content.is_none() && matches!(ty.kind, Enum(_) | Scalarset(_) | Union(_) | Record(_))
        {
            items.push((id, title));
        }
    }
    items.reverse();
    items
}

/// The types that Rust code meets first, each with the name that has it.
fn uses(model: &Model) -> Vec<(TypeId, &str)> {
    let local = |id: LocalId| (model.locals[id].ty, &*model.locals[id].name);
    let mut uses: Vec<_> = model.variables.values().map(|variable| (variable.ty, &*variable.name)).collect();
    uses.extend(model.constants.iter().map(|constant| (constant.ty, &*constant.name)));
    for binder in model.starts.iter().chain(&model.rules).flat_map(|rule| &rule.context) {
        match binder {
            Binder::Parameter { local: id, .. } => uses.push(local(*id)),
            Binder::Choose { local: id, multiset } => uses.push((multiset.ty, local(*id).1)),
            Binder::Alias(_) => {}
        }
    }
    for (_, function) in model.externs() {
        uses.extend(function.parameters.iter().map(|parameter| local(parameter.local)));
        uses.extend(function.result.map(|ty| (ty, &*function.name)));
    }
    uses
}
