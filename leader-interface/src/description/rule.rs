//! Rules, their parameters, and what their steps can say.

use serde::{Deserialize, Serialize};

use super::{Clue, Phrase};

/// A rule or a start state.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rule {
    /// Its declared name.
    pub name: Option<String>,
    /// The line where it starts, from 1; 0 if there is none.
    pub line: u32,
    /// Its text in the model.
    pub source: String,
    /// The parameters that tell its instances apart.
    pub parameters: Vec<Parameter>,
    /// An enabled instance disables those of rules with a higher number.
    pub priority: i64,
    /// What a fair run owes each instance, or each actor.
    pub fairness: Fairness,
    /// Who takes the step, for fairness. If empty, each instance answers for itself.
    pub actors: Vec<Actor>,
    /// The start of its label, if it is a step of a process. Its notes give the rest.
    pub action: Option<String>,
}

/// A parameter of a rule or a property: `count` values from `first`, `step` apart.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Its type, which is simple.
    pub ty: usize,
    /// The first value: an integer itself, else an ordinal in the type.
    pub first: i128,
    /// The distance between values.
    pub step: i128,
    /// The number of values.
    pub count: u32,
    /// Whether it numbers a multiset's slots. The item in the slot, which a note gives, is then
    /// what identifies the instance.
    pub chosen: bool,
}

/// What a fair run owes a rule instance or an actor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fairness {
    /// Nothing.
    Unfair,
    /// A step, if it stays enabled.
    #[default]
    Weak,
    /// A step, if it is enabled infinitely often.
    Strong,
}

/// A process instance, or a group of one rule's instances: a member of a family, decided by some of
/// a rule's parameters.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Actor {
    /// The family's number.
    pub family: u32,
    /// Positions among the rule's parameters.
    pub parameters: Vec<usize>,
    /// The process's number in its family, for each combination of those parameters, the last
    /// varying fastest. If this is empty, the combination's own number is the process's.
    pub members: Vec<u32>,
}

impl Actor {
    /// The groups of the instances of the rule at this position that agree on `parameters`. Their
    /// families are numbered down from the top, as those of processes are up from 0.
    pub fn group(rule: usize, parameters: Vec<usize>) -> Actor {
        Actor { family: u32::MAX - rule as u32, parameters, members: Vec::new() }
    }
}

/// Something that a step says about itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Note {
    /// What it is for.
    pub purpose: Purpose,
    /// What it says.
    pub content: Content,
}

/// What a [`Note`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// The next piece of the text of `put` statements.
    Output,
    /// The next piece of the step's label.
    Label,
    /// The item that the parameter at this position chose.
    Item(usize),
    /// The next piece of the line that says what a process did, which a trace shows like a `put`.
    Narration(Phrase),
    /// A part of the reason why a condition is false.
    Clue(Clue),
    /// The abstract state after the step, by the refinement at this position among the predicates.
    AbstractState(usize),
    /// The words of the state that the step made, before a check of the step failed.
    Successor,
}

/// What a [`Note`] says.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    /// These characters.
    Text(String),
    /// A value of this type. It is undefined if the note comes with no words.
    Value(usize),
}
