//! A model as it was written. Parts with a syntax error are kept as `Invalid`, so that the rest can
//! still be checked.

pub(crate) mod data;
mod expr;
mod process;
mod statement;

use std::collections::HashSet;

pub(crate) use expr::*;
pub(crate) use process::*;
pub(crate) use statement::*;

use crate::ir::{Fairness, Role};
use crate::span::Span;

/// A whole model.
#[derive(Debug, Default)]
pub(crate) struct Program {
    pub items: Vec<Item>,
    /// Names whose declarations a syntax error may have hidden.
    pub doubtful: HashSet<String>,
    /// Where the text ends.
    pub end: Span,
}

/// A name, or the contents of a string.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

/// Something at the top level, or inside a ruleset.
#[derive(Debug)]
pub(crate) struct Item {
    pub kind: ItemKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum ItemKind {
    Declarations(Vec<Declaration>),
    Routine(Box<Routine>),
    Process(Box<Routine>),
    System(Box<Routine>),
    Rule(Box<Rule>),
    Start(Box<Rule>),
    /// A ruleset, a `choose` or an alias, with what it surrounds.
    Group(Vec<Binder>, Vec<Item>),
    Property(Box<Property>),
    Equation(Box<Equation>),
    Check(Check),
    Refinement(Box<Refinement>),
    /// A `let` inside a ruleset.
    Let(Box<data::Let>),
}

/// Names, and what they all stand for.
#[derive(Debug)]
pub(crate) struct Declaration {
    pub names: Vec<Name>,
    pub kind: DeclarationKind,
}

#[derive(Debug)]
pub(crate) enum DeclarationKind {
    Constant(Expr),
    Type(Type),
    Variable(Type),
}

#[derive(Debug)]
pub(crate) struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum TypeKind {
    Named(Name),
    Range(Box<Expr>, Box<Expr>),
    Enum(Vec<Name>),
    Scalarset(Box<Expr>),
    Union(Vec<Type>),
    Record(Vec<Typed>),
    Array { index: Box<Type>, element: Box<Type> },
    Multiset { capacity: Box<Expr>, element: Box<Type> },
    Port(Vec<Type>),
    Data(Box<data::DataType>),
    Invalid,
}

/// Fields or parameters of one type.
#[derive(Debug)]
pub(crate) struct Typed {
    pub names: Vec<Name>,
    pub ty: Type,
}

/// Parameters of one type.
#[derive(Debug)]
pub(crate) struct Parameters {
    pub writable: bool,
    pub typed: Typed,
}

/// A procedure, a function, a process or the system.
#[derive(Debug)]
pub(crate) struct Routine {
    pub name: Name,
    /// `None` after a syntax error among them.
    pub parameters: Option<Vec<Parameters>>,
    pub result: Option<Type>,
    pub body: Body,
    /// Whether it is an `EXTERN` function, whose body is empty.
    pub external: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Body {
    pub declarations: Vec<Declaration>,
    pub statements: Vec<Statement>,
}

/// A rule or a start state.
#[derive(Debug)]
pub(crate) struct Rule {
    pub name: Option<String>,
    pub fairness: Fairness,
    /// The parameters in which instances may differ and still count as one for fairness.
    pub group: Vec<Name>,
    pub priority: i64,
    pub guard: Option<Expr>,
    pub body: Body,
}

/// One name that is bound around rules.
#[derive(Debug)]
pub(crate) enum Binder {
    Parameter(Quantifier),
    Choose(Binding),
    Alias(Binding),
}

/// `name: value`, in an alias or over a multiset.
#[derive(Debug)]
pub(crate) struct Binding {
    pub name: Name,
    pub value: Expr,
}

#[derive(Debug)]
pub(crate) struct Property {
    pub name: Option<String>,
    pub kind: PropertyKind,
    pub condition: Expr,
}

#[derive(Debug)]
pub(crate) enum PropertyKind {
    Predicate(Role),
    Fairness,
    Liveness,
    CanGetTo(Expr),
}

/// A `FORMULA`.
#[derive(Debug)]
pub(crate) struct Equation {
    pub name: Name,
    pub greatest: bool,
    pub formula: Expr,
}

#[derive(Debug)]
pub(crate) struct Check {
    pub name: Option<String>,
    pub expected: bool,
    pub equation: Name,
}

/// `refines model with bindings end`.
#[derive(Debug)]
pub(crate) struct Refinement {
    /// The path of the abstract model's file, or the name of one that stands inline.
    pub name: Option<String>,
    pub model: Program,
    pub is_inline: bool,
    pub mapping: Vec<Mapping>,
}

/// What a constant, a type, a variable or a part of a variable of an abstract model stands for.
#[derive(Debug)]
pub(crate) struct Mapping {
    pub name: Name,
    pub path: Vec<Part>,
    pub value: Expr,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Part {
    Field(Name),
    /// Each element of an array, with a name for its index.
    Element(Name),
}
