//! Enums, unions and scalarsets.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::catalogue::{Catalogue, integer};
use super::names::{Case, distinct};
use super::{derives, doc};
use crate::ir::{TypeId, TypeKind};

/// A variant of an enum or a union.
struct Variant {
    name: Ident,
    /// The model's name for it.
    title: String,
    /// The number of its first value.
    first: i128,
    /// The type that it wraps, if it is more than a name.
    inner: Option<TypeId>,
}

impl Catalogue<'_> {
    /// A union wraps its named members, and takes in the values of an enum with no name.
    fn variants(&self, ty: TypeId) -> Vec<Variant> {
        let mut parts = Vec::new();
        for (member, first) in self.model.types.members(ty) {
            match (&self.model.types[member], &self.model.types.0[member].name) {
                (TypeKind::Enum(values), name) if member == ty || name.is_none() => {
                    parts.extend(values.iter().zip(first..).map(|(value, at)| (value.clone(), at, None)));
                }
                (_, name) => {
                    parts.push((name.as_deref().unwrap_or("scalarset").to_owned(), first, Some(member)))
                }
            }
        }
        let names = distinct(parts.iter().map(|part| &part.0), Case::Type, "value");
        let variant = |((title, first, inner), name)| Variant { name, title, first, inner };
        parts.into_iter().zip(names).map(variant).collect()
    }

    pub fn enumeration(&self, ty: TypeId, name: &Ident) -> TokenStream {
        let (mut declarations, mut from_number, mut number) = (quote!(), quote!(), quote!());
        for Variant { name, title, first, inner } in self.variants(ty) {
            let Some(inner) = inner else {
                declarations.extend([doc("The value", &title), quote!(#name,)]);
                from_number.extend(quote!(#first => Self::#name,));
                number.extend(quote!(Self::#name => #first,));
                continue;
            };
            let (last, inner) = (first + self.model.types.size(inner) as i128 - 1, self.ty(inner));
            declarations.extend([doc("A member of", &title), quote!(#name(#inner),)]);
            from_number.extend(
                quote!(#first..=#last => Self::#name(support::Simple::from_number(number - #first)),),
            );
            number.extend(quote!(Self::#name(member) => #first + support::Simple::number(member)?,));
        }
        let (derives, all) = (derives(true), all(name, self.model.types.size(ty) as i128));
        quote! {
            #derives
            pub enum #name { #declarations }

            #all

            impl support::Simple for #name {
                #[inline]
                fn from_number(number: i128) -> Self {
                    match number { #from_number _ => support::no_such_value(number) }
                }

                #[inline]
                fn number(self) -> ::core::option::Option<i128> {
                    ::core::option::Option::Some(match self { #number })
                }
            }
        }
    }

    /// The value with a number in an enum or a union.
    pub fn member(&self, ty: TypeId, number: i128) -> TokenStream {
        let path = self.ty(ty);
        let variant = self.variants(ty).into_iter().rfind(|variant| variant.first <= number);
        let value = variant.map(|Variant { name, first, inner, .. }| {
            let inner = inner.map(|inner| self.literal(inner, number - first)).into_iter();
            quote!(#path::#name #((#inner))*)
        });
        value.unwrap_or_default()
    }

    pub fn scalarset(&self, name: &Ident, size: u64) -> TokenStream {
        let (derives, all) = (derives(true), all(name, size.into()));
        let (integer, last) = (integer(0, i128::from(size) - 1), Literal::u64_unsuffixed(size - 1));
        quote! {
            ///
            /// A member of a scalarset, numbered from 0. The text of a trace numbers them from 1.
            #derives
            pub struct #name(pub #integer);

            #all

            impl support::Simple for #name {
                #[inline]
                fn from_number(number: i128) -> Self {
                    Self(number as #integer)
                }

                #[inline]
                fn number(self) -> ::core::option::Option<i128> {
                    (0..=#last).contains(&self.0).then_some(self.0 as i128)
                }
            }
        }
    }
}

fn all(name: &Ident, size: i128) -> TokenStream {
    quote! {
        impl #name {
            /// Every value, in order.
            #[inline]
            pub fn all() -> impl ::core::iter::DoubleEndedIterator<Item = Self> + ::core::clone::Clone {
                (0..#size).map(support::Simple::from_number)
            }
        }
    }
}
