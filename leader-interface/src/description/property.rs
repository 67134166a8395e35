//! Properties of states, of runs and of the graph.

use serde::{Deserialize, Serialize};

use super::Parameter;

/// A condition on one state.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Predicate {
    /// Its declared name.
    pub name: Option<String>,
    /// Its line, from 1; 0 if there is none.
    pub line: u32,
    /// Its text in the model.
    pub source: String,
    /// The parameters that tell its instances apart.
    pub parameters: Vec<Parameter>,
    /// What it is for.
    pub role: Role,
}

/// What a [`Predicate`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The kernel faults where an instance is false.
    Invariant,
    /// The kernel drops a state in which an instance is false.
    Assumption,
    /// It must hold somewhere. This truth slot tells where some instance does.
    Cover(usize),
    /// It is a limit that the model sets itself, and its name says which. This truth slot tells where
    /// it held back a step whose guard was true.
    Bound(usize),
    /// It marks an intended end. This truth slot tells where some instance holds.
    Final(usize),
    /// A temporal property asks about it. Its instances have the truth slots from this one on.
    Atom(usize),
    /// A step faults if an instance is false of the states before and after it.
    Step,
    /// It maps states to those of an abstract model. A start state or a step that has no match there faults.
    Refinement,
    /// It belongs to a property that this check leaves out, and is not evaluated.
    Skipped,
}

/// A reachability or LTL property. Its atoms are predicates that all have the same parameters,
/// followed by one for each [`Ltl::Forall`] around them. It must hold for each instance.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Liveness {
    /// Its declared name.
    pub name: Option<String>,
    /// Its line, from 1; 0 if there is none.
    pub line: u32,
    /// What it claims.
    pub claim: Claim,
}

/// What a [`Liveness`] property claims.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    /// A `to` state can be reached from every reachable `from` state.
    CanGetTo {
        /// `None` is every state.
        from: Option<usize>,
        /// The goal.
        to: usize,
    },
    /// Every fair run satisfies a formula.
    Ltl(Ltl),
}

/// A formula of linear temporal logic.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ltl {
    /// The predicate at this position holds now.
    Atom(usize),
    /// It does not hold.
    Not(Box<Ltl>),
    /// Both hold.
    And(Box<Ltl>, Box<Ltl>),
    /// At least one holds.
    Or(Box<Ltl>, Box<Ltl>),
    /// The second holds if the first does.
    Implies(Box<Ltl>, Box<Ltl>),
    /// It holds from every point on.
    Always(Box<Ltl>),
    /// It holds from some point on.
    Eventually(Box<Ltl>),
    /// The second holds at some point, and the first at every point before.
    Until(Box<Ltl>, Box<Ltl>),
    /// It holds for each of so many values. Every atom within has one more parameter, for that value.
    Forall(u32, Box<Ltl>),
}

/// A mu-calculus equation. No cycle of equations may pass through both kinds of fixpoint.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Equation {
    /// Its name.
    pub name: String,
    /// Whether it is the greatest fixpoint and not the least.
    pub greatest: bool,
    /// Its right side.
    pub formula: Formula,
}

/// A formula of the modal mu-calculus.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Formula {
    /// The predicate at this position holds.
    Atom(usize),
    /// The equation at this position is true.
    Variable(usize),
    /// All of these hold; true if there are none.
    And(Vec<Formula>),
    /// One of these holds; false if there are none.
    Or(Vec<Formula>),
    /// Some step of the rules at these positions leads to the formula.
    Diamond(Vec<usize>, Box<Formula>),
    /// Every step of the rules at these positions leads to the formula.
    Box(Vec<usize>, Box<Formula>),
}

/// The value that an equation must have at every start state.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    /// Its declared name.
    pub name: Option<String>,
    /// Its line, from 1; 0 if there is none.
    pub line: u32,
    /// The equation's position.
    pub equation: usize,
    /// The value.
    pub expected: bool,
}
