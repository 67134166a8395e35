//! The narrow interface between a model and the algorithms: packed states, a batch at a time.

mod interface;

pub use interface::*;
