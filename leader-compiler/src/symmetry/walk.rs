//! Runs a rule on symbols, to learn its [`History`].

use std::collections::HashMap;

use super::event::{Effect, Event, History, Loop, Path, Symbol, Term};
use super::{Order, Scalarsets};
use crate::ir::{self, Binder, Body, Expr, LocalId, Model, RoutineEffects, RoutineId};
use crate::span::Span;

/// The statements, expressions and pairs of events that the analysis of one model may look at.
const BUDGET: usize = 20_000_000;
/// The most events in one rule.
const MOST_EVENTS: usize = 500_000;
/// How deep statements, expressions and calls may nest together.
const DEEPEST: usize = 1_200;
/// The most places whose values are remembered.
const MOST_KNOWN: usize = 64;

/// What a name stands for.
#[derive(Clone)]
pub enum Binding {
    Place(Path),
    Value(Term),
}

/// A routine or a rule that is running.
#[derive(Default)]
pub struct Frame {
    pub routine: Option<RoutineId>,
    pub symbol: Symbol,
    /// The position of the first event after which it may have returned.
    pub returned: Option<usize>,
}

pub struct Walk<'a> {
    pub model: &'a Model,
    pub effects: &'a RoutineEffects,
    pub order: &'a mut Order,
    pub history: History,
    pub bindings: HashMap<LocalId, Binding>,
    /// The values that places are known to have, each with the position from which it is known.
    pub known: Vec<(Path, Term, usize)>,
    /// The results of arithmetic.
    pub sums: HashMap<(u8, Term, Term), Term>,
    pub distinct: Vec<(Term, Term)>,
    /// The multiset that each slot belongs to, and the scalarsets in its items.
    pub slots: HashMap<Term, (Path, Scalarsets)>,
    /// The slots that have been compared, whose positions thus show.
    pub compared: Vec<Term>,
    /// The scalarsets in the multisets whose order of slots matters here, and why it does.
    pub slot_order: Vec<(Scalarsets, Span, &'static str)>,
    /// The loops that are running, by their positions in the history.
    pub open: Vec<usize>,
    pub frame: Frame,
    pub statement: Span,
    /// The events that are certain so far.
    certain: Vec<usize>,
    symbols: Symbol,
    depth: usize,
    budget: usize,
}

impl<'a> Walk<'a> {
    pub fn new(model: &'a Model, effects: &'a RoutineEffects, order: &'a mut Order) -> Walk<'a> {
        let (history, bindings, known, sums, distinct, slots, slot_order, open, frame, statement, certain) =
            Default::default();
        Walk {
            model,
            effects,
            order,
            history,
            bindings,
            known,
            sums,
            distinct,
            slots,
            compared: Vec::new(),
            slot_order,
            open,
            frame,
            statement,
            certain,
            symbols: 0,
            depth: 0,
            budget: BUDGET,
        }
    }

    /// Analyses a rule or a predicate.
    pub fn instance(
        &mut self,
        context: &[Binder],
        condition: Option<&Expr>,
        body: Option<&Body>,
        span: Span,
    ) {
        (self.history, self.statement) = (History::default(), span);
        self.frame = Frame { symbol: self.symbol(), ..Frame::default() };
        let mut chosen = Vec::new();
        self.perhaps(|walk| {
            context.iter().for_each(|binder| chosen.extend(walk.bind(binder)));
            if let Some(condition) = condition {
                walk.value(condition);
                walk.assume(condition, true);
            }
            body.into_iter().for_each(|body| walk.body(body));
        });
        self.judge_slots(&chosen);
        self.judge_loops();
    }

    /// Binds a name around a rule, and gives its value if it is a slot.
    fn bind(&mut self, binder: &Binder) -> Option<Term> {
        match binder {
            Binder::Alias(alias) => self.alias(alias),
            Binder::Choose { local, multiset } => return Some(self.bind_slot(*local, multiset).1),
            &Binder::Parameter { local, count, .. } => {
                let ir::Local { ty, span, .. } = self.model.locals[local];
                if u128::from(count) != self.model.types.size(ty) {
                    self.order.obstruct(self.order.involved(ty), span, "a parameter takes only some members");
                }
                let value = self.unknown();
                self.bindings.insert(local, Binding::Value(value));
            }
        }
        None
    }

    pub fn symbol(&mut self) -> Symbol {
        self.symbols += 1;
        self.symbols
    }

    pub fn unknown(&mut self) -> Term {
        Term::Symbol(self.symbol())
    }

    /// The position of the next event.
    pub fn now(&self) -> usize {
        self.history.events.len()
    }

    /// Whether so much more work is allowed. If not, no scalarset is reduced.
    pub fn afford(&mut self, work: usize) -> bool {
        self.budget = self.budget.saturating_sub(work);
        if self.budget == 0 || self.depth > DEEPEST || self.now() > MOST_EVENTS {
            self.budget = 0;
            self.order.obstruct(Scalarsets::MAX, self.statement, "the code is too large to analyse");
        }
        self.budget > 0
    }

    /// Goes one level into the code, if that is allowed.
    pub fn descend<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.depth += 1;
        let result = self.afford(1).then(|| visit(self));
        self.depth -= 1;
        result
    }

    pub fn record(&mut self, path: Path, effect: Effect) {
        if effect != Effect::Read {
            self.known.retain(|(known, ..)| !known.overlaps(&path));
        }
        self.certain.push(self.now());
        let (statement, distinct) = (self.statement, self.distinct.clone());
        self.history.events.push(Event { path, effect, statement, distinct, certain_until: usize::MAX });
    }

    /// The value at a path, which stays the same term until the path may have been written.
    pub fn value_at(&mut self, path: &Path) -> Term {
        if let Some(&(_, value, _)) = self.known.iter().find(|(known, ..)| known == path) {
            return value;
        }
        let value = self.unknown();
        self.remember(path.clone(), value, 0);
        value
    }

    pub fn remember(&mut self, path: Path, value: Term, since: usize) {
        if self.known.len() == MOST_KNOWN {
            self.known.remove(0);
        }
        self.known.push((path, value, since));
    }

    /// Follows code that may not run.
    pub fn perhaps<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        let (first, distinct) = (self.now(), self.distinct.len());
        let result = visit(self);
        self.doubt(first);
        self.distinct.truncate(distinct);
        result
    }

    /// From here on, the events since `first` may not have happened.
    pub fn doubt(&mut self, first: usize) {
        let now = self.now();
        for event in self.certain.drain(self.certain.partition_point(|&event| event < first)..) {
            self.history.events[event].certain_until = now;
        }
        self.known.retain(|&(.., since)| since <= first);
    }

    /// Follows code to learn its terms, and forgets its events. It must only read.
    pub fn peek<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        let (first, loops) = (self.now(), self.history.loops.len());
        let result = self.perhaps(visit);
        self.history.events.truncate(first);
        self.history.loops.truncate(loops);
        result
    }

    /// Follows code that may run any number of times, and gives the loop's symbol.
    pub fn repeat(&mut self, local: Option<LocalId>, span: Span, visit: impl FnOnce(&mut Self)) -> Symbol {
        let (symbol, first, number) = (self.symbol(), self.now(), self.history.loops.len());
        self.bindings.extend(local.map(|local| (local, Binding::Value(Term::Symbol(symbol)))));
        let over = local.map(|local| (local, self.order.involved(self.model.locals[local].ty)));
        let (over, frame) = (over.filter(|&(_, sets)| sets != 0), self.frame.symbol);
        self.history.loops.push(Loop { events: first..first, over, symbol, frame, returns: false, span });
        self.open.push(number);
        self.known.clear();
        self.perhaps(visit);
        self.known.clear();
        self.open.pop();
        self.history.loops[number].events.end = self.now();
        symbol
    }

    /// The scalarsets of the loops that are running.
    pub fn looping_over(&self) -> Scalarsets {
        self.open.iter().fold(0, |all, &open| all | self.history.loops[open].sets())
    }
}
