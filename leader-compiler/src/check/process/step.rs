//! `in`, `out`, `action`, and calls of processes.

use crate::ast::{self, Name};
use crate::check::Checker;
use crate::check::scope::{Access, Symbol};
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::{Expr, LocalId, TypeId};
use crate::limits;
use crate::process::term::{Call, DefinitionId, Input, Parameter, Pattern, PortUse, Step, TAU, action};
use crate::span::Span;

impl<'a> Checker<'a> {
    pub(super) fn output(&mut self, port: &'a ast::Expr, values: &'a [ast::Expr]) -> Outcome<Step> {
        let (port, types) = self.single_port(port, values.len());
        let values = self
            .each(values.iter().zip(types), |this, (value, ty)| this.pure(|this| this.value_for(value, ty)));
        Ok(Step::Out(port?, values?))
    }

    pub(super) fn input(
        &mut self,
        port: &'a ast::Expr,
        patterns: &'a [ast::Pattern],
        condition: Option<&'a ast::Expr>,
    ) -> Outcome<Step> {
        let (port, types) = self.single_port(port, patterns.len());
        // Every filter is checked before any name is bound, as it is evaluated.
        let filters: Vec<_> = (patterns.iter().zip(&types))
            .map(|(pattern, &ty)| match pattern {
                ast::Pattern::Equal(value) => Ok(self.filter(value, ty)),
                ast::Pattern::Bind(name) => Err((name, ty)),
            })
            .collect();
        let mut bound = Vec::new();
        let patterns = self.each(filters, |this, pattern| match pattern {
            Ok(filter) => filter.map(Pattern::Equal),
            Err((name, _)) if bound.contains(&&name.text) => {
                this.fail(name.span, format!("`{}` is bound twice", name.text))
            }
            Err((name, ty)) => {
                bound.push(&name.text);
                this.received_variable(name, ty).map(Pattern::Bind)
            }
        });
        let condition = condition.map(|condition| self.pure_condition(condition)).transpose();
        Ok(Step::In(Input { port: port?, patterns: patterns?, condition: condition? }))
    }

    fn filter(&mut self, value: &'a ast::Expr, ty: Outcome<TypeId>) -> Outcome<Expr> {
        if let ast::ExprKind::Name(name) = &value.kind
            && self.scopes.get(&name.text).is_none()
            && !self.program.doubtful.contains(&name.text)
        {
            let note = format!("to receive into a new variable, write `var {}`", name.text);
            return Err(self.report_once(name.span, format!("unknown name `{}`", name.text), |this, it| {
                this.explain_unknown(it, name, "name").note(note)
            }));
        }
        self.pure(|this| this.defined_value_for(value, ty))
    }

    /// The process's own variable of this name, or else a new one for the rest of the block.
    fn received_variable(&mut self, name: &'a Name, ty: Outcome<TypeId>) -> Outcome<LocalId> {
        let mistake = match self.scopes.get(&name.text) {
            Some(Symbol::Local(local, Access::Writable, _)) => {
                let (found, wanted) = (ty?, self.model.locals[local].ty);
                if self.compatible(found, wanted) {
                    return Ok(local);
                }
                Diagnostic::at(name.span, self.mismatch(found, wanted))
            }
            Some(Symbol::Local(..)) => {
                Diagnostic::at(name.span, format!("cannot change `{}`: it is an index", name.text))
                    .note("to accept only its value, leave out `var`")
            }
            Some(Symbol::Variable(_)) => {
                Diagnostic::at(name.span, format!("cannot receive into the model's variable `{}`", name.text))
                    .note("a write to it is a step of its own: receive into another name, and then assign")
            }
            Some(Symbol::Invalid) => return Err(Reported),
            _ => {
                return self
                    .declare_local(name, ty, Access::Writable)
                    .inspect(|&local| self.processes.variables.push(local));
            }
        };
        Err(self.report(self.with_declaration(mistake, &name.text)))
    }

    /// The port of a step, and the type of each of the values that the step gives.
    fn single_port(
        &mut self,
        written: &'a ast::Expr,
        given: usize,
    ) -> (Outcome<PortUse>, Vec<Outcome<TypeId>>) {
        let checked = self.port(written).and_then(|(port, ty)| {
            let (name, wanted) = (self.quote(written.span), ty.payload.len());
            let plural = if wanted == 1 { "" } else { "s" };
            let message = if !ty.dimensions.is_empty() {
                format!("`{name}` is an array of ports; index it to get one")
            } else if given != wanted {
                format!("`{name}` carries {wanted} value{plural}, but this has {given}")
            } else {
                return Ok((port, ty.payload));
            };
            let note = format!("its type is `{}`", self.port_type_name(&ty));
            Err(self.report(Diagnostic::at(written.span, message).note(note)))
        });
        match checked {
            Ok((port, payload)) => (Ok(port), payload.into_iter().map(Ok).collect()),
            Err(reported) => (Err(reported), vec![Err(reported); given]),
        }
    }

    pub(super) fn action(&mut self, name: &Name, values: &'a [ast::Expr]) -> Outcome<Step> {
        if self.model.actions.len() > limits::PROCESS_RULES {
            let message = format!("the processes have more than {} actions", limits::PROCESS_RULES);
            return Err(self.report_once(name.span, message, |_, mistake| mistake));
        }
        let action = action(&mut self.model, &name.text);
        if name.text.eq_ignore_ascii_case(TAU) && !values.is_empty() {
            return self.fail(name.span, "`tau` is an internal step, and shows no values");
        }
        Ok(Step::Action(action, self.each(values, |this, value| this.pure(|this| this.expr(value)))?))
    }

    pub(super) fn named_process(&mut self, name: &'a Name) -> Outcome<DefinitionId> {
        match self.resolve(name, "process")? {
            Symbol::Process(definition) => Ok(definition),
            other => Err(self.misused(name, other, "a process")),
        }
    }

    pub(super) fn process_call(
        &mut self,
        name: &'a Name,
        arguments: &'a [ast::Expr],
        label: Option<&Name>,
        span: Span,
    ) -> Outcome<Call> {
        let callee = self.named_process(name)?;
        let parameters = self.processes.program.definitions[callee].parameters.clone();
        self.require_arguments(name, parameters.len(), arguments.len(), span)?;
        let label = label.map(|label| (label.text.clone(), label.span));
        let mut call = Call { callee, values: Vec::new(), ports: Vec::new(), label };
        self.each(parameters.into_iter().zip(arguments), |this, (parameter, argument)| {
            match parameter {
                Parameter::Port(port) => call.ports.push((port, this.port_argument(argument, port)?)),
                Parameter::Value(local) => {
                    let ty = this.model.locals[local].ty;
                    call.values.push((local, this.pure(|this| this.value_for(argument, Ok(ty)))?));
                }
            }
            Ok(())
        })?;
        Ok(call)
    }
}
