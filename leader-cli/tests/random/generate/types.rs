//! Types and state variables.

use std::rc::Rc;

use super::{Access, Flavour, Generator, Visible};
use crate::syntax::{Declared, Place, Shape, Type};

const NARROW: [(i128, i128); 8] = [(0, 1), (0, 2), (0, 3), (1, 3), (1, 4), (-2, 1), (-3, -1), (5, 5)];
const MIDDLING: [(i128, i128); 5] = [(0, 6), (0, 7), (0, 255), (-128, 127), (1000, 1100)];
const WIDE: [(i128, i128); 8] = [
    (0, u32::MAX as i128),
    (-(1 << 40), 1 << 40),
    (0, i64::MAX as i128),
    (i64::MIN as i128, i64::MAX as i128),
    (0, u64::MAX as i128),
    (1, u64::MAX as i128),
    (u64::MAX as i128 - 2, u64::MAX as i128),
    (i64::MIN as i128, i64::MIN as i128 + 2),
];

/// Whether a type has few enough values to loop over.
pub fn is_small(ty: &Declared) -> bool {
    ty.is_simple() && ty.shape != Shape::Integer && ty.values().nth(6).is_none()
}

fn leaves(ty: &Declared) -> usize {
    match &ty.shape {
        Shape::Record(fields) => fields.iter().map(|field| leaves(field)).sum(),
        Shape::Array(index, element) => index.values().count() * leaves(element),
        Shape::Multiset(capacity, element) => capacity * leaves(element),
        _ => 1,
    }
}

impl Generator {
    /// The type of this shape, declared if it is new. Enums and scalarsets always are.
    pub(super) fn declare(&mut self, shape: Shape) -> Type {
        let types = &mut self.model.types;
        let nominal = matches!(shape, Shape::Enum(_) | Shape::Scalarset(_));
        if let Some(known) = types.iter().find(|ty| !nominal && ty.shape == shape) {
            return known.clone();
        }
        let ty = Rc::new(Declared { id: types.len(), shape });
        types.push(ty.clone());
        ty
    }

    /// A declared type that a variable can have.
    pub(super) fn type_where(&mut self, test: impl Fn(&Declared) -> bool) -> Option<Type> {
        let types = self.model.types.clone();
        self.pick_from(types.into_iter().filter(|ty| ty.shape != Shape::Integer && test(ty)))
    }

    /// A small type, which in a symmetric model is mostly a scalarset.
    pub(super) fn small_type(&mut self) -> Type {
        let symmetric = self.flavour == Flavour::Symmetric && self.chance(75);
        let ty = self
            .type_where(|ty| if symmetric { matches!(ty.shape, Shape::Scalarset(_)) } else { is_small(ty) });
        ty.expect("boolean and a scalarset are declared")
    }

    pub(super) fn declare_simple_types(&mut self) {
        self.declare(Shape::Boolean);
        let mut ranges = vec![self.pick(&NARROW), self.pick(&NARROW), self.pick(&MIDDLING)];
        if self.flavour == Flavour::Full {
            ranges.extend((0..self.rng.usize(..3)).map(|_| self.pick(&WIDE)));
        }
        for (low, high) in ranges {
            self.declare(Shape::Range(low, high));
        }
        let mut shapes = vec![Shape::Enum(self.rng.usize(1..=4)), Shape::Scalarset(self.rng.usize(2..=3))];
        if self.chance(40) {
            shapes.push(if self.flavour == Flavour::Symmetric {
                Shape::Scalarset(2)
            } else {
                Shape::Enum(2)
            });
        }
        let mut members: Vec<Type> = shapes.into_iter().map(|shape| self.declare(shape)).collect();
        if self.unportable(60) {
            self.rng.shuffle(&mut members);
            members.truncate(self.rng.usize(2..=3));
            self.declare(Shape::Union(members));
        }
    }

    pub(super) fn declare_variables(&mut self) {
        for _ in 0..self.rng.usize(5..=8) {
            let depth = self.pick(&[0, 0, 1, 1, 2, 2, 3]);
            let ty = self.nested_type(depth, 40);
            let optional = self.unportable(25);
            let variable = self.variable(&ty);
            self.globals.push(Visible { place: Place::of(&variable), access: Access::Shared, optional });
            self.model.variables.push(variable);
        }
    }

    /// A type of the same shape with some wider ranges, whose values are packed differently.
    fn widened(&mut self, ty: &Type) -> Type {
        let shape = match &ty.shape {
            &Shape::Range(low, high) if NARROW.contains(&(low, high)) => {
                Shape::Range(low - 1, high + self.pick(&[0, 9]))
            }
            Shape::Record(fields) => Shape::Record(fields.iter().map(|field| self.widened(field)).collect()),
            Shape::Array(index, element) => Shape::Array(index.clone(), self.widened(element)),
            Shape::Multiset(capacity, element) => Shape::Multiset(*capacity, self.widened(element)),
            _ => return ty.clone(),
        };
        self.declare(shape)
    }

    /// A type with at most `room` leaves.
    fn nested_type(&mut self, depth: u32, room: usize) -> Type {
        if depth == 0 || room < 4 {
            let any_size = self.chance(50);
            let ty = if any_size { self.type_where(Declared::is_simple) } else { None };
            return ty.unwrap_or_else(|| self.small_type());
        }
        // Places of one type can be copied, compared and passed for each other.
        if self.chance(30)
            && let Some(known) = self.type_where(|ty| !ty.is_simple() && leaves(ty) <= room)
        {
            return if self.unportable(50) { self.widened(&known) } else { known };
        }
        let shape = if self.unportable(15) {
            let capacity = self.rng.usize(1..=4);
            Shape::Multiset(capacity, self.nested_type(depth - 1, room / capacity))
        } else if self.chance(45) {
            let fields = self.rng.usize(1..=4);
            Shape::Record((0..fields).map(|_| self.nested_type(depth - 1, room / fields)).collect())
        } else {
            let long = room >= 36 && self.chance(12);
            let index = if long { self.declare(Shape::Range(0, 35)) } else { self.small_type() };
            let element = self.nested_type(depth - 1, room / index.values().count());
            Shape::Array(index, element)
        };
        self.declare(shape)
    }
}
