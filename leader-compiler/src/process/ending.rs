//! When a process is at its end.
//!
//! It may still have stepless code before it, such as `await done` or a test of a model's variable.
//! Then it is at its end in those states in which that code leads there, and to no step.

use super::assertions::call_of_path;
use super::build::quantified;
use super::family::Family;
use super::{Lowering, LoweringError};
use crate::diagnostic::Diagnostic;
use crate::ir::fold::{junction, not};
use crate::ir::{Expr, ExprKind};

/// Whether a family's process has ended, in terms of the family's indices.
pub(super) fn has_ended(lowering: &mut Lowering, family: &Family) -> Result<Expr, LoweringError> {
    let (span, indices, mut cases) = (family.span, family.index_values(lowering.model), Vec::new());
    for paths in family.paths.chunk_by(|left, right| left.first() == right.first()) {
        let is_here = family.is_at(&indices, paths[0].first());
        let (to_end, to_step): (Vec<_>, Vec<_>) = paths.iter().partition(|path| family.step(path).is_none());
        match to_end[..] {
            [] => continue,
            [path] if path.nodes.len() == 1 => {
                cases.push(is_here);
                continue;
            }
            _ => {}
        }
        // An `assume` in a routine would abandon the whole property that asks.
        if let Some(node) = paths.iter().find_map(|path| family.first_assume(path)) {
            let message =
                "whether a process has ended cannot depend on an `assume` in a procedure or function";
            let mistake = Diagnostic::at(family.graph.nodes[node].span, message);
            return Err(mistake.note("use `await` in the process").into());
        }
        let [ends, steps] = [to_end, to_step].map(|paths| {
            let is_open = |path| {
                let (call, choices) = call_of_path(lowering, family, path, false);
                quantified(ExprKind::Exists, &choices, call)
            };
            junction(false, paths.into_iter().map(is_open).collect(), span)
        });
        cases.push(junction(true, vec![is_here, ends, not(steps, span)], span));
    }
    Ok(junction(false, cases, span))
}
