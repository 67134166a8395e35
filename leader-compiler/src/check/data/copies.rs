//! Names that are copies, and expressions that the lowering evaluates more than once.
//!
//! A name from a pattern, or for a member of a collection, stands for an expression. Within a
//! condition nothing changes, so the expression itself will do, and the guard stays as quick as one
//! written by hand. Statements can change things, so those that use the name begin by copying it.

use std::collections::BTreeMap;

use super::build::{assign, at, block};
use crate::ast::Name;
use crate::check::Checker;
use crate::check::place::into_place;
use crate::check::scope::Symbol;
use crate::check::size::{Total, too_wide};
use crate::diagnostic::{Diagnostic, Outcome};
use crate::ir::fold::{read, value_of};
use crate::ir::{
    Body, Expr, ExprKind, Local, LocalId, Place, Root, RoutineEffects, RoutineId, Statement, Storage, TypeId,
};
use crate::limits;
use crate::span::Span;

/// The most operators and operands in an expression that is repeated in place of being stored.
const SMALL: usize = 24;

/// The most that may be repeated in a whole model.
const REPEATED: u128 = 2_000_000;

#[derive(Default)]
pub(super) struct Copies {
    /// What each such name stands for.
    values: Vec<Expr>,
    /// The blocks of statements that are open and that have such names around them, outermost first.
    regions: Vec<Region>,
    /// The variables that the rule, routine or process needs besides those that it declares.
    temporaries: Vec<LocalId>,
    repeated: Total,
    /// The calls that must change nothing.
    pure_calls: Vec<(RoutineId, Span)>,
}

struct Region {
    /// How many names there were when it began.
    names: usize,
    /// Where it has copied some of them to.
    copies: BTreeMap<usize, Place>,
}

/// The operators and operands in an expression, and how deep they lie.
fn size(value: &Expr) -> (usize, usize) {
    let parts = value.operands().into_iter().map(size);
    parts.fold((1, 1), |(all, height), (part, below)| (all + part, height.max(below + 1)))
}

/// Whether an expression costs next to nothing to evaluate again.
pub(super) fn is_cheap(value: &Expr) -> bool {
    fn spend(value: &Expr, left: &mut usize) -> bool {
        use ExprKind::*;
        let is_costly = matches!(value.kind, Call(_) | Block(_) | Forall(..) | Exists(..) | MultisetCount(_));
        *left = left.saturating_sub(1);
        !is_costly && *left > 0 && value.operands().into_iter().all(|operand| spend(operand, left))
    }
    spend(value, &mut { SMALL })
}

impl<'a> Checker<'a> {
    /// Declares a name that is a copy of a value.
    pub(super) fn declare_copy(&mut self, name: &'a Name, value: Outcome<Expr>) {
        let symbol = value.map(|value| match value_of(&value) {
            Some(constant) => Symbol::Constant(value.ty, constant),
            None => {
                self.require_no_writes(&value);
                self.data.copies.values.push(value);
                Symbol::Copy(self.data.copies.values.len() - 1)
            }
        });
        self.declare_outcome(name, symbol);
    }

    /// The value of such a name where it is used.
    pub(in crate::check) fn copied(&mut self, name: usize, span: Span) -> Expr {
        let value = self.data.copies.values[name].clone();
        let Some(region) = self.data.copies.regions.iter().position(|region| name < region.names) else {
            return match self.repeated(value, 1) {
                Expr { kind: ExprKind::Read(place), .. } => read(at(&place, span)),
                value => Expr { span, ..value },
            };
        };
        if !self.data.copies.regions[region].copies.contains_key(&name) {
            let ty = self.storable(&value);
            let place = self.temporary(ty, value.span).1;
            self.data.copies.regions[region].copies.insert(name, place);
        }
        read(at(&self.data.copies.regions[region].copies[&name], span))
    }

    /// Checks some statements, and gives the assignments that must come before them.
    pub(in crate::check) fn copying<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (Vec<Statement>, T) {
        let names = self.data.copies.values.len();
        self.data.copies.regions.push(Region { names, copies: BTreeMap::new() });
        let checked = check(self);
        let copies = self.data.copies.regions.pop().into_iter().flat_map(|region| region.copies);
        let copy = |(name, place): (usize, Place)| {
            assign(place, self.repeated(self.data.copies.values[name].clone(), 1))
        };
        (copies.map(copy).collect(), checked)
    }

    /// Checks an expression that is evaluated on another state, after the names around it are copied.
    pub(in crate::check) fn after_copying(
        &mut self,
        check: impl FnOnce(&mut Self) -> Outcome<Expr>,
    ) -> Outcome<Expr> {
        let earlier = self.data.copies.temporaries.len();
        let (statements, value) = self.copying(check);
        let variables = self.data.copies.temporaries.split_off(earlier);
        value.map(|value| {
            let span = value.span;
            block(Body { variables, statements }, value, span)
        })
    }

    /// Checks a condition, and says whether it declared such a name.
    pub(super) fn declares_copy<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (bool, T) {
        let before = self.data.copies.values.len();
        let checked = check(self);
        (self.data.copies.values.len() > before, checked)
    }

    /// A new variable of the rule, routine or process that is being checked.
    pub(super) fn temporary(&mut self, ty: TypeId, span: Span) -> (LocalId, Place) {
        let (local, place) = self.hidden(ty, span);
        self.data.copies.temporaries.push(local);
        (local, place)
    }

    /// The statements of some code, whose variables become temporaries.
    pub(in crate::check) fn inline(&mut self, body: Body) -> Vec<Statement> {
        self.data.copies.temporaries.extend(body.variables);
        body.statements
    }

    pub(in crate::check) fn take_temporaries(&mut self, bits: &mut Total) -> Vec<LocalId> {
        let temporaries = std::mem::take(&mut self.data.copies.temporaries);
        for &local in &temporaries {
            let Local { ty, span, .. } = self.model.locals[local];
            if bits.add_exceeds(self.measure(ty).bits, limits::BITS) {
                self.report(too_wide(&self.quote(span), span, "the local variables need"));
            }
        }
        temporaries
    }

    /// Allows a value to be evaluated so many more times, within the limits.
    pub(super) fn repeated(&mut self, value: Expr, times: usize) -> Expr {
        let (size, height) = size(&value);
        if self.data.copies.repeated.add_exceeds((size * times) as u128, REPEATED) {
            let message = format!("patterns, `let` and indices repeat more than {} operators", REPEATED);
            self.report(Diagnostic::at(value.span, message).note("store a long expression in a variable"));
        } else if height > limits::EXPRESSION_HEIGHT {
            let _ = self.too_high::<()>(value.span);
        }
        self.require_no_writes(&value);
        // After a mistake no code is wanted, and it must stop growing.
        if self.diagnostics.is_empty() { value } else { Expr { kind: ExprKind::Undefined, ..value } }
    }

    /// A value that can be used any number of times, after `body`.
    pub(super) fn settled(&mut self, body: &mut Body, value: Expr) -> Expr {
        self.require_no_writes(&value);
        self.settled_once(body, value)
    }

    /// The same for a value that comes before all else in its statement, and so may change things.
    pub(super) fn settled_once(&mut self, body: &mut Body, value: Expr) -> Expr {
        if is_cheap(&value) { value } else { read(self.stored(body, value)) }
    }

    /// The same, as a place.
    pub(super) fn settled_place(&mut self, body: &mut Body, value: Expr) -> Place {
        match into_place(self.settled(body, value)) {
            Place { root: Root::Value(value), path, .. } if path.is_empty() => self.stored(body, *value),
            place => place,
        }
    }

    /// Notes that the functions that an expression calls must change nothing.
    pub(in crate::check) fn require_no_writes(&mut self, value: &Expr) {
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            if let ExprKind::Call(call) = &value.kind {
                self.data.copies.pure_calls.push((call.routine, value.span));
            }
            pending.extend(value.operands());
        }
    }

    /// Reports the calls that change something where they must not. It waits for every routine,
    /// since one may call itself.
    pub(in crate::check) fn report_impure_calls(&mut self) {
        let mut calls = std::mem::take(&mut self.data.copies.pure_calls);
        if calls.is_empty() || !self.diagnostics.is_empty() {
            return;
        }
        calls.sort_by_key(|&(_, span)| span);
        calls.dedup();
        let effects = RoutineEffects::new(&self.model);
        for (id, span) in calls {
            let routine = &self.model.routines[id];
            let is_outside = |storage: &Storage| match storage {
                Storage::State | Storage::Variable(_) => true,
                Storage::Local(local) => routine.parameters.iter().any(|it| it.local == *local),
            };
            if effects.of_routine(id).writes.iter().any(is_outside) {
                let message = format!("`{}` changes a variable, so it cannot be called here", routine.name);
                self.report(Diagnostic::at(span, message).note("give its result a name with `let` first"));
            }
        }
    }
}
