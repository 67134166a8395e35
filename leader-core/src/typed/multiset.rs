//! A model's multiset.

use std::fmt::{self, Debug, Formatter};
use std::ops::Deref;
use std::slice;

use super::support::{Data, Reader, Writer};

/// Items in no order that matters. It reads as a sorted slice.
///
/// ```
/// use leader_core::typed::Multiset;
///
/// let bag = Multiset::from([3, 1, 3]);
/// assert_eq!(bag, [1, 3, 3].into());
/// assert_eq!((bag.len(), bag.contains(&1)), (3, true));
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Multiset<T>(Vec<T>);

impl<T> Deref for Multiset<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'a, T> IntoIterator for &'a Multiset<T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> slice::Iter<'a, T> {
        self.0.iter()
    }
}

impl<T: Ord> FromIterator<T> for Multiset<T> {
    fn from_iter<E: IntoIterator<Item = T>>(items: E) -> Self {
        let mut items: Vec<T> = items.into_iter().collect();
        items.sort_unstable();
        Multiset(items)
    }
}

impl<T: Ord, const N: usize> From<[T; N]> for Multiset<T> {
    fn from(items: [T; N]) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Debug> Debug for Multiset<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}

impl<T: Data + Ord> Data for Multiset<T> {
    fn read(from: Reader<'_>) -> Self {
        from.elements().map(T::read).collect()
    }

    fn write(&self, to: Writer<'_>) -> Option<()> {
        to.elements(self)
    }
}
