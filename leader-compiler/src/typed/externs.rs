//! The trait through which a crate supplies a model's `EXTERN` functions.

use proc_macro2::TokenStream;
use quote::quote;

use super::catalogue::Catalogue;
use super::doc;
use super::names::{Case, distinct};

impl Catalogue<'_> {
    pub fn externs(&self) -> TokenStream {
        let names =
            distinct(self.model.externs().map(|(_, function)| &function.name), Case::Field, "function");
        let (mut signatures, mut calls) = (quote!(), quote!());
        for ((_, function), name) in self.model.externs().zip(&names) {
            let locals = || function.parameters.iter().map(|parameter| &self.model.locals[parameter.local]);
            let parameters = distinct(locals().map(|local| &local.name), Case::Field, "parameter");
            let (types, result) =
                (locals().map(|local| self.ty(local.ty)), function.result.map(|ty| self.ty(ty)));
            signatures.extend(doc("The function", &function.name));
            signatures.extend(quote!(fn #name(#(#parameters: #types),*) -> #result;));
            let positions = 0..parameters.len();
            calls.extend(quote!(|from, to| {
                to.result(<Model as Externs>::#name(#(support::Data::read(from[#positions])),*))
            },));
        }
        let declaration = (!names.is_empty()).then(|| {
            quote! {
                /// The model's `EXTERN` functions, to implement for `Model`. They must be pure.
                #[diagnostic::on_unimplemented(message = "the model's EXTERN functions need `impl Externs for {Self}`")]
                pub trait Externs { #signatures }
            }
        });
        quote! {
            #declaration

            fn externs() -> &'static [support::ExternCall] {
                &[#calls]
            }
        }
    }
}
