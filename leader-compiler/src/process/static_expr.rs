//! Static expressions: those of constants and indices alone, whose values the compiler can list.

use std::collections::BTreeSet;

use super::build::{as_local, constant};
use super::substitute::Substitution;
use crate::ir::fold::value_of;
use crate::ir::{Expr, ExprKind, LocalId, Model, TypeId, TypeKind, Types};
use crate::limits;

/// The most operators and operands in a static expression. It stops growth by substitution.
const LARGEST: usize = 64;

/// Whether an expression depends on nothing but some indices.
pub(super) fn is_static(types: &Types, expr: &Expr, indices: &[LocalId]) -> bool {
    use ExprKind::*;
    let mut pending = vec![expr];
    for _ in 0..=LARGEST {
        let Some(expr) = pending.pop() else { return true };
        match &expr.kind {
            Constant(_) => {}
            Read(_) if as_local(expr).is_some_and(|local| indices.contains(&local)) => {}
            // A union numbers its members' values anew, which folding does not follow.
            _ if expr.operands().iter().chain([&expr]).any(|it| is_union(types, it.ty)) => return false,
            Not(_) | And(_) | Or(_) | Arithmetic(..) | Compare(..) | Conditional(..) => {
                pending.extend(expr.operands());
            }
            _ => return false,
        }
    }
    false
}

fn is_union(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], TypeKind::Union(_))
}

pub(super) fn is_integer(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], TypeKind::Integer | TypeKind::Range { .. })
}

/// Whether a value has the same number in both types.
pub(super) fn numbered_alike(types: &Types, left: TypeId, right: TypeId) -> bool {
    types.identical(left, right) || (is_integer(types, left) && is_integer(types, right))
}

/// Whether two static expressions are written alike.
pub(super) fn same(left: &Expr, right: &Expr) -> bool {
    use ExprKind::*;
    let same_operator = match (&left.kind, &right.kind) {
        (Constant(a), Constant(b)) => a == b,
        (Read(_), Read(_)) => as_local(left) == as_local(right),
        (Arithmetic(a, ..), Arithmetic(b, ..)) => a == b,
        (Compare(a, ..), Compare(b, ..)) => a == b,
        (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
    };
    let (left, right) = (left.operands(), right.operands());
    same_operator && left.len() == right.len() && left.iter().zip(right).all(|(a, b)| same(a, b))
}

/// The indices that some static expressions depend on.
pub(super) fn indices_in<'e>(exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<LocalId> {
    let mut found = BTreeSet::new();
    let mut pending: Vec<&Expr> = exprs.into_iter().collect();
    while let Some(expr) = pending.pop() {
        found.extend(as_local(expr));
        pending.extend(expr.operands());
    }
    found.into_iter().collect()
}

/// How many combinations of values some indices have, saturating.
pub(super) fn combinations(model: &Model, indices: &[LocalId]) -> u128 {
    indices.iter().map(|&index| model.types.size(model.locals[index].ty)).fold(1, u128::saturating_mul)
}

/// A static expression's value for each combination of indices, the last varying fastest; `None`
/// where its arithmetic fails.
pub(super) fn values(model: &Model, expr: &Expr, indices: &[LocalId]) -> impl Iterator<Item = Option<i128>> {
    (0..combinations(model, indices)).map(move |mut number| {
        let mut point = Substitution::default();
        for &index in indices.iter().rev() {
            let ty = model.locals[index].ty;
            let ((low, _), size) = (model.types.bounds(ty)?, model.types.size(ty));
            point.locals.insert(index, constant(low + (number % size) as i128, ty, expr.span));
            number /= size;
        }
        value_of(&point.of(expr))
    })
}

/// Whether every value of a static expression passes a test, if they are few enough to try.
pub(super) fn always(model: &Model, expr: &Expr, test: impl Fn(i128) -> bool) -> bool {
    let indices = indices_in([expr]);
    combinations(model, &indices) <= limits::PROCESSES
        && values(model, expr, &indices).all(|value| value.is_some_and(&test))
}

/// Whether an expression is static, and sure to give a value of a type.
pub(super) fn always_fits(model: &Model, expr: &Expr, ty: TypeId, indices: &[LocalId]) -> bool {
    let (types, (low, high)) = (&model.types, model.types.bounds(ty).unwrap_or_default());
    is_static(types, expr, indices)
        && numbered_alike(types, expr.ty, ty)
        && ((as_local(expr).is_some() && types.identical(expr.ty, ty))
            || always(model, expr, |value| (low..=high).contains(&value)))
}
