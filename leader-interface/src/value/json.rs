//! Values as JSON, in the model's order of fields and elements.

use serde::ser::{Serialize, Serializer};

use super::Value;

/// Undefined is `null`, an array is an object keyed by index, and a multiset is a list. An integer
/// beyond 64 bits is a string.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Undefined => serializer.serialize_none(),
            Value::Boolean(value) => serializer.serialize_bool(*value),
            Value::Integer(value) => match serde_json::Number::from_i128(*value) {
                Some(number) => number.serialize(serializer),
                None => serializer.collect_str(value),
            },
            Value::Name(name) => serializer.serialize_str(name),
            Value::Record(fields) => serializer.collect_map(fields.iter().map(|(name, value)| (name, value))),
            Value::Array(entries) => serializer.collect_map(entries.iter().map(|(k, v)| (k.to_string(), v))),
            Value::Multiset(items) => serializer.collect_seq(items),
        }
    }
}
