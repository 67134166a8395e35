//! Variants, options, sets and sequences: their types, and the code that builds and takes them apart.

use super::{Binding, Expr, Name, Quantifier, Statement, Type, Typed};
use crate::span::Span;

#[derive(Debug)]
pub(crate) enum DataType {
    /// An enum in which some variant has fields.
    Variants(Vec<Variant>),
    Option(Type),
    Set {
        capacity: Option<Expr>,
        element: Type,
    },
    /// In its brackets stands a capacity, the name of a range, or `first .. last`.
    Sequence {
        first: Expr,
        last: Option<Expr>,
        element: Type,
    },
}

#[derive(Debug)]
pub(crate) struct Variant {
    pub name: Name,
    /// Those in round brackets are named by their positions, from 0.
    pub fields: Vec<Typed>,
}

#[derive(Debug)]
pub(crate) enum DataExpr {
    /// `Name { field: value, ..base }`.
    Fields {
        name: Name,
        fields: Vec<Binding>,
        base: Option<Expr>,
    },
    /// `[a, b]` if it is `ordered`, else `{a, b}`.
    List {
        ordered: bool,
        items: Vec<Expr>,
    },
    Comprehension {
        ordered: bool,
        generator: Generator,
    },
    Aggregate(Aggregate, Generator),
    /// An aggregate of several integers, or of one collection.
    AggregateOf(Aggregate, Vec<Expr>),
    Method(Method),
    Is(Expr, Pattern),
    In(Expr, Expr),
    Match(Match<Expr>),
}

/// `value for quantifiers`. With no value, it is the one name that they bind.
#[derive(Debug)]
pub(crate) struct Generator {
    pub value: Option<Expr>,
    pub quantifiers: Vec<Quantifier>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aggregate {
    Count,
    Sum,
    Min,
    Max,
}

/// `receiver.name(arguments)`.
#[derive(Debug)]
pub(crate) struct Method {
    pub receiver: Expr,
    pub name: Name,
    pub arguments: Vec<Expr>,
}

#[derive(Debug)]
pub(crate) enum DataStatement {
    Let(Let),
    Match(Match<Vec<Statement>>),
    Method(Method),
    Bound(Expr, Option<String>),
}

#[derive(Debug)]
pub(crate) struct Let {
    pub name: Name,
    pub ty: Option<Type>,
    pub value: Expr,
}

/// A `match` whose arms hold statements, or else expressions.
#[derive(Debug)]
pub(crate) struct Match<T> {
    pub subject: Expr,
    pub arms: Vec<Arm<T>>,
    pub otherwise: Option<T>,
}

/// `case patterns where condition: body`.
#[derive(Debug)]
pub(crate) struct Arm<T> {
    pub patterns: Vec<Pattern>,
    pub condition: Option<Expr>,
    pub body: T,
}

#[derive(Debug)]
pub(crate) struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum PatternKind {
    /// `_`, a constant, a variant, or a name to bind.
    Name(Name),
    /// A number, `true` or `false`.
    Literal(Expr),
    /// `Name(a, b)`.
    Positional(Name, Vec<Pattern>),
    /// `Name { a, b: pattern }`. A field with no pattern binds its own name.
    Fields(Name, Vec<(Name, Option<Pattern>)>),
}
