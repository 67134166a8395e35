//! Recognises the statements that are [`Update`]s: counts, flags, extremes and checks for room.

use super::node::Update;
use crate::ir::{
    Comparison, Expr, ExprKind, Form, Operator, Place, Root, Selector, Statement, StatementKind, TypeKind,
    Types,
};

/// A statement that updates one place.
pub struct Pattern<'a> {
    pub target: &'a Place,
    pub update: Update,
    /// What else it may evaluate.
    pub operands: Vec<&'a Expr>,
}

pub fn recognise<'a>(types: &Types, statement: &'a Statement) -> Option<Pattern<'a>> {
    if let Some((target, raised, _, operands)) = flag(statement) {
        return Some(Pattern { target, update: Update::Flag(raised), operands });
    }
    let StatementKind::Assign(target, value) = &statement.kind else {
        let (condition, body) = lone_if(statement)?;
        let StatementKind::Assign(target, value) = &body.kind else { return None };
        return extreme(condition, target, value);
    };
    // Were the signs mixed, some orders could leave the range on the way.
    for (sign, update) in [(Operator::Add, Update::Increase), (Operator::Subtract, Update::Decrease)] {
        if let Some(operands) = count(types, value, target, sign).filter(|operands| !operands.is_empty()) {
            return Some(Pattern { target, update, operands });
        }
    }
    match &value.kind {
        ExprKind::Conditional(condition, value, old) if reads(old, target) => {
            extreme(condition, target, value)
        }
        _ => None,
    }
}

/// For a statement that updates a flag: the flag's test, and the other operands joined. Which of
/// the two is skipped depends on the updates before it.
pub fn flag_conditions(statement: &Statement) -> Option<[Expr; 2]> {
    let (_, raised, own, others) = flag(statement)?;
    let is_disjunction = raised && matches!(statement.kind, StatementKind::Assign(..));
    let join = if is_disjunction { ExprKind::Or } else { ExprKind::And };
    Some([Expr { kind: join(others.into_iter().cloned().collect()), ..own.clone() }, own.clone()])
}

/// `x := x | e`, `if !x & e then x := true` and `if !x then if e then x := true`, and the same for
/// false. It gives the flag, its new value, its test and the other operands.
fn flag(statement: &Statement) -> Option<(&Place, bool, &Expr, Vec<&Expr>)> {
    if let StatementKind::Assign(target, value) = &statement.kind {
        let (ExprKind::Or(operands) | ExprKind::And(operands)) = &value.kind else { return None };
        let mut others = Vec::from_iter(operands);
        let own = others.remove(operands.iter().position(|operand| reads(operand, target))?);
        return Some((target, matches!(value.kind, ExprKind::Or(_)), own, others));
    }
    let (condition, mut body) = lone_if(statement)?;
    let mut others = Vec::from_iter(conjuncts(condition));
    while let Some((condition, inner)) = lone_if(body) {
        others.push(condition);
        body = inner;
    }
    let StatementKind::Assign(target, Expr { kind: ExprKind::Constant(raised), .. }) = &body.kind else {
        return None;
    };
    let own = others.remove(conjuncts(condition).iter().position(|operand| match &operand.kind {
        ExprKind::Not(flag) => *raised == 1 && reads(flag, target),
        _ => *raised == 0 && reads(operand, target),
    })?);
    (!others.is_empty()).then_some((target, *raised == 1, own, others))
}

/// The other operands of a value that is the target, perhaps moved in one direction.
fn count<'a>(types: &Types, value: &'a Expr, target: &Place, sign: Operator) -> Option<Vec<&'a Expr>> {
    let count = |value| count(types, value, target, sign);
    match &value.kind {
        ExprKind::Arithmetic(operator, a, b) if *operator == sign => {
            let mut sides = [(a, b), (b, a)].into_iter().take(if sign == Operator::Add { 2 } else { 1 });
            sides.find_map(|(old, amount)| {
                let mut operands = count(old).filter(|_| is_natural(types, amount))?;
                operands.push(amount);
                Some(operands)
            })
        }
        ExprKind::Conditional(condition, a, b) => Some([vec![&**condition], count(a)?, count(b)?].concat()),
        _ => reads(value, target).then(Vec::new),
    }
}

fn is_natural(types: &Types, expression: &Expr) -> bool {
    match &expression.kind {
        ExprKind::Constant(value) => *value >= 0,
        ExprKind::MultisetCount(_) => true,
        ExprKind::Conditional(_, a, b)
        | ExprKind::Arithmetic(Operator::Add | Operator::Multiply | Operator::Divide, a, b) => {
            is_natural(types, a) && is_natural(types, b)
        }
        _ => matches!(types[expression.ty], TypeKind::Range { low: 0.., .. }),
    }
}

/// `if e > x then x := e` and its mirror images, perhaps after other conditions.
fn extreme<'a>(condition: &'a Expr, target: &'a Place, value: &'a Expr) -> Option<Pattern<'a>> {
    let (last, earlier) = conjuncts(condition).split_last()?;
    let comparison = match &last.kind {
        ExprKind::Compare(comparison, new, old) if reads(old, target) && same(new, value) => *comparison,
        ExprKind::Compare(comparison, old, new) if reads(old, target) && same(new, value) => {
            comparison.mirrored()
        }
        _ => return None,
    };
    let update = match comparison {
        Comparison::Greater | Comparison::GreaterOrEqual => Update::Maximum,
        Comparison::Less | Comparison::LessOrEqual => Update::Minimum,
        _ => return None,
    };
    Some(Pattern { target, update, operands: earlier.iter().chain([value]).collect() })
}

/// The multiset of which a condition says no more than that it is not full.
pub fn room_check<'a>(types: &Types, condition: &'a Expr) -> Option<&'a Place> {
    let ExprKind::Compare(comparison, count, bound) = &condition.kind else { return None };
    let (ExprKind::MultisetCount(all), &ExprKind::Constant(bound)) = (&count.kind, &bound.kind) else {
        return None;
    };
    let TypeKind::Multiset { capacity, .. } = types[all.multiset.ty] else { return None };
    let is_implied = match comparison {
        Comparison::Less | Comparison::NotEqual => i128::from(capacity) <= bound,
        Comparison::LessOrEqual => i128::from(capacity) - 1 <= bound,
        _ => false,
    };
    // A set that is full can still be given an item that it has.
    let is_implied = is_implied && *types.form(all.multiset.ty) != Form::Set;
    (is_implied && matches!(all.test.kind, ExprKind::Constant(1))).then_some(&all.multiset)
}

/// The condition and the statement of an `if` that has one of each.
fn lone_if(statement: &Statement) -> Option<(&Expr, &Statement)> {
    let StatementKind::If(arms, otherwise) = &statement.kind else { return None };
    let ([(condition, body)], []) = (&arms[..], &otherwise[..]) else { return None };
    let [body] = &body[..] else { return None };
    Some((condition, body))
}

fn conjuncts(condition: &Expr) -> &[Expr] {
    if let ExprKind::And(all) = &condition.kind { all } else { std::slice::from_ref(condition) }
}

fn reads(expression: &Expr, place: &Place) -> bool {
    matches!(&expression.kind, ExprKind::Read(read) if same_place(read, place))
}

/// Whether two expressions are written alike, with no call.
fn same(left: &Expr, right: &Expr) -> bool {
    match (&left.kind, &right.kind) {
        (ExprKind::Constant(a), ExprKind::Constant(b)) => a == b && left.ty == right.ty,
        (ExprKind::Arithmetic(o, a, b), ExprKind::Arithmetic(p, c, d)) => o == p && same(a, c) && same(b, d),
        (ExprKind::Read(a), ExprKind::Read(b)) => same_place(a, b),
        _ => false,
    }
}

pub fn same_place(left: &Place, right: &Place) -> bool {
    let same_root = match (&left.root, &right.root) {
        (Root::Variable(a), Root::Variable(b)) => a == b,
        (Root::Local(a), Root::Local(b)) => a == b,
        _ => false,
    };
    let same_step = |pair| match pair {
        (&Selector::Field(a), &Selector::Field(b)) => a == b,
        (Selector::Index(a), Selector::Index(b)) | (Selector::Slot(a), Selector::Slot(b)) => same(a, b),
        _ => false,
    };
    same_root && left.path.len() == right.path.len() && left.path.iter().zip(&right.path).all(same_step)
}
