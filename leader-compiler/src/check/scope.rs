//! What names mean, and where.

use std::collections::HashMap;

use super::Checker;
use crate::ast::{ItemKind, Name};
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::{self, Id, LocalId, RoutineId, TypeId, VariableId};
use crate::process::term::{DefinitionId, PortId, PortType};
use crate::span::Span;

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Symbol {
    Constant(TypeId, i128),
    Type(TypeId),
    Variable(VariableId),
    /// A local name, and the length of the chain of aliases that it ends.
    Local(LocalId, Access, usize),
    /// A name from a pattern, or for a member of a collection, by its number among those.
    Copy(usize),
    /// The variant at a position in an enum with fields.
    Variant(TypeId, usize),
    Routine(RoutineId),
    Formula,
    Process(DefinitionId),
    Port(PortId),
    PortType(Id<PortType>),
    /// Its declaration has a mistake.
    Invalid,
}

/// Whether a local name can be assigned to, or what it is that cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    Writable,
    Parameter,
    Quantified,
    Copy,
    Value,
}

struct Entry<'a> {
    symbol: Symbol,
    name: &'a Name,
    depth: usize,
}

/// The names in scope.
#[derive(Default)]
pub(super) struct Scopes<'a> {
    /// Each name's declarations, innermost last. The name of a closed scope keeps its empty list.
    entries: HashMap<&'a str, Vec<Entry<'a>>>,
    /// The names in scope, oldest first.
    order: Vec<&'a str>,
    depth: usize,
}

impl<'a> Scopes<'a> {
    fn entry(&self, name: &str) -> Option<&Entry<'a>> {
        self.entries.get(name)?.last()
    }

    pub(super) fn get(&self, name: &str) -> Option<Symbol> {
        self.entry(name).map(|entry| entry.symbol)
    }

    /// The constants, types and variants in scope.
    pub(super) fn static_names(&self) -> Vec<(&'a Name, Symbol)> {
        use Symbol::{Constant, Invalid, Type, Variant};
        let entries = self.order.iter().filter_map(|name| self.entry(name));
        let entries =
            entries.filter(|it| matches!(it.symbol, Constant(..) | Type(_) | Variant(..) | Invalid));
        entries.map(|entry| (entry.name, entry.symbol)).collect()
    }

    pub(super) fn has_variables(&self) -> bool {
        self.order.iter().any(|name| matches!(self.get(name), Some(Symbol::Variable(_))))
    }
}

impl<'a> Checker<'a> {
    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, depth) = (self.scopes.order.len(), self.scopes.depth);
        self.shadow();
        let checked = check(self);
        self.scopes.depth = depth;
        for name in self.scopes.order.drain(outer..) {
            self.scopes.entries.get_mut(name).and_then(Vec::pop);
        }
        checked
    }

    /// Lets any name be declared anew, until the end of the scope that is open.
    pub(super) fn shadow(&mut self) {
        self.scopes.depth += 1;
    }

    /// Checks something in a scope of its own, and also gives what it declared there.
    pub(super) fn declaring<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> T,
    ) -> (T, Vec<(&'a Name, Symbol)>) {
        let outer = self.scopes.order.len();
        self.scoped(|this| {
            let checked = check(this);
            let entries = this.scopes.order[outer..].iter().filter_map(|name| this.scopes.entry(name));
            (checked, entries.map(|entry| (entry.name, entry.symbol)).collect())
        })
    }

    pub(super) fn declare(&mut self, name: &'a Name, symbol: Symbol) {
        let depth = self.scopes.depth;
        let entries = self.scopes.entries.entry(&name.text).or_default();
        match entries.last_mut().filter(|entry| entry.depth == depth) {
            Some(earlier) => {
                // Either may be the one that later uses mean.
                earlier.symbol = Symbol::Invalid;
                let first = earlier.name.span;
                self.report(duplicate(name, first));
            }
            None => {
                entries.push(Entry { symbol, name, depth });
                self.scopes.order.push(&name.text);
            }
        }
    }

    /// Declares those of some names that mean nothing yet, in a way that lets any be declared anew.
    pub(super) fn fall_back_on(&mut self, names: Vec<(&'a Name, Symbol)>) {
        for (name, symbol) in names {
            if self.scopes.get(&name.text).is_none() {
                self.declare(name, symbol);
            }
        }
        self.shadow();
    }

    /// Declares a name, which is invalid if its meaning could not be worked out.
    pub(super) fn declare_outcome(&mut self, name: &'a Name, symbol: Outcome<Symbol>) {
        self.declare(name, symbol.unwrap_or(Symbol::Invalid));
    }

    pub(super) fn new_local(&mut self, name: &Name, ty: TypeId) -> LocalId {
        self.model.locals.alloc(ir::Local { name: name.text.clone(), ty, span: name.span })
    }

    pub(super) fn declare_local(
        &mut self,
        name: &'a Name,
        ty: Outcome<TypeId>,
        access: Access,
    ) -> Outcome<LocalId> {
        let local = ty.map(|ty| self.new_local(name, ty));
        self.declare_outcome(name, local.map(|local| Symbol::Local(local, access, 0)));
        local
    }

    /// What a name means here. `wanted` says what the place calls for, such as "type".
    pub(super) fn resolve(&mut self, name: &'a Name, wanted: &str) -> Outcome<Symbol> {
        match self.scopes.get(&name.text) {
            Some(Symbol::Invalid) => Err(Reported),
            Some(symbol) => Ok(symbol),
            None if self.program.doubtful.contains(&name.text) => Err(Reported),
            None => {
                Err(self.report_once(name.span, format!("unknown {wanted} `{}`", name.text), |this, it| {
                    this.explain_unknown(it, name, wanted)
                }))
            }
        }
    }

    pub(super) fn explain_unknown(&self, diagnostic: Diagnostic, name: &Name, wanted: &str) -> Diagnostic {
        let is_later = |span: &Span| span.file != name.span.file || span.start > name.span.start;
        if let Some(later) = self.global_declaration(&name.text).filter(is_later) {
            return diagnostic
                .label(later, "declared here")
                .note("a name must be declared before it is used");
        }
        let wants_type = wanted == "type";
        let width = name.text.strip_prefix(['u', 'i']);
        if wants_type && matches!(width, Some("8" | "16" | "32" | "64" | "128" | "size")) {
            return diagnostic.note("write the range of values that it needs, such as `0 .. 7`");
        }
        let fits = |name: &&str| {
            matches!(self.scopes.get(name), Some(Symbol::Type(_) | Symbol::PortType(_))) == wants_type
        };
        let built_in: &[&str] = if wants_type { &["boolean"] } else { &["true", "false", "undefined"] };
        diagnostic.suggest(
            &name.text,
            built_in.iter().copied().chain(self.scopes.order.iter().rev().copied().filter(fits)),
        )
    }

    pub(super) fn global_declaration(&self, text: &str) -> Option<Span> {
        self.program.items.iter().find_map(|item| match &item.kind {
            ItemKind::Declarations(declarations) => {
                let mut names = declarations.iter().flat_map(|declaration| &declaration.names);
                names.find(|name| name.text == text).map(|name| name.span)
            }
            ItemKind::Routine(routine) | ItemKind::Process(routine) => {
                (routine.name.text == text).then_some(routine.name.span)
            }
            _ => None,
        })
    }

    /// Reports a name of the wrong kind. `wanted` is such as "a type".
    pub(super) fn misused(&mut self, name: &Name, symbol: Symbol, wanted: &str) -> Reported {
        let kind = match symbol {
            Symbol::Constant(..) => "a constant",
            Symbol::Type(_) => "a type",
            Symbol::Variable(_) | Symbol::Local(..) | Symbol::Copy(_) => "a variable",
            Symbol::Variant(..) => "a variant",
            Symbol::Routine(routine) if self.model.routines[routine].result.is_some() => "a function",
            Symbol::Routine(_) => "a procedure",
            Symbol::Formula => "a formula",
            Symbol::Process(_) => "a process",
            Symbol::Port(_) => "a port",
            Symbol::PortType(_) => "the type of a port",
            Symbol::Invalid => return Reported,
        };
        let message = format!("`{}` is {kind}, not {wanted}", name.text);
        self.report_once(name.span, message, |this, diagnostic| this.with_declaration(diagnostic, &name.text))
    }

    pub(super) fn with_declaration(&self, diagnostic: Diagnostic, name: &str) -> Diagnostic {
        match self.scopes.entry(name) {
            Some(entry) => diagnostic.label(entry.name.span, format!("`{name}` is declared here")),
            None => diagnostic,
        }
    }
}

pub(super) fn duplicate(name: &Name, first: Span) -> Diagnostic {
    Diagnostic::at(name.span, format!("`{}` is declared twice", name.text))
        .label(first, "first declared here")
}
