//! Replacements for a model's constants.

use std::str::FromStr;

/// A new expression for a top-level constant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Override {
    /// The constant's name.
    pub name: String,
    /// A constant expression, in the model's language.
    pub value: String,
}

impl FromStr for Override {
    type Err = &'static str;

    /// Reads `NAME=VALUE`.
    fn from_str(text: &str) -> Result<Override, Self::Err> {
        let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
        Ok(Override { name: name.trim().to_owned(), value: value.trim().to_owned() })
    }
}
