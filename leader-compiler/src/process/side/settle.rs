//! What a process does straight after a step.

use std::collections::BTreeSet;

use super::Side;
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, Statement, StatementKind};
use crate::limits;
use crate::process::build::{assign, undefine};
use crate::process::control::goes_on;
use crate::process::family::Family;
use crate::process::graph::{Kind, NodeId};
use crate::process::{Lowering, Refusal};

impl Side<'_> {
    /// The code that takes the process from a node to where it next waits, and forgets what is
    /// dead there.
    pub(in crate::process) fn settle(
        &mut self,
        lowering: &mut Lowering,
        mut id: NodeId,
        depth: usize,
    ) -> Result<Vec<Statement>, Refusal> {
        let Family { graph, liveness, homes, .. } = self.family;
        let mut code = Vec::new();
        while goes_on(graph, liveness, id) {
            let node = &graph.nodes[id];
            lowering.spend(node.span)?;
            self.provide(lowering.model, id);
            if let (Kind::Branch(condition), [_, _]) = (&node.kind, node.possible()) {
                code.push(self.settle_either(lowering, id, condition, depth)?);
                return Ok(code);
            }
            code.extend(self.run(lowering, id));
            id = node.possible()[0];
        }
        let kept: BTreeSet<usize> = liveness.at(id).iter().map(|variable| homes[variable]).collect();
        code.extend(
            self.occupied.difference(&kept).map(|&field| undefine(self.family.field(&self.indices, field))),
        );
        code.extend(self.family.counter(&self.indices, id).map(|(counter, value)| assign(counter, value)));
        Ok(code)
    }

    fn settle_either(
        &mut self,
        lowering: &mut Lowering,
        id: NodeId,
        condition: &Expr,
        depth: usize,
    ) -> Result<Statement, Refusal> {
        let (node, span) = (&self.family.graph.nodes[id], condition.span);
        if depth >= limits::NESTING {
            let message =
                format!("more than {} conditions come in a row, with no step between", limits::NESTING);
            return Err(Diagnostic::at(span, message).into());
        }
        let (condition, occupied) = (self.value(condition), self.occupied.clone());
        let first = self.settle(lowering, node.next[0], depth + 1)?;
        self.occupied = occupied;
        let second = self.settle(lowering, node.next[1], depth + 1)?;
        Ok(Statement { kind: StatementKind::If(vec![(condition, first)], second), span })
    }
}
