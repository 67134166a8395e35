//! Relations between states, as ordered diagrams over leaves.
//!
//! A node is the union of its branches. A branch tests one leaf, may write it, and goes on to a
//! node for lower leaves. A leaf that a path does not name keeps its value. A relation that writes
//! nothing is a predicate. Nodes are shared, but one relation can have several forms.

mod derive;
mod label;

pub(super) use label::{LEAF_BITS, Label, Leaf, Test};

use std::ops::Range;

use super::meter::Meter;
use super::tables::{Memo, SliceTable};
use crate::Limit;

/// A union of more relations is made by halves, or each would be carried past every leaf above it.
const MOST_OPERANDS: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Relation(pub u32);

impl Relation {
    /// Relates nothing. As a predicate, false.
    pub const NEVER: Relation = Relation(0);
    /// Relates each state to itself. As a predicate, true.
    pub const IDENTITY: Relation = Relation(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Branch {
    pub leaf: Leaf,
    pub label: Label,
    pub next: Relation,
}

pub(super) struct Relations<'a> {
    pub meter: &'a Meter<'a>,
    /// The branches of each node, sorted, with distinct labels.
    nodes: SliceTable<Branch>,
    /// The sorted lists that [`Test::IsNoneOf`] names.
    lists: SliceTable<u16>,
    operands: SliceTable<Relation>,
    unions: Memo<u32, Relation>,
    compositions: Memo<(Relation, Relation), Relation>,
    derived: Memo<(derive::Derivation, Relation), Relation>,
}

impl<'a> Relations<'a> {
    pub fn new(meter: &'a Meter<'a>) -> Result<Self, Limit> {
        let budget = meter.budget;
        let mut nodes = SliceTable::new(budget)?;
        nodes.number(&[])?;
        nodes.number(&[Branch { leaf: Leaf::END, label: Label::SKIP, next: Relation::IDENTITY }])?;
        Ok(Relations {
            meter,
            nodes,
            lists: SliceTable::new(budget)?,
            operands: SliceTable::new(budget)?,
            unions: Memo::new(budget),
            compositions: Memo::new(budget),
            derived: Memo::new(budget),
        })
    }

    /// The highest leaf that a relation names.
    #[inline]
    pub fn top(&self, relation: Relation) -> Leaf {
        self.nodes.get(relation.0).first().map_or(Leaf::END, |branch| branch.leaf)
    }

    /// The branch at a position that [`Relations::candidates`] gave.
    #[inline]
    pub fn branch(&self, position: usize) -> Branch {
        self.nodes.items()[position]
    }

    /// The positions of the branches that test for `value`, and of those that test for no one value.
    pub fn candidates(&self, relation: Relation, value: u16) -> impl Iterator<Item = usize> + use<> {
        let (Range { start, end }, branches) = (self.nodes.range(relation.0), self.nodes.get(relation.0));
        let first = |is_before: &dyn Fn(Test) -> bool| {
            start + branches.partition_point(|branch| is_before(branch.label.test))
        };
        let exact = first(&|test| test < Test::Is(value))..first(&|test| test <= Test::Is(value));
        exact.chain(first(&|test| matches!(test, Test::Is(_)))..end)
    }

    #[inline]
    pub fn passes(&self, test: Test, value: u16) -> bool {
        match test {
            Test::Is(wanted) => wanted == value,
            Test::IsNoneOf(list) => self.lists.get(list).binary_search(&value).is_err(),
            Test::Any => true,
        }
    }

    /// The test that a leaf has none of some values, which are sorted.
    pub fn none_of(&mut self, values: &[u16]) -> Result<Test, Limit> {
        self.lists.number(values).map(Test::IsNoneOf)
    }

    /// The relation with one branch. `next` names only lower leaves.
    pub fn single(&mut self, leaf: Leaf, label: Label, next: Relation) -> Result<Relation, Limit> {
        if label == Label::SKIP || next == Relation::NEVER {
            return Ok(next);
        }
        self.meter.charge(1)?;
        self.nodes.number(&[Branch { leaf, label, next }]).map(Relation)
    }

    /// The predicate that a leaf has one of some values.
    pub fn one_of(&mut self, leaf: Leaf, values: impl Iterator<Item = u16>) -> Result<Relation, Limit> {
        let branch =
            |value| Branch { leaf, label: Label::testing(Test::Is(value)), next: Relation::IDENTITY };
        self.node(values.map(branch).collect())
    }

    /// The union of some branches for one leaf.
    fn node(&mut self, mut branches: Vec<Branch>) -> Result<Relation, Limit> {
        self.meter.charge(branches.len() + 2)?;
        branches.retain(|branch| branch.next != Relation::NEVER);
        branches.sort_unstable();
        let mut merged = Vec::with_capacity(branches.len());
        for alike in branches.chunk_by(|left, right| left.label == right.label) {
            merged.push(match *alike {
                [only] => only,
                _ => Branch { next: self.union(alike.iter().map(|branch| branch.next))?, ..alike[0] },
            });
        }
        match merged[..] {
            [Branch { label: Label::SKIP, next, .. }] => Ok(next),
            _ => self.nodes.number(&merged).map(Relation),
        }
    }

    /// A relation's branches for a leaf at or above its top.
    fn branches_for(&self, relation: Relation, leaf: Leaf) -> impl Iterator<Item = Branch> {
        let is_named = self.top(relation) == leaf;
        let own = if is_named { self.nodes.get(relation.0) } else { &[] };
        own.iter().copied().chain((!is_named).then_some(Branch { leaf, label: Label::SKIP, next: relation }))
    }

    pub fn union(&mut self, relations: impl IntoIterator<Item = Relation>) -> Result<Relation, Limit> {
        self.union_of(relations.into_iter().filter(|&relation| relation != Relation::NEVER).collect())
    }

    fn union_of(&mut self, mut operands: Vec<Relation>) -> Result<Relation, Limit> {
        operands.sort_unstable();
        operands.dedup();
        if operands.len() <= 1 {
            return Ok(operands.pop().unwrap_or(Relation::NEVER));
        } else if operands.len() > MOST_OPERANDS {
            operands.sort_by_key(|&operand| self.top(operand));
            let lower = operands.split_off(operands.len() / 2);
            operands = vec![self.union_of(operands)?, self.union_of(lower)?];
            return self.union_of(operands);
        }
        let key = self.operands.number(&operands)?;
        if let Some(&known) = self.unions.get(&key) {
            return Ok(known);
        }
        let leaf = operands.iter().fold(Leaf::END, |leaf, &operand| leaf.min(self.top(operand)));
        let branches = operands.iter().flat_map(|&operand| self.branches_for(operand, leaf)).collect();
        let union = self.node(branches)?;
        self.unions.insert(key, union)?;
        Ok(union)
    }

    /// A step of `first`, and then one of `second`. For predicates, both.
    pub fn compose(&mut self, first: Relation, second: Relation) -> Result<Relation, Limit> {
        match (first, second) {
            (Relation::NEVER, _) | (_, Relation::NEVER) => return Ok(Relation::NEVER),
            (Relation::IDENTITY, other) | (other, Relation::IDENTITY) => return Ok(other),
            _ => {}
        }
        if let Some(&known) = self.compositions.get(&(first, second)) {
            return Ok(known);
        }
        let leaf = self.top(first).min(self.top(second));
        let mut branches = Vec::new();
        for early in Vec::from_iter(self.branches_for(first, leaf)) {
            let later: Vec<Branch> = match (early.label.write, early.label.test) {
                (Some(value), _) | (None, Test::Is(value)) if self.top(second) == leaf => {
                    self.candidates(second, value).map(|position| self.branch(position)).collect()
                }
                _ => self.branches_for(second, leaf).collect(),
            };
            for late in later {
                if let Some(label) = self.sequence(early.label, late.label)? {
                    branches.push(Branch { leaf, label, next: self.compose(early.next, late.next)? });
                }
            }
        }
        let composition = self.node(branches)?;
        self.compositions.insert((first, second), composition)?;
        Ok(composition)
    }

    /// The label that does what two do in turn, unless the second cannot follow the first.
    pub fn sequence(&mut self, early: Label, late: Label) -> Result<Option<Label>, Limit> {
        let test = match (early.write, early.test, late.test) {
            (Some(value), test, later) => self.passes(later, value).then_some(test),
            (None, Test::Any, test) | (None, test, Test::Any) => Some(test),
            (None, Test::Is(value), other) | (None, other, Test::Is(value)) => {
                self.passes(other, value).then_some(Test::Is(value))
            }
            (None, Test::IsNoneOf(some), Test::IsNoneOf(more)) => {
                let mut values = [self.lists.get(some), self.lists.get(more)].concat();
                values.sort_unstable();
                values.dedup();
                Some(self.none_of(&values)?)
            }
        };
        Ok(test.map(|test| Label::new(test, late.write.or(early.write))))
    }
}
