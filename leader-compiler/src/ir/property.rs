//! Properties of states, of runs and of the graph.

use std::ops::Range;

use super::{Binder, Expr, Id, Model};
use crate::span::Span;

/// Names a [`Predicate`].
pub type PredicateId = Id<Predicate>;

/// A condition on one state, with one instance for each way to fill its context.
#[derive(Clone, Debug)]
pub struct Predicate {
    /// Its declared name.
    pub name: Option<String>,
    /// What it is for.
    pub role: Role,
    /// What stands around it, outermost first.
    pub context: Vec<Binder>,
    /// The condition; `None` for the goal of a `cover` statement, and for a bound.
    pub condition: Option<Expr>,
    /// Its source.
    pub span: Span,
}

/// What a [`Predicate`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Every instance must hold in every state.
    Invariant,
    /// A state in which an instance is false is dropped.
    Assumption,
    /// Some instance must hold in some state.
    Cover,
    /// It is met where a bound holds a step back, which the report then says.
    Bound,
    /// A state in which an instance holds is an intended end.
    Final,
    /// A maximal state expression of a temporal property, with that property's context.
    Atom,
    /// Every instance must hold after every step. It changes nothing.
    Step,
    /// The mapping of a [`Refinement`]. In place of a condition it has the abstract state, as a record.
    Refinement,
}

/// A claim that each start state maps to one of an abstract model, and each step to a step or to no change.
#[derive(Clone, Debug)]
pub struct Refinement {
    /// The mapping, which has no context and changes nothing.
    pub mapping: PredicateId,
    /// The abstract model, which claims nothing. Its types are the first of those of the model that refines it.
    pub model: Model,
    /// The positions of the types that were made for it.
    pub own_types: Range<usize>,
}

/// A `LIVENESS` declaration. Its atoms share its context, and are matched instance by instance.
#[derive(Clone, Debug)]
pub struct Liveness {
    /// Its declared name.
    pub name: Option<String>,
    /// What it claims.
    pub claim: Claim,
    /// The whole declaration.
    pub span: Span,
}

/// What a `LIVENESS` declaration claims.
#[derive(Clone, Debug)]
pub enum Claim {
    /// A `to` state can be reached from every reachable `from` state.
    CanGetTo {
        /// `None` is every state.
        from: Option<PredicateId>,
        /// The goal.
        to: PredicateId,
    },
    /// Every fair run satisfies a formula.
    Ltl(Ltl),
}

/// A formula of linear temporal logic.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the usual operators")]
pub enum Ltl {
    Atom(PredicateId),
    Not(Box<Ltl>),
    And(Box<Ltl>, Box<Ltl>),
    Or(Box<Ltl>, Box<Ltl>),
    Implies(Box<Ltl>, Box<Ltl>),
    Always(Box<Ltl>),
    Eventually(Box<Ltl>),
    Until(Box<Ltl>, Box<Ltl>),
    /// It holds for each of so many values of one more parameter, which ends its atoms' contexts.
    Forall(u32, Box<Ltl>),
}

/// Names an [`Equation`].
pub type EquationId = Id<Equation>;

/// A `FORMULA`. No cycle of equations passes through both kinds of fixpoint.
#[derive(Clone, Debug)]
pub struct Equation {
    /// Its name.
    pub name: String,
    /// Whether it is the greatest fixpoint (`-=`) and not the least (`+=`).
    pub greatest: bool,
    /// Its right side.
    pub formula: Formula,
    /// The whole declaration.
    pub span: Span,
}

/// A formula of the modal mu-calculus.
#[derive(Clone, Debug)]
pub enum Formula {
    /// A state expression.
    Atom(PredicateId),
    /// The value of an equation.
    Variable(EquationId),
    /// All of these; `TT` if there are none.
    And(Vec<Formula>),
    /// One of these; `FF` if there are none.
    Or(Vec<Formula>),
    /// Some step of the rules at these positions leads to the formula.
    Diamond(Vec<usize>, Box<Formula>),
    /// Every step of the rules at these positions leads to the formula.
    Box(Vec<usize>, Box<Formula>),
}

/// A `CHECK` declaration.
#[derive(Clone, Debug)]
pub struct Check {
    /// Its declared name.
    pub name: Option<String>,
    /// The formula that it asks about.
    pub equation: EquationId,
    /// The value that the formula must have at every start state.
    pub expected: bool,
    /// The whole declaration.
    pub span: Span,
}
