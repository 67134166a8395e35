//! Exact numbers of states.

use num_bigint::BigUint;

use super::forest::{Edge, Node};
use super::{Set, Space};
use crate::Limit;
use crate::symbolic::relation::Relation;
use crate::symbolic::tables::Memo;

type Counts = Memo<(Node, Relation), BigUint>;

impl Space<'_> {
    pub fn count(&mut self, set: &Set) -> Result<BigUint, Limit> {
        self.count_below(0, set.node(), Relation::IDENTITY, &mut Memo::new(self.meter.budget))
    }

    /// The edges in a set's diagram.
    pub fn size(&self, set: &Set) -> Result<usize, Limit> {
        let levels = self.forest.levels(set.node())?;
        Ok(levels.iter().flat_map(|nodes| nodes.iter()).map(|&node| self.forest.edges(node).len()).sum())
    }

    /// How many members of a set each predicate holds in. No state may pass two paths of one predicate.
    pub fn count_where(&mut self, set: &Set, predicates: &[Relation]) -> Result<Vec<BigUint>, Limit> {
        let mut totals = vec![BigUint::ZERO; predicates.len()];
        let (levels, mut counts) = (self.forest.levels(set.node())?, Memo::new(self.meter.budget));
        // A predicate is counted on its top level, from the number of paths that lead to each node there.
        let mut by_level = vec![Vec::new(); levels.len()];
        for (position, &predicate) in predicates.iter().enumerate().filter(|_| !levels.is_empty()) {
            by_level[self.encoding.level_of(self.relations.top(predicate)) % levels.len()].push(position);
        }
        let mut paths = vec![BigUint::from(1u8)];
        for (level, nodes) in levels.iter().enumerate() {
            let children = levels.get(level + 1).map_or(&[Node::TERMINAL][..], |children| children);
            let mut paths_below = vec![BigUint::ZERO; children.len()];
            for (&node, paths) in nodes.iter().zip(&paths) {
                for &position in &by_level[level] {
                    totals[position] +=
                        paths * self.count_below(level, node, predicates[position], &mut counts)?;
                }
                for edge in self.forest.edges(node) {
                    paths_below[children.partition_point(|&child| child < edge.child)] += paths;
                }
            }
            paths = paths_below;
        }
        Ok(totals)
    }

    fn count_below(
        &mut self,
        level: usize,
        node: Node,
        predicate: Relation,
        counts: &mut Counts,
    ) -> Result<BigUint, Limit> {
        if node == Node::EMPTY || predicate == Relation::NEVER {
            return Ok(BigUint::ZERO);
        } else if node == Node::TERMINAL {
            return Ok(BigUint::from(1u8));
        } else if let Some(known) = counts.get(&(node, predicate)) {
            return Ok(known.clone());
        }
        let mut count = BigUint::ZERO;
        for position in self.forest.nodes.range(node.0) {
            self.meter.charge(2)?;
            let Edge { value, child } = self.forest.nodes.items()[position];
            if self.encoding.is_below(self.relations.top(predicate), level) {
                count += self.count_below(level + 1, child, predicate, counts)?;
                continue;
            }
            for at in self.encoding.moves_from(&mut self.relations, predicate, level, value)? {
                count += self.count_below(level + 1, child, self.encoding.moves[at].next, counts)?;
            }
        }
        counts.insert((node, predicate), count.clone())?;
        Ok(count)
    }
}
