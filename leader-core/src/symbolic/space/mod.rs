//! Sets of states as multi-valued decision diagrams, with one level for each cell.
//!
//! Garbage is collected between operations, by copying what the live [`Set`]s reach. An operation
//! that runs out of memory is tried once more after that.

mod cache;
mod count;
mod encoding;
mod forest;
mod members;
mod saturation;
mod sifting;
#[cfg(test)]
mod tests;

pub(super) use encoding::Encoding;
pub(super) use saturation::Direction;

use std::cell::Cell as Shared;
use std::rc::{Rc, Weak};

use super::cells::Cell;
use super::meter::Meter;
use super::relation::Relations;
use super::tables::SliceTable;
use crate::Limit;
use crate::budget::Reservation;
use encoding::Level;
use forest::{Forest, Node};
use saturation::Draft;

/// The edges that may be made before the first collection.
const FIRST_ROOM: usize = if cfg!(test) { 1 << 6 } else { 1 << 24 };

/// The stack that an operation may take for each level that it goes down.
const STACK_PER_LEVEL: u64 = 1 << 10;

/// A set of states in one [`Space`]. It keeps its nodes alive.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Set(Rc<Shared<Node>>);

impl Set {
    pub fn is_empty(&self) -> bool {
        self.node() == Node::EMPTY
    }

    fn node(&self) -> Node {
        self.0.get()
    }
}

/// The sets and relations for one order of cells.
pub(super) struct Space<'a> {
    pub meter: &'a Meter<'a>,
    pub encoding: Encoding,
    pub relations: Relations<'a>,
    forest: Forest<'a>,
    /// The words in a state.
    words: usize,
    roots: Vec<Weak<Shared<Node>>>,
    /// The size of the forest at which garbage is next collected.
    room: usize,
    /// For each level, the node that is being made there.
    drafts: Vec<Draft>,
    _stack: Reservation,
}

impl<'a> Space<'a> {
    /// A space whose levels hold these cells, from the top down.
    pub fn new(cells: impl Iterator<Item = Cell>, words: usize, meter: &'a Meter<'a>) -> Result<Self, Limit> {
        let level = |cell| Ok(Level { cell, values: SliceTable::new(meter.budget)? });
        let levels = cells.map(level).collect::<Result<Vec<_>, Limit>>()?;
        Ok(Space {
            meter,
            _stack: meter.budget.reserve(levels.len() as u64 * STACK_PER_LEVEL)?,
            drafts: levels.iter().map(|_| Draft::default()).collect(),
            encoding: Encoding::new(levels, meter.budget),
            relations: Relations::new(meter)?,
            forest: Forest::new(meter)?,
            words,
            roots: Vec::new(),
            room: FIRST_ROOM,
        })
    }

    pub fn union(&mut self, left: &Set, right: &Set) -> Result<Set, Limit> {
        self.make(|space| space.forest.union(left.node(), right.node()))
    }

    pub fn intersection(&mut self, left: &Set, right: &Set) -> Result<Set, Limit> {
        self.make(|space| space.forest.intersection(left.node(), right.node()))
    }

    pub fn difference(&mut self, left: &Set, right: &Set) -> Result<Set, Limit> {
        self.make(|space| space.forest.difference(left.node(), right.node()))
    }

    /// Runs an operation, which must take its operands from their sets each time that it is called.
    fn make(&mut self, mut operation: impl FnMut(&mut Self) -> Result<Node, Limit>) -> Result<Set, Limit> {
        self.meter.charge(2)?;
        if self.forest.size() > self.room {
            self.collect_garbage()?;
            self.room = self.room.max(4 * self.forest.size());
        }
        let node = match operation(self) {
            Err(Limit::Memory) => {
                self.room = self.forest.size() / 2;
                self.collect_garbage()?;
                // With so little garbage, all further time would go into collecting it.
                if self.forest.size() > self.room / 2 {
                    return Err(Limit::Memory);
                }
                operation(self)?
            }
            result => result?,
        };
        if self.roots.len() == self.roots.capacity() {
            self.roots.retain(|root| root.strong_count() > 0);
            self.roots.reserve(self.roots.len());
        }
        let set = Set(Rc::new(Shared::new(node)));
        self.roots.push(Rc::downgrade(&set.0));
        Ok(set)
    }

    fn collect_garbage(&mut self) -> Result<(), Limit> {
        let roots = Vec::from_iter(self.roots.iter().filter_map(Weak::upgrade));
        let (forest, nodes) = self.forest.copy(&Vec::from_iter(roots.iter().map(|root| root.get())))?;
        roots.iter().zip(nodes).for_each(|(root, node)| root.set(node));
        self.forest = forest;
        Ok(())
    }
}
