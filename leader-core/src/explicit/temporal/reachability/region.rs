//! The states whose steps are looked at in full, and the goals that each is known to reach.

use super::Goal;
use super::forest::Forest;
use super::inspector::{Finding, Inspector, MOST_AT_ONCE};
use super::worklist::{Task, Worklist};
use crate::Limit;
use crate::budget::{Budget, StopCheck};
use crate::containers::{Bits, Buffer};
use crate::explicit::Explored;
use crate::graph::Node;
use crate::kernel::{LANES, Tasks};

const NONE: u32 = u32::MAX;
/// One state in so many is enough to find a root that has many.
const SAMPLE_STEP: usize = 16;

/// Its members are numbered from 0, the roots first. A member is *done* once it is known to reach
/// every goal that holds anywhere. One that is not done is waiting, or hears of each goal that any
/// of its successors comes to reach. So when none is waiting, what is known of the members is exact.
pub(super) struct Region<'a> {
    pub budget: &'a Budget,
    members: Bits,
    /// For each node, its number if it is a member, and else that of its root.
    numbers: Buffer<u32>,
    /// For each member, the set of goals that it is known to reach.
    reached: Buffer<u64>,
    /// The set of goals that hold in some state, and whether that is all of them.
    possible: Vec<u64>,
    all_are_possible: bool,
    /// Every state can be reached from the start state, if there is only one.
    sole_start: Option<Node>,
    /// For each member, the position in `listeners` of its list.
    first_listener: Buffer<u32>,
    /// Lists of members that can reach some member: each entry is one of them, and the next position.
    listeners: Buffer<(u32, u32)>,
    /// The members that have gained goals, and have yet to tell their listeners.
    gainers: Buffer<u32>,
    /// The roots that are waiting. They come first, since all other states depend on them. The one with the most
    /// states comes last, so that the depth-first search begins there.
    roots: Buffer<Node>,
    /// The other members that are waiting.
    waiting: Worklist,
    expanded: usize,
    stop_check: StopCheck<'a>,
}

impl<'a> Region<'a> {
    /// A region of the roots, all waiting.
    pub fn new(explored: &Explored<'a>, goals: &[Goal], ever_true: &[bool]) -> Result<Self, Limit> {
        let (budget, Forest { mut roots, root_of }) = (explored.context.budget, Forest::new(explored)?);
        let mut sizes = Buffer::filled(0u32, roots.len(), budget)?;
        root_of.iter().step_by(SAMPLE_STEP).for_each(|&root| sizes[root as usize] += 1);
        if let Some(largest) = (0..roots.len()).max_by_key(|&root| sizes[root]) {
            roots.swap(0, largest);
        }
        let word =
            |goals: &[Goal]| goals.iter().rev().fold(0, |set, goal| set << 1 | u64::from(ever_true[goal.to]));
        let possible = Vec::from_iter(goals.chunks(64).map(word));
        let mut members = Bits::empty(explored.len(), budget)?;
        roots.iter().for_each(|&root| _ = members.insert(root));
        Ok(Region {
            budget,
            members,
            numbers: root_of,
            reached: Buffer::filled(0, roots.len() * possible.len(), budget)?,
            possible,
            all_are_possible: goals.iter().all(|goal| ever_true[goal.to]),
            sole_start: (explored.starts().len() == 1).then_some(0),
            first_listener: Buffer::filled(NONE, roots.len(), budget)?,
            listeners: Buffer::default(),
            gainers: Buffer::default(),
            roots,
            waiting: Worklist::new(explored.len(), budget)?,
            expanded: 0,
            stop_check: StopCheck::new(budget),
        })
    }

    /// The set of goals that a node is known to reach.
    #[inline]
    pub fn reached_from(&self, node: Node) -> &[u64] {
        &self.reached[self.words_of(self.numbers[node as usize])]
    }

    /// Whether a node is known to reach every goal.
    pub fn is_sure_of_everything(&self, node: Node) -> bool {
        self.all_are_possible && self.is_done(node)
    }

    /// Whether every node is.
    pub fn reaches_everything(&self) -> bool {
        self.all_are_possible
            && self.reached.chunks(self.possible.len()).all(|reached| *reached == self.possible)
    }

    #[inline]
    fn is_done(&self, node: Node) -> bool {
        self.reached_from(node).iter().eq(&self.possible)
    }

    #[inline]
    fn words_of(&self, member: u32) -> std::ops::Range<usize> {
        member as usize * self.possible.len()..(member as usize + 1) * self.possible.len()
    }

    /// Makes a node a member if it is not, and gives its number.
    pub fn admit(&mut self, task: Task) -> Result<u32, Limit> {
        let node = task.node;
        if self.members.insert(node) {
            let member = self.first_listener.len() as u32;
            let root = std::mem::replace(&mut self.numbers[node as usize], member);
            let known = self.words_of(root);
            self.first_listener.push(NONE, self.budget)?;
            self.reached.spare(known.len(), self.budget)?.extend_from_within(known);
            self.listen(member, root)?;
            self.waiting.push(task, self.budget)?;
        }
        Ok(self.numbers[node as usize])
    }

    fn listen(&mut self, listener: u32, to: u32) -> Result<(), Limit> {
        let position = u32::try_from(self.listeners.len() + 1).map_err(|_| Limit::Capacity)? - 1;
        let next = std::mem::replace(&mut self.first_listener[to as usize], position);
        self.listeners.push((listener, next), self.budget)
    }

    /// Expands members until none is waiting.
    pub fn settle(&mut self, inspector: &mut Inspector) -> Result<(), Limit> {
        let (mut tasks, mut gained) = (Vec::new(), Vec::new());
        loop {
            // A round is small beside the work so far, as its first states may settle all the rest.
            let round = (self.expanded / 16).clamp(LANES, MOST_AT_ONCE);
            tasks.clear();
            while tasks.len() < round
                && let Some(task) = self.next_task()
            {
                self.stop_check.tick()?;
                tasks.extend(Some(task).filter(|task| !self.is_done(task.node)));
            }
            let nodes = Vec::from_iter(tasks.iter().map(|task| task.node));
            if nodes.is_empty() {
                return Ok(());
            }
            self.expanded += nodes.len();
            inspector.inspect(&nodes, Tasks::INSPECT | Tasks::FIRE, |goal| Some(goal.to))?;
            for (finding, task) in inspector.findings().zip(&tasks) {
                self.learn(&finding, task.root, &mut gained)?;
            }
        }
    }

    fn next_task(&mut self) -> Option<Task> {
        let Region { roots, waiting, reached, numbers, possible, .. } = self;
        let is_done =
            |node: Node| reached[numbers[node as usize] as usize * possible.len()..].starts_with(possible);
        roots.pop().map(|node| Task { node, root: Some(node) }).or_else(|| waiting.pop(is_done))
    }

    fn learn(&mut self, finding: &Finding, root: Option<Node>, gained: &mut Vec<u64>) -> Result<(), Limit> {
        let is_sole_start = self.sole_start == Some(finding.node);
        if is_sole_start { &self.possible[..] } else { finding.goals }.clone_into(gained);
        for successor in finding.successors() {
            gained.iter_mut().zip(self.reached_from(successor)).for_each(|(gained, more)| *gained |= more);
        }
        let member = self.numbers[finding.node as usize];
        self.gain(member, gained)?;
        if !self.is_done(finding.node) {
            for successor in finding.successors() {
                self.stop_check.tick()?;
                let successor = self.admit(Task { node: successor, root })?;
                self.listen(member, successor)?;
            }
        }
        while let Some(gainer) = self.gainers.pop() {
            self.reached[self.words_of(gainer)].clone_into(gained);
            let mut position = self.first_listener[gainer as usize];
            while let Some(&(listener, next)) = self.listeners.get(position as usize) {
                self.stop_check.tick()?;
                self.gain(listener, gained)?;
                position = next;
            }
        }
        Ok(())
    }

    #[inline]
    fn gain(&mut self, member: u32, goals: &[u64]) -> Result<(), Limit> {
        let (words, mut new) = (self.words_of(member), 0);
        for (reached, more) in self.reached[words].iter_mut().zip(goals) {
            new |= more & !*reached;
            *reached |= more;
        }
        if new == 0 { Ok(()) } else { self.gainers.push(member, self.budget) }
    }
}
