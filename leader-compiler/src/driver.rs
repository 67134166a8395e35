//! The compiler's stages, in order.

use proc_macro2::TokenStream;

use crate::check::Checked;
use crate::codegen::{self, Generated};
use crate::declarations::declarations;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::{Override, Source, check, ir, limits, parser, premise, process, typed};

/// A model that is compiled into a crate.
#[derive(Clone, Debug)]
pub struct Module {
    /// Its kernel and description.
    pub generated: Generated,
    /// Its traced kernel.
    pub traced: TokenStream,
    /// Its types and constants, `State`, `Rule`, `Start` and `externs()`. They expect a type `Model`.
    pub types: TokenStream,
}

/// Turns a model into Rust that stands alone, or reports every independent mistake in it.
pub fn compile(source: &Source, overrides: &[Override]) -> Result<Generated, Diagnostics> {
    let model = analyze(source, overrides)?;
    let mut diagnostics = Diagnostics::default();
    for (_, function) in model.externs() {
        let message =
            format!("`{}` is written in Rust, so this model needs the `rules!` macro", function.name);
        let note = "check it from a crate that depends on `leader-core` and implements the function";
        diagnostics.report(Diagnostic::at(function.span, message).note(note));
    }
    if diagnostics.is_empty() { generate(&model, source) } else { Err(diagnostics) }
}

/// Like [`compile`], for `rules!`: the model may call Rust, and gets types that Rust can use.
pub fn compile_module(source: &Source, overrides: &[Override]) -> Result<Module, Diagnostics> {
    let model = analyze(source, overrides)?;
    let generated = generate(&model, source)?;
    Ok(Module { generated, traced: generate_traced(&model, source), types: typed::generate(&model) })
}

/// The traced kernel of a model that [`compile`] accepts. Only the symbolic engine needs it.
pub fn compile_traced(source: &Source, overrides: &[Override]) -> Result<TokenStream, Diagnostics> {
    Ok(generate_traced(&analyze(source, overrides)?, source))
}

fn generate_traced(model: &ir::Model, source: &Source) -> TokenStream {
    codegen::generate_traced(model, &|span| source.excerpt(span).to_owned())
}

fn generate(model: &ir::Model, source: &Source) -> Result<Generated, Diagnostics> {
    codegen::generate(model, source).map_err(|excess| {
        let mut diagnostics = Diagnostics::default();
        diagnostics.report(excess);
        diagnostics
    })
}

/// Parses, checks and lowers a model, or reports every independent mistake in it.
pub fn analyze(source: &Source, overrides: &[Override]) -> Result<ir::Model, Diagnostics> {
    if source.is_oversized() {
        let mut diagnostics = Diagnostics::default();
        diagnostics
            .report(Diagnostic::new(format!("the model is larger than {} MiB", limits::SOURCE_BYTES >> 20)));
        return Err(diagnostics);
    }
    let (program, mut diagnostics) = parser::parse(source);
    let declarations = program.as_ref().map(|program| declarations(&program.items));
    let checked = program.map(|program| check::check(source, &program, overrides, &mut diagnostics));
    let Some(Checked { mut model, processes, sizes }) = checked.filter(|_| diagnostics.is_empty()) else {
        return Err(diagnostics.sorted());
    };
    model.declarations = declarations.unwrap_or_default();
    process::lower(&mut model, &processes, source, &mut diagnostics);
    if let Some(excess) = sizes.count_lowered(&model) {
        diagnostics.report(excess);
    }
    if !diagnostics.is_empty() {
        return Err(diagnostics.sorted());
    }
    premise::guard_atoms(&mut model);
    Ok(model)
}
