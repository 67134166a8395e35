//! Range analysis: what is known of an integer before the model runs. It picks machine types, and
//! shows which checks cannot fail.

use super::{Comparison, Operator};

/// The integers from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ANY: Interval = Interval::new(i128::MIN, i128::MAX);

    pub const fn new(low: i128, high: i128) -> Interval {
        Interval { low, high }
    }

    pub const fn only(value: i128) -> Interval {
        Interval::new(value, value)
    }

    /// Its value, if it has just one.
    pub fn known(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn plus(self, amount: i128) -> Interval {
        Interval::new(self.low.wrapping_add(amount), self.high.wrapping_add(amount))
    }

    pub fn clamp(self, to: Interval) -> Interval {
        Interval::new(self.low.clamp(to.low, to.high), self.high.clamp(to.low, to.high))
    }

    /// The least interval that holds both.
    pub fn hull(self, other: Interval) -> Interval {
        Interval::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn overlaps(self, other: Interval) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    /// The result of a comparison, if it is the same for all values.
    pub fn compare(self, comparison: Comparison, other: Interval) -> Option<bool> {
        let extremes = [comparison.holds(self.low, other.high), comparison.holds(self.high, other.low)];
        let settled = match comparison {
            Comparison::Equal | Comparison::NotEqual => {
                !self.overlaps(other) || self.known().and(other.known()).is_some()
            }
            _ => extremes[0] == extremes[1],
        };
        settled.then_some(extremes[0])
    }

    /// The results of an operator, or `None` if they may not fit 128 bits. A shift's count is
    /// within 0 to 63, and a divisor is not always 0.
    pub fn apply(self, operator: Operator, right: Interval) -> Option<Interval> {
        let over_corners = |rights: &[i128]| {
            let corners = rights.iter().flat_map(|&b| [self.low, self.high].map(|a| operator.apply(a, b)));
            corners.map(|corner| corner.map(Interval::only)).reduce(|a, b| Some(a?.hull(b?)))?
        };
        match operator {
            Operator::Divide => {
                let possible = |&divisor: &i128| divisor != 0 && right.overlaps(Interval::only(divisor));
                over_corners(&Vec::from_iter([right.low, -1, 1, right.high].into_iter().filter(possible)))
            }
            Operator::Remainder => {
                let largest = (right.low.unsigned_abs().max(right.high.unsigned_abs()) - 1) as i128;
                Some(Interval::new(self.low.clamp(-largest, 0), self.high.clamp(0, largest)))
            }
            Operator::BitAnd | Operator::BitOr | Operator::BitXor => {
                let Interval { low, high } = self.hull(right);
                let ones = u128::MAX.unbounded_shr(high.max(!low).leading_zeros()) as i128;
                Some(Interval::new(if low < 0 { !ones } else { 0 }, ones))
            }
            _ => over_corners(&[right.low, right.high]),
        }
    }

    /// The values of a loop's counter, given those of its start, its bound and its step.
    pub fn of_counter([from, to, by]: [Interval; 3]) -> Interval {
        match by.compare(Comparison::Greater, Interval::only(0)) {
            Some(true) => Interval::new(from.low, to.high.max(from.low)),
            Some(false) => Interval::new(to.low.min(from.high), from.high),
            None => from.hull(to),
        }
    }

    /// A bound on the iterations of such a loop.
    pub fn most_iterations([from, to, by]: [Interval; 3]) -> u128 {
        let distance = to.high.abs_diff(from.low).max(from.high.abs_diff(to.low));
        (distance / by.known().map_or(1, |step| step.unsigned_abs().max(1))).saturating_add(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every two small intervals, with every two values in them.
    fn samples() -> impl Iterator<Item = (Interval, Interval, i128, i128)> {
        let values =
            |low| (low..=4).flat_map(move |high| (low..=high).map(move |n| (Interval::new(low, high), n)));
        let all = move || (-4..=4).flat_map(values);
        all().flat_map(move |(left, a)| all().map(move |(right, b)| (left, right, a, b)))
    }

    #[test]
    fn an_operator_s_interval_holds_every_result() {
        use Operator::*;
        for operator in
            [Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor]
        {
            let shifts = matches!(operator, ShiftLeft | ShiftRight);
            for (left, right, a, b) in samples().filter(|(_, right, ..)| !shifts || right.low >= 0) {
                let Some(result) = operator.apply(a, b) else { continue };
                let interval = left.apply(operator, right).unwrap();
                assert!(interval.overlaps(Interval::only(result)), "{left:?} {operator:?} {right:?}");
            }
        }
    }

    #[test]
    fn a_settled_comparison_is_right_for_every_value() {
        use Comparison::*;
        for comparison in [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual] {
            for (left, right, a, b) in samples() {
                assert_ne!(left.compare(comparison, right), Some(!comparison.holds(a, b)));
            }
        }
    }
}
