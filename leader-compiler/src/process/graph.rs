//! The control flow of one sequential process, with its calls expanded.

use std::collections::BTreeMap;

use super::LoweringError;
use super::recursion::{CallSite, show_cycle};
use super::substitute::Substitution;
use super::term::{Definition, DefinitionId, PortId, PortUse, Step};
use crate::diagnostic::Diagnostic;
use crate::ir::fold::value_of;
use crate::ir::{Arena, Expr, Id, LocalId, Position, Statement};
use crate::span::Span;

pub(super) type NodeId = Id<Node>;
pub(super) type FrameId = Id<Frame>;

pub(super) struct Graph {
    pub nodes: Arena<Node>,
    pub frames: Arena<Frame>,
    pub entry: NodeId,
    /// The nodes that can be reached, each after one that leads to it.
    pub order: Vec<NodeId>,
}

pub(super) struct Node {
    pub kind: Kind,
    pub next: Vec<NodeId>,
    pub frame: FrameId,
    pub span: Span,
}

#[derive(Clone)]
pub(super) enum Kind {
    /// Does nothing.
    Jump,
    /// The top of a `while` loop.
    Loop,
    /// Gives a callee's parameters and variables their values, all at once.
    Call {
        bindings: Vec<(LocalId, Expr)>,
        /// The callee, unless it comes back to the caller.
        tail: Option<DefinitionId>,
    },
    Compute(Box<Statement>),
    Await(Expr),
    /// Goes to its first successor if a condition holds, and else to its second.
    Branch(Expr),
    /// Goes to any successor, with any values for some indices.
    Choice(Vec<LocalId>),
    Step(Step),
    End,
}

/// A copy of a definition, for one set of ports and one place to go on from afterwards.
pub(super) struct Frame {
    pub definition: DefinitionId,
    /// The definitions that wait for it to finish, outermost first.
    pub callers: Vec<DefinitionId>,
    /// What its port parameters stand for.
    pub ports: BTreeMap<PortId, PortUse>,
    /// The first call that was found to lead here.
    pub origin: Option<(FrameId, Span)>,
    pub entry: NodeId,
    pub exit: NodeId,
}

impl Kind {
    pub(super) fn substitute(&mut self, substitution: &Substitution) {
        match self {
            Kind::Jump | Kind::Loop | Kind::Choice(_) | Kind::End => {}
            Kind::Call { bindings, .. } => substitution.exprs(bindings.iter_mut().map(|(_, value)| value)),
            Kind::Compute(statement) | Kind::Step(Step::Write(statement)) => {
                substitution.statement(statement)
            }
            Kind::Await(condition) | Kind::Branch(condition) => substitution.expr(condition),
            Kind::Step(step) => {
                substitution.exprs(step.operands());
                if let Step::In(input) = step {
                    substitution.exprs(&mut input.condition);
                }
            }
        }
    }
}

impl Node {
    /// Its successors, but for any that a constant condition rules out.
    pub(super) fn possible(&self) -> &[NodeId] {
        match &self.kind {
            Kind::Await(condition) if value_of(condition) == Some(0) => &[],
            Kind::Branch(condition) => match value_of(condition) {
                Some(0) => &self.next[1..],
                Some(_) => &self.next[..1],
                None => &self.next,
            },
            _ => &self.next,
        }
    }

    fn stepless_successors(&self) -> &[NodeId] {
        if let Kind::Step(_) = self.kind { &[] } else { self.possible() }
    }
}

impl Graph {
    /// Works out [`Graph::order`].
    pub(super) fn find_reachable(&mut self) {
        let mut seen = vec![false; self.nodes.len()];
        let mut pending = vec![self.entry];
        self.order.clear();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut seen[node.index()], true) {
                self.order.push(node);
                pending.extend(self.nodes[node].possible().iter().rev());
            }
        }
    }

    /// The definitions that a process at this node is in, outermost first.
    pub(super) fn stack(&self, node: NodeId) -> Vec<DefinitionId> {
        let Node { kind, frame, .. } = &self.nodes[node];
        let Frame { callers, definition, .. } = &self.frames[*frame];
        if let Kind::End = kind { Vec::new() } else { callers.iter().chain([definition]).copied().collect() }
    }

    /// The name of the definition that a node is written in.
    pub(super) fn owner<'d>(&self, definitions: &'d Arena<Definition>, node: NodeId) -> &'d str {
        &definitions[self.frames[self.nodes[node].frame].definition].name
    }

    /// A node's definition and line: `Relay@47`.
    pub(super) fn title(&self, definitions: &Arena<Definition>, node: NodeId) -> String {
        format!("{}@{}", self.owner(definitions, node), self.nodes[node].span.line)
    }

    pub(super) fn require_steps_in_cycles(
        &self,
        definitions: &Arena<Definition>,
    ) -> Result<(), LoweringError> {
        let Some(cycle) = self.stepless_cycle() else { return Ok(()) };
        let nodes = cycle.iter().map(|&node| &self.nodes[node]);
        let tail_call = |node: &Node| match node.kind {
            Kind::Call { tail: Some(callee), .. } => Some(CallSite { callee, span: node.span }),
            _ => None,
        };
        let mistake = match nodes.clone().find(|node| matches!(node.kind, Kind::Loop)) {
            Some(top) => Diagnostic::at(top.span, "this loop can go round without taking a step"),
            None => {
                // A tail call inside a helper that comes back is no part of the recursion.
                let depth = |node: &Node| self.frames[node.frame].callers.len();
                let outermost = nodes.clone().map(depth).min();
                let calls: Vec<_> =
                    nodes.filter(|node| Some(depth(node)) == outermost).filter_map(tail_call).collect();
                show_cycle(definitions, &calls, "can call itself without taking a step")
            }
        };
        Err(mistake
            .note("only `in`, `out`, `action` and a write to one of the model's variables take a step")
            .into())
    }

    fn stepless_cycle(&self) -> Option<Vec<NodeId>> {
        #[derive(Clone, Copy, PartialEq)]
        enum Mark {
            New,
            Open,
            Done,
        }
        let mut marks = vec![Mark::New; self.nodes.len()];
        for &root in &self.order {
            let mut path = vec![(root, 0)];
            while let Some((node, tried)) = path.last_mut() {
                let next = self.nodes[*node].stepless_successors().get(*tried).copied();
                marks[node.index()] = if next.is_some() { Mark::Open } else { Mark::Done };
                *tried += 1;
                match next.map(|next| (next, marks[next.index()])) {
                    None => drop(path.pop()),
                    Some((next, Mark::New)) => path.push((next, 0)),
                    Some((next, Mark::Open)) => {
                        return Some(
                            path.iter().map(|&(node, _)| node).skip_while(|&node| node != next).collect(),
                        );
                    }
                    Some((_, Mark::Done)) => {}
                }
            }
        }
        None
    }
}
