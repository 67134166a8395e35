//! Calls, and the frames that they lead to.

use std::collections::BTreeMap;

use super::Unfolder;
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, ExprKind, LocalId};
use crate::process::build::{as_local, local, new_local};
use crate::process::graph::{Frame, FrameId, Kind, NodeId};
use crate::process::recursion::{CallSite, show_cycle};
use crate::process::term::{Call, DefinitionId, PortId, PortUse, Term};
use crate::process::{Lowering, LoweringError};
use crate::span::Span;

impl Unfolder<'_, '_> {
    pub(super) fn resolve(&self, used: &PortUse) -> PortUse {
        match self.graph.frames[self.frame].ports.get(&used.port) {
            Some(meant) => meant.extended(used),
            None => self.component.scope.resolve(used),
        }
    }

    pub(super) fn call(&mut self, call: &Call, term: &Term, next: NodeId) -> Result<NodeId, LoweringError> {
        let is_whole = matches!(self.component.body, [only] if std::ptr::eq(only, term));
        if let Some((_, label)) = call.label.as_ref().filter(|_| !is_whole) {
            let note = "it belongs on a call that is a whole branch of `parallel`";
            return Err(Diagnostic::at(*label, "this call starts no process for `as` to name")
                .note(note)
                .into());
        }
        let ports: Vec<_> =
            call.ports.iter().map(|(parameter, port)| (*parameter, self.resolve(port))).collect();
        let callee = self.copy(call.callee, &ports, next, term.span)?;
        let mut bindings = call.values.clone();
        for (parameter, argument) in ports {
            let locals = self.graph.frames[callee].ports[&parameter].indices.iter().filter_map(as_local);
            bindings.extend(locals.zip(argument.indices));
        }
        bindings.retain(|(parameter, value)| as_local(value) != Some(*parameter));
        bindings.extend(self.undefined_variables(call.callee));
        let tail = self.is_tail(next).then_some(call.callee);
        self.add(Kind::Call { bindings, tail }, vec![self.graph.frames[callee].entry], term.span)
    }

    fn is_tail(&self, next: NodeId) -> bool {
        next == self.graph.frames[self.frame].exit
    }

    /// The frame for a call. A port's indices are passed like values, in locals of their own.
    fn copy(
        &mut self,
        callee: DefinitionId,
        ports: &[(PortId, PortUse)],
        exit: NodeId,
        span: Span,
    ) -> Result<FrameId, LoweringError> {
        let key = (callee, ports.iter().map(|(_, argument)| argument.port).collect(), exit);
        if let Some(&frame) = self.copies.get(&key) {
            return Ok(frame);
        }
        let current = &self.graph.frames[self.frame];
        let mut callers = current.callers.clone();
        callers.extend((!self.is_tail(exit)).then_some(current.definition));
        self.lowering.count_bytes(callers.len(), span)?;
        if callers.contains(&callee) {
            return Err(self.unbounded_recursion(CallSite { callee, span }));
        }
        let ports = ports
            .iter()
            .map(|(parameter, argument)| (*parameter, self.index_locals(*parameter, argument)))
            .collect();
        let frame = self.new_frame(callee, ports, exit, span)?;
        self.graph.frames[frame].callers = callers;
        self.graph.frames[frame].origin = Some((self.frame, span));
        self.copies.insert(key, frame);
        Ok(frame)
    }

    fn index_locals(&mut self, parameter: PortId, argument: &PortUse) -> PortUse {
        let Lowering { model, ports, .. } = self.lowering;
        let name = format!("{}_index", ports[parameter].name);
        let dimensions = &ports[argument.port].ty.dimensions[..argument.indices.len()];
        let locals: Vec<_> =
            dimensions.iter().map(|&ty| new_local(model, &name, ty, argument.span)).collect();
        PortUse {
            indices: locals.into_iter().map(|index_locals| local(model, index_locals)).collect(),
            ..*argument
        }
    }

    pub(super) fn new_frame(
        &mut self,
        definition: DefinitionId,
        ports: BTreeMap<PortId, PortUse>,
        exit: NodeId,
        span: Span,
    ) -> Result<FrameId, LoweringError> {
        let entry = self.add(Kind::Jump, Vec::new(), span)?;
        Ok(self.graph.frames.alloc(Frame {
            definition,
            callers: Vec::new(),
            ports,
            origin: None,
            entry,
            exit,
        }))
    }

    pub(super) fn undefined_variables(&self, definition: DefinitionId) -> Vec<(LocalId, Expr)> {
        let undefined = |&variable| {
            (variable, Expr { kind: ExprKind::Undefined, ..local(self.lowering.model, variable) })
        };
        self.lowering.definitions[definition].variables.iter().map(undefined).collect()
    }

    fn unbounded_recursion(&self, last: CallSite) -> LoweringError {
        let (mut cycle, mut frame) = (vec![last], &self.graph.frames[self.frame]);
        while let Some((caller, span)) = frame.origin.filter(|_| frame.definition != last.callee) {
            cycle.push(CallSite { callee: frame.definition, span });
            frame = &self.graph.frames[caller];
        }
        cycle.reverse();
        show_cycle(self.lowering.definitions, &cycle, "would grow without bound")
            .note("each call in a cycle must be the last thing that its process does")
            .into()
    }
}
