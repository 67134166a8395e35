//! The leaves that are certainly defined at a point in the code.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use crate::ir::access::Base;
use crate::ir::{LocalId, VariableId};

/// A whole variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Memory {
    State(VariableId),
    /// One that belongs to the call at a depth.
    Local(usize, Base),
}

/// What is known of an array's index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    Constant(i128),
    /// The present value of a loop's or a ruleset's name, and whether its loop visits every index.
    Counter(LocalId, bool),
    Every,
    Unknown,
}

/// A path with its indices left out.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Outline {
    pub memory: Memory,
    pub fields: Vec<usize>,
    /// The least and greatest index of each array on the way.
    pub bounds: Vec<(i128, i128)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Path {
    pub outline: Outline,
    pub keys: Vec<Key>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Facts {
    defined: BTreeMap<Outline, BTreeSet<Vec<Key>>>,
    /// The variables in which a multiset may have lost an item that an alias still names.
    pub emptied: BTreeSet<Memory>,
    /// No run comes here, so everything is true.
    unreachable: bool,
}

impl Facts {
    pub fn unreachable() -> Facts {
        Facts { unreachable: true, ..Facts::default() }
    }

    pub fn len(&self) -> usize {
        self.defined.values().map(BTreeSet::len).sum()
    }

    pub fn define(&mut self, path: &Path) {
        if !path.keys.contains(&Key::Unknown) {
            self.defined.entry(path.outline.clone()).or_default().insert(path.keys.clone());
        }
    }

    pub fn undefine(&mut self, path: &Path) {
        if let Some(known) = self.defined.get_mut(&path.outline) {
            known.retain(|keys| !overlap(keys, &path.keys));
        }
    }

    /// Whether all that a path may name is defined.
    pub fn covers(&self, outline: &Outline, keys: &[Key]) -> bool {
        let Some(known) = self.defined.get(outline).filter(|_| !self.unreachable) else {
            return self.unreachable;
        };
        let includes =
            |fact: &Vec<Key>| fact.iter().zip(keys).all(|(fact, key)| *fact == Key::Every || fact == key);
        if known.contains(keys) || known.iter().any(includes) {
            return true;
        }
        // The elements may have been defined one by one.
        let is_constant = |key: Key| matches!(key, Key::Constant(_));
        let split = (0..keys.len())
            .find(|&at| !is_constant(keys[at]) && known.iter().any(|fact| is_constant(fact[at])));
        split.is_some_and(|at| {
            let (low, high) = outline.bounds[at];
            high - low < known.len() as i128
                && (low..=high).all(|index| self.covers(outline, &replaced(keys, at, Key::Constant(index))))
        })
    }

    /// Keeps what also holds on another way here, and tells whether anything was lost.
    pub fn meet(&mut self, other: &Facts) -> bool {
        let (mut shared, mut lost) = (BTreeMap::new(), self.unreachable && !other.unreachable);
        for (one, another, is_own) in [(&*self, other, true), (other, &*self, false)] {
            for (outline, known) in &one.defined {
                let kept: Vec<_> =
                    known.iter().filter(|keys| another.covers(outline, keys)).cloned().collect();
                lost |= is_own && kept.len() < known.len();
                shared.entry(outline.clone()).or_insert_with(BTreeSet::new).extend(kept);
            }
        }
        lost |= !self.emptied.is_superset(&other.emptied);
        self.emptied.extend(&other.emptied);
        (self.defined, self.unreachable) = (shared, self.unreachable && other.unreachable);
        lost
    }

    /// Takes out what is known of some memory.
    pub fn split_off(&mut self, is_taken: impl Fn(Memory) -> bool) -> Facts {
        let (defined, emptied);
        let known = take(&mut self.defined).into_iter().filter(|(_, known)| !known.is_empty());
        (defined, self.defined) = known.partition(|(outline, _)| is_taken(outline.memory));
        (emptied, self.emptied) = take(&mut self.emptied).into_iter().partition(|&memory| is_taken(memory));
        Facts { defined, emptied, unreachable: self.unreachable }
    }

    /// Puts back a part that was split off, as it is after some code.
    pub fn append(&mut self, part: Facts) {
        self.defined.extend(part.defined);
        self.emptied.extend(part.emptied);
        self.unreachable = part.unreachable;
    }

    pub fn forget_defined(&mut self, is_forgotten: impl Fn(Memory) -> bool) {
        self.defined.retain(|outline, _| !is_forgotten(outline.memory));
    }

    pub fn forget_counter(&mut self, counter: LocalId) {
        for known in self.defined.values_mut() {
            known.retain(|keys| places_of(counter, keys).is_empty());
        }
    }

    /// After a loop, what it defined for its counter is defined for every index, unless one round
    /// may have undone another's work. `undone` lists what its body may undefine, which few loops need.
    pub fn generalise<'a>(&mut self, counter: LocalId, undone: impl FnOnce() -> Vec<&'a Path>) {
        let undone = LazyCell::new(undone);
        for (outline, known) in &mut self.defined {
            let for_all = |keys: &Vec<Key>| {
                let [at] = places_of(counter, keys)[..] else { return None };
                let is_harmless = |path: &&Path| path.outline != *outline || path.keys[at] == keys[at];
                (keys[at] == Key::Counter(counter, true) && undone.iter().all(is_harmless))
                    .then(|| replaced(keys, at, Key::Every))
            };
            let general: Vec<_> = known.iter().filter_map(for_all).collect();
            known.extend(general);
        }
        self.forget_counter(counter);
    }
}

fn overlap(left: &[Key], right: &[Key]) -> bool {
    !left.iter().zip(right).any(|pair| matches!(pair, (Key::Constant(a), Key::Constant(b)) if a != b))
}

fn places_of(counter: LocalId, keys: &[Key]) -> Vec<usize> {
    (0..keys.len()).filter(|&at| matches!(keys[at], Key::Counter(local, _) if local == counter)).collect()
}

fn replaced(keys: &[Key], at: usize, key: Key) -> Vec<Key> {
    let mut keys = keys.to_vec();
    keys[at] = key;
    keys
}
