//! The typed IR: guarded commands with every name resolved and every constant folded.
//!
//! Conversions are implicit. Wherever a value meets a type (a store, an argument, a result, an
//! index, a comparison) the two are compatible, and the code generator converts and checks.

pub(crate) mod access;
mod arena;
mod code;
mod effects;
pub(crate) mod fold;
mod form;
pub(crate) mod interval;
mod property;
mod rule;
mod types;
mod walk;

pub(crate) use arena::id_at;
pub use arena::{Arena, Id, Position};
pub use code::*;
pub use effects::*;
pub use form::*;
pub use property::*;
pub use rule::*;
pub use types::*;

use crate::span::Span;

/// A whole model.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Every type, named or not.
    pub types: Types,
    /// The top-level constants, after overrides.
    pub constants: Vec<Constant>,
    /// The state.
    pub variables: Arena<Variable>,
    /// Every name that is bound inside a routine, a rule or a ruleset.
    pub locals: Arena<Local>,
    /// Procedures and functions. One calls only itself and earlier ones.
    pub routines: Arena<Routine>,
    /// Start states. They have no guard.
    pub starts: Vec<Rule>,
    /// Rules, in source order.
    pub rules: Vec<Rule>,
    /// The names that rules' labels can have.
    pub actions: Arena<Action>,
    /// Everything that is evaluated on a state, and the goals of `cover` statements.
    pub predicates: Arena<Predicate>,
    /// `LIVENESS` declarations.
    pub liveness: Vec<Liveness>,
    /// `FAIRNESS` declarations: each instance of each must hold infinitely often.
    pub fairness: Vec<PredicateId>,
    /// The left sides of the implications that `liveness` and `equations` do not show as such.
    pub premises: Vec<PredicateId>,
    /// `FORMULA` equations.
    pub equations: Arena<Equation>,
    /// `CHECK` declarations.
    pub checks: Vec<Check>,
    /// The abstract models that it refines.
    pub refinements: Vec<Refinement>,
    /// The names and texts that a report may show.
    pub declarations: Vec<(Option<String>, Span)>,
}

impl Model {
    /// The `EXTERN` functions, in source order.
    pub fn externs(&self) -> impl Iterator<Item = (RoutineId, &Routine)> {
        self.routines.iter().filter(|(_, routine)| routine.external)
    }
}

/// A top-level constant.
#[derive(Clone, Debug)]
pub struct Constant {
    /// Its name.
    pub name: String,
    /// Its type, which is simple.
    pub ty: TypeId,
    /// Its value, as in [`ExprKind::Constant`].
    pub value: i128,
}

/// Names a [`Variable`].
pub type VariableId = Id<Variable>;

/// A state variable.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: TypeId,
    /// Its declaration.
    pub span: Span,
}

/// Names a [`Local`].
pub type LocalId = Id<Local>;

/// A local variable, a parameter, a quantified name or an alias. Its binder says which.
#[derive(Clone, Debug)]
pub struct Local {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: TypeId,
    /// Its declaration.
    pub span: Span,
}

/// Names a [`Routine`].
pub type RoutineId = Id<Routine>;

/// A procedure or a function.
#[derive(Clone, Debug)]
pub struct Routine {
    /// Its name.
    pub name: String,
    /// Its parameters.
    pub parameters: Vec<Parameter>,
    /// A function's result type.
    pub result: Option<TypeId>,
    /// Its code.
    pub body: Body,
    /// Whether it is an `EXTERN` function: pure Rust code, with no body here and no `var` parameter.
    pub external: bool,
    /// The whole declaration.
    pub span: Span,
}

/// A routine's parameter.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// The name that it binds.
    pub local: LocalId,
    /// A `var` parameter: its argument is an [`ExprKind::Read`] of a type that is
    /// [`Types::identical`] to its own.
    pub writable: bool,
}
