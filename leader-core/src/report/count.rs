//! Numbers of states and steps, which the symbolic engine can take far past 64 bits.

use std::fmt::{self, Debug, Display, Formatter};
use std::iter::Sum;

use num_bigint::BigUint;
use serde::{Serialize, Serializer};

use crate::Value;
use crate::description::Description;

/// An exact count, of any size. `Display` gives its digits.
///
/// ```
/// let count = leader_core::Count::from(12);
/// assert_eq!((count.to_u64(), count.to_string()), (Some(12), "12".to_owned()));
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) BigUint);

/// How far a search came.
#[derive(Clone)]
pub(crate) struct Totals {
    pub states: Count,
    pub depth: Option<u64>,
    /// One count for each rule.
    pub firings: Vec<Count>,
}

impl Totals {
    pub fn new(states: u64, depth: u64, firings: &[u64]) -> Totals {
        Totals {
            states: states.into(),
            depth: Some(depth),
            firings: firings.iter().copied().map(Count::from).collect(),
        }
    }

    pub fn nothing(description: &Description) -> Totals {
        Totals {
            states: Count::default(),
            depth: Some(0),
            firings: vec![Count::default(); description.rules.len()],
        }
    }
}

impl Count {
    pub(crate) fn is_zero(&self) -> bool {
        self.0 == BigUint::ZERO
    }

    /// The same number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }

    /// The number for a method that promises a `u64`, which must not give a wrong one.
    #[track_caller]
    pub(super) fn expect_u64(&self, instead: &str) -> u64 {
        match self.to_u64() {
            Some(count) => count,
            None => panic!("the count {self} does not fit in 64 bits: call `Report::{instead}`"),
        }
    }
}

impl From<u64> for Count {
    fn from(count: u64) -> Count {
        Count(count.into())
    }
}

impl<'c> Sum<&'c Count> for Count {
    fn sum<I: Iterator<Item = &'c Count>>(counts: I) -> Count {
        Count(counts.map(|count| &count.0).sum())
    }
}

/// A number, or its digits if a reader of JSON could round it.
impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_u64() {
            Some(count) => Value::from(count).serialize(serializer),
            None => serializer.collect_str(self),
        }
    }
}

impl Display for Count {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.0, f)
    }
}

impl Debug for Count {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
