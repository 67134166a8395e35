//! Type aliases, records, the state and constants.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::catalogue::{Catalogue, integer};
use super::names::{Case, distinct};
use super::optional::Holder;
use super::{derives, doc};
use crate::ir::{Constant, Field, Form, TypeId, TypeKind};

impl Catalogue<'_> {
    pub fn types(&self) -> TokenStream {
        self.names.iter().map(|(&ty, name)| self.declaration(ty, name)).collect()
    }

    fn declaration(&self, ty: TypeId, name: &Ident) -> TokenStream {
        let mut item = match &self.model.types.0[ty].name {
            Some(declared) => doc("The model's type", declared),
            None => quote!(#[doc = "A type with no name in the model."]),
        };
        item.extend(match &self.model.types[ty] {
            _ if !self.model.types.variants(ty).is_empty() => {
                self.variants_enum(ty, name, self.model.types.variants(ty))
            }
            TypeKind::Record(fields) if *self.model.types.form(ty) == Form::Plain => {
                self.record(ty, name, fields)
            }
            TypeKind::Enum(_) | TypeKind::Union(_) => self.enumeration(ty, name),
            &TypeKind::Scalarset(size) => self.scalarset(name, size),
            _ => {
                let meaning = self.spelt_out(ty);
                quote!(pub type #name = #meaning;)
            }
        });
        item
    }

    fn record(&self, ty: TypeId, name: &Ident, fields: &[Field]) -> TokenStream {
        let parts =
            fields.iter().enumerate().map(|(at, field)| (&*field.name, Holder::Field(ty, at), field.ty));
        let (names, declarations) = self.fields("The field", &parts.collect::<Vec<_>>());
        let (derives, positions) = (derives(self.is_copy(ty)), Vec::from_iter(0..fields.len()));
        let write = match fields {
            [] => quote!(to.undefined()),
            _ => quote!(to.record(&[#(&self.#names),*])),
        };
        quote! {
            #derives
            pub struct #name { #declarations }

            impl support::Data for #name {
                #[inline]
                fn read(from: support::Reader<'_>) -> Self {
                    Self { #(#names: from.fields().get(#positions)),* }
                }

                #[inline]
                fn write(&self, to: support::Writer<'_>) -> ::core::option::Option<()> {
                    #write
                }
            }
        }
    }

    pub fn state(&self) -> TokenStream {
        let parts = self.model.variables.iter().map(|(id, it)| (&*it.name, Holder::Variable(id), it.ty));
        let (names, declarations) = self.fields("The variable", &parts.collect::<Vec<_>>());
        let (derives, positions) = (derives(false), 0..names.len());
        quote! {
            /// The model's variables. An `Option` is a value that may be undefined.
            #derives
            pub struct State { #declarations }

            impl support::Variables for State {
                #[inline]
                fn read(from: support::Fields<'_>) -> Self {
                    Self { #(#names: from.get(#positions)),* }
                }
            }
        }
    }

    fn fields(&self, subject: &str, parts: &[(&str, Holder, TypeId)]) -> (Vec<Ident>, TokenStream) {
        let names = distinct(parts.iter().map(|part| part.0), Case::Field, "field");
        let declarations = parts.iter().zip(&names).map(|(&(declared, holder, ty), name)| {
            let (doc, ty) = (doc(subject, declared), self.held(holder, ty));
            quote!(#doc pub #name: #ty,)
        });
        let declarations = declarations.collect();
        (names, declarations)
    }

    pub fn constants(&self) -> TokenStream {
        let declare = |(Constant { name: declared, ty, value }, name): (&Constant, &Ident)| {
            let doc = doc("The constant", declared);
            let (ty, value) = match self.model.types[*ty] {
                TypeKind::Integer => (integer(*value, *value), self.literal(*ty, *value)),
                _ => (self.ty(*ty), self.literal(*ty, *value)),
            };
            quote!(#doc pub const #name: #ty = #value;)
        };
        self.model.constants.iter().zip(&self.constant_names).map(declare).collect()
    }

    /// The value with a number in a simple type.
    pub fn literal(&self, ty: TypeId, number: i128) -> TokenStream {
        let (name, digits) = (self.ty(ty), Literal::i128_unsuffixed(number));
        match self.model.types[ty] {
            TypeKind::Boolean if number == 0 => quote!(false),
            TypeKind::Boolean => quote!(true),
            TypeKind::Scalarset(_) => quote!(#name(#digits)),
            TypeKind::Enum(_) | TypeKind::Union(_) => self.member(ty, number),
            _ => quote!(#digits),
        }
    }
}
