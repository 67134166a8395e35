//! Statements.

use super::places::{Purpose, is_multiset};
use super::{Access, Flavour, Generator};
use crate::syntax::{
    Block, Body, Connective, Expr, Operator, Place, Relation, Shape, SlotTest, Statement, Type, Value,
};

impl Generator {
    /// A body whose statements come from `generate`, with the variables that they need.
    pub(super) fn body(&mut self, generate: impl FnOnce(&mut Self) -> Option<Block>) -> Option<Body> {
        let outer = std::mem::take(&mut self.locals);
        let statements = self.scoped(generate);
        let locals = std::mem::replace(&mut self.locals, outer);
        Some(Body { locals, statements: statements? })
    }

    /// A new variable of the body, not yet visible.
    pub(super) fn local(&mut self, ty: &Type) -> Place {
        let variable = self.variable(ty);
        self.locals.push(variable.clone());
        Place::of(&variable)
    }

    /// Brings a new variable into scope, with the statements that give it a value.
    pub(super) fn filled_local(&mut self, ty: &Type) -> (Place, Block) {
        let local = self.local(ty);
        let block = match self.typed(ty, 1, Purpose::Use).filter(|_| self.chance(50)) {
            Some(value) => vec![Statement::Assign(local.clone(), value)],
            None => self.fill(&local),
        };
        self.show(local.clone(), Access::Local);
        (local, block)
    }

    pub(super) fn block(&mut self, depth: u32) -> Block {
        self.scoped(|this| {
            let length = this.rng.u32(1..=2 + depth / 2);
            (0..length).filter_map(|_| this.persist(|this| this.statement(depth))).flatten().collect()
        })
    }

    /// One statement, or a few that belong together.
    fn statement(&mut self, depth: u32) -> Option<Block> {
        if depth > 0 && self.chance(if self.flavour == Flavour::Symmetric { 40 } else { 10 }) {
            return Some(vec![if self.chance(40) { self.sweep(depth - 1)? } else { self.survey()? }]);
        }
        let statement = match self.rng.u32(..if depth == 0 { 20 } else { 38 }) {
            0..11 => {
                let target = self.part(Purpose::Write, 2, &|_| true)?;
                let purpose = if target.optional { Purpose::Copy } else { Purpose::Use };
                let value = self.storable(&target.place.ty, 2, purpose)?;
                let idle = value.to_string() == target.place.to_string() && self.chance(90);
                (!idle).then_some(Statement::Assign(target.place, value))?
            }
            11 | 12 => self.reset()?,
            13..16 => return self.add(),
            16 => Statement::RemoveWhere(self.slot_test(Purpose::Write, 1)?),
            17 => self.interruption()?,
            18 | 19 => {
                let ty = self.type_where(|_| true)?;
                return Some(self.filled_local(&ty).1);
            }
            20..23 => {
                let arms =
                    (0..self.rng.u32(1..=2)).map(|_| Some((self.condition(1)?, self.block(depth - 1))));
                Statement::If(arms.collect::<Option<_>>()?, self.perhaps_block(depth - 1))
            }
            23 | 24 => self.switch(depth - 1)?,
            25..28 if self.is_careful() => self.sweep(depth - 1)?,
            25..28 => self.scoped(|this| Some(Statement::For(this.quantifier(1)?, this.block(depth - 1))))?,
            28 | 29 => return self.counted_while(depth - 1),
            30..33 => self.scoped(|this| {
                let (name, value) = this.alias(2)?;
                Some(Statement::Alias(name, value, this.block(depth - 1)))
            })?,
            _ => Statement::Call(self.call(None, depth)?),
        };
        Some(vec![statement])
    }

    fn perhaps_block(&mut self, depth: u32) -> Block {
        if self.chance(50) { self.block(depth) } else { Block::new() }
    }

    fn reset(&mut self) -> Option<Statement> {
        // `clear` singles out a scalarset's first member, which rules out reduction.
        if self.chance(if self.flavour == Flavour::Symmetric { 3 } else { 40 }) {
            return self.place(Purpose::Write, 1, &|_| true).map(Statement::Clear);
        }
        let place = self.place(Purpose::Erase, 1, &|_| true)?;
        let by_assignment = place.ty.is_simple() && self.chance(40);
        Some(if by_assignment {
            Statement::Assign(place, Expr::Literal(Value::Undefined))
        } else {
            Statement::Undefine(place)
        })
    }

    /// Something that may end the step or the routine.
    fn interruption(&mut self) -> Option<Statement> {
        let conditional = match self.rng.u32(..8) {
            0 => return Some(Statement::Assert(self.condition(2)?, self.name())),
            1 | 2 if !self.context.pure => return self.condition(1).map(Statement::Assume),
            3 if self.flavour != Flavour::Portable => return self.integer(2).map(Statement::Put),
            4 => Statement::Error(self.name()),
            _ if self.is_careful() => return None,
            _ => self.return_statement()?,
        };
        Some(Statement::If(vec![(self.condition(1)?, vec![conditional])], Block::new()))
    }

    /// Adds to a multiset, mostly after checking for room.
    fn add(&mut self) -> Option<Block> {
        let multiset = self.place(Purpose::Write, 1, &is_multiset)?;
        let Shape::Multiset(capacity, element) = &multiset.ty.shape else { return None };
        let (item, mut block) = if element.is_simple() {
            (self.storable(element, 1, Purpose::Use)?, Block::new())
        } else {
            let (local, block) = self.filled_local(element);
            (local.read(), block)
        };
        let add = Statement::Add(item, multiset.clone());
        let all = SlotTest {
            slot: self.name(),
            multiset: multiset.clone(),
            test: Expr::Literal(Value::Boolean(true)),
        };
        let has_room = Expr::Count(Box::new(all)).order(Relation::Less, Expr::integer(*capacity as i128));
        block.push(if self.chance(85) {
            Statement::If(vec![(has_room, vec![add])], Block::new())
        } else {
            add
        });
        Some(block)
    }

    fn switch(&mut self, depth: u32) -> Option<Statement> {
        let purpose = if self.unportable(30) { Purpose::Copy } else { Purpose::Use };
        let subject = self.place(purpose, 1, &|ty| ty.is_simple() && ty.shape != Shape::Integer)?;
        let mut arms = Vec::new();
        for _ in 0..self.rng.u32(1..=3) {
            let labels = (0..self.rng.u32(1..=2)).map(|_| self.label(&subject.ty)).collect::<Option<_>>()?;
            arms.push((labels, self.block(depth)));
        }
        Some(Statement::Switch(subject.read(), arms, self.perhaps_block(depth)))
    }

    /// A label that cannot be undefined, or for which that is certainly a failure.
    fn label(&mut self, ty: &Type) -> Option<Expr> {
        let ty = if let Shape::Union(members) = &ty.shape { &self.pick(members) } else { ty };
        if let Shape::Scalarset(_) = ty.shape {
            let bound =
                self.context.visible.iter().rfind(|it| it.access == Access::Value && it.place.ty == *ty);
            return bound.map(|it| it.place.read());
        }
        self.literal(ty).filter(|_| self.chance(70)).or_else(|| self.typed(ty, 0, Purpose::Use))
    }

    fn counted_while(&mut self, depth: u32) -> Option<Block> {
        let ty = self.declare(Shape::Range(0, 3));
        let turns = self.local(&ty);
        let start = Statement::Assign(turns.clone(), Expr::integer(0));
        let count = Statement::Assign(turns.clone(), turns.read().apply(Operator::Add, Expr::integer(1)));
        self.scoped(|this| {
            this.show(turns.clone(), Access::ReadOnly);
            let test = turns
                .read()
                .order(Relation::Less, Expr::integer(3))
                .join(Connective::And, this.condition(1)?);
            Some(vec![start, Statement::While(test, [this.block(depth), vec![count]].concat())])
        })
    }
}
