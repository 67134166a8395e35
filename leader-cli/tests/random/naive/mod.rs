//! The language's meaning, spelt out as directly as possible: a tree-walking evaluator over boxed
//! values and a level-by-level search. It shares no code with the product.

mod changes;
mod data;
mod expressions;
mod machine;
mod orbits;
mod search;
mod statements;

pub use orbits::orbits;
pub use search::{Counts, Verdict, firings, reachable, search};

use crate::syntax::{Name, Value};

/// A way for a model to fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Failure {
    Invariant(Name),
    Assertion(Name),
    Error(Name),
    Cover(Name),
    Deadlock,
    Undefined,
    Range,
    Runtime,
    /// The outcome depends on an order that the language leaves open. No model is kept that has this.
    Unspecified,
}

impl Failure {
    /// What a report calls it.
    pub fn kind(self) -> &'static str {
        match self {
            Failure::Invariant(_) => "invariant",
            Failure::Assertion(_) => "assertion",
            Failure::Error(_) => "error",
            Failure::Cover(_) => "cover",
            Failure::Deadlock => "deadlock",
            Failure::Undefined => "undefined",
            Failure::Range => "range",
            Failure::Runtime => "runtime",
            Failure::Unspecified => "unspecified",
        }
    }

    pub fn name(self) -> Option<Name> {
        match self {
            Failure::Invariant(name)
            | Failure::Assertion(name)
            | Failure::Error(name)
            | Failure::Cover(name) => Some(name),
            _ => None,
        }
    }
}

/// Why code stopped before its end.
#[derive(PartialEq)]
enum Stop {
    Failed(Failure),
    Abandoned,
    Returned(Value),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Stop {
        Stop::Failed(failure)
    }
}

type Run<T> = Result<T, Stop>;

/// The value of each state variable.
type State = Vec<Value>;
