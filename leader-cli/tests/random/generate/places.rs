//! Places, and the names that quantifiers, aliases and slots bring into scope.

use super::{Access, Flavour, Generator, Visible};
use crate::syntax::{
    Declared, Expr, Name, Operator, Place, Quantifier, Selector, Shape, SlotTest, Statement, Type,
};

/// What a place is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// An operand, which had better be defined.
    Use,
    /// A source that may be undefined.
    Copy,
    /// The operand of `isundefined`.
    Probe,
    Write,
    /// A target that is meant to be undefined at times.
    Erase,
}

pub fn is_multiset(ty: &Declared) -> bool {
    matches!(ty.shape, Shape::Multiset(..))
}

impl Generator {
    /// Some visible place, or a part of one, whose type passes a test.
    pub(super) fn part(
        &mut self,
        purpose: Purpose,
        depth: u32,
        test: &dyn Fn(&Declared) -> bool,
    ) -> Option<Visible> {
        let reckless = self.unportable(3);
        let writable = if self.context.pure { Access::Local } else { Access::Shared };
        let suits = |it: &&Visible| match purpose {
            Purpose::Use => !it.optional || reckless,
            Purpose::Copy => true,
            Purpose::Probe => it.access >= Access::ReadOnly && (it.optional || reckless),
            Purpose::Write => it.access >= writable,
            Purpose::Erase => it.access >= writable && (it.optional || reckless),
        };
        let roots: Vec<_> =
            self.context.visible.iter().filter(suits).filter(|it| it.place.ty.contains(test)).collect();
        // The better of two draws, so that parameters and aliases are used more than globals.
        let position = self.rng.choice(0..roots.len())?.max(self.rng.choice(0..roots.len())?);
        let root = roots[position].clone();
        Some(Visible { place: self.descend(root.place.clone(), depth, test)?, ..root })
    }

    pub(super) fn place(
        &mut self,
        purpose: Purpose,
        depth: u32,
        test: &dyn Fn(&Declared) -> bool,
    ) -> Option<Place> {
        self.part(purpose, depth, test).map(|part| part.place)
    }

    pub(super) fn descend(
        &mut self,
        place: Place,
        depth: u32,
        test: &dyn Fn(&Declared) -> bool,
    ) -> Option<Place> {
        let stop = test(&place.ty) && self.chance(35);
        let part = match &place.ty.shape {
            Shape::Record(fields) if !stop && fields.iter().any(|field| field.contains(test)) => {
                let position = self.pick_from((0..fields.len()).filter(|&it| fields[it].contains(test)))?;
                place.select(Selector::Field(position), &fields[position])
            }
            Shape::Array(index, element) if !stop && element.contains(test) => {
                let selector = Selector::Index(self.index(index, depth)?, index.clone());
                place.select(selector, element)
            }
            _ => return Some(place),
        };
        self.descend(part, depth, test)
    }

    /// At depth 0 an index is a literal or a bound name, so that it never changes.
    fn index(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        if depth > 0 && self.chance(45) {
            return self.storable(ty, depth - 1, Purpose::Use);
        }
        let bound = self.context.visible.iter().filter(|it| it.access == Access::Value && it.place.ty == *ty);
        let bound: Vec<_> = bound.map(|it| it.place.read()).collect();
        match self.pick_from(bound) {
            Some(name) if self.chance(85) => Some(name),
            name => {
                self.literal(ty).or(name).or_else(|| self.storable(ty, depth.checked_sub(1)?, Purpose::Use))
            }
        }
    }

    /// Brings every value of a type into scope, in turn.
    pub(super) fn each(&mut self, ty: &Type) -> Quantifier {
        let variable = self.variable(ty);
        self.show(Place::of(&variable), Access::Value);
        Quantifier { variable, steps: None }
    }

    /// Brings a quantifier of any form into scope. At depth 0 its bounds are constant.
    pub(super) fn quantifier(&mut self, depth: u32) -> Option<Quantifier> {
        if self.chance(70) {
            let ty = self.small_type();
            return Some(self.each(&ty));
        }
        let steps = if depth > 0 && self.unportable(60) {
            let mut bound = || Some(self.integer(depth - 1)?.apply(Operator::Remainder, Expr::integer(4)));
            let (from, to) = (bound()?, bound()?);
            let stored = self.place(Purpose::Write, 0, &Declared::is_integer).filter(|_| self.chance(25));
            [from, to, stored.map_or_else(|| Expr::integer(self.pick(&[1, 1, 2, -1, -2])), Expr::Read)]
        } else {
            self.pick(&[[0, 2, 1], [1, 4, 2], [2, 0, -1], [-1, 1, 1], [1, 1, 3]]).map(Expr::integer)
        };
        let integer = self.declare(Shape::Integer);
        Some(Quantifier { steps: Some(steps), ..self.each(&integer) })
    }

    /// Brings an alias of a place or of a value into scope.
    pub(super) fn alias(&mut self, depth: u32) -> Option<(Name, Expr)> {
        let (value, like) = if self.chance(75) {
            let part = self.part(Purpose::Copy, depth, &|_| true)?;
            (part.place.read(), part)
        } else {
            let value = self.integer(depth)?.apply(Operator::Add, Expr::integer(1));
            let place = Place { root: Name(0), path: Vec::new(), ty: self.declare(Shape::Integer) };
            (value, Visible { place, access: Access::Value, optional: false })
        };
        let alias = self.variable(&like.place.ty);
        self.context.visible.push(Visible { place: Place::of(&alias), ..like });
        Some((alias.name, value))
    }

    /// Brings the item in a slot of a multiset into scope.
    pub(super) fn slot(&mut self, multiset: &Visible) -> (Name, Visible) {
        let Shape::Multiset(_, element) = &multiset.place.ty.shape else {
            panic!("{} is no multiset", multiset.place);
        };
        let slot = self.name();
        let item = Visible { place: multiset.place.select(Selector::Slot(slot), element), ..*multiset };
        self.context.visible.push(item.clone());
        (slot, item)
    }

    /// A test of the items in some multiset.
    pub(super) fn slot_test(&mut self, purpose: Purpose, depth: u32) -> Option<SlotTest> {
        let pure = self.context.pure;
        self.scoped(|this| {
            // The multiset is named twice, and must be the same one both times.
            let multiset = this.part(purpose, if pure { depth } else { 0 }, &is_multiset)?;
            this.context.pure = true;
            this.context.slot_by_slot |= purpose == Purpose::Write;
            let (slot, item) = this.slot(&multiset);
            let test = if this.chance(60) { this.test_of(&item, depth)? } else { this.condition(depth)? };
            Some(SlotTest { slot, multiset: multiset.place, test })
        })
    }

    /// Statements that give every leaf of a place a value.
    pub(super) fn fill(&mut self, place: &Place) -> Vec<Statement> {
        match &place.ty.shape {
            Shape::Record(fields) => (fields.iter().enumerate())
                .flat_map(|(position, field)| self.fill(&place.select(Selector::Field(position), field)))
                .collect(),
            Shape::Array(index, element) => self.scoped(|this| {
                let each = this.each(index);
                let selector = Selector::Index(Place::of(&each.variable).read(), index.clone());
                vec![Statement::For(each, this.fill(&place.select(selector, element)))]
            }),
            Shape::Multiset(..) => Vec::new(),
            _ => match self.persist(|this| this.storable(&place.ty, 0, Purpose::Use)) {
                Some(value) => vec![Statement::Assign(place.clone(), value)],
                None if self.flavour == Flavour::Symmetric => Vec::new(),
                None => vec![Statement::Clear(place.clone())],
            },
        }
    }
}
