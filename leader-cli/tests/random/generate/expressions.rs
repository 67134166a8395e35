//! Expressions. Each method gives `None` if the scope lacks what it drew.

use super::places::{Purpose, is_multiset};
use super::{Flavour, Generator, Visible};
use crate::syntax::{Connective, Declared, Expr, Operator, Place, Relation, Shape, Type, Value};

const RELATIONS: [Relation; 4] = [Relation::Less, Relation::AtMost, Relation::Greater, Relation::AtLeast];
const LANDMARKS: [i128; 7] =
    [255, 1 << 31, 1 << 32, 1 << 62, i64::MAX as i128, i64::MIN as i128, u64::MAX as i128];

impl Generator {
    pub(super) fn literal(&mut self, ty: &Declared) -> Option<Expr> {
        match ty.shape {
            Shape::Range(low, high) => {
                let inside = self.rng.i128(low..=high);
                Some(Expr::integer(self.pick(&[low, high, inside, inside])))
            }
            Shape::Boolean | Shape::Enum(_) => self.pick_from(ty.values()).map(Expr::Literal),
            _ => None,
        }
    }

    /// An expression of just this type, except that all integers mix.
    pub(super) fn typed(&mut self, ty: &Type, depth: u32, purpose: Purpose) -> Option<Expr> {
        self.persist(|this| match this.rng.u32(..if depth == 0 { 6 } else { 11 }) {
            0..4 => this.place(purpose, depth, &|it| it == &**ty).map(Expr::Read),
            4..6 => this.literal(ty),
            6 if ty.is_simple() || this.flavour != Flavour::Portable => {
                let test = this.condition(depth - 1)?;
                let purpose =
                    if ty.tolerates_undefined() && this.unportable(50) { purpose } else { Purpose::Use };
                Some(test.select(this.typed(ty, depth - 1, purpose)?, this.typed(ty, depth - 1, purpose)?))
            }
            7 => this.call(Some(ty), depth - 1).map(Expr::Call),
            _ if ty.shape == Shape::Boolean => this.condition(depth),
            _ => None,
        })
    }

    /// An expression that may be stored as a `ty`, and mostly fits.
    pub(super) fn storable(&mut self, ty: &Type, depth: u32, purpose: Purpose) -> Option<Expr> {
        let relative = match &ty.shape {
            Shape::Range(low, high) if self.chance(60) => {
                let value = self.integer(depth)?;
                return Some(if self.chance(15) { value } else { self.wrap(value, *low, *high) });
            }
            Shape::Union(members) if self.chance(60) => Some(self.pick(members)),
            _ if !ty.is_simple() && self.unportable(50) => self.type_where(|it| it.matches(ty)),
            _ if self.chance(10) => {
                self.type_where(|it| matches!(&it.shape, Shape::Union(all) if all.contains(ty)))
            }
            _ => None,
        };
        self.typed(relative.as_ref().unwrap_or(ty), depth, purpose)
    }

    /// Brings an integer into a range.
    fn wrap(&mut self, value: Expr, low: i128, high: i128) -> Expr {
        let size = || Expr::integer((high - low + 1).min(u64::MAX.into()));
        let offset = if self.unportable(35) {
            value.apply(Operator::And, Expr::integer(high - low))
        } else {
            value
                .apply(Operator::Remainder, size())
                .apply(Operator::Add, size())
                .apply(Operator::Remainder, size())
        };
        if low == 0 { offset } else { offset.apply(Operator::Add, Expr::integer(low)) }
    }

    pub(super) fn integer(&mut self, depth: u32) -> Option<Expr> {
        self.persist(|this| match this.rng.u32(..if depth == 0 { 8 } else { 22 }) {
            0..5 => this.place(Purpose::Use, depth, &Declared::is_integer).map(Expr::Read),
            5 if this.flavour == Flavour::Full && this.chance(50) => {
                Some(Expr::integer(this.pick(&LANDMARKS)))
            }
            5..8 => Some(Expr::integer(this.rng.i128(-3..=7))),
            8..16 => this.arithmetic(depth - 1),
            16 => Some(this.pick(&[Expr::Negate, Expr::Complement])(Box::new(this.integer(depth - 1)?))),
            17 => Some(this.condition(depth - 1)?.select(this.integer(depth - 1)?, this.integer(depth - 1)?)),
            18 => {
                let place = this.purely(|this| this.place(Purpose::Probe, depth, &Declared::is_integer))?;
                Some(Expr::IsUndefined(place.clone()).select(this.integer(depth - 1)?, place.read()))
            }
            19 => {
                let ty = this.type_where(Declared::is_integer)?;
                this.call(Some(&ty), depth - 1).map(Expr::Call)
            }
            _ => this.count(depth - 1),
        })
    }

    fn count(&mut self, depth: u32) -> Option<Expr> {
        if self.context.slot_by_slot {
            return None;
        }
        self.slot_test(Purpose::Copy, depth).map(|test| Expr::Count(Box::new(test)))
    }

    fn arithmetic(&mut self, depth: u32) -> Option<Expr> {
        use Operator::*;
        let operator = if self.unportable(40) {
            self.pick(&[ShiftLeft, ShiftRight, And, Or, Xor])
        } else {
            self.pick(&[Add, Add, Subtract, Subtract, Multiply, Divide, Remainder])
        };
        let left = self.integer(depth)?;
        let right = match operator {
            Divide | Remainder if !self.unportable(30) => {
                Expr::integer(self.pick(&[1, 2, 3, 4, 7, -1, -2, -5]))
            }
            ShiftLeft | ShiftRight if self.chance(30) => Expr::integer(self.rng.i128(0..4)),
            ShiftLeft | ShiftRight if self.chance(50) => {
                Expr::integer(self.pick(&[-64, -63, -1, 31, 32, 63, 64]))
            }
            _ => self.integer(depth)?,
        };
        Some(left.apply(operator, right))
    }

    pub(super) fn condition(&mut self, depth: u32) -> Option<Expr> {
        self.persist(|this| match this.rng.u32(..if depth == 0 { 8 } else { 22 }) {
            0..6 => {
                let whole = this.part(Purpose::Copy, depth, &|ty| !is_multiset(ty))?;
                this.test_of(&whole, depth)
            }
            6 => this.place(Purpose::Probe, depth, &Declared::is_simple).map(Expr::IsUndefined),
            7 => this.place(Purpose::Use, depth, &|ty| ty.shape == Shape::Boolean).map(Expr::Read),
            8..13 => {
                let connective =
                    this.pick(&[Connective::And, Connective::And, Connective::Or, Connective::Implies]);
                Some(this.condition(depth - 1)?.join(connective, this.condition(depth - 1)?))
            }
            13 => this.condition(depth - 1).map(Expr::negated),
            14..16 => Some(this.integer(depth)?.order(this.pick(&RELATIONS), this.integer(depth - 1)?)),
            16..19 => this.scoped(|this| {
                let over = Box::new(this.quantifier(depth - 1)?);
                Some(Expr::Quantified {
                    all: this.rng.bool(),
                    over,
                    test: Box::new(this.condition(depth - 1)?),
                })
            }),
            19 => Some(this.count(depth - 1)?.order(this.pick(&RELATIONS), Expr::integer(1))),
            20 => {
                let place =
                    this.place(Purpose::Copy, depth, &|ty| !ty.is_simple() && !ty.contains(&is_multiset))?;
                this.compare(&place, depth - 1)
            }
            _ => {
                let boolean = this.declare(Shape::Boolean);
                this.call(Some(&boolean), depth - 1).map(Expr::Call)
            }
        })
    }

    /// A test of one leaf of a place, behind a short circuit if that may be undefined.
    pub(super) fn test_of(&mut self, whole: &Visible, depth: u32) -> Option<Expr> {
        if !whole.place.ty.contains(&Declared::is_simple) {
            return None;
        }
        let leaf = self.descend(whole.place.clone(), depth, &Declared::is_simple)?;
        let test = self.compare(&leaf, depth.saturating_sub(1))?;
        if !whole.optional || leaf.ty.tolerates_undefined() && self.chance(70) {
            return Some(test);
        }
        let missing = Expr::IsUndefined(leaf);
        Some(match self.rng.u32(..3) {
            0 => missing.negated().join(Connective::And, test),
            1 => missing.negated().join(Connective::Implies, test),
            _ => missing.join(Connective::Or, test),
        })
    }

    fn compare(&mut self, place: &Place, depth: u32) -> Option<Expr> {
        let ty = place.ty.clone();
        let purpose = if ty.tolerates_undefined() { Purpose::Copy } else { Purpose::Use };
        let other = match &ty.shape {
            Shape::Union(members) if self.chance(35) => {
                return Some(Expr::IsMember(Box::new(place.read()), self.pick(members)));
            }
            Shape::Union(_) => self.storable(&ty, depth, purpose)?,
            Shape::Integer => self.integer(depth)?,
            Shape::Range(..) if self.chance(25) => self.integer(depth)?,
            Shape::Scalarset(_) if self.unportable(5) => Expr::Literal(Value::Undefined),
            _ if !ty.is_simple() => self.storable(&ty, depth, purpose)?,
            _ => self.typed(&ty, depth, purpose)?,
        };
        if ty.is_integer() && self.chance(60) {
            return Some(place.read().order(self.pick(&RELATIONS), other));
        }
        let mut sides = Box::new([place.read(), other]);
        self.rng.shuffle(&mut *sides);
        Some(Expr::Equality { equal: self.rng.bool(), ty, sides })
    }
}
