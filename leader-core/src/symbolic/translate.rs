//! Turns branching programs into relations, from their ends back to their roots.

use hashbrown::HashMap;

use super::learn::{Ending, Learner, Piece, Target};
use super::relation::{Label, Leaf, Relation, Test};
use super::space::Space;
use crate::Limit;

/// Which runs of a program are wanted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Query {
    /// The steps to states that no assumption drops.
    Steps,
    /// Those of them that choose the items with this number.
    StepsWith(u32),
    /// The steps to any state.
    Firings,
    /// The predicate that an instance is enabled.
    Enabled,
    /// The predicate that a run ends in this way.
    Ends(Ending),
    /// The predicate that the run is not known.
    Unknown,
}

impl Query {
    fn wants(self, ending: Ending, items: u32) -> bool {
        match self {
            Query::Steps => ending == Ending::Done,
            Query::StepsWith(wanted) => ending == Ending::Done && items == wanted,
            Query::Firings | Query::Enabled => matches!(ending, Ending::Done | Ending::Refuted),
            Query::Ends(wanted) => ending == wanted,
            Query::Unknown => false,
        }
    }
}

/// One query of one program.
pub(super) struct Translation<'t, 'a> {
    pub space: &'t mut Space<'a>,
    pub learner: &'t Learner<'a>,
    pub query: Query,
    /// Whether the result is for states whose runs are all known. It may then do anything on the
    /// others, so a test on which every known value agrees is left out.
    pub is_complete: bool,
}

pub(super) enum TranslationError {
    /// The work for this program is far beyond its size, and it can be learned again without merges.
    TooLarge(usize),
    Limit(Limit),
}

impl From<Limit> for TranslationError {
    fn from(limit: Limit) -> Self {
        TranslationError::Limit(limit)
    }
}

impl From<TranslationError> for Limit {
    fn from(error: TranslationError) -> Self {
        match error {
            TranslationError::TooLarge(_) => Limit::Capacity,
            TranslationError::Limit(limit) => limit,
        }
    }
}

/// The work that any translation may take, and what each node of the program adds to that.
const FREE_WORK: u64 = 1 << 18;
const WORK_PER_NODE: u64 = 1 << 9;

/// What a stretch of code with no choice in it does to each leaf, in the order of the leaves.
type Stretch = Vec<(Leaf, Label)>;

impl Translation<'_, '_> {
    pub fn run(mut self, program: usize) -> Result<Relation, TranslationError> {
        let (meter, may_give_up) = (self.space.meter, self.learner.may_unmerge(program));
        meter.ceiling.set(if may_give_up { meter.work() + FREE_WORK } else { u64::MAX });
        let relation = self.translate(program);
        meter.ceiling.set(u64::MAX);
        relation.map_err(|limit| match limit {
            Limit::Capacity if may_give_up => TranslationError::TooLarge(program),
            limit => limit.into(),
        })
    }

    fn translate(&mut self, program: usize) -> Result<Relation, Limit> {
        let (programs, mut done) = (&self.learner.programs, HashMap::new());
        // A loop in the model makes a program as deep as it likes, so this does not recurse.
        let mut stack = vec![programs.roots[program]];
        while let Some(&target) = stack.last() {
            let (Target::Node(node), None) = (target, self.result(target, &done)) else {
                stack.pop();
                continue;
            };
            let (end, waiting) =
                (self.stretch(node).last().map(|last| programs.nodes[last as usize].first.1), stack.len());
            let is_open = |next: &Target| self.result(*next, &done).is_none();
            match end {
                Some(end) => stack.extend(Some(end).filter(is_open)),
                None => stack.extend(programs.edges(node).map(|(_, next)| next).filter(is_open)),
            }
            if stack.len() == waiting {
                let result = |next| self.result(next, &done).unwrap_or(Relation::NEVER);
                let relation = match end.map(result) {
                    Some(rest) => self.straight(node, rest)?,
                    None => {
                        let mut edges =
                            Vec::from_iter(programs.edges(node).map(|(value, next)| (value, result(next))));
                        let word = programs.nodes[node as usize].word as usize;
                        let mut leaves = self.leaves(node);
                        leaves.sort_unstable_by_key(|&(leaf, _)| leaf);
                        self.choice(word, &leaves, &mut edges)?
                    }
                };
                done.insert(node, relation);
                self.space.meter.ceiling.update(|ceiling| ceiling.saturating_add(WORK_PER_NODE));
            }
        }
        Ok(self.result(programs.roots[program], &done).unwrap_or(Relation::NEVER))
    }

    fn result(&self, target: Target, done: &HashMap<u32, Relation>) -> Option<Relation> {
        let truth = |holds| Some(if holds { Relation::IDENTITY } else { Relation::NEVER });
        match target {
            Target::Node(node) => done.get(&node).copied(),
            Target::End(ending, items) => truth(self.query.wants(ending, items)),
            Target::Unknown => truth(self.query == Query::Unknown),
        }
    }

    /// The leaves of an access that can have more than one value.
    fn leaves(&self, node: u32) -> Vec<(Leaf, Piece)> {
        let node = self.learner.programs.nodes[node as usize];
        let leaf = |piece: Piece| (self.space.encoding.leaf(node.word * 64 + piece.shift, piece.bits), piece);
        self.learner.leaves.varying(node.word as usize, node.mask).map(leaf).collect()
    }

    /// The nodes from one on that offer no choice, as far as nothing else leads to them.
    fn stretch(&self, first: u32) -> impl Iterator<Item = u32> {
        let nodes = &self.learner.programs.nodes;
        let following = std::iter::successors(Some(first), move |&node| match nodes[node as usize].first.1 {
            Target::Node(next) if !nodes[next as usize].is_shared => Some(next),
            _ => None,
        });
        following.take_while(move |&node| {
            let node = nodes[node as usize];
            let is_constant = || self.learner.leaves.varying(node.word as usize, node.mask).next().is_none();
            node.is_write || node.has_one_edge() && (self.query != Query::Unknown || is_constant())
        })
    }

    /// The relation of the stretch that begins at a node, followed by `rest`.
    fn straight(&mut self, first: u32, rest: Relation) -> Result<Relation, Limit> {
        if rest == Relation::NEVER {
            return Ok(rest);
        }
        let mut stretch = Stretch::new();
        for number in Vec::from_iter(self.stretch(first)) {
            self.space.meter.charge(2)?;
            let node = self.learner.programs.nodes[number as usize];
            if self.is_complete && !node.is_write {
                continue;
            }
            for (leaf, piece) in self.leaves(number) {
                let value = piece.of(node.first.0);
                let label = if node.is_write {
                    Label::new(Test::Any, Some(value))
                } else {
                    Label::testing(Test::Is(value))
                };
                match stretch.binary_search_by_key(&leaf, |entry| entry.0) {
                    Err(at) => stretch.insert(at, (leaf, label)),
                    Ok(at) => match self.space.relations.sequence(stretch[at].1, label)? {
                        Some(label) => stretch[at].1 = label,
                        None => return Ok(Relation::NEVER),
                    },
                }
            }
        }
        let relation = self.precede(&stretch, rest)?;
        match self.query {
            Query::Steps | Query::StepsWith(_) | Query::Firings => Ok(relation),
            _ => self.space.relations.domain(relation),
        }
    }

    fn precede(&mut self, stretch: &[(Leaf, Label)], rest: Relation) -> Result<Relation, Limit> {
        let relations = &mut self.space.relations;
        let first = stretch
            .iter()
            .try_rfold(Relation::IDENTITY, |next, &(leaf, label)| relations.single(leaf, label, next))?;
        relations.compose(first, rest)
    }

    /// The relation of a read of some leaves of a word, given that of each value that it has seen.
    fn choice(
        &mut self,
        word: usize,
        leaves: &[(Leaf, Piece)],
        edges: &mut [(u64, Relation)],
    ) -> Result<Relation, Limit> {
        self.space.meter.charge(2 + edges.len())?;
        let Some((&(leaf, piece), others)) = leaves.split_first() else { return Ok(edges[0].1) };
        if let [(value, rest)] = *edges
            && self.query != Query::Unknown
        {
            let test = |&(leaf, piece): &(Leaf, Piece)| (leaf, Label::testing(Test::Is(piece.of(value))));
            return if self.is_complete {
                Ok(rest)
            } else {
                self.precede(&Vec::from_iter(leaves.iter().map(test)), rest)
            };
        }
        edges.sort_unstable_by_key(|&(value, _)| piece.of(value));
        let mut cases = Vec::new();
        for alike in edges.chunk_by_mut(|left, right| piece.of(left.0) == piece.of(right.0)) {
            cases.push((self.choice(word, others, alike)?, piece.of(alike[0].0)));
        }
        let (relations, mut parts) = (&mut self.space.relations, Vec::new());
        let mut is_total = self.is_complete || cases.len() == self.learner.leaves.values(word, piece).len();
        if self.query == Query::Unknown && !is_total {
            let test = relations.none_of(&Vec::from_iter(cases.iter().map(|&(_, value)| value)))?;
            parts.push(relations.single(leaf, Label::testing(test), Relation::IDENTITY)?);
            is_total = true;
        }
        cases.sort_unstable();
        for alike in
            cases.chunk_by(|left, right| left.0 == right.0).filter(|alike| alike[0].0 != Relation::NEVER)
        {
            let test = match is_total && alike.len() == cases.len() {
                true => Relation::IDENTITY,
                false => relations.one_of(leaf, alike.iter().map(|&(_, value)| value))?,
            };
            parts.push(relations.compose(test, alike[0].0)?);
        }
        relations.union(parts)
    }
}
