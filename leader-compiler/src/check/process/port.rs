//! Ports and their types.

use crate::ast::{self, ExprKind, Name, Selector, TypeKind};
use crate::check::Checker;
use crate::check::scope::Symbol;
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::TypeId;
use crate::process::term::{Port, PortId, PortType, PortUse, TAU};
use crate::span::Span;

impl<'a> Checker<'a> {
    /// Whether a type is that of a port, or of an array of ports.
    pub(in crate::check) fn is_port_type(&self, ty: &ast::Type) -> bool {
        match &ty.kind {
            TypeKind::Port(_) => true,
            TypeKind::Array { element, .. } => self.is_port_type(element),
            TypeKind::Named(name) => matches!(self.scopes.get(&name.text), Some(Symbol::PortType(_))),
            _ => false,
        }
    }

    pub(super) fn port_type(&mut self, ty: &'a ast::Type) -> Outcome<PortType> {
        match &ty.kind {
            TypeKind::Port(payload) => {
                Ok(PortType { dimensions: Vec::new(), payload: self.each(payload, Self::ty)? })
            }
            TypeKind::Array { index, element } => {
                let (index, element) = (self.simple_type(index, "an array's index"), self.port_type(element));
                let mut ty = element?;
                ty.dimensions.insert(0, index?);
                Ok(ty)
            }
            TypeKind::Named(name) => match self.resolve(name, "type")? {
                Symbol::PortType(id) => Ok(self.processes.port_types[id].clone()),
                other => Err(self.misused(name, other, "the type of a port")),
            },
            _ => self.fail(ty.span, "expected the type of a port"),
        }
    }

    pub(in crate::check) fn declare_port_types(&mut self, names: &'a [Name], written: &'a ast::Type) {
        let symbol = self.port_type(written).map(|ty| Symbol::PortType(self.processes.port_types.alloc(ty)));
        names.iter().for_each(|name| self.declare_outcome(name, symbol));
    }

    pub(in crate::check) fn declare_ports(
        &mut self,
        names: &'a [Name],
        written: &'a ast::Type,
    ) -> Vec<PortId> {
        let (ty, mut ports) = (self.port_type(written), Vec::new());
        for name in names {
            let port = ty.clone().map(|ty| self.new_port(name, ty));
            self.declare_outcome(name, port.map(Symbol::Port));
            ports.extend(port);
        }
        ports
    }

    pub(super) fn new_port(&mut self, name: &Name, ty: PortType) -> PortId {
        if name.text.eq_ignore_ascii_case(TAU) {
            self.report(Diagnostic::at(name.span, "`tau` labels internal steps, so it cannot name a port"));
        }
        self.processes.program.ports.alloc(Port { name: name.text.clone(), ty, restricted: false })
    }

    pub(in crate::check) fn misplaced_port(&mut self, span: Span) -> Reported {
        let note = "a port can be declared with `var`, at the top level or in a process, or be a process's parameter";
        self.report(Diagnostic::at(span, "a port is no value, so it cannot stand here").note(note))
    }

    pub(super) fn named_port(&mut self, name: &'a Name) -> Outcome<PortId> {
        match self.resolve(name, "port")? {
            Symbol::Port(port) => Ok(port),
            other => Err(self.misused(name, other, "a port")),
        }
    }

    /// A port or a part of an array of ports, with its type.
    pub(super) fn port(&mut self, written: &'a ast::Expr) -> Outcome<(PortUse, PortType)> {
        let (base, selectors) = written.base_and_selectors();
        let port = match &base.kind {
            ExprKind::Name(name) => self.named_port(name)?,
            ExprKind::Invalid => return Err(Reported),
            _ => return self.fail(written.span, "expected a port"),
        };
        let mut ty = self.processes.program.ports[port].ty.clone();
        let indices = self.each(selectors, |this, selector| match selector {
            Selector::Field(name) => this.fail(name.span, "a port has no fields"),
            Selector::Index(_, brackets) if ty.dimensions.is_empty() => {
                this.fail(*brackets, "cannot index a single port")
            }
            Selector::Index(index, _) => {
                let wanted = ty.dimensions.remove(0);
                this.pure(|this| this.defined_value_for(index, Ok(wanted)))
            }
        })?;
        Ok((PortUse { port, indices, span: written.span }, ty))
    }

    pub(super) fn port_argument(&mut self, written: &'a ast::Expr, parameter: PortId) -> Outcome<PortUse> {
        let (port, found) = self.port(written)?;
        let wanted = &self.processes.program.ports[parameter].ty;
        let alike = |left: &[TypeId], right: &[TypeId]| {
            left.len() == right.len()
                && left.iter().zip(right).all(|(&a, &b)| self.model.types.identical(a, b))
        };
        if alike(&found.dimensions, &wanted.dimensions) && alike(&found.payload, &wanted.payload) {
            return Ok(port);
        }
        self.fail(
            written.span,
            format!("expected `{}`, found `{}`", self.port_type_name(wanted), self.port_type_name(&found)),
        )
    }

    pub(super) fn port_type_name(&self, ty: &PortType) -> String {
        let payload: Vec<_> = ty.payload.iter().map(|&part| self.type_name(part)).collect();
        let single = format!("port({})", payload.join(", "));
        ty.dimensions
            .iter()
            .rfold(single, |element, &index| format!("array [{}] of {element}", self.type_name(index)))
    }
}
