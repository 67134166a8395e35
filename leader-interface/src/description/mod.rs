//! What a model says about itself, as data: its layout, its rules and its properties.
//!
//! The compiler writes a description as JSON. Lists refer to each other by position.

mod fingerprint;
mod form;
mod json;
mod layout;
mod layout_table;
mod property;
mod rule;
mod source;
mod symmetry;

pub use fingerprint::Fingerprinter;
pub use form::*;
#[doc(hidden)]
pub use json::Embedded;
pub use layout::*;
pub use property::*;
pub use rule::*;
pub use source::*;
pub use symmetry::*;

use serde::{Deserialize, Serialize};

/// Everything about a model but its code.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Description {
    /// The model's own file.
    pub file: String,
    /// The files that it includes. Every `line` in a description counts on through these, as if the files
    /// stood end to end, so a line is shown only after [`Description::locate`].
    #[serde(default)]
    pub includes: Vec<Include>,
    /// The `u64` words in a state: at least one.
    pub words: usize,
    /// The words of scratch space that the kernel needs.
    pub scratch_words: usize,
    /// The stack that the kernel needs, beyond a few kilobytes.
    pub stack_bytes: usize,
    /// The types of variables, parameters and notes.
    pub types: Vec<Type>,
    /// What each of those stands for. It is empty if the model is written by hand.
    pub forms: Vec<Form>,
    /// The state's variables.
    pub variables: Vec<Field>,
    /// Start states.
    pub starts: Vec<Rule>,
    /// Rules.
    pub rules: Vec<Rule>,
    /// For each instance of each rule in turn, those that may sleep after it, 64 to a word. Each is
    /// independent of it, comes later in one fixed order, and fires wherever its guard holds. A model
    /// may have no sleep sets at all.
    pub sleep_sets: Vec<Vec<u64>>,
    /// Conditions on one state.
    pub predicates: Vec<Predicate>,
    /// The number of truth slots that the predicates fill.
    pub truth_slots: usize,
    /// The text of all but its rules and start states, as far as a failure can lie there.
    pub declarations: Vec<Declaration>,
    /// The places where code can fault.
    pub sites: Vec<Site>,
    /// What steps can say about themselves.
    pub notes: Vec<Note>,
    /// The texts that [`Clue`]s refer to.
    pub terms: Vec<Vec<Piece>>,
    /// Reachability and LTL properties.
    pub liveness: Vec<Liveness>,
    /// Atoms, each instance of which holds infinitely often in a fair run.
    pub fairness: Vec<usize>,
    /// Atoms that are the left sides of implications within a state expression or an equation. A
    /// report warns of an instance that never held. Each comes just before the atom that it is part of.
    pub premises: Vec<usize>,
    /// Mu-calculus equations.
    pub equations: Vec<Equation>,
    /// The values that equations must have.
    pub checks: Vec<Check>,
    /// The scalarsets that a search could reduce by.
    pub scalarsets: Vec<Scalarset>,
    /// The functions that are written in Rust.
    pub externs: Vec<Extern>,
    /// The lines that read an item of a multiset after it may have been removed. A report warns of them.
    #[serde(default)]
    pub late_reads: Vec<u32>,
    /// A hash of the kernel's code and of this description as the compiler wrote it, but for paths.
    /// It is 0 for a model written by hand.
    #[serde(default)]
    pub digest: u64,
}

impl Description {
    /// The file that a line is in, and its number there.
    pub fn locate(&self, line: u32) -> (&str, u32) {
        let include = self.includes.iter().rfind(|include| include.lines_before < line);
        include.map_or((&self.file, line), |include| (&include.path, line - include.lines_before))
    }
}

/// A file that a model includes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Include {
    /// The path that messages show.
    pub path: String,
    /// The lines in the model's own file and in the includes before this one.
    pub lines_before: u32,
}

/// The name of the invariants through which processes make their assertions. They are no properties of
/// their own, and cannot be left out.
pub const PROCESS_ASSERTIONS: &str = "the code before a step of a process";

/// An `EXTERN` function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Extern {
    /// Its name in the model.
    pub name: String,
    /// The line that declares it, from 1.
    pub line: u32,
    /// The types of its parameters.
    pub parameters: Vec<usize>,
    /// The type of its result.
    pub result: usize,
}

/// A place where a model's code can fault.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    /// The kind of failure.
    pub kind: FailureKind,
    /// The invariant's name, or the text of the `error` or assertion.
    pub name: Option<String>,
    /// What went wrong, as a sentence with no full stop.
    pub message: String,
    /// The type of the fault's value, if a report should show that after the message.
    pub value_type: Option<usize>,
    /// The source line, from 1; 0 if there is none.
    pub line: u32,
}

/// The ways in which a model can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FailureKind {
    /// An invariant is false.
    Invariant,
    /// An assertion is false.
    Assertion,
    /// An `error` statement ran.
    Error,
    /// An undefined value was used.
    Undefined,
    /// A value or an index left its range.
    Range,
    /// Any other fault in a model's code.
    Runtime,
    /// A state has no way on, and is no intended end.
    Deadlock,
    /// A cover was never true.
    Cover,
    /// A reachability or LTL property is false.
    Liveness,
    /// A mu-calculus formula has the wrong value.
    Formula,
    /// A property of steps is false.
    Step,
    /// A start state or a step is none of an abstract model's.
    Refinement,
}

impl FailureKind {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            FailureKind::Invariant => "invariant",
            FailureKind::Assertion => "assertion",
            FailureKind::Error => "error",
            FailureKind::Undefined => "undefined",
            FailureKind::Range => "range",
            FailureKind::Runtime => "runtime",
            FailureKind::Deadlock => "deadlock",
            FailureKind::Cover => "cover",
            FailureKind::Liveness => "liveness",
            FailureKind::Formula => "formula",
            FailureKind::Step => "step",
            FailureKind::Refinement => "refinement",
        }
    }
}
