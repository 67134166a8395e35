//! A model's array.

use std::fmt::{self, Debug, Formatter};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::slice;

use super::support::{Data, Reader, Simple, Writer};

/// An array with elements `T`, indexed as in the model: by an enum, a scalarset, a union, a `bool`,
/// or integers from `FIRST` on.
///
/// ```
/// use leader_core::typed::Array;
///
/// let floors: Array<usize, char, 1> = ['a', 'b'].into(); // array [1 .. 2]
/// assert_eq!((floors[1], floors.get(0)), ('a', None));
/// assert_eq!(floors.entries().last(), Some((2, &'b')));
/// assert_eq!(floors, ['a', 'b']);
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Array<I, T, const FIRST: i128 = 0> {
    elements: Vec<T>,
    index: PhantomData<I>,
}

impl<I: Simple, T, const FIRST: i128> Array<I, T, FIRST> {
    /// The element at an index, if the array has that index.
    pub fn get(&self, index: I) -> Option<&T> {
        Some(&self.elements[self.position(index)?])
    }

    /// The elements, in the order of their indices.
    pub fn iter(&self) -> slice::Iter<'_, T> {
        self.elements.iter()
    }

    /// The indices with their elements.
    pub fn entries(&self) -> impl Iterator<Item = (I, &T)> {
        self.iter().zip(FIRST..).map(|(element, number)| (I::from_number(number), element))
    }

    /// The elements, numbered from 0.
    pub fn as_slice(&self) -> &[T] {
        &self.elements
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.elements.len()
    }

    /// Whether there is no element, as there always is in a model.
    pub fn is_empty(&self) -> bool {
        self.elements.is_empty()
    }

    fn position(&self, index: I) -> Option<usize> {
        usize::try_from(index.number()?.checked_sub(FIRST)?).ok().filter(|&position| position < self.len())
    }

    #[track_caller]
    fn existing(&self, index: I) -> usize {
        let Some(position) = self.position(index) else { panic!("the array has no index {index:?}") };
        position
    }
}

impl<I: Simple, T, const FIRST: i128> Index<I> for Array<I, T, FIRST> {
    type Output = T;

    #[track_caller]
    fn index(&self, index: I) -> &T {
        &self.elements[self.existing(index)]
    }
}

impl<I: Simple, T, const FIRST: i128> IndexMut<I> for Array<I, T, FIRST> {
    #[track_caller]
    fn index_mut(&mut self, index: I) -> &mut T {
        let position = self.existing(index);
        &mut self.elements[position]
    }
}

impl<'a, I, T, const FIRST: i128> IntoIterator for &'a Array<I, T, FIRST> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> slice::Iter<'a, T> {
        self.elements.iter()
    }
}

impl<I, T, const FIRST: i128> FromIterator<T> for Array<I, T, FIRST> {
    fn from_iter<E: IntoIterator<Item = T>>(elements: E) -> Self {
        Array { elements: elements.into_iter().collect(), index: PhantomData }
    }
}

impl<I, T, const FIRST: i128, const N: usize> From<[T; N]> for Array<I, T, FIRST> {
    fn from(elements: [T; N]) -> Self {
        elements.into_iter().collect()
    }
}

impl<I, T: PartialEq, const FIRST: i128, const N: usize> PartialEq<[T; N]> for Array<I, T, FIRST> {
    fn eq(&self, other: &[T; N]) -> bool {
        self.elements == other
    }
}

impl<I, T: Debug, const FIRST: i128> Debug for Array<I, T, FIRST> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.elements.fmt(f)
    }
}

impl<I, T: Data, const FIRST: i128> Data for Array<I, T, FIRST> {
    fn read(from: Reader<'_>) -> Self {
        from.elements().map(T::read).collect()
    }

    fn write(&self, to: Writer<'_>) -> Option<()> {
        to.elements(&self.elements)
    }
}
