//! Rules and start states, and the rulesets, choices and aliases around them.

use super::Checker;
use super::size::too_many_instances;
use crate::ast;
use crate::diagnostic::{Diagnostic, Outcome};
use crate::ir::fold::read;
use crate::ir::{Actor, Binder, Rule};
use crate::limits;
use crate::span::Span;

impl<'a> Checker<'a> {
    pub(super) fn group(&mut self, binders: &'a [ast::Binder], items: &'a [ast::Item]) {
        self.within_context(|this| {
            this.filtering(|this| {
                for binder in binders {
                    let checked = this.binder(binder);
                    this.context.extend(checked.ok().flatten());
                }
                this.items(items);
            });
        });
    }

    /// Checks something as if it stood in a ruleset over these quantifiers. `check` is given the
    /// number of values of each.
    pub(super) fn for_each_instance<T>(
        &mut self,
        quantifiers: &'a [ast::Quantifier],
        check: impl FnOnce(&mut Self, Vec<u32>) -> Outcome<T>,
    ) -> Outcome<T> {
        if let Some(quantifier) = quantifiers.iter().find(|quantifier| !quantifier.is_plain()) {
            let mistake =
                Diagnostic::at(quantifier.span, "around a temporal formula, a name takes a whole type");
            return Err(self.report(mistake.note("put its condition in the formula, as in `x in s -> ...`")));
        }
        self.within_context(|this| {
            let binders = this.each(quantifiers, Self::parameter)?;
            let count =
                |binder: &Binder| if let Binder::Parameter { count, .. } = binder { *count } else { 1 };
            let counts = binders.iter().map(count).collect();
            this.context.extend(binders);
            check(this, counts)
        })
    }

    /// Whatever `check` adds to the context ends with it.
    fn within_context<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, outer_bytes) = (self.context.len(), self.sizes.context_bytes);
        let checked = self.scoped(check);
        self.context.truncate(outer);
        self.sizes.context_bytes = outer_bytes;
        checked
    }

    fn binder(&mut self, binder: &'a ast::Binder) -> Outcome<Option<Binder>> {
        let span = match binder {
            ast::Binder::Parameter(quantifier) => quantifier.span,
            ast::Binder::Choose(binding) | ast::Binder::Alias(binding) => {
                binding.name.span.to(binding.value.span)
            }
        };
        self.sizes.context_bytes += self.source.excerpt(span).len();
        match binder {
            ast::Binder::Parameter(quantifier) => {
                self.ruleset_parameter(quantifier);
                Ok(None)
            }
            ast::Binder::Alias(binding) => {
                let alias = self.alias(binding)?;
                alias.iter().for_each(|alias| self.pass_filters(&alias.value));
                Ok(alias.map(Binder::Alias))
            }
            ast::Binder::Choose(binding) => {
                let multiset = self.place(&binding.value);
                multiset.iter().for_each(|place| self.pass_filters(&read(place.clone())));
                self.slot(binding, multiset).map(|(local, multiset)| Some(Binder::Choose { local, multiset }))
            }
        }
    }

    pub(super) fn parameter(&mut self, written: &'a ast::Quantifier) -> Outcome<Binder> {
        let quantifier = self.quantifier(written)?;
        let local = quantifier.local;
        let (first, last, step) = match &quantifier.steps {
            Some(steps) => {
                let [from, to, by] =
                    [&steps.from, &steps.to, &steps.by].map(|bound| self.require_constant(bound));
                (from?, to?, by?)
            }
            None => {
                let (low, high) = self.model.types.bounds(self.model.locals[local].ty).unwrap_or_default();
                (low, high, 1)
            }
        };
        let is_empty = if step > 0 { last < first } else { last > first };
        let count = if is_empty { 0 } else { (first.abs_diff(last) / step.unsigned_abs()).saturating_add(1) };
        if count > limits::INSTANCES {
            return Err(self.report(too_many_instances(written.span)));
        }
        if quantifier.steps.is_some() {
            let range = self.range(first.min(last), first.max(last), written.span)?;
            self.model.locals[local].ty = self.add_type(range, written.span)?;
        }
        Ok(Binder::Parameter { local, first, step: if count > 1 { step } else { 1 }, count: count as u32 })
    }

    pub(super) fn add_rule(&mut self, rule: &'a ast::Rule, span: Span) {
        self.rule_names.extend(rule.name.as_deref());
        let rule = self.rule(rule, span);
        self.model.rules.extend(rule);
    }

    pub(super) fn add_start(&mut self, start: &'a ast::Rule, span: Span) {
        let _ = self.require_no_choice(span, "a startstate");
        let start = self.rule(start, span).map(|start| self.filtered_start(start));
        self.model.starts.extend(start);
    }

    fn rule(&mut self, rule: &'a ast::Rule, span: Span) -> Outcome<Rule> {
        let (guard, body) = self.scoped(|this| {
            let guard = rule.guard.as_ref().map(|guard| this.binding_test(guard)).transpose();
            (guard.map(|guard| this.filtered_guard(guard, span)), this.scoped(|this| this.body(&rule.body)))
        });
        let actors = self.fairness_group(&rule.group);
        if self.sizes.rules.add_exceeds(1, limits::RULES as u128) {
            return self.fail(span, format!("the model has more than {} rules", limits::RULES));
        }
        Ok(Rule {
            name: rule.name.clone(),
            context: self.instantiate(span, false)?,
            guard: guard?,
            body,
            priority: rule.priority,
            fairness: rule.fairness,
            summary: None,
            actors: Vec::from_iter(actors?),
            action: None,
            span,
        })
    }

    /// The groups of the next rule's instances that differ only in the parameters of these names.
    fn fairness_group(&mut self, names: &'a [ast::Name]) -> Outcome<Option<Actor>> {
        // After another mistake, a parameter may have been lost with it.
        if names.is_empty() || !self.diagnostics.is_empty() {
            return Ok(None);
        }
        let name_of = |binder: &Binder| match *binder {
            Binder::Parameter { local, .. } | Binder::Choose { local, .. } => {
                Some(self.model.locals[local].name.clone())
            }
            Binder::Alias(_) => None,
        };
        let parameters: Vec<String> = self.context.iter().filter_map(name_of).collect();
        let grouped =
            self.each(names, |this, name| match parameters.iter().rposition(|it| *it == name.text) {
                Some(position) => Ok(position),
                None => {
                    let message =
                        format!("`{}` is no parameter of a ruleset or `choose` around this rule", name.text);
                    Err(this.report(
                        Diagnostic::at(name.span, message)
                            .suggest(&name.text, parameters.iter().map(String::as_str)),
                    ))
                }
            })?;
        let kept = (0..parameters.len()).filter(|position| !grouped.contains(position)).collect();
        Ok(Some(Actor::group(self.model.rules.len(), kept)))
    }

    /// The slots of a multiset come and go, so only what concerns one state can depend on one.
    pub(super) fn require_no_choice(&mut self, span: Span, what: &str) -> Outcome<()> {
        match self.context.iter().any(|binder| matches!(binder, Binder::Choose { .. })) {
            true => self.fail(span, format!("{what} cannot stand inside `choose`")),
            false => Ok(()),
        }
    }

    pub(super) fn require_start(&mut self) {
        let is_empty = |binder: &Binder| matches!(binder, Binder::Parameter { count: 0, .. });
        let has_start = self.model.starts.iter().any(|start| !start.context.iter().any(is_empty));
        // After another mistake, a start state may have been lost with it.
        let is_certain = self.diagnostics.is_empty()
            || !self.source.files().iter().any(|file| file.text.to_ascii_lowercase().contains("startstate"));
        if !has_start && is_certain && !self.processes_failed() && self.program.doubtful.is_empty() {
            let diagnostic = Diagnostic::at(self.program.end, "the model has no start state");
            self.report(
                diagnostic
                    .note("add `startstate begin ... end`, which gives the variables their first values"),
            );
        }
    }
}
