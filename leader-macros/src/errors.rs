//! Turns the compiler's diagnostics into errors that rustc shows at the right tokens.

use leader_compiler::{Diagnostic, Diagnostics, Source, Style};
use proc_macro2::Span;
use syn::{Error, LitStr};

use crate::header::Header;
use crate::inline::Inline;

/// rustc cannot point into the file, so each error holds its own picture of the place.
pub(crate) fn in_file(mistakes: &Diagnostics, source: &Source, path: &LitStr, header: &Header) -> Error {
    combine(mistakes, header, |mistake| Error::new(path.span(), mistake.render(source, Style::Plain)))
}

pub(crate) fn inline(mistakes: &Diagnostics, inline: &Inline, header: &Header) -> Error {
    combine(mistakes, header, |mistake| match mistake.span.and_then(|span| inline.tokens(span)) {
        Some(tokens) => Error::new_spanned(tokens, mistake.summary()),
        None => Error::new(header.name.span(), mistake.summary()),
    })
}

fn combine(mistakes: &Diagnostics, header: &Header, in_model: impl Fn(&Diagnostic) -> Error) -> Error {
    let errors = mistakes.iter().map(|mistake| match mistake.bad_override {
        Some(position) => Error::new(header.settings[position].name.span(), mistake.summary()),
        None => in_model(mistake),
    });
    let all = errors.reduce(|mut all, next| {
        all.combine(next);
        all
    });
    all.unwrap_or_else(|| Error::new(Span::call_site(), "the model was rejected"))
}
