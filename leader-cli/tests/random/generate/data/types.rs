//! Types, state variables, and a digest of their values.

use super::super::checksum::mix;
use super::super::{Access, Generator, Visible};
use crate::syntax::{
    Arm, Block, Clause, DataExpr, Expr, Fold, Operator, Pattern, Place, Quantifier, Relation, Selector,
    Shape, Source, Statement, Type, Value, Variable,
};

impl Generator {
    pub(in super::super) fn declare_data(&mut self) {
        self.declare(Shape::Boolean);
        for (low, high) in [(0, 2), self.pick(&[(1, 2), (-2, 1), (0, 3), (5, 5)])] {
            self.declare(Shape::Range(low, high));
        }
        for shape in [Shape::Enum(self.rng.usize(1..=3)), Shape::Scalarset(self.rng.usize(2..=3))] {
            self.declare(shape);
        }
        for _ in 0..self.rng.usize(5..=7) {
            let depth = self.pick(&[0, 1, 1, 2, 2, 3]);
            let ty = self.data_type(depth);
            let shape = match self.rng.u32(..7) {
                0 => Some(Shape::Array(self.small_type(), ty.clone())),
                1 => Some(Shape::Multiset(self.rng.usize(1..=3), ty.clone())),
                _ => None,
            };
            let ty = shape.map_or(ty, |shape| self.declare(shape));
            let variable = self.variable(&ty);
            self.globals.push(Visible {
                place: Place::of(&variable),
                access: Access::Shared,
                optional: false,
            });
            self.model.variables.push(variable);
        }
    }

    fn data_type(&mut self, depth: u32) -> Type {
        let Some(depth) = depth.checked_sub(1) else { return self.small_type() };
        let part = |this: &mut Self| {
            let depth = if this.chance(60) { depth } else { 0 };
            this.data_type(depth)
        };
        let fields = |this: &mut Self, least| (0..this.rng.usize(least..=2)).map(|_| part(this)).collect();
        let capacity = self.rng.usize(1..=3);
        let shape = match self.rng.u32(..12) {
            0 => Shape::Record(fields(self, 1)),
            1 | 2 => Shape::Variants(
                [0, 1, 0][..capacity.max(2)].iter().map(|&least| fields(self, least)).collect(),
            ),
            3 | 4 => Shape::Option(part(self)),
            5 | 6 => Shape::Set(None, self.small_type()),
            // Wider than a word.
            7 if self.chance(30) => Shape::Set(None, self.declare(Shape::Range(-2, 67))),
            7 | 8 => Shape::Set(Some(capacity), part(self)),
            _ => Shape::Sequence { first: self.pick(&[0, 0, 1, -1]), capacity, member: part(self) },
        };
        self.declare(shape)
    }

    /// Gives every variable a value, in the scope of a name for a scalarset's member.
    pub(in super::super) fn fill_data(&mut self, place: &Place) -> Option<Block> {
        let Shape::Array(index, element) = &place.ty.shape else {
            return Some(vec![Statement::Assign(place.clone(), self.literal_of(&place.ty, 0)?)]);
        };
        let variable = self.variable(index);
        let element = place.select(Selector::Index(Place::of(&variable).read(), index.clone()), element);
        Some(vec![Statement::For(Quantifier { variable, steps: None }, self.fill_data(&element)?)])
    }

    /// A number that tells most values apart, but no two members of a scalarset.
    pub(in super::super) fn data_digest(&mut self, place: &Place) -> Expr {
        let (ty, name) = (&place.ty, self.name());
        let named = |ty: &Type| Place::of(&Variable { name, ty: ty.clone() });
        let sum = |source, value| {
            let clause = Clause { name, subsets: false, source, filter: None };
            Expr::from(DataExpr::Gather(Fold::Sum, vec![clause], value))
        };
        let scrambled = |digest: Expr| digest.apply(Operator::Xor, Expr::integer(341));
        match &ty.shape {
            Shape::Boolean => place.read().select(Expr::integer(1), Expr::integer(2)),
            Shape::Range(..) => place.read().apply(Operator::Add, Expr::integer(3)),
            Shape::Scalarset(_) => Expr::integer(1),
            Shape::Enum(_) => {
                let arm = |(value, ordinal): (Value, i128)| Arm {
                    pattern: Pattern::Literal(value),
                    filter: None,
                    then: Expr::integer(ordinal),
                };
                DataExpr::Match(place.read(), ty.values().zip(0..).map(arm).collect()).into()
            }
            Shape::Array(index, element) => {
                let element = place.select(Selector::Index(named(index).read(), index.clone()), element);
                let digest = mix(self.data_digest(&element), self.data_digest(&named(index)));
                sum(Source::Type(index.clone()), scrambled(digest))
            }
            Shape::Set(_, member) | Shape::Multiset(_, member) => {
                sum(Source::Collection(place.read()), scrambled(self.data_digest(&named(member))))
            }
            Shape::Sequence { first, capacity, member } => {
                let length = Expr::from(DataExpr::Method(place.read(), ty.clone(), "len", Vec::new()));
                (0..*capacity as i128).fold(Expr::integer(1), |digest, at| {
                    let element =
                        place.select(Selector::Position(Expr::integer(first + at), ty.clone()), member);
                    let is_there = length.clone().order(Relation::Greater, Expr::integer(at));
                    mix(digest, is_there.select(self.data_digest(&element), Expr::integer(0)))
                })
            }
            _ => {
                let arms = ty.variants().into_iter().enumerate().map(|(ordinal, fields)| {
                    let fields = Vec::from_iter(fields.iter().map(|field| self.variable(field)));
                    let digests = fields.iter().map(|field| self.data_digest(&Place::of(field)));
                    let then = digests.fold(Expr::integer(ordinal as i128 + 1), mix);
                    let fields = fields.iter().map(|field| Pattern::Bind(field.name)).collect();
                    Arm { pattern: Pattern::Construct(ty.clone(), ordinal, fields), filter: None, then }
                });
                DataExpr::Match(place.read(), arms.collect()).into()
            }
        }
    }
}
