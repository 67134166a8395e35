//! Code that says for which members a quantified condition is false, and what it read there.
//!
//! It stands just before the condition's fault, and runs only when notes are wanted. It goes through
//! the condition again and sends [`Clue`]s. Where one member is enough to make the condition false,
//! it tries them all. A member whose evaluation fails is passed over.

mod reads;

use leader_interface::description::{Clue, Content, Form, Piece, Purpose};
use quote::quote;

use super::FUEL;
use super::emitter::Emitter;
use super::evaluate::Evaluate;
use super::integer::Condition;
use crate::ir::fold::read;
use crate::ir::{Comparison, Expr, ExprKind, LocalId, Place, Position, Quantifier, Root, Selector, SlotTest};
use crate::span::Span;

/// A condition with more parts than this is not worth building twice.
const MOST_PARTS: usize = 1000;

/// How many branches lie around some code, and the quantified names whose values it has sent.
#[derive(Clone, Default)]
struct Scope {
    depth: usize,
    names: Vec<LocalId>,
    /// The slots whose items it has sent.
    slots: Vec<LocalId>,
}

impl Emitter<'_> {
    /// Explains a false condition, if it has a quantifier or else has instances. `parameters` are those
    /// that the report does not name by itself.
    pub fn explain(&mut self, condition: &Expr, has_instances: bool, parameters: &[LocalId]) {
        let mut parts = vec![condition];
        for next in 0..=MOST_PARTS {
            let Some(part) = parts.get(next) else { break };
            parts.extend(part.operands());
        }
        let is_quantified = |part: &&Expr| {
            matches!(part.kind, ExprKind::Forall(..) | ExprKind::Exists(..)) || tests_for_any(part).is_some()
        };
        let is_wanted = parts.len() <= MOST_PARTS && (has_instances || parts.iter().any(is_quantified));
        let is_reported = !self.unit.is_traced && self.escape.is_none();
        if !(is_wanted
            && is_reported
            && self.plan.effects.of_expr(self.plan.model, condition).writes.is_empty())
        {
            return;
        }
        self.when(Condition::Code(quote!(cx.noting)), |this| {
            // The routines that it calls must not speak again.
            this.emit(quote!((cx.noting, cx.fuel) = (false, #FUEL);));
            this.branch(&Scope::default(), |this, scope| {
                let scope = parameters.iter().fold(scope.clone(), |scope, &local| {
                    let member = this.member(local);
                    this.tell_name(&Quantifier { local, steps: None }, member, &scope)
                });
                this.find(condition, false, &scope);
            });
            this.emit(quote!(cx.noting = true;));
        });
    }

    fn branch(&mut self, scope: &Scope, write: impl FnOnce(&mut Self, &Scope)) {
        self.signal(Clue::Branch(scope.depth));
        self.attempt(|this| write(this, &Scope { depth: scope.depth + 1, ..scope.clone() }));
    }

    /// Finds each way in which a condition has the value `wanted`.
    fn find(&mut self, condition: &Expr, wanted: bool, scope: &Scope) {
        if let Some((test, _)) = tests_for_any(condition).filter(|&(_, if_any)| if_any == wanted) {
            return self.find_items(test, scope);
        }
        match (&condition.kind, wanted) {
            (ExprKind::Not(operand), _) => self.find(operand, !wanted, scope),
            (ExprKind::Forall(quantifier, body), false) | (ExprKind::Exists(quantifier, body), true) => {
                self.quantify(quantifier, body.span, |this| {
                    this.branch(scope, |this, scope| {
                        let member = this.member(quantifier.local);
                        let scope = this.tell_name(quantifier, member, scope);
                        this.find(body, wanted, &scope);
                    });
                });
            }
            (ExprKind::And(operands), false) | (ExprKind::Or(operands), true) => {
                for operand in operands {
                    self.branch(scope, |this, scope| this.find(operand, wanted, scope));
                }
            }
            (ExprKind::And(operands) | ExprKind::Or(operands), _) => {
                let Some((last, earlier)) = operands.split_last() else { return };
                for operand in earlier {
                    self.scoped(|this| {
                        let value = this.watched_value(operand, scope);
                        this.when(value.is(!wanted), Self::give_up);
                    });
                }
                self.find(last, wanted, scope);
            }
            _ => {
                let value = self.watched_value(condition, scope);
                self.when(value.is(wanted), |this| this.signal(Clue::Found));
            }
        }
    }

    /// Finds each item of a multiset that passes a test.
    fn find_items(&mut self, SlotTest { slot, multiset, test }: &SlotTest, scope: &Scope) {
        let (at, ty) = (self.locate(multiset), self.plan.element(multiset.ty));
        let path = [&multiset.path[..], &[Selector::Slot(self.read_local(*slot))]].concat();
        let item = read(Place { path, ty, ..multiset.clone() });
        let slots = self.plan.layout[at.ty].cells.count;
        self.count_to(slots, |this, position| {
            this.meter(slots as u128, test.span);
            this.bind_integer(*slot, position);
            let cell = this.cell(&at, position);
            this.when(this.is_empty(&cell).not(), |this| {
                this.branch(scope, |this, scope| {
                    let member = this.member(*slot);
                    this.output_value(Purpose::Clue(member), &item);
                    this.find(
                        test,
                        true,
                        &Scope { slots: [&scope.slots[..], &[*slot]].concat(), ..scope.clone() },
                    );
                });
            });
        });
    }

    /// Evaluates a condition in the usual order, and tells what it reads.
    fn watched_value(&mut self, condition: &Expr, scope: &Scope) -> Condition {
        match &condition.kind {
            ExprKind::Not(operand) => self.watched_value(operand, scope).not(),
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                let deciding = matches!(condition.kind, ExprKind::Or(_));
                self.until(deciding, operands, |this, operand| this.watched_value(operand, scope))
            }
            ExprKind::Forall(quantifier, body) | ExprKind::Exists(quantifier, body) => {
                let deciding = matches!(condition.kind, ExprKind::Exists(..));
                self.search(deciding, |this, decided| {
                    this.quantify(quantifier, body.span, |this| {
                        let scope = this.tell_name(quantifier, Clue::Bound(quantifier.local.index()), scope);
                        let value = this.watched_value(body, &scope);
                        this.when(value.is(deciding), |this| this.emit(quote!(break #decided;)));
                    });
                })
            }
            _ => {
                self.tell_reads(condition, scope);
                self.condition(condition)
            }
        }
    }

    /// A name that only numbers the slots of a collection would mean nothing to a reader.
    fn tell_name(&mut self, quantifier: &Quantifier, clue: Clue, scope: &Scope) -> Scope {
        let (local, mut scope) = (quantifier.local, scope.clone());
        let value = self.read_local(local);
        if !matches!(self.plan.model.types.0[value.ty].form, Form::Positions(_)) {
            self.output_value(Purpose::Clue(clue), &value);
            scope.names.push(local);
        }
        scope
    }

    fn member(&mut self, local: LocalId) -> Clue {
        let term =
            self.unit.terms.insert_full(vec![Piece::Text(self.plan.model.locals[local].name.clone())]).0;
        Clue::Member { name: local.index(), term }
    }

    fn read_local(&self, local: LocalId) -> Expr {
        let ty = self.plan.model.locals[local].ty;
        read(Place { root: Root::Local(local), path: Vec::new(), ty, span: Span::default() })
    }

    fn signal(&mut self, clue: Clue) {
        let note = self.note(Purpose::Clue(clue), Content::Text(String::new()));
        self.emit(quote!(cx.note(#note, &[]);));
    }
}

/// If a condition only asks whether any item passes a test: the test, and the answer if one does.
fn tests_for_any(condition: &Expr) -> Option<(&SlotTest, bool)> {
    let ExprKind::Compare(comparison, left, right) = &condition.kind else { return None };
    match (&left.kind, comparison, &right.kind) {
        (ExprKind::MultisetCount(test), Comparison::Equal, ExprKind::Constant(0)) => Some((test, false)),
        (
            ExprKind::MultisetCount(test),
            Comparison::Greater | Comparison::NotEqual,
            ExprKind::Constant(0),
        ) => Some((test, true)),
        _ => None,
    }
}
