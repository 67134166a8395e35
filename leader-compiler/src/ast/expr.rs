//! Expressions. Temporal formulas are written with the same operators, so they are expressions too.

use super::data::DataExpr;
use super::{Binding, Name, Type};
use crate::ir::{Comparison, Operator};
use crate::span::Span;

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    Integer(i128),
    Boolean(bool),
    Undefined,
    Name(Name),
    Bracketed(Box<Expr>),
    Select(Box<Expr>, Vec<Selector>),
    Call(Name, Vec<Expr>),
    Prefix(Prefix, Box<Expr>),
    Chain(Chain),
    Conditional(Box<[Expr; 3]>),
    Quantified {
        all: bool,
        quantifiers: Vec<Quantifier>,
        body: Box<Expr>,
    },
    IsUndefined(Box<Expr>),
    IsMember(Box<Expr>, Box<Type>),
    MultisetCount(Box<SlotTest>),
    Data(Box<DataExpr>),
    /// `BOX` if it is about `all` steps, else `DIAM`.
    Modal {
        all: bool,
        labels: Labels,
        body: Box<Expr>,
    },
    Invalid,
}

impl Expr {
    /// The expression inside any brackets.
    pub fn unbracketed(&self) -> &Expr {
        let mut expr = self;
        while let ExprKind::Bracketed(inner) = &expr.kind {
            expr = inner;
        }
        expr
    }

    /// What stands before any fields and indices, and then those.
    pub fn base_and_selectors(&self) -> (&Expr, &[Selector]) {
        if let ExprKind::Select(base, selectors) = &self.kind { (base, selectors) } else { (self, &[]) }
    }
}

#[derive(Debug)]
pub(crate) enum Selector {
    Field(Name),
    /// An index, and the span of its brackets.
    Index(Expr, Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prefix {
    Not,
    Plus,
    Minus,
    Complement,
    Always,
    Eventually,
}

/// Operands with operators of one precedence between them. It is flat, however long.
#[derive(Debug)]
pub(crate) struct Chain {
    /// Two or more.
    pub operands: Vec<Expr>,
    /// One fewer.
    pub operators: Vec<(Infix, Span)>,
}

impl Chain {
    /// The first operator, which for all but arithmetic is the only kind in the chain.
    pub fn operator(&self) -> Infix {
        self.operators[0].0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Infix {
    Implies,
    Until,
    /// `&` and `|`, which also take integers, or `&&` and `||`, which do not.
    Junction {
        all: bool,
        bitwise: bool,
    },
    Compare(Comparison),
    Arithmetic(Operator),
}

#[derive(Debug)]
pub(crate) struct Quantifier {
    pub name: Name,
    pub domain: Domain,
    /// The condition after `where`.
    pub filter: Option<Expr>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Domain {
    Type(Type),
    Steps(Box<Steps>),
    /// `in` a collection.
    Members(Expr),
    /// `subset` of a set.
    Subsets(Expr),
}

impl Quantifier {
    /// Whether it is as plain Murphi has it: a type or some integers, with no `where`.
    pub fn is_plain(&self) -> bool {
        self.filter.is_none() && matches!(self.domain, Domain::Type(_) | Domain::Steps(_))
    }
}

#[derive(Debug)]
pub(crate) struct Steps {
    pub from: Expr,
    pub to: Expr,
    pub by: Option<Expr>,
}

/// `i: m, p`.
#[derive(Debug)]
pub(crate) struct SlotTest {
    pub slot: Binding,
    pub test: Expr,
}

/// The steps that a `DIAM` or a `BOX` is about.
#[derive(Debug)]
pub(crate) struct Labels {
    /// Whether it is every step but those listed.
    pub except: bool,
    pub listed: Vec<StepLabel>,
}

#[derive(Debug)]
pub(crate) enum StepLabel {
    /// A rule's name, in quotes.
    Rule(Name),
    /// An action, or `tau`.
    Action(Name),
}
