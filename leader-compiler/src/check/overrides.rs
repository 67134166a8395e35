//! Puts overrides in the place of constants' expressions.

use std::collections::HashSet;

use super::Checker;
use crate::ast::{self, DeclarationKind, ItemKind, Name};
use crate::diagnostic::{Diagnostic, Diagnostics, Outcome, Reported};
use crate::ir::TypeId;
use crate::{Override, Source, parser};

/// The overrides that were given, parsed.
pub(super) struct Replacements<'a>(Vec<(&'a Override, Result<ast::Expr, Diagnostics>)>);

impl<'a> Replacements<'a> {
    pub(super) fn parse(overrides: &'a [Override]) -> Self {
        let parse =
            |given: &Override| parser::parse_expression(&Source::from_bytes("", given.value.as_bytes()));
        Replacements(overrides.iter().map(|given| (given, parse(given))).collect())
    }
}

impl<'a> Checker<'a> {
    /// The position of the last override for a constant.
    pub(super) fn override_for(&self, name: &Name) -> Option<usize> {
        self.replacements.0.iter().rposition(|(given, _)| given.name == name.text)
    }

    /// The value that an override gives to a top-level constant.
    pub(super) fn overridden(
        &mut self,
        position: usize,
        name: &Name,
        original: &'a ast::Expr,
    ) -> Outcome<(TypeId, i128)> {
        let (given, parsed) = &self.replacements.0[position];
        // The original may be a placeholder that means nothing. If it has a type, that is the one to keep.
        let wanted = self.try_constant(original).ok().map(|(ty, _)| ty);
        let checked = parsed.as_ref().map_err(Diagnostics::clone).and_then(|value| self.try_constant(value));
        let reason = match (checked, wanted) {
            (Ok((found, _)), Some(wanted)) if !self.compatible(found, wanted) => self.mismatch(found, wanted),
            (Ok(constant), _) => return Ok(constant),
            (Err(mistakes), _) => {
                mistakes.iter().next().map_or("it has no value".to_owned(), |it| self.explain(it, given))
            }
        };
        let message = format!("cannot set `{}` to `{}`: {reason}", given.name, given.value);
        Err(self.bad_override(position, Diagnostic::at(name.span, message)))
    }

    /// What is wrong with an override's value. It stands in place of the constant's own expression, so it
    /// sees only earlier names.
    fn explain(&self, mistake: &Diagnostic, given: &Override) -> String {
        let text = mistake.span.and_then(|span| given.value.get(span.start as usize..span.end as usize));
        match text.filter(|name| self.scopes.get(name).is_none() && self.global_declaration(name).is_some()) {
            Some(name) if name == given.name => {
                "an override cannot name the constant that it replaces".to_owned()
            }
            Some(name) => format!(
                "`{name}` is declared after `{}`, and an override sees only earlier names",
                given.name
            ),
            None => mistake.message.clone(),
        }
    }

    /// Evaluates a constant, and hands back its mistakes in place of reporting them.
    pub(super) fn try_constant(&mut self, expr: &'a ast::Expr) -> Result<(TypeId, i128), Diagnostics> {
        let (outer, reported_once) =
            (std::mem::take(self.diagnostics), std::mem::take(&mut self.reported_once));
        let constant = self.constant(expr);
        self.reported_once = reported_once;
        let mistakes = std::mem::replace(self.diagnostics, outer);
        constant.map_err(|_| mistakes)
    }

    pub(super) fn report_unknown_overrides(&mut self) {
        let names: HashSet<&str> = self.constants().map(|(name, _)| name).collect();
        for (position, (given, _)) in self.replacements.0.iter().enumerate() {
            if !names.contains(given.name.as_str()) && !self.program.doubtful.contains(&given.name) {
                let diagnostic = Diagnostic::new(format!("the model has no constant `{}`", given.name));
                self.bad_override(position, diagnostic.suggest(&given.name, names.iter().copied()));
            }
        }
    }

    fn bad_override(&mut self, position: usize, diagnostic: Diagnostic) -> Reported {
        let list: Vec<String> =
            self.constants().map(|(name, value)| format!("{name} = {}", self.quote(value.span))).collect();
        let note = match list.is_empty() {
            true => "it declares no constants".to_owned(),
            false => format!("the constants are {}", list.join(", ")),
        };
        self.report(Diagnostic { bad_override: Some(position), ..diagnostic.note(note) })
    }

    /// The top-level constants, as written.
    fn constants(&self) -> impl Iterator<Item = (&'a str, &'a ast::Expr)> + use<'a> {
        let declarations = self.program.items.iter().flat_map(|item| match &item.kind {
            ItemKind::Declarations(declarations) => declarations.as_slice(),
            _ => &[],
        });
        let constants = declarations.filter_map(|declaration| match &declaration.kind {
            DeclarationKind::Constant(value) => Some((&declaration.names, value)),
            _ => None,
        });
        constants.flat_map(|(names, value)| names.iter().map(move |name| (name.text.as_str(), value)))
    }
}
