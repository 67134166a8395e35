//! The states at one distance from the start, as workers share them.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use crate::Limit;
use crate::context::Context;
use crate::pool::Queue;
use crate::store::Store;

pub(crate) struct Level {
    pub queue: Queue,
    end: usize,
    pub depth: u64,
    /// How many workers take part.
    pub threads: usize,
    /// Asks the workers to come back: the store must adapt, states must be sent, or a limit is reached.
    pub pause: AtomicBool,
    /// Something is wrong in this level, so there is no need to store the next.
    pub failed: AtomicBool,
    /// The other processes' share, when they last told.
    pub elsewhere: Share,
}

/// How far some of a cluster's processes have come.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Share {
    pub states: usize,
    pub expanded: usize,
}

impl Share {
    pub fn join(self, other: Share) -> Share {
        Share { states: self.states + other.states, expanded: self.expanded + other.expanded }
    }
}

impl Level {
    pub fn new(positions: Range<usize>, depth: u64, threads: usize, lanes: usize, elsewhere: Share) -> Level {
        let (end, queue) = (positions.end, Queue::new(positions, lanes).tapered(threads));
        Level { queue, end, depth, threads, pause: false.into(), failed: false.into(), elsewhere }
    }

    /// Whether workers have taken every piece.
    pub fn is_taken(&self) -> bool {
        self.queue.position() == self.end
    }

    /// This process's share.
    pub fn share(&self, store: &Store) -> Share {
        Share { states: store.len(), expanded: self.queue.position() }
    }

    /// Whether to give up. A level with a failure is finished in spite of the limit on states, so
    /// that the failure reported is always the same.
    pub fn check_limits(&self, context: &Context, store: &Store) -> Result<(), Limit> {
        match context.settings.max_states {
            _ if self.failed.load(Relaxed) => context.budget.interrupted(),
            Some(most) if (store.len() + self.elsewhere.states) as u64 > most => Err(Limit::States),
            _ => context.budget.interrupted(),
        }
    }
}
