//! Statements.

use quote::quote;

use super::convert::Simple;
use super::describe::{Kind, Purpose, Site};
use super::emitter::Emitter;
use super::evaluate::Evaluate;
use super::expression::Operand;
use super::fill::Fill;
use super::integer::Condition;
use super::location::Owner;
use super::sequence::Exits;
use crate::ir::{Body, Expr, LocalId, Position, PredicateId, Role, Statement, StatementKind};

impl Emitter<'_> {
    /// The code of a routine or a rule, in the block that `return` leaves. `at_end` follows its
    /// last statement.
    pub fn body(&mut self, body: &Body, at_end: impl FnOnce(&mut Self)) {
        let (code, ()) = self.capture(|this| {
            this.declare(&body.variables);
            this.block(&body.statements);
            if !this.unreachable {
                at_end(this);
            }
        });
        let exit = self.exit.clone();
        self.emit(quote!(#exit: { #code }));
    }

    pub fn declare(&mut self, variables: &[LocalId]) {
        for &variable in variables {
            let at = self.allocate(self.plan.model.locals[variable].ty, Owner::Local);
            self.meter_value(at.ty);
            self.fill(&at, Fill::Undefine);
            self.bindings.insert(variable, Operand::Packed(at));
        }
    }

    pub fn block(&mut self, statements: &[Statement]) {
        self.sequence(statements, Exits { stop: None, returns: true }, |this, statement, _| {
            this.piece(|this| this.statement(statement));
        });
    }

    fn statement(&mut self, statement @ Statement { kind, span }: &Statement) {
        self.announce(statement);
        match kind {
            StatementKind::Assign(place, value) => {
                let operand = self.operand_before(value, place.calls());
                let at = self.locate(place);
                self.meter_value(at.ty);
                self.assign(&at, operand, value.span);
            }
            StatementKind::Clear(place) | StatementKind::Undefine(place) => {
                let at = self.locate(place);
                self.meter_value(at.ty);
                self.fill(
                    &at,
                    if matches!(kind, StatementKind::Clear(_)) { Fill::Clear } else { Fill::Undefine },
                );
            }
            StatementKind::If(arms, otherwise) => self.branches(arms, otherwise, Self::condition),
            StatementKind::Switch(subject, arms, otherwise) => self.switch(subject, arms, otherwise),
            StatementKind::For(quantifier, body) => match self.watch(quantifier) {
                Some(level) => self.watched_loop(level, quantifier, body, *span),
                None => self.quantify(quantifier, *span, |this| this.block(body)),
            },
            StatementKind::While(condition, body) => self.while_loop(condition, body),
            StatementKind::Alias(aliases, body) => {
                aliases.iter().for_each(|alias| self.bind_alias(alias));
                self.block(body);
            }
            StatementKind::Call(call) => drop(self.call(call, *span)),
            StatementKind::Return(value) => self.return_statement(value.as_ref()),
            StatementKind::Assert(condition, text) => {
                let broken = self.condition(condition).not();
                self.when(broken, |this| {
                    this.explain(condition, false, &[]);
                    this.fail(|plan| Site {
                        name: text.clone(),
                        ..Site::new(Kind::Assertion, *span, plan.is_false(condition))
                    });
                });
            }
            StatementKind::Error(text) => self.fail(|_| Site {
                name: Some(text.clone()),
                ..Site::new(Kind::Error, *span, "an `error` statement ran".to_owned())
            }),
            StatementKind::Assume(condition) => {
                let broken = self.condition(condition).not();
                self.when(broken, Self::abandon);
            }
            StatementKind::Filter(condition) => {
                let broken = self.condition(condition).not();
                self.when(broken, |this| {
                    let ends = match this.notes_refusals {
                        true => Condition::Code(this.bind_code(quote!(cx.refuse()))),
                        false => Condition::Known(true),
                    };
                    this.when(ends, |this| this.leave(quote!(rt::DISABLED)));
                });
            }
            StatementKind::Cover(condition, goal) => {
                let met = self.condition(condition);
                self.when(met, |this| this.meet(*goal));
            }
            StatementKind::Put(output) => self.output(Purpose::Output, output),
            StatementKind::Note(purpose, output) => self.output(*purpose, output),
            StatementKind::MultisetAdd(value, place) => self.multiset_add(value, place, None),
            StatementKind::MultisetSend(value, place, bound) => self.multiset_add(value, place, Some(*bound)),
            StatementKind::MultisetRemove(slot, place) => self.multiset_remove(slot, place, *span),
            StatementKind::MultisetRemoveWhere(test) => self.multiset_remove_where(test),
        }
    }

    pub fn abandon(&mut self) {
        self.emit(quote!(cx.abandoned = true;));
        self.leave(quote!(rt::DISABLED));
    }

    /// Records that a cover or a bound is met.
    pub fn meet(&mut self, goal: PredicateId) {
        let slot = self.plan.truth_slots[goal.index()];
        match self.plan.model.predicates[goal].role {
            _ if self.unit.is_abstract => {}
            Role::Bound => self.emit(quote!(cx.meet_bound(#slot);)),
            _ => self.emit(quote!(cx.cover(#slot);)),
        }
    }

    /// Runs the first arm that passes its test. The arms lie side by side, however many they are.
    fn branches<T>(
        &mut self,
        arms: &[(T, Vec<Statement>)],
        otherwise: &[Statement],
        test: impl Fn(&mut Self, &T) -> Condition,
    ) {
        if let [(only, body)] = arms {
            let passes = test(self, only);
            return self.either(passes, |this| this.block(body), |this| this.block(otherwise));
        }
        self.labelled(|this, done| {
            this.sequence(arms, Exits { stop: Some(done), returns: true }, |this, (arm, body), done| {
                let passes = test(this, arm);
                this.when(passes, |this| {
                    this.block(body);
                    if !this.unreachable {
                        this.jump(quote!(break #done;));
                    }
                });
            });
            this.block(otherwise);
        });
    }

    fn switch(&mut self, subject: &Expr, arms: &[(Vec<Expr>, Vec<Statement>)], otherwise: &[Statement]) {
        let operand = self.returned(subject, subject.ty);
        let Simple { value, undefined, ty } = self.unpack(operand);
        let matches = |this: &mut Self, label: &Expr| {
            let (value, operand) = (Operand::Defined(value.clone(), ty), this.operand(label));
            this.equal((value, subject.span), (operand, label.span)).and(undefined.clone().not())
        };
        self.branches(arms, otherwise, |this, labels| match &labels[..] {
            [label] => matches(this, label),
            labels => this.until(true, labels, matches),
        });
    }

    fn return_statement(&mut self, value: Option<&Expr>) {
        if let (Some(value), Some(result)) = (value, self.result.clone()) {
            let operand = self.returned(value, result.ty);
            self.meter_value(result.ty);
            self.assign(&result, operand, value.span);
        }
        let exit = self.exit.clone();
        self.jump(quote!(break #exit;));
    }
}
