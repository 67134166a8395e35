//! What a report needs to point into a model's text, and to say why a condition is false.

use serde::{Deserialize, Serialize};

/// A routine, a process, a property, or the head of a ruleset or an alias, as it is written.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Declaration {
    /// Its name, if it is a property or a formula that has one.
    pub name: Option<String>,
    /// The line where it starts, from 1.
    pub line: u32,
    /// Its text.
    pub source: String,
}

/// A part of the sentence that says what a step of a process does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phrase {
    /// The process that acts or sends.
    Actor,
    /// The process that receives, at this line of its file.
    Partner(u32),
    /// The name of the port on which they meet.
    Port,
    /// What is sent, or what a process does alone.
    Deed,
    /// The words between those.
    Filler,
}

/// What code says as it goes through a false invariant or assertion again, to find each way in
/// which it is false. Those ways form a tree, which it walks depth first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clue {
    /// It enters a branch that lies within so many others.
    Branch(usize),
    /// The branch is for this value of the quantified name with this number.
    Member {
        /// The name's number.
        name: usize,
        /// The position of the term that spells it.
        term: usize,
    },
    /// The quantified name with this number now has this value.
    Bound(usize),
    /// It read this value from the term at this position.
    Read(usize),
    /// The condition is false on this branch.
    Found,
}

/// A piece of a term, which is the text of a variable or an expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Piece {
    /// These characters.
    Text(String),
    /// The value of the quantified name with this number.
    Name(usize),
}
