//! What code reads and writes, and how long it can run.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::*;

/// The most iterations of a loop that counts as short.
pub const SHORT_LOOP: u128 = 64;

/// A whole variable, as seen through any aliases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Storage {
    /// A state variable.
    Variable(VariableId),
    /// A parameter or a local variable.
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
    /// Whether it may meet an `assert` or an `error`.
    pub asserts: bool,
    /// Whether it may meet a `cover` statement.
    pub covers: bool,
    /// The iterations and calls in one run, if no loop goes past [`SHORT_LOOP`]; saturating.
    pub work: u64,
}

/// The effects of a model's routines, from which those of any other code follow.
#[derive(Clone, Debug, Default)]
pub struct RoutineEffects(Vec<Effects>);

impl RoutineEffects {
    /// Analyses every routine.
    pub fn new(model: &Model) -> RoutineEffects {
        let mut all = RoutineEffects(Vec::new());
        for (id, routine) in model.routines.iter() {
            all.0.push(Effects::default());
            loop {
                let mut walk = Walk::new(model, &all, Some(id));
                for parameter in routine.parameters.iter().filter(|parameter| !parameter.writable) {
                    walk.effects.written_before.insert(parameter.local, BTreeSet::new());
                }
                walk.block(&routine.body.statements);
                let settled = !walk.effects.recursive || walk.effects == all.0[id.index()];
                all.0[id.index()] = walk.effects;
                if settled {
                    break;
                }
            }
        }
        all
    }

    /// The effects of a routine.
    pub fn of_routine(&self, routine: RoutineId) -> &Effects {
        &self.0[routine.index()]
    }

    /// The effects of a rule or a start state, guard included.
    pub fn of_rule(&self, model: &Model, rule: &Rule) -> Effects {
        self.of_code(model, &rule.context, rule.guard.as_ref(), &rule.body.statements)
    }

    /// The effects of a predicate.
    pub fn of_predicate(&self, model: &Model, predicate: &Predicate) -> Effects {
        self.of_code(model, &predicate.context, predicate.condition.as_ref(), &[])
    }

    /// The effects of an expression that is under no alias.
    pub fn of_expr(&self, model: &Model, expression: &Expr) -> Effects {
        self.of_code(model, &[], Some(expression), &[])
    }

    /// The effects of a statement that is under no alias.
    pub fn of_statement(&self, model: &Model, statement: &Statement) -> Effects {
        self.of_code(model, &[], None, std::slice::from_ref(statement))
    }

    fn of_code(
        &self,
        model: &Model,
        context: &[Binder],
        guard: Option<&Expr>,
        body: &[Statement],
    ) -> Effects {
        let mut walk = Walk::new(model, self, None);
        for binder in context {
            match binder {
                Binder::Parameter { .. } => {}
                Binder::Choose { multiset, .. } => walk.read(multiset),
                Binder::Alias(alias) => walk.alias(alias),
            }
        }
        walk.expressions(guard);
        walk.block(body);
        walk.effects
    }
}

/// Follows code in the order in which it runs.
struct Walk<'a> {
    model: &'a Model,
    routines: &'a RoutineEffects,
    current: Option<RoutineId>,
    aliases: HashMap<LocalId, Option<Storage>>,
    /// The read-only parameters that the innermost loop has read.
    read_in_loop: BTreeSet<LocalId>,
    effects: Effects,
}

impl<'a> Walk<'a> {
    fn new(model: &'a Model, routines: &'a RoutineEffects, current: Option<RoutineId>) -> Self {
        let (aliases, read_in_loop, effects) = Default::default();
        Walk { model, routines, current, aliases, read_in_loop, effects }
    }

    fn block(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        use StatementKind::*;
        self.effects.assumes |= matches!(statement.kind, Assume(_));
        self.effects.asserts |= matches!(statement.kind, Assert(..) | Error(_));
        self.effects.covers |= matches!(statement.kind, Cover(..));
        match &statement.kind {
            Assign(place, value) | MultisetAdd(value, place) | MultisetRemove(value, place) => {
                self.expression(value);
                self.write(place);
            }
            Clear(place) | Undefine(place) => self.write(place),
            If(arms, otherwise) => {
                for (condition, body) in arms {
                    self.expression(condition);
                    self.block(body);
                }
                self.block(otherwise);
            }
            Switch(subject, arms, otherwise) => {
                self.expression(subject);
                for (labels, body) in arms {
                    self.expressions(labels);
                    self.block(body);
                }
                self.block(otherwise);
            }
            For(quantifier, body) => self.quantified(quantifier, |walk| walk.block(body)),
            While(condition, body) => self.repeated(u128::MAX, |walk| {
                walk.expression(condition);
                walk.block(body);
            }),
            Alias(aliases, body) => {
                aliases.iter().for_each(|alias| self.alias(alias));
                self.block(body);
            }
            Call(call) => self.call(call),
            Return(value) => self.expressions(value),
            Assert(value, _) | Assume(value) | Cover(value, _) => self.expression(value),
            Put(Output::Value(value)) | Label(Output::Value(value)) => self.expression(value),
            Error(_) | Put(Output::Text(_)) | Label(Output::Text(_)) => {}
            MultisetRemoveWhere(test) => self.slots(test, |walk| walk.write(&test.multiset)),
        }
    }

    fn expressions<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr>) {
        expressions.into_iter().for_each(|expression| self.expression(expression));
    }

    fn expression(&mut self, expression: &Expr) {
        use ExprKind::*;
        match &expression.kind {
            Constant(_) | Undefined => {}
            Read(place) | IsUndefined(place) => self.read(place),
            Not(operand) | IsMember(operand, _) | Defined(operand) | Cast(operand) => {
                self.expression(operand)
            }
            And(operands) | Or(operands) => self.expressions(operands),
            Arithmetic(_, left, right) | Compare(_, left, right) => {
                self.expression(left);
                self.expression(right);
            }
            Conditional(condition, first, second) => self.expressions([&**condition, first, second]),
            Forall(quantifier, body) | Exists(quantifier, body) => {
                self.quantified(quantifier, |walk| walk.expression(body));
            }
            Call(call) => self.call(call),
            MultisetCount(test) => self.slots(test, |_| {}),
            Checked(checked) => self.expressions([&checked.condition, &checked.value]),
            Block(block) => {
                self.aliases.extend(block.body.variables.iter().map(|&variable| (variable, None)));
                self.block(&block.body.statements);
                self.expression(&block.value);
            }
        }
    }

    fn quantified(&mut self, quantifier: &Quantifier, body: impl FnOnce(&mut Self)) {
        let iterations = match &quantifier.steps {
            None => self.model.types.size(self.model.locals[quantifier.local].ty),
            Some(Steps { from, to, by }) => {
                self.expressions([from, to, by]);
                u128::MAX
            }
        };
        self.repeated(iterations, body);
    }

    fn slots(&mut self, test: &SlotTest, then: impl FnOnce(&mut Self)) {
        self.repeated(self.model.types.size(self.model.locals[test.slot].ty), |walk| {
            walk.read(&test.multiset);
            walk.expression(&test.test);
            then(walk);
        });
    }

    /// In a loop, every read may come after every write.
    fn repeated(&mut self, iterations: u128, body: impl FnOnce(&mut Self)) {
        let outer_work = std::mem::replace(&mut self.effects.work, 1);
        let outer_reads = std::mem::take(&mut self.read_in_loop);
        body(self);
        for parameter in std::mem::replace(&mut self.read_in_loop, outer_reads) {
            self.note_read(Storage::Local(parameter));
        }
        let work = self.effects.work.saturating_mul(iterations.min(SHORT_LOOP) as u64);
        self.effects.work = outer_work.saturating_add(work);
    }

    fn call(&mut self, call: &Call) {
        let callee = self.routines.of_routine(call.routine);
        let parameters = &self.model.routines[call.routine].parameters;
        let arguments: BTreeMap<LocalId, Storage> = (parameters.iter().zip(&call.arguments))
            .filter_map(|(parameter, argument)| Some((parameter.local, self.reference(argument)?)))
            .collect();
        let outside = |storage: &Storage| match storage {
            Storage::Variable(_) => Some(*storage),
            Storage::Local(local) => arguments.get(local).copied(),
        };
        for (parameter, &argument) in &arguments {
            self.effects
                .writes
                .extend(callee.written_before.get(parameter).into_iter().flatten().filter_map(outside));
            self.note_read(argument);
        }
        self.effects.reads.extend(callee.reads.iter().filter_map(outside));
        self.effects.writes.extend(callee.writes.iter().filter_map(outside));
        self.effects.assumes |= callee.assumes;
        self.effects.asserts |= callee.asserts;
        self.effects.covers |= callee.covers;
        self.effects.recursive |= self.current == Some(call.routine);
        let work = if self.current == Some(call.routine) { u64::MAX } else { callee.work.saturating_add(1) };
        self.effects.work = self.effects.work.saturating_add(work);
    }

    fn alias(&mut self, alias: &Alias) {
        let storage = self.reference(&alias.value);
        self.aliases.insert(alias.local, storage);
    }

    /// Evaluates an expression, but only locates it if it is a place.
    fn reference(&mut self, expression: &Expr) -> Option<Storage> {
        if let ExprKind::Read(place) = &expression.kind {
            return self.locate(place);
        }
        self.expression(expression);
        None
    }

    fn locate(&mut self, place: &Place) -> Option<Storage> {
        let storage = match &place.root {
            Root::Variable(variable) => Some(Storage::Variable(*variable)),
            Root::Local(local) => self.aliases.get(local).copied().unwrap_or(Some(Storage::Local(*local))),
            Root::Value(value) => self.reference(value),
        };
        for selector in &place.path {
            match selector {
                Selector::Field(_) => {}
                Selector::Index(index) => self.expression(index),
                // Whether the slot is occupied is read even where the element is not.
                Selector::Slot(slot) => {
                    self.expression(slot);
                    storage.into_iter().for_each(|storage| self.note_read(storage));
                }
            }
        }
        storage
    }

    fn read(&mut self, place: &Place) {
        if let Some(storage) = self.locate(place) {
            self.note_read(storage);
        }
    }

    fn write(&mut self, place: &Place) {
        let storage = self.locate(place);
        self.effects.writes.extend(storage);
    }

    fn note_read(&mut self, storage: Storage) {
        self.effects.reads.insert(storage);
        if let Storage::Local(local) = storage
            && let Some(before) = self.effects.written_before.get_mut(&local)
        {
            before.extend(&self.effects.writes);
            self.read_in_loop.insert(local);
        }
    }
}
