//! Marks the pieces of traced code after which runs can merge.
//!
//! A piece is a statement, a condition, a call or a partial sum. What follows it can see only its
//! value, the state, and the Rust variables that it changed. Those are found in its tokens, so no
//! way of writing to one can be missed: each mutable variable that it so much as names is live.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

use super::emitter::Emitter;
use super::integer::{Condition, Int, Width};
use super::location::{Form, Memory};

/// A piece with more live words than this is not worth merging after.
const MOST_LIVE_WORDS: usize = 16;

/// A piece that is being written.
pub struct Piece {
    outer: TokenStream,
    /// The mutable variables that had been declared when it began.
    declared: usize,
}

impl Emitter<'_> {
    /// Records a mutable variable, with its memory unless it is some other kind of Rust value.
    pub fn declare_mutable(&mut self, name: &Ident, memory: Option<&Memory>) {
        if self.unit.is_traced {
            let position = self.mutables.len();
            self.mutables.entry(name.to_string()).or_insert((position, None)).1 = memory.cloned();
        }
    }

    pub fn open_piece(&mut self) -> Option<Piece> {
        self.unit
            .is_traced
            .then(|| Piece { outer: self.replace_code(quote!()), declared: self.mutables.len() })
    }

    /// Ends the latest piece. `value` is code for the words of what it gives.
    pub fn close_piece(&mut self, piece: Option<Piece>, value: impl FnOnce(&mut Self) -> Vec<TokenStream>) {
        let Some(Piece { outer, declared }) = piece else { return };
        let value = value(self);
        let code = self.replace_code(outer);
        let (mut touches_state, mut named) = (false, BTreeMap::new());
        for_each_name(code.clone(), &mut |name| {
            touches_state |= name == "s";
            named.extend(
                self.mutables.get(name).filter(|entry| entry.0 < declared).map(|entry| (entry.0, &entry.1)),
            );
        });
        let live = named
            .into_values()
            .map(|memory| memory.as_ref().filter(|it| it.words <= MOST_LIVE_WORDS).map(words));
        match live.collect::<Option<Vec<_>>>().map(|live| [value, live.concat()].concat()) {
            Some(live) if touches_state && !self.unreachable && live.len() <= MOST_LIVE_WORDS => {
                let start = self.bind(quote!(s.begin()));
                self.emit(quote!(#code s.merge(cx, #start, &[#(#live),*]);));
            }
            _ => self.emit(code),
        }
    }

    /// Writes a piece that gives no value.
    pub fn piece(&mut self, write: impl FnOnce(&mut Self)) {
        let piece = self.open_piece();
        write(self);
        self.close_piece(piece, |_| Vec::new());
    }

    pub fn condition_piece(&mut self, write: impl FnOnce(&mut Self) -> Condition) -> Condition {
        let piece = self.open_piece();
        let mut condition = write(self);
        self.close_piece(piece, |this| match &mut condition {
            Condition::Known(_) => Vec::new(),
            Condition::Code(code) => {
                *code = this.bind_code(code.clone());
                vec![quote!(#code as u64)]
            }
        });
        condition
    }
}

pub fn words(memory: &Memory) -> Vec<TokenStream> {
    let name = &memory.name;
    match memory.form {
        Form::Constant(_) | Form::Traced => Vec::new(),
        Form::Word => vec![quote!(#name)],
        Form::Array | Form::Reference => (0..memory.words).map(|word| quote!(#name[#word])).collect(),
    }
}

pub fn integer_words(value: &Int) -> Vec<TokenStream> {
    let wide = value.at(Width::I128);
    let high = (value.width == Width::I128).then(|| quote!((#wide >> 64) as u64));
    [value.cast(quote!(u64))].into_iter().chain(high).collect()
}

pub fn for_each_name(code: TokenStream, visit: &mut impl FnMut(&str)) {
    for token in code {
        match token {
            TokenTree::Ident(name) => visit(&name.to_string()),
            TokenTree::Group(group) => for_each_name(group.stream(), visit),
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
}
