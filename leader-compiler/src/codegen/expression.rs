//! Expressions. Evaluating one emits its checks and effects, and gives code for its value.

use quote::quote;

use super::emitter::{Emitter, Label};
use super::integer::{Condition, Int, Width};
use super::location::{Location, Owner};
use super::sequence::Exits;
use crate::ir::{Comparison, Expr, ExprKind, Quantifier, TypeId, TypeKind, Types};

/// A value, in whichever form is at hand.
#[derive(Clone)]
pub enum Operand {
    /// In memory, where it may be undefined.
    Packed(Location),
    /// A value of a simple type.
    Defined(Int, TypeId),
    Undefined(TypeId),
}

impl Operand {
    pub fn ty(&self) -> TypeId {
        match self {
            Operand::Packed(Location { ty, .. }) | Operand::Defined(_, ty) | Operand::Undefined(ty) => *ty,
        }
    }
}

impl Emitter<'_> {
    /// The value of an expression. If that is a place, use it before anything is written.
    pub fn operand(&mut self, expression: &Expr) -> Operand {
        if self.sifting.is_some()
            && let Some(operand) = self.sifted_operand(expression)
        {
            return operand;
        }
        let value = match &expression.kind {
            ExprKind::Constant(value) => Int::constant(*value),
            ExprKind::Undefined => return Operand::Undefined(expression.ty),
            ExprKind::Read(place) => return self.resolve(place),
            ExprKind::Call(call) => return self.call(call, expression.span),
            ExprKind::Conditional(condition, first, second) => {
                return self.conditional(condition, [first, second], expression.ty);
            }
            ExprKind::Arithmetic(..) => self.arithmetic_chain(expression),
            ExprKind::MultisetCount(test) => self.multiset_count(test),
            _ => match self.condition(expression) {
                Condition::Known(value) => Int::constant(value.into()),
                Condition::Code(code) => Int::new(self.bind(quote!(#code as i64)), Width::I64, 0, 1),
            },
        };
        Operand::Defined(value, expression.ty)
    }

    /// The value of an expression, to be used after other code, which may call a routine.
    pub fn operand_before(&mut self, expression: &Expr, calls: bool) -> Operand {
        match self.operand(expression) {
            Operand::Packed(at) if calls => Operand::Packed(self.snapshot(&at)),
            operand => operand,
        }
    }

    /// The value of an expression of a simple type, which must be defined.
    pub fn integer(&mut self, expression: &Expr) -> Int {
        let operand = self.operand(expression);
        self.defined(operand, expression.span)
    }

    pub fn condition(&mut self, expression: &Expr) -> Condition {
        match &expression.kind {
            ExprKind::Not(operand) => self.condition(operand).not(),
            ExprKind::And(operands) => self.until(false, operands, Self::condition),
            ExprKind::Or(operands) => self.until(true, operands, Self::condition),
            ExprKind::Compare(comparison, left, right) => self.compare(*comparison, left, right),
            ExprKind::Forall(quantifier, body) => self.quantified(false, quantifier, body),
            ExprKind::Exists(quantifier, body) => self.quantified(true, quantifier, body),
            ExprKind::IsUndefined(place) => {
                let operand = self.resolve(place);
                self.unpack(operand).undefined
            }
            ExprKind::IsMember(value, ty) => {
                let operand = self.operand(value);
                let simple = self.unpack(operand);
                self.renumber(&simple.value, simple.ty, *ty).1.or(simple.undefined).not()
            }
            _ => self.integer(expression).compare(Comparison::NotEqual, &Int::constant(0)),
        }
    }

    /// A long sum is a tall tree, so this does not recurse down its left side.
    fn arithmetic_chain(&mut self, mut expression: &Expr) -> Int {
        let mut operations = Vec::new();
        while let ExprKind::Arithmetic(operator, left, right) = &expression.kind {
            operations.push((*operator, right, expression.span));
            expression = left;
        }
        let first = self.integer(expression);
        operations.into_iter().rev().fold(first, |left, (operator, right, span)| {
            let right = self.integer(right);
            self.arithmetic(operator, &left, &right, span)
        })
    }

    fn compare(&mut self, comparison: Comparison, left: &Expr, right: &Expr) -> Condition {
        if !matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            return self.integer(left).compare(comparison, &self.integer(right));
        }
        let first = if self.plan.passes_undefined(left.ty) || self.plan.passes_undefined(right.ty) {
            self.operand_before(left, right.calls())
        } else {
            Operand::Defined(self.integer(left), left.ty)
        };
        let second = self.operand(right);
        self.meter_value(left.ty);
        let equal = self.equal((first, left.span), (second, right.span));
        if comparison == Comparison::Equal { equal } else { equal.not() }
    }

    /// Tests operands in turn until one gives the deciding value, which is then the result.
    pub fn until(
        &mut self,
        deciding: bool,
        operands: &[Expr],
        test: impl Fn(&mut Self, &Expr) -> Condition,
    ) -> Condition {
        self.search(deciding, |this, decided| {
            this.sequence(
                operands,
                Exits { stop: Some(decided), returns: false },
                |this, operand, decided| {
                    let value = test(this, operand);
                    this.when(value.is(deciding), |this| this.emit(quote!(break #decided;)));
                },
            );
        })
    }

    fn quantified(&mut self, deciding: bool, quantifier: &Quantifier, body: &Expr) -> Condition {
        if self.watch(quantifier).is_some() {
            return self.watched_quantifier(deciding, quantifier, body);
        }
        self.search(deciding, |this, decided| {
            this.quantify(quantifier, body.span, |this| {
                let value = this.condition(body);
                this.when(value.is(deciding), |this| this.emit(quote!(break #decided;)));
            });
        })
    }

    /// The `deciding` value if the code leaves the block that it is given, and else the other.
    fn search(&mut self, deciding: bool, write: impl FnOnce(&mut Self, &Label)) -> Condition {
        let (result, decided, otherwise) = (self.label(), self.label(), !deciding);
        let (code, ()) = self.capture(|this| write(this, &decided));
        Condition::Code(
            self.bind_code(quote!(#result: { #decided: { #code break #result #otherwise; } #deciding })),
        )
    }

    fn conditional(&mut self, condition: &Expr, arms: [&Expr; 2], ty: TypeId) -> Operand {
        let condition = self.condition(condition);
        if !self.plan.model.types.is_simple(ty) {
            let result = self.allocate(ty, Owner::Fixed);
            let choose = |this: &mut Self, arm: &Expr| {
                let value = this.operand(arm);
                this.assign(&result, value, arm.span);
            };
            self.either(condition, |this| choose(this, arms[0]), |this| choose(this, arms[1]));
            return Operand::Packed(result);
        }
        let to =
            if matches!(self.plan.model.types[ty], TypeKind::Range { .. }) { Types::INTEGER } else { ty };
        let [(first_code, first), (second_code, second)] = arms.map(|arm| {
            self.capture(|this| {
                let value = this.integer(arm);
                this.convert_defined(value, arm.ty, to, &|plan| (arm.span, plan.quote(arm.span)))
            })
        });
        let (low, high) = (first.low.min(second.low), first.high.max(second.high));
        let width = Width::of(low, high);
        let (first, second) = (first.at(width), second.at(width));
        let result = self.bind(quote!(if #condition { #first_code #first } else { #second_code #second }));
        Operand::Defined(Int::new(result, width, low, high), to)
    }
}
