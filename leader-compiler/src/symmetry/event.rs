//! What one rule does to memory, with its calls expanded and its aliases resolved.

use std::ops::Range;

use super::Scalarsets;
use crate::ir::{LocalId, TypeId, VariableId};
use crate::span::Span;

/// Stands for one evaluation's unknown result. Symbols are numbered as they arise, so those below
/// a loop's own keep their values while it runs.
pub type Symbol = u32;

/// A value. Equal terms are equal values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// An integer, or an ordinal in a type that is no union.
    Constant(TypeId, i128),
    Undefined,
    Cleared,
    Symbol(Symbol),
}

impl Term {
    /// Whether it is the same in all iterations of the loop with this symbol.
    pub fn outlives(self, symbol: Symbol) -> bool {
        !matches!(self, Term::Symbol(own) if own >= symbol)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Storage {
    Variable(VariableId),
    /// A local variable in one activation, or a computed value.
    Local(Symbol),
    /// The goals of `cover` statements.
    Covers,
}

impl Storage {
    /// Whether it exists apart from the loop or the activation with this symbol.
    pub fn outlives(self, symbol: Symbol) -> bool {
        !matches!(self, Storage::Local(own) if own >= symbol)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Field(usize),
    Index(Term),
    Slot(Term),
    /// The items of a multiset that equal a value.
    Items(Term),
    /// How many more items a multiset can take.
    Room,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    pub storage: Storage,
    pub steps: Vec<Step>,
}

impl Path {
    pub fn whole(storage: Storage) -> Path {
        Path { storage, steps: Vec::new() }
    }

    pub fn then(&self, step: Step) -> Path {
        Path { storage: self.storage, steps: [&self.steps[..], &[step]].concat() }
    }

    /// Whether all of `other` is certain to lie within it.
    pub fn covers(&self, other: &Path) -> bool {
        self.storage == other.storage && other.steps.starts_with(&self.steps)
    }

    /// Whether they may share memory, given pairs of indices that are known to differ.
    pub fn overlaps_unless(&self, other: &Path, differ: impl Fn(Term, Term) -> bool) -> bool {
        let parted = |pair| match pair {
            (&Step::Field(a), &Step::Field(b)) => a != b,
            (&Step::Index(a), &Step::Index(b)) | (&Step::Items(a), &Step::Items(b)) => {
                matches!((a, b), (Term::Constant(..), Term::Constant(..)) if a != b) || differ(a, b)
            }
            (a, b) => (*a == Step::Room) != (*b == Step::Room),
        };
        self.storage == other.storage && !self.steps.iter().zip(&other.steps).any(parted)
    }

    pub fn overlaps(&self, other: &Path) -> bool {
        self.overlaps_unless(other, |_, _| false)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Read,
    Write(Term),
    Update(Update),
}

/// Changes that commute with those of the same kind, failures included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    Increase,
    Decrease,
    Maximum,
    Minimum,
    /// Perhaps gives a flag this value.
    Flag(bool),
    Add,
    Remove,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub path: Path,
    pub effect: Effect,
    /// The innermost statement around it.
    pub statement: Span,
    /// Pairs of values that differ whenever it happens.
    pub distinct: Vec<(Term, Term)>,
    /// Whenever a later event before this position happens, this one has.
    pub certain_until: usize,
}

/// One place where a loop, a `forall` or an `exists` runs.
#[derive(Clone, Debug)]
pub struct Loop {
    pub events: Range<usize>,
    /// The name that it binds, and the scalarsets that the name ranges over.
    pub over: Option<(LocalId, Scalarsets)>,
    pub symbol: Symbol,
    /// The symbol of the activation that it is in.
    pub frame: Symbol,
    /// Whether it has a `return` that leaves it.
    pub returns: bool,
    pub span: Span,
}

impl Loop {
    /// The scalarsets that it goes through.
    pub fn sets(&self) -> Scalarsets {
        self.over.map_or(0, |(_, sets)| sets)
    }
}

/// The events of one rule or predicate in the order of the text, and the shape of its control.
#[derive(Debug, Default)]
pub struct History {
    pub events: Vec<Event>,
    /// Outer ones come before those inside them.
    pub loops: Vec<Loop>,
    /// The events of each arm of an `if` or a `switch`, and those of its later arms.
    pub arms: Vec<(Range<usize>, Range<usize>)>,
}

impl History {
    /// Whether any of these events changes something that outlives a symbol.
    pub fn writes_beyond(&self, first: usize, symbol: Symbol) -> bool {
        self.events[first..]
            .iter()
            .any(|event| event.effect != Effect::Read && event.path.storage.outlives(symbol))
    }

    /// Whether the second event can come after the first in one run.
    pub fn can_follow(&self, first: usize, second: usize) -> bool {
        self.loops.iter().any(|around| around.events.contains(&first) && around.events.contains(&second))
            || first < second
                && !self.arms.iter().any(|(arm, later)| arm.contains(&first) && later.contains(&second))
    }
}
