//! Finds where the order of a scalarset's members could matter.
//!
//! A search may store one state for each orbit if renaming members and then taking a step is the
//! same as taking the renamed step. The types see to most of that. What is left is code that goes
//! through members in order, that singles out the first, or that sees the order of a multiset's
//! slots. Each such piece is shown harmless, or is given a [`Watch`] that checks it as the search
//! runs, or is an [`Obstacle`]. Start states need none of this: they may be any states at all.

mod call;
mod event;
mod expression;
mod idiom;
mod loops;
mod slots;
mod statement;
mod walk;

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::ir::{Expr, LocalId, Model, RoutineEffects, Statement, TypeId, TypeKind};
use crate::span::Span;
use walk::Walk;

/// A set of scalarsets, one bit for each position in [`Order::scalarsets`].
pub type Scalarsets = u64;

/// What is known about the order of a model's scalarsets.
#[derive(Debug, Default)]
pub struct Order {
    /// The scalarsets that a permutation could change the state by.
    pub scalarsets: Vec<Scalarset>,
    /// The loops to watch, by the name that each binds.
    watches: HashMap<LocalId, Watch>,
    /// The statements that count for [`Watch::Acts`].
    acts: HashSet<Span>,
    /// By the address of a statement in the model, since a process's copies of one share its span.
    skipped: HashMap<usize, Skipped>,
    /// For each type, the scalarsets that it is, is indexed by or can hold.
    involved: Vec<Scalarsets>,
}

/// A scalarset with several members, which occurs in the state.
#[derive(Debug)]
pub struct Scalarset {
    /// Its type.
    pub ty: TypeId,
    /// The first reason found not to reduce by it.
    pub obstacle: Option<Obstacle>,
}

/// Code that may depend on the order of a scalarset.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    /// Where it is.
    pub line: u32,
    /// What it does, as a sentence with no full stop.
    pub reason: &'static str,
}

/// The conditions that a statement would skip in some orders only, so that they are tried first.
#[derive(Debug, Default)]
pub struct Skipped {
    /// The scalarsets of the loops around it.
    pub sets: Scalarsets,
    /// The other operands and the flag, for each position that the flag has in some call.
    pub conditions: BTreeMap<usize, [Expr; 2]>,
}

/// What must hold each time that a loop runs. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Watch {
    /// If one iteration ends it, no other fails.
    Faults,
    /// All iterations that return give the same result.
    Results,
    /// At most one iteration returns or runs a statement that could affect another.
    Acts,
}

impl Order {
    /// Analyses a model.
    pub fn new(model: &Model, effects: &RoutineEffects) -> Order {
        let mut order = Order::unexamined(model);
        if !order.scalarsets.is_empty() {
            let mut walk = Walk::new(model, effects, &mut order);
            for rule in &model.rules {
                walk.instance(&rule.context, rule.guard.as_ref(), Some(&rule.body), rule.span);
            }
            for predicate in model.predicates.items() {
                walk.instance(&predicate.context, predicate.condition.as_ref(), None, predicate.span);
            }
        }
        order
    }

    fn unexamined(model: &Model) -> Order {
        let types = &model.types;
        let mut stored: HashSet<TypeId> =
            model.variables.items().iter().map(|variable| variable.ty).collect();
        for (ty, _) in types.0.iter().rev() {
            if stored.contains(&ty) {
                stored.extend(parts(&types[ty]));
            }
        }
        let mut order = Order::default();
        for (ty, _) in types.0.iter() {
            let mut involved =
                parts(&types[ty]).into_iter().fold(0, |sets, part| sets | order.involved(part));
            if matches!(types[ty], TypeKind::Scalarset(2..)) && stored.contains(&ty) {
                involved = Scalarsets::unbounded_shl(1, order.scalarsets.len() as u32);
                order.scalarsets.push(Scalarset { ty, obstacle: None });
            }
            order.involved.push(involved);
        }
        order
    }

    /// The scalarsets that a type is, is indexed by or can hold.
    pub fn involved(&self, ty: TypeId) -> Scalarsets {
        self.involved[ty.index()]
    }

    /// Stops `auto` from reducing by some scalarsets. Any construct that can tell members apart,
    /// such as a call of Rust code, says so here.
    pub fn obstruct(&mut self, sets: Scalarsets, span: Span, reason: &'static str) {
        for (position, scalarset) in (0..Scalarsets::BITS).zip(&mut self.scalarsets) {
            if sets >> position & 1 != 0 {
                scalarset.obstacle.get_or_insert(Obstacle { line: span.line, reason });
            }
        }
    }

    /// How to watch the loop that binds a name.
    pub fn watch(&self, local: LocalId) -> Option<Watch> {
        self.watches.get(&local).copied()
    }

    /// Whether a statement counts for [`Watch::Acts`].
    pub fn is_act(&self, statement: Span) -> bool {
        self.acts.contains(&statement)
    }

    /// What to try before one of the model's statements.
    pub fn skipped(&self, statement: &Statement) -> Option<&Skipped> {
        self.skipped.get(&std::ptr::from_ref(statement).addr())
    }

    fn skipped_mut(&mut self, statement: &Statement) -> &mut Skipped {
        self.skipped.entry(std::ptr::from_ref(statement).addr()).or_default()
    }

    fn require(&mut self, local: LocalId, watch: Watch) {
        let level = self.watches.entry(local).or_insert(watch);
        *level = watch.max(*level);
    }
}

/// The types that a type is made of.
fn parts(kind: &TypeKind) -> Vec<TypeId> {
    match kind {
        TypeKind::Union(members) => members.clone(),
        TypeKind::Record(fields) => fields.iter().map(|field| field.ty).collect(),
        TypeKind::Array { index, element } => vec![*index, *element],
        TypeKind::Multiset { element, .. } => vec![*element],
        _ => Vec::new(),
    }
}
