//! The types that are stored as records, arrays and multisets, but mean something more.

use serde::{Deserialize, Serialize};

/// What a type's [`Shape`](super::Shape) stands for. A search needs only the shape, since a model's
/// code leaves every unused part of a value undefined.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// The shape itself.
    #[default]
    Plain,
    /// An enum with fields: a record whose first field says which variant it is.
    Variants(Vec<Variant>),
    /// A record whose first field is the value. It is `None` if its last field is undefined, which
    /// is the value itself if that is simple, and else a flag.
    Option,
    /// A multiset with no two equal items, or an array of one-bit flags that are defined at members.
    Set,
    /// A record of a length and an array. Even `undefine` gives it the length 0.
    Sequence,
    /// A range that numbers the slots or the subsets of a value of this type. The number of a subset
    /// of a set of flags is that subset's bits.
    Positions(usize),
}

/// One variant of an enum with fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variant {
    /// Its name.
    pub name: String,
    /// The name of each field, and which of the record's fields holds it. Variants share those.
    /// Fields that were declared in round brackets are named `0`, `1` and so on.
    pub fields: Vec<(String, usize)>,
}

impl super::Description {
    /// What a type stands for.
    pub fn form(&self, ty: usize) -> &Form {
        self.forms.get(ty).unwrap_or(&Form::Plain)
    }

    /// The set of flags whose subsets a type numbers, if it does that.
    pub fn subsets(&self, ty: usize) -> Option<usize> {
        let &Form::Positions(of) = self.form(ty) else { return None };
        matches!(self.types[of].shape, super::Shape::Array { .. }).then_some(of)
    }
}
