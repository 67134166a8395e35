//! Follows statements in the order in which they run.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::replace;

use super::facts::{Base, Facts, Key, Path};
use super::values::{Binding, Spot};
use super::{BUDGET, Holder};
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
    pub exits: Facts,
    /// All that may have become undefined, in order.
    pub undone: Vec<Path>,
    pub bindings: HashMap<LocalId, Binding>,
    /// The number of the next local variable.
    pub locals: usize,
    /// The routines that are running.
    pub calls: Vec<RoutineId>,
    pub result: Option<Spot>,
    /// The routines with a call that was not followed.
    pub unfollowed: BTreeSet<RoutineId>,
}

impl<'a> Flow<'a> {
    pub fn new(model: &'a Model, effects: &'a RoutineEffects) -> Flow<'a> {
        let (optional, work, starting, facts, exits, undone, bindings, locals, calls, result, unfollowed) =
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
            locals,
            calls,
            result,
            unfollowed,
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.work > BUDGET
    }

    /// Makes everything optional.
    pub fn give_up(&mut self) {
        let variables = self.model.variables.iter().map(|(id, it)| Spot::whole(Base::State(id), it.ty));
        for spot in variables.chain(self.model.types.0.iter().map(|(ty, _)| Spot::whole(Base::Local(0), ty)))
        {
            let leaves = self.leaves(&spot);
            self.optional.extend(leaves.iter().filter_map(|leaf| leaf.holder));
        }
    }

    pub fn start(&mut self, start: &Rule) {
        self.begin(&start.context, true);
        self.body(&start.body, true);
        for (id, variable) in self.model.variables.iter() {
            let spot = Spot::whole(Base::State(id), variable.ty);
            let value = self.load(&spot);
            self.show(&spot, &value);
        }
    }

    pub fn rule(&mut self, rule: &Rule) {
        self.begin(&rule.context, false);
        self.evaluate(&rule.guard);
        self.body(&rule.body, true);
    }

    pub fn predicate(&mut self, predicate: &Predicate) {
        self.begin(&predicate.context, false);
        self.evaluate(&predicate.condition);
    }

    pub fn begin(&mut self, context: &[Binder], starting: bool) {
        (self.starting, self.facts, self.exits) = (starting, Facts::default(), Facts::unreachable());
        self.undone.clear();
        for binder in context {
            match binder {
                &Binder::Parameter { local, .. } => {
                    _ = self.bindings.insert(local, Binding::Counter(local, None))
                }
                Binder::Choose { multiset, .. } => _ = self.locate(multiset),
                Binder::Alias(alias) => self.alias(alias),
            }
        }
    }

    fn alias(&mut self, alias: &Alias) {
        let binding = self.binding(&alias.value, self.model.locals[alias.local].ty);
        self.bindings.insert(alias.local, binding);
    }

    /// Follows code to all its exits. Running off the end of a function is none.
    pub fn body(&mut self, body: &Body, may_run_off: bool) {
        for &local in &body.variables {
            let spot = self.fresh(self.model.locals[local].ty);
            self.bindings.insert(local, Binding::Place(spot));
        }
        self.block(&body.statements);
        if !may_run_off {
            self.facts = Facts::unreachable();
        }
        self.facts.meet(&self.exits);
    }

    fn block(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.work += 1;
            if !self.is_exhausted() {
                self.statement(statement);
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        use StatementKind::*;
        match &statement.kind {
            Assign(place, value) => {
                let (value, spot) = (self.value(value), self.locate(place));
                self.store(&spot, &value);
            }
            MultisetAdd(value, place) => {
                let (value, spot) = (self.value(value), self.locate(place));
                self.store(&self.part(spot, 0, Key::Unknown), &value);
            }
            Clear(place) => self.fill(place, true),
            Undefine(place) => self.fill(place, false),
            MultisetRemove(operand, place)
            | MultisetRemoveWhere(SlotTest { multiset: place, test: operand, .. }) => {
                self.fill(place, true);
                self.evaluate([operand]);
            }
            If(arms, otherwise) => {
                self.evaluate(arms.iter().map(|(condition, _)| condition));
                self.one_of(arms.iter().map(|(_, body)| body).chain([otherwise]));
            }
            Switch(subject, arms, otherwise) => {
                self.evaluate(arms.iter().flat_map(|(labels, _)| labels).chain([subject]));
                self.one_of(arms.iter().map(|(_, body)| body).chain([otherwise]));
            }
            For(quantifier, body) => self.counted(quantifier, body),
            While(condition, body) => {
                self.repeatedly(|this| {
                    this.evaluate([condition]);
                    this.block(body);
                });
                self.evaluate([condition]);
            }
            Alias(aliases, body) => {
                aliases.iter().for_each(|alias| self.alias(alias));
                self.block(body);
            }
            Call(call) => _ = self.call(call),
            Return(value) => self.leave(value.as_ref()),
            Error(_) => self.facts = Facts::unreachable(),
            Assert(value, _) | Assume(value) | Cover(value, _) => self.evaluate([value]),
            Put(Output::Value(value)) | Label(Output::Value(value)) => self.evaluate([value]),
            Put(Output::Text(_)) | Label(Output::Text(_)) => {}
        }
    }

    /// Gives every leaf a value or none, and empties multisets.
    fn fill(&mut self, place: &Place, is_defined: bool) {
        let spot = self.locate(place);
        let value = Vec::from_iter(
            self.leaves(&spot).iter().map(|leaf| is_defined || leaf.multisets > spot.multisets),
        );
        self.store(&spot, &value);
    }

    fn leave(&mut self, value: Option<&Expr>) {
        if let (Some(value), Some(result)) = (value, self.result.clone()) {
            let value = self.value(value);
            self.store(&result, &value);
        }
        self.work += self.facts.len();
        self.exits.meet(&replace(&mut self.facts, Facts::unreachable()));
    }

    pub fn snapshot(&mut self) -> Facts {
        self.work += self.facts.len();
        self.facts.clone()
    }

    fn one_of<'s>(&mut self, blocks: impl Iterator<Item = &'s Vec<Statement>>) {
        let mut after = Facts::unreachable();
        for block in blocks {
            let before = self.snapshot();
            self.block(block);
            after.meet(&replace(&mut self.facts, before));
        }
        self.facts = after;
    }

    /// Leaves what holds after any number of rounds, and gives what holds after at least one.
    pub fn repeatedly(&mut self, mut round: impl FnMut(&mut Self)) -> Facts {
        loop {
            let (before, first_local) = (self.snapshot(), self.locals);
            round(self);
            self.facts.forget_locals(first_local);
            let after = replace(&mut self.facts, before);
            if !self.facts.meet(&after) || self.is_exhausted() {
                return after;
            }
        }
    }

    fn counted(&mut self, quantifier: &Quantifier, body: &[Statement]) {
        let (counter, first_undone) = (quantifier.local, self.undone.len());
        self.evaluate(quantifier.operands());
        let visited = self.visited(quantifier);
        self.bindings.insert(counter, Binding::Counter(counter, visited));
        let after = self.repeatedly(|this| {
            this.facts.forget_counter(counter);
            this.block(body);
        });
        if visited.is_some() {
            self.facts = after;
        }
        self.facts.generalise(counter, &self.undone[first_undone..]);
    }

    /// The stretch of values, of at least one, that a loop is sure to visit.
    fn visited(&self, quantifier: &Quantifier) -> Option<(i128, i128)> {
        let Some(Steps { from, to, by }) = &quantifier.steps else {
            return self.model.types.bounds(self.model.locals[quantifier.local].ty);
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
