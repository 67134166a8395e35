//! Chooses views, keeps their archives, and renews those that no longer lead anywhere.
//!
//! Runs set out from the states that gave some view a rare value, much as in Go-Explore (Ecoffet
//! and others, 2021). A view helps while its values keep growing in number and stay few enough to
//! try each often, and the reviews keep every view between those two ends.

use std::rc::Rc;

use super::archive::Archive;
use super::columns::Column;
use super::random::Random;
use super::trail::{Saved, Trail};
use super::view::{Focus, Row, Rows, View};
use super::walkers::Walkers;
use crate::kernel::{LANES, Lanes};

pub const VIEWS: usize = 16;
/// The most columns in a new view, and in one that was made finer.
const WIDEST_NEW: usize = 7;
const WIDEST: usize = 12;
/// A view is stale if it grew by less than one part in so many since its last review.
const SLOWEST_GROWTH: usize = 32;

pub struct Novelty<'a> {
    columns: &'a [Column],
    views: Vec<Tracked>,
    /// The most values that a view keeps.
    capacity: usize,
    reviews: usize,
    rows: Rows,
    /// A state, and the bits in which any other has differed from it.
    first: Box<[u64]>,
    varied: Vec<u64>,
}

/// A view with what it has seen.
struct Tracked {
    view: View,
    archive: Archive,
    /// Each walker's latest value.
    latest: Row,
    /// The archive's size at the last review.
    reviewed: usize,
}

impl<'a> Novelty<'a> {
    /// It has no views before the first review.
    pub fn new(columns: &'a [Column], first: &[u64], capacity: usize, lanes: usize) -> Novelty<'a> {
        let (rows, varied) = (Rows::new(first.len(), lanes), vec![0; first.len()]);
        Novelty { columns, views: Vec::new(), capacity, reviews: 0, rows, first: first.into(), varied }
    }

    /// Archives the walkers' states that are new to a view, and gives their lanes.
    pub fn observe(&mut self, walkers: &Walkers, trail: &mut Trail) -> Lanes {
        for state in walkers.states() {
            let pairs = state.iter().zip(&self.first);
            self.varied.iter_mut().zip(pairs).for_each(|(varied, (word, first))| *varied |= word ^ first);
        }
        self.rows.load(walkers.states());
        let (mut saved, mut novel) = ([const { None }; LANES], 0);
        for Tracked { view, archive, latest, .. } in &mut self.views {
            let values = view.hash(&self.rows);
            let mut changed = walkers.lanes_where(|lane| values[lane] != latest[lane]);
            *latest = values;
            while changed != 0 && archive.len() < self.capacity {
                let lane = changed.trailing_zeros() as usize;
                changed &= changed - 1;
                let run = &walkers.runs[lane];
                let save = || trail.save(run.segment, walkers.state(lane), run.depth);
                let is_new =
                    archive.visit(values[lane], run.depth, || saved[lane].get_or_insert_with(save).clone());
                novel |= Lanes::from(is_new) << lane;
            }
        }
        novel
    }

    /// A rarely tried state of a random view.
    pub fn pick(&mut self, random: &mut Random) -> Option<Rc<Saved>> {
        let position = random.below(self.views.len());
        self.views.get_mut(position)?.archive.pick()
    }

    /// Looks at the next view in turn. If it is full it is made coarser, and if it is stale it is
    /// made finer or replaced.
    pub fn review(&mut self, random: &mut Random) {
        let varying: Vec<usize> =
            (0..self.columns.len()).filter(|&column| self.columns[column].meets(&self.varied)).collect();
        if varying.is_empty() {
            return;
        }
        if self.views.is_empty() {
            self.views = (0..VIEWS).map(|_| self.track(self.random_view(&varying, random), random)).collect();
            return;
        }
        self.reviews += 1;
        let position = self.reviews % VIEWS;
        let size = self.views[position].archive.len();
        let growth = size - std::mem::replace(&mut self.views[position].reviewed, size);
        let view = &self.views[position].view;
        let revised = if size >= self.capacity {
            self.coarser(view, random)
        } else if growth * SLOWEST_GROWTH > size {
            return;
        } else {
            (random.below(2) == 0 && view.columns.len() < WIDEST).then(|| {
                let more = [self.random_column(&varying, random)];
                View::new(self.columns, [&view.columns[..], &more].concat(), view.focus)
            })
        };
        let view = revised.unwrap_or_else(|| self.random_view(&varying, random));
        self.views[position] = self.track(view, random);
    }

    fn random_view(&self, varying: &[usize], random: &mut Random) -> View {
        let columns = (0..=random.below(WIDEST_NEW)).map(|_| self.random_column(varying, random)).collect();
        let focus = [Focus::Each, Focus::Count, Focus::Count, Focus::Pair(random.bits() as u32)];
        View::new(self.columns, columns, focus[random.below(focus.len())])
    }

    fn random_column(&self, varying: &[usize], random: &mut Random) -> usize {
        let weight = |column: usize| self.columns[column].weight;
        let mut ticket = random.below(varying.iter().map(|&column| weight(column)).sum());
        let is_drawn =
            |&column: &usize| ticket.checked_sub(weight(column)).map(|rest| ticket = rest).is_none();
        varying.iter().copied().find(is_drawn).unwrap_or(varying[0])
    }

    fn coarser(&self, view: &View, random: &mut Random) -> Option<View> {
        let mut columns = view.columns.clone();
        let focus = match view.focus {
            focus if columns.len() > 1 => {
                columns.remove(random.below(columns.len()));
                focus
            }
            Focus::Each => Focus::Count,
            Focus::Count => Focus::Pair(random.bits() as u32),
            Focus::Pair(_) => return None,
        };
        Some(View::new(self.columns, columns, focus))
    }

    /// Starts a view's archive from all the saved states, so that no ground is lost. A view that
    /// they would half fill is made coarser first.
    fn track(&mut self, mut view: View, random: &mut Random) -> Tracked {
        let known: Vec<&Rc<Saved>> = self.views.iter().flat_map(|tracked| tracked.archive.states()).collect();
        loop {
            let (mut archive, half) = (Archive::default(), self.capacity / 2);
            for batch in known.chunks(self.rows.lanes()) {
                if archive.len() > half {
                    break;
                }
                self.rows.load(batch.iter().map(|saved| &*saved.state));
                for (&saved, value) in batch.iter().zip(view.hash(&self.rows)) {
                    archive.visit(value, saved.depth, || saved.clone());
                }
            }
            match (archive.len() > half).then(|| self.coarser(&view, random)).flatten() {
                Some(coarser) => view = coarser,
                None => return Tracked { view, reviewed: archive.len(), archive, latest: [0; LANES] },
            }
        }
    }
}
