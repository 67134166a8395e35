//! What differs between a search in one process and a search that several share.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Level, Search};
use crate::Limit;
use crate::budget::Budget;
use crate::engine::Counts;
use crate::kernel::Origin;

/// The processes of a search, as one of them sees them. Each state belongs to one. All make the
/// same calls in the same order, until one meets a limit.
pub(crate) trait Peers: Send + Sized {
    type Router: Router;

    /// Whether this process has the whole graph, as temporal properties need.
    const HOLDS_EVERY_STATE: bool;

    /// A router for one thread's successors, which are so many words each.
    fn router(&self, words: usize, budget: &Budget) -> Self::Router;

    /// Joins one value from each process, with the same result in all.
    fn combine<T: Serialize + DeserializeOwned>(&mut self, own: T, join: fn(T, T) -> T) -> Result<T, Limit>;

    /// Goes through a level. Afterwards either it has failed in every process, or each successor is
    /// stored by its owner.
    fn expand(search: &mut Search<Self>, level: &mut Level) -> Result<(), Limit>;

    /// Ends the search, with the counts of all processes and a limit if any process met one.
    fn conclude(&mut self, counts: Counts, limit: Option<Limit>) -> (Counts, Option<Limit>);

    /// The least value that any process has.
    fn least<T: Ord + Serialize + DeserializeOwned>(&mut self, own: Option<T>) -> Result<Option<T>, Limit> {
        self.combine(own, |one, other| one.into_iter().chain(other).min())
    }
}

/// Stands between a worker and the store.
pub(crate) trait Router: Send {
    /// Returns the successors that this process is to store, and sets the others aside.
    fn keep_own<'s>(&'s mut self, states: &'s [u64], origins: &'s [Origin]) -> (&'s [u64], &'s [Origin]);

    /// Whether what was set aside should be sent before more comes.
    fn is_full(&self) -> bool;

    /// Forgets which states it has seen, since some of them were not stored.
    fn forget(&mut self) {}
}

/// A search that one process does alone, and its router.
pub(crate) struct SingleProcess;

impl Peers for SingleProcess {
    type Router = SingleProcess;

    const HOLDS_EVERY_STATE: bool = true;

    fn router(&self, _: usize, _: &Budget) -> SingleProcess {
        SingleProcess
    }

    fn combine<T>(&mut self, own: T, _: fn(T, T) -> T) -> Result<T, Limit> {
        Ok(own)
    }

    fn expand(search: &mut Search<SingleProcess>, level: &mut Level) -> Result<(), Limit> {
        while search.advance(level)? {}
        Ok(())
    }

    fn conclude(&mut self, counts: Counts, limit: Option<Limit>) -> (Counts, Option<Limit>) {
        (counts, limit)
    }
}

impl Router for SingleProcess {
    fn keep_own<'s>(&'s mut self, states: &'s [u64], origins: &'s [Origin]) -> (&'s [u64], &'s [Origin]) {
        (states, origins)
    }

    fn is_full(&self) -> bool {
        false
    }
}
