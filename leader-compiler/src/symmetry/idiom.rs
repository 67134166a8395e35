//! Statements that read and write one place in a way that commutes: counts, flags and extremes.

use super::event::{Effect, Path, Step, Term, Update};
use super::walk::Walk;
use crate::ir::{Comparison, Expr, ExprKind, Operator, Place, Statement, StatementKind, TypeKind};

impl Walk<'_> {
    /// Follows a statement if it is an idiom in a loop, and says whether it is.
    pub fn idiom(&mut self, statement: &Statement, later: &[Statement]) -> bool {
        let found = match &statement.kind {
            _ if self.looping_over() == 0 => None,
            StatementKind::Assign(place, value) => self.accumulation(statement, place, value),
            StatementKind::Assert(condition, _) => self.room_check(condition, later),
            _ => lone_if(statement).and_then(|(condition, body)| {
                let extreme = match &body.kind {
                    StatementKind::Assign(place, value) => self.extreme(condition, place, value),
                    _ => None,
                };
                extreme.or_else(|| self.guarded_flag(statement, condition, body))
            }),
        };
        found.is_some()
    }

    /// The path of a place that can be found without side effects.
    fn path(&mut self, place: &Place) -> Option<Path> {
        (!place.calls()).then(|| self.peek(|walk| walk.locate(place)))
    }

    fn reads(&mut self, expression: &Expr, target: &Path) -> bool {
        matches!(&expression.kind, ExprKind::Read(place) if self.path(place).as_ref() == Some(target))
    }

    /// Follows the other operands, and then the update unless they have side effects.
    fn update(&mut self, place: &Place, operands: &[&Expr], update: Update) -> Option<()> {
        let (first, symbol, path) = (self.now(), self.symbol(), self.locate(place));
        operands.iter().for_each(|operand| _ = self.perhaps(|walk| walk.value(operand)));
        (!self.history.writes_beyond(first, symbol)).then(|| self.record(path, Effect::Update(update)))
    }

    /// `x := x + e`, `x := x - e`, `x := x | e`, `x := x & e` and `x := e > x ? e : x`.
    fn accumulation(&mut self, statement: &Statement, place: &Place, value: &Expr) -> Option<()> {
        let target = self.path(place)?;
        // Were the signs mixed, some orders could leave the range on the way.
        for (sign, update) in [(Operator::Add, Update::Increase), (Operator::Subtract, Update::Decrease)] {
            if let Some(operands) = self.count(value, &target, sign).filter(|operands| !operands.is_empty()) {
                return self.update(place, &operands, update);
            }
        }
        match &value.kind {
            ExprKind::Or(operands) | ExprKind::And(operands) => {
                let own = operands.iter().position(|operand| self.reads(operand, &target))?;
                let raised = matches!(value.kind, ExprKind::Or(_));
                let join = if raised { ExprKind::Or } else { ExprKind::And };
                self.flag(statement, place, own, split(operands, own, join), raised)
            }
            ExprKind::Conditional(condition, e, x) if self.reads(x, &target) => {
                self.extreme(condition, place, e)
            }
            _ => None,
        }
    }

    /// The other operands of a value that is the target, perhaps moved in one direction.
    fn count<'e>(&mut self, value: &'e Expr, target: &Path, sign: Operator) -> Option<Vec<&'e Expr>> {
        match &value.kind {
            ExprKind::Arithmetic(operator, a, b) if *operator == sign => {
                let mut sides = [(a, b), (b, a)].into_iter().take(if sign == Operator::Add { 2 } else { 1 });
                sides.find_map(|(x, amount)| {
                    let mut operands = self.count(x, target, sign).filter(|_| self.is_natural(amount))?;
                    operands.push(amount);
                    Some(operands)
                })
            }
            ExprKind::Conditional(condition, a, b) => Some(
                [vec![&**condition], self.count(a, target, sign)?, self.count(b, target, sign)?].concat(),
            ),
            _ => self.reads(value, target).then(Vec::new),
        }
    }

    fn is_natural(&self, expression: &Expr) -> bool {
        match &expression.kind {
            ExprKind::Constant(value) => *value >= 0,
            ExprKind::MultisetCount(_) => true,
            ExprKind::Conditional(_, a, b)
            | ExprKind::Arithmetic(Operator::Add | Operator::Multiply | Operator::Divide, a, b) => {
                self.is_natural(a) && self.is_natural(b)
            }
            _ => matches!(self.model.types[expression.ty], TypeKind::Range { low: 0.., .. }),
        }
    }

    /// `if !x & e then x := true`, `if !x then if e then x := true`, and the same for false.
    fn guarded_flag(&mut self, statement: &Statement, condition: &Expr, mut body: &Statement) -> Option<()> {
        let mut operands = conjuncts(condition).to_vec();
        while let Some((condition, inner)) = lone_if(body) {
            operands.push(condition.clone());
            body = inner;
        }
        let StatementKind::Assign(place, Expr { kind: ExprKind::Constant(raised), .. }) = &body.kind else {
            return None;
        };
        let target = self.path(place).filter(|_| operands.len() > 1)?;
        let own = conjuncts(condition).iter().position(|operand| match &operand.kind {
            ExprKind::Not(flag) => *raised == 1 && self.reads(flag, &target),
            _ => *raised == 0 && self.reads(operand, &target),
        })?;
        self.flag(statement, place, own, split(&operands, own, ExprKind::And), *raised == 1)
    }

    /// The flag ends the same in any order, but which operands are skipped does not, so the search
    /// tries both.
    fn flag(
        &mut self,
        statement: &Statement,
        place: &Place,
        own: usize,
        conditions: [Expr; 2],
        raised: bool,
    ) -> Option<()> {
        self.update(place, &[&conditions[0]], Update::Flag(raised))?;
        let sets = self.looping_over();
        let skipped = self.order.skipped_mut(statement);
        skipped.sets |= sets;
        skipped.conditions.insert(own, conditions);
        Some(())
    }

    /// `if e > x then x := e` and its mirror images, perhaps after other conditions.
    fn extreme(&mut self, condition: &Expr, place: &Place, value: &Expr) -> Option<()> {
        let (Expr { kind: ExprKind::Compare(comparison, left, right), .. }, earlier) =
            conjuncts(condition).split_last()?
        else {
            return None;
        };
        let target = self.path(place).filter(|_| !value.calls() && !left.calls() && !right.calls())?;
        let (comparison, candidate) = match () {
            () if self.reads(right, &target) => (*comparison, left),
            () if self.reads(left, &target) => (comparison.mirrored(), right),
            () => return None,
        };
        let update = match comparison {
            Comparison::Greater | Comparison::GreaterOrEqual => Update::Maximum,
            Comparison::Less | Comparison::LessOrEqual => Update::Minimum,
            _ => return None,
        };
        let same = self.peek(|walk| walk.value(candidate) == walk.value(value));
        same.then(|| self.update(place, &earlier.iter().chain([value]).collect::<Vec<_>>(), update))?
    }

    /// An assertion that a multiset has room, before an addition that would fail without it. All
    /// that may lie between are assignments that leave the multiset and its place alone. It counts
    /// as that addition, since it may fail in its place.
    fn room_check(&mut self, condition: &Expr, later: &[Statement]) -> Option<()> {
        let ExprKind::Compare(comparison, count, bound) = &condition.kind else { return None };
        let (ExprKind::MultisetCount(test), &ExprKind::Constant(bound)) = (&count.kind, &bound.kind) else {
            return None;
        };
        let TypeKind::Multiset { capacity, .. } = self.model.types[test.multiset.ty] else { return None };
        let most = i128::from(capacity) - 1;
        let is_implied = match comparison {
            Comparison::Less | Comparison::NotEqual => most < bound,
            Comparison::LessOrEqual => most <= bound,
            _ => false,
        };
        let multiset = self.path(&test.multiset).filter(|_| is_implied)?;
        let (before, known) = (self.value_at(&multiset), self.known.clone());
        let adds = matches!(test.test.kind, ExprKind::Constant(1))
            && self.peek(|walk| walk.adds(later, &multiset, before));
        self.known = known;
        adds.then(|| {
            let room = self.locate(&test.multiset).then(Step::Room);
            self.record(room, Effect::Update(Update::Add));
        })
    }

    /// Whether these statements begin with an addition to a multiset that still has its value.
    fn adds(&mut self, statements: &[Statement], multiset: &Path, value: Term) -> bool {
        for statement in statements {
            match &statement.kind {
                StatementKind::MultisetAdd(item, place) if !item.calls() => {
                    return self.path(place).as_ref() == Some(multiset) && self.value_at(multiset) == value;
                }
                StatementKind::Assign(place, item) if !place.calls() && !item.calls() => {}
                StatementKind::Undefine(place) if !place.calls() => {}
                _ => break,
            }
            self.block(std::slice::from_ref(statement));
        }
        false
    }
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

/// All operands but one, joined, and that one.
fn split(operands: &[Expr], position: usize, join: fn(Vec<Expr>) -> ExprKind) -> [Expr; 2] {
    let own = operands[position].clone();
    let others = [&operands[..position], &operands[position + 1..]].concat();
    [Expr { kind: join(others), ty: own.ty, span: own.span }, own]
}
