//! Abstract models. Each becomes a model of its own, which shares only its types with this one.

use std::collections::HashMap;
use std::mem::{replace, swap, take};

use super::Checker;
use super::scope::{Symbol, duplicate};
use crate::ast::{self, DeclarationKind, ItemKind, Mapping, Name, PropertyKind};
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::{Model, Refinement, Role, TypeId};
use crate::span::Span;

/// The constants and types that stand in place of an abstract model's own, each with its source.
pub(super) type Given<'a> = HashMap<&'a str, (Span, Outcome<Symbol>)>;

/// The names that a model declares at its top level, with how it declares each.
fn declared(model: &ast::Program) -> impl Iterator<Item = (&str, &DeclarationKind)> {
    let declarations = model.items.iter().flat_map(|item| match &item.kind {
        ItemKind::Declarations(declarations) => declarations.as_slice(),
        _ => &[],
    });
    declarations.flat_map(|it| it.names.iter().map(|name| (name.text.as_str(), &it.kind)))
}

impl<'a> Checker<'a> {
    /// They are checked last, so that the model's own types are made and named first.
    pub(super) fn refinements(&mut self) {
        let mut names = HashMap::new();
        for item in &self.program.items {
            let ItemKind::Refinement(written) = &item.kind else { continue };
            if let Some(first) = names.insert(&written.name, item.span) {
                let mistake = Diagnostic::at(item.span, "two abstract models have the same name");
                self.report(mistake.label(first, "the first is here"));
            }
            let _ = self.refinement(written, item.span);
        }
    }

    fn refinement(&mut self, written: &'a ast::Refinement, span: Span) -> Outcome<()> {
        let kinds: HashMap<_, _> = declared(&written.model).collect();
        let (mut given, mut variables) = (Given::new(), Vec::new());
        let sorted = self.each(&written.mapping, |this, entry| match kinds.get(entry.name.text.as_str()) {
            Some(DeclarationKind::Variable(_)) => {
                variables.push(entry);
                Ok(())
            }
            Some(kind) => this.give(entry, kind, &mut given),
            None if written.model.doubtful.contains(&entry.name.text) => Err(Reported),
            None => {
                let Name { text, span } = &entry.name;
                let message = format!("the abstract model has no constant, type or variable `{text}`");
                let names = declared(&written.model).map(|(name, _)| name);
                Err(this.report(Diagnostic::at(*span, message).suggest(text, names)))
            }
        });
        let first_type = self.model.types.0.len();
        let (mut model, names) = self.abstract_model(written, given);
        sorted?;
        if !self.diagnostics.is_empty() {
            return Err(Reported);
        }
        let state = self.scoped(|this| {
            this.fall_back_on(names);
            this.abstract_state(&model, &variables, span)
        })?;
        let mapping = self.predicate(written.name.clone(), Role::Refinement, state, span)?;
        model.types = self.model.types.clone();
        let own_types = first_type..model.types.0.len();
        self.model.refinements.push(Refinement { mapping, model, own_types });
        Ok(())
    }

    /// Checks what stands in place of a constant or a type.
    fn give(&mut self, entry: &'a Mapping, kind: &DeclarationKind, given: &mut Given<'a>) -> Outcome<()> {
        let Mapping { name, path, value, span } = entry;
        let symbol = match (kind, &value.kind) {
            _ if !path.is_empty() => {
                self.fail(*span, format!("`{}` is no variable, so it has no parts", name.text))
            }
            (DeclarationKind::Constant(_), _) => {
                self.constant(value).map(|(ty, it)| Symbol::Constant(ty, it))
            }
            (_, ast::ExprKind::Name(ty)) => self.named_type(ty).map(Symbol::Type),
            _ => self.fail(value.span, format!("`{}` is a type, so this must be the name of one", name.text)),
        };
        match given.insert(&name.text, (*span, symbol)) {
            Some((first, _)) => Err(self.report(duplicate(name, first))),
            None => symbol.map(drop),
        }
    }

    /// Checks an abstract model, whose types are left with this one's. Also gives its constants and types.
    fn abstract_model(
        &mut self,
        written: &'a ast::Refinement,
        given: Given<'a>,
    ) -> (Model, Vec<(&'a Name, Symbol)>) {
        let inherited = if written.is_inline { self.scopes.static_names() } else { Vec::new() };
        let type_names = Vec::from_iter(self.model.types.0.values().map(|ty| ty.name.clone()));
        let mut model = Model::default();
        swap(&mut model.types, &mut self.model.types);
        swap(&mut model, &mut self.model);
        let program = replace(&mut self.program, &written.model);
        let outer = (take(&mut self.scopes), take(&mut self.data), take(&mut self.processes));
        let totals = (take(&mut self.sizes.state_bits), take(&mut self.rule_names));
        self.given = Some(given);

        self.fall_back_on(inherited);
        self.items(&written.model.items);
        self.report_impure_calls();
        self.require_start();
        let names = self.scopes.static_names();

        (self.given, self.program) = (None, program);
        (self.sizes.state_bits, self.rule_names) = totals;
        (self.scopes, self.data, self.processes) = outer;
        swap(&mut model, &mut self.model);
        swap(&mut model.types, &mut self.model.types);
        // An enum that both models declare is one type, and keeps the name that it has here.
        self.model.types.0.values_mut().zip(type_names).for_each(|(ty, name)| ty.name = name);
        (model, names)
    }

    /// Whether an item says what an abstract model's states and steps are. What it claims is left out.
    pub(super) fn belongs_in_abstract_model(&mut self, item: &ast::Item) -> bool {
        let unsupported = match &item.kind {
            ItemKind::Property(it) => return matches!(it.kind, PropertyKind::Predicate(Role::Assumption)),
            ItemKind::Equation(_) | ItemKind::Check(_) | ItemKind::Refinement(_) => return false,
            ItemKind::Process(_) | ItemKind::System(_) => "processes",
            ItemKind::Routine(routine) if routine.external => "EXTERN functions",
            _ => return true,
        };
        self.report_once(item.span, format!("an abstract model cannot have {unsupported}"), |_, it| it);
        matches!(item.kind, ItemKind::Routine(_))
    }

    fn given_symbol(&self, name: &Name) -> Option<(Span, Outcome<Symbol>)> {
        self.given.as_ref()?.get(name.text.as_str()).copied()
    }

    pub(super) fn given_type(&self, name: &Name) -> Option<Outcome<TypeId>> {
        Some(if let Ok(Symbol::Type(ty)) = self.given_symbol(name)?.1 { Ok(ty) } else { Err(Reported) })
    }

    pub(super) fn given_constant(
        &mut self,
        name: &Name,
        own: &'a ast::Expr,
    ) -> Option<Outcome<(TypeId, i128)>> {
        let (span, symbol) = self.given_symbol(name)?;
        let Ok(Symbol::Constant(ty, value)) = symbol else { return Some(Err(Reported)) };
        Some(match self.try_constant(own) {
            Ok((wanted, _)) if !self.compatible(ty, wanted) => self.fail(span, self.mismatch(ty, wanted)),
            _ => Ok((ty, value)),
        })
    }
}
