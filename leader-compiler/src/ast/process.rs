//! The statements that only a process has.

use super::{Expr, Name, Quantifier, Statement};

#[derive(Debug)]
pub(crate) enum ProcessStatement {
    /// `in(port, patterns) where condition`.
    In(Expr, Vec<Pattern>, Option<Expr>),
    /// `out(port, values)`.
    Out(Expr, Vec<Expr>),
    Action(Name, Vec<Expr>),
    Await(Expr),
    Stop,
    Select(Branches),
    Parallel(Branches),
    Restrict(Vec<Name>, Vec<Statement>),
    /// `callee(arguments) as label`.
    Labelled {
        callee: Name,
        arguments: Vec<Expr>,
        label: Name,
    },
}

/// What `in` does with one of the values that it is offered.
#[derive(Debug)]
pub(crate) enum Pattern {
    /// `var name`.
    Bind(Name),
    Equal(Expr),
}

/// Blocks, each of which stands once for each value of the indices.
#[derive(Debug)]
pub(crate) struct Branches {
    pub indices: Vec<Quantifier>,
    pub blocks: Vec<Vec<Statement>>,
}
