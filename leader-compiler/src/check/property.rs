//! Invariants and their kin, `LIVENESS` and `FAIRNESS`.

use leader_interface::description::PROCESS_ASSERTIONS;

use super::Checker;
use super::ltl::is_temporal;
use crate::ast::{self, ExprKind, Infix, PropertyKind};
use crate::diagnostic::Outcome;
use crate::ir::fold::junction;
use crate::ir::{Claim, Expr, Liveness, Predicate, PredicateId, Role};
use crate::span::Span;

impl<'a> Checker<'a> {
    pub(super) fn property(&mut self, property: &'a ast::Property, span: Span) -> Outcome<()> {
        let (name, condition) = (property.name.clone(), &property.condition);
        let claim = match &property.kind {
            PropertyKind::Predicate(Role::Step) => {
                let condition = self.step_condition(condition, span)?;
                return self.predicate(name, Role::Step, condition, span).map(drop);
            }
            PropertyKind::Predicate(role) => {
                let condition = self.condition(condition)?;
                return self.predicate(name, *role, condition, span).map(drop);
            }
            PropertyKind::Fairness => {
                let condition = self.condition(condition)?;
                self.require_no_choice(span, "`FAIRNESS`")?;
                let atom = self.predicate(name, Role::Atom, condition, span)?;
                self.model.fairness.push(atom);
                return Ok(());
            }
            PropertyKind::Liveness if is_temporal(condition) => self.ltl(condition).map(Claim::Ltl),
            PropertyKind::Liveness => self.atom(condition).map(|to| Claim::CanGetTo { from: None, to }),
            PropertyKind::CanGetTo(goal) => {
                let (from, to) = (self.atom(condition), self.atom(goal));
                Ok(Claim::CanGetTo { from: Some(from?), to: to? })
            }
        };
        self.require_no_choice(span, "`LIVENESS`")?;
        self.model.liveness.push(Liveness { name, claim: claim?, span });
        Ok(())
    }

    pub(super) fn predicate(
        &mut self,
        name: Option<String>,
        role: Role,
        condition: Expr,
        span: Span,
    ) -> Outcome<PredicateId> {
        if name.as_deref() == Some(PROCESS_ASSERTIONS) {
            return self.fail(span, "this name is kept for the checks of processes");
        }
        let condition = self.filtered_condition(role, condition)?;
        let context = self.instantiate(span, role == Role::Atom)?;
        Ok(self.model.predicates.alloc(Predicate { name, role, context, condition: Some(condition), span }))
    }

    /// A state expression of a temporal property.
    pub(super) fn atom(&mut self, condition: &'a ast::Expr) -> Outcome<PredicateId> {
        let checked = self.condition(condition)?;
        if let ExprKind::Chain(chain) = &condition.unbracketed().kind
            && chain.operator() == Infix::Implies
        {
            self.record_premise(&chain.operands[0])?;
        }
        self.checked_atom(checked)
    }

    /// Has a report warn if the left side of an implication, which has no mistakes, never holds.
    pub(super) fn record_premise(&mut self, premise: &'a ast::Expr) -> Outcome<()> {
        let condition = self.condition(premise)?;
        let atom = self.checked_atom(condition)?;
        self.model.premises.push(atom);
        Ok(())
    }

    pub(super) fn checked_atom(&mut self, condition: Expr) -> Outcome<PredicateId> {
        let span = condition.span;
        self.predicate(None, Role::Atom, condition, span)
    }

    /// Checks the operands of `&` or `|` in a temporal property. Neighbours that are state
    /// expressions make one atom, so that one can still guard the next against undefined values.
    pub(super) fn mixed_operands<T>(
        &mut self,
        (all, operands): (bool, &'a [ast::Expr]),
        is_formula: impl Fn(&Self, &ast::Expr) -> bool,
        mut formula: impl FnMut(&mut Self, &'a ast::Expr) -> Outcome<T>,
        atom: fn(PredicateId) -> T,
    ) -> Outcome<Vec<T>> {
        let runs: Vec<_> = operands.chunk_by(|a, b| !is_formula(self, a) && !is_formula(self, b)).collect();
        self.each(runs, |this, run| match run {
            [only] => formula(this, only),
            _ => {
                let span = run[0].span.to(run[run.len() - 1].span);
                let conditions = this.each(run, Self::condition)?;
                this.checked_atom(junction(all, conditions, span)).map(atom)
            }
        })
    }
}
