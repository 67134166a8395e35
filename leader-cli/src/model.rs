//! The compiler, as the commands use it.

use std::path::Path;

use leader_compiler::codegen::Generated;
use leader_compiler::{Override, Source};
use leader_core::description::Description;

use crate::problem::Problem;

pub fn read(path: &Path) -> Result<Source, Problem> {
    let own = Source::read(path).map_err(|cause| Problem::Unreadable { path: path.to_owned(), cause })?;
    Ok(own.with_includes(Path::new("")))
}

pub fn generate(source: &Source, constants: &[Override]) -> Result<Generated, Problem> {
    leader_compiler::compile(source, constants)
        .map_err(|diagnostics| Problem::Rejected { model: source.clone(), diagnostics })
}

/// The traced kernel, with an empty description.
pub fn generate_traced(source: &Source, constants: &[Override]) -> Result<Generated, Problem> {
    leader_compiler::compile_traced(source, constants)
        .map(|kernel| Generated { kernel, description: String::new() })
        .map_err(|diagnostics| Problem::Rejected { model: source.clone(), diagnostics })
}

pub fn describe(json: &str) -> Description {
    Description::from_json(json).expect("the compiler writes what the checker reads")
}
