//! Calls. A routine is followed once for each [`Entry`] that it is called with.

use std::collections::{BTreeSet, HashMap};
use std::mem::{replace, take};
use std::rc::Rc;

use super::facts::{Facts, Memory};
use super::flow::Flow;
use super::undone::Undone;
use super::values::{Binding, Leaves, Spot};
use crate::ir::access::{Base, Invocation, Term};
use crate::ir::*;

/// How many calls within each other are followed.
const DEPTH: usize = 32;

/// In a rule, a routine that writes more variables than this is told nothing of the state or of its
/// caller's counters, and tells nothing back. Few of its calls would share an [`Entry`] otherwise.
const MOST_WRITES: usize = 16;

/// All that a routine's run depends on.
#[derive(PartialEq, Eq, Hash)]
pub struct Entry {
    routine: RoutineId,
    depth: usize,
    starting: bool,
    arguments: Vec<(Base, Binding)>,
    /// Those about the memory that it can reach.
    facts: Facts,
}

#[derive(Clone)]
pub struct Exit {
    facts: Facts,
    undone: Rc<Vec<Undone>>,
    result: Leaves,
}

/// What a call that is not followed may do to the state.
pub struct WorstCase {
    emptied: BTreeSet<Memory>,
    undone: Rc<Vec<Undone>>,
}

impl Flow<'_> {
    pub fn call(&mut self, call: &Invocation) {
        let (types, routine) = (&self.model.types, &self.model.routines[call.routine]);
        // An enum's function may return a union's value, which may be undefined.
        let keeps_undefined = |ty| types.tolerates_undefined(ty) || matches!(types[ty], TypeKind::Enum(_));
        let may_be_undefined =
            routine.result.is_some_and(|ty| !types.is_simple(ty) || keeps_undefined(ty) && !routine.external);
        let (result, mut value) = (call.result.as_ref().map(|result| self.locate(result)), Vec::new());
        if self.has_externs || may_be_undefined || !self.effects.of_routine(call.routine).writes.is_empty() {
            let parameters =
                routine.parameters.iter().enumerate().map(|(at, it)| Base::Parameter(at, it.local));
            let arguments = call.arguments.iter().map(|argument| {
                self.fixed(&Term::load(argument.clone()))
                    .unwrap_or_else(|| Binding::Place(self.locate(argument)))
            });
            let arguments = Vec::from_iter(parameters.zip(arguments));
            let leaves = result.as_ref().map_or(Vec::new(), |result| self.leaves(result));
            value = if routine.external {
                self.call_rust(&arguments, &leaves)
            } else if self.calls.contains(&call.routine) || self.calls.len() == DEPTH {
                self.assume_the_worst(call.routine, &arguments);
                vec![false; leaves.len()]
            } else {
                self.enter(call.routine, arguments)
            };
        }
        if let Some(result) = result {
            self.store(&result, if may_be_undefined { &value } else { &[true] });
        }
    }

    fn enter(&mut self, id: RoutineId, mut arguments: Vec<(Base, Binding)>) -> Leaves {
        let effects = self.effects.of_routine(id);
        let is_large = !self.starting
            && (effects.writes.len() > MOST_WRITES || effects.writes.contains(&Storage::State));
        let is_kept = |memory| !is_large || !matches!(memory, Memory::State(_));
        let copies = Vec::from_iter((0..arguments.len()).map(|position| match arguments[position].1 {
            Binding::Counter(..) if is_large => Some(vec![true]),
            _ => self.copy(effects, &arguments, position),
        }));
        self.calls.push(id);
        let depth = self.calls.len();
        for ((parameter, binding), copy) in arguments.iter_mut().zip(copies) {
            if let Some(value) = copy {
                let own = self.whole(*parameter);
                self.store(&own, &value);
                *binding = Binding::Place(own);
            }
        }
        let mut facts = self.facts.split_off(|memory| {
            let is_used = |id| [&effects.reads, &effects.writes].iter().any(|it| includes(it, id));
            matches!(memory, Memory::State(id) if is_used(id))
                || places(&arguments).any(|(_, spot)| spot.path.outline.memory == memory)
        });
        facts.forget_defined(|memory| !is_kept(memory));
        let entry = Entry { routine: id, depth, starting: self.starting, arguments, facts };
        let exit = self.summaries.get(&entry).cloned().unwrap_or_else(|| {
            let outer = (replace(&mut self.facts, entry.facts.clone()), take(&mut self.undone));
            let result = self.model.routines[id].result.map(|ty| self.whole(Base::Result(ty)));
            self.body(
                &self.effects.routine_code()[id.index()],
                HashMap::from_iter(entry.arguments.clone()),
                result.is_none(),
            );
            let result = result.map_or(Vec::new(), |result| self.load(&result));
            let is_outer = |memory| !matches!(memory, Memory::Local(own, _) if own == depth);
            let undone = Rc::new(take(&mut self.undone));
            self.facts.forget_defined(|memory| !is_kept(memory));
            let exit = Exit { facts: self.facts.split_off(is_outer), undone, result };
            (self.facts, self.undone) = outer;
            self.summaries.insert(entry, exit.clone());
            exit
        });
        self.calls.pop();
        self.work += self.facts.len() + exit.facts.len();
        self.facts.append(exit.facts);
        self.undone.push(Undone::Call(exit.undone));
        exit.result
    }

    /// The leaves of a read-only argument, if they are all that the routine can learn of it. Calls
    /// with different places then share one entry.
    fn copy(&mut self, effects: &Effects, arguments: &[(Base, Binding)], position: usize) -> Option<Leaves> {
        let (Base::Parameter(_, parameter), Binding::Place(spot)) = &arguments[position] else { return None };
        let written = effects.written_before.get(parameter)?;
        let memory = spot.path.outline.memory;
        let is_written = |(base, other): (Base, &Spot)| {
            other.path.outline.memory == memory
                && matches!(base, Base::Parameter(_, it) if written.contains(&Storage::Local(it)))
        };
        let may_change =
            matches!(memory, Memory::State(id) if includes(written, id)) || places(arguments).any(is_written);
        let (leaves, value) = (self.leaves(spot), self.load(spot));
        let is_copied = |(leaf, &is_defined): (&Spot, &bool)| {
            let stays_defined = leaf.multisets == 0 && self.is_always_defined(leaf);
            leaf.multisets == spot.multisets
                && leaf.path.keys == spot.path.keys
                && (!may_change || !is_defined && self.is_seen(leaf) || stays_defined)
        };
        leaves.iter().zip(&value).all(is_copied).then_some(value)
    }

    /// Rust code sees the arguments, and may leave undefined whatever is optional in the result.
    fn call_rust(&mut self, arguments: &[(Base, Binding)], result: &[Spot]) -> Leaves {
        for (parameter, spot) in places(arguments) {
            let value = self.load(spot);
            self.show(&self.whole(parameter), &value);
        }
        result.iter().map(|leaf| leaf.holder.is_none_or(|holder| !self.optional.contains(&holder))).collect()
    }

    fn assume_the_worst(&mut self, id: RoutineId, arguments: &[(Base, Binding)]) {
        self.unfollowed.insert(id);
        let writes = &self.effects.of_routine(id).writes;
        // With no summary, each such call would cost as much as the state has leaves.
        let key = (id, self.starting);
        if !self.worst_cases.contains_key(&key) {
            let outer = (take(&mut self.facts), take(&mut self.undone));
            for (variable, _) in self.model.variables.iter().filter(|&(id, _)| includes(writes, id)) {
                self.undefine(&self.whole(Base::Variable(variable)));
            }
            let (facts, undone) = (replace(&mut self.facts, outer.0), replace(&mut self.undone, outer.1));
            self.worst_cases.insert(key, WorstCase { emptied: facts.emptied, undone: Rc::new(undone) });
        }
        let WorstCase { emptied, undone } = &self.worst_cases[&key];
        self.work += 1 + self.facts.len() + emptied.len();
        self.facts.forget_defined(|memory| matches!(memory, Memory::State(id) if includes(writes, id)));
        self.facts.emptied.extend(emptied);
        self.undone.push(Undone::Call(undone.clone()));
        for (base, spot) in places(arguments) {
            if matches!(base, Base::Parameter(_, it) if writes.contains(&Storage::Local(it))) {
                self.undefine(spot);
            }
        }
    }

    fn undefine(&mut self, spot: &Spot) {
        let nothing = vec![false; self.leaves(spot).len()];
        self.store(spot, &nothing);
    }
}

fn includes(set: &BTreeSet<Storage>, variable: VariableId) -> bool {
    set.contains(&Storage::State) || set.contains(&Storage::Variable(variable))
}

fn places(arguments: &[(Base, Binding)]) -> impl Iterator<Item = (Base, &Spot)> {
    arguments.iter().filter_map(
        |(parameter, it)| if let Binding::Place(spot) = it { Some((*parameter, spot)) } else { None },
    )
}
