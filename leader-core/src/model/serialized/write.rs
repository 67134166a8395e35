//! From a value to bytes, eight to a word.

use std::any::type_name;
use std::convert::identity;

use serde::ser::{self, Serialize, Serializer};

use super::Error;

/// Writes as much of a value as fits in `words`, which start as zeros, and gives the words that it takes.
#[inline]
pub fn write(value: &impl Serialize, words: &mut [u64]) -> Result<usize, Error> {
    let mut writer = Writer { room: bytemuck::cast_slice_mut(words), bytes: 0 };
    value.serialize(&mut writer)?;
    Ok(writer.bytes.div_ceil(8))
}

/// Numbers the integers 0, -1, 1, -2 and so on, so that a small one is short.
#[inline(always)]
fn zigzag(value: i64) -> u64 {
    (value << 1 ^ value >> 63) as u64
}

/// Whether equal collections of this type may list their items in different orders. serde does
/// not say, but it does hand over the collection itself.
#[inline(always)]
pub fn is_hash_table<C>() -> bool {
    type_name::<C>().starts_with("&std::collections::hash::") || type_name::<C>().starts_with("&hashbrown::")
}

struct Writer<'a> {
    room: &'a mut [u8],
    /// How many bytes the value takes so far, which may be more than there is room for.
    bytes: usize,
}

impl Writer<'_> {
    #[inline(always)]
    fn byte(&mut self, byte: u8) {
        if let Some(place) = self.room.get_mut(self.bytes) {
            *place = byte;
        }
        self.bytes += 1;
    }

    /// Writes seven bits in each byte, and the eighth says that more follow.
    #[inline(always)]
    fn integer(&mut self, mut value: u64) -> Result<(), Error> {
        while value >= 0x80 {
            self.byte(value as u8 | 0x80);
            value >>= 7;
        }
        self.byte(value as u8);
        Ok(())
    }

    #[inline(always)]
    fn end_word(&mut self) -> Result<(), Error> {
        self.bytes = self.bytes.next_multiple_of(8);
        Ok(())
    }

    /// Writes the items of the collection `C`. Those of a hash table are sorted by their bytes.
    #[inline]
    fn items<C>(&mut self, items: impl Iterator<Item: Serialize>) -> Result<(), Error> {
        if is_hash_table::<C>() {
            let keyed = items.map(|item| {
                let mut key = vec![0; write(&item, &mut [])?];
                write(&item, &mut key).map(|_| (key, item))
            });
            let mut keyed = keyed.collect::<Result<Vec<_>, Error>>()?;
            keyed.sort_by(|one, other| one.0.cmp(&other.0));
            return self.in_order(keyed.len(), keyed.into_iter().map(|(_, item)| item));
        }
        match items.size_hint() {
            (least, Some(most)) if least == most => self.in_order(most, items),
            _ => {
                let items = Vec::from_iter(items);
                self.in_order(items.len(), items.into_iter())
            }
        }
    }

    #[inline]
    fn in_order(&mut self, count: usize, mut items: impl Iterator<Item: Serialize>) -> Result<(), Error> {
        self.integer(count as u64)?;
        items.try_for_each(|item| item.serialize(&mut *self))?;
        self.end_word()
    }
}

macro_rules! integers {
    ($($method:ident $type:ty => $number:expr),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Result<(), Error> {
            self.integer($number(value.into()))
        }
    )*};
}

impl Serializer for &mut Writer<'_> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    integers!(
        serialize_bool bool => identity, serialize_char char => identity, serialize_u16 u16 => identity,
        serialize_u32 u32 => identity, serialize_u64 u64 => identity, serialize_i8 i8 => zigzag,
        serialize_i16 i16 => zigzag, serialize_i32 i32 => zigzag, serialize_i64 i64 => zigzag,
        serialize_f64 f64 => f64::to_bits
    );

    #[inline]
    fn serialize_u8(self, value: u8) -> Result<(), Error> {
        self.byte(value);
        Ok(())
    }

    fn serialize_u128(self, value: u128) -> Result<(), Error> {
        (value as u64, (value >> 64) as u64).serialize(self)
    }

    fn serialize_i128(self, value: i128) -> Result<(), Error> {
        self.serialize_u128(value as u128)
    }

    fn serialize_f32(self, value: f32) -> Result<(), Error> {
        self.serialize_u32(value.to_bits())
    }

    #[inline]
    fn serialize_str(self, value: &str) -> Result<(), Error> {
        self.serialize_bytes(value.as_bytes())
    }

    #[inline]
    fn serialize_bytes(self, value: &[u8]) -> Result<(), Error> {
        self.in_order(value.len(), value.iter())
    }

    #[inline]
    fn serialize_none(self) -> Result<(), Error> {
        self.serialize_u8(0)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        self.byte(1);
        value.serialize(self)
    }

    #[inline]
    fn serialize_unit(self) -> Result<(), Error> {
        Ok(())
    }

    #[inline]
    fn serialize_unit_struct(self, _: &str) -> Result<(), Error> {
        Ok(())
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, variant: u32, _: &str) -> Result<(), Error> {
        self.integer(variant.into())
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        variant: u32,
        _: &str,
        value: &T,
    ) -> Result<(), Error> {
        self.integer(variant.into())?;
        value.serialize(self)
    }

    #[inline]
    fn serialize_seq(self, count: Option<usize>) -> Result<Self, Error> {
        self.integer(count.ok_or_else(Error::needs_names)? as u64).map(|()| self)
    }

    #[inline]
    fn serialize_map(self, count: Option<usize>) -> Result<Self, Error> {
        self.serialize_seq(count)
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_variant(self, _: &str, variant: u32, _: &str, _: usize) -> Result<Self, Error> {
        self.integer(variant.into()).map(|()| self)
    }

    #[inline]
    fn serialize_struct_variant(self, _: &str, variant: u32, _: &str, _: usize) -> Result<Self, Error> {
        self.integer(variant.into()).map(|()| self)
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<(), Error> {
        self.items::<I>(items.into_iter())
    }

    #[inline]
    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        self,
        entries: I,
    ) -> Result<(), Error> {
        self.items::<I>(entries.into_iter())
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The parts of a compound value follow one another. One of varying length ends its word.
macro_rules! compounds {
    ($($trait:ident: $($method:ident($($name:ty)?)),* => $ends_word:literal;)*) => {$(
        impl ser::$trait for &mut Writer<'_> {
            type Ok = ();
            type Error = Error;

            $(
                #[inline]
                fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Result<(), Error> {
                    value.serialize(&mut **self)
                }

                $(
                    fn skip_field(&mut self, _: $name) -> Result<(), Error> {
                        Err(Error::needs_names())
                    }
                )?
            )*

            #[inline]
            fn end(self) -> Result<(), Error> {
                if $ends_word { self.end_word() } else { Ok(()) }
            }
        }
    )*};
}

compounds! {
    SerializeSeq: serialize_element() => true;
    SerializeMap: serialize_key(), serialize_value() => true;
    SerializeTuple: serialize_element() => false;
    SerializeTupleStruct: serialize_field() => false;
    SerializeTupleVariant: serialize_field() => false;
    SerializeStruct: serialize_field(&'static str) => false;
    SerializeStructVariant: serialize_field(&'static str) => false;
}
