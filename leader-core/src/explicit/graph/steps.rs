//! The edges of a graph, in as few bits as each block of nodes needs.

use super::narrow::{NarrowArray, bit_width};
use crate::Limit;
use crate::budget::Budget;
use crate::containers::{Buffer, Digraph};
use crate::graph::{Edge, Node};

/// The nodes in a block.
pub(super) const BLOCK: usize = 2048;

/// The edges of the nodes `0..order()`.
pub(crate) struct Steps {
    pub(super) nodes: usize,
    pub(super) blocks: Buffer<Block>,
}

/// The edges of [`BLOCK`] neighbouring nodes, or of the last few.
#[derive(Default)]
pub(super) struct Block {
    /// Where each node's edges begin, and then where the last one's end.
    bounds: NarrowArray,
    /// Each edge's target, less `least_target`, above its label.
    edges: NarrowArray,
    least_target: Node,
    label_bits: u32,
}

impl Block {
    pub(super) fn new(bounds: &[usize], edges: &[Edge], budget: &Budget) -> Result<Block, Limit> {
        let least_target = edges.iter().map(|edge| edge.target).min().unwrap_or(0);
        let label_bits = bit_width(edges.iter().fold(0, |bits, edge| bits | edge.label).into());
        let pack = |edge: &Edge| u64::from(edge.target - least_target) << label_bits | u64::from(edge.label);
        let edge_bits = bit_width(edges.iter().fold(0, |bits, edge| bits | pack(edge)));
        let bounds = bounds.iter().map(|&bound| bound as u64);
        Ok(Block {
            bounds: NarrowArray::collect(bounds, bit_width(edges.len() as u64), budget)?,
            edges: NarrowArray::collect(edges.iter().map(pack), edge_bits, budget)?,
            least_target,
            label_bits,
        })
    }
}

impl Steps {
    #[inline]
    pub(crate) fn from(&self, node: Node) -> impl ExactSizeIterator<Item = Edge> + Clone + use<'_> {
        let (block, row) = (&self.blocks[node as usize / BLOCK], node as usize % BLOCK);
        (block.bounds.get(row) as usize..block.bounds.get(row + 1) as usize).map(move |position| {
            let packed = block.edges.get(position);
            let label = (packed & ((1 << block.label_bits) - 1)) as u32;
            Edge { target: block.least_target + (packed >> block.label_bits) as Node, label }
        })
    }

    /// The number of edges.
    pub(crate) fn count(&self) -> usize {
        let rows = |block: usize| BLOCK.min(self.nodes - block * BLOCK);
        self.blocks.iter().enumerate().map(|(at, block)| block.bounds.get(rows(at)) as usize).sum()
    }
}

impl Digraph for Steps {
    fn order(&self) -> usize {
        self.nodes
    }

    #[inline]
    fn for_each_successor(&self, vertex: u32, visit: impl FnMut(u32)) {
        self.from(vertex).map(|edge| edge.target).for_each(visit);
    }
}
