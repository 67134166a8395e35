//! Process definitions and the system.
//!
//! Processes may call later ones, so their bodies wait until the `system`, where they are all
//! checked. What comes after it can ask about its processes.

mod port;
mod query;
mod step;
mod term;

use super::Checker;
use super::scope::{Access, Symbol};
use crate::ast::{self, DeclarationKind, Name};
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::{self, Arena, LocalId, RoutineEffects};
use crate::process::term::{
    Definition, DefinitionId, Parameter, PortId, PortType, Program, TAU, Term, TermKind, action,
};
use crate::span::Span;

/// What the checker knows about processes.
#[derive(Default)]
pub(super) struct Processes<'a> {
    pub program: Program,
    port_types: Arena<PortType>,
    /// The definitions whose bodies are still to be checked.
    deferred: Vec<DeferredBody<'a>>,
    effects: RoutineEffects,
    /// The variables of the definition that is being checked.
    variables: Vec<LocalId>,
    /// The keyword of the system, once it has been met.
    system_keyword: Option<Span>,
}

struct DeferredBody<'a> {
    written: &'a ast::Routine,
    id: Outcome<DefinitionId>,
    parameters: Vec<(&'a Name, Outcome<Parameter>)>,
}

impl<'a> Checker<'a> {
    pub(super) fn process(&mut self, written: &'a ast::Routine) {
        let mut id = self.signature(written);
        if let Some(system) = self.processes.system_keyword {
            let mistake = Diagnostic::at(written.name.span, "a process must be defined before the `system`");
            id = Err(self.report(mistake.label(system, "the system is here")));
        }
        self.declare_outcome(&written.name, id.map(Symbol::Process));
    }

    fn signature(&mut self, written: &'a ast::Routine) -> Outcome<DefinitionId> {
        let mut parameters = Vec::new();
        for ast::Parameters { writable, typed } in written.parameters.iter().flatten() {
            if let Some(name) = typed.names.first().filter(|_| *writable) {
                let note =
                    "a process can change its own copy of a value, and shares only the model's variables";
                self.report(Diagnostic::at(name.span, "a process cannot take a `var` parameter").note(note));
            }
            let names = typed.names.iter();
            if self.is_port_type(&typed.ty) {
                let ty = self.port_type(&typed.ty);
                parameters.extend(
                    names.map(|name| (name, ty.clone().map(|ty| Parameter::Port(self.new_port(name, ty))))),
                );
            } else {
                let ty = self.ty(&typed.ty);
                parameters.extend(
                    names.map(|name| (name, ty.map(|ty| Parameter::Value(self.new_local(name, ty))))),
                );
            }
        }
        if let Some(result) = &written.result {
            self.report(Diagnostic::at(result.span, "a process has no result"));
        }
        let checked = written
            .parameters
            .as_ref()
            .ok_or(Reported)
            .and_then(|_| parameters.iter().map(|it| it.1).collect());
        let id = checked.map(|parameters| {
            let Name { text, span } = written.name.clone();
            let (variables, body) = Default::default();
            self.processes.program.definitions.alloc(Definition {
                name: text,
                parameters,
                variables,
                body,
                span,
            })
        });
        self.processes.deferred.push(DeferredBody { written, id, parameters });
        id
    }

    pub(super) fn system(&mut self, written: &'a ast::Routine) {
        let span = written.name.span;
        if let Some(first) = self.processes.system_keyword.replace(span) {
            let mistake =
                Diagnostic::at(span, "a model has only one `system`").label(first, "the first is here");
            self.report(mistake.note("join their parts with `parallel`"));
            return;
        }
        action(&mut self.model, TAU);
        let id = self.signature(written);
        let _ = self.deferred_bodies();
        self.processes.program.system = id.ok();
        self.processes.program.routines_before_system = self.model.routines.len();
    }

    fn deferred_bodies(&mut self) -> Outcome<()> {
        self.processes.effects = RoutineEffects::new(&self.model);
        let deferred = std::mem::take(&mut self.processes.deferred);
        self.each(deferred, |this, deferred| this.scoped(|this| this.process_body(deferred))).map(drop)
    }

    fn process_body(&mut self, DeferredBody { written, id, parameters }: DeferredBody<'a>) -> Outcome<()> {
        for (name, parameter) in parameters {
            let symbol = parameter.map(|parameter| match parameter {
                Parameter::Value(local) => Symbol::Local(local, Access::Writable, 0),
                Parameter::Port(port) => Symbol::Port(port),
            });
            self.declare_outcome(name, symbol);
        }
        let private = self.process_declarations(&written.body.declarations);
        let body = self.terms(&written.body.statements);
        let mut variables = std::mem::take(&mut self.processes.variables);
        variables.extend(self.take_temporaries(&mut Default::default()));
        let (mut body, definition) = (body?, &mut self.processes.program.definitions[id?]);
        if !private.is_empty() {
            body = vec![Term { kind: TermKind::Restrict(private, body), span: written.name.span }];
        }
        (definition.variables, definition.body) = (variables, body);
        Ok(())
    }

    /// Declares a process's own names, and gives the ports among them.
    fn process_declarations(&mut self, declarations: &'a [ast::Declaration]) -> Vec<PortId> {
        let (mut ports, mut bits) = (Vec::new(), Default::default());
        for declaration in declarations {
            match &declaration.kind {
                DeclarationKind::Variable(ty) if self.is_port_type(ty) => {
                    ports.extend(self.declare_ports(&declaration.names, ty))
                }
                _ => {
                    let variables = self.local_declaration(declaration, &mut bits);
                    self.processes.variables.extend(variables);
                }
            }
        }
        ports
    }

    /// Requires a system if there are processes. One in a model with no variables needs no start state.
    pub(super) fn finish_processes(&mut self) {
        if let (Some(first), None) = (self.processes.deferred.first(), self.processes.system_keyword) {
            let mistake =
                Diagnostic::at(first.written.name.span, "the model defines processes, but starts none");
            if self.program.doubtful.is_empty() {
                self.report(
                    mistake.note("add `system ... end` after them, with a call or a `parallel` in it"),
                );
            }
            let _ = self.deferred_bodies();
        }
        if let Some(span) = self.processes.system_keyword
            && self.model.starts.is_empty()
            && !self.scopes.has_variables()
        {
            self.model.starts.push(ir::Rule { span, ..ir::Rule::default() });
        }
    }

    /// Whether the model has processes, and a mistake may have hidden the system that would start them.
    pub(super) fn processes_failed(&self) -> bool {
        !self.processes.program.definitions.is_empty() && !self.diagnostics.is_empty()
    }
}
