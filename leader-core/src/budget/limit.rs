//! The reasons for which a check can end without a verdict.

use std::fmt::{self, Display, Formatter};

/// What cut a search short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Limit {
    /// The memory budget, or the machine's memory.
    Memory,
    /// [`Checker::max_time`](crate::Checker::max_time).
    Time,
    /// [`Checker::max_depth`](crate::Checker::max_depth).
    Depth,
    /// [`Checker::max_states`](crate::Checker::max_states).
    States,
    /// [`Checker::cancel`](crate::Checker::cancel).
    Cancelled,
    /// There are more states, or pieces of states, than the checker can number.
    Capacity,
    /// Another process of a cluster died, fell silent or could not begin.
    Peer,
    /// A cluster found the model safe, and does not check its liveness properties or formulas.
    Unchecked,
    /// The symbolic engine was asked for, but cannot make this check. The report's remarks say why.
    ExplicitOnly,
    /// serde does not give back a [`SerdeState`](crate::SerdeState) as it was. A warning says why.
    Encoding,
}

impl Display for Limit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Limit::Memory => "the search ran out of memory",
            Limit::Time => "the search reached its time limit",
            Limit::Depth => "the search reached its depth limit",
            Limit::States => "the search reached its limit on states",
            Limit::Cancelled => "the search was cancelled",
            Limit::Capacity => "the model has more states than the checker can number",
            Limit::ExplicitOnly => "this check needs the explicit engine",
            Limit::Peer => "a process of the cluster was lost",
            Limit::Unchecked => "the model is safe, but a cluster leaves liveness and formulas unchecked",
            Limit::Encoding => "a state cannot be stored exactly",
        })
    }
}

impl std::error::Error for Limit {}
