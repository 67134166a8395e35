//! Finds the rule instances that commute, for the search's sleep sets.
//!
//! Two instances are independent if neither can write what the other reads or writes. Then neither
//! enables or disables the other, and both orders lead to one state.

use std::collections::BTreeMap;

use crate::ir::access::{Aliases, Base, Effect, Footprint, Path, Step, Summaries, Term};
use crate::ir::*;

/// The most instances in a model that has sleep sets, whose size grows with the square.
const MOST_INSTANCES: usize = 512;
/// The most accesses of all instances together, and the most parts of one variable that they name.
const MOST_ACCESSES: usize = 1 << 15;
const MOST_PARTS: usize = 1 << 10;

/// A set of instances, which are numbered rule by rule.
type Instances = [u64; MOST_INSTANCES / 64];

/// The way to a part of a variable: the position of each field or element, or `None` for any element.
type Part = Vec<Option<i128>>;

#[derive(Clone, Copy, Default)]
struct Users {
    /// Those that read or write.
    all: Instances,
    writers: Instances,
}

struct Instance {
    rule: usize,
    /// The value of each parameter.
    values: Vec<(LocalId, i128)>,
    /// The position of the first parameter's value.
    process: u32,
}

/// For each instance, the independent ones that come after it in one fixed order, 64 to a word.
/// There are none at all if the model is unfit, or if no set has a member.
pub fn sleep_sets(model: &Model, effects: &RoutineEffects) -> Vec<Vec<u64>> {
    analyse(model, effects).filter(|sets| sets.iter().flatten().any(|&word| word != 0)).unwrap_or_default()
}

fn analyse(model: &Model, effects: &RoutineEffects) -> Option<Vec<Vec<u64>>> {
    // Each of these makes what becomes of a step depend on more than its own code.
    let judges_steps = |it: &Predicate| matches!(it.role, Role::Assumption | Role::Step | Role::Refinement);
    let has_priorities = model.rules.iter().any(|rule| rule.priority != model.rules[0].priority);
    if has_priorities || model.predicates.values().any(judges_steps) {
        return None;
    }
    let instances = instances(model)?;
    let footprints = footprints(model, effects, &instances)?;
    let conflicts = conflicts(model, &instances, &footprints)?;
    // An instance that sleeps is counted by its guard alone.
    let may_abandon = Vec::from_iter(
        footprints.iter().map(|it| it.changes().any(|(_, access)| access.path.base == Base::Assumption)),
    );
    // The steps of one process lie together in the order, so that its next step wakes no other's.
    let rank = |number: usize| (instances[number].process, number);
    let sleep_set = |(number, conflicts): (usize, &Instances)| {
        let mut set = vec![0; instances.len().div_ceil(64)];
        for (other, instance) in instances.iter().enumerate() {
            let sleeps = rank(other) > rank(number) && !may_abandon[instance.rule];
            set[other / 64] |= u64::from(sleeps) << (other % 64) & !conflicts[other / 64];
        }
        set
    };
    Some(conflicts.iter().enumerate().map(sleep_set).collect())
}

fn instances(model: &Model) -> Option<Vec<Instance>> {
    let mut all = Vec::new();
    for (rule, Rule { context, .. }) in model.rules.iter().enumerate() {
        let mut own = vec![Instance { rule, values: Vec::new(), process: 0 }];
        for binder in context {
            let (local, first, step, count) = match *binder {
                Binder::Parameter { local, first, step, count } => (local, first, step, count),
                Binder::Choose { local, ref multiset } => match model.types[multiset.ty] {
                    TypeKind::Multiset { capacity, .. } => (local, 0, 1, u32::try_from(capacity).ok()?),
                    _ => return None,
                },
                Binder::Alias(_) => continue,
            };
            if own.len().saturating_mul(count as usize) > MOST_INSTANCES {
                return None;
            }
            let extend = |outer: &Instance, position: u32| Instance {
                rule,
                values: [&outer.values[..], &[(local, first + step * i128::from(position))]].concat(),
                process: if outer.values.is_empty() { position } else { outer.process },
            };
            own = own.iter().flat_map(|outer| (0..count).map(|position| extend(outer, position))).collect();
        }
        all.append(&mut own);
        if all.len() > MOST_INSTANCES {
            return None;
        }
    }
    Some(all)
}

/// The footprint of each rule.
fn footprints(model: &Model, effects: &RoutineEffects, instances: &[Instance]) -> Option<Vec<Footprint>> {
    let rules = Vec::from_iter(model.rules.iter().map(|rule| effects.rule_code(model, rule)));
    let aliases = Aliases::of_routines(&rules, effects.routine_code());
    let summaries = Summaries::new(effects.routine_code(), |position| aliases[position].as_ref());
    let mut accesses = 0;
    let footprint = |(rule, code): (usize, &Vec<_>)| {
        let footprint = summaries.footprint(code, &Aliases::default());
        accesses += footprint.accesses.len() * instances.iter().filter(|it| it.rule == rule).count();
        (accesses <= MOST_ACCESSES).then_some(footprint)
    };
    rules.iter().enumerate().map(footprint).collect()
}

/// For each instance, those that it is not independent of.
fn conflicts(model: &Model, instances: &[Instance], footprints: &[Footprint]) -> Option<Vec<Instances>> {
    let mut variables: BTreeMap<VariableId, BTreeMap<Part, Users>> = BTreeMap::new();
    for (number, instance) in instances.iter().enumerate() {
        for access in footprints[instance.rule].accesses.keys() {
            let variable = match access.path.base {
                Base::Variable(variable) => variable,
                Base::State => return None,
                _ => continue,
            };
            let part = part(model, &access.path, instance);
            let users = variables.entry(variable).or_default().entry(part).or_default();
            users.all[number / 64] |= 1 << (number % 64);
            users.writers[number / 64] |= u64::from(access.effect != Effect::Read) << (number % 64);
        }
    }
    let mut conflicts = vec![Instances::default(); instances.len()];
    for parts in variables.values() {
        if parts.len() > MOST_PARTS {
            return None;
        }
        for (part, users) in parts {
            let mut near = Users::default();
            for (_, others) in parts.iter().filter(|(other, _)| overlap(part, other)) {
                include(&mut near.all, &others.all);
                include(&mut near.writers, &others.writers);
            }
            for (number, conflicts) in conflicts.iter_mut().enumerate().filter(|it| has(&users.all, it.0)) {
                include(conflicts, if has(&users.writers, number) { &near.all } else { &near.writers });
            }
        }
    }
    Some(conflicts)
}

fn has(set: &Instances, number: usize) -> bool {
    set[number / 64] >> (number % 64) & 1 == 1
}

fn include(set: &mut Instances, more: &Instances) {
    set.iter_mut().zip(more).for_each(|(word, more)| *word |= more);
}

fn overlap(one: &Part, other: &Part) -> bool {
    one.iter().zip(other).all(|(a, b)| a.is_none() || b.is_none() || a == b)
}

/// What a path names in one instance. A multiset is one whole, as any change sorts it anew.
fn part(model: &Model, path: &Path, instance: &Instance) -> Part {
    let (mut ty, mut part) = (path.base.ty(model), Part::new());
    for step in &path.steps {
        let position;
        (position, ty) = match (step, &model.types[ty]) {
            (&Step::Field(field), TypeKind::Record(fields)) => (Some(field as i128), fields[field].ty),
            (Step::Index(term), &TypeKind::Array { index, element }) => {
                (value(model, term, index, instance), element)
            }
            _ => break,
        };
        part.push(position);
    }
    part
}

/// A term's value in one instance, as a value of `ty`, if the state has no say in it.
fn value(model: &Model, term: &Term, ty: TypeId, instance: &Instance) -> Option<i128> {
    let types = &model.types;
    let is_integer = |ty: TypeId| matches!(types[ty], TypeKind::Integer | TypeKind::Range { .. });
    let (own, number) = match term {
        &Term::Constant(own, number) => (own, number),
        Term::Load(path) => {
            let is_named = |it: &&(LocalId, i128)| **path == Base::Counter(it.0).into();
            instance.values.iter().find(is_named).map(|&(local, number)| (model.locals[local].ty, number))?
        }
        Term::Arithmetic(operator, operands) => {
            let [left, right] = operands.each_ref().map(|it| value(model, it, Types::INTEGER, instance));
            (Types::INTEGER, operator.apply(left?, right?)?)
        }
        Term::Undefined | Term::Cleared | Term::Unknown => return None,
    };
    if is_integer(own) || is_integer(ty) {
        return (is_integer(own) && is_integer(ty)).then_some(number);
    }
    let (member, first) = types.members(own).into_iter().rfind(|&(_, first)| first <= number)?;
    types.members(ty).into_iter().find(|it| it.0 == member).map(|(_, start)| start + number - first)
}
