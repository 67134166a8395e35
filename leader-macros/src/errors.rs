//! Turns the compiler's diagnostics into errors that rustc shows at the right tokens.

use leader_compiler::{Diagnostics, Source, Style};
use proc_macro2::Span;
use syn::{Error, LitStr};

use crate::header::Header;
use crate::inline::Inline;

const RUST_CONSTANT: &str = "= help: a macro cannot see the value of a Rust constant; write the number, or list several \
    as in `[3, 5]` and loop over `sizes()`; Rust can read the constant from the model's module";

pub(crate) fn of(mistakes: &Diagnostics, source: &Source, inline: Option<&Inline>, header: &Header) -> Error {
    let errors = mistakes.iter().map(|mistake| {
        if let Some(position) = mistake.bad_override {
            let is_rust = ["unknown name", "`::`"].iter().any(|words| mistake.message.contains(words));
            let help = if is_rust { format!("\n{RUST_CONSTANT}") } else { String::new() };
            return Error::new(header.settings[position].name.span(), mistake.summary() + &help);
        }
        let mut spans = mistake.span.into_iter().chain(mistake.labels.iter().map(|label| label.span));
        // rustc cannot point into a model's file, so such an error holds its own picture of the place.
        let text = match inline.is_some() && spans.all(|span| span.file == 0) {
            true => mistake.summary(),
            false => mistake.render(source, Style::Plain),
        };
        match mistake.span.filter(|span| span.file == 0).and_then(|span| inline?.tokens(span)) {
            Some(tokens) => Error::new_spanned(tokens, text),
            None => Error::new(header.path.as_ref().map_or(header.name.span(), LitStr::span), text),
        }
    });
    let all = errors.reduce(|mut all, next| {
        all.combine(next);
        all
    });
    all.unwrap_or_else(|| Error::new(Span::call_site(), "the model was rejected"))
}
