//! Runs as much of the IR as random systems are lowered to. Whatever would fail panics.

use std::collections::BTreeMap;

use leader_compiler::ir::*;

use super::{Who, label};
use crate::bisimulation::Lts;

/// A variable, and the fields and indices that lead to one of its leaves.
type Address = (Storage, Vec<i128>);

/// The leaves that are defined.
type Memory = BTreeMap<Address, i128>;

enum Exit {
    Abandoned,
    Returned(i128),
}

#[derive(Clone)]
struct Machine<'m> {
    model: &'m Model,
    memory: Memory,
    label: String,
}

impl Machine<'_> {
    fn address(&mut self, place: &Place) -> Address {
        let root = match place.root {
            Root::Variable(variable) => Storage::Variable(variable),
            Root::Local(local) => Storage::Local(local),
            Root::Value(_) => unimplemented!("a computed record"),
        };
        let select = |selector: &Selector| match selector {
            Selector::Field(position) => *position as i128,
            Selector::Index(index) | Selector::Slot(index) => self.value(index),
        };
        (root, place.path.iter().map(select).collect())
    }

    fn set(&mut self, local: LocalId, value: i128) -> &mut Self {
        self.memory.insert((Storage::Local(local), Vec::new()), value);
        self
    }

    fn range(&self, local: LocalId) -> impl Iterator<Item = i128> + use<> {
        self.model.types.bounds(self.model.locals[local].ty).into_iter().flat_map(|(low, high)| low..=high)
    }

    fn copy(&mut self, expr: &Expr) -> Option<i128> {
        let holds = |this: &mut Self, expr| this.value(expr) != 0;
        Some(match &expr.kind {
            ExprKind::Undefined => return None,
            ExprKind::Read(place) => {
                let address = self.address(place);
                *self.memory.get(&address)?
            }
            ExprKind::Constant(value) => *value,
            ExprKind::Not(operand) => 1 - self.value(operand),
            ExprKind::And(operands) => operands.iter().all(|operand| holds(self, operand)).into(),
            ExprKind::Or(operands) => operands.iter().any(|operand| holds(self, operand)).into(),
            ExprKind::Arithmetic(operator, left, right) => {
                operator.apply(self.value(left), self.value(right))?
            }
            ExprKind::Compare(comparison, left, right) => {
                comparison.holds(self.value(left), self.value(right)).into()
            }
            ExprKind::Forall(it, body) => {
                self.range(it.local).all(|value| holds(self.set(it.local, value), body)).into()
            }
            ExprKind::Exists(it, body) => {
                self.range(it.local).any(|value| holds(self.set(it.local, value), body)).into()
            }
            ExprKind::Call(call) => {
                let (routine, mut callee) = (&self.model.routines[call.routine], self.clone());
                for (parameter, argument) in routine.parameters.iter().zip(&call.arguments) {
                    callee.set(parameter.local, self.value(argument));
                }
                let Err(Exit::Returned(result)) = callee.run(&routine.body.statements) else {
                    panic!("no result")
                };
                result
            }
            other => unimplemented!("{other:?}"),
        })
    }

    fn value(&mut self, expr: &Expr) -> i128 {
        self.copy(expr).unwrap_or_else(|| panic!("undefined at {:?}", expr.span))
    }

    fn store(&mut self, place: &Place, value: Option<i128>) {
        let address = self.address(place);
        match value {
            Some(value) => drop(self.memory.insert(address, value)),
            None => drop(self.memory.remove(&address)),
        }
    }

    fn run(&mut self, block: &[Statement]) -> Result<(), Exit> {
        for statement in block {
            match &statement.kind {
                StatementKind::Assign(place, value) => {
                    let value = self.copy(value);
                    self.store(place, value);
                }
                StatementKind::Undefine(place) => self.store(place, None),
                StatementKind::If(arms, otherwise) => {
                    let arm = arms.iter().find(|(condition, _)| self.value(condition) != 0);
                    self.run(arm.map_or(otherwise, |(_, body)| body))?;
                }
                StatementKind::For(Quantifier { local, steps }, body) => {
                    let values: Vec<_> = match steps {
                        Some(steps) => (self.value(&steps.from)..=self.value(&steps.to)).collect(),
                        None => self.range(*local).collect(),
                    };
                    values.into_iter().try_for_each(|value| self.set(*local, value).run(body))?;
                }
                StatementKind::Assume(condition) if self.value(condition) == 0 => {
                    return Err(Exit::Abandoned);
                }
                StatementKind::Return(Some(value)) => return Err(Exit::Returned(self.value(value))),
                StatementKind::Label(Output::Text(text)) => self.label += text,
                StatementKind::Label(Output::Value(value)) => {
                    self.label = format!("{}{}", self.label.clone(), self.value(value))
                }
                StatementKind::Assume(_) | StatementKind::Put(_) => {}
                StatementKind::Switch(_, arms, _) if arms.is_empty() => {}
                StatementKind::Alias(_, body) if body.is_empty() => {}
                other => unimplemented!("{other:?}"),
            }
        }
        Ok(())
    }
}

/// The label and the successor of one instance of a rule, if it is enabled.
fn fire(model: &Model, rule: &Rule, mut instance: u32, state: &Memory) -> Option<(String, Memory)> {
    let label_start = rule.action.map(|action| model.actions[action].name.clone());
    let mut machine = Machine { model, memory: state.clone(), label: label_start.unwrap_or_default() };
    let mut digits = Vec::new();
    for (local, first, count) in parameters(rule).rev() {
        machine.set(local, first + i128::from(instance % count));
        digits.insert(0, (instance % count, count));
        instance /= count;
    }
    if rule.guard.iter().any(|guard| machine.value(guard) == 0) || machine.run(&rule.body.statements).is_err()
    {
        return None;
    }
    let who = |actor: &Actor| {
        let number = actor
            .parameters
            .iter()
            .fold(0, |number, &position| number * digits[position].1 + digits[position].0);
        (actor.family, actor.members.get(number as usize).copied().unwrap_or(number))
    };
    machine.memory.retain(|(root, _), _| matches!(root, Storage::Variable(_)));
    Some((label(&machine.label, &rule.actors.iter().map(who).collect::<Vec<Who>>()), machine.memory))
}

/// Each parameter's name, first value and number of values.
fn parameters(rule: &Rule) -> impl DoubleEndedIterator<Item = (LocalId, i128, u32)> {
    rule.context.iter().map(|binder| match *binder {
        Binder::Parameter { local, first, step: 1, count } => (local, first, count),
        _ => unimplemented!("{binder:?}"),
    })
}

pub fn explore(model: &Model, limit: usize) -> Option<Lts> {
    let (_, start) = fire(model, &model.starts[0], 0, &Memory::new()).expect("a start state");
    Lts::explore(start, limit, |state| {
        let instances = |rule| {
            (0..parameters(rule).map(|(.., count)| count).product()).map(move |instance| (rule, instance))
        };
        let enabled = model
            .rules
            .iter()
            .flat_map(instances)
            .filter_map(|(rule, instance)| fire(model, rule, instance, state));
        let mut machine = Machine { model, memory: state.clone(), label: String::new() };
        let finals = model.predicates.items().iter().filter(|predicate| predicate.role == Role::Final);
        let has_ended =
            finals.flat_map(|predicate| &predicate.condition).any(|condition| machine.value(condition) != 0);
        enabled.chain(has_ended.then(|| (label("ended", &[]), state.clone()))).collect()
    })
}
