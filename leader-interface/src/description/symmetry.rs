//! What is known about the order of a model's scalarsets.

use serde::{Deserialize, Serialize};

/// A scalarset with several members, which occurs in the state.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scalarset {
    /// Its type.
    pub ty: usize,
    /// Why a reduction by it could change a verdict, as far as that is known before the search.
    pub obstacles: Vec<Obstacle>,
    /// The sites at which code faults if it is watched, and turns out to depend on its order.
    pub sites: Vec<u32>,
}

/// A reason not to reduce by a scalarset.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Obstacle {
    /// The source line, from 1; 0 if there is none.
    pub line: u32,
    /// A sentence with no full stop.
    pub reason: String,
    /// The predicate that is the cause, if one is. A check that skips it has no such obstacle.
    pub predicate: Option<usize>,
}

impl super::Description {
    /// Whether a fault at this site is no failure, but a dependence on the order of a scalarset.
    pub fn is_order_check(&self, site: u32) -> bool {
        self.scalarsets.iter().any(|scalarset| scalarset.sites.contains(&site))
    }
}
