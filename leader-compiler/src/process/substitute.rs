//! Copies of code in which some locals stand for something else.

use std::collections::BTreeMap;

use crate::ir::fold::{arithmetic, compare, conditional, junction, not};
use crate::ir::{
    Binder, Call, Expr, ExprKind, LocalId, Output, Place, Quantifier, Root, RoutineId, Selector, SlotTest,
    Statement, StatementKind,
};

#[derive(Clone, Debug, Default)]
pub(super) struct Substitution {
    /// What each of some locals stands for. One that is written to must stand for a place, and one
    /// that stands for no place must have a simple type.
    pub locals: BTreeMap<LocalId, Expr>,
    /// The new ids of routines that have moved.
    pub routines: BTreeMap<RoutineId, RoutineId>,
}

impl Substitution {
    pub(super) fn of_locals(locals: impl IntoIterator<Item = (LocalId, Expr)>) -> Substitution {
        Substitution { locals: locals.into_iter().collect(), routines: BTreeMap::new() }
    }

    /// Rewrites a guard or a predicate's condition, and the aliases and choices around it.
    pub(super) fn guarded(&self, context: &mut [Binder], condition: &mut Option<Expr>) {
        for binder in context {
            match binder {
                Binder::Parameter { .. } => {}
                Binder::Choose { multiset, .. } => self.place(multiset),
                Binder::Alias(alias) => self.expr(&mut alias.value),
            }
        }
        self.exprs(condition);
    }

    /// A copy of an expression, folded where its operands have become constant.
    pub(super) fn of(&self, expr: &Expr) -> Expr {
        let mut copy = expr.clone();
        self.expr(&mut copy);
        copy
    }

    pub(super) fn of_statement(&self, statement: &Statement) -> Statement {
        let mut copy = statement.clone();
        self.statement(&mut copy);
        copy
    }

    pub(super) fn expr(&self, expr: &mut Expr) {
        use ExprKind::*;
        match &mut expr.kind {
            Constant(_) | Undefined => {}
            Read(place) => match self.computed(place) {
                Some(value) => *expr = Expr { span: expr.span, ..value.clone() },
                None => {
                    self.place(place);
                    expr.ty = place.ty;
                }
            },
            IsUndefined(place) if self.computed(place).is_some() => expr.kind = Constant(0),
            IsUndefined(place) => self.place(place),
            Not(operand) | IsMember(operand, _) | Defined(operand) | Cast(operand) | Previous(operand) => {
                self.expr(operand)
            }
            And(operands) | Or(operands) => self.exprs(operands),
            Arithmetic(_, left, right) | Compare(_, left, right) => self.exprs([&mut **left, right]),
            Conditional(condition, first, second) => self.exprs([&mut **condition, first, second]),
            Forall(quantifier, body) | Exists(quantifier, body) => {
                self.quantifier(quantifier);
                self.expr(body);
            }
            Call(call) => self.call(call),
            MultisetCount(test) => self.slot_test(test),
            Block(block) => self.headed([&mut block.value], &mut block.body.statements),
            Checked(checked) => self.exprs([&mut checked.condition, &mut checked.value]),
        }
        fold(expr);
    }

    pub(super) fn exprs<'e>(&self, exprs: impl IntoIterator<Item = &'e mut Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    pub(super) fn block(&self, statements: &mut [Statement]) {
        statements.iter_mut().for_each(|statement| self.statement(statement));
    }

    pub(super) fn statement(&self, statement: &mut Statement) {
        use StatementKind::*;
        match &mut statement.kind {
            Assign(place, value)
            | MultisetAdd(value, place)
            | MultisetSend(value, place, _)
            | MultisetRemove(value, place) => {
                self.expr(value);
                self.place(place);
            }
            Clear(place) | Undefine(place) => self.place(place),
            If(arms, otherwise) => {
                arms.iter_mut().for_each(|(condition, body)| self.headed([condition], body));
                self.block(otherwise);
            }
            Switch(subject, arms, otherwise) => {
                arms.iter_mut().for_each(|(labels, body)| self.headed(labels, body));
                self.headed([subject], otherwise);
            }
            For(quantifier, body) => {
                self.quantifier(quantifier);
                self.block(body);
            }
            While(condition, body) => self.headed([condition], body),
            Alias(aliases, body) => self.headed(aliases.iter_mut().map(|alias| &mut alias.value), body),
            Call(call) => self.call(call),
            Return(value) => self.exprs(value),
            Assert(value, _) | Assume(value) | Filter(value) | Cover(value, _) => self.expr(value),
            Put(Output::Value(value)) | Note(_, Output::Value(value)) => self.expr(value),
            Error(_) | Put(Output::Text(_)) | Note(_, Output::Text(_)) => {}
            MultisetRemoveWhere(test) => self.slot_test(test),
        }
    }

    fn headed<'e>(&self, header: impl IntoIterator<Item = &'e mut Expr>, body: &mut [Statement]) {
        self.exprs(header);
        self.block(body);
    }

    fn replacement(&self, place: &Place) -> Option<&Expr> {
        if let Root::Local(local) = &place.root { self.locals.get(local) } else { None }
    }

    /// What a place stands for, if that is no place.
    fn computed(&self, place: &Place) -> Option<&Expr> {
        self.replacement(place).filter(|value| !matches!(value.kind, ExprKind::Read(_)))
    }

    fn place(&self, place: &mut Place) {
        for selector in &mut place.path {
            if let Selector::Index(index) | Selector::Slot(index) = selector {
                self.expr(index);
            }
        }
        if let Root::Value(value) = &mut place.root {
            self.expr(value);
        } else if let Some(Expr { kind: ExprKind::Read(target), .. }) = self.replacement(place) {
            if place.path.is_empty() {
                place.ty = target.ty;
            }
            place.root = target.root.clone();
            place.path.splice(..0, target.path.iter().cloned());
        }
    }

    fn quantifier(&self, quantifier: &mut Quantifier) {
        if let Some(steps) = &mut quantifier.steps {
            self.exprs([&mut steps.from, &mut steps.to, &mut steps.by]);
        }
    }

    fn call(&self, call: &mut Call) {
        call.routine = *self.routines.get(&call.routine).unwrap_or(&call.routine);
        self.exprs(&mut call.arguments);
    }

    fn slot_test(&self, test: &mut SlotTest) {
        self.place(&mut test.multiset);
        self.expr(&mut test.test);
    }
}

/// Folds one operator, as the checker would have.
fn fold(expr: &mut Expr) {
    let span = expr.span;
    *expr = match std::mem::replace(&mut expr.kind, ExprKind::Undefined) {
        ExprKind::Not(operand) => not(*operand, span),
        ExprKind::And(operands) => junction(true, operands, span),
        ExprKind::Or(operands) => junction(false, operands, span),
        ExprKind::Arithmetic(operator, left, right) => arithmetic(operator, *left, *right, span),
        ExprKind::Compare(comparison, left, right) => compare(comparison, *left, *right, span),
        ExprKind::Conditional(test, first, second) => conditional(*test, [*first, *second], expr.ty, span),
        kind => Expr { kind, ty: expr.ty, span },
    };
}
