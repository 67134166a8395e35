//! From a value to the tree that traces show.

use serde::ser::{self, Serialize, Serializer};

use super::Error;
use super::write::is_hash_table;
use crate::Value;

/// A struct is a record, and a sequence, a tuple or a map is an array. A variant is its name, or
/// a record with that name as its one field. `None` is a name, and `Some` is what it holds.
pub struct ToValue;

/// A compound value so far.
#[derive(Default)]
pub struct Parts {
    variant: Option<&'static str>,
    fields: Vec<(String, Value)>,
    entries: Vec<(Value, Value)>,
}

fn of_variant(name: &str, value: Value) -> Value {
    Value::Record(vec![(name.to_owned(), value)])
}

macro_rules! leaves {
    ($($method:ident $type:ty),* => $value:expr) => {$(
        fn $method(self, value: $type) -> Result<Value, Error> {
            Ok($value(value))
        }
    )*};
}

impl Serializer for ToValue {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    leaves!(
        serialize_bool bool, serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64,
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128,
        serialize_str &str, serialize_unit_struct &'static str => Value::from
    );
    leaves!(
        serialize_u128 u128, serialize_f32 f32, serialize_f64 f64, serialize_char char, serialize_bytes &[u8]
            => |value| Value::Name(format!("{value:?}"))
    );

    fn serialize_none(self) -> Result<Value, Error> {
        Ok("None".into())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Value, Error> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<Value, Error> {
        Ok("()".into())
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Result<Value, Error> {
        Ok(name.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<Value, Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Result<Value, Error> {
        Ok(of_variant(name, value.serialize(self)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts, Error> {
        Ok(Parts::default())
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts, Error> {
        Ok(Parts::default())
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts, Error> {
        Ok(Parts::default())
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Parts, Error> {
        Ok(Parts::default())
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Parts, Error> {
        Ok(Parts::default())
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, name: &'static str, _: usize) -> Result<Parts, Error> {
        Ok(Parts { variant: Some(name), ..Parts::default() })
    }

    fn serialize_struct_variant(self, _: &str, _: u32, name: &'static str, _: usize) -> Result<Parts, Error> {
        Ok(Parts { variant: Some(name), ..Parts::default() })
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<Value, Error> {
        let mut items =
            items.into_iter().map(|item| item.serialize(ToValue)).collect::<Result<Vec<_>, _>>()?;
        if is_hash_table::<I>() {
            items.sort();
        }
        Ok(items.into())
    }
}

impl Parts {
    fn add(&mut self, name: Option<&str>, value: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        let value = value.serialize(ToValue)?;
        match name {
            Some(name) => self.fields.push((name.to_owned(), value)),
            None => self.entries.push((self.entries.len().into(), value)),
        }
        Ok(())
    }

    fn finish(self) -> Result<Value, Error> {
        let value =
            if self.fields.is_empty() { Value::Array(self.entries) } else { Value::Record(self.fields) };
        Ok(match self.variant {
            Some(name) => of_variant(name, value),
            None => value,
        })
    }
}

macro_rules! compounds {
    ($($trait:ident: $method:ident($($name:ident)?);)*) => {$(
        impl ser::$trait for Parts {
            type Ok = Value;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<(), Error> {
                self.add(None$(.or(Some($name)))?, value)
            }

            fn end(self) -> Result<Value, Error> {
                self.finish()
            }
        }
    )*};
}

compounds! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeStruct: serialize_field(name);
    SerializeStructVariant: serialize_field(name);
}

impl ser::SerializeMap for Parts {
    type Ok = Value;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.entries.push((key.serialize(ToValue)?, Value::Undefined));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        let entry = self.entries.last_mut().ok_or_else(|| Error::new("a map's value has no key"))?;
        entry.1 = value.serialize(ToValue)?;
        Ok(())
    }

    /// Sorted, so that a hash map looks the same in every run.
    fn end(mut self) -> Result<Value, Error> {
        self.entries.sort();
        self.finish()
    }
}
