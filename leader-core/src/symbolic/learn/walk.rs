//! Walks through single states in search of runs that are not known yet.
//!
//! A step that was new is followed at once, as more that is new tends to lie behind it. Where there
//! is none, the walk goes on at random for a while. It follows the branching programs, and runs
//! the kernel only where they end.

use fastrand::Rng;

use super::{Ending, Learner, Target};
use crate::containers::Buffer;
use crate::description::Role;
use crate::{Deadlock, Limit};

/// The sample has at most so many states, and so many words.
const SAMPLE_STATES: usize = 2048;
const SAMPLE_WORDS: usize = 1 << 19;

/// What a program does in the current state.
#[derive(Clone, Copy)]
struct Evaluation {
    ending: Ending,
    changes_state: bool,
    /// The [`signature`]s of all that it touched.
    touched: u64,
}

/// Some bits that stand for a part of the state. Those of overlapping parts overlap.
fn signature(word: u32, mask: u64) -> u64 {
    mask.rotate_left(word.wrapping_mul(23))
}

pub(in crate::symbolic) struct Walker {
    deadlock: Deadlock,
    state: Vec<u64>,
    /// The words that steps have overwritten, with what they held.
    undo: Buffer<(u32, u64)>,
    /// The program of each step of the walk, and the length of `undo` before it.
    steps: Buffer<(u32, usize)>,
    /// New steps that are still to be taken: the length of the walk before each, and its program.
    branches: Buffer<(usize, u32)>,
    evaluations: Buffer<Option<Evaluation>>,
    /// The signatures of what has changed since the evaluations were made.
    changed: u64,
    /// The programs that lead from this state to another.
    ways_on: Vec<u32>,
    /// Those of them that touch what the last step changed.
    consequences: Vec<u32>,
    pub random: Rng,
    /// States of the walks, each as likely as any other to be here.
    pub sample: Buffer<u64>,
    visits: u64,
}

impl Walker {
    pub fn new(learner: &Learner, deadlock: Deadlock) -> Result<Walker, Limit> {
        Ok(Walker {
            deadlock,
            state: vec![0; learner.description.words],
            undo: Buffer::default(),
            steps: Buffer::default(),
            branches: Buffer::default(),
            evaluations: Buffer::filled(None, learner.instances.len(), learner.meter.budget)?,
            changed: 0,
            ways_on: Vec::new(),
            consequences: Vec::new(),
            random: Rng::with_seed(0),
            sample: Buffer::default(),
            visits: 0,
        })
    }

    /// Begins a walk at a reachable state.
    pub fn place(&mut self, state: &[u64]) {
        for ((word, old), &new) in (0..).zip(&mut self.state).zip(state) {
            self.changed |= signature(word, std::mem::replace(old, new) ^ new);
        }
        self.undo.truncate(0);
        self.steps.truncate(0);
        self.branches.truncate(0);
    }

    /// The programs of the steps since the walk began.
    pub fn trail(&self) -> impl ExactSizeIterator<Item = usize> {
        self.steps.iter().map(|&(program, _)| program as usize)
    }

    pub fn state(&self) -> &[u64] {
        &self.state
    }

    /// Whether a program's run in this state is known.
    pub fn knows(&mut self, learner: &Learner, program: usize) -> Result<bool, Limit> {
        Ok(self.evaluate(learner, program)?.is_some())
    }

    /// Walks until `patience` steps in a row have taught nothing, or the meter has passed `until`.
    /// It stops, and says so, at a state where something is wrong.
    pub fn walk(&mut self, learner: &mut Learner, patience: usize, until: u64) -> Result<bool, Limit> {
        let mut idle = 0;
        loop {
            let version = learner.version;
            if self.visit(learner)? {
                return Ok(true);
            }
            idle = if learner.version == version { idle + 1 } else { 0 };
            let program = match self.branches.pop() {
                _ if learner.meter.work() > until => return Ok(false),
                Some((length, program)) => {
                    self.undo_to(self.steps.get(length).map_or(self.undo.len(), |step| step.1));
                    self.steps.truncate(length);
                    program
                }
                None if idle >= patience || self.ways_on.is_empty() => return Ok(false),
                // In a large system, following one chain of causes gets much farther than steps all over it.
                None => {
                    let follows = !self.consequences.is_empty() && self.random.u8(..4) > 0;
                    let programs = if follows { &self.consequences } else { &self.ways_on };
                    programs[self.random.u32(..programs.len() as u32) as usize]
                }
            };
            self.take(learner, program as usize)?;
        }
    }

    /// Takes a step that is known to be enabled.
    pub fn take(&mut self, learner: &mut Learner, program: usize) -> Result<(), Limit> {
        if learner.restarts() > 0 && !self.knows(learner, program)? {
            learner.learn(program, &self.state)?;
        }
        let before = self.undo.len();
        self.steps.push((program as u32, before), learner.meter.budget)?;
        self.follow(learner, program)?;
        for &(word, old) in &self.undo[before..] {
            self.changed |= signature(word, old ^ self.state[word as usize]);
        }
        Ok(())
    }

    fn undo_to(&mut self, length: usize) {
        for &(word, old) in self.undo[length..].iter().rev() {
            self.changed |= signature(word, std::mem::replace(&mut self.state[word as usize], old) ^ old);
        }
        self.undo.truncate(length);
    }

    /// Learns all that can run in this state, and says whether something is wrong here.
    fn visit(&mut self, learner: &mut Learner) -> Result<bool, Limit> {
        learner.meter.charge(2 + self.evaluations.len() / 16)?;
        self.add_to_sample(learner)?;
        let changed = std::mem::take(&mut self.changed);
        for evaluation in self.evaluations.iter_mut() {
            evaluation.take_if(|evaluation| evaluation.touched & changed != 0);
        }
        self.ways_on.clear();
        self.consequences.clear();
        let (mut is_enabled, mut is_alive, mut has_fault) = (false, false, false);
        for priority in 0..learner.priorities.len() {
            for program in learner.priorities[priority].clone() {
                let (version, is_affected) = (learner.version, self.evaluations[program].is_none());
                let Evaluation { ending, changes_state, .. } = self.evaluation(learner, program)?;
                let fires = matches!(ending, Ending::Done | Ending::Refuted);
                is_enabled |= fires;
                is_alive |= fires && (changes_state || self.deadlock == Deadlock::Stuck);
                has_fault |= ending == Ending::Fault;
                if ending == Ending::Done && changes_state {
                    self.ways_on.push(program as u32);
                    self.consequences.extend(is_affected.then_some(program as u32));
                    if learner.version != version {
                        self.branches.push((self.steps.len(), program as u32), learner.meter.budget)?;
                    }
                }
            }
            if is_enabled || has_fault {
                break;
            }
        }
        for program in learner.rules().end..learner.instances.len() {
            let ending = self.evaluation(learner, program)?.ending;
            is_alive |= ending == Ending::Done && matches!(learner.role(program), Some(Role::Final(_)));
            has_fault |= ending == Ending::Fault;
        }
        Ok(has_fault || !is_alive && self.deadlock != Deadlock::Off)
    }

    #[inline]
    fn evaluation(&mut self, learner: &mut Learner, program: usize) -> Result<Evaluation, Limit> {
        loop {
            if let Some(evaluation) = self.evaluations[program] {
                return Ok(evaluation);
            }
            self.evaluations[program] = self.evaluate(learner, program)?;
            if self.evaluations[program].is_none() {
                learner.learn(program, &self.state)?;
            }
        }
    }

    /// What a program would do here, if that is known.
    fn evaluate(&mut self, learner: &Learner, program: usize) -> Result<Option<Evaluation>, Limit> {
        let (before, changed) = (self.undo.len(), self.changed);
        let (target, touched) = self.follow(learner, program)?;
        let after =
            Vec::from_iter(self.undo[before..].iter().map(|&(word, _)| (word, self.state[word as usize])));
        self.undo_to(before);
        self.changed = changed;
        let changes_state = after.iter().any(|&(word, value)| self.state[word as usize] != value);
        Ok(if let Target::End(ending, _) = target {
            Some(Evaluation { ending, changes_state, touched })
        } else {
            None
        })
    }

    /// Runs a branching program on the state, and gives where it ended and what it touched.
    fn follow(&mut self, learner: &Learner, program: usize) -> Result<(Target, u64), Limit> {
        let (mut target, mut touched, mut length) = (learner.programs.roots[program], 0, 0);
        while let Target::Node(number) = target {
            let node = &learner.programs.nodes[number as usize];
            let word = &mut self.state[node.word as usize];
            touched |= signature(node.word, node.mask);
            length += 1;
            target = if node.is_write {
                self.undo.push((node.word, *word), learner.meter.budget)?;
                *word = *word & !node.mask | node.first.0;
                node.first.1
            } else {
                learner.programs.next(number, *word & node.mask)
            };
        }
        learner.meter.charge(1 + length / 4)?;
        Ok((target, touched))
    }

    fn add_to_sample(&mut self, learner: &Learner) -> Result<(), Limit> {
        let words = self.state.len();
        self.visits += 1;
        if self.sample.len() < SAMPLE_WORDS.min(SAMPLE_STATES * words) {
            self.sample.spare(words, learner.meter.budget)?.extend_from_slice(&self.state);
        } else if let Some(old) =
            self.sample.chunks_exact_mut(words).nth(self.random.u64(..self.visits) as usize)
        {
            old.copy_from_slice(&self.state);
        }
        Ok(())
    }
}
