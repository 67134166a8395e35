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
pub struct Segment {
    /// The number of the state where it began.
    pub from: u32,
    pub steps: u32,
    pub seed: u64,
}

/// A start state, and the segments that lead on from it.
pub struct Route {
    pub origin: Origin,
    pub start: Box<[u64]>,
    pub segments: Vec<Segment>,
}

/// Numbers the start states, and after them the end of each segment.
pub struct Trail {
    starts: Vec<(Origin, Rc<Saved>)>,
    segments: Vec<Segment>,
}

impl Trail {
    pub fn new(starts: Vec<(Origin, Box<[u64]>)>, room: usize) -> Trail {
        let save = |((origin, state), number)| (origin, Rc::new(Saved { state, depth: 0, number }));
        Trail { starts: starts.into_iter().zip(0..).map(save).collect(), segments: Vec::with_capacity(room) }
    }

    pub fn starts(&self) -> usize {
        self.starts.len()
    }

    pub fn start(&self, position: usize) -> &Rc<Saved> {
        &self.starts[position].1
    }

    /// How many more states can be saved.
    pub fn room(&self) -> usize {
        self.segments.capacity() - self.segments.len()
    }

    pub fn save(&mut self, segment: Segment, state: &[u64], depth: u64) -> Rc<Saved> {
        let number = (self.starts.len() + self.segments.len()) as u32;
        self.segments.push(segment);
        Rc::new(Saved { state: state.into(), depth, number })
    }

    /// The way to the end of `last`.
    pub fn route(&self, last: Segment) -> Route {
        let earlier =
            |segment: &Segment| Some(self.segments[(segment.from as usize).checked_sub(self.starts.len())?]);
        let mut segments: Vec<Segment> = std::iter::successors(Some(last), earlier).collect();
        segments.reverse();
        let (origin, start) = &self.starts[segments[0].from as usize];
        Route { origin: *origin, start: start.state.clone(), segments }
    }
}
