//! Solves the equations of a layered model from its last level to its first, and stores no edge.
//!
//! There a state's values follow from its own atoms and from the next level. All that a parent
//! needs of a state fits in a word, with a bit for each modality: whether the operand's value there
//! decides it, by being true for `DIAM` or false for `BOX`. So a step costs one `AND` and one `OR`
//! however many formulas there are.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hashbrown::HashMap;

use super::StartValues;
use crate::Limit;
use crate::containers::Buffer;
use crate::context::Context;
use crate::explicit::{Expander, Explored};
use crate::graph::Node;
use crate::kernel::{LANES, Tasks};
use crate::pool::Queue;
use crate::temporal::equations::{EquationSystem, Kind, selects};
use crate::temporal::schema::slot;

/// The states that a thread takes at once.
const PIECE: usize = 8 * LANES;
/// The most situations that a thread remembers.
const MAX_KNOWN: usize = 1 << 14;

/// All that a state's values depend on: the modalities that some step decides, and the true atoms.
type Situation = (u64, u64);

/// The equations' values at the start states, unless there are too many modalities or atoms for a
/// word. Every step of `explored` must lead to the next level.
pub(in crate::explicit::temporal) fn sweep(explored: &Explored) -> Result<Option<StartValues>, Limit> {
    let context = explored.context;
    let Some(plan) = Plan::new(context)? else { return Ok(None) };
    let sweeper = |_| Sweeper { expander: explored.expander(), known: HashMap::new(), outcome: Ok(()) };
    let mut sweepers: Vec<Sweeper> = (0..explored.threads()).map(sweeper).collect();
    let mut later = Later::new(explored.len(), Buffer::default());
    for level in explored.levels().skip(1).rev() {
        let mut words = Buffer::with_capacity(level.len(), context.budget)?;
        words.spare(level.len(), context.budget)?.resize_with(level.len(), AtomicU64::default);
        let (queue, threads) =
            (Queue::new(level.clone(), PIECE), level.len().div_ceil(PIECE).min(sweepers.len()));
        context.pool.for_each(&mut sweepers[..threads], |Sweeper { expander, known, outcome }| {
            *outcome = std::iter::from_fn(|| queue.take()).try_for_each(|piece| {
                plan.for_each_situation(expander, piece, &later, |node, situation| {
                    let word = *known.entry(situation).or_insert_with(|| plan.word(situation));
                    words[node as usize - level.start].store(word, Relaxed);
                })?;
                if known.len() > MAX_KNOWN {
                    known.clear();
                }
                Ok(())
            });
        });
        sweepers.iter().try_for_each(|sweeper| sweeper.outcome)?;
        later = Later::new(level.start, words);
    }
    let (starts, mut values) = (explored.starts().len(), StartValues::new(explored.description));
    plan.for_each_situation(&mut sweepers[0].expander, 0..starts, &later, |_, situation| {
        let truths = plan.truths(situation);
        values.add_start(|equation| truths[equation]);
    })?;
    Ok(Some(values))
}

/// The words of the level after the one that is being solved.
struct Later {
    first: usize,
    words: Buffer<AtomicU64>,
    /// One of its states, if all have the same word, as where the formulas hold throughout.
    stand_in: Option<Node>,
}

impl Later {
    fn new(first: usize, words: Buffer<AtomicU64>) -> Later {
        let alike = words.windows(2).all(|pair| pair[0].load(Relaxed) == pair[1].load(Relaxed));
        Later { first, words, stand_in: alike.then_some(first as Node) }
    }
}

/// One thread's working space.
struct Sweeper<'a> {
    expander: Expander<'a>,
    known: HashMap<Situation, u64>,
    outcome: Result<(), Limit>,
}

/// The terms, with their bits.
struct Plan {
    terms: EquationSystem,
    /// The modalities' terms, by bit.
    modalities: Vec<usize>,
    /// The atoms' terms and truth slots, by bit.
    atoms: Vec<(usize, usize)>,
    /// For each rule, the modalities that ask about its steps.
    asking: Vec<u64>,
}

impl Plan {
    fn new(context: &Context) -> Result<Option<Plan>, Limit> {
        let description = &context.system.description;
        let terms = EquationSystem::new(&description.equations, context.budget)?;
        let (mut modalities, mut atoms, mut asking) =
            (Vec::new(), Vec::new(), vec![0; description.rules.len()]);
        for (id, term) in terms.terms.iter().enumerate() {
            match &term.kind {
                Kind::Junction => {}
                Kind::Atom(_) if atoms.len() == 64 => return Ok(None),
                &Kind::Atom(atom) => atoms.push((id, slot(description, atom, 0))),
                Kind::Modality(_) if modalities.len() == 64 => return Ok(None),
                Kind::Modality(rules) => {
                    for (rule, asking) in asking.iter_mut().enumerate() {
                        *asking |= u64::from(selects(rules, rule)) << modalities.len();
                    }
                    modalities.push(id);
                }
            }
        }
        Ok(Some(Plan { terms, modalities, atoms, asking }))
    }

    /// Visits some states of a level, given the words of the next.
    fn for_each_situation(
        &self,
        expander: &mut Expander,
        nodes: Range<usize>,
        later: &Later,
        mut visit: impl FnMut(Node, Situation),
    ) -> Result<(), Limit> {
        let tasks = if self.atoms.is_empty() { Tasks::FIRE } else { Tasks::INSPECT | Tasks::FIRE };
        for batch in Vec::from_iter(nodes.start as Node..nodes.end as Node).chunks(expander.lanes()) {
            let (expansion, mut decided) =
                (expander.expand_towards(batch, tasks, later.stand_in)?, [0; LANES]);
            for &(origin, target) in expansion.edges {
                let word = later.words[target as usize - later.first].load(Relaxed);
                decided[origin.lane()] |= word & self.asking[origin.rule() as usize];
            }
            for (lane, &node) in batch.iter().enumerate() {
                let atoms = self.atoms.iter().rev().map(|&(_, slot)| expansion.truths[slot] >> lane & 1);
                visit(node, (decided[lane], atoms.fold(0, |word, bit| word << 1 | bit)));
            }
        }
        Ok(())
    }

    /// Every term's value in a situation.
    fn truths(&self, (decided, atoms): Situation) -> Vec<bool> {
        let terms = &self.terms.terms;
        let mut truths: Vec<bool> = terms.iter().map(|term| term.greatest).collect();
        for (bit, &id) in self.modalities.iter().enumerate() {
            truths[id] = (decided >> bit & 1 == 1) != terms[id].all;
        }
        for (bit, &(id, _)) in self.atoms.iter().enumerate() {
            truths[id] = atoms >> bit & 1 == 1;
        }
        // A junction can depend on itself with no step between, so each block goes to its fixpoint.
        for block in &self.terms.blocks {
            let mut changed = true;
            while std::mem::take(&mut changed) {
                for &id in block.iter().filter(|&&id| matches!(terms[id].kind, Kind::Junction)) {
                    let term = &terms[id];
                    let truth = term.operands.iter().any(|&operand| truths[operand] != term.all) != term.all;
                    changed |= std::mem::replace(&mut truths[id], truth) != truth;
                }
            }
        }
        truths
    }

    /// The modalities that a step into a state in this situation decides.
    fn word(&self, situation: Situation) -> u64 {
        let truths = self.truths(situation);
        let modalities = self.modalities.iter().rev().map(|&id| &self.terms.terms[id]);
        modalities.fold(0, |word, term| word << 1 | u64::from(truths[term.operands[0]] != term.all))
    }
}
