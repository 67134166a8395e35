//! Constants, types, variables and routines.

use super::Checker;
use super::scope::{Access, Symbol};
use super::size::{Total, too_wide};
use crate::ast::{self, Declaration, DeclarationKind, Name};
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::{self, TypeId};
use crate::limits;
use crate::span::Span;

impl<'a> Checker<'a> {
    pub(super) fn global_declarations(&mut self, declarations: &'a [Declaration]) {
        for Declaration { names, kind } in declarations {
            match kind {
                DeclarationKind::Constant(value) => self.global_constants(names, value),
                DeclarationKind::Type(ty) => self.global_types(names, ty),
                DeclarationKind::Variable(ty) if self.is_port_type(ty) => drop(self.declare_ports(names, ty)),
                DeclarationKind::Variable(ty) => {
                    let ty = self.ty(ty);
                    for name in names {
                        let variable = ty.map(|ty| self.state_variable(name, ty));
                        self.declare_outcome(name, variable);
                    }
                }
            }
        }
    }

    fn global_constants(&mut self, names: &'a [Name], value: &'a ast::Expr) {
        let mut shared = None;
        for name in names {
            let replacement = match self.given {
                Some(_) => self.given_constant(name, value),
                None => self.override_for(name).map(|position| self.overridden(position, name, value)),
            };
            let constant = replacement.unwrap_or_else(|| *shared.get_or_insert_with(|| self.constant(value)));
            if let Ok((ty, value)) = constant {
                self.model.constants.push(ir::Constant { name: name.text.clone(), ty, value });
            }
            self.declare_outcome(name, constant.map(|(ty, value)| Symbol::Constant(ty, value)));
        }
    }

    /// A type that an abstract model is given is still checked, for the members that it declares.
    fn global_types(&mut self, names: &'a [Name], written: &'a ast::Type) {
        if names.iter().all(|name| self.given_type(name).is_none()) {
            return self.declare_types(names, written);
        }
        let own = self.ty(written);
        for name in names {
            self.declare_outcome(name, self.given_type(name).unwrap_or(own).map(Symbol::Type));
        }
    }

    fn declare_types(&mut self, names: &'a [Name], written: &'a ast::Type) {
        if self.is_port_type(written) {
            return self.declare_port_types(names, written);
        }
        let ty = self.ty(written);
        if let (Ok(ty), false) = (ty, matches!(written.kind, ast::TypeKind::Named(_))) {
            let name = &mut self.model.types.0[ty].name;
            *name = name.take().or_else(|| names.first().map(|name| name.text.clone()));
        }
        for name in names {
            self.declare_outcome(name, ty.map(Symbol::Type));
        }
    }

    fn state_variable(&mut self, name: &Name, ty: TypeId) -> Symbol {
        if self.sizes.state_bits.add_exceeds(self.measure(ty).bits, limits::BITS) {
            self.report(too_wide(&name.text, name.span, "the state needs"));
        }
        Symbol::Variable(self.model.variables.alloc(ir::Variable {
            name: name.text.clone(),
            ty,
            span: name.span,
        }))
    }

    /// Checks the code of a routine or a rule, in the scope that is open.
    pub(super) fn body(&mut self, body: &'a ast::Body) -> ir::Body {
        let mut bits = Total::default();
        let (mut statements, (mut variables, rest)) = self.copying(|this| {
            let declared = body.declarations.iter().flat_map(|it| this.local_declaration(it, &mut bits));
            (declared.collect::<Vec<_>>(), this.statements(&body.statements))
        });
        statements.extend(rest);
        variables.extend(self.take_temporaries(&mut bits));
        ir::Body { variables, statements }
    }

    /// Declares some local names, and gives the variables among them.
    pub(super) fn local_declaration(
        &mut self,
        Declaration { names, kind }: &'a Declaration,
        bits: &mut Total,
    ) -> Vec<ir::LocalId> {
        let mut variables = Vec::new();
        match kind {
            DeclarationKind::Constant(value) => {
                let constant = self.constant(value).map(|(ty, value)| Symbol::Constant(ty, value));
                names.iter().for_each(|name| self.declare_outcome(name, constant));
            }
            DeclarationKind::Type(ty) => self.declare_types(names, ty),
            DeclarationKind::Variable(ty) => {
                let ty = self.ty(ty);
                for name in names {
                    variables.extend(self.declare_local(name, ty, Access::Writable));
                    if ty.is_ok_and(|ty| bits.add_exceeds(self.measure(ty).bits, limits::BITS)) {
                        self.report(too_wide(&name.text, name.span, "the local variables need"));
                    }
                }
            }
        }
        variables
    }

    /// Rust code is pure, so all that it can do is give a result.
    fn require_pure_signature(&mut self, function: &ast::Routine) {
        if function.result.is_none() {
            self.report(Diagnostic::at(function.name.span, "an EXTERN function needs a result type"));
        }
        for group in function.parameters.iter().flatten().filter(|group| group.writable) {
            let mistake =
                Diagnostic::at(group.typed.names[0].span, "an EXTERN function cannot have a `var` parameter");
            self.report(mistake.note("return the new value, which may be a record"));
        }
    }

    /// The types are resolved before any parameter's name is in scope.
    fn parameters(&mut self, routine: &'a ast::Routine) -> Vec<(&'a Name, Outcome<ir::Parameter>)> {
        let mut parameters = Vec::new();
        for group in routine.parameters.iter().flatten() {
            let ty = self.ty(&group.typed.ty);
            for name in &group.typed.names {
                let local = ty.map(|ty| self.new_local(name, ty));
                parameters.push((name, local.map(|local| ir::Parameter { local, writable: group.writable })));
            }
        }
        parameters
    }

    pub(super) fn routine(&mut self, routine: &'a ast::Routine, span: Span) {
        // The members of an enum in the header belong to the routine.
        let ((parameters, result), members) =
            self.declaring(|this| (this.parameters(routine), routine.result.as_ref().map(|ty| this.ty(ty))));
        let signature = routine.parameters.as_ref().ok_or(Reported).and_then(|_| {
            let parameters = parameters.iter().map(|&(_, parameter)| parameter).collect::<Outcome<_>>()?;
            let (name, body) = (routine.name.text.clone(), ir::Body::default());
            Ok(self.model.routines.alloc(ir::Routine {
                name,
                parameters,
                result: result.transpose()?,
                body,
                external: routine.external,
                span,
            }))
        });
        self.declare_outcome(&routine.name, signature.map(Symbol::Routine));

        if routine.external {
            self.require_pure_signature(routine);
        }

        self.result = result;
        let body = self.scoped(|this| {
            members.into_iter().for_each(|(name, symbol)| this.declare(name, symbol));
            for (name, parameter) in parameters {
                let access = |writable| if writable { Access::Writable } else { Access::Parameter };
                this.declare_outcome(
                    name,
                    parameter.map(|it| Symbol::Local(it.local, access(it.writable), 0)),
                );
            }
            this.body(&routine.body)
        });
        self.result = None;
        if let Ok(id) = signature {
            self.model.routines[id].body = body;
        }
    }
}
