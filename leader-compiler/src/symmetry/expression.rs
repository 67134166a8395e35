//! The terms and the events of expressions.

use super::event::{Effect, Path, Step, Storage, Term};
use super::walk::{Binding, Walk};
use super::{Scalarsets, Watch};
use crate::ir::{Comparison, Expr, ExprKind, Place, Quantifier, Root, Selector, TypeKind, Types};
use crate::span::Span;

impl Walk<'_> {
    pub fn value(&mut self, expression: &Expr) -> Term {
        self.descend(|walk| walk.evaluate(expression)).flatten().unwrap_or_else(|| self.unknown())
    }

    fn evaluate(&mut self, expression: &Expr) -> Option<Term> {
        match &expression.kind {
            ExprKind::Constant(value) => return Some(self.constant(*value, expression)),
            ExprKind::Undefined => return Some(Term::Undefined),
            ExprKind::Read(place) => return Some(self.read(place)),
            ExprKind::Arithmetic(operator, left, right) => {
                let (operation, result) =
                    ((*operator as u8, self.value(left), self.value(right)), self.unknown());
                return Some(*self.sums.entry(operation).or_insert(result));
            }
            ExprKind::IsUndefined(place) => _ = self.read(place),
            ExprKind::Not(operand) | ExprKind::IsMember(operand, _) => _ = self.value(operand),
            ExprKind::And(operands) => self.until(false, operands),
            ExprKind::Or(operands) => self.until(true, operands),
            ExprKind::Compare(_, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                self.compare_slots(left, right, expression.span);
            }
            ExprKind::Conditional(condition, first, second) => {
                self.value(condition);
                for arm in [first, second] {
                    let value = self.perhaps(|walk| walk.value(arm));
                    if self.slots.contains_key(&value) {
                        self.slot_order.push((Scalarsets::MAX, arm.span, "a `?:` picks a multiset's slot"));
                    }
                }
            }
            ExprKind::Forall(quantifier, body) | ExprKind::Exists(quantifier, body) => {
                self.quantified(quantifier, body, expression.span);
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::Defined(operand) => return Some(self.value(operand)),
            ExprKind::Cast(operand) => _ = self.value(operand),
            ExprKind::Checked(checked) => {
                self.value(&checked.condition);
                return Some(self.value(&checked.value));
            }
            ExprKind::Block(block) => {
                self.body(&block.body);
                self.value(&block.value);
            }
            ExprKind::MultisetCount(test) => self.test_slots(test, false),
        }
        None
    }

    fn constant(&mut self, value: i128, expression: &Expr) -> Term {
        let types = &self.model.types;
        if matches!(types[expression.ty], TypeKind::Integer | TypeKind::Range { .. }) {
            return Term::Constant(Types::INTEGER, value);
        }
        let within = types.members(expression.ty).into_iter().rfind(|&(_, first)| first <= value);
        let (member, first) = within.unwrap_or((expression.ty, 0));
        self.order.obstruct(self.order.involved(member), expression.span, "a constant names one member");
        Term::Constant(member, value - first)
    }

    fn until(&mut self, deciding: bool, operands: &[Expr]) {
        self.perhaps(|walk| {
            for operand in operands {
                walk.perhaps(|walk| walk.value(operand));
                walk.assume(operand, !deciding);
            }
        });
    }

    /// Notes the names that must differ if a condition has this value.
    pub fn assume(&mut self, condition: &Expr, holds: bool) {
        match (&condition.kind, holds) {
            (ExprKind::Not(operand), _) => self.assume(operand, !holds),
            (ExprKind::And(operands), true) | (ExprKind::Or(operands), false) => {
                operands.iter().for_each(|operand| self.assume(operand, holds));
            }
            (ExprKind::Compare(Comparison::NotEqual, left, right), true)
            | (ExprKind::Compare(Comparison::Equal, left, right), false) => {
                self.distinct.extend(self.name(left).zip(self.name(right)));
            }
            _ => {}
        }
    }

    /// The value of an expression that only names one.
    pub fn name(&self, expression: &Expr) -> Option<Term> {
        let ExprKind::Read(Place { root: Root::Local(local), path, .. }) = &expression.kind else {
            return None;
        };
        match self.bindings.get(local) {
            Some(&Binding::Value(value)) if path.is_empty() => Some(value),
            _ => None,
        }
    }

    /// Any read can fail, so a quantifier that stops early is always watched.
    fn quantified(&mut self, quantifier: &Quantifier, body: &Expr, span: Span) {
        quantifier.operands().for_each(|bound| _ = self.value(bound));
        let (first, sets) = (self.now(), self.order.involved(self.model.locals[quantifier.local].ty));
        let known = self.known.clone();
        let symbol = self.repeat(Some(quantifier.local), span, |walk| _ = walk.value(body));
        if self.history.writes_beyond(first, symbol) {
            self.order.obstruct(sets, span, "a `forall` or an `exists` over it has side effects");
        } else {
            self.known = known;
        }
        if sets != 0 {
            self.order.require(quantifier.local, Watch::Faults);
        }
    }

    fn read(&mut self, place: &Place) -> Term {
        match self.resolve(place) {
            Binding::Value(value) => value,
            Binding::Place(path) => {
                let value = self.value_at(&path);
                self.record(path, Effect::Read);
                value
            }
        }
    }

    /// Evaluates a place's indices, but does not read it.
    pub fn resolve(&mut self, place: &Place) -> Binding {
        let root = match &place.root {
            Root::Variable(variable) => Binding::Place(Path::whole(Storage::Variable(*variable))),
            Root::Local(local) => {
                self.bindings.get(local).cloned().unwrap_or(Binding::Value(Term::Undefined))
            }
            Root::Value(value) => Binding::Value(self.value(value)),
        };
        if place.path.is_empty() {
            return root;
        }
        let mut path = self.in_memory(root);
        for selector in &place.path {
            path = match selector {
                Selector::Field(position) => path.then(Step::Field(*position)),
                Selector::Index(index) => path.then(Step::Index(self.value(index))),
                Selector::Slot(slot) => self.slot(&path, slot),
            };
        }
        Binding::Place(path)
    }

    pub fn locate(&mut self, place: &Place) -> Path {
        let binding = self.resolve(place);
        self.in_memory(binding)
    }

    fn in_memory(&mut self, binding: Binding) -> Path {
        match binding {
            Binding::Place(path) => path,
            Binding::Value(Term::Symbol(symbol)) => Path::whole(Storage::Local(symbol)),
            Binding::Value(_) => Path::whole(Storage::Local(self.symbol())),
        }
    }
}
