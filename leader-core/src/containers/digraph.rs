//! Directed graphs that need not be stored.

/// A directed graph on the vertices `0..order()`, of which there are at most [`MAX_ORDER`].
pub(crate) trait Digraph {
    /// The number of vertices.
    fn order(&self) -> usize;

    /// Visits the head of each arc from `vertex`, always in the same order.
    fn for_each_successor(&self, vertex: u32, visit: impl FnMut(u32));

    /// Visits the heads of those arcs that add nothing to the length of a path.
    fn for_each_free_successor(&self, _vertex: u32, _visit: impl FnMut(u32)) {}
}

/// The algorithms keep the few numbers above this for marks.
pub(crate) const MAX_ORDER: usize = u32::MAX as usize - 2;

/// The part of a graph whose vertices pass a test.
pub(crate) struct Within<'g, G, F>(pub &'g G, pub F);

impl<G: Digraph, F: Fn(u32) -> bool> Digraph for Within<'_, G, F> {
    fn order(&self) -> usize {
        self.0.order()
    }

    fn for_each_successor(&self, vertex: u32, visit: impl FnMut(u32)) {
        self.0.for_each_successor(vertex, self.if_within(visit));
    }

    fn for_each_free_successor(&self, vertex: u32, visit: impl FnMut(u32)) {
        self.0.for_each_free_successor(vertex, self.if_within(visit));
    }
}

impl<G, F: Fn(u32) -> bool> Within<'_, G, F> {
    fn if_within(&self, mut visit: impl FnMut(u32)) -> impl FnMut(u32) {
        move |vertex| {
            if self.1(vertex) {
                visit(vertex);
            }
        }
    }
}
