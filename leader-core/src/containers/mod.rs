//! Collections that draw on a budget, and the graph algorithms that work on them.

mod bits;
mod buffer;
mod components;
mod digraph;
mod interner;
mod pages;
mod paths;
mod state_log;

pub(crate) use bits::{Bits, folded_multiply, ones};
pub(crate) use buffer::Buffer;
pub(crate) use components::{Component, Components};
pub(crate) use digraph::{Digraph, MAX_ORDER, Within};
pub(crate) use interner::Interner;
pub(crate) use pages::{HUGE_PAGE, Pages, footprint, prefetch, prefetch_to_write};
pub(crate) use paths::PathFinder;
pub(crate) use state_log::StateLog;
