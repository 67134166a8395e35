//! `IsIn(process, Definition)` and `IsEnded(process)`.

use crate::ast::{self, ExprKind, Name, Selector};
use crate::check::Checker;
use crate::check::compatible::abridge;
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::Expr;
use crate::process::Group;
use crate::span::Span;

impl<'a> Checker<'a> {
    /// Checks a question about a process, if this call is one.
    pub(in crate::check) fn process_query(
        &mut self,
        name: &Name,
        arguments: &'a [ast::Expr],
        span: Span,
    ) -> Option<Outcome<Expr>> {
        let is_keyword =
            |word: &str| name.text.eq_ignore_ascii_case(word) && self.scopes.get(&name.text).is_none();
        let wanted = [("isended", 1), ("isin", 2)].into_iter().find(|(word, _)| is_keyword(word))?.1;
        Some(
            self.require_arguments(name, wanted, arguments.len(), span)
                .and_then(|()| self.query(arguments, span)),
        )
    }

    fn query(&mut self, arguments: &'a [ast::Expr], span: Span) -> Outcome<Expr> {
        let (group, indices) = self.running_process(&arguments[0])?;
        let name = match arguments.get(1) {
            None => return Ok(self.groups()[group].has_ended(indices, span)),
            Some(ast::Expr { kind: ExprKind::Name(name), .. }) => name,
            Some(other) => return self.fail(other.span, "expected the name of a process definition"),
        };
        let definition = self.named_process(name)?;
        self.groups()[group].is_in(&indices, definition, span).ok_or_else(|| {
            let message = format!("`{}` never waits in `{}`", self.groups()[group].name, name.text);
            let note = "code that takes no step runs together with a step, so no state shows it";
            self.report(Diagnostic::at(span, message).note(note))
        })
    }

    fn groups(&self) -> &[Group] {
        if let Some(Ok(system)) = &self.processes.system { &system.groups } else { &[] }
    }

    /// The position of a process's group, and its indices.
    fn running_process(&mut self, written: &'a ast::Expr) -> Outcome<(usize, Vec<Expr>)> {
        let (base, selectors) = written.base_and_selectors();
        let ExprKind::Name(Name { text, .. }) = &base.kind else {
            return self.fail(written.span, "expected a process");
        };
        let (mut name, mut indices) = (text.clone(), Vec::new());
        for selector in selectors {
            match selector {
                Selector::Field(label) => name = format!("{name}.{}", label.text),
                Selector::Index(index, _) => indices.push(index),
            }
        }
        let group = self.group_named(&name, written.span)?;
        let types: Vec<_> =
            self.groups()[group].indices().iter().map(|&index| self.model.locals[index].ty).collect();
        if types.len() != indices.len() {
            let form: String = types.iter().map(|&ty| format!("[{}]", self.type_name(ty))).collect();
            return self.fail(written.span, format!("expected `{name}{form}`"));
        }
        Ok((
            group,
            self.each(indices.into_iter().zip(types), |this, (index, ty)| {
                this.defined_value_for(index, Ok(ty))
            })?,
        ))
    }

    fn group_named(&mut self, name: &str, span: Span) -> Outcome<usize> {
        let groups = self.groups();
        let mut named = groups.iter().enumerate().filter(|(_, group)| group.name == name);
        let mistake = match (&self.processes.system, named.next(), named.next()) {
            (None, ..) => {
                let message = "a process can be asked about only after the `system`".to_owned();
                return Err(self.report_once(span, message, |_, mistake| mistake));
            }
            (Some(Err(_)), ..) => return Err(Reported),
            (_, Some((position, _)), None) => return Ok(position),
            (_, Some((_, first)), Some((_, second))) => {
                Diagnostic::at(span, format!("more than one process is called `{name}`"))
                    .label(first.span(), "this one")
                    .label(second.span(), "and this one")
                    .note("give each a name, as in `Cell(a, b) as first`")
            }
            (_, None, _) => Diagnostic::at(span, format!("the system has no process called `{name}`"))
                .note(format!("it has {}", abridge(groups.iter().map(|group| format!("`{}`", group.name))))),
        };
        Err(self.report(mistake))
    }
}
