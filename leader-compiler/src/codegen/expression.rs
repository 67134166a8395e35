//! Expressions. Evaluating one emits its checks and effects, and gives code for its value.

use quote::quote;

use super::describe::Site;
use super::emitter::{Emitter, Label};
use super::evaluate::Evaluate;
use super::integer::{Condition, Int, Width};
use super::location::{Location, Owner};
use super::sequence::{CHUNK, Exits};
use super::unit::Plan;
use crate::ir::{Expr, ExprKind, Quantifier, TypeId, TypeKind, Types};

/// The most operands that are joined by Rust's `&&` or `||`, which rustc handles by recursion.
const LONGEST_CHAIN: usize = 16;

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

impl<'a> Evaluate<'a> for Emitter<'a> {
    fn emitter(&mut self) -> &mut Self {
        self
    }

    fn operand(&mut self, expression: &Expr) -> Operand {
        let value = match &expression.kind {
            ExprKind::Constant(value) => Int::constant(*value),
            ExprKind::Undefined => return Operand::Undefined(expression.ty),
            ExprKind::Read(place) => return self.resolve(place),
            ExprKind::Call(call) => return self.call(call, expression.span),
            ExprKind::Conditional(condition, first, second) => {
                return self.conditional(condition, [first, second], expression.ty);
            }
            ExprKind::Block(block) => return self.block_value(block),
            ExprKind::Checked(checked) => return self.checked_value(checked, expression.span),
            ExprKind::Defined(value) => return self.defined_value(value),
            ExprKind::Cast(value) => {
                let value = self.operand(value);
                return self.cast(value, expression.ty);
            }
            ExprKind::Previous(value) => return self.previous_value(value),
            ExprKind::Arithmetic(..) => self.arithmetic_chain(expression),
            ExprKind::MultisetCount(test) => self.multiset_count(test),
            _ => match self.condition(expression) {
                Condition::Known(value) => Int::constant(value.into()),
                Condition::Code(code) => Int::below(self.bind(quote!(#code as i64)), 2),
            },
        };
        Operand::Defined(value, expression.ty)
    }

    fn require_occupied(&mut self, cell: &Location, site: impl FnOnce(&Plan) -> Site) {
        self.fail_if(self.is_empty(cell), site);
    }
}

impl Emitter<'_> {
    pub fn condition(&mut self, expression: &Expr) -> Condition {
        if let ExprKind::Not(operand) = &expression.kind {
            return self.condition(operand).not();
        }
        self.condition_piece(|this| match &expression.kind {
            ExprKind::And(operands) => this.until(false, operands, Self::condition),
            ExprKind::Or(operands) => this.until(true, operands, Self::condition),
            ExprKind::Forall(quantifier, body) => this.quantified(false, quantifier, body),
            ExprKind::Exists(quantifier, body) => this.quantified(true, quantifier, body),
            _ => this.atom(expression),
        })
    }

    /// Tests operands in turn until one gives the deciding value, which is then the result.
    pub fn until(
        &mut self,
        deciding: bool,
        operands: &[Expr],
        test: impl Fn(&mut Self, &Expr) -> Condition,
    ) -> Condition {
        let (start, mut rest, mut chain) = (self.size, operands, Vec::new());
        while let [operand, others @ ..] = rest
            && chain.len() < LONGEST_CHAIN
            && self.size - start < CHUNK
        {
            chain.push(self.capture(|this| test(this, operand)));
            rest = others;
        }
        if !rest.is_empty() {
            chain.push(self.capture(|this| {
                this.search(deciding, |this, decided| {
                    this.sequence(
                        rest,
                        Exits { stop: Some(decided), returns: false },
                        |this, operand, decided| {
                            let value = test(this, operand);
                            this.when(value.is(deciding), |this| this.emit(quote!(break #decided;)));
                        },
                    );
                })
            }));
        }
        self.size += chain.len();
        let chain = chain
            .into_iter()
            .map(|(code, value)| if code.is_empty() { quote!(#value) } else { quote!({ #code #value }) });
        Condition::Code(self.bind_code(if deciding { quote!(#(#chain)||*) } else { quote!(#(#chain)&&*) }))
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
    pub fn search(&mut self, deciding: bool, write: impl FnOnce(&mut Self, &Label)) -> Condition {
        let (result, decided, otherwise) = (self.label(), self.label(), !deciding);
        let (code, ()) = self.capture(|this| write(this, &decided));
        Condition::Code(
            self.bind_code(quote!(#result: { #decided: { #code break #result #otherwise; } #deciding })),
        )
    }

    fn conditional(&mut self, condition: &Expr, arms: [&Expr; 2], ty: TypeId) -> Operand {
        let condition = self.condition(condition);
        if self.plan.model.types.passes_undefined(ty) {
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
        let range = first.range.hull(second.range);
        let width = Width::of(range);
        let (first, second) = (first.at(width), second.at(width));
        let result = self.bind(quote!(if #condition { #first_code #first } else { #second_code #second }));
        Operand::Defined(Int::new(result, width, range), to)
    }
}
