//! Processes as the checker leaves them: typed, with every name resolved.

use crate::ir::{Action, ActionId, Arena, Expr, Id, LocalId, Model, Quantifier, Statement, TypeId};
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

/// `IsIn(process, definition)` or `IsEnded(process)`.
#[derive(Debug)]
pub(crate) struct Query {
    /// The boolean that stands for the answer until the system is lowered.
    pub answer: LocalId,
    /// The process's name, without its indices.
    pub name: String,
    pub indices: Vec<Expr>,
    /// `None` for `IsEnded`.
    pub definition: Option<DefinitionId>,
    /// Where the process is named.
    pub process: Span,
    pub span: Span,
}

/// The actions that a `DIAM` or a `BOX` lists.
#[derive(Debug)]
pub(crate) struct Modality {
    /// Whether it selects every step but those.
    pub except: bool,
    pub actions: Vec<(String, Span)>,
}

/// A model's processes, and all that the rest of the model says about them.
#[derive(Debug, Default)]
pub(crate) struct Program {
    pub ports: Arena<Port>,
    pub definitions: Arena<Definition>,
    pub system: Option<DefinitionId>,
    /// How many routines are declared before the system. Processes call only those.
    pub routines_before_system: usize,
    /// Each comes after any that is inside its indices.
    pub queries: Vec<Query>,
    /// One for each `DIAM` and `BOX`, in source order.
    pub modalities: Vec<Modality>,
}

/// The label of an internal step.
pub(crate) const TAU: &str = "tau";

/// The action with a name, which is added if it is new.
pub(crate) fn action(model: &mut Model, name: &str) -> ActionId {
    let name = if name.eq_ignore_ascii_case(TAU) { TAU } else { name };
    let known = model.actions.iter().find(|(_, action)| action.name == name).map(|(id, _)| id);
    known.unwrap_or_else(|| model.actions.alloc(Action { name: name.to_owned() }))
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
