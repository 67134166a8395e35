//! What the types that `rules!` generates are built on.

use std::fmt::Debug;

pub use leader_interface::value::{Data, Fields, Reader, Simple, Variables, Writer};

pub use crate::model::ExternCall;

use crate::Step;
use crate::description::{Content, Description, Note, Parameter, Purpose, Rule};

/// A rule or a start state with its parameters.
pub trait Instance: Clone + Debug + PartialEq {
    /// The instance of the rule at `position`. There is none if it failed before it chose an item.
    fn read(position: u32, from: &Arguments<'_>) -> Option<Self>;
}

/// The parameters of a step.
pub struct Arguments<'a> {
    description: &'a Description,
    step: &'a Step,
    parameters: &'a [Parameter],
    numbers: Vec<i128>,
}

/// The instance that took a step, of one of `rules`.
pub(super) fn instance<I: Instance>(description: &Description, rules: &[Rule], step: &Step) -> Option<I> {
    let position = step.origin.rule();
    let parameters = &rules[position as usize].parameters;
    let numbers = Parameter::numbers(parameters, step.origin.instance());
    I::read(position, &Arguments { description, step, parameters, numbers })
}

impl Arguments<'_> {
    /// A ruleset's parameter.
    pub fn value<T: Simple>(&self, position: usize) -> T {
        T::from_number(self.numbers[position])
    }

    /// The subset that a ruleset's parameter numbers.
    pub fn subset<T: Data>(&self, position: usize) -> Option<T> {
        let set = self.description.subsets(self.parameters[position].ty)?;
        Some(T::read(self.description.read(set, &[self.numbers[position] as u64], 0)))
    }

    /// The item that a `choose` bound.
    pub fn item<T: Data>(&self, position: usize) -> Option<T> {
        self.step.notes.iter().find_map(|(note, words)| match self.description.notes[*note as usize] {
            Note { purpose: Purpose::Item(of), content: Content::Value(ty) } if of == position => {
                Some(T::read(self.description.read(ty, words, 0)))
            }
            _ => None,
        })
    }
}

/// Stands where words that are no reachable state would lead.
#[cold]
pub fn no_such_value(number: i128) -> ! {
    panic!("the type has no value with the number {number}")
}
