//! Executes the statements on variants, options, sets and sequences.

use super::data::{collection, length, members, position};
use super::machine::{Machine, convert};
use super::orbits::permutations;
use super::{Failure, Run, Stop};
use crate::syntax::{Block, Clause, DataStatement, Declared, Shape, Value};

/// A loop over more members than this is not run in every order.
const MOST_MEMBERS: usize = 4;

impl Machine<'_> {
    pub fn run_data(&mut self, statement: &DataStatement) -> Run<()> {
        match statement {
            DataStatement::Let(variable, value, block) => {
                let value = convert(self.evaluate(value)?, &variable.ty)?;
                self.bind_value(variable.name, value);
                self.run_block(block)
            }
            DataStatement::Change(place, name, arguments) => {
                let (address, arguments) = (self.locate(place)?, self.all(arguments)?);
                let mut all = members(self.load(&address)?);
                change(&mut all, &place.ty, name, &arguments)?;
                *self.modify(&address)? = collection(&place.ty, all);
                Ok(())
            }
            DataStatement::For(clause, block) => self.for_each(clause, block),
            DataStatement::Match(subject, arms) => {
                self.arm(subject, arms).and_then(|block| self.run_block(block))
            }
            DataStatement::Bound(test) => self.require(test, Stop::Abandoned),
        }
    }

    fn for_each(&mut self, clause: &Clause, block: &Block) -> Run<()> {
        let (candidates, is_ordered) = self.candidates(clause)?;
        let run = |machine: &mut Self, order: &[usize]| {
            order.iter().try_for_each(|&at| {
                machine.scoped(|machine| match machine.admits(clause, candidates[at].clone())? {
                    true => machine.run_block(block),
                    false => Ok(()),
                })
            })
        };
        if !is_ordered {
            let ending = |order: &Vec<usize>| {
                let mut machine = self.clone();
                run(&mut machine, order).map(|()| machine.into_state())
            };
            let is_short = candidates.len() <= MOST_MEMBERS;
            let endings = Vec::from_iter(permutations(candidates.len().min(MOST_MEMBERS)).iter().map(ending));
            if !is_short || endings.iter().any(|ending| *ending != endings[0]) {
                return Err(Failure::Unspecified.into());
            }
        }
        run(self, &Vec::from_iter(0..candidates.len()))
    }
}

fn change(all: &mut Vec<Value>, ty: &Declared, name: &str, arguments: &[Value]) -> Run<()> {
    let index = |index, end: usize| position(ty, index).filter(|&at| at < end).ok_or(Failure::Range);
    match (name, arguments) {
        ("clear", []) => all.clear(),
        ("pop" | "pop_back" | "pop_front", []) if all.is_empty() => return Err(Failure::Runtime.into()),
        ("pop" | "pop_back", []) => _ = all.pop(),
        ("pop_front", []) => _ = all.remove(0),
        ("truncate", [count]) => all.truncate(length(count)?),
        ("remove", [at]) if matches!(ty.shape, Shape::Sequence { .. }) => {
            _ = all.remove(index(at, all.len())?)
        }
        ("remove", [member]) => _ = all.iter().position(|other| other == member).map(|at| all.remove(at)),
        (_, [at @ .., member]) => {
            let member = convert(member.clone(), ty.member().expect("it is a collection"))?;
            if matches!(ty.shape, Shape::Set(..)) && all.contains(&member) {
                return Ok(());
            } else if all.len() == ty.capacity() {
                return Err(if name == "send" { Stop::Abandoned } else { Failure::Runtime.into() });
            }
            let end = if name == "push_front" { 0 } else { all.len() };
            all.insert(at.first().map_or(Ok(end), |at| index(at, end + 1))?, member);
        }
        _ => panic!("there is no method {name}"),
    }
    Ok(())
}
