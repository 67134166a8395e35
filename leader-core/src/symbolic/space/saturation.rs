//! Images of sets, and their closures by saturation.
//!
//! Saturation (Ciardo, Lüttgen and Siminiceanu, 2001) closes each node under the steps that change
//! nothing above it, children first. A step that only reads a level, or writes the value that is
//! there, is handed down to that value's child (Molnár and Majzik, 2019), so a guard that looks at
//! the whole state does not keep a step from being local.
//!
//! A closure can be confined to a set, as in Zhao and Ciardo (2009). Going backwards always is, so
//! that only forward moves need to be known. A saturation can pause: it then gives the states that
//! it has, from which another can go on.

use std::collections::VecDeque;
use std::mem::{replace, take};

use super::cache::Key;
use super::encoding::Move;
use super::forest::{Edge, Node};
use super::{Set, Space};
use crate::Limit;
use crate::symbolic::relation::Relation;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::symbolic) enum Direction {
    Forward,
    Backward,
}

/// What stays the same through one image or saturation.
struct Pass {
    direction: Direction,
    /// It pauses once the forest is larger, or the meter is past this work.
    room: usize,
    until: u64,
}

/// A node, and some steps that it is known to be closed under.
#[derive(Clone, Copy)]
struct Source {
    node: Node,
    closed_under: Relation,
}

/// What a node that is to be made must stay within, and be closed under.
#[derive(Clone, Copy)]
struct Goal {
    level: usize,
    within: Node,
    steps: Relation,
}

/// A node that is being made.
#[derive(Default)]
pub(super) struct Draft {
    /// For each value, its child and whether it is in the queue.
    slots: Vec<(Node, bool)>,
    edges: Vec<Edge>,
    /// The values whose children have grown since their steps were taken.
    queue: VecDeque<u32>,
    /// For going backwards: each move that the confining set allows, and the value that it starts from.
    arrivals: Vec<(Move, u32)>,
}

impl Source {
    fn plain(node: Node) -> Source {
        Source { node, closed_under: Relation::NEVER }
    }
}

impl Space<'_> {
    /// Where one step leads from a set. For a predicate, the members that it holds in.
    pub fn image(&mut self, set: &Set, relation: Relation) -> Result<Set, Limit> {
        self.make(|space| space.step_once(Direction::Forward, set.node(), relation, Node::EVERYTHING))
    }

    /// The states of `within` that are one step from a set.
    pub fn step(
        &mut self,
        direction: Direction,
        set: &Set,
        relation: Relation,
        within: &Set,
    ) -> Result<Set, Limit> {
        self.make(|space| space.step_once(direction, set.node(), relation, within.node()))
    }

    fn step_once(
        &mut self,
        direction: Direction,
        set: Node,
        relation: Relation,
        within: Node,
    ) -> Result<Node, Limit> {
        let pass = Pass { direction, room: usize::MAX, until: u64::MAX };
        self.fire(&pass, Source::plain(set), relation, Goal { level: 0, within, steps: Relation::NEVER })
    }

    /// The states that a part of `within` leads to, or is reached from, by steps that stay in it.
    pub fn closure(
        &mut self,
        direction: Direction,
        set: &Set,
        steps: Relation,
        within: &Set,
    ) -> Result<Set, Limit> {
        Ok(self.saturate_until(direction, set, steps, Some(within), u64::MAX)?.0)
    }

    /// The states that a set leads to, and whether those are all: it pauses when the meter passes `until`.
    pub fn reach(&mut self, set: &Set, steps: Relation, until: u64) -> Result<(Set, bool), Limit> {
        self.saturate_until(Direction::Forward, set, steps, None, until)
    }

    fn saturate_until(
        &mut self,
        direction: Direction,
        set: &Set,
        steps: Relation,
        within: Option<&Set>,
        until: u64,
    ) -> Result<(Set, bool), Limit> {
        let (mut set, steps) = (set.clone(), self.relations.writing(steps)?);
        loop {
            let (mut is_paused, room) = (false, self.room);
            let larger = self.make(|space| {
                let pass = Pass { direction, room: space.room, until };
                let goal = Goal { level: 0, within: within.map_or(Node::EVERYTHING, Set::node), steps };
                let node = space.saturate(&pass, Source::plain(set.node()), goal)?;
                is_paused = space.is_paused(&pass);
                Ok(node)
            })?;
            if !is_paused || self.meter.work() > until {
                return Ok((larger, !is_paused));
            } else if larger == set && self.room < room {
                return Err(Limit::Memory);
            }
            set = larger;
            self.collect_garbage()?;
            // Each pause loses the cache, so they must grow rarer.
            self.room = (2 * self.room).max(4 * self.forest.size());
        }
    }

    #[inline]
    fn is_paused(&self, pass: &Pass) -> bool {
        self.forest.size() > pass.room || self.meter.work() > pass.until
    }

    /// The closure of a node that lies within the goal's bounds.
    fn saturate(&mut self, pass: &Pass, source: Source, goal: Goal) -> Result<Node, Limit> {
        let Source { node, closed_under } = source;
        if node == Node::EMPTY
            || node == goal.within
            || goal.steps == Relation::NEVER
            || goal.steps == closed_under
        {
            return Ok(node);
        }
        let key = key(pass, node, Relation::IDENTITY, goal);
        if let Some(known) = self.forest.cache.get(key) {
            return Ok(Node(known));
        } else if self.is_paused(pass) {
            return Ok(node);
        }
        let mut draft = take(&mut self.drafts[goal.level]);
        for position in self.forest.nodes.range(node.0) {
            let edge = self.forest.nodes.items()[position];
            let (below, goal) =
                (self.source_below(source, goal.level, edge)?, self.goal_below(goal, edge.value)?);
            let child = self.saturate(pass, below, goal)?;
            self.add(&mut draft, edge.value, child)?;
        }
        self.finish(pass, draft, goal, key)
    }

    /// The closure of a node's image.
    fn fire(&mut self, pass: &Pass, source: Source, relation: Relation, goal: Goal) -> Result<Node, Limit> {
        let Goal { level, within, .. } = goal;
        if source.node == Node::EMPTY || within == Node::EMPTY || relation == Relation::NEVER {
            return Ok(Node::EMPTY);
        } else if relation == Relation::IDENTITY {
            let node = self.forest.intersection(source.node, within)?;
            return self.saturate(pass, Source { node, ..source }, goal);
        }
        let key = key(pass, source.node, relation, goal);
        if let Some(known) = self.forest.cache.get(key) {
            return Ok(Node(known));
        } else if self.is_paused(pass) {
            return Ok(Node::EMPTY);
        }
        let mut draft = take(&mut self.drafts[level]);
        let is_skipped = self.encoding.is_below(self.relations.top(relation), level);
        if is_skipped || pass.direction == Direction::Forward {
            for position in self.forest.nodes.range(source.node.0) {
                let edge = self.forest.nodes.items()[position];
                let below = self.source_below(source, level, edge)?;
                if is_skipped {
                    self.arrive(pass, &mut draft, below, Move { value: edge.value, next: relation }, goal)?;
                    continue;
                }
                for at in self.encoding.moves_from(&mut self.relations, relation, level, edge.value)? {
                    self.arrive(pass, &mut draft, below, self.encoding.moves[at], goal)?;
                }
            }
        } else {
            for position in self.forest.nodes.range(within.0) {
                let from = self.forest.nodes.items()[position].value;
                for at in self.encoding.moves_from(&mut self.relations, relation, level, from)? {
                    let Move { value, next } = self.encoding.moves[at];
                    let below = Source::plain(self.forest.child(source.node, value));
                    self.arrive(pass, &mut draft, below, Move { value: from, next }, goal)?;
                }
            }
        }
        self.finish(pass, draft, goal, key)
    }

    #[inline(always)]
    fn source_below(&mut self, source: Source, level: usize, edge: Edge) -> Result<Source, Limit> {
        let closed_under =
            self.encoding.staying(&mut self.relations, source.closed_under, level, edge.value)?;
        Ok(Source { node: edge.child, closed_under })
    }

    #[inline(always)]
    fn goal_below(&mut self, Goal { level, within, steps }: Goal, value: u32) -> Result<Goal, Limit> {
        let steps = self.encoding.staying(&mut self.relations, steps, level, value)?;
        Ok(Goal { level: level + 1, within: self.forest.child(within, value), steps })
    }

    /// Adds to a draft what the rest of a move makes of the node below.
    #[inline(always)]
    fn arrive(
        &mut self,
        pass: &Pass,
        draft: &mut Draft,
        below: Source,
        by: Move,
        goal: Goal,
    ) -> Result<(), Limit> {
        self.meter.charge(1)?;
        if below.node == Node::EMPTY {
            return Ok(());
        }
        let goal = self.goal_below(goal, by.value)?;
        let child = self.fire(pass, below, by.next, goal)?;
        self.add(draft, by.value, child)
    }

    #[inline(always)]
    fn add(&mut self, draft: &mut Draft, value: u32, child: Node) -> Result<(), Limit> {
        if child == Node::EMPTY {
            return Ok(());
        } else if draft.slots.len() <= value as usize {
            draft.slots.resize(value as usize + 1, Default::default());
        }
        let (held, is_queued) = &mut draft.slots[value as usize];
        if *held == Node::EMPTY {
            draft.edges.push(Edge { value, child });
        }
        let union = self.forest.union(*held, child)?;
        if replace(held, union) != union && !replace(is_queued, true) {
            draft.queue.push_back(value);
        }
        Ok(())
    }

    /// Closes a draft under the steps that change its level, and makes it a node.
    fn finish(&mut self, pass: &Pass, mut draft: Draft, goal: Goal, key: Key) -> Result<Node, Limit> {
        if draft.edges.is_empty() || self.encoding.is_below(self.relations.top(goal.steps), goal.level) {
            draft.queue.clear();
        } else if pass.direction == Direction::Forward {
            self.close_forward(pass, &mut draft, goal)?;
        } else {
            self.close_backward(pass, &mut draft, goal)?;
        }
        for edge in &mut draft.edges {
            edge.child = take(&mut draft.slots[edge.value as usize]).0;
        }
        draft.edges.sort_unstable_by_key(|edge| edge.value);
        self.meter.charge(2 + draft.edges.len() / 2)?;
        let node = self.forest.node(&draft.edges)?;
        draft.edges.clear();
        self.drafts[goal.level] = draft;
        if !self.is_paused(pass) {
            self.forest.cache.insert(key, node.0);
        }
        Ok(node)
    }

    fn close_forward(&mut self, pass: &Pass, draft: &mut Draft, goal: Goal) -> Result<(), Limit> {
        // A node that is closed only within some bounds may have steps to take within others.
        let closed_under = if goal.within == Node::EVERYTHING { goal.steps } else { Relation::NEVER };
        while let Some(edge) = draft.pop() {
            let below = self.source_below(Source { node: Node::EMPTY, closed_under }, goal.level, edge)?;
            for at in self.encoding.moves_from(&mut self.relations, goal.steps, goal.level, edge.value)? {
                if self.encoding.moves[at].value != edge.value {
                    self.arrive(pass, draft, below, self.encoding.moves[at], goal)?;
                }
            }
        }
        Ok(())
    }

    fn close_backward(&mut self, pass: &Pass, draft: &mut Draft, goal: Goal) -> Result<(), Limit> {
        draft.arrivals.clear();
        for position in self.forest.nodes.range(goal.within.0) {
            let from = self.forest.nodes.items()[position].value;
            let moves = self.encoding.moves_from(&mut self.relations, goal.steps, goal.level, from)?;
            draft.arrivals.extend(
                self.encoding.moves[moves].iter().filter(|by| by.value != from).map(|&by| (by, from)),
            );
        }
        self.meter.charge(draft.arrivals.len())?;
        draft.arrivals.sort_unstable_by_key(|&(by, from)| (by.value, from));
        while let Some(Edge { value, child }) = draft.pop() {
            let mut at = draft.arrivals.partition_point(|(by, _)| by.value < value);
            while let Some(&(by, from)) = draft.arrivals.get(at).filter(|(by, _)| by.value == value) {
                self.arrive(pass, draft, Source::plain(child), Move { value: from, ..by }, goal)?;
                at += 1;
            }
        }
        Ok(())
    }
}

impl Draft {
    /// The next value whose steps are to be taken, with its child.
    fn pop(&mut self) -> Option<Edge> {
        let value = self.queue.pop_front()?;
        let (child, is_queued) = &mut self.slots[value as usize];
        *is_queued = false;
        Some(Edge { value, child: *child })
    }
}

/// No operation on two sets has such a key, as the relation is not `NEVER`.
fn key(pass: &Pass, node: Node, relation: Relation, goal: Goal) -> Key {
    [node.0, goal.within.0, relation.0, goal.steps.0 << 1 | pass.direction as u32]
}
