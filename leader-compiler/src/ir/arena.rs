//! Lists that are indexed by typed ids.

use la_arena::RawIdx;
pub use la_arena::{Arena, Idx as Id};

/// An id as the position of its item, for side tables and descriptions.
pub trait Position {
    /// The id of the item at `index`.
    fn new(index: usize) -> Self;

    /// The item's position.
    fn index(self) -> usize;
}

impl<T> Position for Id<T> {
    fn new(index: usize) -> Self {
        id_at(index as u32)
    }

    fn index(self) -> usize {
        self.into_raw().into_u32() as usize
    }
}

/// [`Position::new`] for constants.
pub(crate) const fn id_at<T>(index: u32) -> Id<T> {
    Id::from_raw(RawIdx::from_u32(index))
}
