//! Enums whose variants have fields.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::catalogue::Catalogue;
use super::names::{Case, distinct};
use super::{derives, doc};
use crate::ir::{TypeId, Variant};

impl Catalogue<'_> {
    pub fn variants_enum(&self, ty: TypeId, name: &Ident, variants: &[Variant]) -> TokenStream {
        let (mut declarations, mut reads, mut writes) = (quote!(), quote!(), quote!());
        let names = distinct(variants.iter().map(|variant| &variant.name), Case::Type, "value");
        for (number, (Variant { name: title, fields }, variant)) in variants.iter().zip(&names).enumerate() {
            let positions: Vec<usize> = fields.iter().map(|&(_, position)| position).collect();
            let types = positions.iter().map(|&at| self.ty(self.model.types.fields(ty)[at].ty));
            let is_positional = fields.first().is_some_and(|(name, _)| name == "0");
            let labels: Vec<TokenStream> = match is_positional {
                true => {
                    (0..fields.len()).map(|at| Literal::usize_unsuffixed(at).into_token_stream()).collect()
                }
                false => (distinct(fields.iter().map(|(name, _)| name), Case::Field, "field").into_iter())
                    .map(Ident::into_token_stream)
                    .collect(),
            };
            let docs = fields.iter().map(|(name, _)| doc("The field", name));
            declarations.extend(doc("The variant", title));
            declarations.extend(match fields.len() {
                0 => quote!(#variant,),
                _ if is_positional => quote!(#variant(#(#types),*),),
                _ => quote!(#variant { #(#docs #labels: #types),* },),
            });
            let values: Vec<Ident> = positions.iter().map(|at| format_ident!("field_{at}")).collect();
            reads.extend(quote!(#number => Self::#variant { #(#labels: from.fields().get(#positions)),* },));
            writes.extend(quote! {
                Self::#variant { #(#labels: #values),* } => to.variant(#number, &[#((#positions, #values)),*]),
            });
        }
        let derives = derives(self.is_copy(ty));
        quote! {
            #derives
            pub enum #name { #declarations }

            #[allow(clippy::init_numbered_fields, clippy::unneeded_struct_pattern)]
            impl support::Data for #name {
                #[inline]
                fn read(from: support::Reader<'_>) -> Self {
                    match from.fields().get::<usize>(0) { #reads number => support::no_such_value(number as i128) }
                }

                #[inline]
                fn write(&self, to: support::Writer<'_>) -> ::core::option::Option<()> {
                    match self { #writes }
                }
            }
        }
    }
}
