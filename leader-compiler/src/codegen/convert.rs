//! Values between their packed form and integers, and from one type to another.

use quote::quote;

use super::describe::{Kind, Site};
use super::emitter::Emitter;
use super::expression::Operand;
use super::fill::Fill;
use super::integer::{Condition, Int, Width};
use super::interval::Interval;
use super::location::{Bits, Location, Owner};
use super::unit::Plan;
use crate::ir::{Comparison, TypeId, TypeKind};
use crate::layout::{WORD_BITS, mask};
use crate::span::Span;

/// A value of a simple type. Where it is undefined, the integer means nothing.
pub struct Simple {
    pub value: Int,
    pub undefined: Condition,
    pub ty: TypeId,
}

/// The source that converting one field of a record counts as.
const FIELD_BYTES: usize = 16;

/// Where a conversion happens, and what a message calls its value.
pub type Source<'a> = &'a dyn Fn(&Plan) -> (Span, String);

impl Emitter<'_> {
    pub fn unpack(&mut self, operand: Operand) -> Simple {
        let ty = operand.ty();
        let Interval { low, high } = self.plan.bounds(ty);
        let (value, undefined) = match operand {
            Operand::Defined(value, _) => (value, Condition::Known(false)),
            Operand::Undefined(_) => (Int::constant(low), Condition::Known(true)),
            Operand::Packed(at) => {
                let (bits, codes) = (self.plan.layout[ty].bits, Interval::new(0, high - low));
                let ones = mask(bits.min(WORD_BITS));
                let code = match self.load_bits(&at, bits.min(WORD_BITS)) {
                    Bits::Known(code) if code == ones => return self.unpack(Operand::Undefined(ty)),
                    Bits::Known(code) => {
                        return self.unpack(Operand::Defined(Int::constant(low + i128::from(code)), ty));
                    }
                    Bits::Code(code) if at.is_fixed_word() => code,
                    Bits::Code(code) => self.bind_code(code),
                };
                let undefined = if self.defined.contains(&at.memory.name) {
                    Condition::Known(false)
                } else if bits <= WORD_BITS {
                    Condition::Code(quote!((#code == #ones)))
                } else {
                    let flag = self.bind(self.load_bits(&at.part(WORD_BITS, ty), WORD_BITS));
                    Condition::Code(quote!((#flag != 0u64)))
                };
                let width = Width::of(codes);
                (Int::new(quote!((#code as #width)), width, codes).plus(low), undefined)
            }
        };
        Simple { value, undefined, ty }
    }

    /// An operand in memory.
    pub fn pack(&mut self, operand: Operand) -> Location {
        let ty = operand.ty();
        self.converted(operand, ty, Span::default())
    }

    /// A value in memory with this type, copied only if it needs converting.
    pub fn converted(&mut self, operand: Operand, ty: TypeId, span: Span) -> Location {
        let types = &self.plan.model.types;
        match operand {
            Operand::Packed(at) if types.identical(at.ty, ty) => Location { ty, ..at },
            operand if types.is_simple(ty) && self.plan.layout[ty].is_narrow() => {
                let (bits, _) = self.encode(operand, ty, span);
                self.fix(bits, ty)
            }
            operand => {
                let copy = self.allocate(ty, Owner::Fixed);
                self.assign(&copy, operand, span);
                copy
            }
        }
    }

    /// The value of an operand that must not be undefined.
    pub fn defined(&mut self, operand: Operand, span: Span) -> Int {
        let Simple { value, undefined, .. } = self.unpack(operand);
        self.fail_if(undefined, |plan| {
            Site::new(Kind::Undefined, span, format!("{} is undefined", plan.quote(span)))
        });
        value
    }

    /// A value as another simple type numbers it, and whether that type lacks it.
    pub fn renumber(&mut self, value: &Int, from: TypeId, to: TypeId) -> (Int, Condition) {
        let types = &self.plan.model.types;
        let bounds = self.plan.bounds(to);
        let is_union = |ty| matches!(types[ty], TypeKind::Union(_));
        if from == to || !(is_union(from) || is_union(to)) {
            return (value.within(bounds), value.outside(bounds));
        }
        // Each stretch of shared members is its values, and how far it moves.
        let mut stretches: Vec<(Interval, i128)> = Vec::new();
        let targets = types.members(to);
        for (member, first) in types.members(from) {
            let Some((_, target)) = targets.iter().find(|(other, _)| *other == member) else { continue };
            let (last, distance) = (first + types.size(member) as i128 - 1, target - first);
            match stretches.last_mut() {
                Some((stretch, moves)) if stretch.high + 1 == first && *moves == distance => {
                    stretch.high = last
                }
                _ => stretches.push((Interval::new(first, last), distance)),
            }
        }
        stretches.retain(|(stretch, _)| stretch.overlaps(value.range));
        let (mut result, mut missing) = (Int::constant(bounds.low), Condition::Known(true));
        for (index, &(stretch, distance)) in stretches.iter().enumerate() {
            let (moved, outside) = (value.within(stretch).plus(distance), value.outside(stretch));
            result = if index == 0 {
                moved
            } else {
                let width = Width::of(bounds);
                Int::new(self.bind(outside.select(result.at(width), moved.at(width))), width, bounds)
            };
            missing = missing.and(outside);
        }
        (result, missing)
    }

    fn convert(&mut self, simple: &Simple, to: TypeId, source: Source) -> Int {
        let (value, missing) = self.renumber(&simple.value, simple.ty, to);
        self.when(missing.and(simple.undefined.clone().not()), |this| {
            this.fail_showing(&simple.value, simple.ty, |plan| {
                let (span, source) = source(plan);
                let problem = match (&plan.model.types[to], &plan.model.types.0[to].name) {
                    (TypeKind::Range { low, high }, _) => format!("is out of the range {low} .. {high}"),
                    (_, Some(name)) => format!("is not a member of `{name}`"),
                    (_, None) => "belongs to another member of its union".to_owned(),
                };
                Site::new(Kind::Range, span, format!("{source} {problem}"))
            });
        });
        value
    }

    pub fn convert_defined(&mut self, value: Int, from: TypeId, to: TypeId, source: Source) -> Int {
        self.convert(&Simple { value, undefined: Condition::Known(false), ty: from }, to, source)
    }

    /// Stores a value of a compatible type, undefined or not. `span` is the value's source.
    pub fn assign(&mut self, to: &Location, value: Operand, span: Span) {
        let types = &self.plan.model.types;
        match value {
            Operand::Undefined(_) => self.fill(to, Fill::Undefine),
            Operand::Packed(from) if types.identical(from.ty, to.ty) => self.copy(to, &from),
            Operand::Packed(from) if !types.is_simple(to.ty) => self.assign_parts(to, &from, span),
            value => {
                let (bits, (code, undefined)) =
                    (self.plan.layout[to.ty].bits, self.encode(value, to.ty, span));
                if bits <= WORD_BITS {
                    return self.store_bits(to, bits, code);
                }
                let flag = undefined.select(quote!(u64::MAX), quote!(0u64));
                self.store_bits(to, WORD_BITS, code);
                self.store_bits(&to.part(WORD_BITS, to.ty), WORD_BITS, Bits::Code(flag));
            }
        }
    }

    /// The first word of a simple value as one of another type, and whether it is undefined.
    fn encode(&mut self, value: Operand, ty: TypeId, span: Span) -> (Bits, Condition) {
        let simple = self.unpack(value);
        let value = self.convert(&simple, ty, &|plan| (span, format!("the value of {}", plan.quote(span))));
        let (distance, ones) =
            (value.minus(self.plan.bounds(ty).low), mask(self.plan.layout[ty].bits.min(WORD_BITS)));
        let bits = match (&simple.undefined, distance.known()) {
            (Condition::Known(true), _) => Bits::Known(ones),
            (Condition::Known(false), Some(distance)) => Bits::Known(distance as u64),
            (undefined, _) => Bits::Code(undefined.select(quote!(#ones), distance.cast(quote!(u64)))),
        };
        (bits, simple.undefined)
    }

    /// Copies between values of one shape whose leaves have different types.
    fn assign_parts(&mut self, to: &Location, from: &Location, span: Span) {
        match &self.plan.model.types[to.ty] {
            TypeKind::Record(fields) if !self.unit.repeat(|| FIELD_BYTES * fields.len(), span) => {}
            TypeKind::Record(fields) => {
                for position in 0..fields.len() {
                    let (to, from) = (self.field(to, position), self.field(from, position));
                    self.scoped(|this| this.assign(&to, Operand::Packed(from), span));
                }
            }
            kind => self.count_to(self.plan.layout[to.ty].cells.count, |this, position| {
                let (to, from) = (this.cell(to, position), this.cell(from, position));
                if let TypeKind::Multiset { .. } = kind {
                    let empty = this.is_empty(&from);
                    let from = Operand::Packed(from);
                    this.either(empty, |this| this.vacate(&to), |this| this.occupy(&to, from, span));
                } else {
                    this.assign(&to, Operand::Packed(from), span);
                }
            }),
        }
    }

    /// Whether two compatible values are equal. Each comes with its source.
    pub fn equal(
        &mut self,
        (left, left_span): (Operand, Span),
        (right, right_span): (Operand, Span),
    ) -> Condition {
        let (types, left_type, right_type) = (&self.plan.model.types, left.ty(), right.ty());
        if !types.is_simple(left_type) {
            let (left, right) = (self.pack(left), self.pack(right));
            self.meter_value(left_type);
            return self.equal_parts(&left, &right, left_span);
        }
        let (left, right) = if self.plan.model.types.tolerates_undefined(left_type)
            || self.plan.model.types.tolerates_undefined(right_type)
        {
            if let (Operand::Packed(left), Operand::Packed(right)) = (&left, &right)
                && types.identical(left_type, right_type)
            {
                return self.same_bits(left, right);
            }
            (self.unpack(left), self.unpack(right))
        } else {
            let (left, right) = (self.defined(left, left_span), self.defined(right, right_span));
            return left.compare(Comparison::Equal, &right);
        };
        let (renumbered, missing) = self.renumber(&right.value, right.ty, left.ty);
        let same = missing.not().and(left.value.compare(Comparison::Equal, &renumbered));
        let neither = left.undefined.clone().or(right.undefined.clone()).not();
        same.and(neither).or(left.undefined.and(right.undefined))
    }

    pub fn equal_parts(&mut self, left: &Location, right: &Location, span: Span) -> Condition {
        let has_multiset = self.plan.layout[left.ty].has_multiset;
        if self.plan.model.types.identical(left.ty, right.ty) && !has_multiset {
            return self.same_bits(left, right);
        }
        // A value that does not convert to the other's type is not equal to it.
        let equal = self.bind_mutable(false);
        self.attempt(|this| {
            let [left, right] = [left, right].map(|side| {
                let copy = this.allocate(left.ty, Owner::Fixed);
                this.assign(&copy, Operand::Packed(side.clone()), span);
                if this.unit.repeat(|| FIELD_BYTES * this.plan.multiset_fields(left.ty), span) {
                    this.sort_multisets(&copy, None);
                }
                copy
            });
            let same = this.same_bits(&left, &right);
            this.emit(quote!(#equal = #same;));
        });
        Condition::Code(quote!(#equal))
    }
}
