//! Reading values out of packed words.

use super::{Description, Field, Parameter, Shape};
use crate::Value;

impl Description {
    /// A packed state, as a record of its variables.
    pub fn state(&self, words: &[u64]) -> Value {
        self.record(&self.variables, words, 0)
    }

    /// The value of type `ty` that starts at bit `offset` of `words`.
    pub fn value(&self, ty: usize, words: &[u64], offset: usize) -> Value {
        let bits = self.types[ty].bits;
        match &self.types[ty].shape {
            Shape::Record(fields) => self.record(fields, words, offset),
            &Shape::Array { index, element, cells } => {
                let entry =
                    |at| (self.nth(index, at as u128), self.value(element, words, offset + cells.offset(at)));
                Value::Array((0..cells.count).map(entry).collect())
            }
            &Shape::Multiset { element, cells, empty_bit } => {
                let slots = (0..cells.count).map(|slot| offset + cells.offset(slot));
                let occupied = slots.filter(|slot| read(words, slot + empty_bit, 1) == 0);
                Value::Multiset(occupied.map(|slot| self.value(element, words, slot)).collect())
            }
            Shape::Integer => Value::Integer(read(words, offset, bits) as i128),
            _ => match read(words, offset, bits) {
                stored if stored.count_ones() as usize == bits => Value::Undefined,
                stored => self.nth(ty, stored),
            },
        }
    }

    /// The names and values of `parameters` in one instance of their rule or property.
    pub fn arguments(&self, parameters: &[Parameter], mut instance: u32) -> Vec<(String, Value)> {
        let argument = |parameter: &Parameter| {
            let number = parameter.first + i128::from(instance % parameter.count) * parameter.step;
            instance /= parameter.count;
            (parameter.name.clone(), self.simple(parameter.ty, number))
        };
        let mut arguments: Vec<_> = parameters.iter().rev().map(argument).collect();
        arguments.reverse();
        arguments
    }

    /// The value of a simple type that `number` stands for: an integer itself, else an ordinal.
    pub fn simple(&self, ty: usize, number: i128) -> Value {
        match self.types[ty].shape {
            Shape::Integer | Shape::Range { .. } => Value::Integer(number),
            _ => self.nth(ty, number as u128),
        }
    }

    fn record(&self, fields: &[Field], words: &[u64], offset: usize) -> Value {
        let field = |field: &Field| (field.name.clone(), self.value(field.ty, words, offset + field.offset));
        Value::Record(fields.iter().map(field).collect())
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
    fn size(&self, ty: usize) -> u128 {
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

/// A simple value's bits, which lie within one word or fill two.
fn read(words: &[u64], offset: usize, bits: usize) -> u128 {
    let low = u128::from(words[offset / 64]);
    match bits {
        ..=64 => low >> (offset % 64) & ((1 << bits) - 1),
        _ => u128::from(words[offset / 64 + 1]) << 64 | low,
    }
}
