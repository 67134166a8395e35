//! What a process does straight after a step.

use std::collections::BTreeSet;

use super::Participant;
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, Statement, StatementKind};
use crate::limits;
use crate::process::build::{assign, undefine};
use crate::process::family::Family;
use crate::process::graph::{Kind, NodeId};
use crate::process::paths::is_transient;
use crate::process::{Lowering, LoweringError};

impl Participant<'_> {
    /// The code that takes the process from a node to where it next waits, and forgets what is
    /// dead there.
    pub(in crate::process) fn advance(
        &mut self,
        lowering: &mut Lowering,
        mut id: NodeId,
        depth: usize,
    ) -> Result<Vec<Statement>, LoweringError> {
        let Family { graph, liveness, field_of, .. } = self.family;
        let mut code = Vec::new();
        while is_transient(graph, liveness, id) {
            let node = &graph.nodes[id];
            lowering.count_copy(node.span)?;
            self.locate_reads(lowering.model, id);
            if let (Kind::Branch(condition), [_, _]) = (&node.kind, node.possible()) {
                code.push(self.advance_through_branch(lowering, id, condition, depth)?);
                return Ok(code);
            }
            code.extend(self.run(lowering, id));
            id = node.possible()[0];
        }
        let kept: BTreeSet<usize> = liveness.at(id).iter().map(|variable| field_of[variable]).collect();
        code.extend(
            self.occupied.difference(&kept).map(|&field| undefine(self.family.field(&self.indices, field))),
        );
        code.extend(self.family.counter(&self.indices, id).map(|(counter, value)| assign(counter, value)));
        Ok(code)
    }

    fn advance_through_branch(
        &mut self,
        lowering: &mut Lowering,
        id: NodeId,
        condition: &Expr,
        depth: usize,
    ) -> Result<Statement, LoweringError> {
        let (node, span) = (&self.family.graph.nodes[id], condition.span);
        if depth >= limits::NESTING {
            let message =
                format!("more than {} conditions come in a row, with no step between", limits::NESTING);
            return Err(Diagnostic::at(span, message).into());
        }
        let (condition, occupied) = (self.value(condition), self.occupied.clone());
        let first = self.advance(lowering, node.next[0], depth + 1)?;
        self.occupied = occupied;
        let second = self.advance(lowering, node.next[1], depth + 1)?;
        Ok(Statement { kind: StatementKind::If(vec![(condition, first)], second), span })
    }
}
