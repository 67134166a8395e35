//! Types. A simple type's values are integers: a range's own, and ordinals from 0 for the rest.

use std::ops::Index;

use super::{Arena, Form, Id, id_at};

/// Names a [`Type`].
pub type TypeId = Id<Type>;

/// A type, which refers only to earlier ones.
#[derive(Clone, Debug)]
pub struct Type {
    /// The first name that the model gave it.
    pub name: Option<String>,
    /// What it is.
    pub kind: TypeKind,
    /// What that stands for.
    pub form: Form,
    /// For a union, the member that was written first. `clear` stores its lowest value.
    pub first_written: Option<TypeId>,
}

/// The kinds of type. Enums and scalarsets are told apart by their ids, the rest by shape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeKind {
    /// False is 0 and true is 1.
    Boolean,
    /// The type of literals, arithmetic and counters. Nothing is stored in it.
    Integer,
    /// The integers from `low` to `high`: at least one and at most 2^64.
    Range {
        /// The least value.
        low: i128,
        /// The greatest value.
        high: i128,
    },
    /// Named values.
    Enum(Vec<String>),
    /// So many interchangeable values.
    Scalarset(u64),
    /// The values of distinct enums and scalarsets, one type after another in the order in which
    /// those types were declared.
    Union(Vec<TypeId>),
    /// Named fields.
    Record(Vec<Field>),
    /// One element for each value of a simple type.
    Array {
        /// The index type.
        index: TypeId,
        /// The element type.
        element: TypeId,
    },
    /// An unordered collection. The name that `choose` or a count binds to one of its slots has
    /// the type `0 .. capacity - 1`.
    Multiset {
        /// The most elements that it holds: at least one.
        capacity: u64,
        /// The element type.
        element: TypeId,
    },
}

/// A record's field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: TypeId,
}

/// A model's types.
#[derive(Clone, Debug)]
pub struct Types(pub Arena<Type>);

impl Types {
    /// The one boolean type.
    pub const BOOLEAN: TypeId = id_at(0);
    /// The one unbounded integer type.
    pub const INTEGER: TypeId = id_at(1);

    /// Adds a type with no name.
    pub fn add(&mut self, kind: TypeKind) -> TypeId {
        self.0.alloc(Type { name: None, kind, form: Form::Plain, first_written: None })
    }

    /// The least and greatest value of a simple type, or `None` for any other.
    pub fn bounds(&self, ty: TypeId) -> Option<(i128, i128)> {
        match &self[ty] {
            TypeKind::Boolean => Some((0, 1)),
            TypeKind::Integer => Some((i128::MIN, i128::MAX)),
            TypeKind::Range { low, high } => Some((*low, *high)),
            TypeKind::Enum(members) => Some((0, members.len() as i128 - 1)),
            TypeKind::Scalarset(size) => Some((0, i128::from(*size) - 1)),
            TypeKind::Union(members) => {
                Some((0, members.iter().map(|&member| self.size(member) as i128).sum::<i128>() - 1))
            }
            TypeKind::Record(_) | TypeKind::Array { .. } | TypeKind::Multiset { .. } => None,
        }
    }

    /// Whether the type is no record, array or multiset.
    pub fn is_simple(&self, ty: TypeId) -> bool {
        self.bounds(ty).is_some()
    }

    /// Whether undefined is an ordinary value of the type to `=`, `return`, `switch` and `?:`.
    pub fn tolerates_undefined(&self, ty: TypeId) -> bool {
        matches!(self[ty], TypeKind::Scalarset(_) | TypeKind::Union(_))
    }

    /// Whether those take a value of the type as it is, undefined or not.
    pub fn passes_undefined(&self, ty: TypeId) -> bool {
        self.tolerates_undefined(ty) || !self.is_simple(ty)
    }

    /// How many values a simple type has, saturating; 0 for any other.
    pub fn size(&self, ty: TypeId) -> u128 {
        self.bounds(ty).map_or(0, |(low, high)| high.abs_diff(low).saturating_add(1))
    }

    /// A union's members, each with the value at which it starts. Any other type is its own
    /// only member.
    pub fn members(&self, ty: TypeId) -> Vec<(TypeId, i128)> {
        let TypeKind::Union(members) = &self[ty] else {
            return vec![(ty, 0)];
        };
        let mut next = 0;
        let place = |&member| {
            let first = next;
            next += self.size(member) as i128;
            (member, first)
        };
        members.iter().map(place).collect()
    }

    /// The member of a simple type whose lowest value `clear` stores, and the value at which it starts.
    pub fn cleared_member(&self, ty: TypeId) -> (TypeId, i128) {
        let members = self.members(ty);
        *members.iter().find(|(member, _)| Some(*member) == self.0[ty].first_written).unwrap_or(&members[0])
    }

    /// Whether two types have the same values, so that one can stand for the other unconverted.
    pub fn identical(&self, left: TypeId, right: TypeId) -> bool {
        use TypeKind::{Array, Enum, Multiset, Record, Scalarset};
        left == right
            || match (&self[left], &self[right]) {
                (Enum(_) | Scalarset(_), _) => false,
                _ if !self.same_form(left, right) => false,
                (Record(left), Record(right)) => {
                    let same = |(a, b): (&Field, &Field)| a.name == b.name && self.identical(a.ty, b.ty);
                    left.len() == right.len() && left.iter().zip(right).all(same)
                }
                (Array { index: i, element: a }, Array { index: j, element: b }) => {
                    self.identical(*i, *j) && self.identical(*a, *b)
                }
                (Multiset { capacity: m, element: a }, Multiset { capacity: n, element: b }) => {
                    m == n && self.identical(*a, *b)
                }
                (a, b) => a == b && self.0[left].first_written == self.0[right].first_written,
            }
    }
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Types(Arena::default());
        types.add(TypeKind::Boolean);
        types.add(TypeKind::Integer);
        types
    }
}

impl Index<TypeId> for Types {
    type Output = TypeKind;

    fn index(&self, ty: TypeId) -> &TypeKind {
        &self.0[ty].kind
    }
}
