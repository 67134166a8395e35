//! What code reads and writes. Every analysis of a model starts from here.
//!
//! [`Resolver`] turns a body into a tree of [`Node`]s that keeps its control flow, its calls and its
//! accesses to memory. Aliases are gone from that tree, and every argument is a [`Path`]. On top of
//! it, [`Aliases`] says which parameters can share memory, [`Footprint`] lists the accesses of any
//! piece of code with those of its calls, and [`Liveness`] says which local values may still be read.
//! Each sums up a routine once, and uses that summary at every call.

mod alias;
mod footprint;
mod liveness;
mod node;
mod path;
mod resolve;
mod update;

pub use alias::Aliases;
pub use footprint::{Access, Footprint, Origin, Summaries};
pub use liveness::{Live, Liveness};
pub use node::{Effect, Invocation, Loop, LoopKind, Node, Update, visit};
pub use path::{Base, Path, Step, Term};
pub use resolve::Resolver;
pub use update::flag_conditions;
