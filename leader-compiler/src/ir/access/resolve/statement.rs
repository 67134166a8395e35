//! The nodes of statements.

use std::mem::replace;

use super::Resolver;
use crate::ir::access::node::{Arm, Effect, Loop, LoopKind, Node, Update};
use crate::ir::access::path::{Base, Path, Step, Term};
use crate::ir::access::update::{recognise, room_check, same_place};
use crate::ir::*;

impl Resolver<'_> {
    pub(super) fn body(&mut self, body: &Body) {
        self.nodes.extend(body.variables.iter().copied().map(Node::Declare));
        self.block(&body.statements);
    }

    pub(super) fn block(&mut self, statements: &[Statement]) {
        let outer = (self.statement, self.temporaries);
        for (position, statement) in statements.iter().enumerate() {
            self.statement = statement.span;
            if self
                .update(statement)
                .or_else(|| self.early_add(statement, &statements[position + 1..]))
                .is_none()
            {
                self.execute(statement);
            }
            (self.statement, self.temporaries) = outer;
        }
    }

    fn execute(&mut self, Statement { kind, span }: &Statement) {
        use StatementKind::*;
        match kind {
            Assign(place, value) => {
                let value = self.value_before(value, place);
                self.write(place, value);
            }
            Clear(place) => self.write(place, Term::Cleared),
            Undefine(place) => self.write(place, Term::Undefined),
            If(arms, otherwise) => {
                let mut failed = None;
                let tests = arms.iter().map(|(test, body)| (Some(test), body));
                self.branch(tests.chain([(None, otherwise)]), |this, (test, body)| {
                    replace(&mut failed, test).into_iter().for_each(|earlier| this.assume(earlier, false));
                    test.into_iter().for_each(|test| _ = this.value(test));
                    this.capture(|this| {
                        test.into_iter().for_each(|test| this.assume(test, true));
                        this.block(body);
                    })
                });
            }
            Switch(subject, arms, otherwise) => {
                let subject = self.value(subject);
                let arms = arms.iter().map(|(labels, body)| (&labels[..], body));
                self.branch(arms.chain([(&[][..], otherwise)]), |this, (labels, body)| {
                    this.short_circuit(labels, |this, label| this.compare(&subject, label));
                    this.capture(|this| this.block(body))
                });
            }
            For(quantifier, body) => self.quantified(quantifier, true, *span, |this| this.block(body)),
            While(test, body) => {
                let test = self.capture(|this| _ = this.value(test));
                let body = [test.clone(), self.capture(|this| this.block(body))].concat();
                self.nodes.push(Node::Loop(Loop { kind: LoopKind::While, name: None, body, span: *span }));
                self.nodes.extend(test);
            }
            Alias(aliases, body) => {
                aliases.iter().for_each(|alias| self.alias(alias));
                self.block(body);
            }
            Call(call) => _ = self.call(call),
            Return(value) => {
                if let Some((value, ty)) = value.as_ref().zip(self.result) {
                    let types = &self.model.types;
                    // Any other simple value is checked as it is returned.
                    if types.passes_undefined(ty) || types.tolerates_undefined(value.ty) {
                        self.store(Base::Result(ty), value);
                    } else {
                        self.value(value);
                        self.access(Base::Result(ty).into(), Effect::Write(Term::Unknown));
                    }
                }
                self.nodes.push(Node::Return);
            }
            Assert(test, _) => {
                self.value(test);
                self.nodes.push(Node::MayFail);
            }
            Error(_) => self.nodes.push(Node::Fail),
            // Which bound a step meets first is only remarked on.
            Cover(_, goal) if self.model.predicates[*goal].role == Role::Bound => {}
            Assume(test) | Filter(test) | Cover(test, _) => {
                self.value(test);
                let base = if matches!(kind, Cover(..)) { Base::Coverage } else { Base::Assumption };
                self.access(base.into(), Effect::Write(Term::Cleared));
            }
            Put(Output::Value(value)) | Note(_, Output::Value(value)) => {
                self.short_circuit([value], |this, value| _ = this.value(value));
            }
            Put(Output::Text(_)) | Note(_, Output::Text(_)) => {}
            MultisetAdd(item, place) => {
                let (item, multiset) = (self.value_before(item, place), self.locate(place));
                self.resize(&multiset, Step::Vacancy(item), Update::Add);
            }
            MultisetSend(item, place, _) => {
                let (item, multiset) = (self.value_before(item, place), self.locate(place));
                self.access(multiset.then(&[Step::Vacancy(item)]), Effect::Update(Update::Add));
                self.access(Base::Assumption.into(), Effect::Write(Term::Cleared));
                self.access(multiset.then(&[Step::Occupancy]), Effect::Update(Update::Send));
            }
            MultisetRemove(slot, place) => {
                let (slot, multiset) = (Step::Slot(self.value(slot)), self.locate(place));
                self.access(multiset.then(&[slot.clone(), Step::Occupancy]), Effect::Read);
                self.resize(&multiset, slot, Update::Remove);
            }
            MultisetRemoveWhere(test) => self.test_items(test, true),
        }
    }

    /// Resolves a statement as one [`Update`], if it is one and its operands have no side effects.
    fn update(&mut self, statement: &Statement) -> Option<()> {
        let pattern = recognise(&self.model.types, statement)?;
        pattern.operands.iter().all(|operand| self.is_pure(operand)).then_some(())?;
        let target = self.locate(pattern.target);
        self.short_circuit(pattern.operands, |this, operand| _ = this.value(operand));
        let update = Node::Access(target, Effect::Update(pattern.update), self.statement);
        self.nodes.push(match statement.kind {
            StatementKind::Assign(..) => update,
            _ => Node::Branch(vec![Arm { test: Vec::new(), body: vec![update] }, Arm::default()]),
        });
        Some(())
    }

    /// An assertion that a multiset has room counts as the addition that follows it, which would
    /// fail without it. Only stores to unrelated local variables may lie between the two.
    fn early_add(&mut self, statement: &Statement, later: &[Statement]) -> Option<()> {
        let StatementKind::Assert(test, _) = &statement.kind else { return None };
        let place = room_check(&self.model.types, test).filter(|place| !place.calls())?;
        let multiset = self.peek(place);
        for statement in later {
            let stored = match &statement.kind {
                StatementKind::MultisetAdd(item, to) if !item.calls() && same_place(to, place) => {
                    let multiset = self.locate(place);
                    self.access(multiset.then(&[Step::Occupancy]), Effect::Update(Update::Add));
                    self.nodes.push(Node::MayFail);
                    return Some(());
                }
                StatementKind::Assign(stored, value) if !value.calls() => stored,
                StatementKind::Undefine(stored) => stored,
                _ => break,
            };
            let base = self.peek(stored).base;
            let mut is_unrelated =
                |path: &Path| path.base != base && !matches!(path.base, Base::Temporary(..));
            let is_local = matches!(base, Base::Local(_)) && !stored.calls();
            (is_local && Term::load(multiset.clone()).rests_on(&mut is_unrelated)).then_some(())?;
        }
        None
    }

    fn is_pure(&self, expression: &Expr) -> bool {
        !matches!(&expression.kind, ExprKind::Call(call) if self.pure.get(call.routine.index()) != Some(&true))
            && expression.operands().into_iter().all(|operand| self.is_pure(operand))
    }

    pub(super) fn resize(&mut self, multiset: &Path, items: Step, update: Update) {
        self.access(multiset.then(&[items]), Effect::Update(update));
        self.access(multiset.then(&[Step::Occupancy]), Effect::Update(update));
    }
}
