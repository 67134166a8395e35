//! `IsIn(process, Definition)` and `IsEnded(process)`.
//!
//! Which processes exist is known only when the system is lowered. Until then a boolean local stands for
//! the answer.

use crate::ast::{self, ExprKind, Name, Selector};
use crate::check::Checker;
use crate::diagnostic::Outcome;
use crate::ir::fold::{junction, read};
use crate::ir::{Expr, Place, Root, Types};
use crate::process::term::Query;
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
        let counted = self.require_arguments(name, wanted, arguments.len(), span);
        Some(counted.and_then(|()| self.query(name, arguments, span)))
    }

    fn query(&mut self, keyword: &Name, arguments: &'a [ast::Expr], span: Span) -> Outcome<Expr> {
        let (process, (base, selectors)) = (arguments[0].span, arguments[0].base_and_selectors());
        let ExprKind::Name(first) = &base.kind else { return self.fail(process, "expected a process") };
        if self.processes.program.system.is_none() {
            let message = "a process can be asked about only after the `system`".to_owned();
            return Err(self.report_once(process, message, |_, mistake| mistake));
        }
        let (mut name, mut indices) = (first.text.clone(), Vec::new());
        for selector in selectors {
            match selector {
                Selector::Field(label) => name = format!("{name}.{}", label.text),
                Selector::Index(index, _) => indices.push(index),
            }
        }
        let indices = self.each(indices, |this, index| match this.expr(index)? {
            slot if this.slot_types.contains(&slot.ty) => {
                this.fail(slot.span, "a slot cannot index a process")
            }
            index => Ok(index),
        });
        let definition = match arguments.get(1) {
            None => None,
            Some(ast::Expr { kind: ExprKind::Name(name), .. }) => Some(self.named_process(name)?),
            Some(other) => return self.fail(other.span, "expected the name of a process definition"),
        };
        let answer = self.new_local(keyword, Types::BOOLEAN);
        self.processes.program.queries.push(Query {
            answer,
            name,
            indices: indices?,
            definition,
            process,
            span,
        });
        let place = Place { root: Root::Local(answer), path: Vec::new(), ty: Types::BOOLEAN, span };
        // The conjunction makes it a value, which cannot be passed by reference or be undefined.
        Ok(junction(true, vec![read(place)], span))
    }
}
