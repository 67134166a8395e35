//! The expressions directly inside other pieces of code.

use super::{Expr, ExprKind, Place, Quantifier, Root, Selector};

impl Expr {
    /// The expressions directly inside it, in the order of their evaluation.
    pub fn operands(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Constant(_) | Undefined => Vec::new(),
            Read(place) | IsUndefined(place) => place.operands().collect(),
            Not(operand) | IsMember(operand, _) => vec![operand],
            And(operands) | Or(operands) => operands.iter().collect(),
            Arithmetic(_, left, right) | Compare(_, left, right) => vec![left, right],
            Conditional(condition, first, second) => vec![condition, first, second],
            Forall(quantifier, body) | Exists(quantifier, body) => {
                quantifier.operands().chain([&**body]).collect()
            }
            Call(call) => call.arguments.iter().collect(),
            MultisetCount(count) => count.multiset.operands().chain([&count.test]).collect(),
        }
    }

    /// Whether it calls a function, which is the only way in which an expression can write.
    pub fn calls(&self) -> bool {
        matches!(self.kind, ExprKind::Call(_)) || self.operands().into_iter().any(Expr::calls)
    }
}

impl Place {
    /// Its computed root and its indices.
    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        let root = if let Root::Value(value) = &self.root { Some(&**value) } else { None };
        root.into_iter().chain(self.path.iter().filter_map(|selector| match selector {
            Selector::Field(_) => None,
            Selector::Index(index) | Selector::Slot(index) => Some(index),
        }))
    }

    /// Whether finding it calls a function.
    pub fn calls(&self) -> bool {
        self.operands().any(Expr::calls)
    }
}

impl Quantifier {
    /// Its bounds and its step.
    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        self.steps.iter().flat_map(|steps| [&steps.from, &steps.to, &steps.by])
    }
}
