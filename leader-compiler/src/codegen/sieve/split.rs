//! Splitting lanes into groups that agree on a value, so that ordinary code can use it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::codegen::emitter::{Emitter, Label};
use crate::codegen::location::Location;

/// The widest leaf that splits lanes. More groups would cost more than the lanes by themselves.
pub const WIDEST_SPLIT: usize = 6;
/// The most splits that are open at once.
const DEEPEST_SPLIT: usize = 4;

/// A loop over groups whose body is still being written.
pub struct Split {
    before: TokenStream,
    header: TokenStream,
    take_group: TokenStream,
    label: Label,
}

impl Emitter<'_> {
    /// Runs `decide` as an attempt, and gathers its verdicts on the groups that it splits into.
    pub(super) fn gather(&mut self, decide: impl FnOnce(&mut Self, &Ident) -> TokenStream) -> TokenStream {
        let verdict = self.bind_mutable(quote!(rt::Verdict::UNKNOWN));
        self.attempt(|this| {
            let outer_splits = this.sifting().splits.len();
            let part = decide(this, &verdict);
            this.emit(quote!(#verdict.extend(#part);));
            for Split { before, header, take_group, label } in
                this.sifting().splits.split_off(outer_splits).into_iter().rev()
            {
                let inside = this.replace_code(before);
                this.emit(quote!(#header { #take_group #label: { #inside } }));
            }
        });
        quote!(#verdict)
    }

    /// Reads bits of the state: the rest of the attempt runs once for each value that they have.
    pub fn split_lanes_by(&mut self, at: &Location, bits: usize) -> TokenStream {
        if bits > WIDEST_SPLIT {
            self.give_up();
            return quote!(0u64);
        }
        let field = self.slice(at, bits);
        let value = self.split(&field);
        quote!(#value)
    }

    pub(super) fn split(&mut self, field: &Ident) -> Ident {
        if self.sifting().splits.len() >= DEEPEST_SPLIT {
            self.give_up();
            return self.bind(0u64);
        }
        let (rest, value, label) = (self.bind_mutable(quote!(live)), self.name(), self.label());
        let split = Split {
            before: self.replace_code(TokenStream::new()),
            header: quote!(while #rest != 0u64),
            take_group: quote!(let (live, #value) = #field.take_group(&mut #rest);),
            label: label.clone(),
        };
        self.sifting().splits.push(split);
        self.escape = Some(label);
        value
    }
}
