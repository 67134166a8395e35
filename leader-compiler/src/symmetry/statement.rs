//! The events of statements.

use super::Scalarsets;
use super::event::{Effect, Path, Step, Storage, Term, Update};
use super::walk::Walk;
use crate::ir::{Expr, Place, Statement, StatementKind, TypeId, TypeKind};

impl Walk<'_> {
    pub fn block(&mut self, statements: &[Statement]) {
        let outer = self.statement;
        for (position, statement) in statements.iter().enumerate() {
            self.statement = statement.span;
            self.descend(|walk| {
                if !walk.idiom(statement, &statements[position + 1..]) {
                    walk.execute(statement);
                }
            });
        }
        self.statement = outer;
    }

    fn execute(&mut self, Statement { kind, span }: &Statement) {
        match kind {
            StatementKind::Assign(place, value) => {
                let value = self.value(value);
                let path = self.write(place, value);
                self.remember(path, value, self.now());
            }
            StatementKind::Clear(place) => {
                let sets = self.cleared(place.ty);
                self.order.obstruct(sets, *span, "`clear` picks its first member");
                self.write(place, Term::Cleared);
            }
            StatementKind::Undefine(place) => _ = self.write(place, Term::Undefined),
            StatementKind::If(arms, otherwise) => self.branches(arms, otherwise, |walk, condition, body| {
                walk.perhaps(|walk| {
                    walk.value(condition);
                    walk.assume(condition, true);
                    body(walk);
                });
                walk.assume(condition, false);
            }),
            StatementKind::Switch(subject, arms, otherwise) => self.switch(subject, arms, otherwise),
            StatementKind::For(quantifier, body) => {
                quantifier.operands().for_each(|bound| _ = self.value(bound));
                self.repeat(Some(quantifier.local), *span, |walk| walk.block(body));
            }
            StatementKind::While(condition, body) => {
                self.repeat(None, *span, |walk| {
                    walk.value(condition);
                    walk.block(body);
                });
            }
            StatementKind::Alias(aliases, body) => {
                aliases.iter().for_each(|alias| self.alias(alias));
                self.block(body);
            }
            StatementKind::Call(call) => self.call(call),
            StatementKind::Return(value) => self.leave(value.as_ref()),
            StatementKind::Assert(condition, _) => _ = self.value(condition),
            StatementKind::Assume(condition) => {
                self.value(condition);
                self.order.obstruct(self.looping_over(), *span, "an `assume` can cut short a loop over it");
                self.record(Path::whole(Storage::Covers), Effect::Update(Update::Flag(true)));
            }
            StatementKind::Cover(condition, _) => {
                self.value(condition);
                self.record(Path::whole(Storage::Covers), Effect::Update(Update::Flag(true)));
            }
            StatementKind::MultisetAdd(value, place) => {
                let (item, multiset) = (self.value(value), self.locate(place));
                self.resize(&multiset, Step::Items(item), Update::Add);
            }
            StatementKind::MultisetRemove(slot, place) => {
                let multiset = self.locate(place);
                let cell = self.slot(&multiset, slot);
                self.resize(&multiset, cell.steps[multiset.steps.len()], Update::Remove);
            }
            StatementKind::MultisetRemoveWhere(test) => self.test_slots(test, true),
            // Text does not affect the search.
            StatementKind::Error(_) | StatementKind::Put(_) | StatementKind::Label(_) => {}
        }
    }

    fn write(&mut self, place: &Place, value: Term) -> Path {
        let path = self.locate(place);
        self.record(path.clone(), Effect::Write(value));
        path
    }

    pub fn resize(&mut self, multiset: &Path, items: Step, update: Update) {
        self.record(multiset.then(items), Effect::Update(update));
        self.record(multiset.then(Step::Room), Effect::Update(update));
    }

    /// The scalarsets whose first members `clear` stores in a value of this type.
    fn cleared(&mut self, ty: TypeId) -> Scalarsets {
        match &self.model.types[ty] {
            _ if self.order.involved(ty) == 0 || !self.afford(1) => 0,
            TypeKind::Scalarset(_) => self.order.involved(ty),
            TypeKind::Union(_) => self.order.involved(self.model.types.cleared_member(ty).0),
            TypeKind::Record(fields) => fields.iter().fold(0, |sets, field| sets | self.cleared(field.ty)),
            TypeKind::Array { element, .. } => self.cleared(*element),
            _ => 0,
        }
    }

    /// `enter` follows an arm's test, and is given the way to follow its block.
    fn branches<T>(
        &mut self,
        arms: &[(T, Vec<Statement>)],
        otherwise: &[Statement],
        enter: impl Fn(&mut Self, &T, &mut dyn FnMut(&mut Self)),
    ) {
        let mut blocks = Vec::new();
        self.perhaps(|walk| {
            for (test, body) in arms {
                enter(walk, test, &mut |walk| {
                    let first = walk.now();
                    walk.block(body);
                    blocks.push(first..walk.now());
                });
            }
            walk.block(otherwise);
        });
        let end = self.now();
        self.history.arms.extend(blocks.into_iter().map(|block| (block.clone(), block.end..end)));
    }

    fn switch(&mut self, subject: &Expr, arms: &[(Vec<Expr>, Vec<Statement>)], otherwise: &[Statement]) {
        let subject = self.value(subject);
        self.branches(arms, otherwise, |walk, labels, body| {
            for label in labels {
                let value = walk.perhaps(|walk| walk.value(label));
                walk.compare_slots(subject, value, label.span);
            }
            walk.perhaps(body);
        });
    }

    fn leave(&mut self, value: Option<&Expr>) {
        value.into_iter().for_each(|value| _ = self.value(value));
        self.frame.returned = self.frame.returned.or(Some(self.now()));
        for &open in &self.open {
            let around = &mut self.history.loops[open];
            around.returns |= around.frame == self.frame.symbol;
        }
    }
}
