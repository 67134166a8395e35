//! `#[derive(Packed)]` for the Leader model checker. Use it through `leader-core`.
//!
//! It is a crate of its own so that a model in plain Rust need not build the Murphi compiler.

#![forbid(unsafe_code)]

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Error, Fields, Path, parse_macro_input, parse_quote};

/// Packs every field of a struct, or an enum's variant and that variant's fields.
///
/// If `leader-core` has another name in your crate, add `#[packed(crate = that_name)]`.
#[proc_macro_derive(Packed, attributes(packed))]
pub fn derive_packed(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(parse_macro_input!(input)).unwrap_or_else(Error::into_compile_error).into()
}

/// The code for a struct, or for one variant.
struct Case {
    words: TokenStream,
    /// An arm of a `match` on the value.
    pack: TokenStream,
    unpack: TokenStream,
}

fn expand(mut input: DeriveInput) -> syn::Result<TokenStream> {
    let core = path_to_core(&input)?;
    let packed = quote!(#core::Packed);
    let (words, pack, unpack) = match &input.data {
        Data::Struct(data) => {
            let Case { words, pack, unpack } = case(&packed, quote!(Self), &data.fields, None);
            (words, pack, unpack)
        }
        Data::Enum(data) if !data.variants.is_empty() => {
            let (mut widths, mut pack, mut unpack) = (Vec::new(), TokenStream::new(), TokenStream::new());
            for (tag, variant) in (0u64..).zip(&data.variants) {
                let name = &variant.ident;
                let Case { words, pack: arm, unpack: value } =
                    case(&packed, quote!(Self::#name), &variant.fields, Some(tag));
                widths.push(words);
                pack.extend(arm);
                unpack.extend(quote!(#tag => #value,));
            }
            let widest = quote!({
                let mut widest = 0;
                #(if #widths > widest { widest = #widths; })*
                widest
            });
            let otherwise = quote!(_ => ::core::panic!("the words are no packed value of this enum"));
            (widest, pack, quote!(match words[0] { #unpack #otherwise }))
        }
        Data::Enum(_) => {
            return Err(Error::new(Span::call_site(), "an enum with no variant has no value to pack"));
        }
        Data::Union(_) => {
            return Err(Error::new(Span::call_site(), "only a struct or an enum can derive `Packed`"));
        }
    };
    input.generics.type_params_mut().for_each(|parameter| parameter.bounds.push(parse_quote!(#packed)));
    let (name, (parameters, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    Ok(quote! {
        #[automatically_derived]
        #[allow(unused_variables, unused_comparisons, clippy::all)]
        impl #parameters #packed for #name #arguments #bounds {
            const WORDS: usize = #words;

            #[inline]
            fn pack(&self, words: &mut [u64]) {
                match self { #pack }
            }

            #[inline]
            fn unpack(words: &[u64]) -> Self {
                #unpack
            }
        }
    })
}

/// The fields lie one after another, behind a word for the `tag` if there is one.
fn case(packed: &TokenStream, path: TokenStream, fields: &Fields, tag: Option<u64>) -> Case {
    let first = usize::from(tag.is_some());
    let mut end = quote!(#first);
    let (mut pattern, mut pack, mut unpack) = (TokenStream::new(), TokenStream::new(), TokenStream::new());
    for (position, (field, member)) in fields.iter().zip(fields.members()).enumerate() {
        let (ty, binding, start) = (&field.ty, format_ident!("field_{position}"), end.clone());
        let as_packed = quote!(<#ty as #packed>);
        end.extend(quote!(+ #as_packed::WORDS));
        pattern.extend(quote!(#member: #binding,));
        pack.extend(quote!(#as_packed::pack(#binding, &mut words[#start..][..#as_packed::WORDS]);));
        unpack.extend(quote!(#member: #as_packed::unpack(&words[#start..][..#as_packed::WORDS]),));
    }
    let tag = tag.map(|tag| quote!(words[0] = #tag;));
    Case { words: end, pack: quote!(#path { #pattern } => { #tag #pack }), unpack: quote!(#path { #unpack }) }
}

fn path_to_core(input: &DeriveInput) -> syn::Result<Path> {
    let mut core = parse_quote!(::leader_core);
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("packed")) {
        attribute.parse_nested_meta(|setting| {
            if !setting.path.is_ident("crate") {
                return Err(setting.error("expected `crate = path::to::leader_core`"));
            }
            core = setting.value()?.parse()?;
            Ok(())
        })?;
    }
    Ok(core)
}
