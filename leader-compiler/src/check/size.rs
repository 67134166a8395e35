//! Holds a model to the [`limits`] that the parser cannot see.

use super::Checker;
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::{Binder, Model, Position, TypeId, TypeKind, Types};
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
pub(super) struct Total(u128);

impl Total {
    /// Adds to the total, and says whether this is what takes it past the limit.
    pub(super) fn add_exceeds(&mut self, amount: u128, limit: u128) -> bool {
        let before = self.0;
        self.0 = before.saturating_add(amount);
        before <= limit && self.0 > limit
    }
}

/// How much of each limit is used.
#[derive(Default)]
pub(crate) struct Sizes {
    /// One for each type.
    measures: Vec<Measure>,
    pub(super) state_bits: Total,
    pub(super) rules: Total,
    pub(super) modalities: Total,
    instances: Total,
    atom_instances: Total,
    all_contexts: Total,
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

    /// Holds a model to the limits again, now that its processes have become variables and rules.
    pub(crate) fn count_lowered(mut self, model: &Model) -> Option<Diagnostic> {
        for (ty, _) in model.types.0.iter().skip(self.measures.len()) {
            self.measures.push(self.measure_parts(&model.types, ty));
        }
        let mut bits = Total::default();
        let mut variables = model.variables.values();
        let wide = variables.find(|it| bits.add_exceeds(self.measures[it.ty.index()].bits, limits::BITS));
        let mut steps = model.rules.iter().filter(|rule| rule.action.is_some());
        let many =
            steps.find(|it| self.instances.add_exceeds(instances(model, &it.context), limits::INSTANCES));
        wide.map(|it| too_wide(&it.name, it.span, "the state needs"))
            .or(many.map(|it| too_many_instances(it.span)))
    }

    fn measure_parts(&self, types: &Types, ty: TypeId) -> Measure {
        match &types[ty] {
            TypeKind::Record(fields) => {
                let parts = fields.iter().map(|field| self.measures[field.ty.index()]);
                Measure {
                    // Even a record with no fields counts, so that an array of them has a limit too.
                    bits: parts.clone().map(|part| part.bits).sum::<u128>().max(1),
                    depth: parts.clone().map(|part| part.depth).max().unwrap_or(0) + 1,
                    fields: parts.clone().map(|part| part.fields + 1).sum(),
                }
            }
            &TypeKind::Array { index, element } => {
                let element = self.measures[element.index()];
                Measure {
                    bits: element.bits.saturating_mul(types.size(index)),
                    depth: element.depth + 1,
                    ..element
                }
            }
            &TypeKind::Multiset { capacity, element } => {
                let element = self.measures[element.index()];
                let bits = (element.bits + 1) * u128::from(capacity);
                Measure { bits, depth: element.depth + 1, ..element }
            }
            _ => Measure { bits: u128::from(types.size(ty).ilog2()) + 1, ..Measure::default() },
        }
    }
}

impl Checker<'_> {
    pub(super) fn measure(&self, ty: TypeId) -> Measure {
        self.sizes.measures[ty.index()]
    }

    /// Adds a type to the model, within the limits.
    pub(super) fn add_type(&mut self, kind: TypeKind, span: Span) -> Outcome<TypeId> {
        let ty = self.model.types.add(kind);
        let measure = self.sizes.measure_parts(&self.model.types, ty);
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

    /// A copy of the open context for one rule or predicate, within the limits.
    pub(super) fn instantiate(&mut self, span: Span, is_atom: bool) -> Outcome<Vec<Binder>> {
        let (count, bytes) = (instances(&self.model, &self.context), self.sizes.context_bytes as u128);
        if self.sizes.instances.add_exceeds(count, limits::INSTANCES) {
            return Err(self.report(too_many_instances(span)));
        }
        if is_atom && self.sizes.atom_instances.add_exceeds(count, limits::ATOM_INSTANCES) {
            let limit = limits::ATOM_INSTANCES;
            return self.fail(
                span,
                format!("temporal properties have more than {limit} instances of state expressions"),
            );
        }
        if self.sizes.all_contexts.add_exceeds(bytes, limits::CONTEXT_BYTES as u128) {
            let size = limits::CONTEXT_BYTES >> 20;
            return self.fail(
                span,
                format!("rulesets and aliases pass {size} MiB when repeated for each rule in them"),
            );
        }
        if self.diagnostics.is_empty() { Ok(self.context.clone()) } else { Err(Reported) }
    }

    pub(super) fn too_high<T>(&mut self, span: Span) -> Outcome<T> {
        self.fail(span, format!("this expression is more than {} operators deep", limits::EXPRESSION_HEIGHT))
    }
}

/// The ways to fill a context.
fn instances(model: &Model, context: &[Binder]) -> u128 {
    let count = |binder: &Binder| match binder {
        Binder::Parameter { count, .. } => u128::from(*count),
        Binder::Choose { local, .. } => model.types.size(model.locals[*local].ty),
        Binder::Alias(_) => 1,
    };
    // An empty ruleset does not excuse a huge one around it, which would still be walked.
    context.iter().map(count).fold(1, |product, count| product.saturating_mul(count.max(1)))
}

pub(super) fn too_many_instances(span: Span) -> Diagnostic {
    let message = format!("rules and properties have more than {} instances", limits::INSTANCES);
    Diagnostic::at(span, message).note("there is one for each combination of ruleset parameters")
}

pub(super) fn too_wide(name: &str, span: Span, subject: &str) -> Diagnostic {
    Diagnostic::at(span, format!("with `{name}`, {subject} more than {} bits", limits::BITS))
}
