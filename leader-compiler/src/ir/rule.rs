//! Rules, and the rulesets, aliases and choices around them.

pub use leader_interface::description::{Actor, Fairness};

use super::{Alias, Body, Expr, Id, LocalId, Place};
use crate::span::Span;

/// A rule or a start state. It has one instance for each way to fill its context.
#[derive(Clone, Debug, Default)]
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

/// Names an [`Action`].
pub type ActionId = Id<Action>;

/// What formulas call a step of a process.
#[derive(Clone, Debug)]
pub struct Action {
    /// Its name, such as `tau`.
    pub name: String,
}
