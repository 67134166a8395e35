//! Calls of procedures and functions.

use super::Checker;
use super::data::Hint;
use super::scope::Symbol;
use crate::ast::{self, Name};
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::fold::read;
use crate::ir::{Call, Expr, ExprKind, Parameter, RoutineId};
use crate::span::Span;

impl<'a> Checker<'a> {
    pub(super) fn function_call(
        &mut self,
        name: &'a Name,
        arguments: &'a [ast::Expr],
        hint: Hint,
        span: Span,
    ) -> Outcome<Expr> {
        if self.is_option_word(name, "Some") {
            return self.some(name, arguments, hint, span);
        }
        if let Some(Symbol::Variant(..)) = self.scopes.get(&name.text) {
            return self.variant_literal(name, arguments, span);
        }
        if name.text.eq_ignore_ascii_case("old") && self.scopes.get(&name.text).is_none() {
            self.require_arguments(name, 1, arguments.len(), span)?;
            return self.old(&arguments[0], hint, span);
        }
        if let Some(answer) = self.process_query(name, arguments, span) {
            return answer;
        }
        let call = self.call(name, arguments, span)?;
        match self.model.routines[call.routine].result {
            Some(ty) => Ok(Expr { kind: ExprKind::Call(call), ty, span }),
            None => Err(self.misused(name, Symbol::Routine(call.routine), "a function")),
        }
    }

    pub(super) fn call(&mut self, name: &'a Name, arguments: &'a [ast::Expr], span: Span) -> Outcome<Call> {
        let routine = self.callee(name, arguments.len(), span);
        let arguments = self.each(arguments.iter().enumerate(), |this, (position, argument)| match routine {
            Ok(routine) => this.argument(argument, this.model.routines[routine].parameters[position]),
            Err(reported) => this.value_for(argument, Err(reported)),
        });
        Ok(Call { routine: routine?, arguments: arguments? })
    }

    fn callee(&mut self, name: &'a Name, given: usize, span: Span) -> Outcome<RoutineId> {
        let routine = match self.resolve(name, "function or procedure")? {
            Symbol::Routine(routine) => routine,
            other => return Err(self.misused(name, other, "a function or a procedure")),
        };
        let wanted = self.model.routines[routine].parameters.len();
        self.require_arguments(name, wanted, given, span).map(|()| routine)
    }

    pub(super) fn require_arguments(
        &mut self,
        name: &Name,
        wanted: usize,
        given: usize,
        span: Span,
    ) -> Outcome<()> {
        if given == wanted {
            return Ok(());
        }
        let plural = if wanted == 1 { "" } else { "s" };
        let message = format!("`{}` takes {wanted} argument{plural}, but is given {given}", name.text);
        Err(self.report(self.with_declaration(Diagnostic::at(span, message), &name.text)))
    }

    fn argument(&mut self, argument: &'a ast::Expr, parameter: Parameter) -> Outcome<Expr> {
        let wanted = self.model.locals[parameter.local].ty;
        if !parameter.writable {
            return self.value_for(argument, Ok(wanted)).map(|value| self.lent(value));
        }
        let place = self.target(argument)?;
        if self.is_within_data(&place) {
            let mistake =
                Diagnostic::at(place.span, "a part of a sequence cannot be passed as a `var` parameter");
            return Err(
                self.report(mistake.note("pass the sequence and the index, or change a copy and assign it"))
            );
        }
        let place = read(place);
        if self.model.types.identical(place.ty, wanted) {
            Ok(place)
        } else {
            Err(self.bad_var_argument(&place, parameter))
        }
    }

    fn bad_var_argument(&mut self, argument: &Expr, parameter: Parameter) -> Reported {
        let local = &self.model.locals[parameter.local];
        let diagnostic = Diagnostic::at(argument.span, self.mismatch(argument.ty, local.ty))
            .label(local.span, "for this parameter")
            .note("a `var` parameter needs an argument with exactly its values");
        self.report(diagnostic)
    }
}
