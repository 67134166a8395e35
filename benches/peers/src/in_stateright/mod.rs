//! The raced models for Stateright, on states that are plain bytes, which it copies and hashes fastest.

pub mod philosophers;
pub mod queue_lock;
pub mod ring;
pub mod two_phase;

use std::fmt::Debug;
use std::hash::Hash;
use std::marker::PhantomData;

use stateright::{Checker, Model, Property};

/// A state of a protocol.
pub trait Protocol: Copy + Debug + Hash + PartialEq + Send + Sync + 'static {
    fn start() -> Self;
    /// Adds a copy of the state to `next` for each enabled rule, and fires the rule on it.
    fn successors(&self, next: &mut Vec<Self>);
    fn is_safe(&self) -> bool;

    fn step(&self, next: &mut Vec<Self>, rule: impl FnOnce(&mut Self)) {
        let mut state = *self;
        rule(&mut state);
        next.push(state);
    }
}

/// An action is the state that it leads to, so no guard is evaluated twice.
struct Adapter<P>(PhantomData<P>);

impl<P: Protocol> Model for Adapter<P> {
    type State = P;
    type Action = P;

    fn init_states(&self) -> Vec<P> {
        vec![P::start()]
    }

    fn actions(&self, state: &P, actions: &mut Vec<P>) {
        state.successors(actions);
    }

    fn next_state(&self, _: &P, next: P) -> Option<P> {
        Some(next)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("safe", |_, state: &P| state.is_safe())]
    }
}

/// Checks a protocol, and counts its states.
pub fn check<P: Protocol>(depth_first: bool, threads: usize) -> u64 {
    run(Adapter::<P>(PhantomData), depth_first, threads)
}

/// Checks any model, and counts its states.
pub fn run<M>(model: M, depth_first: bool, threads: usize) -> u64
where
    M: Model<
            State: Clone + Debug + Hash + PartialEq + Send + Sync,
            Action: Clone + Debug + PartialEq + Send + Sync,
        > + Send
        + Sync
        + 'static,
{
    fn finish<M: Model<State: Clone + Debug + PartialEq, Action: Clone + Debug + PartialEq>>(
        checker: impl Checker<M>,
    ) -> u64 {
        let checker = checker.join();
        checker.assert_properties();
        checker.unique_state_count() as u64
    }
    let checker = model.checker().threads(threads);
    if depth_first { finish(checker.spawn_dfs()) } else { finish(checker.spawn_bfs()) }
}
