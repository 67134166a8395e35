//! A model checker that lives in your crate.

pub mod description;
pub mod kernel;
