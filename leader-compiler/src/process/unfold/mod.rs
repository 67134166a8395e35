//! From a sequential process's terms to its graph.
//!
//! A definition is copied for each set of ports and each place that it goes on to. A tail call
//! keeps its caller's place, so it finds the same copy again and closes a cycle. Any other
//! recursion is refused, so a definition is never active twice and its copies share its locals.

mod call;

use std::collections::{BTreeMap, HashMap};

use super::build::constant;
use super::graph::{Frame, FrameId, Graph, Kind, Node, NodeId};
use super::network::Component;
use super::substitute::Substitution;
use super::term::{DefinitionId, Input, PortId, Step, Term, TermKind};
use super::{LEAST_BYTES, Lowering, LoweringError};
use crate::diagnostic::Diagnostic;
use crate::ir::fold::value_of;
use crate::ir::{Arena, Expr, Local, Position, Quantifier, Statement, StatementKind, TypeKind, id_at};
use crate::span::Span;

const ROOT: FrameId = id_at(0);
const END: NodeId = id_at(0);

struct Unfolder<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    component: &'l Component<'a>,
    graph: Graph,
    copies: HashMap<(DefinitionId, Vec<PortId>, NodeId), FrameId>,
    /// The frame that is being built.
    frame: FrameId,
    /// The counters of the `for` loops that are being unrolled.
    counters: Substitution,
}

pub(super) fn unfold<'a>(
    lowering: &mut Lowering<'a>,
    component: &Component<'a>,
) -> Result<Graph, LoweringError> {
    let Component { scope, span, .. } = component;
    let graph = Graph { nodes: Arena::default(), frames: Arena::default(), entry: END, order: Vec::new() };
    let (copies, counters) = Default::default();
    let mut unfolder = Unfolder { lowering, component, graph, copies, frame: ROOT, counters };
    unfolder.add(Kind::End, Vec::new(), *span)?;
    let root = unfolder.new_frame(scope.owner, BTreeMap::new(), END, *span)?;
    let mut bindings: Vec<_> = scope.values.locals.clone().into_iter().collect();
    bindings.extend(unfolder.undefined_variables(scope.owner));
    let entry = vec![unfolder.graph.frames[root].entry];
    unfolder.graph.entry = unfolder.add(Kind::Call { bindings, tail: None }, entry, *span)?;

    while unfolder.frame.index() < unfolder.graph.frames.len() {
        let Frame { definition, entry, exit, .. } = unfolder.graph.frames[unfolder.frame];
        let body = if unfolder.frame == ROOT {
            component.body
        } else {
            &unfolder.lowering.definitions[definition].body
        };
        unfolder.graph.nodes[entry].next = vec![unfolder.block(body, exit)?];
        unfolder.frame = FrameId::new(unfolder.frame.index() + 1);
    }
    unfolder.graph.find_reachable();
    Ok(unfolder.graph)
}

impl Unfolder<'_, '_> {
    fn add(&mut self, mut kind: Kind, next: Vec<NodeId>, span: Span) -> Result<NodeId, LoweringError> {
        self.lowering.count_copy(span)?;
        if let Kind::Call { bindings, .. } = &kind {
            self.lowering.count_bytes(bindings.len() * LEAST_BYTES, span)?;
        }
        kind.substitute(&self.counters);
        Ok(self.graph.nodes.alloc(Node { kind, next, frame: self.frame, span }))
    }

    /// The first node of a block that goes on to `next`.
    fn block(&mut self, block: &[Term], next: NodeId) -> Result<NodeId, LoweringError> {
        block.iter().try_rfold(next, |next, term| self.term(term, next))
    }

    fn term(&mut self, term: &Term, next: NodeId) -> Result<NodeId, LoweringError> {
        let span = term.span;
        match &term.kind {
            TermKind::Compute(failure @ Statement { kind: StatementKind::Error(_), .. }) => {
                self.add(Kind::Compute(Box::new(failure.clone())), vec![END], span)
            }
            TermKind::Compute(statement) => {
                self.add(Kind::Compute(Box::new(statement.clone())), vec![next], span)
            }
            TermKind::Await(condition) => self.add(Kind::Await(condition.clone()), vec![next], span),
            TermKind::Step(step) => {
                let mut step = step.clone();
                if let Step::Out(port, _) | Step::In(Input { port, .. }) = &mut step {
                    *port = self.resolve(port);
                }
                self.add(Kind::Step(step), vec![next], span)
            }
            TermKind::If(arms, otherwise) => {
                let otherwise = self.block(otherwise, next)?;
                arms.iter().try_rfold(otherwise, |otherwise, (condition, block)| {
                    self.branch(condition, block, next, otherwise)
                })
            }
            TermKind::While(condition, block) => {
                let top = self.add(Kind::Loop, Vec::new(), Span { end: condition.span.end, ..span })?;
                self.graph.nodes[top].next = vec![self.branch(condition, block, top, next)?];
                Ok(top)
            }
            TermKind::For(quantifier, block) => {
                let after = self.barrier(next, span)?;
                self.unroll(quantifier, block, after, span)
            }
            TermKind::Select(indices, blocks) => {
                let branches =
                    blocks.iter().map(|block| self.block(block, next)).collect::<Result<_, _>>()?;
                self.add(Kind::Choice(indices.clone()), branches, Span { end: span.start, ..span })
            }
            TermKind::Call(call) => self.call(call, term, next),
            TermKind::Return => Ok(self.graph.frames[self.frame].exit),
            TermKind::Stop => self.barrier(END, span),
            TermKind::Parallel(..) | TermKind::Restrict(..) => unreachable!("a component is sequential"),
        }
    }

    /// A node that only goes on. A call before it is no tail call.
    fn barrier(&mut self, next: NodeId, span: Span) -> Result<NodeId, LoweringError> {
        self.add(Kind::Jump, vec![next], Span { end: span.start, ..span })
    }

    fn branch(
        &mut self,
        condition: &Expr,
        block: &[Term],
        next: NodeId,
        otherwise: NodeId,
    ) -> Result<NodeId, LoweringError> {
        match value_of(&self.counters.of(condition)) {
            Some(0) => Ok(otherwise),
            Some(_) => self.block(block, next),
            None => {
                let mut first = self.block(block, next)?;
                if first == otherwise {
                    // A path tells by its next node how the condition came out.
                    first = self.barrier(first, condition.span)?;
                }
                self.add(Kind::Branch(condition.clone()), vec![first, otherwise], condition.span)
            }
        }
    }

    /// Copies a loop's body for each value of its counter, so that a round may take no step.
    fn unroll(
        &mut self,
        quantifier: &Quantifier,
        block: &[Term],
        next: NodeId,
        span: Span,
    ) -> Result<NodeId, LoweringError> {
        let Local { ty, span: counter, .. } = self.lowering.model.locals[quantifier.local];
        let (first, last, step) = self.rounds(quantifier).ok_or_else(|| {
            let message = "a `for` loop with steps in it needs constant bounds, a range or an enum";
            Diagnostic::at(Span { end: counter.end, ..span }, message)
                .note("use `while`, `select` or `parallel`")
        })?;
        let in_bounds = |value: &i128| if step > 0 { *value <= last } else { *value >= last };
        let mut values = Vec::new();
        for value in std::iter::successors(Some(first), |value| value.checked_add(step)).take_while(in_bounds)
        {
            self.lowering.count_copy(counter)?;
            values.push(value);
        }
        values.into_iter().try_rfold(next, |next, value| {
            self.counters.locals.insert(quantifier.local, constant(value, ty, counter));
            self.block(block, next)
        })
    }

    /// A counter's first value, its bound and its step.
    fn rounds(&self, quantifier: &Quantifier) -> Option<(i128, i128, i128)> {
        let (model, value) = (&*self.lowering.model, |bound| value_of(&self.counters.of(bound)));
        let ty = model.locals[quantifier.local].ty;
        match (&quantifier.steps, &model.types[ty]) {
            (Some(steps), _) => {
                Some((value(&steps.from)?, value(&steps.to)?, value(&steps.by).filter(|&by| by != 0)?))
            }
            (None, TypeKind::Scalarset(_) | TypeKind::Union(_)) => None,
            (None, _) => model.types.bounds(ty).map(|(low, high)| (low, high, 1)),
        }
    }
}
