//! From bytes back to a value.

use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::Error;

/// The value that was written to `words`.
#[inline]
pub fn read<T: DeserializeOwned>(words: &[u64]) -> Result<T, Error> {
    T::deserialize(&mut Reader { rest: bytemuck::cast_slice(words) })
}

struct Reader<'a> {
    /// The bytes that are still to come, which end with a whole word.
    rest: &'a [u8],
}

/// The parts of a compound value that are still to come.
struct Parts<'r, 'a> {
    reader: &'r mut Reader<'a>,
    count: usize,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    fn byte(&mut self) -> Result<u8, Error> {
        self.rest.split_off_first().copied().ok_or_else(|| Error::new("it reads more than it wrote"))
    }

    #[inline(always)]
    fn unsigned(&mut self) -> Result<u64, Error> {
        match self.byte()? {
            first @ ..0x80 => Ok(first.into()),
            first => self.long_unsigned(first),
        }
    }

    #[inline(never)]
    fn long_unsigned(&mut self, mut byte: u8) -> Result<u64, Error> {
        let (mut value, mut shift) = (u64::from(byte & 0x7f), 0);
        while byte >= 0x80 {
            (byte, shift) = (self.byte()?, shift + 7);
            value |= u64::from(byte & 0x7f).wrapping_shl(shift);
        }
        Ok(value)
    }

    #[inline(always)]
    fn signed(&mut self) -> Result<i64, Error> {
        self.unsigned().map(|number| (number >> 1) as i64 ^ -((number & 1) as i64))
    }

    fn wide(&mut self) -> Result<u128, Error> {
        Ok(u128::from(self.unsigned()?) | u128::from(self.unsigned()?) << 64)
    }

    /// Reads a length, has `visit` read so many items, and goes on to the next word.
    #[inline(always)]
    fn sequence<T>(&mut self, visit: impl FnOnce(Parts<'_, 'a>) -> Result<T, Error>) -> Result<T, Error> {
        let count = self.unsigned()? as usize;
        let value = visit(Parts { reader: self, count });
        self.rest = &self.rest[self.rest.len() % 8..];
        value
    }

    fn byte_string(&mut self) -> Result<Vec<u8>, Error> {
        self.sequence(|Parts { reader, count }| (0..count).map(|_| reader.byte()).collect())
    }
}

/// Each line is a method, its further arguments, and what it does with the reader and the visitor.
macro_rules! methods {
    (|$reader:ident, $visitor:ident| $($($method:ident)|+ ($($argument:tt)*) => $body:expr;)*) => {$(
        methods!(@each $reader $visitor [$($method)+] ($($argument)*) $body);
    )*};
    (@each $reader:ident $visitor:ident [] $arguments:tt $body:expr) => {};
    (@each $reader:ident $visitor:ident [$method:ident $($rest:ident)*] ($($argument:tt)*) $body:expr) => {
        #[inline]
        #[allow(unused_variables)]
        fn $method<V: Visitor<'de>>(self, $($argument)* $visitor: V) -> Result<V::Value, Error> {
            let $reader = self;
            $body
        }
        methods!(@each $reader $visitor [$($rest)*] ($($argument)*) $body);
    };
}

impl<'de> Deserializer<'de> for &mut Reader<'_> {
    type Error = Error;

    methods! { |reader, visitor|
        deserialize_any | deserialize_ignored_any | deserialize_identifier () => Err(Error::needs_names());
        deserialize_bool() => visitor.visit_bool(reader.byte()? != 0);
        deserialize_u8() => visitor.visit_u8(reader.byte()?);
        deserialize_u16() => visitor.visit_u16(reader.unsigned()? as u16);
        deserialize_u32() => visitor.visit_u32(reader.unsigned()? as u32);
        deserialize_u64() => visitor.visit_u64(reader.unsigned()?);
        deserialize_u128() => visitor.visit_u128(reader.wide()?);
        deserialize_i8() => visitor.visit_i8(reader.signed()? as i8);
        deserialize_i16() => visitor.visit_i16(reader.signed()? as i16);
        deserialize_i32() => visitor.visit_i32(reader.signed()? as i32);
        deserialize_i64() => visitor.visit_i64(reader.signed()?);
        deserialize_i128() => visitor.visit_i128(reader.wide()? as i128);
        deserialize_f32() => visitor.visit_f32(f32::from_bits(reader.unsigned()? as u32));
        deserialize_f64() => visitor.visit_f64(f64::from_bits(reader.unsigned()?));
        deserialize_char() => visitor.visit_char(char::try_from(reader.unsigned()? as u32).map_err(Error::new)?);
        deserialize_str | deserialize_string () =>
            visitor.visit_string(String::from_utf8(reader.byte_string()?).map_err(Error::new)?);
        deserialize_bytes | deserialize_byte_buf () => visitor.visit_byte_buf(reader.byte_string()?);
        deserialize_option() => if reader.byte()? == 0 { visitor.visit_none() } else { visitor.visit_some(reader) };
        deserialize_unit() => visitor.visit_unit();
        deserialize_unit_struct(_: &'static str,) => visitor.visit_unit();
        deserialize_newtype_struct(_: &'static str,) => visitor.visit_newtype_struct(reader);
        deserialize_seq() => reader.sequence(|items| visitor.visit_seq(items));
        deserialize_map() => reader.sequence(|entries| visitor.visit_map(entries));
        deserialize_tuple(count: usize,) => visitor.visit_seq(Parts { reader, count });
        deserialize_tuple_struct(_: &'static str, count: usize,) => visitor.visit_seq(Parts { reader, count });
        deserialize_struct(_: &'static str, fields: &'static [&'static str],) =>
            visitor.visit_seq(Parts { reader, count: fields.len() });
        deserialize_enum(_: &'static str, _: &'static [&'static str],) => visitor.visit_enum(reader);
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

impl<'de> SeqAccess<'de> for Parts<'_, '_> {
    type Error = Error;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        let Some(count) = self.count.checked_sub(1) else { return Ok(None) };
        self.count = count;
        seed.deserialize(&mut *self.reader).map(Some)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.count)
    }
}

impl<'de> MapAccess<'de> for Parts<'_, '_> {
    type Error = Error;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Error> {
        self.next_element_seed(seed)
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        seed.deserialize(&mut *self.reader)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.count)
    }
}

impl<'de> EnumAccess<'de> for &mut Reader<'_> {
    type Error = Error;
    type Variant = Self;

    #[inline]
    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self), Error> {
        let variant = IntoDeserializer::<Error>::into_deserializer(self.unsigned()?);
        Ok((seed.deserialize(variant)?, self))
    }
}

impl<'de> VariantAccess<'de> for &mut Reader<'_> {
    type Error = Error;

    #[inline]
    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    #[inline]
    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(self)
    }

    methods! { |reader, visitor|
        tuple_variant(count: usize,) => visitor.visit_seq(Parts { reader, count });
        struct_variant(fields: &'static [&'static str],) => visitor.visit_seq(Parts { reader, count: fields.len() });
    }
}
