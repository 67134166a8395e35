//! The explicit engine: a breadth-first search that stores every state.
//!
//! It takes one level at a time, and checks a state when it expands it. Workers take pieces of the
//! level from a queue, and share the store, which is fixed in size while they run. They come back
//! when the level is done or the store must adapt. A thin level stays on the calling thread.
//!
//! The set of states in a level does not depend on the threads, though their order does. So the
//! failure to report, and each step of the path to it, is chosen as the least in its level.
//!
//! The same goes for processes: what differs when several share a search is behind [`Peers`].

mod explored;
mod graph;
mod level;
mod path;
mod peers;
mod search;
mod sleep;
mod temporal;
mod worker;

use explored::{Expander, Expansion, Explored};

use crate::engine::{Backend, Counts, Exploration, Halt};
use crate::model::Unstorable;
use crate::report::Totals;
use crate::symmetry::Asymmetry;
use crate::{Limit, Report};
pub(crate) use level::{Level, Share};
pub(crate) use peers::{Peers, Router, SingleProcess};
pub(crate) use search::{BeforeLevel, Outlook, Search};

/// So many words of states in a level are worth another thread.
const WORDS_PER_THREAD: usize = 1024;

impl<T: Peers> Backend for Search<'_, T> {
    fn checks_temporal(&self) -> bool {
        T::HOLDS_EVERY_STATE
    }

    fn check_safety(&mut self) -> Result<Exploration, Asymmetry> {
        let (failure, limit) = match self.explore() {
            Ok(failure) => (failure, None),
            Err(Halt::Limit(limit)) => (None, Some(limit)),
            // Every process of a cluster finds the same asymmetry, as each replays the same path.
            Err(Halt::Asymmetry(asymmetry)) => return Err(asymmetry),
        };
        // Only one process of a cluster may have seen this, and no other may then say that all holds.
        let limit = match self.context.system.written().and_then(|written| written.unstorable()) {
            Some(Unstorable::Inexact(_)) => Some(Limit::Encoding),
            _ => limit,
        };
        let counts = self.counts(failure.is_some() || limit == Some(Limit::Depth));
        let (Counts { states, depth, firings, ever_true }, limit) = self.peers.conclude(counts, limit);
        let totals = Totals::new(states, depth, &firings);
        Ok(Exploration {
            totals,
            ever_true,
            remarks: Vec::new(),
            failure: failure.filter(|_| limit.is_none()),
            limit,
        })
    }

    fn check_temporal(self, ever_true: &[bool], report: &mut Report) -> Result<(), Halt> {
        let is_proved = self.is_proved_acyclic(ever_true);
        if is_proved && report.description.equations.is_empty() {
            return Ok(());
        }
        drop(self.workers);
        let explored = Explored::new(self.context, self.store, self.levels)?;
        if is_proved && temporal::pass_by_levels(&explored, report)? {
            return Ok(());
        }
        temporal::check(&explored, ever_true, report)
    }
}
