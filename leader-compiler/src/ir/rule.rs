//! Rules, and the rulesets, aliases and choices around them.

use serde::Serialize;

use super::{Alias, Body, Expr, Id, LocalId, Place};
use crate::span::Span;

/// A rule or a start state. It has one instance for each way to fill its context.
#[derive(Clone, Debug)]
pub struct Rule {
    /// Its declared name.
    pub name: Option<String>,
    /// For a step of a process, whose name holds lines: what it does, in words that outlast an edit.
    pub summary: Option<String>,
    /// What stands around it, outermost first. Rules may share these locals.
    pub context: Vec<Binder>,
    /// When it is enabled; `None` is always.
    pub guard: Option<Expr>,
    /// What it does.
    pub body: Body,
    /// An enabled instance disables those with a higher number.
    pub priority: i64,
    /// What a fair run owes it.
    pub fairness: Fairness,
    /// Who takes the step, for fairness. If empty, each instance answers for itself.
    pub actors: Vec<Actor>,
    /// Its label, if it is a step of a process.
    pub action: Option<ActionId>,
    /// The whole declaration.
    pub span: Span,
}

/// One name that is bound around a rule or a property.
#[derive(Clone, Debug)]
pub enum Binder {
    /// A ruleset's parameter: `count` values from `first`, `step` apart.
    Parameter {
        /// The name.
        local: LocalId,
        /// The first value.
        first: i128,
        /// The distance between values.
        step: i128,
        /// The number of values, which may be 0.
        count: u32,
    },
    /// Each occupied slot of a multiset. It counts as a parameter.
    Choose {
        /// The name of the slot.
        local: LocalId,
        /// The multiset.
        multiset: Place,
    },
    /// An alias, evaluated before the guard.
    Alias(Alias),
}

/// What a fair run owes a rule instance or an actor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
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

/// A process instance: a member of a family, decided by some of the rule's parameters.
#[derive(Clone, Debug, Serialize)]
pub struct Actor {
    /// The family's number.
    pub family: u32,
    /// Positions among the rule's parameters.
    pub parameters: Vec<usize>,
    /// The process's number in its family, for each combination of those parameters, the last
    /// varying fastest. If this is empty, the combination's own number is the process's.
    pub members: Vec<u32>,
}

/// Names an [`Action`].
pub type ActionId = Id<Action>;

/// What formulas call a step of a process.
#[derive(Clone, Debug)]
pub struct Action {
    /// Its name, such as `tau`.
    pub name: String,
}
