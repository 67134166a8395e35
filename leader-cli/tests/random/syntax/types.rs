//! Types and their values.

use std::collections::BTreeSet;
use std::rc::Rc;

/// A declared type. A model never declares two ranges, unions or aggregates of one shape.
pub type Type = Rc<Declared>;

#[derive(Debug, PartialEq)]
pub struct Declared {
    pub id: usize,
    pub shape: Shape,
}

#[derive(Debug, PartialEq)]
pub enum Shape {
    Boolean,
    /// The type of counters and of aliases of arithmetic.
    Integer,
    Range(i128, i128),
    Enum(usize),
    Scalarset(usize),
    Union(Vec<Type>),
    Record(Vec<Type>),
    Array(Type, Type),
    Multiset(usize, Type),
    /// The fields of each variant.
    Variants(Vec<Vec<Type>>),
    Option(Type),
    /// With no capacity, it can hold every value.
    Set(Option<usize>, Type),
    Sequence {
        first: i128,
        capacity: usize,
        member: Type,
    },
}

impl Declared {
    pub fn is_integer(&self) -> bool {
        matches!(self.shape, Shape::Integer | Shape::Range(..))
    }

    pub fn is_simple(&self) -> bool {
        self.is_integer()
            || matches!(self.shape, Shape::Boolean | Shape::Enum(_) | Shape::Scalarset(_) | Shape::Union(_))
    }

    /// Whether `=` and `return` accept an undefined value of this type.
    pub fn tolerates_undefined(&self) -> bool {
        !self.is_integer() && !matches!(self.shape, Shape::Boolean | Shape::Enum(_))
    }

    /// Whether this type, a field or an array's element passes a test, at any depth.
    pub fn contains(&self, test: &dyn Fn(&Declared) -> bool) -> bool {
        test(self)
            || match &self.shape {
                Shape::Record(fields) => fields.iter().any(|field| field.contains(test)),
                Shape::Array(_, element) => element.contains(test),
                _ => false,
            }
    }

    /// Whether two types have one shape, if all ranges count as the same.
    pub fn matches(&self, other: &Declared) -> bool {
        match (&self.shape, &other.shape) {
            (Shape::Range(..), Shape::Range(..)) => true,
            (Shape::Record(ours), Shape::Record(theirs)) => {
                ours.len() == theirs.len()
                    && ours.iter().zip(theirs).all(|(ours, theirs)| ours.matches(theirs))
            }
            (Shape::Array(i, ours), Shape::Array(j, theirs)) => i == j && ours.matches(theirs),
            (Shape::Multiset(m, ours), Shape::Multiset(n, theirs)) => m == n && ours.matches(theirs),
            (Shape::Option(ours), Shape::Option(theirs))
            | (Shape::Set(_, ours), Shape::Set(_, theirs))
            | (Shape::Sequence { member: ours, .. }, Shape::Sequence { member: theirs, .. }) => {
                ours.matches(theirs)
            }
            _ => self == other,
        }
    }

    /// The values of a simple type, in order.
    pub fn values(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        match &self.shape {
            Shape::Boolean => Box::new([false, true].into_iter().map(Value::Boolean)),
            Shape::Range(low, high) => Box::new((*low..=*high).map(Value::Integer)),
            Shape::Enum(size) | Shape::Scalarset(size) => {
                Box::new((0..*size).map(|ordinal| Value::Member { of: self.id, ordinal }))
            }
            Shape::Union(members) => {
                let mut as_declared: Vec<_> = members.iter().collect();
                as_declared.sort_by_key(|member| member.id);
                Box::new(as_declared.into_iter().flat_map(|member| member.values()))
            }
            other => panic!("{other:?} has no list of values"),
        }
    }

    /// What `clear` stores in a simple type.
    pub fn cleared(&self) -> Value {
        match &self.shape {
            Shape::Union(members) => members[0].cleared(),
            _ => self.values().next().expect("no type is empty"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Undefined,
    Boolean(bool),
    Integer(i128),
    /// A value of an enum or a scalarset, and so of any union that includes it.
    Member {
        of: usize,
        ordinal: usize,
    },
    /// A record's fields, or the elements of an array or a sequence.
    Parts(Rc<Vec<Value>>),
    /// A multiset's slots. A removed item leaves a hole until the step ends.
    Slots(Vec<Option<Value>>),
    /// An ordinal and fields. `None` is 0, and `Some` is 1.
    Variant(usize, Vec<Value>),
    Set(BTreeSet<Value>),
}
