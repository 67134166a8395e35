//! What a relation asks of one leaf, and does to it.

/// The most bits in a leaf. A wider value is several leaves.
pub(in crate::symbolic) const LEAF_BITS: u32 = 16;

/// A run of bits that code only ever touches as a whole. Leaves are ordered by their position,
/// which counts bits through the cells from the top level down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::symbolic) struct Leaf(u32);

impl Leaf {
    /// Lies below every real leaf.
    pub const END: Leaf = Leaf(u32::MAX);

    pub fn new(position: u32, bits: u32) -> Leaf {
        Leaf(position * LEAF_BITS + bits - 1)
    }

    pub fn position(self) -> u32 {
        self.0 / LEAF_BITS
    }

    pub fn bits(self) -> u32 {
        self.0 % LEAF_BITS + 1
    }
}

/// A condition on a leaf's value before a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::symbolic) enum Test {
    Is(u16),
    /// None of the values in the list with this number.
    IsNoneOf(u32),
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::symbolic) struct Label {
    pub test: Test,
    /// The value after the step, unless it is the one before.
    pub write: Option<u16>,
}

impl Label {
    /// The leaf takes no part.
    pub const SKIP: Label = Label::testing(Test::Any);

    pub fn new(test: Test, write: Option<u16>) -> Label {
        Label { test, write: write.filter(|&value| test != Test::Is(value)) }
    }

    pub const fn testing(test: Test) -> Label {
        Label { test, write: None }
    }
}
