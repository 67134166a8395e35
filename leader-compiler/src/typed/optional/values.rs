//! Places, and whether the leaves of values are defined.

use super::Holder;
use super::facts::{Base, Key, Outline, Path};
use super::flow::Flow;
use crate::ir::{Expr, ExprKind, LocalId, Place, Root, Selector, TypeId, TypeKind};

/// For each leaf of a value, whether it is certainly defined. An array's elements count as one.
pub type Leaves = Vec<bool>;

/// A variable, or a part of one.
#[derive(Clone)]
pub struct Spot {
    pub path: Path,
    pub ty: TypeId,
    /// There is none for a whole local variable.
    pub holder: Option<Holder>,
    /// How many multisets are on the way. No facts are kept about their items.
    pub multisets: usize,
}

/// What a local name stands for.
#[derive(Clone)]
pub enum Binding {
    Place(Spot),
    Constant(TypeId, i128),
    /// The name of a loop or a ruleset, with the values that a loop is sure to give it.
    Counter(LocalId, Option<(i128, i128)>),
}

impl Spot {
    pub fn whole(base: Base, ty: TypeId) -> Spot {
        let path = Path { outline: Outline { base, fields: vec![], bounds: vec![] }, keys: vec![] };
        let holder = if let Base::State(variable) = base { Some(Holder::Variable(variable)) } else { None };
        Spot { path, ty, holder, multisets: 0 }
    }
}

impl Flow<'_> {
    /// A new local variable, which is undefined.
    pub fn fresh(&mut self, ty: TypeId) -> Spot {
        self.locals += 1;
        Spot::whole(Base::Local(self.locals - 1), ty)
    }

    /// A record's field at a position, or an element at a key.
    pub fn part(&self, mut spot: Spot, position: usize, key: Key) -> Spot {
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
        Spot { holder: Some(holder), ty, ..spot }
    }

    pub fn leaves(&mut self, spot: &Spot) -> Vec<Spot> {
        self.work += 1;
        let parts = match &self.model.types[spot.ty] {
            TypeKind::Record(fields) => fields.len(),
            TypeKind::Array { .. } | TypeKind::Multiset { .. } => 1,
            _ => return vec![spot.clone()],
        };
        (0..parts).flat_map(|position| self.leaves(&self.part(spot.clone(), position, Key::Every))).collect()
    }

    pub fn locate(&mut self, place: &Place) -> Spot {
        let mut spot = match &place.root {
            Root::Variable(variable) => {
                Spot::whole(Base::State(*variable), self.model.variables[*variable].ty)
            }
            Root::Local(local) => match self.bindings.get(local) {
                Some(Binding::Place(spot)) => spot.clone(),
                _ => self.fresh(self.model.locals[*local].ty),
            },
            Root::Value(value) => self.copy_of(value, value.ty),
        };
        for selector in &place.path {
            spot = match selector {
                Selector::Field(position) => self.part(spot, *position, Key::Unknown),
                Selector::Index(index) | Selector::Slot(index) => {
                    self.evaluate([index]);
                    self.part(spot.clone(), 0, self.key(index, spot.ty))
                }
            };
        }
        spot
    }

    /// What an expression stands for, if it is a defined value that does not change.
    pub fn fixed(&self, expression: &Expr) -> Option<Binding> {
        match &expression.kind {
            ExprKind::Constant(value) => Some(Binding::Constant(expression.ty, *value)),
            ExprKind::Read(Place { root: Root::Local(local), .. }) => {
                self.bindings.get(local).filter(|binding| !matches!(binding, Binding::Place(_))).cloned()
            }
            _ => None,
        }
    }

    fn key(&self, expression: &Expr, array: TypeId) -> Key {
        let types = &self.model.types;
        let TypeKind::Array { index, .. } = types[array] else { return Key::Unknown };
        // A union numbers the values of its members anew.
        let numbers_alike = |ty| matches!(types[index], TypeKind::Range { .. }) || types.identical(ty, index);
        match self.fixed(expression) {
            Some(Binding::Constant(ty, value)) if numbers_alike(ty) => Key::Constant(value),
            Some(Binding::Counter(local, visited)) => {
                let spans =
                    visited.zip(types.bounds(index)).is_some_and(|(it, all)| it.0 <= all.0 && all.1 <= it.1);
                Key::Counter(local, spans && numbers_alike(self.model.locals[local].ty))
            }
            _ => Key::Unknown,
        }
    }

    pub fn value(&mut self, expression: &Expr) -> Leaves {
        match &expression.kind {
            ExprKind::Undefined => {
                let nothing = self.fresh(expression.ty);
                self.leaves(&nothing).iter().map(|leaf| leaf.multisets > 0).collect()
            }
            ExprKind::Read(place) if self.fixed(expression).is_none() => {
                let spot = self.locate(place);
                self.load(&spot)
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::Conditional(condition, first, second) => {
                self.evaluate([&**condition]);
                let before = self.snapshot();
                let first = self.value(first);
                let after_first = std::mem::replace(&mut self.facts, before);
                let second = self.value(second);
                self.facts.meet(&after_first);
                first.into_iter().zip(second).map(|(first, second)| first && second).collect()
            }
            _ => {
                self.evaluate([expression]);
                vec![true]
            }
        }
    }

    pub fn copy_of(&mut self, expression: &Expr, ty: TypeId) -> Spot {
        let (value, copy) = (self.value(expression), self.fresh(ty));
        self.store(&copy, &value);
        copy
    }

    pub fn load(&mut self, spot: &Spot) -> Leaves {
        if spot.multisets > 0 && self.facts.emptied.contains(&spot.path.outline.base) {
            return vec![false; self.leaves(spot).len()];
        }
        let is_defined = |this: &Self, leaf: &Spot| match this.is_seen(leaf) {
            true if leaf.holder.is_some_and(|holder| !this.optional.contains(&holder)) => true,
            _ => leaf.multisets == 0 && this.facts.covers(&leaf.path.outline, &leaf.path.keys),
        };
        self.leaves(spot).iter().map(|leaf| is_defined(self, leaf)).collect()
    }

    pub fn store(&mut self, spot: &Spot, value: &[bool]) {
        for (leaf, &is_defined) in self.leaves(spot).into_iter().zip(value) {
            if leaf.multisets > spot.multisets {
                self.facts.emptied.insert(spot.path.outline.base);
            }
            let holder = leaf.holder.filter(|_| self.is_seen(&leaf));
            if !is_defined {
                self.optional.extend(holder);
            }
            if leaf.multisets > 0 || holder.is_some_and(|holder| !self.optional.contains(&holder)) {
                continue;
            }
            if is_defined {
                self.facts.define(&leaf.path);
            } else {
                self.facts.undefine(&leaf.path);
                self.undone.push(leaf.path);
            }
        }
    }

    /// Whether whatever is stored in a leaf counts as seen. A start state counts only at its end.
    fn is_seen(&self, leaf: &Spot) -> bool {
        leaf.multisets > 0 || (!self.starting && matches!(leaf.path.outline.base, Base::State(_)))
    }

    /// Makes optional whatever is not certainly defined in a value of a type.
    pub fn show(&mut self, spot: &Spot, value: &[bool]) {
        let leaves = self.leaves(spot).into_iter().zip(value);
        self.optional.extend(leaves.filter_map(|(leaf, &is_defined)| leaf.holder.filter(|_| !is_defined)));
    }
}
