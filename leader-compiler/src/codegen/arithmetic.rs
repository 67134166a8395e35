//! Exact arithmetic, in the narrowest machine type that the operands' bounds allow.

use quote::quote;

use super::describe::{Kind, Site};
use super::emitter::Emitter;
use super::integer::{Condition, Int, Width};
use super::interval::Interval;
use crate::ir::{Comparison, Operator};
use crate::span::Span;

impl Emitter<'_> {
    pub fn arithmetic(&mut self, operator: Operator, left: &Int, right: &Int, span: Span) -> Int {
        if let (Some(left), Some(right)) = (left.known(), right.known())
            && let Some(result) = operator.apply(left, right)
        {
            return Int::constant(result);
        }
        match operator {
            Operator::Divide | Operator::Remainder => {
                let by_zero = right.compare(Comparison::Equal, &Int::constant(0));
                self.fail_if(by_zero, |plan| {
                    Site::new(Kind::Runtime, span, format!("{} divides by zero", plan.quote(span)))
                });
                if right.known() == Some(0) {
                    return Int::constant(0);
                }
            }
            Operator::ShiftLeft | Operator::ShiftRight if right.range.low < 0 || right.range.high > 63 => {
                return self.any_shift(operator == Operator::ShiftLeft, left, right, span);
            }
            _ => {}
        }
        match left.range.apply(operator, right.range) {
            Some(range) => self.unchecked(operator, left, right, range),
            None => self.checked(operator, left, right, span),
        }
    }

    fn unchecked(&mut self, operator: Operator, left: &Int, right: &Int, range: Interval) -> Int {
        let width = Width::of(range).max(left.width).max(right.width);
        let (a, b) = (left.at(width), right.at(width));
        // Unsigned division by a constant needs no correction for the sign.
        let unsigned = width == Width::I64 && left.range.low >= 0 && right.range.low >= 0;
        let code = match operator {
            Operator::Add => quote!(#a + #b),
            Operator::Subtract => quote!(#a - #b),
            Operator::Multiply => quote!(#a * #b),
            Operator::Divide if unsigned => quote!((#a as u64 / #b as u64) as i64),
            Operator::Remainder if unsigned => quote!((#a as u64 % #b as u64) as i64),
            Operator::Divide => quote!(#a / #b),
            Operator::Remainder => quote!(#width::wrapping_rem(#a, #b)),
            Operator::ShiftLeft => quote!(#a << #b),
            Operator::ShiftRight => quote!(#a >> #b),
            Operator::BitAnd => quote!(#a & #b),
            Operator::BitOr => quote!(#a | #b),
            Operator::BitXor => quote!(#a ^ #b),
        };
        Int::new(self.bind(code), width, range)
    }

    fn checked(&mut self, operator: Operator, left: &Int, right: &Int, span: Span) -> Int {
        let (a, b) = (left.at(Width::I128), right.at(Width::I128));
        let result = self.bind(match operator {
            Operator::Add => quote!(i128::overflowing_add(#a, #b)),
            Operator::Subtract => quote!(i128::overflowing_sub(#a, #b)),
            Operator::Divide => quote!(i128::overflowing_div(#a, #b)),
            Operator::ShiftLeft => quote!(i128::overflowing_mul(#a, 1i128 << #b)),
            _ => quote!(i128::overflowing_mul(#a, #b)),
        });
        self.fail_if(Condition::Code(quote!(#result.1)), |plan| {
            Site::new(Kind::Runtime, span, format!("{} does not fit in 128 bits", plan.quote(span)))
        });
        Int::new(quote!(#result.0), Width::I128, Interval::ANY)
    }

    /// A shift by any count, as one to the left and one to the right, of which one is by 0.
    fn any_shift(&mut self, leftwards: bool, value: &Int, count: &Int, span: Span) -> Int {
        let sign = if leftwards { quote!() } else { quote!(-) };
        let count = count.at(Width::I128);
        let count = self.bind(quote!(#sign i128::clamp(#count, -64, 64) as i64));
        let code = value.at(value.width);
        let width = value.width;
        let kept = self.bind(quote!(match #count { 64 => 0, -64 => -((#code < 0) as #width), _ => #code }));
        let kept = Int::new(kept, width, value.range.hull(Interval::only(0)));
        let part = |sign| Int::below(quote!((i64::max(#sign #count, 0) % 64)), 64);
        let shifted = self.arithmetic(Operator::ShiftLeft, &kept, &part(quote!()), span);
        self.arithmetic(Operator::ShiftRight, &shifted, &part(quote!(-)), span)
    }
}
