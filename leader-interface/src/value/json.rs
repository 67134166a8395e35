//! Values as JSON, in the model's order of fields and elements.

use serde::ser::{Serialize, Serializer};

use super::Value;

/// The largest magnitude up to which a reader that has only doubles, as JavaScript does, is exact.
const LARGEST_EXACT: u128 = 1 << 53;

/// Undefined is `null`, an array is an object keyed by index, and a collection is a list. An integer
/// past 2^53 is a string. Options and variants are as serde writes Rust's.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Undefined => serializer.serialize_none(),
            Value::Boolean(value) => serializer.serialize_bool(*value),
            Value::Integer(value) if value.unsigned_abs() > LARGEST_EXACT => serializer.collect_str(value),
            Value::Integer(value) => serializer.serialize_i64(*value as i64),
            Value::Name(name) => serializer.serialize_str(name),
            Value::Record(fields) => serializer.collect_map(fields.iter().map(|(name, value)| (name, value))),
            Value::Array(entries) => serializer.collect_map(entries.iter().map(|(k, v)| (k.to_string(), v))),
            Value::Multiset(items) | Value::Set(items) | Value::Sequence(items) => {
                serializer.collect_seq(items)
            }
            Value::Option(value) => value.serialize(serializer),
            Value::Variant(name, fields) => match Value::positional(fields).as_deref() {
                Some([]) => serializer.serialize_str(name),
                Some([only]) => serializer.collect_map([(name, only)]),
                Some(values) => serializer.collect_map([(name, values)]),
                None => serializer.collect_map([(name, Value::Record(fields.clone()))]),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_integer_that_a_double_would_round_is_a_string() {
        let integers = [1 << 53, (1 << 53) + 1, -(1 << 53), -(1 << 53) - 1].map(Value::Integer);
        assert_eq!(
            serde_json::to_string(&integers).unwrap(),
            r#"[9007199254740992,"9007199254740993",-9007199254740992,"-9007199254740993"]"#
        );
    }
}
