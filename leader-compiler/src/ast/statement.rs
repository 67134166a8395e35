//! Statements.

use super::data::DataStatement;
use super::{Binding, Expr, Name, ProcessStatement, Quantifier, SlotTest};
use crate::span::Span;

#[derive(Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum StatementKind {
    Assign(Expr, Expr),
    Call(Name, Vec<Expr>),
    Clear(Expr),
    Undefine(Expr),
    If(Vec<(Expr, Vec<Statement>)>, Vec<Statement>),
    Switch(Expr, Vec<(Vec<Expr>, Vec<Statement>)>, Vec<Statement>),
    For(Vec<Quantifier>, Vec<Statement>),
    While(Expr, Vec<Statement>),
    Alias(Vec<Binding>, Vec<Statement>),
    Return(Option<Expr>),
    Assert(Expr, Option<String>),
    Assume(Expr),
    Cover(Expr, Option<String>),
    Error(String),
    PutText(String),
    Put(Expr),
    MultisetAdd(Expr, Expr),
    MultisetRemove(Expr, Expr),
    MultisetRemoveWhere(Box<SlotTest>),
    Data(Box<DataStatement>),
    Process(Box<ProcessStatement>),
}
