//! A description as JSON, which is how the compiler hands it over.

use std::sync::{Arc, OnceLock};

use serde::Deserialize;

use super::Description;

impl Description {
    /// The text that [`Description::from_json`] reads.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a description has no maps, whose keys alone can fail")
    }

    /// Reads what the compiler wrote.
    pub fn from_json(json: &str) -> Result<Description, serde_json::Error> {
        let mut reader = serde_json::Deserializer::from_str(json);
        // Formulas nest as deeply as the compiler allows, which is more than the default here.
        reader.disable_recursion_limit();
        Description::deserialize(&mut reader)
    }
}

/// A description that `rules!` put in a program, which is read when it is first needed.
#[derive(Debug)]
pub struct Embedded {
    json: &'static str,
    parsed: OnceLock<Arc<Description>>,
}

impl Embedded {
    /// Wraps what the compiler wrote.
    pub const fn new(json: &'static str) -> Embedded {
        Embedded { json, parsed: OnceLock::new() }
    }

    /// The description.
    ///
    /// # Panics
    /// If the text did not come from the compiler.
    pub fn get(&self) -> Arc<Description> {
        let parse = || Arc::new(Description::from_json(self.json).expect("the compiler writes descriptions"));
        self.parsed.get_or_init(parse).clone()
    }
}
