//! The order of evaluation, which is the same for one state and for a batch of them.

use quote::quote;

use super::describe::{Kind, Site};
use super::emitter::Emitter;
use super::expression::Operand;
use super::integer::{Condition, Int};
use super::interval::Interval;
use super::location::Location;
use super::pieces::integer_words;
use super::unit::Plan;
use crate::ir::*;
use crate::span::Span;

/// Code that evaluates expressions. The two kinds differ in how they read the state and branch.
pub trait Evaluate<'a>: Sized {
    /// The function that is being written.
    fn emitter(&mut self) -> &mut Emitter<'a>;

    /// The value of an expression. If that is a place, use it before anything is written.
    fn operand(&mut self, expression: &Expr) -> Operand;

    /// Goes on only where a multiset's cell holds an element.
    fn require_occupied(&mut self, cell: &Location, site: impl FnOnce(&Plan) -> Site);

    /// The value of an expression, to be used after other code, which may call a routine.
    fn operand_before(&mut self, expression: &Expr, calls: bool) -> Operand {
        match self.operand(expression) {
            Operand::Packed(at) if calls => Operand::Packed(self.emitter().snapshot(&at)),
            operand => operand,
        }
    }

    /// The value of an expression of a simple type, which must be defined.
    fn integer(&mut self, expression: &Expr) -> Int {
        let operand = self.operand(expression);
        let out = self.emitter();
        let value = out.defined(operand.clone(), expression.span);
        // A bit-sliced guard, which is all attempts, does not keep track of its paths.
        if let (ExprKind::Read(_), Operand::Packed(at), None) = (&expression.kind, operand, &out.escape)
            && at.is_fixed_word()
            && !out.defined.contains(&at.memory.name)
        {
            out.defined.push(at.memory.name);
        }
        value
    }

    /// The value in a `return` or a `switch`, of which only some types may be undefined.
    fn returned(&mut self, value: &Expr, result: TypeId) -> Operand {
        let plan = self.emitter().plan;
        if plan.model.types.passes_undefined(value.ty) || plan.model.types.passes_undefined(result) {
            self.operand(value)
        } else {
            Operand::Defined(self.integer(value), value.ty)
        }
    }

    /// A long sum is a tall tree, so this does not recurse down its left side.
    fn arithmetic_chain(&mut self, mut expression: &Expr) -> Int {
        let mut operations = Vec::new();
        while let ExprKind::Arithmetic(operator, left, right) = &expression.kind {
            operations.push((*operator, right, expression.span));
            expression = left;
        }
        // Each partial sum is a piece, so that its terms do not multiply.
        let mut pieces = Vec::from_iter(operations.iter().skip(1).map(|_| self.emitter().open_piece()));
        let first = self.integer(expression);
        operations.into_iter().rev().fold(first, |left, (operator, right, span)| {
            let right = self.integer(right);
            let value = self.emitter().arithmetic(operator, &left, &right, span);
            self.emitter().close_piece(pieces.pop().flatten(), |_| integer_words(&value));
            value
        })
    }

    /// A condition that has no connective or quantifier at its top.
    fn atom(&mut self, expression: &Expr) -> Condition {
        let plan = self.emitter().plan;
        match &expression.kind {
            ExprKind::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual), left, right) => {
                let first = if plan.model.types.passes_undefined(left.ty)
                    || plan.model.types.passes_undefined(right.ty)
                {
                    self.operand_before(left, right.calls())
                } else {
                    Operand::Defined(self.integer(left), left.ty)
                };
                let second = self.operand(right);
                let equal = self.emitter().equal((first, left.span), (second, right.span));
                equal.is(*comparison == Comparison::Equal)
            }
            ExprKind::Compare(order, left, right) => self.integer(left).compare(*order, &self.integer(right)),
            ExprKind::IsUndefined(place) => {
                let operand = self.resolve(place);
                self.emitter().unpack(operand).undefined
            }
            ExprKind::IsMember(value, ty) => {
                let operand = self.operand(value);
                let simple = self.emitter().unpack(operand);
                self.emitter().renumber(&simple.value, simple.ty, *ty).1.or(simple.undefined).not()
            }
            _ => self.integer(expression).compare(Comparison::NotEqual, &Int::constant(0)),
        }
    }

    /// Evaluates a place's indices, but does not read it.
    fn resolve(&mut self, place: &Place) -> Operand {
        let root = match &place.root {
            Root::Variable(variable) => Operand::Packed(self.emitter().state_variable(*variable)),
            Root::Local(local) => {
                self.emitter().bindings.get(local).cloned().unwrap_or(Operand::Undefined(place.ty))
            }
            Root::Value(value) => self.operand(value),
        };
        if place.path.is_empty() {
            return root;
        }
        let root = self.emitter().pack(root);
        Operand::Packed(place.path.iter().fold(root, |whole, step| self.select(&whole, step, place.span)))
    }

    fn locate(&mut self, place: &Place) -> Location {
        let operand = self.resolve(place);
        self.emitter().pack(operand)
    }

    /// A place as itself, and any other expression as its value.
    fn reference(&mut self, expression: &Expr) -> Operand {
        match &expression.kind {
            ExprKind::Read(place) => self.resolve(place),
            _ => self.operand(expression),
        }
    }

    fn bind_alias(&mut self, alias: &Alias) {
        let operand = self.reference(&alias.value);
        self.emitter().bindings.insert(alias.local, operand);
    }

    fn select(&mut self, whole: &Location, selector: &Selector, span: Span) -> Location {
        let plan = self.emitter().plan;
        match (selector, &plan.model.types[whole.ty]) {
            (Selector::Field(position), _) => self.emitter().field(whole, *position),
            (Selector::Index(index), &TypeKind::Array { index: index_type, .. }) => {
                let value = self.integer(index);
                let value = self.emitter().convert_defined(value, index.ty, index_type, &|plan| {
                    (span, format!("the index {} in {}", plan.quote(index.span), plan.quote(span)))
                });
                self.emitter().cell(whole, &value.minus(plan.bounds(index_type).low))
            }
            (Selector::Index(slot) | Selector::Slot(slot), _) => {
                let slot = self.integer(slot);
                self.occupied_cell(whole, &slot, span)
            }
        }
    }

    /// A multiset's slot, which must hold an element.
    fn occupied_cell(&mut self, multiset: &Location, slot: &Int, span: Span) -> Location {
        let site = |plan: &Plan| {
            Site::new(Kind::Runtime, span, format!("{} uses an empty slot of a multiset", plan.quote(span)))
        };
        let out = self.emitter();
        let slots = Interval::new(0, out.plan.layout[multiset.ty].cells.count as i128 - 1);
        out.fail_if(slot.outside(slots), site);
        let cell = out.cell(multiset, &slot.within(slots));
        self.require_occupied(&cell, site);
        cell
    }

    /// A quantifier's first value, its bound and its step.
    fn steps(&mut self, quantifier: &Quantifier) -> [Int; 3] {
        let plan = self.emitter().plan;
        let Some(Steps { from, to, by }) = &quantifier.steps else {
            let Interval { low, high } = plan.bounds(plan.model.locals[quantifier.local].ty);
            return [low, high, 1].map(Int::constant);
        };
        let steps = [from, to, by].map(|bound| self.integer(bound));
        self.emitter().fail_if(steps[2].compare(Comparison::Equal, &Int::constant(0)), |plan| {
            Site::new(Kind::Runtime, by.span, format!("the step {} of a loop is 0", plan.quote(by.span)))
        });
        steps
    }

    /// Runs `body` for each value of a counter.
    fn count(&mut self, [from, to, by]: &[Int; 3], body: impl FnOnce(&mut Self, &Int)) {
        let out = self.emitter();
        let (value, once) = (out.name(), from.known().is_some() && from.known() == to.known());
        let range = Interval::of_counter([from.range, to.range, by.range]);
        let width = from.width.max(to.width).max(by.width);
        let (outer, unreachable, defined) = (out.replace_code(quote!()), out.unreachable, out.defined.len());
        body(self, &if once { from.clone() } else { Int::new(&value, width, range) });
        let out = self.emitter();
        let code = out.replace_code(outer);
        out.unreachable = unreachable;
        out.defined.truncate(defined);
        if once { out.emit_scoped(code) } else { out.counting_loop(&value, width, [from, to, by], code) }
    }

    /// Binds the names around a rule for the instance that `instance` numbers. `chosen` is given
    /// each slot that a `choose` names, with the position of its parameter.
    fn enter(&mut self, context: &[Binder], mut chosen: impl FnMut(&mut Self, usize, Location)) {
        let plan = self.emitter().plan;
        let (mut stride, mut position) = (plan.instances(context), 0);
        for binder in context {
            let count = plan.choices(binder);
            stride /= count;
            let mut digit = || match count {
                1 => Int::constant(0),
                _ => Int::below(
                    self.emitter().bind(quote!((instance / #stride % #count) as i64)),
                    count.into(),
                ),
            };
            match binder {
                Binder::Alias(alias) => self.bind_alias(alias),
                &Binder::Parameter { local, first, step, .. } => {
                    let (mut value, out) = (digit(), self.emitter());
                    if step != 1 {
                        value =
                            out.arithmetic(Operator::Multiply, &value, &Int::constant(step), Span::default());
                    }
                    out.bind_integer(local, &value.plus(first));
                }
                Binder::Choose { local, multiset } => {
                    let (slot, multiset) = (digit(), self.locate(multiset));
                    let cell = self.emitter().cell(&multiset, &slot);
                    self.emitter().bind_integer(*local, &slot);
                    chosen(self, position, cell);
                }
            }
            position += usize::from(!matches!(binder, Binder::Alias(_)));
        }
    }
}
