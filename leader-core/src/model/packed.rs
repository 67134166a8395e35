//! States as words.

/// A state that packs into a fixed number of words. Two states are the same if their words are.
///
/// Bits that never vary cost almost nothing to store, so there is no need to pack tightly.
pub trait Packed: Sized {
    /// The number of words: at least one.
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

impl<T: Packed, const N: usize> Packed for [T; N] {
    const WORDS: usize = T::WORDS * N;

    fn pack(&self, words: &mut [u64]) {
        self.iter().zip(words.chunks_exact_mut(T::WORDS)).for_each(|(item, words)| item.pack(words));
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
