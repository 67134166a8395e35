//! One model in several sizes: `mod ring(NumNodes = [3, 5]) = "ring.m";`.

use heck::ToSnakeCase;
use leader_compiler::Override;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Error, LitBool, LitInt, Token, bracketed, token};

use crate::header::Setting;

/// The most combinations of values. Each is a whole model to build.
const MOST_SIZES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Integer(i128),
    Boolean(bool),
}

/// The settings that list several values, each by its position among all the settings.
pub(crate) struct Sizes(Vec<(usize, Vec<Value>)>);

/// One combination of values.
pub(crate) struct Size {
    /// The name of its module, such as `num_nodes_3`.
    pub module: Ident,
    pub overrides: Vec<Override>,
    values: Vec<Value>,
}

impl Sizes {
    /// `None` if every setting has one value.
    pub(crate) fn among(settings: &[Setting]) -> syn::Result<Option<Sizes>> {
        let (mut lists, mut count) = (Vec::new(), 1);
        for (position, Setting { name, value }) in settings.iter().enumerate() {
            let Some(values) = list.parse2(value.clone())? else { continue };
            count *= values.len();
            let is_boolean = |value: &Value| matches!(value, Value::Boolean(_));
            let mistake = if !(1..=MOST_SIZES).contains(&count) {
                format!("a model can have from 1 to {MOST_SIZES} sizes")
            } else if (1..values.len()).any(|last| values[..last].contains(&values[last])) {
                "a value is listed twice".to_owned()
            } else if values.iter().any(is_boolean) && !values.iter().all(is_boolean) {
                "these values must be all integers or all booleans".to_owned()
            } else if settings.iter().filter(|other| other.name == *name).count() > 1 {
                format!("`{name}` is set twice")
            } else {
                lists.push((position, values));
                continue;
            };
            return Err(Error::new_spanned(value, mistake));
        }
        Ok((!lists.is_empty()).then_some(Sizes(lists)))
    }

    /// Every combination, the last setting varying fastest. `overrides` has one for each setting.
    pub(crate) fn each(&self, overrides: &[Override]) -> Vec<Size> {
        let combinations = self.0.iter().fold(vec![Vec::new()], |earlier, (_, values)| {
            earlier
                .iter()
                .flat_map(|first| values.iter().map(move |&last| [&first[..], &[last]].concat()))
                .collect()
        });
        let size = |values: Vec<Value>| {
            let (mut overrides, mut words) = (overrides.to_vec(), Vec::new());
            for ((position, _), value) in self.0.iter().zip(&values) {
                let Override { name, value: text } = &mut overrides[*position];
                *text = value.text();
                words.push(format!("{}_{}", name.to_snake_case(), text.replace('-', "minus_")));
            }
            Size { module: format_ident!("{}", words.join("_")), overrides, values }
        };
        combinations.into_iter().map(size).collect()
    }

    /// A `Model` that can be any of the sizes, and the function `sizes` that lists them.
    pub(crate) fn items(&self, core: &TokenStream, sizes: &[Size]) -> TokenStream {
        let tuple = |parts: Vec<TokenStream>| {
            if parts.len() == 1 { quote!(#(#parts)*) } else { quote!((#(#parts),*)) }
        };
        let key = tuple(self.0.iter().map(|(_, values)| type_of(values)).collect());
        let keys = sizes.iter().map(|size| tuple(size.values.iter().map(|value| value.tokens()).collect()));
        let (count, modules) = (sizes.len(), sizes.iter().map(|size| &size.module));
        let positions: Vec<_> = (0..count).collect();
        quote! {
            /// One of the sizes, for `Checker::new`. The module of each size has its types.
            #[derive(Clone, Copy, Debug)]
            pub struct Model(usize);

            impl #core::Model for Model {
                type State = ();

                fn define(&self) -> #core::Definition<'_, ()> {
                    match self.0 {
                        #(#positions => #core::Model::define(&#modules::Model).untyped(),)*
                        _ => ::core::unreachable!(),
                    }
                }
            }

            /// Each size, after the values of its constants.
            #[allow(dead_code)]
            pub fn sizes() -> [(#key, Model); #count] {
                [#((#keys, Model(#positions))),*]
            }
        }
    }
}

/// Reads `[a, b]` or `a..=b`. Anything else is one value, in the model's own language.
fn list(input: ParseStream) -> syn::Result<Option<Vec<Value>>> {
    if input.peek(token::Bracket) {
        let values;
        bracketed!(values in input);
        return Ok(Some(values.parse_terminated(Value::parse, Token![,])?.into_iter().collect()));
    }
    if let Ok(Value::Integer(first)) = input.parse()
        && input.peek(Token![..])
    {
        input.parse::<Token![..=]>().map_err(|_| input.error("write `..=`, which includes the last size"))?;
        let last = input.parse::<LitInt>()?.base10_parse()?;
        return Ok(Some((first..=last).take(MOST_SIZES + 1).map(Value::Integer).collect()));
    }
    input.parse::<TokenStream>().map(|_| None)
}

fn type_of(values: &[Value]) -> TokenStream {
    match values[0] {
        Value::Boolean(_) => quote!(bool),
        _ if values.iter().all(|value| matches!(value, Value::Integer(0..=0xffff_ffff))) => quote!(usize),
        _ => quote!(i128),
    }
}

impl Value {
    fn text(self) -> String {
        match self {
            Value::Integer(value) => value.to_string(),
            Value::Boolean(value) => value.to_string(),
        }
    }

    fn tokens(self) -> TokenStream {
        match self {
            Value::Integer(value) => Literal::i128_unsuffixed(value).into_token_stream(),
            Value::Boolean(value) => quote!(#value),
        }
    }
}

impl Parse for Value {
    fn parse(input: ParseStream) -> syn::Result<Value> {
        if input.peek(LitBool) {
            return Ok(Value::Boolean(input.parse::<LitBool>()?.value));
        }
        let not_literal =
            |error: Error| Error::new(error.span(), "a size is an integer, `true` or `false`, written out");
        input.parse::<LitInt>().map_err(not_literal)?.base10_parse().map(Value::Integer)
    }
}
