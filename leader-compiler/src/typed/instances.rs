//! The enums of rules and of start states.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::catalogue::Catalogue;
use super::names::{Case, distinct};
use super::optional::Holder;
use super::{derives, doc};
use crate::ir::{Binder, Rule, TypeKind};

/// A variant's field.
struct Parameter<'a> {
    title: &'a str,
    ty: TokenStream,
    is_copy: bool,
    source: Source,
}

/// Where a step has the value of a parameter.
#[derive(Clone, Copy)]
enum Source {
    Number,
    Subset,
    Item,
}

impl Catalogue<'_> {
    pub fn instances(&self, name: &str, noun: &str, rules: &[Rule]) -> TokenStream {
        // A rule with no name goes by its place, as in `Rule3`.
        let titles = (1..)
            .zip(rules)
            .map(|(place, rule)| rule.summary.clone().or(rule.name.clone()).unwrap_or(place.to_string()));
        let (mut variants, mut arms, mut is_copy) = (quote!(), quote!(), true);
        for ((position, rule), variant) in (0u32..).zip(rules).zip(distinct(titles, Case::Type, name)) {
            let parameters: Vec<_> =
                rule.context.iter().filter_map(|binder| self.parameter(binder)).collect();
            is_copy &= parameters.iter().all(|parameter| parameter.is_copy);
            let (declarations, values) = fields(&parameters);
            variants.extend(match rule.name.as_deref() {
                Some(title) => doc(&format!("The {noun}"), title),
                None => quote!(#[doc = "It has no name in the model."]),
            });
            variants.extend(quote!(#variant #declarations,));
            arms.extend(quote!(#position => ::core::option::Option::Some(Self::#variant #values),));
        }
        let (name, derives) = (format_ident!("{name}"), derives(is_copy));
        let summary = format!("An instance of a {noun}.");
        quote! {
            #[doc = #summary]
            #derives
            pub enum #name { #variants }

            impl support::Instance for #name {
                #[inline]
                fn read(position: u32, from: &support::Arguments<'_>) -> ::core::option::Option<Self> {
                    match position { #arms _ => ::core::option::Option::None }
                }
            }
        }
    }

    fn parameter(&self, binder: &Binder) -> Option<Parameter<'_>> {
        match binder {
            Binder::Parameter { local, .. } => {
                let local = &self.model.locals[*local];
                let is_copy = self.is_copy(local.ty);
                let source = if is_copy { Source::Number } else { Source::Subset };
                Some(Parameter { title: &local.name, ty: self.ty(local.ty), is_copy, source })
            }
            Binder::Choose { local, multiset } => {
                let TypeKind::Multiset { element, .. } = self.model.types[multiset.ty] else { return None };
                let (title, ty) =
                    (&self.model.locals[*local].name, self.held(Holder::Element(multiset.ty), element));
                Some(Parameter { title, ty, is_copy: self.is_copy(element), source: Source::Item })
            }
            Binder::Alias(_) => None,
        }
    }
}

/// What follows a variant's name where it is declared, and where it is read.
fn fields(parameters: &[Parameter]) -> (TokenStream, TokenStream) {
    let names = distinct(parameters.iter().map(|parameter| parameter.title), Case::Field, "parameter");
    let (mut declarations, mut values) = (quote!(), quote!());
    for (position, (Parameter { title, ty, source, .. }, name)) in parameters.iter().zip(&names).enumerate() {
        let (subject, value) = match source {
            Source::Item => ("The item in the slot", quote!(from.item(#position)?)),
            Source::Subset => ("The subset", quote!(from.subset(#position)?)),
            Source::Number => ("The parameter", quote!(from.value(#position))),
        };
        declarations.extend([doc(subject, title), quote!(#name: #ty,)]);
        values.extend(quote!(#name: #value,));
    }
    if parameters.is_empty() {
        (declarations, values)
    } else {
        (quote!({ #declarations }), quote!({ #values }))
    }
}
