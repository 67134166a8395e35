//! What is known of each instance's code, as a branching program over the state.
//!
//! A node is one access. A read has an edge for each value that it has seen, and a write has one.
//! The code is deterministic, so the runs of an instance form a tree. Where the kernel logs a merge,
//! what follows depends only on the way to the merge's start and on its live values, so those runs
//! share their future. That keeps independent parts of a rule from multiplying.

use std::num::NonZero;

use super::leaves::Leaves;
use crate::Limit;
use crate::budget::Budget;
use crate::containers::Buffer;
use crate::kernel::{Access, Event};
use crate::runner::IMPURE;
use crate::symbolic::tables::{Memo, SliceTable};

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::symbolic) enum Ending {
    /// A step was taken, or a condition was true.
    Done,
    Disabled,
    /// A step led to a state that an assumption drops, or a condition was false.
    Refuted,
    Fault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::symbolic) enum Target {
    Unknown,
    Node(u32),
    /// With the number of the items that the run chose.
    End(Ending, u32),
}

#[derive(Clone, Copy)]
pub(in crate::symbolic) struct Node {
    pub is_write: bool,
    /// Whether several edges lead to it.
    pub is_shared: bool,
    pub word: u32,
    pub mask: u64,
    /// Most nodes have only this edge.
    pub first: (u64, Target),
    /// The latest of its other values, from 1.
    latest: Option<NonZero<u32>>,
}

/// The place where a target is kept.
#[derive(Clone, Copy)]
enum Link {
    Root(usize),
    Edge(u32, u64),
}

pub(in crate::symbolic) struct BranchingPrograms {
    pub roots: Buffer<Target>,
    pub nodes: Buffer<Node>,
    edges: Memo<(u32, u64), Target>,
    /// The values of those edges, each with the one before it at its node.
    values: Buffer<(u64, Option<NonZero<u32>>)>,
    /// For each merge: the node at its start, its place among those that start there, and its live values.
    merges: SliceTable<u64>,
    /// The node that follows each merge.
    merged: Buffer<u32>,
    budget: Budget,
}

impl Node {
    pub fn has_one_edge(&self) -> bool {
        self.latest.is_none()
    }
}

impl BranchingPrograms {
    pub fn new(count: usize, budget: &Budget) -> Result<Self, Limit> {
        Ok(BranchingPrograms {
            roots: Buffer::filled(Target::Unknown, count, budget)?,
            nodes: Buffer::default(),
            edges: Memo::new(budget),
            values: Buffer::default(),
            merges: SliceTable::new(budget)?,
            merged: Buffer::default(),
            budget: budget.clone(),
        })
    }

    #[inline]
    pub fn next(&self, node: u32, value: u64) -> Target {
        match self.nodes[node as usize] {
            Node { first: (first, target), .. } if first == value => target,
            Node { latest: None, .. } => Target::Unknown,
            _ => self.edges.get(&(node, value)).copied().unwrap_or(Target::Unknown),
        }
    }

    pub fn edges(&self, node: u32) -> impl Iterator<Item = (u64, Target)> + '_ {
        let Node { first, latest, .. } = self.nodes[node as usize];
        let entry =
            |number: Option<NonZero<u32>>| number.map(|number| self.values[number.get() as usize - 1]);
        let others = std::iter::successors(entry(latest), move |&(_, before)| entry(before));
        std::iter::once(first).chain(others.map(move |(value, _)| (value, self.next(node, value))))
    }

    /// Adds a run of one program, and tells the leaves what it touches.
    pub fn record<'e>(
        &mut self,
        program: usize,
        events: impl Iterator<Item = Event<'e>>,
        end: Target,
        leaves: &mut Leaves,
    ) -> Result<(), Limit> {
        let (mut link, mut passed, mut merge) = (Link::Root(program), Vec::new(), Vec::new());
        for event in events {
            let access = match event {
                Event::Access(access) => access,
                Event::Merge { start, rank, live } => {
                    merge.clear();
                    merge.extend(
                        [u64::from(passed[start as usize]) << 32 | u64::from(rank)].iter().chain(live),
                    );
                    continue;
                }
            };
            let node = match self.target(link) {
                Target::Node(node) => node,
                known => {
                    assert_eq!(known, Target::Unknown, "{IMPURE}");
                    let node = self.node_after(&merge, access, leaves)?;
                    self.set(link, Target::Node(node))?;
                    node
                }
            };
            let Node { is_write, word, mask, first, .. } = self.nodes[node as usize];
            let value = if is_write { first.0 } else { access.value };
            assert!(access == Access { is_write, word, mask, value }, "{IMPURE}");
            passed.push(node);
            merge.clear();
            link = Link::Edge(node, value);
        }
        match self.target(link) {
            Target::Unknown => self.set(link, end)?,
            known => assert_eq!(known, end, "{IMPURE}"),
        }
        Ok(())
    }

    /// The node that earlier runs came to after a merge, or else a new one.
    fn node_after(&mut self, merge: &[u64], access: Access, leaves: &mut Leaves) -> Result<u32, Limit> {
        let node = u32::try_from(self.nodes.len()).map_err(|_| Limit::Capacity)?;
        if !merge.is_empty() {
            if let Some(&shared) = self.merged.get(self.merges.number(merge)? as usize) {
                self.nodes[shared as usize].is_shared = true;
                return Ok(shared);
            }
            self.merged.push(node, &self.budget)?;
        }
        let Access { is_write, word, mask, value } = access;
        leaves.cut(word as usize, mask);
        if is_write {
            leaves.admit(word as usize, mask, value);
        }
        let first = (value, Target::Unknown);
        self.nodes
            .push(Node { is_write, is_shared: false, word, mask, first, latest: None }, &self.budget)?;
        Ok(node)
    }

    fn target(&self, link: Link) -> Target {
        match link {
            Link::Root(program) => self.roots[program],
            Link::Edge(node, value) => self.next(node, value),
        }
    }

    fn set(&mut self, link: Link, target: Target) -> Result<(), Limit> {
        match link {
            Link::Root(program) => self.roots[program] = target,
            Link::Edge(node, value) if self.nodes[node as usize].first.0 == value => {
                self.nodes[node as usize].first.1 = target;
            }
            Link::Edge(node, value) => {
                self.edges.insert((node, value), target)?;
                self.values.push((value, self.nodes[node as usize].latest), &self.budget)?;
                let count = u32::try_from(self.values.len()).map_err(|_| Limit::Capacity)?;
                self.nodes[node as usize].latest = NonZero::new(count);
            }
        }
        Ok(())
    }
}
