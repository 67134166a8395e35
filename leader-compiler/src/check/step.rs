//! Properties of steps, and `old`.

use std::mem::{replace, take};

use super::Checker;
use super::data::Hint;
use crate::ast;
use crate::diagnostic::{Diagnostic, Outcome};
use crate::ir::{Binder, Expr, ExprKind, Place, Position, Root, RoutineEffects, RoutineId, Storage};
use crate::span::Span;

/// The state that the code at hand is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    /// It is no part of a property of steps.
    Any,
    After,
    Before,
}

impl<'a> Checker<'a> {
    pub(super) fn step_condition(&mut self, condition: &'a ast::Expr, span: Span) -> Outcome<Expr> {
        let condition = self.at_moment(Moment::After, |this| this.condition(condition))?;
        self.require_no_choice(span, "`STEP`")?;
        self.require_no_writes(&condition);
        for binder in self.context.clone() {
            if let Binder::Alias(alias) = binder {
                self.require_no_writes(&alias.value);
            }
        }
        Ok(condition)
    }

    fn at_moment<T>(&mut self, moment: Moment, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = replace(&mut self.moment, moment);
        let checked = check(self);
        self.moment = outer;
        checked
    }

    /// `old(operand)`.
    pub(super) fn old(&mut self, operand: &'a ast::Expr, hint: Hint, span: Span) -> Outcome<Expr> {
        match self.moment {
            Moment::Any => return self.fail(span, "`old` can stand only in a `STEP` property"),
            Moment::Before => return self.fail(span, "`old` cannot stand inside `old`"),
            Moment::After => {}
        }
        let outer_locals = self.model.locals.len();
        self.after_copying(|this| {
            let value = this.at_moment(Moment::Before, |this| this.expr_for(operand, hint))?;
            if let Some(slot) = this.outer_slot(&value, outer_locals) {
                return this.fail(slot, "a slot of a multiset names no item before the step");
            }
            let mut calls = Vec::new();
            if !this.reads_state(&value, &mut calls) {
                this.indirect_olds.push((span, calls));
            }
            Ok(Expr { ty: value.ty, kind: ExprKind::Previous(Box::new(value)), span })
        })
    }

    /// Reports each `old` that reads no variable, not even in the functions that it calls.
    pub(super) fn report_idle_olds(&mut self) {
        let olds = take(&mut self.indirect_olds);
        if olds.is_empty() || !self.diagnostics.is_empty() {
            return;
        }
        let effects = RoutineEffects::new(&self.model);
        let reads_state = |&routine: &RoutineId| {
            effects.of_routine(routine).reads.iter().any(|storage| !matches!(storage, Storage::Local(_)))
        };
        for (span, _) in olds.into_iter().filter(|(_, calls)| !calls.iter().any(reads_state)) {
            let mistake = Diagnostic::at(span, "this `old` reads no variable, so it changes nothing");
            self.report(mistake.note("a name for a value keeps the one that it has after the step"));
        }
    }

    /// Where an expression uses a name for a slot that is among so many first locals. Items move between
    /// slots in a step, and how they do depends on the order of scalarsets.
    fn outer_slot(&self, value: &Expr, locals: usize) -> Option<Span> {
        let is_outer =
            matches!(value.kind, ExprKind::Read(Place { root: Root::Local(it), .. }) if it.index() < locals);
        (is_outer && self.slot_types.contains(&value.ty))
            .then_some(value.span)
            .or_else(|| value.operands().into_iter().find_map(|operand| self.outer_slot(operand, locals)))
    }

    /// Whether an expression itself reads the state. If not, `calls` gets the routines that might.
    fn reads_state(&self, value: &Expr, calls: &mut Vec<RoutineId>) -> bool {
        let reads = match &value.kind {
            ExprKind::Read(place) | ExprKind::IsUndefined(place) => self.is_in_state(place),
            ExprKind::MultisetCount(test) => self.is_in_state(&test.multiset),
            ExprKind::Call(call) => {
                calls.push(call.routine);
                false
            }
            _ => false,
        };
        reads || value.operands().into_iter().any(|operand| self.reads_state(operand, calls))
    }

    fn is_in_state(&self, place: &Place) -> bool {
        let Root::Local(local) = place.root else { return matches!(place.root, Root::Variable(_)) };
        let is_alias = |binder: &Binder| match binder {
            Binder::Alias(alias) if alias.local == local => {
                matches!(&alias.value.kind, ExprKind::Read(named) if self.is_in_state(named))
            }
            _ => false,
        };
        self.context.iter().any(is_alias)
            || self.processes.program.queries.iter().any(|it| it.answer == local)
    }
}
