//! Places, and whether the leaves of values are defined.

use std::iter::repeat_n;

use super::Holder;
use super::facts::{Key, Memory, Outline, Path};
use super::flow::Flow;
use super::undone::Undone;
use crate::ir::access::{self, Base, Step, Term};
use crate::ir::{Form, LocalId, TypeId, TypeKind};

/// For each leaf of a value, whether it is certainly defined. An array's elements count as one.
pub type Leaves = Vec<bool>;

/// A variable, or a part of one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Spot {
    pub path: Path,
    pub ty: TypeId,
    /// There is none for a whole local variable.
    pub holder: Option<Holder>,
    /// How many multisets are on the way. No facts are kept about their items.
    pub multisets: usize,
    /// The same for variants, options, sets and sequences. Nothing names a part that is out of use.
    containers: usize,
    guarantee: Guarantee,
}

/// What the container just around a spot promises of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Guarantee {
    None,
    /// If it is a simple value or a variant, it is defined while it is in use.
    Defined,
    /// It is the array of a sequence, whose elements are so.
    Elements,
}

/// What a local name stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Binding {
    Place(Spot),
    Constant(TypeId, i128),
    /// The name of a loop or a ruleset, with the values that a loop is sure to give it.
    Counter(LocalId, Option<(i128, i128)>),
}

impl Flow<'_> {
    pub fn memory(&self, base: Base) -> Memory {
        if let Base::Variable(id) = base { Memory::State(id) } else { Memory::Local(self.calls.len(), base) }
    }

    pub fn whole(&self, base: Base) -> Spot {
        let outline = Outline { memory: self.memory(base), fields: vec![], bounds: vec![] };
        let holder = if let Base::Variable(id) = base { Some(Holder::Variable(id)) } else { None };
        Spot {
            path: Path { outline, keys: vec![] },
            ty: base.ty(self.model),
            holder,
            multisets: 0,
            containers: 0,
            guarantee: Guarantee::None,
        }
    }

    /// A record's field at a position, or an element at a key.
    fn part(&self, mut spot: Spot, position: usize, key: Key) -> Spot {
        let form = self.model.types.form(spot.ty);
        let is_tag = matches!(form, Form::Variants(_)) && position == 0;
        let (holder, ty) = match &self.model.types[spot.ty] {
            TypeKind::Record(fields) => {
                spot.path.outline.fields.push(position);
                (Holder::Field(spot.ty, position), fields[position].ty)
            }
            &TypeKind::Array { index, element } => {
                spot.path.outline.bounds.extend(self.model.types.bounds(index));
                spot.path.keys.push(key);
                (Holder::Element(spot.ty), element)
            }
            &TypeKind::Multiset { element, .. } => {
                spot.multisets += 1;
                (Holder::Element(spot.ty), element)
            }
            _ => return spot,
        };
        // A variant is undefined as its tag is.
        if is_tag {
            return Spot { ty, ..spot };
        }
        let guarantee = match form {
            Form::Sequence if position == 1 => Guarantee::Elements,
            Form::Plain if spot.guarantee != Guarantee::Elements => Guarantee::None,
            _ => Guarantee::Defined,
        };
        let containers = spot.containers + usize::from(*form != Form::Plain);
        Spot { holder: (guarantee == Guarantee::None).then_some(holder), ty, containers, guarantee, ..spot }
    }

    pub fn leaves(&mut self, spot: &Spot) -> Vec<Spot> {
        let mut leaves = Vec::new();
        self.add_leaves(spot.clone(), &mut leaves);
        leaves
    }

    fn add_leaves(&mut self, spot: Spot, leaves: &mut Vec<Spot>) {
        self.work += 1;
        let parts = match &self.model.types[spot.ty] {
            TypeKind::Record(fields) => fields.len(),
            TypeKind::Array { .. } | TypeKind::Multiset { .. } => 1,
            _ => return leaves.push(spot),
        };
        for (position, spot) in repeat_n(spot, parts).enumerate() {
            self.add_leaves(self.part(spot, position, Key::Every), leaves);
        }
    }

    pub fn locate(&self, path: &access::Path) -> Spot {
        let whole = match self.bindings.get(&path.base) {
            Some(Binding::Place(spot)) => spot.clone(),
            _ => self.whole(path.base),
        };
        path.steps.iter().fold(whole, |spot, step| {
            let key = step.term().map_or(Key::Unknown, |index| self.key(index, spot.ty));
            self.part(spot, if let Step::Field(position) = step { *position } else { 0 }, key)
        })
    }

    /// What a term stands for, if it is a defined value that does not change.
    pub fn fixed(&self, term: &Term) -> Option<Binding> {
        match term {
            &Term::Constant(ty, value) => Some(Binding::Constant(ty, value)),
            Term::Load(path) => match (self.bindings.get(&path.base), path.base) {
                (None, Base::Counter(name) | Base::Slot(name)) => Some(Binding::Counter(name, None)),
                (binding, _) => binding.filter(|it| !matches!(it, Binding::Place(_))).cloned(),
            },
            _ => None,
        }
    }

    fn key(&self, term: &Term, array: TypeId) -> Key {
        let types = &self.model.types;
        let TypeKind::Array { index, .. } = types[array] else { return Key::Unknown };
        // A union numbers the values of its members anew.
        let numbers_alike = |ty| matches!(types[index], TypeKind::Range { .. }) || types.identical(ty, index);
        match self.fixed(term) {
            Some(Binding::Constant(ty, value)) if numbers_alike(ty) => Key::Constant(value),
            Some(Binding::Counter(local, visited)) => {
                let spans =
                    visited.zip(types.bounds(index)).is_some_and(|(it, all)| it.0 <= all.0 && all.1 <= it.1);
                Key::Counter(local, spans && numbers_alike(self.model.locals[local].ty))
            }
            _ => Key::Unknown,
        }
    }

    /// The leaves of a value that is to be stored at a spot.
    pub fn value(&mut self, term: &Term, spot: &Spot) -> Leaves {
        match term {
            Term::Load(path) if self.fixed(term).is_none() => self.load(&self.locate(path)),
            // An element of a sequence goes out of use in this way.
            _ if spot.guarantee == Guarantee::Defined => vec![true; self.leaves(spot).len()],
            // The multisets and other containers in an undefined value are empty.
            _ => Vec::from_iter(self.leaves(spot).iter().map(|leaf| {
                *term != Term::Undefined
                    || leaf.multisets > spot.multisets
                    || leaf.containers > spot.containers
            })),
        }
    }

    pub fn load(&mut self, spot: &Spot) -> Leaves {
        if spot.multisets > 0 && self.facts.emptied.contains(&spot.path.outline.memory) {
            return vec![false; self.leaves(spot).len()];
        }
        let leaves = self.leaves(spot);
        let is_known = |leaf: &Spot| {
            leaf.multisets + leaf.containers == 0 && self.facts.covers(&leaf.path.outline, &leaf.path.keys)
        };
        let is_defined = |leaf: &Spot| {
            leaf.guarantee == Guarantee::Defined || self.is_always_defined(leaf) || is_known(leaf)
        };
        leaves.iter().map(is_defined).collect()
    }

    pub fn is_always_defined(&self, leaf: &Spot) -> bool {
        self.is_seen(leaf) && leaf.holder.is_some_and(|holder| !self.optional.contains(&holder))
    }

    pub fn store(&mut self, spot: &Spot, value: &[bool]) {
        for (leaf, &is_defined) in self.leaves(spot).into_iter().zip(value) {
            if leaf.multisets > spot.multisets && leaf.containers == spot.containers {
                self.facts.emptied.insert(spot.path.outline.memory);
            }
            let holder = leaf.holder.filter(|_| self.is_seen(&leaf));
            if !is_defined {
                self.optional.extend(holder);
            }
            if leaf.multisets + leaf.containers > 0 || self.is_always_defined(&leaf) {
                continue;
            }
            if is_defined {
                self.facts.define(&leaf.path);
            } else {
                self.facts.undefine(&leaf.path);
                self.undone.push(Undone::Leaf(leaf.path));
            }
        }
    }

    /// Whether whatever is stored in a leaf counts as seen. A start state counts only at its end.
    pub fn is_seen(&self, leaf: &Spot) -> bool {
        leaf.multisets + leaf.containers > 0
            || (!self.starting && matches!(leaf.path.outline.memory, Memory::State(_)))
    }

    /// Makes optional whatever is not certainly defined in a value of a type.
    pub fn show(&mut self, spot: &Spot, value: &[bool]) {
        let leaves = self.leaves(spot).into_iter().zip(value);
        self.optional.extend(leaves.filter_map(|(leaf, &is_defined)| leaf.holder.filter(|_| !is_defined)));
    }
}
