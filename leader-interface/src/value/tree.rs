//! A state, or a piece of one, as a tree.

use std::fmt::{self, Display, Formatter};

/// A value in a model.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Value {
    /// No value.
    Undefined,
    /// True or false.
    Boolean(bool),
    /// An integer.
    Integer(i128),
    /// A member of an enum, or of a scalarset: the first of `Node` is `Node_1`.
    Name(String),
    /// Named fields, or a state's variables.
    Record(Vec<(String, Value)>),
    /// Indices with their elements.
    Array(Vec<(Value, Value)>),
    /// Items in no order that matters.
    Multiset(Vec<Value>),
    /// Distinct members, in no order that matters.
    Set(Vec<Value>),
    /// Elements in order.
    Sequence(Vec<Value>),
    /// An option.
    Option(Option<Box<Value>>),
    /// A variant of an enum with fields, and its own fields. Those that were declared in round
    /// brackets are named `0`, `1` and so on.
    Variant(String, Vec<(String, Value)>),
}

/// A variable, field or element to which a step gave a new value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Where it is, such as `nodes[2].phase`.
    pub path: String,
    /// The new value. A collection, an option or a variant is one value.
    pub value: Value,
}

impl Value {
    /// A record's or a variant's field, or a state's variable.
    pub fn field(&self, name: &str) -> Option<&Value> {
        let (Value::Record(fields) | Value::Variant(_, fields)) = self else { return None };
        fields.iter().find(|(field, _)| field == name).map(|(_, value)| value)
    }

    /// The values of a variant's fields, unless those have names of their own.
    pub fn positional(fields: &[(String, Value)]) -> Option<Vec<&Value>> {
        fields
            .first()
            .is_none_or(|(name, _)| name == "0")
            .then(|| fields.iter().map(|(_, value)| value).collect())
    }

    /// The leaves that differ from those of `before`, or else all the leaves.
    pub fn changes(&self, before: Option<&Value>) -> Vec<Change> {
        let mut changes = Vec::new();
        self.collect_changes(before, "", &mut changes);
        changes
    }

    fn collect_changes(&self, before: Option<&Value>, path: &str, changes: &mut Vec<Change>) {
        let child = |position: usize| match before? {
            Value::Record(fields) => fields.get(position).map(|(_, value)| value),
            Value::Array(entries) => entries.get(position).map(|(_, value)| value),
            _ => None,
        };
        match self {
            _ if before == Some(self) => {}
            Value::Record(fields) if self.fits(before) => {
                let dot = if path.is_empty() { "" } else { "." };
                for (position, (name, value)) in fields.iter().enumerate() {
                    value.collect_changes(child(position), &format!("{path}{dot}{name}"), changes);
                }
            }
            Value::Array(entries) if self.fits(before) && !entries.is_empty() => {
                for (position, (index, value)) in entries.iter().enumerate() {
                    value.collect_changes(child(position), &format!("{path}[{index}]"), changes);
                }
            }
            _ => changes.push(Change { path: path.to_owned(), value: self.clone() }),
        }
    }

    /// Whether the two can be compared piece by piece. A hand-written model's need not.
    fn fits(&self, before: Option<&Value>) -> bool {
        match (self, before) {
            (Value::Record(new), Some(Value::Record(old))) => {
                new.iter().map(|f| &f.0).eq(old.iter().map(|f| &f.0))
            }
            (Value::Array(new), Some(Value::Array(old))) => {
                new.iter().map(|e| &e.0).eq(old.iter().map(|e| &e.0))
            }
            (_, before) => before.is_none(),
        }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let list = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(", ");
        match self {
            Value::Undefined => f.write_str("undefined"),
            Value::Boolean(value) => write!(f, "{value}"),
            Value::Integer(value) => write!(f, "{value}"),
            Value::Name(name) => f.write_str(name),
            Value::Record(fields) => {
                write!(f, "{{{}}}", list(&mut fields.iter().map(|(k, v)| format!("{k}: {v}"))))
            }
            Value::Array(entries) => {
                write!(f, "[{}]", list(&mut entries.iter().map(|(k, v)| format!("{k}: {v}"))))
            }
            Value::Multiset(items) | Value::Set(items) => {
                write!(f, "{{{}}}", list(&mut items.iter().map(Value::to_string)))
            }
            Value::Sequence(items) => write!(f, "[{}]", list(&mut items.iter().map(Value::to_string))),
            Value::Option(None) => f.write_str("None"),
            Value::Option(Some(value)) => write!(f, "Some({value})"),
            Value::Variant(name, fields) if fields.is_empty() => f.write_str(name),
            Value::Variant(name, fields) => match Value::positional(fields) {
                Some(values) => write!(f, "{name}({})", list(&mut values.into_iter().map(Value::to_string))),
                None => {
                    write!(f, "{name} {{{}}}", list(&mut fields.iter().map(|(k, v)| format!("{k}: {v}"))))
                }
            },
        }
    }
}

macro_rules! from_integer {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            fn from(value: $integer) -> Value {
                Value::Integer(value as i128)
            }
        }
    )*};
}
from_integer!(u8, u16, u32, u64, usize, i8, i16, i32, i64, i128, isize);

impl From<bool> for Value {
    fn from(value: bool) -> Value {
        Value::Boolean(value)
    }
}

impl From<&str> for Value {
    fn from(name: &str) -> Value {
        Value::Name(name.to_owned())
    }
}

impl From<String> for Value {
    fn from(name: String) -> Value {
        Value::Name(name)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::Undefined, T::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Value {
        Value::Array(items.into_iter().enumerate().map(|(index, item)| (index.into(), item.into())).collect())
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Value {
        Vec::from(items).into()
    }
}
