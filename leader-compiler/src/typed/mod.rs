//! Plain Rust types for a model's values, states and rules, which only `rules!` asks for.
//!
//! The generated code names fields and parameters by position. `leader-core` finds them through
//! the description, so no layout is repeated here and nothing grows with an array.

mod catalogue;
mod externs;
mod instances;
mod names;
mod optional;
mod simple;
mod types;
mod variants;

use proc_macro2::TokenStream;
use quote::quote;

use self::catalogue::Catalogue;
use crate::ir::Model;

/// The items of a model's module, beside a `Model` that the caller defines: its types and constants,
/// `State`, `Rule`, `Start`, and `externs()`, which lists the calls of its `EXTERN` functions. They
/// expect `leader_core::typed` and its module `support` to be in scope.
pub fn generate(model: &Model) -> TokenStream {
    let catalogue = Catalogue::new(model);
    let (types, constants, state) = (catalogue.types(), catalogue.constants(), catalogue.state());
    let rules = catalogue.instances("Rule", "rule", &model.rules);
    let starts = catalogue.instances("Start", "start state", &model.starts);
    let externs = catalogue.externs();
    quote! {
        #types #constants #state #rules #starts #externs
    }
}

/// Documentation that ends in a piece of the model, which stays text whatever it holds.
fn doc(subject: &str, text: &str) -> TokenStream {
    let text = text.replace(|character: char| character == '`' || character.is_control(), " ");
    let sentence = format!("{subject} `{}`.", if text.trim().is_empty() { "\"\"" } else { text.trim() });
    quote!(#[doc = #sentence])
}

/// The traits of every generated type.
fn derives(is_copy: bool) -> TokenStream {
    let copy = is_copy.then(|| quote!(Copy,));
    quote!(#[derive(Clone, #copy Debug, PartialEq, Eq, PartialOrd, Ord, Hash)])
}
