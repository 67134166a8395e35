//! The expressions directly inside other pieces of code.

use super::{Expr, ExprKind, Output, Place, Quantifier, Root, Selector, Statement, StatementKind};

impl Expr {
    /// The expressions directly inside it, in the order of their evaluation.
    pub fn operands(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Constant(_) | Undefined => Vec::new(),
            Read(place) | IsUndefined(place) => place.operands().collect(),
            Not(operand) | IsMember(operand, _) | Defined(operand) | Cast(operand) | Previous(operand) => {
                vec![operand]
            }
            And(operands) | Or(operands) => operands.iter().collect(),
            Arithmetic(_, left, right) | Compare(_, left, right) => vec![left, right],
            Conditional(condition, first, second) => vec![condition, first, second],
            Forall(quantifier, body) | Exists(quantifier, body) => {
                quantifier.operands().chain([&**body]).collect()
            }
            Call(call) => call.arguments.iter().collect(),
            MultisetCount(count) => count.multiset.operands().chain([&count.test]).collect(),
            Block(block) => within(&block.body.statements).chain([&block.value]).collect(),
            Checked(checked) => vec![&checked.condition, &checked.value],
        }
    }

    /// Whether it calls a function, which is the only way in which an expression can write.
    pub fn calls(&self) -> bool {
        matches!(self.kind, ExprKind::Call(_)) || self.operands().into_iter().any(Expr::calls)
    }
}

/// The outermost expressions in some statements, however deep their blocks nest.
fn within(statements: &[Statement]) -> impl Iterator<Item = &Expr> {
    statements.iter().flat_map(|statement| -> Vec<&Expr> {
        use StatementKind::*;
        match &statement.kind {
            Assign(place, value)
            | MultisetAdd(value, place)
            | MultisetSend(value, place, _)
            | MultisetRemove(value, place) => [value].into_iter().chain(place.operands()).collect(),
            Clear(place) | Undefine(place) => place.operands().collect(),
            If(arms, otherwise) => {
                let arms = arms.iter().flat_map(|(test, body)| [test].into_iter().chain(within(body)));
                arms.chain(within(otherwise)).collect()
            }
            Switch(subject, arms, otherwise) => {
                let arms = arms.iter().flat_map(|(labels, body)| labels.iter().chain(within(body)));
                [subject].into_iter().chain(arms).chain(within(otherwise)).collect()
            }
            For(quantifier, body) => quantifier.operands().chain(within(body)).collect(),
            While(condition, body) => [condition].into_iter().chain(within(body)).collect(),
            Alias(aliases, body) => aliases.iter().map(|alias| &alias.value).chain(within(body)).collect(),
            Call(call) => call.arguments.iter().collect(),
            Return(value) => value.iter().collect(),
            Assert(value, _) | Assume(value) | Filter(value) | Cover(value, _) => vec![value],
            Put(Output::Value(value)) | Note(_, Output::Value(value)) => vec![value],
            Error(_) | Put(Output::Text(_)) | Note(_, Output::Text(_)) => Vec::new(),
            MultisetRemoveWhere(test) => test.multiset.operands().chain([&test.test]).collect(),
        }
    })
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
