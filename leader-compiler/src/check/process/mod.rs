//! Process definitions and the system.
//!
//! Processes may call later ones, so their bodies wait until the `system`, where they are checked
//! and lowered together. What comes after it can then ask about its processes.

mod port;
mod query;
mod step;
mod term;

use super::Checker;
use super::scope::{Access, Symbol};
use crate::ast::{self, DeclarationKind, Name};
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::{self, Arena, LocalId, RoutineEffects};
use crate::process::term::{Definition, DefinitionId, Library, Parameter, PortId, PortType, Term, TermKind};
use crate::process::{self, System};
use crate::span::Span;

/// What the checker knows about processes.
#[derive(Default)]
pub(super) struct Processes<'a> {
    library: Library,
    port_types: Arena<PortType>,
    /// The definitions whose bodies are still to be checked.
    waiting: Vec<Waiting<'a>>,
    effects: RoutineEffects,
    /// The variables of the definition that is being checked.
    variables: Vec<LocalId>,
    /// The keyword of the system, once it has been met.
    system_keyword: Option<Span>,
    system: Option<Outcome<System>>,
}

struct Waiting<'a> {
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
            self.processes.library.definitions.add(Definition {
                name: text,
                parameters,
                variables,
                body,
                span,
            })
        });
        self.processes.waiting.push(Waiting { written, id, parameters });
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
        process::action(&mut self.model, process::TAU);
        let id = self.signature(written);
        let system = self.waiting_bodies().and(id).and_then(|id| self.lower(id, span));
        self.processes.system = Some(system);
    }

    fn waiting_bodies(&mut self) -> Outcome<()> {
        self.processes.effects = RoutineEffects::new(&self.model);
        let waiting = std::mem::take(&mut self.processes.waiting);
        self.each(waiting, |this, waiting| this.scoped(|this| this.process_body(waiting))).map(drop)
    }

    fn process_body(&mut self, Waiting { written, id, parameters }: Waiting<'a>) -> Outcome<()> {
        for (name, parameter) in parameters {
            let symbol = parameter.map(|parameter| match parameter {
                Parameter::Value(local) => Symbol::Local(local, Access::Writable, 0),
                Parameter::Port(port) => Symbol::Port(port),
            });
            self.declare_outcome(name, symbol);
        }
        let private = self.process_declarations(&written.body.declarations);
        let body = self.terms(&written.body.statements);
        let variables = std::mem::take(&mut self.processes.variables);
        let (mut body, definition) = (body?, &mut self.processes.library.definitions[id?]);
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

    fn lower(&mut self, id: DefinitionId, span: Span) -> Outcome<System> {
        if !self.diagnostics.is_empty() {
            // A statement that a mistake has dropped could make a cycle look stepless.
            return Err(Reported);
        }
        let (variables, rules) = (self.model.variables.items().len(), self.model.rules.len());
        let Processes { library, effects, .. } = &self.processes;
        let lowered =
            process::lower(&mut self.model, library, id, effects, &|span| super::quote(self.source, span));
        self.measure_new_types();
        let system = lowered.map_err(|refusal| self.report(*refusal))?;
        self.count_lowered(variables, rules);
        if system.groups.is_empty() {
            return self.fail(span, "the system has no process");
        }
        Ok(system)
    }

    /// Holds the variables and rules from these positions on to the limits on any model.
    fn count_lowered(&mut self, first_variable: usize, first_rule: usize) {
        for position in first_variable..self.model.variables.items().len() {
            let ir::Variable { name, ty, span } = self.model.variables.items()[position].clone();
            self.count_state(&Name { text: name, span }, ty);
        }
        for position in first_rule..self.model.rules.len() {
            self.context = self.model.rules[position].context.clone();
            let _ = self.instantiate(self.model.rules[position].span, false);
        }
        self.context.clear();
    }

    /// Makes every start state start the processes. A model with no variables needs none of its own.
    pub(super) fn finish_processes(&mut self) {
        if let (Some(first), None) = (self.processes.waiting.first(), self.processes.system_keyword) {
            let mistake =
                Diagnostic::at(first.written.name.span, "the model defines processes, but starts none");
            if self.program.doubtful.is_empty() {
                self.report(
                    mistake.note("add `system ... end` after them, with a call or a `parallel` in it"),
                );
            }
            let _ = self.waiting_bodies();
        }
        let Some(Ok(System { start, .. })) = &self.processes.system else { return };
        let declares_variables = self.scopes.has_variables();
        if let Some(span) =
            self.processes.system_keyword.filter(|_| self.model.starts.is_empty() && !declares_variables)
        {
            let (name, summary, context, guard, body, priority, fairness, actors, action) =
                Default::default();
            self.model.starts.push(ir::Rule {
                name,
                summary,
                context,
                guard,
                body,
                priority,
                fairness,
                actors,
                action,
                span,
            });
        }
        for ir::Rule { body, .. } in &mut self.model.starts {
            body.variables.extend(&start.variables);
            // They go first, since a start state may `return`.
            body.statements.splice(..0, start.statements.iter().cloned());
        }
    }

    /// Whether the model has processes, but lacks the start state and the steps that they would give.
    pub(super) fn processes_failed(&self) -> bool {
        !self.processes.library.definitions.items().is_empty()
            && !matches!(self.processes.system, Some(Ok(_)))
    }
}
