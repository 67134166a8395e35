//! The text of the declarations in which something can fail, for reports to show.

use crate::ast::{Item, ItemKind};
use crate::span::Span;

/// Each one's name, if it has one, and its text.
/// Rules and start states are left out, since each has its own text in the description.
pub(crate) fn declarations(items: &[Item]) -> Vec<(Option<String>, Span)> {
    let mut found = Vec::new();
    for Item { kind, span } in items {
        let (name, inner) = match kind {
            ItemKind::Declarations(_) | ItemKind::Rule(_) | ItemKind::Start(_) => continue,
            ItemKind::Routine(_) | ItemKind::Process(_) | ItemKind::System(_) | ItemKind::Let(_) => {
                (None, &[][..])
            }
            ItemKind::Property(property) => (property.name.clone(), &[][..]),
            ItemKind::Equation(equation) => (Some(equation.name.text.clone()), &[][..]),
            ItemKind::Refinement(refinement) => (refinement.name.clone(), &[][..]),
            ItemKind::Check(check) => (check.name.clone(), &[][..]),
            ItemKind::Group(_, inner) => (None, &inner[..]),
        };
        let head = Span { end: inner.first().map_or(span.end, |first| first.span.start), ..*span };
        found.push((name, head));
        found.extend(declarations(inner));
    }
    found
}
