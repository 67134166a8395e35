//! From the typed IR to Rust.
//!
//! Each rule becomes a *step*, which tests the guard on one state and builds the successor, and a
//! *bit-sliced guard*, which rules out most of a batch of states at once. Both take the instance as a
//! number, so the code does not grow with a ruleset. A function that can fail returns a status, which
//! is cheaper to compile than `Result`, and checks that the ranges of values make idle are left out.

mod abstract_model;
mod arithmetic;
mod call;
mod convert;
mod data;
mod describe;
mod emitter;
mod evaluate;
mod explain;
mod expression;
mod fill;
mod integer;
mod kernel;
mod location;
mod loops;
mod multiset;
mod note;
mod partition;
mod pieces;
mod routine;
mod rule;
mod sequence;
mod sliced;
mod statement;
mod step_checks;
mod traced;
mod unit;
mod watch;

use proc_macro2::TokenStream;

pub use self::partition::partition;
use crate::diagnostic::Diagnostic;
use crate::ir::{Model, interval};
use crate::limits;
use crate::source::Source;
use crate::span::Span;

/// The loop iterations and calls that one guard, or one body, may make. Short fixed loops and short calls are
/// not counted, and going over a large value counts as several.
pub const FUEL: u32 = 10_000_000;

/// How deep a routine may call itself.
pub const RECURSION_DEPTH: u32 = 1_000;

/// A compiled model.
#[derive(Clone, Debug)]
pub struct Generated {
    /// Items that define `Kernel`, and expect `leader_interface::kernel` to be in scope as `rt`. They
    /// hold no name, text or line number of the model.
    pub kernel: TokenStream,
    /// The JSON of a `leader_interface::description::Description`.
    pub description: String,
}

/// Compiles a model.
pub fn generate(model: &Model, source: &Source) -> Result<Generated, Diagnostic> {
    let text = &|span| source.excerpt(span).to_owned();
    let plan = unit::Plan::new(model, text);
    let mut unit = unit::Unit::default();
    let kernel = kernel::kernel(&plan, &mut unit);
    if let Some(span) = unit.excess {
        let message = format!("this takes the repeated code past {} KiB", limits::REPEATED_BYTES >> 10);
        let note = "a routine is compiled again for each way in which its arguments lie in the state or in \
                    local variables, and a record is converted or compared field by field at each use";
        return Err(Diagnostic::at(span, message).note(note));
    }
    Ok(Generated { description: describe::describe(&plan, &unit, &kernel, source.files()).to_json(), kernel })
}

/// The traced form of a model that [`generate`] accepts. Its items are like those of [`Generated::kernel`].
pub fn generate_traced(model: &Model, text: &dyn Fn(Span) -> String) -> TokenStream {
    // The symbolic engine uses no symmetry, so nothing is watched.
    traced::kernel(&unit::Plan { order: Default::default(), ..unit::Plan::new(model, text) })
}
