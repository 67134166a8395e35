//! Learns what rules and predicates do, by running the traced kernel on reachable states.
//!
//! The kernel only ever runs where the explicit search would run it, so a fault that it meets is a
//! failure of the model, and a goal that it meets is covered.

mod branching;
mod leaves;
mod walk;

pub(super) use branching::{Ending, Target};
pub(super) use leaves::Piece;
pub(super) use walk::Walker;

use std::ops::Range;

use hashbrown::HashSet;

use super::meter::Meter;
use crate::Limit;
use crate::containers::{Buffer, Interner};
use crate::context::Context;
use crate::description::{Description, Predicate, Role};
use crate::kernel::{self, Access, AccessLog, Event, Origin, Tasks};
use crate::runner::Runner;
use crate::temporal::schema::instances;
use branching::BranchingPrograms;
use leaves::Leaves;

/// An instance of a rule or a predicate.
#[derive(Clone, Copy)]
pub(super) struct Instance {
    pub origin: Origin,
    /// Grows whenever something new is learned about it.
    pub version: u32,
}

/// The items that an instance chose: the position of each one's parameter, and its value.
pub(super) type Items = Vec<(u32, Vec<u64>)>;

pub(super) struct Learner<'a> {
    pub description: &'a Description,
    pub meter: &'a Meter<'a>,
    runner: Runner<'a>,
    /// Those of rules, by priority, and then those of predicates. A position here names a program.
    pub instances: Buffer<Instance>,
    /// The rule instances of each priority, the most urgent first.
    pub priorities: Vec<Range<usize>>,
    /// The instances of each predicate. One that is part of each step, such as an assumption, has none.
    pub predicates: Vec<Range<usize>>,
    pub programs: BranchingPrograms,
    pub leaves: Leaves,
    /// The programs whose runs are too long to log. Each is taken to read and write the whole state.
    opaque: HashSet<usize>,
    /// The programs whose merges are ignored. Merges can make a relation far larger than the runs that
    /// were seen, as when a queue is shifted and its slots lie out of order.
    unmerged: HashSet<usize>,
    /// Whether the search can still go back to learn a program again.
    pub may_relearn: bool,
    /// Whether steps are told apart by the items that they choose.
    tells_items: bool,
    pub items: Interner<Items>,
    /// The pairs of a program and the number of its items, for the steps that have been taken.
    pub steps: Interner<(usize, u32)>,
    /// For each truth slot, whether it has held anywhere.
    pub ever_true: Vec<bool>,
    /// The runs so far.
    pub version: u64,
}

impl<'a> Learner<'a> {
    pub fn new(context: &Context<'a>, meter: &'a Meter<'a>, tells_items: bool) -> Result<Self, Limit> {
        let (description, mut all) = (&*context.system.description, Buffer::default());
        let mut add = |number: usize, count: u32| {
            let instance =
                |instance| Instance { origin: Origin::new(0, number as u32, instance), version: 0 };
            all.spare(count as usize, meter.budget)?.extend((0..count).map(instance));
            Ok(all.len() - count as usize..all.len())
        };
        let mut rules = Vec::from_iter(description.rules.iter().enumerate());
        rules.sort_by_key(|(_, rule)| rule.priority);
        let mut priorities = Vec::new();
        for alike in rules.chunk_by(|left, right| left.1.priority == right.1.priority) {
            let first = add(0, 0)?.start;
            alike
                .iter()
                .try_for_each(|&(number, rule)| add(number, instances(&rule.parameters)).map(drop))?;
            priorities.push(first..add(0, 0)?.end);
        }
        let predicates = description.predicates.iter().enumerate().map(|(number, predicate)| {
            add(
                number,
                if matches!(predicate.role, Role::Assumption | Role::Step | Role::Refinement | Role::Skipped)
                {
                    0
                } else {
                    instances(&predicate.parameters)
                },
            )
        });
        let (predicates, mut items) = (predicates.collect::<Result<_, Limit>>()?, Interner::default());
        items.number(Items::new(), meter.budget)?;
        Ok(Learner {
            description,
            meter,
            runner: context.runner(),
            programs: BranchingPrograms::new(all.len(), meter.budget)?,
            instances: all,
            priorities,
            predicates,
            leaves: Leaves::new(description.words),
            opaque: HashSet::new(),
            unmerged: HashSet::new(),
            may_relearn: false,
            tells_items,
            items,
            steps: Interner::default(),
            ever_true: vec![false; description.truth_slots],
            version: 0,
        })
    }

    /// The programs of all rules.
    pub fn rules(&self) -> Range<usize> {
        0..self.priorities.last().map_or(0, |last| last.end)
    }

    /// What a program's predicate is for, unless it is a rule's.
    pub fn role(&self, program: usize) -> Option<Role> {
        let predicate = self.instances[program].origin.rule() as usize;
        (program >= self.rules().end).then(|| self.description.predicates[predicate].role)
    }

    /// The program of the atom's instance that has this truth slot.
    pub fn program_of_slot(&self, slot: usize) -> usize {
        let program = |(predicate, programs): (&Predicate, &Range<usize>)| match predicate.role {
            Role::Atom(first) => programs.clone().nth(slot.checked_sub(first)?),
            _ => None,
        };
        self.description
            .predicates
            .iter()
            .zip(&self.predicates)
            .find_map(program)
            .expect("the slot is an atom's")
    }

    /// Makes the start states, one after another, and gives the fault of one if there is any.
    pub fn start(&mut self) -> Result<(Buffer<u64>, Option<kernel::Fault>), Limit> {
        let (mut starts, mut stored) = (Buffer::default(), Ok(()));
        let outcome = self.runner.try_run(Tasks::START, &[], &mut |states, _| {
            let room = starts.spare(states.len(), self.meter.budget);
            stored = stored.and(room.map(|room| room.extend_from_slice(states)));
        })?;
        stored?;
        self.note_truths();
        for (position, &word) in starts.iter().enumerate() {
            self.meter.charge(1)?;
            self.leaves.admit(position % self.description.words, u64::MAX, word);
        }
        Ok((starts, outcome.fault))
    }

    pub fn may_unmerge(&self, program: usize) -> bool {
        self.may_relearn && !self.unmerged.contains(&program)
    }

    /// Drops all that is known of a program, which is then learned without merges.
    pub fn unmerge(&mut self, program: usize) {
        self.unmerged.insert(program);
        self.programs.roots[program] = Target::Unknown;
        self.instances[program].version += 1;
    }

    /// How often all that was known of a program has been dropped.
    pub fn restarts(&self) -> usize {
        self.opaque.len() + self.unmerged.len()
    }

    /// Runs a program on a state, and adds the run to what is known of it.
    pub fn learn(&mut self, program: usize, state: &[u64]) -> Result<(), Limit> {
        let (origin, role, is_opaque) =
            (self.instances[program].origin, self.role(program), self.opaque.contains(&program));
        let tasks = if role.is_some() { Tasks::INSPECT } else { Tasks::FIRE };
        let mut after = Vec::new();
        self.runner.trace(tasks, origin, state, &mut |successor, _| {
            after.extend(successor.iter().take_while(|_| is_opaque))
        });
        let mut notes = std::mem::take(&mut self.runner.notes);
        let log = notes.pop().expect("a traced run ends with its log").value;
        self.meter.charge(16 + log.len() + state.len() / 32)?;
        let log = AccessLog::new(&log);
        if !log.is_whole() && self.opaque.insert(program) {
            self.programs.roots[program] = Target::Unknown;
            return self.learn(program, state);
        }
        let end = match log.status() {
            kernel::DONE => {
                let notes = notes.into_iter().filter(|_| self.tells_items).map(|raw| (raw.note, raw.value));
                let items = self.items.number(notes.collect(), self.meter.budget)?;
                self.note_done(program, items)?;
                Target::End(Ending::Done, items)
            }
            kernel::DISABLED => Target::End(Ending::Disabled, 0),
            kernel::REFUTED => Target::End(Ending::Refuted, 0),
            _ => Target::End(Ending::Fault, 0),
        };
        self.note_truths();
        self.version += 1;
        self.instances[program].version += 1;
        match is_opaque {
            true => self.programs.record(
                program,
                whole(false, state).chain(whole(true, &after)),
                end,
                &mut self.leaves,
            ),
            false => {
                let merges = !self.unmerged.contains(&program);
                let events = log.events().filter(|event| merges || matches!(event, Event::Access(_)));
                self.programs.record(program, events, end, &mut self.leaves)
            }
        }
    }

    fn note_done(&mut self, program: usize, items: u32) -> Result<(), Limit> {
        match self.role(program) {
            None => _ = self.steps.number((program, items), self.meter.budget)?,
            Some(Role::Cover(slot) | Role::Final(slot)) => self.ever_true[slot] = true,
            Some(Role::Atom(first)) => {
                self.ever_true[first + self.instances[program].origin.instance() as usize] = true
            }
            Some(_) => {}
        }
        Ok(())
    }

    fn note_truths(&mut self) {
        self.ever_true.iter_mut().zip(&self.runner.truths).for_each(|(ever, &now)| *ever |= now != 0);
    }
}

/// Accesses to every word of a state.
fn whole(is_write: bool, state: &[u64]) -> impl Iterator<Item = Event<'_>> {
    (0..)
        .zip(state)
        .map(move |(word, &value)| Event::Access(Access { is_write, word, mask: u64::MAX, value }))
}
