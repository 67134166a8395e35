//! The whole variables that code reads and writes, and how long it can run.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use indexmap::IndexSet;

use super::access::{Base, Effect, Invocation, Live, Liveness, Loop, LoopKind, Node, Resolver};
use super::*;

/// The most iterations of a loop that counts as short.
pub const SHORT_LOOP: u128 = 64;

/// The most state variables that the summary of a routine lists. Past that it says "any", so that a
/// long chain of calls does not copy an ever longer list.
pub(crate) const MOST_VARIABLES: usize = 512;

/// A whole variable, as seen through any aliases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Storage {
    /// Any state variable. Only the effects of a routine have it, in place of a long list.
    State,
    /// A state variable.
    Variable(VariableId),
    /// A parameter, or a local variable that is declared outside the code.
    Local(LocalId),
}

/// What a routine, a rule or a predicate may do, with all that it calls.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// What it may read.
    pub reads: BTreeSet<Storage>,
    /// What it may write.
    pub writes: BTreeSet<Storage>,
    /// For each read-only parameter, what may be written before some read of it. An argument that
    /// is none of these can be copied, and need not be passed by reference.
    pub written_before: BTreeMap<LocalId, BTreeSet<Storage>>,
    /// Whether it calls itself.
    pub recursive: bool,
    /// Whether it may meet an `assume` statement.
    pub assumes: bool,
    /// Whether it may meet a `cover` statement.
    pub covers: bool,
    /// Whether it may meet an `assert` or an `error`.
    pub asserts: bool,
    /// The iterations and calls in one run, if no loop goes past [`SHORT_LOOP`]; saturating.
    pub work: u64,
}

/// The resolved code and the effects of a model's routines, from which those of any other code follow.
#[derive(Clone, Debug, Default)]
pub struct RoutineEffects {
    code: Vec<Vec<Node>>,
    effects: Vec<Effects>,
    pure: Vec<bool>,
}

impl RoutineEffects {
    /// Analyses every routine.
    pub fn new(model: &Model) -> RoutineEffects {
        let mut all = RoutineEffects::default();
        for (id, routine) in model.routines.iter() {
            let code = Resolver::new(model, &all.pure).routine(routine);
            all.effects.push(Effects::default());
            loop {
                let effects = Walk::over(model, &all, Some(id), &code);
                let settled = !effects.recursive || effects == all.effects[id.index()];
                all.effects[id.index()] = effects;
                if settled {
                    break;
                }
            }
            let effects = all.of_routine(id);
            all.pure.push(effects.writes.is_empty() && !effects.assumes && !effects.covers);
            all.code.push(code);
        }
        all
    }

    /// The effects of a routine.
    pub fn of_routine(&self, routine: RoutineId) -> &Effects {
        &self.effects[routine.index()]
    }

    /// Whether a routine does nothing but give a result, or fail.
    pub fn is_pure(&self, routine: RoutineId) -> bool {
        self.pure[routine.index()]
    }

    /// The effects of a rule or a start state, guard included.
    pub fn of_rule(&self, model: &Model, rule: &Rule) -> Effects {
        Walk::over(model, self, None, &self.rule_code(model, rule))
    }

    /// The effects of a predicate.
    pub fn of_predicate(&self, model: &Model, predicate: &Predicate) -> Effects {
        Walk::over(model, self, None, &self.predicate_code(model, predicate))
    }

    /// The effects of an expression that is under no alias.
    pub fn of_expr(&self, model: &Model, expression: &Expr) -> Effects {
        self.of_code(model, &[], Some(expression), &[])
    }

    /// The effects of a statement that is under no alias.
    pub fn of_statement(&self, model: &Model, statement: &Statement) -> Effects {
        self.of_code(model, &[], None, std::slice::from_ref(statement))
    }

    /// The effects of a context, then a test, and then some statements.
    pub fn of_code(
        &self,
        model: &Model,
        context: &[Binder],
        test: Option<&Expr>,
        body: &[Statement],
    ) -> Effects {
        Walk::over(model, self, None, &Resolver::new(model, &self.pure).code(context, test, &[], body))
    }

    /// The locals whose earlier values a statement may read, and those that it is sure to overwrite.
    pub(crate) fn exposed_and_killed(&self, model: &Model, statement: &Statement) -> [BTreeSet<LocalId>; 2] {
        let code = Resolver::new(model, &self.pure).code(&[], None, &[], std::slice::from_ref(statement));
        let local = |storage| if let Storage::Local(local) = storage { Some(local) } else { None };
        let locals =
            |live: Live| BTreeSet::from_iter(live.into_iter().filter_map(|(base, _)| local(storage(base)?)));
        let written =
            BTreeSet::from_iter(Walk::over(model, self, None, &code).writes.into_iter().filter_map(local));
        let mut liveness = Liveness::new(model);
        let cells = written.iter().flat_map(|&local| liveness.cells(&Base::Local(local).into()).0).collect();
        [locals(liveness.before(&code, Live::new())), &written - &locals(liveness.before(&code, cells))]
    }

    pub(crate) fn routine_code(&self) -> &[Vec<Node>] {
        &self.code
    }

    pub(crate) fn rule_code(&self, model: &Model, Rule { context, guard, body, .. }: &Rule) -> Vec<Node> {
        Resolver::new(model, &self.pure).code(context, guard.as_ref(), &body.variables, &body.statements)
    }

    pub(crate) fn predicate_code(&self, model: &Model, predicate: &Predicate) -> Vec<Node> {
        Resolver::new(model, &self.pure).code(&predicate.context, predicate.condition.as_ref(), &[], &[])
    }
}

fn widened(mut set: BTreeSet<Storage>) -> BTreeSet<Storage> {
    let is_variable = |storage: &Storage| matches!(storage, Storage::Variable(_));
    if set.contains(&Storage::State) || set.iter().filter(|it| is_variable(it)).count() > MOST_VARIABLES {
        set.retain(|storage| !is_variable(storage));
        set.insert(Storage::State);
    }
    set
}

fn storage(base: Base) -> Option<Storage> {
    match base {
        Base::Variable(variable) => Some(Storage::Variable(variable)),
        Base::Parameter(_, local) | Base::Local(local) => Some(Storage::Local(local)),
        _ => None,
    }
}

/// Follows code in the order of its text.
struct Walk<'a> {
    model: &'a Model,
    routines: &'a RoutineEffects,
    current: Option<RoutineId>,
    declared: HashSet<Storage>,
    writes: IndexSet<Storage>,
    /// For each parameter that has been read: how many writes came before its last read, and how
    /// many loops had begun.
    last_reads: BTreeMap<LocalId, (usize, usize)>,
    loops: usize,
    effects: Effects,
}

impl<'a> Walk<'a> {
    fn over(
        model: &'a Model,
        routines: &'a RoutineEffects,
        current: Option<RoutineId>,
        code: &[Node],
    ) -> Effects {
        let (declared, writes, last_reads, loops, effects) = Default::default();
        let mut walk = Walk { model, routines, current, declared, writes, last_reads, loops, effects };
        walk.block(code);
        let parameters = current.iter().flat_map(|&id| &model.routines[id].parameters);
        for Parameter { local, .. } in parameters.filter(|parameter| !parameter.writable) {
            let earlier = walk.last_reads.get(local).map_or(0, |read| read.0);
            walk.effects
                .written_before
                .insert(*local, widened(walk.writes.iter().take(earlier).copied().collect()));
        }
        let [reads, writes] = [walk.effects.reads, walk.writes.into_iter().collect()].map(|mut set| {
            if current.is_some() {
                return widened(set);
            }
            if set.remove(&Storage::State) {
                set.extend(model.variables.iter().map(|(id, _)| Storage::Variable(id)));
            }
            set
        });
        Effects { reads, writes, ..walk.effects }
    }

    fn block(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Access(path, effect, _) => {
                    self.effects.assumes |= path.base == Base::Assumption;
                    self.effects.covers |= path.base == Base::Coverage;
                    if !matches!(effect, Effect::Write(_)) {
                        self.read(path.base);
                    }
                    self.writes.extend(self.storage(path.base).filter(|_| *effect != Effect::Read));
                }
                Node::Call(call) => self.call(call),
                Node::Branch(arms) => {
                    arms.iter().flat_map(|arm| [&arm.test, &arm.body]).for_each(|it| self.block(it))
                }
                Node::Loop(inner) => self.repeat(inner),
                Node::Declare(local) => _ = self.declared.insert(Storage::Local(*local)),
                Node::MayFail | Node::Fail => self.effects.asserts = true,
                _ => {}
            }
        }
    }

    /// In a loop, every read may come after every write.
    fn repeat(&mut self, Loop { kind, name, body, .. }: &Loop) {
        let (outer_work, earlier_loops) = (std::mem::replace(&mut self.effects.work, 1), self.loops);
        self.loops += 1;
        self.block(body);
        if let LoopKind::Items { multiset, removes } = kind {
            // Each round sees what the earlier ones wrote to the multiset.
            self.read(multiset.base);
            if *removes {
                self.writes.extend(self.storage(multiset.base));
            }
        }
        let inside = self.last_reads.values_mut().filter(|(_, loops)| *loops > earlier_loops);
        inside.for_each(|(writes, _)| *writes = self.writes.len());
        let iterations = match (kind, name) {
            (LoopKind::Quantified { steps: Some(_), .. }, _) | (_, None) => SHORT_LOOP,
            (_, Some(name)) => self.model.types.size(self.model.locals[*name].ty).min(SHORT_LOOP),
        };
        self.effects.work = outer_work.saturating_add(self.effects.work.saturating_mul(iterations as u64));
    }

    fn call(&mut self, call: &Invocation) {
        let callee = self.routines.of_routine(call.routine);
        let parameters = self.model.routines[call.routine].parameters.iter().map(|it| it.local);
        let arguments: BTreeMap<LocalId, Option<Storage>> =
            parameters.clone().zip(call.arguments.iter().map(|it| self.storage(it.base))).collect();
        let outside = |storage: &Storage| match storage {
            Storage::State | Storage::Variable(_) => Some(*storage),
            Storage::Local(local) => arguments[local],
        };
        for (parameter, argument) in parameters.zip(&call.arguments) {
            self.writes
                .extend(callee.written_before.get(&parameter).into_iter().flatten().filter_map(outside));
            self.read(argument.base);
        }
        self.effects.reads.extend(callee.reads.iter().filter_map(outside));
        self.writes.extend(callee.writes.iter().filter_map(outside));
        self.effects.assumes |= callee.assumes;
        self.effects.covers |= callee.covers;
        self.effects.asserts |= callee.asserts;
        self.effects.recursive |= self.current == Some(call.routine);
        let work = if self.current == Some(call.routine) { u64::MAX } else { callee.work.saturating_add(1) };
        self.effects.work = self.effects.work.saturating_add(work);
    }

    fn read(&mut self, base: Base) {
        self.effects.reads.extend(self.storage(base));
        if let Base::Parameter(_, local) = base {
            self.last_reads.insert(local, (self.writes.len(), self.loops));
        }
    }

    fn storage(&self, base: Base) -> Option<Storage> {
        storage(base).filter(|storage| !self.declared.contains(storage))
    }
}
