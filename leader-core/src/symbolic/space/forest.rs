//! The nodes of multi-valued decision diagrams, and the operations that need no levels.
//!
//! Every path from a root passes every level. A node lists its values in order, leaves out those
//! that lead to no state, and exists once, so equal sets are equal nodes.

use super::cache::Cache;
use crate::Limit;
use crate::containers::Buffer;
use crate::symbolic::meter::Meter;
use crate::symbolic::tables::SliceTable;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Node(pub u32);

impl Node {
    pub const EMPTY: Node = Node(0);
    /// The end of every path.
    pub const TERMINAL: Node = Node(1);
    /// Stands for all states, where a set only confines an operation.
    pub const EVERYTHING: Node = Node(u32::MAX);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Edge {
    /// The number of a value of the level's cell.
    pub value: u32,
    pub child: Node,
}

#[derive(Clone, Copy)]
enum Operation {
    Union,
    Intersection,
    Difference,
}

pub(super) struct Forest<'a> {
    meter: &'a Meter<'a>,
    pub nodes: SliceTable<Edge>,
    pub cache: Cache,
    /// The edges of the nodes that are being made, innermost last.
    pending: Vec<Edge>,
}

impl<'a> Forest<'a> {
    pub fn new(meter: &'a Meter<'a>) -> Result<Self, Limit> {
        let mut nodes = SliceTable::new(meter.budget)?;
        nodes.number(&[])?;
        nodes.number(&[Edge { value: 0, child: Node::EVERYTHING }])?;
        Ok(Forest { meter, nodes, cache: Cache::new(meter.budget)?, pending: Vec::new() })
    }

    /// The edges in all nodes.
    #[inline]
    pub fn size(&self) -> usize {
        self.nodes.items().len()
    }

    #[inline]
    pub fn edges(&self, node: Node) -> &[Edge] {
        self.nodes.get(node.0)
    }

    #[inline]
    pub fn child(&self, node: Node, value: u32) -> Node {
        if node == Node::EVERYTHING {
            return node;
        }
        let edges = self.edges(node);
        edges.binary_search_by_key(&value, |edge| edge.value).map_or(Node::EMPTY, |at| edges[at].child)
    }

    /// The node with these edges, which are sorted and lead somewhere.
    #[inline]
    pub fn node(&mut self, edges: &[Edge]) -> Result<Node, Limit> {
        self.nodes.number(edges).map(Node)
    }

    #[inline]
    pub fn union(&mut self, left: Node, right: Node) -> Result<Node, Limit> {
        match (left, right) {
            (Node::EMPTY, other) | (other, Node::EMPTY) => Ok(other),
            _ if left == right => Ok(left),
            _ => self.merge(Operation::Union, left.min(right), left.max(right), [true, true], Self::union),
        }
    }

    #[inline]
    pub fn intersection(&mut self, left: Node, right: Node) -> Result<Node, Limit> {
        let (low, high) = (left.min(right), left.max(right));
        if low == Node::EMPTY || low == high || high == Node::EVERYTHING {
            return Ok(low);
        }
        self.merge(Operation::Intersection, low, high, [false, false], Self::intersection)
    }

    #[inline]
    pub fn difference(&mut self, left: Node, right: Node) -> Result<Node, Limit> {
        match (left, right) {
            (Node::EMPTY, _) | (_, Node::EMPTY) => Ok(left),
            _ if left == right => Ok(Node::EMPTY),
            _ => self.merge(Operation::Difference, left, right, [true, false], Self::difference),
        }
    }

    /// Combines the children of the values that both nodes have. `keeps` says, for each node,
    /// whether the values that it alone has stay.
    #[inline(never)]
    fn merge(
        &mut self,
        operation: Operation,
        left: Node,
        right: Node,
        keeps: [bool; 2],
        combine: impl Fn(&mut Self, Node, Node) -> Result<Node, Limit>,
    ) -> Result<Node, Limit> {
        let key = [left.0, right.0, 0, operation as u32];
        if let Some(known) = self.cache.get(key) {
            return Ok(Node(known));
        }
        let (mut lefts, mut rights) = (self.nodes.range(left.0), self.nodes.range(right.0));
        self.meter.charge(2 + (lefts.len() + rights.len()) / 8)?;
        let first = self.pending.len();
        while !lefts.is_empty() && !rights.is_empty() {
            let (one, other) = (self.nodes.items()[lefts.start], self.nodes.items()[rights.start]);
            lefts.start += usize::from(one.value <= other.value);
            rights.start += usize::from(other.value <= one.value);
            if one.value == other.value {
                let child = combine(self, one.child, other.child)?;
                if child != Node::EMPTY {
                    self.pending.push(Edge { child, ..one });
                }
            } else if keeps[usize::from(other.value < one.value)] {
                self.pending.push(one.min(other));
            }
        }
        for (rest, keep) in [lefts, rights].into_iter().zip(keeps) {
            if keep {
                self.pending.extend_from_slice(&self.nodes.items()[rest]);
            }
        }
        let result = self.nodes.number(&self.pending[first..])?;
        self.pending.truncate(first);
        self.cache.insert(key, result);
        Ok(Node(result))
    }

    /// A forest with only what the roots reach, and the roots' nodes in it.
    pub fn copy(&mut self, roots: &[Node]) -> Result<(Forest<'a>, Vec<Node>), Limit> {
        self.cache = Cache::new(self.meter.budget)?;
        let mut moved = Buffer::filled(Node::EMPTY, self.nodes.len(), self.meter.budget)?;
        moved[Node::TERMINAL.0 as usize] = Node::TERMINAL;
        let mut copy = Forest::new(self.meter)?;
        let roots =
            roots.iter().map(|&root| copy.import(self, root, &mut moved)).collect::<Result<_, _>>()?;
        Ok((copy, roots))
    }

    fn import(&mut self, from: &Forest, node: Node, moved: &mut [Node]) -> Result<Node, Limit> {
        if node != Node::EMPTY && moved[node.0 as usize] == Node::EMPTY {
            self.meter.charge(2)?;
            let first = self.pending.len();
            for &edge in from.edges(node) {
                let child = self.import(from, edge.child, moved)?;
                self.pending.push(Edge { child, ..edge });
            }
            moved[node.0 as usize] = Node(self.nodes.number(&self.pending[first..])?);
            self.pending.truncate(first);
        }
        Ok(moved[node.0 as usize])
    }

    /// The nodes that a root reaches on each level, sorted. The terminal is on none.
    pub fn levels(&self, root: Node) -> Result<Vec<Buffer<Node>>, Limit> {
        let (mut levels, mut nodes) = (Vec::new(), Buffer::filled(root, 1, self.meter.budget)?);
        while nodes[0] > Node::TERMINAL {
            let edges = nodes.iter().map(|&node| self.edges(node).len()).sum();
            self.meter.charge(edges)?;
            let mut below = Buffer::default();
            let children = below.spare(edges, self.meter.budget)?;
            children.extend(nodes.iter().flat_map(|&node| self.edges(node)).map(|edge| edge.child));
            children.sort_unstable();
            children.dedup();
            levels.push(std::mem::replace(&mut nodes, below));
        }
        Ok(levels)
    }
}
