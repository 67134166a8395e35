//! Packed values as the Rust types that `rules!` generates. Those know positions, and no layout.

use std::collections::BTreeSet;
use std::fmt::Debug;

use super::{Fields, Reader, Writer};

/// The Rust form of one of a model's types.
pub trait Data: Debug {
    /// Unpacks a value.
    fn read(from: Reader<'_>) -> Self
    where
        Self: Sized;

    /// Packs the value, if it fits.
    fn write(&self, to: Writer<'_>) -> Option<()>;
}

/// A defined value of a simple type. Its number is an integer itself, and else an ordinal.
pub trait Simple: Copy + Debug {
    /// The value with a number that the type has.
    fn from_number(number: i128) -> Self;

    /// The value's number, if it has one.
    fn number(self) -> Option<i128>;
}

/// A state.
pub trait Variables: Clone + Debug + 'static {
    /// Unpacks a state.
    fn read(from: Fields<'_>) -> Self;
}

impl Fields<'_> {
    /// Unpacks a field.
    pub fn get<T: Data>(self, position: usize) -> T {
        T::read(self.at(position))
    }
}

impl<T: Simple> Data for T {
    fn read(from: Reader<'_>) -> T {
        T::from_number(from.number().expect("in a reachable state, only an `Option` is undefined"))
    }

    fn write(&self, to: Writer<'_>) -> Option<()> {
        to.number(self.number()?)
    }
}

/// An option of the model's, or a value that may be undefined.
impl<T: Data> Data for Option<T> {
    fn read(from: Reader<'_>) -> Option<T> {
        from.optional().map(T::read)
    }

    fn write(&self, to: Writer<'_>) -> Option<()> {
        match self {
            Some(value) => to.some(value),
            None => to.undefined(),
        }
    }
}

impl<T: Data> Data for Vec<T> {
    fn read(from: Reader<'_>) -> Vec<T> {
        from.members(T::read)
    }

    fn write(&self, to: Writer<'_>) -> Option<()> {
        to.sequence(self)
    }
}

impl<T: Data + Ord> Data for BTreeSet<T> {
    fn read(from: Reader<'_>) -> BTreeSet<T> {
        from.members(T::read).into_iter().collect()
    }

    fn write(&self, to: Writer<'_>) -> Option<()> {
        to.set_of(self)
    }
}

impl Simple for bool {
    fn from_number(number: i128) -> bool {
        number != 0
    }

    fn number(self) -> Option<i128> {
        Some(self.into())
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Simple for $integer {
            fn from_number(number: i128) -> Self {
                number as Self
            }

            fn number(self) -> Option<i128> {
                Some(self as i128)
            }
        }
    )*};
}
integers!(usize, u64, i64, i128);
