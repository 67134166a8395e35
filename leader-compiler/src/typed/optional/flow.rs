//! Follows code in the order in which it runs, and into the routines that it calls.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::replace;

use super::calls::{Entry, Exit, WorstCase};
use super::facts::Facts;
use super::undone::{self, Undone};
use super::values::Binding;
use super::{BUDGET, Holder};
use crate::ir::access::{Base, Effect, Loop, LoopKind, Node, Step, Term, Update};
use crate::ir::*;

pub struct Flow<'a> {
    pub model: &'a Model,
    pub effects: &'a RoutineEffects,
    pub has_externs: bool,
    pub optional: HashSet<Holder>,
    pub work: usize,
    /// Whether this is a start state, before which nothing is defined.
    pub starting: bool,
    pub facts: Facts,
    /// What holds at each `return` so far.
    exits: Facts,
    /// All that may have become undefined, in order.
    pub undone: Vec<Undone>,
    /// The running routine's parameters and result, its counters, and its copies of fixed values.
    pub bindings: HashMap<Base, Binding>,
    /// The routines that are running.
    pub calls: Vec<RoutineId>,
    /// The routines with a call that was not followed.
    pub unfollowed: BTreeSet<RoutineId>,
    /// They hold only while `optional` does not grow.
    pub summaries: HashMap<Entry, Exit>,
    /// By routine, and by whether a start state calls it.
    pub worst_cases: HashMap<(RoutineId, bool), WorstCase>,
}

impl<'a> Flow<'a> {
    pub fn new(model: &'a Model, effects: &'a RoutineEffects) -> Flow<'a> {
        let (optional, work, starting, facts, exits, undone, bindings, calls, unfollowed, summaries) =
            Default::default();
        let has_externs = model.externs().next().is_some();
        Flow {
            model,
            effects,
            has_externs,
            optional,
            work,
            starting,
            facts,
            exits,
            undone,
            bindings,
            calls,
            unfollowed,
            summaries,
            worst_cases: HashMap::new(),
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.work > BUDGET
    }

    /// Makes everything optional.
    pub fn give_up(&mut self) {
        let variables = self.model.variables.iter().map(|(id, _)| Base::Variable(id));
        for base in variables.chain(self.model.types.0.iter().map(|(ty, _)| Base::Result(ty))) {
            let leaves = self.leaves(&self.whole(base));
            self.optional.extend(leaves.iter().filter_map(|leaf| leaf.holder));
        }
    }

    /// Follows a start state, a rule or a predicate.
    pub fn run(&mut self, code: &[Node], starting: bool) {
        (self.starting, self.facts) = (starting, Facts::default());
        self.undone.clear();
        self.body(code, HashMap::new(), true);
        for (id, _) in self.model.variables.iter().take_while(|_| starting) {
            let spot = self.whole(Base::Variable(id));
            let value = self.load(&spot);
            self.show(&spot, &value);
        }
    }

    /// A call that was not followed may show Rust code anything, so its routine is followed once
    /// with nothing defined. The latest goes first, since it calls only itself and earlier ones.
    pub fn follow_the_rest(&mut self) {
        while let Some(&id) = self.unfollowed.last().filter(|_| self.has_externs) {
            (self.starting, self.facts, self.calls) = (true, Facts::default(), vec![id]);
            self.body(&self.effects.routine_code()[id.index()], HashMap::new(), true);
            self.calls.clear();
            self.unfollowed.remove(&id);
        }
    }

    /// Follows code to all its exits. Running off the end of a function is none.
    pub fn body(&mut self, code: &[Node], bindings: HashMap<Base, Binding>, may_run_off: bool) {
        let outer = (replace(&mut self.exits, Facts::unreachable()), replace(&mut self.bindings, bindings));
        self.block(code);
        if !may_run_off {
            self.facts = Facts::unreachable();
        }
        self.facts.meet(&self.exits);
        (self.exits, self.bindings) = outer;
    }

    fn block(&mut self, nodes: &[Node]) {
        for node in nodes {
            self.work += 1;
            match node {
                _ if self.is_exhausted() => return,
                Node::Access(path, effect, _) => self.access(path, effect),
                Node::Declare(local) => {
                    let declared = self.memory(Base::Local(*local));
                    self.facts.split_off(|memory| memory == declared);
                }
                Node::Call(call) => self.call(call),
                Node::Branch(arms)
                    if arms.iter().all(|arm| self.only_reads(&arm.test) && self.only_reads(&arm.body)) => {}
                Node::Branch(arms) => {
                    let mut after = Facts::unreachable();
                    for arm in arms {
                        self.block(&arm.test);
                        let before = self.snapshot();
                        self.block(&arm.body);
                        after.meet(&replace(&mut self.facts, before));
                    }
                    self.facts = after;
                }
                Node::Loop(inner) => self.repeat(inner),
                Node::Return => {
                    self.work += self.facts.len();
                    self.exits.meet(&replace(&mut self.facts, Facts::unreachable()));
                }
                Node::Fail => self.facts = Facts::unreachable(),
                _ => {}
            }
        }
    }

    fn only_reads(&self, nodes: &[Node]) -> bool {
        nodes.iter().all(|node| matches!(node, Node::Access(_, Effect::Read, _) | Node::Distinct(..)))
    }

    fn access(&mut self, path: &access::Path, effect: &Effect) {
        let multiset =
            || access::Path { base: path.base, steps: path.steps[..path.steps.len() - 1].to_vec() };
        match (effect, path.steps.last()) {
            (Effect::Read, _) | (_, Some(Step::Occupancy)) => {}
            (Effect::Write(value), _) | (_, Some(Step::Vacancy(value))) => self.write(path, value),
            (Effect::Update(Update::Remove), _) => self.write(&multiset(), &Term::Cleared),
            (Effect::Update(_), _) => self.write(path, &Term::Unknown),
        }
    }

    fn write(&mut self, path: &access::Path, value: &Term) {
        if let Base::Copy(..) = path.base {
            self.bindings.remove(&path.base);
            if let Some(fixed) = self.fixed(value) {
                self.bindings.insert(path.base, fixed);
                return;
            }
        }
        let spot = self.locate(path);
        let value = self.value(value, &spot);
        self.store(&spot, &value);
    }

    fn snapshot(&mut self) -> Facts {
        self.work += self.facts.len();
        self.facts.clone()
    }

    fn repeat(&mut self, Loop { kind, name, body, .. }: &Loop) {
        let (visited, first_undone) = (name.and_then(|name| self.visited(kind, name)), self.undone.len());
        self.bindings.extend(name.map(|name| (Base::Counter(name), Binding::Counter(name, visited))));
        // What holds after any number of rounds is left in `facts`, and after at least one in `after`.
        let after = loop {
            name.iter().for_each(|&name| self.facts.forget_counter(name));
            let before = self.snapshot();
            self.block(body);
            let after = replace(&mut self.facts, before);
            if !self.facts.meet(&after) || self.is_exhausted() {
                break after;
            }
        };
        if visited.is_some() {
            self.facts = after;
        }
        if let Some(name) = *name {
            self.facts.generalise(name, || undone::leaves(&self.undone[first_undone..], &mut self.work));
        }
    }

    /// The stretch of values, of at least one, that a loop is sure to visit.
    fn visited(&self, kind: &LoopKind, name: LocalId) -> Option<(i128, i128)> {
        let LoopKind::Quantified { steps, is_statement: true } = kind else { return None };
        let Some([from, to, by]) = steps.as_deref() else {
            return self.model.types.bounds(self.model.locals[name].ty);
        };
        let constant =
            |it| if let Some(Binding::Constant(_, value)) = self.fixed(it) { Some(value) } else { None };
        let (low, high) = match constant(by)? {
            1 => (constant(from)?, constant(to)?),
            -1 => (constant(to)?, constant(from)?),
            _ => return None,
        };
        (low <= high).then_some((low, high))
    }
}
