//! Holds a model to the [`limits`] that the parser cannot see.

use super::Checker;
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::{Binder, TypeId, TypeKind};
use crate::limits;
use crate::span::Span;

/// What a type is made of.
#[derive(Clone, Copy, Default)]
pub(super) struct Measure {
    pub bits: u128,
    depth: usize,
    /// Fields, with those of the records inside; an array's element counts once.
    fields: usize,
}

/// A total that has a limit.
#[derive(Default)]
pub(super) struct Budget(u128);

impl Budget {
    /// Adds to the total, and says whether this is what takes it past the limit.
    pub(super) fn overdraws(&mut self, amount: u128, limit: u128) -> bool {
        let before = self.0;
        self.0 = before.saturating_add(amount);
        before <= limit && self.0 > limit
    }
}

/// How much of each limit is used.
#[derive(Default)]
pub(super) struct Sizes {
    /// One for each type.
    measures: Vec<Measure>,
    pub state_bits: Budget,
    pub rules: Budget,
    pub modalities: Budget,
    instances: Budget,
    atom_instances: Budget,
    all_contexts: Budget,
    /// The size of the source of the binders that are open.
    pub context_bytes: usize,
    /// How many expressions are open.
    pub depth: usize,
    /// The height of the highest expression that was finished inside the one that is open.
    pub height: usize,
    /// The longest chain of aliases that was mentioned since this was reset.
    pub alias_chain: usize,
}

impl Sizes {
    /// Nothing used, and the measures of the two built-in types.
    pub(super) fn new() -> Sizes {
        let simple = |bits| Measure { bits, ..Measure::default() };
        Sizes { measures: vec![simple(2), simple(128)], ..Sizes::default() }
    }

    /// Whether it could take too long even to look for more mistakes.
    pub(super) fn is_exhausted(&self) -> bool {
        self.all_contexts.0 > limits::CONTEXT_BYTES as u128
    }
}

impl Checker<'_> {
    pub(super) fn measure(&self, ty: TypeId) -> Measure {
        self.sizes.measures[ty.index()]
    }

    /// Adds a type to the model, within the limits.
    pub(super) fn add_type(&mut self, kind: TypeKind, span: Span) -> Outcome<TypeId> {
        let ty = self.model.types.add(kind);
        let measure = self.measure_parts(ty);
        self.sizes.measures.push(measure);
        if measure.depth > limits::NESTING {
            self.fail(span, format!("this type nests more than {} deep", limits::NESTING))
        } else if measure.fields > limits::FIELDS {
            self.fail(span, format!("this type has more than {} fields in all", limits::FIELDS))
        } else if measure.bits > limits::BITS {
            self.fail(span, format!("this type needs {} bits; the limit is {}", measure.bits, limits::BITS))
        } else {
            Ok(ty)
        }
    }

    /// Measures the types that were added with no check.
    pub(super) fn measure_new_types(&mut self) {
        for position in self.sizes.measures.len()..self.model.types.0.items().len() {
            self.sizes.measures.push(self.measure_parts(TypeId::new(position)));
        }
    }

    fn measure_parts(&self, ty: TypeId) -> Measure {
        let types = &self.model.types;
        match &types[ty] {
            TypeKind::Record(fields) => {
                let parts = fields.iter().map(|field| self.measure(field.ty));
                Measure {
                    // Even a record with no fields counts, so that an array of them has a limit too.
                    bits: parts.clone().map(|part| part.bits).sum::<u128>().max(1),
                    depth: parts.clone().map(|part| part.depth).max().unwrap_or(0) + 1,
                    fields: parts.clone().map(|part| part.fields + 1).sum(),
                }
            }
            &TypeKind::Array { index, element } => {
                let element = self.measure(element);
                Measure {
                    bits: element.bits.saturating_mul(types.size(index)),
                    depth: element.depth + 1,
                    ..element
                }
            }
            &TypeKind::Multiset { capacity, element } => {
                let element = self.measure(element);
                let bits = (element.bits + 1) * u128::from(capacity);
                Measure { bits, depth: element.depth + 1, ..element }
            }
            _ => Measure { bits: u128::from(types.size(ty).ilog2()) + 1, ..Measure::default() },
        }
    }

    /// The ways to fill the open context.
    fn instances(&self) -> u128 {
        let count = |binder: &Binder| match binder {
            Binder::Parameter { count, .. } => u128::from(*count),
            Binder::Choose { local, .. } => self.model.types.size(self.model.locals[*local].ty),
            Binder::Alias(_) => 1,
        };
        // An empty ruleset does not excuse a huge one around it, which would still be walked.
        self.context.iter().map(count).fold(1, |product, count| product.saturating_mul(count.max(1)))
    }

    /// A copy of the open context for one rule or predicate, within the limits.
    pub(super) fn instantiate(&mut self, span: Span, is_atom: bool) -> Outcome<Vec<Binder>> {
        let (count, bytes) = (self.instances(), self.sizes.context_bytes as u128);
        if self.sizes.instances.overdraws(count, limits::INSTANCES) {
            return Err(self.too_many_instances(span));
        }
        if is_atom && self.sizes.atom_instances.overdraws(count, limits::ATOM_INSTANCES) {
            let limit = limits::ATOM_INSTANCES;
            return self.fail(
                span,
                format!("temporal properties have more than {limit} instances of state expressions"),
            );
        }
        if self.sizes.all_contexts.overdraws(bytes, limits::CONTEXT_BYTES as u128) {
            let size = limits::CONTEXT_BYTES >> 20;
            return self.fail(
                span,
                format!("rulesets and aliases pass {size} MiB when repeated for each rule in them"),
            );
        }
        if self.diagnostics.is_empty() { Ok(self.context.clone()) } else { Err(Reported) }
    }

    pub(super) fn too_many_instances(&mut self, span: Span) -> Reported {
        let message = format!("rules and properties have more than {} instances", limits::INSTANCES);
        self.report(
            Diagnostic::at(span, message).note("there is one for each combination of ruleset parameters"),
        )
    }

    pub(super) fn too_high<T>(&mut self, span: Span) -> Outcome<T> {
        self.fail(span, format!("this expression is more than {} operators deep", limits::EXPRESSION_HEIGHT))
    }
}
