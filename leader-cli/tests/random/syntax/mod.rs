//! The syntax tree of a random model. Every name is declared once, so none is ever shadowed.

mod code;
mod data;
mod print;
mod types;

pub use code::*;
pub use data::*;
pub use types::*;

#[derive(Clone, Default)]
pub struct Body {
    pub locals: Vec<Variable>,
    pub statements: Block,
}

#[derive(Clone)]
pub struct Parameter {
    pub variable: Variable,
    pub is_var: bool,
}

#[derive(Clone)]
pub struct Signature {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
}

#[derive(Clone)]
pub struct Routine {
    pub signature: Signature,
    pub body: Body,
}

/// Something that stands around a rule or a property.
#[derive(Clone)]
pub enum Binder {
    Ruleset(Quantifier),
    Members(Clause),
    Choose(Name, Place),
    Alias(Name, Expr),
}

/// A rule, or with no guard and no priority a start state.
#[derive(Clone)]
pub struct Rule {
    pub name: Name,
    pub binders: Vec<Binder>,
    pub priority: u32,
    pub guard: Option<Expr>,
    pub body: Body,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Invariant,
    Assume,
    Cover,
    Final,
}

#[derive(Clone)]
pub struct Property {
    pub role: Role,
    pub name: Name,
    pub binders: Vec<Binder>,
    pub test: Expr,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Deadlock {
    #[default]
    Off,
    Stuck,
    Stuttering,
}

/// A model, with the deadlock mode in which to check it.
#[derive(Clone, Default)]
pub struct Model {
    pub types: Vec<Type>,
    pub variables: Vec<Variable>,
    pub routines: Vec<Routine>,
    pub starts: Vec<Rule>,
    pub rules: Vec<Rule>,
    pub properties: Vec<Property>,
    pub deadlock: Deadlock,
}
