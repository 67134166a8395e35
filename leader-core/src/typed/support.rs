//! What the types that `rules!` generates are built on. They know positions, and no layout.

use std::fmt::Debug;

pub use super::writer::Writer;
pub use crate::description::{Fields, Reader};
pub use crate::model::ExternCall;

use crate::Step;
use crate::description::{Description, Parameter, Rule};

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

/// A rule or a start state with its parameters.
pub trait Instance: Clone + Debug + PartialEq {
    /// The instance of the rule at `position`. There is none if it failed before it chose an item.
    fn read(position: u32, from: &Arguments<'_>) -> Option<Self>;
}

/// The parameters of a step.
pub struct Arguments<'a> {
    description: &'a Description,
    step: &'a Step,
    numbers: Vec<i128>,
}

/// The instance that took a step, of one of `rules`.
pub(super) fn instance<I: Instance>(description: &Description, rules: &[Rule], step: &Step) -> Option<I> {
    let position = step.origin.rule();
    let numbers = Parameter::numbers(&rules[position as usize].parameters, step.origin.instance());
    I::read(position, &Arguments { description, step, numbers })
}

impl Arguments<'_> {
    /// A ruleset's parameter.
    pub fn value<T: Simple>(&self, position: usize) -> T {
        T::from_number(self.numbers[position])
    }

    /// The item that a `choose` bound.
    pub fn item<T: Data>(&self, position: usize) -> Option<T> {
        let (_, ty, words) = self.step.items.iter().find(|item| item.0 == position)?;
        Some(T::read(self.description.read(*ty, words, 0)))
    }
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

impl<T: Simple> Data for Option<T> {
    fn read(from: Reader<'_>) -> Option<T> {
        from.number().map(T::from_number)
    }

    fn write(&self, to: Writer<'_>) -> Option<()> {
        match self {
            Some(value) => value.write(to),
            None => to.undefined(),
        }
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

/// Stands where words that are no reachable state would lead.
#[cold]
pub fn no_such_value(number: i128) -> ! {
    panic!("the type has no value with the number {number}")
}
