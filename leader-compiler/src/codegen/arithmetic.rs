//! Exact arithmetic, in the narrowest machine type that the operands' bounds allow.

use quote::quote;

use super::describe::{Kind, Site};
use super::emitter::Emitter;
use super::integer::{Condition, Int, Width};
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
            Operator::ShiftLeft | Operator::ShiftRight if right.low < 0 || right.high > 63 => {
                return self.any_shift(operator == Operator::ShiftLeft, left, right, span);
            }
            _ => {}
        }
        match bounds(operator, left, right) {
            Some((low, high)) => self.unchecked(operator, left, right, low, high),
            None => self.checked(operator, left, right, span),
        }
    }

    fn unchecked(&mut self, operator: Operator, left: &Int, right: &Int, low: i128, high: i128) -> Int {
        let width = Width::of(low, high).max(left.width).max(right.width);
        let (a, b) = (left.at(width), right.at(width));
        // Unsigned division by a constant needs no correction for the sign.
        let unsigned = width == Width::I64 && left.low >= 0 && right.low >= 0;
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
        Int::new(self.bind(code), width, low, high)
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
        Int::new(quote!(#result.0), Width::I128, i128::MIN, i128::MAX)
    }

    /// A shift by any count, as one to the left and one to the right, of which one is by 0.
    fn any_shift(&mut self, leftwards: bool, value: &Int, count: &Int, span: Span) -> Int {
        let sign = if leftwards { quote!() } else { quote!(-) };
        let count = count.at(Width::I128);
        let count = self.bind(quote!(#sign i128::clamp(#count, -64, 64) as i64));
        let code = value.at(value.width);
        let width = value.width;
        let kept = self.bind(quote!(match #count { 64 => 0, -64 => -((#code < 0) as #width), _ => #code }));
        let kept = Int::new(kept, width, value.low.min(0), value.high.max(0));
        let part = |sign| Int::new(quote!((i64::max(#sign #count, 0) % 64)), Width::I64, 0, 63);
        let shifted = self.arithmetic(Operator::ShiftLeft, &kept, &part(quote!()), span);
        self.arithmetic(Operator::ShiftRight, &shifted, &part(quote!(-)), span)
    }
}

/// Bounds on a result, or `None` if it may not fit 128 bits. A shift's count is within 0 to 63.
fn bounds(operator: Operator, left: &Int, right: &Int) -> Option<(i128, i128)> {
    let over_corners = |rights: &[i128]| {
        let mut corners = rights.iter().flat_map(|&b| [left.low, left.high].map(|a| operator.apply(a, b)));
        corners.try_fold((i128::MAX, i128::MIN), |(low, high), corner| {
            Some((low.min(corner?), high.max(corner?)))
        })
    };
    match operator {
        Operator::Divide => {
            let divisors = [right.low, -1, 1, right.high];
            let possible = |divisor: &i128| *divisor != 0 && (right.low..=right.high).contains(divisor);
            over_corners(&divisors.into_iter().filter(possible).collect::<Vec<_>>())
        }
        Operator::Remainder => {
            let largest = (right.low.unsigned_abs().max(right.high.unsigned_abs()) - 1) as i128;
            Some((left.low.clamp(-largest, 0), left.high.clamp(0, largest)))
        }
        Operator::BitAnd | Operator::BitOr | Operator::BitXor => {
            let magnitude =
                [left.low, left.high, right.low, right.high].iter().fold(0, |all, n| all | n.max(&!n));
            let ones = u128::MAX.unbounded_shr(magnitude.leading_zeros()) as i128;
            Some((if left.low < 0 || right.low < 0 { !ones } else { 0 }, ones))
        }
        _ => over_corners(&[right.low, right.high]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_hold_every_result() {
        use Operator::*;
        let ranges: Vec<_> = (-5..=5).flat_map(|low| (low..=5).map(move |high| (low, high))).collect();
        let int = |(low, high)| Int::new(quote!(x), Width::I64, low, high);
        for operator in
            [Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor]
        {
            let shifts = matches!(operator, ShiftLeft | ShiftRight);
            for &left in &ranges {
                for &right in ranges.iter().filter(|&&right| right != (0, 0) && !(shifts && right.0 < 0)) {
                    let (low, high) = bounds(operator, &int(left), &int(right)).unwrap();
                    let pairs = (left.0..=left.1).flat_map(|a| (right.0..=right.1).map(move |b| (a, b)));
                    for result in pairs.filter_map(|(a, b)| operator.apply(a, b)) {
                        assert!((low..=high).contains(&result), "{left:?} {operator:?} {right:?}");
                    }
                }
            }
        }
    }
}
