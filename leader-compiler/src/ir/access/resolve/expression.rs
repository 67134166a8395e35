//! The nodes and the terms of expressions.

use super::Resolver;
use crate::ir::access::node::{Effect, Loop, LoopKind, Node, Update};
use crate::ir::access::path::{Base, Path, Step, Term};
use crate::ir::*;
use crate::span::Span;

impl Resolver<'_> {
    /// Evaluates an expression. A result that is not a load or `Undefined` is a defined value.
    pub(super) fn value(&mut self, expression: &Expr) -> Term {
        use ExprKind::*;
        match &expression.kind {
            Constant(value) => return self.constant(*value, expression),
            Undefined => return Term::Undefined,
            Read(place) => return Term::load(self.read(place)),
            Call(call) => return self.call(call).map_or(Term::Unknown, Term::load),
            Arithmetic(operator, left, right) => {
                return Term::arithmetic(*operator, [self.value(left), self.value(right)]);
            }
            Conditional(test, first, second) => {
                let result = Base::Temporary(self.temporary(), expression.ty);
                self.branch([(Some(test), first), (None, second)], |this, (test, arm)| {
                    test.into_iter().for_each(|test| _ = this.value(test));
                    this.capture(|this| this.store(result, arm))
                });
                return Term::load(result);
            }
            Defined(operand) => return self.value(operand),
            Cast(operand) => {
                let (value, types) = (self.value(operand), &self.model.types);
                if types.is_simple(operand.ty) == types.is_simple(expression.ty) {
                    return value;
                }
            }
            Checked(checked) => {
                self.value(&checked.condition);
                return self.value(&checked.value);
            }
            Block(block) => {
                self.body(&block.body);
                return self.value(&block.value);
            }
            IsUndefined(place) => _ = self.read(place),
            // What `Previous` loads is not what the same path holds now. A footprint forgets what a branch stores.
            Previous(operand) => {
                let result = Base::Temporary(self.temporary(), expression.ty);
                self.branch([operand], |this, operand| this.capture(|this| this.store(result, operand)));
                return Term::load(result);
            }
            Not(operand) | IsMember(operand, _) => _ = self.value(operand),
            And(operands) | Or(operands) => self.short_circuit(operands, |this, operand| {
                this.value(operand);
                this.assume(operand, matches!(expression.kind, And(_)));
            }),
            Compare(_, left, right) => {
                let left = self.value(left);
                self.compare(&left, right);
            }
            Forall(quantifier, body) | Exists(quantifier, body) => {
                self.quantified(quantifier, false, expression.span, |this| _ = this.value(body));
            }
            MultisetCount(test) => self.test_items(test, false),
        }
        Term::Unknown
    }

    /// A value that must outlast the calls in a place.
    pub(super) fn value_before(&mut self, expression: &Expr, place: &Place) -> Term {
        let value = self.value(expression);
        if place.calls() { Term::load(self.copy(value, expression.ty)) } else { value }
    }

    fn constant(&mut self, value: i128, expression: &Expr) -> Term {
        let types = &self.model.types;
        if matches!(types[expression.ty], TypeKind::Integer | TypeKind::Range { .. }) {
            return Term::Constant(Types::INTEGER, value);
        }
        let within = types.members(expression.ty).into_iter().rfind(|&(_, first)| first <= value);
        let (member, first) = within.unwrap_or((expression.ty, 0));
        if matches!(types[member], TypeKind::Scalarset(_)) {
            self.nodes.push(Node::Member(member, expression.span));
        }
        Term::Constant(member, value - first)
    }

    pub(super) fn compare(&mut self, left: &Term, right: &Expr) {
        let slots = [left.slot(), self.value(right).slot()];
        if slots != [None, None] {
            self.nodes.push(Node::CompareSlots(slots, right.span));
        }
    }

    /// Notes the places whose values must differ if a condition has this value.
    pub(super) fn assume(&mut self, condition: &Expr, holds: bool) {
        match (&condition.kind, holds) {
            (ExprKind::Not(operand), _) => self.assume(operand, !holds),
            (ExprKind::And(operands), true) | (ExprKind::Or(operands), false) => {
                operands.iter().for_each(|operand| self.assume(operand, holds));
            }
            (ExprKind::Compare(Comparison::NotEqual, left, right), true)
            | (ExprKind::Compare(Comparison::Equal, left, right), false) => {
                if let Some((left, right)) = self.member_at(left).zip(self.member_at(right)) {
                    self.nodes.push(Node::Distinct(left, right));
                }
            }
            _ => {}
        }
    }

    /// The value of a scalarset or a union that an expression reads with no index, so cannot fail to.
    fn member_at(&mut self, expression: &Expr) -> Option<Term> {
        let ExprKind::Read(place) = &expression.kind else { return None };
        let is_member = matches!(self.model.types[place.ty], TypeKind::Scalarset(_) | TypeKind::Union(_));
        (is_member && place.operands().next().is_none()).then(|| Term::load(self.peek(place)))
    }

    pub(super) fn quantified(
        &mut self,
        quantifier: &Quantifier,
        is_statement: bool,
        span: Span,
        body: impl FnOnce(&mut Self),
    ) {
        let steps =
            quantifier.steps.as_ref().map(|it| Box::new([&it.from, &it.to, &it.by].map(|it| self.value(it))));
        self.bind(quantifier.local, Base::Counter(quantifier.local));
        let (kind, body) = (LoopKind::Quantified { steps, is_statement }, self.capture(body));
        self.nodes.push(Node::Loop(Loop { kind, name: Some(quantifier.local), body, span }));
    }

    /// A `MultisetCount`, or a `MultisetRemovePred` if it `removes`.
    pub(super) fn test_items(&mut self, SlotTest { slot, multiset, test }: &SlotTest, removes: bool) {
        let multiset = self.locate(multiset);
        let cell = Step::Slot(Term::load(self.bind(*slot, Base::Slot(*slot))));
        let sought = self.sought(test, &multiset.then(std::slice::from_ref(&cell)));
        let mut items = None;
        let body = self.capture(|this| match sought {
            Some(member) => items = Some(Step::Items(this.value(member))),
            None => _ = this.value(test),
        });
        self.access(multiset.then(items.as_slice()), Effect::Read);
        let kind = LoopKind::Items { multiset: multiset.clone(), removes };
        self.nodes.push(Node::Loop(Loop { kind, name: Some(*slot), body, span: test.span }));
        if removes {
            self.resize(&multiset, items.unwrap_or(cell), Update::Remove);
        }
    }

    /// The `p` of a test `m[i] = p`, which concerns only the items that equal it.
    fn sought<'e>(&mut self, test: &'e Expr, cell: &Path) -> Option<&'e Expr> {
        let ExprKind::Compare(Comparison::Equal, left, right) = &test.kind else { return None };
        [(left, right), (right, left)].into_iter().find_map(|(item, member)| {
            let ExprKind::Read(item) = &item.kind else { return None };
            let is_other = self
                .member_at(member)?
                .rests_on(&mut |path| path.base != cell.base || !cell.is_prefix_of(path));
            (is_other && !item.calls() && self.peek(item) == *cell).then_some(&**member)
        })
    }
}
