//! The compiler's stages, in order.

use crate::codegen::{self, Generated};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::{Override, Source, check, ir, limits, parser};

/// Turns a model into Rust, or reports every independent mistake in it.
pub fn compile(source: &Source, overrides: &[Override]) -> Result<Generated, Diagnostics> {
    let model = analyze(source, overrides)?;
    Ok(codegen::generate(&model, source.path(), &|span| source.excerpt(span).to_owned()))
}

/// Parses and checks a model, or reports every independent mistake in it.
pub fn analyze(source: &Source, overrides: &[Override]) -> Result<ir::Model, Diagnostics> {
    if source.is_oversized() {
        let mut diagnostics = Diagnostics::default();
        diagnostics
            .report(Diagnostic::new(format!("the model is larger than {} MiB", limits::SOURCE_BYTES >> 20)));
        return Err(diagnostics);
    }
    let (program, mut diagnostics) = parser::parse(source);
    let model = program.map(|program| check::check(source, &program, overrides, &mut diagnostics));
    model.filter(|_| diagnostics.is_empty()).ok_or_else(|| diagnostics.sorted())
}
