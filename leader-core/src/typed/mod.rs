//! A model's states and steps as plain Rust values.
//!
//! The module that [`rules!`](crate::rules) makes has a `State` with a field for each variable, a
//! `Rule` with a variant for each rule, and a type for each of the model's. Traces yield them, a
//! [`Run`] steps through them by hand, [`Conformance`] holds real code to them, and [`LogCheck`]
//! the log of a real run.
//!
//! ```
//! use leader_core::{Checker, rules};
//!
//! rules! {
//!     mod tank;
//!     var level: 0 .. 9;
//!     startstate level := 0; end;
//!     ruleset litres: 2 .. 3 do
//!         rule "pour in" level < 5 ==> level := level + litres; end;
//!     end;
//!     invariant "below the brim" level < 7;
//! }
//!
//! let report = Checker::new(tank::Model).deadlock(leader_core::Deadlock::Off).run();
//! let trace = &report.assert_fails("below the brim").trace;
//! assert_eq!(trace.rules(tank::Model)[2], tank::Rule::PourIn { litres: 3 });
//! assert_eq!(trace.states(tank::Model)[3], tank::State { level: 7 });
//! ```

mod array;
mod conformance;
mod coverage;
mod invariant;
mod log;
mod mismatch;
mod multiset;
mod run;
mod script;
#[doc(hidden)]
pub mod support;
mod trace;

pub use array::Array;
pub use conformance::Conformance;
pub use invariant::WithInvariant;
pub use log::{LogCheck, LogError};
pub use mismatch::{Divergence, Mismatch, Tested};
pub use multiset::Multiset;
pub use run::{Run, StepError};
pub use script::Implementation;

use crate::Model;
use support::{Instance, Variables};

/// A model with Rust types for its states and steps. `rules!` implements it.
pub trait Typed: Model<State: Variables> {
    /// A rule with its parameters.
    type Rule: Instance;
    /// A start state with its parameters.
    type Start: Instance;

    /// The typed form of a packed state, such as [`Step::state`](crate::Step::state).
    ///
    /// # Panics
    /// It may, if the words are not a reachable state of this model.
    fn unpack(&self, words: &[u64]) -> Self::State {
        Variables::read(self.define().into_system().description.read_state(words))
    }
}

impl<M: Typed> Typed for &M {
    type Rule = M::Rule;
    type Start = M::Start;
}
