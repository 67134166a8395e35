//! The Rust part of an invocation, up to its first `;`.

use proc_macro2::{TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Ident, LitStr, Token, Visibility, parenthesized, token};

/// `pub mod name(Constant = value) = "path";`
pub(crate) struct Header {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
    pub settings: Vec<Setting>,
    pub path: Option<LitStr>,
}

/// `Constant = value`
pub(crate) struct Setting {
    pub name: Ident,
    pub value: TokenStream,
}

/// Parses the header, and gives the tokens after it.
pub(crate) fn split(input: TokenStream) -> syn::Result<(Header, TokenStream)> {
    let mut tokens = input.into_iter();
    let mut header = TokenStream::new();
    for token in tokens.by_ref() {
        let is_last = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == ';');
        header.extend([token]);
        if is_last {
            break;
        }
    }
    Ok((syn::parse2(header)?, tokens.collect()))
}

impl Parse for Header {
    fn parse(input: ParseStream) -> syn::Result<Header> {
        let attributes = input.call(Attribute::parse_outer)?;
        let visibility = input.parse()?;
        if input.parse::<Option<Token![mod]>>()?.is_none() {
            return Err(input.error("expected `mod name;` before the model, or `mod name = \"model.m\";`"));
        }
        let name = input.parse()?;
        let mut settings = Vec::new();
        if input.peek(token::Paren) {
            let list;
            parenthesized!(list in input);
            settings.extend(list.parse_terminated(Setting::parse, Token![,])?);
        }
        let path = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
        input.parse::<Token![;]>()?;
        Ok(Header { attributes, visibility, name, settings, path })
    }
}

impl Parse for Setting {
    fn parse(input: ParseStream) -> syn::Result<Setting> {
        let name = Ident::parse_any(input)?;
        input.parse::<Token![=]>()?;
        let mut value = TokenStream::new();
        while !input.is_empty() && !input.peek(Token![,]) {
            value.extend([input.parse::<TokenTree>()?]);
        }
        Ok(Setting { name, value })
    }
}
