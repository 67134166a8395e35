//! How each saved state was reached. A run follows from its seed, so its steps are not kept.

use std::rc::Rc;

use crate::kernel::Origin;

/// A state that runs can set out from.
pub struct Saved {
    pub state: Box<[u64]>,
    /// The steps that led to it from a start state.
    pub depth: u64,
    /// Its number in the trail.
    pub number: u32,
}

/// The first steps of a run.
#[derive(Clone, Copy)]
pub struct Leg {
    /// The number of the state where it began.
    pub from: u32,
    pub steps: u32,
    pub seed: u64,
}

/// A start state, and the legs that lead on from it.
pub struct Route {
    pub origin: Origin,
    pub start: Box<[u64]>,
    pub legs: Vec<Leg>,
}

/// Numbers the start states, and after them the end of each leg.
pub struct Trail {
    starts: Vec<(Origin, Rc<Saved>)>,
    legs: Vec<Leg>,
}

impl Trail {
    pub fn new(starts: Vec<(Origin, Box<[u64]>)>, room: usize) -> Trail {
        let save = |((origin, state), number)| (origin, Rc::new(Saved { state, depth: 0, number }));
        Trail { starts: starts.into_iter().zip(0..).map(save).collect(), legs: Vec::with_capacity(room) }
    }

    pub fn starts(&self) -> usize {
        self.starts.len()
    }

    pub fn start(&self, position: usize) -> &Rc<Saved> {
        &self.starts[position].1
    }

    /// How many more states can be saved.
    pub fn room(&self) -> usize {
        self.legs.capacity() - self.legs.len()
    }

    pub fn save(&mut self, leg: Leg, state: &[u64], depth: u64) -> Rc<Saved> {
        let number = (self.starts.len() + self.legs.len()) as u32;
        self.legs.push(leg);
        Rc::new(Saved { state: state.into(), depth, number })
    }

    /// The way to the end of `last`.
    pub fn route(&self, last: Leg) -> Route {
        let earlier = |leg: &Leg| Some(self.legs[(leg.from as usize).checked_sub(self.starts.len())?]);
        let mut legs: Vec<Leg> = std::iter::successors(Some(last), earlier).collect();
        legs.reverse();
        let (origin, start) = &self.starts[legs[0].from as usize];
        Route { origin: *origin, start: start.state.clone(), legs }
    }
}
