//! Runs as much of the IR as random systems are lowered to. Any failure but an assertion panics.

use std::collections::BTreeMap;

use leader_compiler::ir::*;
use leader_core::description::Purpose;

use super::{Who, label};
use crate::bisimulation::Lts;

/// A variable, and the fields and indices that lead to one of its leaves.
type Address = (Storage, Vec<i128>);

/// The leaves that are defined.
type Memory = BTreeMap<Address, i128>;

enum Exit {
    Abandoned,
    Failed,
    Returned(i128),
}

#[derive(Clone)]
struct Machine<'m> {
    model: &'m Model,
    memory: Memory,
    label: String,
    /// Whether an assertion has failed. What is computed after that means nothing.
    failed: bool,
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
            ExprKind::IsUndefined(place) => {
                let address = self.address(place);
                (!self.memory.contains_key(&address)).into()
            }
            ExprKind::Call(call) => match self.call(call) {
                Err(Exit::Returned(result)) => result,
                Err(Exit::Failed) => 0,
                _ => panic!("no result"),
            },
            other => unimplemented!("{other:?}"),
        })
    }

    fn call(&mut self, call: &Call) -> Result<(), Exit> {
        let (routine, mut callee) = (&self.model.routines[call.routine], self.clone());
        for (parameter, argument) in routine.parameters.iter().zip(&call.arguments) {
            callee.set(parameter.local, self.value(argument));
        }
        let exit = callee.run(&routine.body.statements);
        self.failed |= callee.failed;
        exit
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
                StatementKind::Note(Purpose::Label, Output::Text(text)) => self.label += text,
                StatementKind::Note(Purpose::Label, Output::Value(value)) => {
                    self.label = format!("{}{}", self.label.clone(), self.value(value))
                }
                StatementKind::Call(call) => self.call(call)?,
                StatementKind::Assert(condition, _) => self.failed |= self.value(condition) == 0,
                StatementKind::Error(_) => self.failed = true,
                StatementKind::Assume(_) | StatementKind::Put(_) | StatementKind::Note(..) => {}
                StatementKind::Alias(aliases, body) => {
                    for alias in aliases {
                        let value = self.value(&alias.value);
                        self.set(alias.local, value);
                    }
                    self.run(body)?;
                }
                other => unimplemented!("{other:?}"),
            }
            if self.failed {
                return Err(Exit::Failed);
            }
        }
        Ok(())
    }
}

/// A state, or `None` after a step has failed.
type State = Option<Memory>;

/// A machine for each way to fill a context, with each parameter's ordinal and number of values.
fn instances<'m>(
    model: &'m Model,
    context: &[Binder],
    state: &Memory,
) -> Vec<(Machine<'m>, Vec<(u32, u32)>)> {
    let machine = Machine { model, memory: state.clone(), label: String::new(), failed: false };
    context.iter().fold(vec![(machine, Vec::new())], |outer, binder| {
        let &Binder::Parameter { local, first, step: 1, count } = binder else {
            unimplemented!("{binder:?}")
        };
        let extend = |(machine, digits): (Machine<'m>, Vec<_>)| {
            (0..count).map(move |ordinal| {
                let machine = machine.clone().set(local, first + i128::from(ordinal)).clone();
                (machine, [&digits[..], &[(ordinal, count)]].concat())
            })
        };
        outer.into_iter().flat_map(extend).collect()
    })
}

/// The label and the successor of one instance of a rule, if it is enabled.
fn fire(rule: &Rule, (mut machine, digits): (Machine, Vec<(u32, u32)>)) -> Option<(String, State)> {
    machine.label = rule.action.map(|action| machine.model.actions[action].name.clone()).unwrap_or_default();
    if rule.guard.iter().any(|guard| machine.value(guard) == 0)
        || matches!(machine.run(&rule.body.statements), Err(Exit::Abandoned))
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
    let actors: Vec<Who> = rule.actors.iter().map(who).collect();
    Some((label(&machine.label, &actors), (!machine.failed).then_some(machine.memory)))
}

/// Whether an instance of a predicate with this role passes a test of the machine and the condition.
fn any_predicate(model: &Model, state: &Memory, role: Role, test: fn(&mut Machine, &Expr) -> bool) -> bool {
    model.predicates.values().filter(|predicate| predicate.role == role).any(|predicate| {
        let condition = predicate.condition.as_ref().expect("only a cover has no condition");
        instances(model, &predicate.context, state).into_iter().any(|(mut it, _)| test(&mut it, condition))
    })
}

pub fn explore(model: &Model, limit: usize) -> Option<Lts> {
    let steps = |rules: &[Rule], state: &Memory| -> Vec<_> {
        let mut steps = Vec::new();
        for rule in rules {
            steps.extend(instances(model, &rule.context, state).into_iter().filter_map(|it| fire(rule, it)));
        }
        steps
    };
    let (_, start) = steps(&model.starts, &Memory::new()).pop().expect("a start state");
    Lts::explore(start, limit, |state| {
        let fails =
            |memory| any_predicate(model, memory, Role::Invariant, |it, p| it.value(p) == 0 || it.failed);
        let Some(memory) = state.as_ref().filter(|memory| !fails(memory)) else {
            return vec![(label("failed", &[]), state.clone())];
        };
        let has_ended = any_predicate(model, memory, Role::Final, |it, condition| it.value(condition) != 0);
        let ended = has_ended.then(|| (label("ended", &[]), state.clone()));
        steps(&model.rules, memory).into_iter().chain(ended).collect()
    })
}
