//! From any text to distinct Rust names, in Rust's own letter cases.
//!
//! The cases keep a model's names from capturing those of generated code: a constant or a tuple
//! struct never looks like a variable, and no type like `bool`.

use std::collections::{HashMap, HashSet};

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span};

/// The keywords that not even `r#` makes names of.
const UNUSABLE: [&str; 4] = ["Self", "self", "super", "crate"];

#[derive(Clone, Copy)]
pub enum Case {
    Type,
    Field,
    Constant,
}

impl Case {
    /// The text in this case, after `noun` if it would not start with a letter.
    fn apply(self, text: &str, noun: &str) -> String {
        let text = text.replace(|character: char| !character.is_ascii_alphanumeric(), " ");
        let starts_well = text.trim_start().starts_with(|character: char| character.is_ascii_alphabetic());
        let text = if starts_well { text } else { format!("{noun} {text}") };
        match self {
            Case::Type => text.to_upper_camel_case(),
            Case::Field => text.to_snake_case(),
            Case::Constant => text.to_shouty_snake_case(),
        }
    }
}

/// Names that must differ.
#[derive(Default)]
pub struct Namespace {
    reserved: &'static [&'static str],
    taken: HashSet<String>,
    /// The last number that each stem has tried.
    numbers: HashMap<String, usize>,
}

/// Names for some texts, in a namespace of their own.
pub fn distinct<T: AsRef<str>>(texts: impl IntoIterator<Item = T>, case: Case, noun: &str) -> Vec<Ident> {
    Namespace::default().name_all(texts, case, noun)
}

impl Namespace {
    pub fn reserving(reserved: &'static [&'static str]) -> Namespace {
        Namespace { reserved, ..Namespace::default() }
    }

    /// A name for each text. One that is spelt as Rust would have it comes first, a reserved one is
    /// followed by `noun`, and those that are still alike are numbered from 2.
    pub fn name_all<T: AsRef<str>>(
        &mut self,
        texts: impl IntoIterator<Item = T>,
        case: Case,
        noun: &str,
    ) -> Vec<Ident> {
        let texts: Vec<T> = texts.into_iter().collect();
        let stems: Vec<String> = texts.iter().map(|text| self.stem(text.as_ref(), case, noun)).collect();
        let mut has_stem: Vec<bool> = (texts.iter().zip(&stems))
            .map(|(text, stem)| text.as_ref() == stem && self.taken.insert(stem.clone()))
            .collect();
        for (has_stem, stem) in has_stem.iter_mut().zip(&stems) {
            *has_stem = *has_stem || self.taken.insert(stem.clone());
        }
        let name = |(stem, has_stem)| {
            let name = if has_stem { stem } else { self.numbered(stem, case) };
            Ident::new_raw(&name, Span::call_site())
        };
        stems.into_iter().zip(has_stem).map(name).collect()
    }

    fn stem(&self, text: &str, case: Case, noun: &str) -> String {
        let stem = case.apply(text, noun);
        let is_free = !UNUSABLE.iter().chain(self.reserved).any(|word| *word == stem);
        if is_free { stem } else { case.apply(&format!("{stem} {noun}"), noun) }
    }

    fn numbered(&mut self, stem: String, case: Case) -> String {
        let joint = if let Case::Type = case { "" } else { "_" };
        let number = self.numbers.entry(stem.clone()).or_insert(1);
        loop {
            *number += 1;
            let name = format!("{stem}{joint}{number}");
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}
