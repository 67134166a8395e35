//! Solves one block of equations in time linear in the graph.
//!
//! Every term starts with its fixpoint's first guess at every node, and a count of the operands
//! that must turn before it does (Cleaveland and Steffen, "A linear-time model-checking algorithm
//! for the alternation-free modal mu-calculus", 1993).

use super::Solution;
use crate::Limit;
use crate::budget::StopCheck;
use crate::containers::{Bits, Buffer};
use crate::graph::Node;
use crate::temporal::equations::{Kind, selects};
use crate::temporal::normal::Atom;

/// The nodes where each term of a block is true, given those of all earlier blocks.
pub(super) fn solve(solution: &Solution, block: &[usize]) -> Result<Vec<Bits>, Limit> {
    let (structure, terms) = (solution.structure, &solution.terms.terms);
    let turned = !terms[block[0]].greatest;
    let waiting =
        block.iter().map(|&term| initial_counts(solution, term, turned)).collect::<Result<_, _>>()?;
    let mut block = Block { solution, members: block, waiting, turned: Buffer::default() };
    block.propagate()?;
    let truth = |waiting: &Buffer<u32>| {
        Bits::from_fn(waiting.len(), structure.budget, |node| (waiting[node as usize] == 0) == turned)
    };
    block.waiting.iter().map(truth).collect()
}

/// For each node, how many more operands must take the value `turned` before the term does.
fn initial_counts(solution: &Solution, id: usize, turned: bool) -> Result<Buffer<u32>, Limit> {
    let (structure, term) = (solution.structure, &solution.terms.terms[id]);
    let graph = structure.graph;
    let has_turned =
        |operand: usize, node| solution.truths[operand].as_ref().is_some_and(|set| set.has(node) == turned);
    fn count(one_decides: bool, mut operands: impl Iterator<Item = bool>) -> u32 {
        match one_decides {
            true => u32::from(!operands.any(|has_turned| has_turned)),
            false => operands.filter(|has_turned| !has_turned).count() as u32,
        }
    }

    let mut counts = Buffer::filled(0, graph.len(), structure.budget)?;
    let mut stop_check = StopCheck::new(structure.budget);
    for (node, waiting) in graph.nodes().zip(counts.iter_mut()) {
        stop_check.tick()?;
        *waiting = match &term.kind {
            &Kind::Atom(atom) => u32::from(structure.truth(Atom::plain(atom), 0).has(node) != turned),
            Kind::Junction => count(
                term.one_decides(turned),
                term.operands.iter().map(|&operand| has_turned(operand, node)),
            ),
            Kind::Modality(rules) => {
                let steps = graph.steps.from(node).filter(|&step| selects(rules, graph.rule_of(step)));
                count(term.one_decides(turned), steps.map(|step| has_turned(term.operands[0], step.target)))
            }
        };
    }
    Ok(counts)
}

/// Its terms are known by their positions in `members`.
struct Block<'a> {
    solution: &'a Solution<'a>,
    members: &'a [usize],
    waiting: Vec<Buffer<u32>>,
    /// The terms and nodes that have turned, and whose users do not know yet.
    turned: Buffer<(u32, Node)>,
}

impl Block<'_> {
    fn propagate(&mut self) -> Result<(), Limit> {
        let (structure, terms) = (self.solution.structure, &self.solution.terms.terms);
        let users = self.users();
        for member in (0..self.members.len()).filter(|&member| !users[member].is_empty()) {
            for node in structure.graph.nodes().filter(|&node| self.waiting[member][node as usize] == 0) {
                self.turned.push((member as u32, node), structure.budget)?;
            }
        }
        let mut stop_check = StopCheck::new(structure.budget);
        while let Some((member, node)) = self.turned.pop() {
            stop_check.tick()?;
            for &user in &users[member as usize] {
                let Kind::Modality(rules) = &terms[self.members[user]].kind else {
                    self.count_down(user, node)?;
                    continue;
                };
                for &step in structure.reversed()?.from(node) {
                    if selects(rules, structure.graph.rule_of(step)) {
                        self.count_down(user, step.target)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// For each member, the members that have it as an operand, once for each time.
    fn users(&self) -> Vec<Vec<usize>> {
        let positions: hashbrown::HashMap<usize, usize> = self.members.iter().copied().zip(0..).collect();
        let mut users = vec![Vec::new(); self.members.len()];
        for (user, &term) in self.members.iter().enumerate() {
            for &member in
                self.solution.terms.terms[term].operands.iter().filter_map(|operand| positions.get(operand))
            {
                users[member].push(user);
            }
        }
        users
    }

    #[inline]
    fn count_down(&mut self, member: usize, node: Node) -> Result<(), Limit> {
        let waiting = &mut self.waiting[member][node as usize];
        let turns = *waiting == 1;
        *waiting = waiting.saturating_sub(1);
        if turns { self.turned.push((member as u32, node), self.solution.structure.budget) } else { Ok(()) }
    }
}
