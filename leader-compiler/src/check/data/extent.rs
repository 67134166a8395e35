//! The range that an integer needs if it is to be stored.

use crate::check::Checker;
use crate::ir::interval::Interval;
use crate::ir::{Expr, ExprKind, Operator, Place, Quantifier, Root, TypeId, TypeKind, Types};
use crate::span::Span;

/// The least and the greatest value of an integer.
pub(super) type Extent = (i128, i128);

/// What an integer gets if no more is known of it: the most that fits in one word beside undefined.
const WIDEST: Extent = (i64::MIN as i128 + 1, i64::MAX as i128);

pub(super) fn hull(left: Extent, right: Extent) -> Extent {
    (left.0.min(right.0), left.1.max(right.1))
}

impl Checker<'_> {
    pub(super) fn extent(&self, value: &Expr) -> Extent {
        match &value.kind {
            &ExprKind::Constant(constant) => (constant, constant),
            _ if value.ty != Types::INTEGER => self.model.types.bounds(value.ty).unwrap_or(WIDEST),
            ExprKind::Read(Place { root: Root::Local(local), .. }) => {
                self.data.counters.get(local).copied().unwrap_or(WIDEST)
            }
            ExprKind::Arithmetic(operator, left, right) => {
                apply(*operator, self.extent(left), self.extent(right)).unwrap_or(WIDEST)
            }
            ExprKind::Conditional(_, first, second) => hull(self.extent(first), self.extent(second)),
            ExprKind::MultisetCount(test) => {
                (0, self.model.types.size(self.model.locals[test.slot].ty) as i128)
            }
            ExprKind::Previous(value) => self.extent(value),
            ExprKind::Block(block) => self.extent(&block.value),
            ExprKind::Checked(checked) => self.extent(&checked.value),
            _ => WIDEST,
        }
    }

    /// Remembers the values that a counting loop can give its name.
    pub(in crate::check) fn note_counter(&mut self, quantifier: &Quantifier) {
        if let Some(steps) = &quantifier.steps {
            let values =
                Interval::of_counter([&steps.from, &steps.to, &steps.by].map(|it| interval(self.extent(it))));
            self.data.counters.insert(quantifier.local, (values.low, values.high));
        }
    }

    /// A range for some integers, cut to 64 bits.
    pub(super) fn range_for(&mut self, (low, high): Extent, span: Span) -> TypeId {
        let (least, most) = if low >= 0 { (0, u64::MAX.into()) } else { WIDEST };
        let range = TypeKind::Range { low: low.clamp(least, most), high: high.clamp(least, most) };
        self.add_type(range, span).unwrap_or(Types::INTEGER)
    }

    /// The type of a variable that can hold a value.
    pub(super) fn storable(&mut self, value: &Expr) -> TypeId {
        if value.ty == Types::INTEGER { self.range_for(self.extent(value), value.span) } else { value.ty }
    }
}

/// The extent of an operator's results, unless it is hard to tell or past 128 bits.
fn apply(operator: Operator, left: Extent, right: Extent) -> Option<Extent> {
    let is_regular = match operator {
        Operator::ShiftLeft | Operator::ShiftRight => hull(right, (0, 63)) == (0, 63),
        Operator::Divide | Operator::Remainder => right != (0, 0),
        _ => true,
    };
    let results = is_regular.then(|| interval(left).apply(operator, interval(right)))??;
    Some((results.low, results.high))
}

fn interval((low, high): Extent) -> Interval {
    Interval::new(low, high)
}
