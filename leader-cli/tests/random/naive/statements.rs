//! Executes statements.

use super::machine::{Machine, convert, filled, undefined};
use super::{Failure, Run, Stop};
use crate::syntax::{Block, Body, Expr, Place, Shape, SlotTest, Statement, Value};

/// The generator's loops end within a few turns, so one that takes this many is endless.
const ENDLESS: usize = 1000;

impl Machine<'_> {
    pub fn run_body(&mut self, body: &Body) -> Run<()> {
        body.locals.iter().for_each(|local| self.bind_value(local.name, undefined(&local.ty)));
        self.run_block(&body.statements)
    }

    pub fn run_block(&mut self, block: &Block) -> Run<()> {
        block.iter().try_for_each(|statement| self.run(statement))
    }

    fn run(&mut self, statement: &Statement) -> Run<()> {
        match statement {
            Statement::Assign(place, value) => {
                self.evaluate(value).and_then(|value| self.store(place, value))
            }
            Statement::Clear(place) => self.store(place, filled(&place.ty, |leaf| leaf.cleared())),
            Statement::Undefine(place) => self.store(place, Value::Undefined),
            Statement::If(arms, otherwise) => {
                for (test, block) in arms {
                    if self.truth(test)? {
                        return self.run_block(block);
                    }
                }
                self.run_block(otherwise)
            }
            Statement::Switch(subject, arms, otherwise) => self.switch(subject, arms, otherwise),
            Statement::For(quantifier, block) => self.domain(quantifier)?.into_iter().try_for_each(|value| {
                self.scoped(|machine| {
                    machine.bind_value(quantifier.variable.name, value);
                    machine.run_block(block)
                })
            }),
            Statement::While(test, block) => self.repeat(test, block),
            Statement::Alias(name, value, block) => self.scoped(|machine| {
                machine.bind_alias(*name, value)?;
                machine.run_block(block)
            }),
            Statement::Call(call) => self.call(call).map(drop),
            Statement::Return(None) => Err(Stop::Returned(Value::Undefined)),
            Statement::Return(Some(value)) => Err(Stop::Returned(self.evaluate(value)?)),
            Statement::Assert(test, name) => self.require(test, Failure::Assertion(*name).into()),
            Statement::Error(name) => Err(Failure::Error(*name).into()),
            Statement::Assume(test) => self.require(test, Stop::Abandoned),
            Statement::Put(value) => self.evaluate(value).map(drop),
            Statement::Add(item, multiset) => self.add(item, multiset),
            Statement::Remove(slot, multiset) => {
                let (slot, multiset) = (self.slot(*slot)?, self.locate(multiset)?);
                self.modify_slots(&multiset)?[slot].take().map(drop).ok_or(Failure::Runtime.into())
            }
            Statement::RemoveWhere(test) => self.remove_where(test),
            Statement::Data(statement) => self.run_data(statement),
        }
    }

    fn store(&mut self, place: &Place, value: Value) -> Run<()> {
        let address = self.locate(place)?;
        *self.modify(&address)? = convert(value, &place.ty)?;
        Ok(())
    }

    pub fn require(&mut self, test: &Expr, otherwise: Stop) -> Run<()> {
        if self.truth(test)? { Ok(()) } else { Err(otherwise) }
    }

    fn switch(&mut self, subject: &Expr, arms: &[(Vec<Expr>, Block)], otherwise: &Block) -> Run<()> {
        let subject = self.passed_on(subject)?;
        for (labels, block) in arms {
            for label in labels {
                if self.defined(label)? == subject {
                    return self.run_block(block);
                }
            }
        }
        self.run_block(otherwise)
    }

    fn repeat(&mut self, test: &Expr, block: &Block) -> Run<()> {
        for _ in 0..ENDLESS {
            if !self.truth(test)? {
                return Ok(());
            }
            self.run_block(block)?;
        }
        Err(Failure::Runtime.into())
    }

    fn add(&mut self, item: &Expr, multiset: &Place) -> Run<()> {
        let Shape::Multiset(capacity, element) = &multiset.ty.shape else {
            panic!("{multiset} is no multiset");
        };
        let item = convert(self.evaluate(item)?, element)?;
        let multiset = self.locate(multiset)?;
        if self.occupied(&multiset)?.len() == *capacity {
            return Err(Failure::Runtime.into());
        }
        self.modify_slots(&multiset)?.push(Some(item));
        Ok(())
    }

    fn remove_where(&mut self, SlotTest { slot: name, multiset, test }: &SlotTest) -> Run<()> {
        let multiset = self.locate(multiset)?;
        for slot in self.occupied(&multiset)? {
            if self.truth_for(*name, Value::Integer(slot as i128), test)? {
                self.modify_slots(&multiset)?[slot] = None;
            }
        }
        Ok(())
    }
}
