//! A model checker that lives in your crate.
//!
//! Describe a system as variables and guarded rules, in Murphi. [`rules!`] compiles that to Rust,
//! and a [`Checker`] tries every order in which the rules can fire. Here two clients check that a
//! lock is free, and take it in a later step:
//!
//! ```
//! use leader_core::{Checker, rules};
//!
//! rules! {
//!     mod lock(Rechecks = false);
//!     const Rechecks: false;
//!     type Client: 1 .. 2;
//!     var phase: array [Client] of enum { Idle, SawFree, Holding };
//!         taken: boolean;
//!
//!     startstate taken := false; for c: Client do phase[c] := Idle; end; end;
//!
//!     ruleset c: Client do
//!         rule "look" phase[c] = Idle & !taken ==> phase[c] := SawFree; end;
//!         rule "take" phase[c] = SawFree & !(Rechecks & taken) ==>
//!             taken := true; phase[c] := Holding;
//!         end;
//!         rule "release" phase[c] = Holding ==> taken := false; phase[c] := Idle; end;
//!     end;
//!
//!     invariant "one holder" !(phase[1] = Holding & phase[2] = Holding);
//! }
//!
//! let report = Checker::new(lock::Model).run();
//! let failure = report.assert_fails("one holder");
//! assert_eq!(failure.trace.len(), 4); // look, look, take, take: no trace is shorter
//! println!("{report}");
//! ```
//!
//! With `Rechecks = true` the lock is right, and a test would end in [`Report::assert_holds`].
//!
//! A model can also be written in plain Rust: see [`Definition`].
//!
//! # Promises
//!
//! - Storage is exact: no state is lost to a hash collision.
//! - A search that was cut short is [`Verdict::Incomplete`], and never holds.
//! - A safety trace is a shortest one, and is the same at every thread count.
//! - Safety failures are reported before liveness failures.

#[cfg(feature = "cluster")]
pub mod cluster;
pub mod graph;
pub mod typed;

mod budget;
mod checker;
mod containers;
mod context;
mod engine;
mod explicit;
mod export;
mod model;
mod pool;
mod replay;
mod report;
#[cfg(feature = "macros")]
mod rules;
mod runner;
mod settings;
mod simulation;
mod store;
mod symbolic;
mod symmetry;
mod temporal;

pub use budget::Limit;
pub use checker::{Checker, UnknownProperty};
pub use description::{Claim, FailureKind, Fairness, Formula, Ltl};
pub use leader_derive::Packed;
pub use leader_interface::description;
#[doc(hidden)]
pub use leader_interface::kernel;
pub use leader_interface::value::{Change, Value};
#[cfg(feature = "macros")]
#[doc(hidden)]
pub use leader_macros::compile_model;
#[doc(hidden)]
pub use model::Compiled;
pub use model::{
    Definition, Model, Packed, RuleOptions, SerdeState, Steps, from_fn, from_fn_with_serde, revised,
};
pub use report::{Case, Count, Entries, Failure, Firings, Report, Step, Trace, Unreduced, Verdict};
pub use settings::{Deadlock, Engine, Progress, Symmetry};
