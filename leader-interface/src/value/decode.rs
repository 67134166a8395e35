//! Packed values as [`Value`] trees.

use super::{Fields, Reader, Value};
use crate::description::{Content, Description, Form, Parameter, Shape};

impl Description {
    /// A packed state, as a record of its variables.
    pub fn state(&self, words: &[u64]) -> Value {
        self.record(self.read_state(words))
    }

    /// The value of type `ty` that starts at bit `offset` of `words`.
    pub fn value(&self, ty: usize, words: &[u64], offset: usize) -> Value {
        self.tree(self.read(ty, words, offset))
    }

    /// What the note at this position says, given the words that came with it.
    pub fn note_value(&self, note: u32, words: &[u64]) -> Value {
        match &self.notes[note as usize].content {
            Content::Text(text) => Value::Name(text.clone()),
            Content::Value(_) if words.is_empty() => Value::Undefined,
            Content::Value(ty) => self.value(*ty, words, 0),
        }
    }

    /// The names and values of `parameters` in one instance of their rule or property.
    pub fn arguments(&self, parameters: &[Parameter], instance: u32) -> Vec<(String, Value)> {
        let argument = |(parameter, number): (&Parameter, _)| {
            (parameter.name.clone(), self.simple(parameter.ty, number))
        };
        parameters.iter().zip(Parameter::numbers(parameters, instance)).map(argument).collect()
    }

    /// The value of a simple type that `number` stands for: an integer itself, else an ordinal.
    pub fn simple(&self, ty: usize, number: i128) -> Value {
        if let Some(set) = self.subsets(ty) {
            return self.value(set, &[number as u64], 0);
        }
        match self.types[ty].shape {
            Shape::Integer | Shape::Range { .. } => Value::Integer(number),
            _ => self.nth(ty, number as u128),
        }
    }

    fn tree(&self, from: Reader<'_>) -> Value {
        let members = || from.members(|member| self.tree(member));
        match from.place.form() {
            Form::Plain | Form::Positions(_) => self.plain_tree(from),
            Form::Set => Value::Set(members()),
            Form::Sequence => Value::Sequence(members()),
            Form::Option => Value::Option(from.optional().map(|value| Box::new(self.tree(value)))),
            Form::Variants(variants) => {
                match from.fields().at(0).number().and_then(|tag| variants.get(tag as usize)) {
                    Some(variant) => {
                        let field =
                            |(name, at): &(String, usize)| (name.clone(), self.tree(from.fields().at(*at)));
                        Value::Variant(variant.name.clone(), variant.fields.iter().map(field).collect())
                    }
                    None => Value::Undefined,
                }
            }
        }
    }

    fn plain_tree(&self, from: Reader<'_>) -> Value {
        let elements = from.elements().map(|element| self.tree(element));
        match *from.place.shape() {
            Shape::Record(_) => self.record(from.fields()),
            Shape::Array { index, .. } => {
                Value::Array((0..).map(|at| self.nth(index, at)).zip(elements).collect())
            }
            Shape::Multiset { .. } => Value::Multiset(elements.collect()),
            _ => from.number().map_or(Value::Undefined, |number| self.simple(from.place.ty, number)),
        }
    }

    fn record(&self, from: Fields<'_>) -> Value {
        let fields = from.fields.iter().enumerate();
        Value::Record(fields.map(|(at, field)| (field.name.clone(), self.tree(from.at(at)))).collect())
    }

    /// The value at `ordinal` in a simple type.
    fn nth(&self, ty: usize, mut ordinal: u128) -> Value {
        match &self.types[ty].shape {
            _ if ordinal >= self.size(ty) => Value::Undefined,
            Shape::Boolean => Value::Boolean(ordinal == 1),
            Shape::Range { low, .. } => Value::Integer(low + ordinal as i128),
            Shape::Enum(names) => Value::Name(names[ordinal as usize].clone()),
            Shape::Union(members) => {
                for &member in members {
                    match ordinal.checked_sub(self.size(member)) {
                        Some(rest) => ordinal = rest,
                        None => return self.nth(member, ordinal),
                    }
                }
                Value::Undefined
            }
            _ => Value::Name(format!(
                "{}_{}",
                self.types[ty].name.as_deref().unwrap_or("scalarset"),
                ordinal + 1
            )),
        }
    }

    /// How many values a simple type has.
    pub fn size(&self, ty: usize) -> u128 {
        match &self.types[ty].shape {
            Shape::Boolean => 2,
            Shape::Range { low, high } => high.abs_diff(*low) + 1,
            Shape::Enum(names) => names.len() as u128,
            Shape::Scalarset(size) => u128::from(*size),
            Shape::Union(members) => members.iter().map(|&member| self.size(member)).sum(),
            Shape::Integer | Shape::Record(_) | Shape::Array { .. } | Shape::Multiset { .. } => 0,
        }
    }
}

impl Parameter {
    /// The values of `parameters` in one instance: integers themselves, else ordinals.
    pub fn numbers(parameters: &[Parameter], mut instance: u32) -> Vec<i128> {
        let mut numbers = vec![0; parameters.len()];
        for (number, parameter) in numbers.iter_mut().zip(parameters).rev() {
            *number = parameter.first + i128::from(instance % parameter.count) * parameter.step;
            instance /= parameter.count;
        }
        numbers
    }
}
