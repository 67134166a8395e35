//! Processes as the checker leaves them: typed, with every name resolved.

use crate::ir::{ActionId, Arena, Expr, Id, LocalId, Quantifier, Statement, TypeId};
use crate::span::Span;

pub(crate) type PortId = Id<Port>;
pub(crate) type DefinitionId = Id<Definition>;

/// The type of a port, or of an array of ports.
#[derive(Clone, Debug, Default)]
pub(crate) struct PortType {
    /// The index types, outermost first.
    pub dimensions: Vec<TypeId>,
    /// The types of the values in one message.
    pub payload: Vec<TypeId>,
}

/// A declared port, a port parameter, or the private copy that a restriction makes.
#[derive(Clone, Debug)]
pub(crate) struct Port {
    pub name: String,
    pub ty: PortType,
    /// Whether a step on it needs a partner.
    pub restricted: bool,
}

/// A port, or a part of an array of ports.
#[derive(Clone, Debug)]
pub(crate) struct PortUse {
    pub port: PortId,
    pub indices: Vec<Expr>,
    pub span: Span,
}

/// A process definition, or the system.
#[derive(Debug)]
pub(crate) struct Definition {
    pub name: String,
    pub parameters: Vec<Parameter>,
    /// Its variables, declared or bound by `in` or `select`. Each call starts them undefined.
    pub variables: Vec<LocalId>,
    pub body: Vec<Term>,
    /// Its name.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Parameter {
    Value(LocalId),
    Port(PortId),
}

/// A statement of a process.
#[derive(Debug)]
pub(crate) struct Term {
    pub kind: TermKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum TermKind {
    /// Ordinary code that writes none of the model's variables.
    Compute(Statement),
    Await(Expr),
    Step(Step),
    If(Vec<(Expr, Vec<Term>)>, Vec<Term>),
    While(Expr, Vec<Term>),
    For(Quantifier, Vec<Term>),
    Select(Vec<LocalId>, Vec<Vec<Term>>),
    Parallel(Vec<LocalId>, Vec<Vec<Term>>),
    Restrict(Vec<PortId>, Vec<Term>),
    Call(Call),
    Return,
    Stop,
}

/// What takes a step.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    /// A statement that may write the model's variables.
    Write(Box<Statement>),
    Action(ActionId, Vec<Expr>),
    Out(PortUse, Vec<Expr>),
    In(Input),
}

#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub port: PortUse,
    pub patterns: Vec<Pattern>,
    /// It sees what the patterns bind.
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) enum Pattern {
    Bind(LocalId),
    Equal(Expr),
}

/// A call of a process, with its arguments beside their parameters.
#[derive(Debug)]
pub(crate) struct Call {
    pub callee: DefinitionId,
    pub values: Vec<(LocalId, Expr)>,
    pub ports: Vec<(PortId, PortUse)>,
    /// The name that `as` gives to the process that it starts.
    pub label: Option<(String, Span)>,
}

/// A model's ports and process definitions.
#[derive(Debug, Default)]
pub(crate) struct Library {
    pub ports: Arena<Port>,
    pub definitions: Arena<Definition>,
}

impl PortUse {
    /// What `used` means, if its port stands for this.
    pub(super) fn extended(&self, used: &PortUse) -> PortUse {
        PortUse { port: self.port, indices: [&self.indices[..], &used.indices].concat(), span: used.span }
    }
}

impl Term {
    /// The blocks directly inside it.
    fn blocks(&self) -> Vec<&[Term]> {
        match &self.kind {
            TermKind::If(arms, otherwise) => {
                arms.iter().map(|(_, block)| &block[..]).chain([&otherwise[..]]).collect()
            }
            TermKind::While(_, block) | TermKind::For(_, block) | TermKind::Restrict(_, block) => vec![block],
            TermKind::Select(_, blocks) | TermKind::Parallel(_, blocks) => {
                blocks.iter().map(Vec::as_slice).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The terms of a block and all those inside them, in source order.
pub(super) fn all_terms(block: &[Term]) -> impl Iterator<Item = &Term> {
    let mut pending: Vec<&Term> = block.iter().rev().collect();
    std::iter::from_fn(move || {
        let term = pending.pop()?;
        pending.extend(term.blocks().into_iter().flatten().rev());
        Some(term)
    })
}

impl Step {
    /// The expressions that are evaluated before it, which for a write is none.
    pub(super) fn operands(&mut self) -> Vec<&mut Expr> {
        match self {
            Step::Write(_) => Vec::new(),
            Step::Action(_, values) => values.iter_mut().collect(),
            Step::Out(port, values) => port.indices.iter_mut().chain(values).collect(),
            Step::In(Input { port, patterns, .. }) => {
                let filters = patterns.iter_mut().filter_map(|pattern| match pattern {
                    Pattern::Equal(value) => Some(value),
                    Pattern::Bind(_) => None,
                });
                port.indices.iter_mut().chain(filters).collect()
            }
        }
    }
}

impl Input {
    /// The variables that it binds.
    pub(super) fn bound(&self) -> impl Iterator<Item = LocalId> {
        self.patterns.iter().filter_map(|pattern| match pattern {
            Pattern::Bind(local) => Some(*local),
            Pattern::Equal(_) => None,
        })
    }
}
