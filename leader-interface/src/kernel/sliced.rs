use super::Lanes;

/// What is known of a condition: the lanes where it is true, and those where it is false, with no
/// fault or other effect on the way. Any other lane has to be evaluated by itself.
#[derive(Clone, Copy)]
pub struct SlicedBool {
    /// Where it is true.
    pub yes: Lanes,
    /// Where it is false.
    pub no: Lanes,
}

impl SlicedBool {
    /// Nothing is known.
    pub const UNKNOWN: SlicedBool = SlicedBool { yes: 0, no: 0 };

    /// Of the lanes in `known`, it is true in those of `holding`.
    #[inline(always)]
    pub fn new(known: Lanes, holding: Lanes) -> SlicedBool {
        SlicedBool { yes: known & holding, no: known & !holding }
    }

    /// The same of the opposite condition.
    #[inline(always)]
    pub fn negated(self) -> SlicedBool {
        SlicedBool { yes: self.no, no: self.yes }
    }

    /// Adds what is known of other lanes.
    #[inline(always)]
    pub fn extend(&mut self, other: SlicedBool) {
        *self = SlicedBool { yes: self.yes | other.yes, no: self.no | other.no };
    }

    /// The same, and false in some other lanes.
    #[inline(always)]
    pub fn false_in(self, lanes: Lanes) -> SlicedBool {
        SlicedBool { yes: self.yes, no: self.no | lanes }
    }

    /// Joins on a condition that was evaluated where this one is true.
    #[inline(always)]
    pub fn and_then(&mut self, other: SlicedBool) {
        *self = SlicedBool { yes: other.yes, no: self.no | other.no };
    }

    /// Joins on a condition that was evaluated everywhere. The order of the two has no effect.
    #[inline(always)]
    pub fn and(&mut self, other: SlicedBool) {
        *self = SlicedBool::new((self.yes | self.no) & (other.yes | other.no), self.yes & other.yes);
    }
}

/// A number of `BITS` bits in every lane: for each bit, the lanes in which it is set.
#[derive(Clone, Copy)]
pub struct Sliced<const BITS: usize>(pub [Lanes; BITS]);

impl<const BITS: usize> Sliced<BITS> {
    /// The lanes in which it equals `number`.
    #[inline]
    pub fn equal(&self, number: i64) -> Lanes {
        let mut equal = if number >> BITS == 0 { Lanes::MAX } else { 0 };
        let mut bit = 0;
        while bit < BITS {
            equal &= !(self.0[bit] ^ spread(number, bit));
            bit += 1;
        }
        equal
    }

    /// The lanes in which it is less than `number`.
    #[inline]
    pub fn below(&self, number: i64) -> Lanes {
        if number >> BITS != 0 {
            return if number < 0 { 0 } else { Lanes::MAX };
        }
        let (mut below, mut bit) = (0, 0);
        while bit < BITS {
            let (clear, set) = (!self.0[bit], spread(number, bit));
            below = clear & set | below & (clear | set);
            bit += 1;
        }
        below
    }

    /// The lanes in which it is all ones.
    #[inline]
    pub fn undefined(&self) -> Lanes {
        self.equal((1 << BITS) - 1)
    }

    /// Whether it equals `number`, in those of the `live` lanes where it is defined.
    #[inline]
    pub fn is_equal(&self, live: Lanes, number: i64) -> SlicedBool {
        SlicedBool::new(live & !self.undefined(), self.equal(number))
    }

    /// Whether it is less than `number`, in those of the `live` lanes where it is defined.
    #[inline]
    pub fn is_below(&self, live: Lanes, number: i64) -> SlicedBool {
        SlicedBool::new(live & !self.undefined(), self.below(number))
    }

    /// Takes out of `lanes` the first lane and all that agree with it, and gives their number.
    #[inline]
    pub fn take_group(&self, lanes: &mut Lanes) -> (Lanes, u64) {
        let first = lanes.trailing_zeros();
        let (mut number, mut bit) = (0, 0);
        while bit < BITS {
            number |= (self.0[bit] >> first & 1) << bit;
            bit += 1;
        }
        let group = *lanes & self.equal(number as i64);
        *lanes ^= group;
        (group, number)
    }

    /// Adds one in some lanes.
    #[inline]
    pub fn increment(&mut self, lanes: Lanes) {
        let (mut carry, mut bit) = (lanes, 0);
        while bit < BITS {
            (self.0[bit], carry) = (self.0[bit] ^ carry, self.0[bit] & carry);
            bit += 1;
        }
    }
}

/// One bit of a number, in every lane.
#[inline(always)]
fn spread(number: i64, bit: usize) -> Lanes {
    -(number >> bit & 1) as Lanes
}
