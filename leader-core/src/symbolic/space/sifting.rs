//! Improves the order of the levels for one set, by sifting (Rudell, 1993): each level in turn is
//! moved through the others, and left where the diagram was smallest.

use std::cmp::Reverse;

use super::forest::{Edge, Node};
use super::{Set, Space};
use crate::Limit;
use crate::containers::Buffer;
use crate::symbolic::meter::Meter;
use crate::symbolic::tables::SliceTable;

/// A level is moved no further once the diagram has grown by this many percent.
const MOST_GROWTH: usize = 30;

/// A diagram in which an edge names its child by its position in the next layer.
struct Layers<'a> {
    meter: &'a Meter<'a>,
    /// From the top down: the level that it was in the space, and its nodes.
    layers: Vec<(usize, SliceTable<Edge>)>,
    size: usize,
    /// For the node that is being swapped: a lower value, and the upper value and child that go with it.
    paths: Buffer<(u32, Edge)>,
}

impl<'a> Space<'a> {
    /// Looks for a better order until the meter passes `until`. If it finds one, it gives a space
    /// in that order, with the same set in it.
    pub fn sift(&self, set: &Set, until: u64) -> Result<Option<(Space<'a>, Set)>, Limit> {
        let mut layers = self.layers(set)?;
        let before = layers.size;
        loop {
            let size = layers.size;
            layers.sift_all(until)?;
            if layers.size * 10 >= size * 9 {
                break;
            }
        }
        if layers.size * 5 > before * 4 {
            return Ok(None);
        }
        let old = Vec::from_iter(layers.layers.iter().map(|(level, _)| &self.encoding.levels[*level]));
        let mut space = Space::new(old.iter().map(|level| level.cell), self.words, self.meter)?;
        for (new, old) in space.encoding.levels.iter_mut().zip(old) {
            (0..old.values.len() as u32)
                .try_for_each(|value| new.values.number(old.values.get(value)).map(drop))?;
        }
        let set = space.make(|space| {
            let mut below = vec![Node::TERMINAL];
            for (_, nodes) in layers.layers.iter().rev() {
                let import = |number| {
                    let rename = |edge: &Edge| Edge { child: below[edge.child.0 as usize], ..*edge };
                    space.forest.node(&Vec::from_iter(nodes.get(number).iter().map(rename)))
                };
                below = (0..nodes.len() as u32).map(import).collect::<Result<_, _>>()?;
            }
            Ok(below[0])
        })?;
        Ok(Some((space, set)))
    }

    fn layers(&self, set: &Set) -> Result<Layers<'a>, Limit> {
        let (levels, mut layers) = (self.forest.levels(set.node())?, Vec::new());
        for (level, nodes) in levels.iter().enumerate() {
            let position =
                |child| levels.get(level + 1).map_or(0, |below| below.partition_point(|&node| node < child));
            let rename = |edge: &Edge| Edge { child: Node(position(edge.child) as u32), ..*edge };
            let mut table = SliceTable::new(self.meter.budget)?;
            for &node in nodes.iter() {
                table.number(&Vec::from_iter(self.forest.edges(node).iter().map(rename)))?;
            }
            layers.push((level, table));
        }
        let size = layers.iter().map(|(_, nodes)| weight(nodes)).sum();
        Ok(Layers { meter: self.meter, layers, size, paths: Buffer::default() })
    }
}

fn weight(nodes: &SliceTable<Edge>) -> usize {
    nodes.items().len() + nodes.len()
}

impl Layers<'_> {
    fn sift_all(&mut self, until: u64) -> Result<(), Limit> {
        let mut largest =
            Vec::from_iter(self.layers.iter().map(|(level, nodes)| (Reverse(weight(nodes)), *level)));
        largest.sort_unstable();
        for (_, level) in largest.into_iter().take_while(|_| self.meter.work() < until) {
            let mut at = self.layers.iter().position(|layer| layer.0 == level).unwrap_or(0);
            let (mut best, last) = ((self.size, at), self.layers.len() - 1);
            for end in [0, last] {
                while at != end && self.size * 100 <= best.0 * (100 + MOST_GROWTH) {
                    at = self.move_towards(at, end)?;
                    best = if self.size < best.0 { (self.size, at) } else { best };
                }
                while at != best.1 {
                    at = self.move_towards(at, best.1)?;
                }
            }
        }
        Ok(())
    }

    fn move_towards(&mut self, at: usize, goal: usize) -> Result<usize, Limit> {
        let next = if goal < at { at - 1 } else { at + 1 };
        self.swap(at.min(next))?;
        Ok(next)
    }

    /// Exchanges a layer with the one below. The upper nodes keep their positions, as they stay distinct.
    fn swap(&mut self, at: usize) -> Result<(), Limit> {
        let budget = self.meter.budget;
        let [(upper_level, upper), (lower_level, lower)] = [&self.layers[at], &self.layers[at + 1]];
        let (mut new_upper, mut new_lower) = (SliceTable::new(budget)?, SliceTable::new(budget)?);
        let (mut upper_edges, mut lower_edges) = (Vec::new(), Vec::new());
        for node in 0..upper.len() as u32 {
            self.paths.truncate(0);
            for &Edge { value, child } in upper.get(node) {
                let below = lower.get(child.0);
                let paths = below.iter().map(|edge| (edge.value, Edge { value, child: edge.child }));
                self.paths.spare(below.len(), budget)?.extend(paths);
            }
            self.meter.charge(2 + self.paths.len())?;
            self.paths.sort_by_key(|path| path.0);
            upper_edges.clear();
            for alike in self.paths.chunk_by(|left, right| left.0 == right.0) {
                lower_edges.clear();
                lower_edges.extend(alike.iter().map(|path| path.1));
                upper_edges.push(Edge { value: alike[0].0, child: Node(new_lower.number(&lower_edges)?) });
            }
            new_upper.number(&upper_edges)?;
        }
        self.size = self.size + weight(&new_upper) + weight(&new_lower) - weight(upper) - weight(lower);
        (self.layers[at], self.layers[at + 1]) = ((*lower_level, new_upper), (*upper_level, new_lower));
        Ok(())
    }
}
