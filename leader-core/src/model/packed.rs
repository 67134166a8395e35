//! States as words.

/// A state that packs into a fixed number of words. Two states are the same if their words are.
///
/// Derive it for a struct or an enum whose fields are all `Packed`. For vectors and maps, see
/// [`Definition::with_serde`](super::Definition::with_serde).
///
/// ```
/// use leader_core::Packed;
///
/// #[derive(Debug, PartialEq, Packed)]
/// enum Lock {
///     Free,
///     Held { by: u8, waiting: [bool; 2] },
/// }
///
/// let (lock, mut words) = (Lock::Held { by: 1, waiting: [true, false] }, [0; Lock::WORDS]);
/// lock.pack(&mut words);
/// assert_eq!(Lock::unpack(&words), lock);
/// ```
///
/// Bits that never vary cost almost nothing to store, so there is no need to pack tightly.
pub trait Packed: Sized {
    /// The number of words. A whole state needs at least one.
    const WORDS: usize;

    /// Writes the state to `WORDS` words, which start as zeros.
    fn pack(&self, words: &mut [u64]);

    /// The state that `pack` wrote.
    fn unpack(words: &[u64]) -> Self;
}

macro_rules! one_word {
    ($($integer:ty),*) => {$(
        impl Packed for $integer {
            const WORDS: usize = 1;

            #[inline]
            fn pack(&self, words: &mut [u64]) {
                words[0] = *self as u64;
            }

            #[inline]
            fn unpack(words: &[u64]) -> Self {
                words[0] as Self
            }
        }
    )*};
}
one_word!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

impl Packed for bool {
    const WORDS: usize = 1;

    #[inline]
    fn pack(&self, words: &mut [u64]) {
        words[0] = u64::from(*self);
    }

    #[inline]
    fn unpack(words: &[u64]) -> Self {
        words[0] != 0
    }
}

/// Types that are packed as another, with the conversions to it and back.
macro_rules! converted {
    ($($type:ty as $other:ty: $to:expr, $from:expr;)*) => {$(
        impl Packed for $type {
            const WORDS: usize = <$other>::WORDS;

            #[inline]
            fn pack(&self, words: &mut [u64]) {
                <$other>::pack(&$to(*self), words);
            }

            #[inline]
            fn unpack(words: &[u64]) -> Self {
                $from(<$other>::unpack(words))
            }
        }
    )*};
}
converted! {
    () as [u64; 0]: |()| [], |_| ();
    char as u32: u32::from, |code| char::from_u32(code).expect("the word is a packed character");
    u128 as (u64, u64): |wide| (wide as u64, (wide >> 64) as u64), |(low, high)| low as u128 | (high as u128) << 64;
    i128 as u128: |wide| wide as u128, |wide| wide as i128;
}

impl<T: Packed> Packed for Option<T> {
    const WORDS: usize = 1 + T::WORDS;

    #[inline]
    fn pack(&self, words: &mut [u64]) {
        if let Some(value) = self {
            words[0] = 1;
            value.pack(&mut words[1..]);
        }
    }

    #[inline]
    fn unpack(words: &[u64]) -> Self {
        (words[0] != 0).then(|| T::unpack(&words[1..]))
    }
}

impl<T: Packed, const N: usize> Packed for [T; N] {
    const WORDS: usize = T::WORDS * N;

    fn pack(&self, words: &mut [u64]) {
        for (index, item) in self.iter().enumerate() {
            item.pack(&mut words[index * T::WORDS..][..T::WORDS]);
        }
    }

    fn unpack(words: &[u64]) -> Self {
        std::array::from_fn(|index| T::unpack(&words[index * T::WORDS..][..T::WORDS]))
    }
}

macro_rules! tuple {
    ($($item:ident $index:tt),*) => {
        impl<$($item: Packed),*> Packed for ($($item,)*) {
            const WORDS: usize = 0 $(+ $item::WORDS)*;

            fn pack(&self, mut words: &mut [u64]) {
                $(self.$index.pack(words.split_off_mut(..$item::WORDS).expect("`WORDS` words"));)*
            }

            fn unpack(mut words: &[u64]) -> Self {
                ($($item::unpack(words.split_off(..$item::WORDS).expect("`WORDS` words")),)*)
            }
        }
    };
}
tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
tuple!(A 0, B 1, C 2, D 3, E 4);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5);
