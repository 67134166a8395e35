//! Refines many states until each has no ties, or only ties that refinement cannot break.

use std::ops::Range;

use super::block::{Block, Probe, Refine};
use super::lanes::{WIDTH, dispatch, nonzero};
use super::sparse::Sparse;
use super::table::Table;
use crate::containers::ones;

/// States, each with a colour for each member. A class of members is a run of equal colours.
pub struct Coloured<'s> {
    pub states: &'s mut [u64],
    pub colours: &'s mut [u32],
}

/// A state that still has a tie.
struct Tied {
    state: usize,
    /// How many classes it had before the latest round.
    classes: usize,
}

/// Asks whether rotating the first `moved` members of a class leaves a state as it is.
struct Question {
    state: usize,
    class: Range<usize>,
    moved: usize,
    passed: bool,
}

/// One thread's means to refine.
pub struct Refiner<'a> {
    pub table: &'a Table,
    sparse: Sparse<'a>,
    block: Block,
    tied: Vec<Tied>,
    questions: Vec<Question>,
}

impl<'a> Refiner<'a> {
    pub fn new(table: &'a Table) -> Refiner<'a> {
        Refiner {
            table,
            sparse: Sparse::new(table),
            block: Block::new(table),
            tied: Vec::new(),
            questions: Vec::new(),
        }
    }

    /// Refines and permutes every state, and lists those with a tie left. `fresh` states start with
    /// one class for each set, and have their colours written only if they are listed.
    pub fn settle(&mut self, batch: &mut Coloured, fresh: bool) -> Vec<usize> {
        let (members, mut stuck) = (self.table.members, Vec::new());
        if let Some(table) = self.sparse.table_for(if fresh { batch.states } else { &[] }) {
            self.block.use_rows_of(table);
        }
        let count = batch.states.len() / self.table.words;
        for first in (0..count).step_by(WIDTH) {
            let lanes: [usize; WIDTH] = std::array::from_fn(|lane| first + lane);
            self.refine(batch, &lanes[..WIDTH.min(count - first)], fresh);
        }
        let mut again = Vec::new();
        while !self.tied.is_empty() {
            self.part_twins(batch);
            again.clear();
            for Tied { state, classes } in self.tied.drain(..) {
                match self.table.count_classes(&batch.colours[state * members..][..members]) {
                    all if all == members => {}
                    same if same == classes => stuck.push(state),
                    _ => again.push(state),
                }
            }
            again.chunks(WIDTH).for_each(|lanes| self.refine(batch, lanes, false));
        }
        stuck
    }

    /// One round for up to [`WIDTH`] states.
    fn refine(&mut self, batch: &mut Coloured, lanes: &[usize], fresh: bool) {
        let (table, block, members) = (self.table, &mut self.block, self.table.members);
        if !fresh {
            for (member, column) in block.colours.iter_mut().enumerate() {
                each!(|l| column.0[l] = batch.colours[lanes[l.min(lanes.len() - 1)] * members + member]);
            }
        }

        dispatch(Refine { block, states: batch.states, lanes, fresh });
        let open = nonzero(&block.open, lanes.len());
        for lane in ones(if fresh { open } else { u64::MAX >> (64 - lanes.len()) }) {
            let colours = &mut batch.colours[lanes[lane] * members..][..members];
            if open >> lane & 1 != 0 {
                let classes = if fresh { table.sets.len() } else { table.count_classes(colours) };
                self.tied.push(Tied { state: lanes[lane], classes });
            }
            colours.iter_mut().zip(&block.colours).for_each(|(colour, column)| *colour = column.0[lane]);
        }
    }

    /// Breaks up each class of which every permutation leaves the state as it is. One exchange and
    /// one rotation generate them all.
    fn part_twins(&mut self, batch: &mut Coloured) {
        let members = self.table.members;
        self.questions.clear();
        for &Tied { state, .. } in &self.tied {
            let ties = self.table.ties(&batch.colours[state * members..][..members]);
            ties.for_each(|class| self.questions.push(Question { state, class, moved: 2, passed: false }));
        }
        while !self.questions.is_empty() {
            for questions in self.questions.chunks_mut(WIDTH) {
                answer(&mut self.block, self.table, batch.states, questions);
            }
            self.questions.retain_mut(|Question { state, class, moved, passed }| {
                let done = std::mem::replace(moved, class.len()) == class.len();
                if *passed && done {
                    single_out(&mut batch.colours[*state * members..], class);
                }
                *passed && !done
            });
        }
    }
}

/// Gives each member of a class a colour of its own, in the order in which they lie.
pub fn single_out(colours: &mut [u32], class: &Range<usize>) {
    (0..).zip(&mut colours[class.clone()]).for_each(|(offset, colour)| *colour += offset);
}

fn answer(block: &mut Block, table: &Table, states: &[u64], questions: &mut [Question]) {
    for set in &table.sets {
        (0..).zip(&mut block.places[set.clone()]).for_each(|(place, column)| column.0 = [place; WIDTH]);
    }
    for (lane, question) in questions.iter().enumerate() {
        let places = &mut block.places[question.class.start..][..question.moved];
        let first = places[0].0[lane];
        places.iter_mut().for_each(|place| place.0[lane] += 1);
        places[question.moved - 1].0[lane] = first;
    }
    let lanes: [usize; WIDTH] = std::array::from_fn(|lane| questions[lane.min(questions.len() - 1)].state);
    dispatch(Probe { block, states, lanes: &lanes[..questions.len()] });
    questions.iter_mut().zip(block.open.0).for_each(|(question, changed)| question.passed = changed == 0);
}

impl Table {
    fn count_classes(&self, colours: &[u32]) -> usize {
        let firsts =
            |set: &Range<usize>| (0..).zip(&colours[set.clone()]).filter(|(place, c)| place == *c).count();
        self.sets.iter().map(firsts).sum()
    }

    /// The classes with more than one member.
    pub fn ties(&self, colours: &[u32]) -> impl Iterator<Item = Range<usize>> {
        self.sets.iter().flat_map(move |set| {
            colours[set.clone()].chunk_by(|a, b| a == b).filter(|class| class.len() > 1).map(|class| {
                let first = set.start + class[0] as usize;
                first..first + class.len()
            })
        })
    }
}
