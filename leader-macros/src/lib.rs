//! The `rules!` macro of the Leader model checker. Use it through `leader-core`.

#![forbid(unsafe_code)]

mod errors;
mod expand;
mod header;
mod inline;
mod manifest;
mod sizes;

use proc_macro::TokenStream;

use crate::expand::Host;

/// The body of `leader_core::rules!`, which passes its `$crate` and then all that it was given.
#[proc_macro]
pub fn compile_model(input: TokenStream) -> TokenStream {
    let mut input = proc_macro2::TokenStream::from(input).into_iter();
    let core = input.next().into_iter().collect();
    expand::expand(&core, input.collect(), Host::current())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
