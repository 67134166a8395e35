//! Conditions on one leaf of the state, which take a few word operations for all lanes.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Slicer, constant, negated_if, unknown};
use crate::codegen::evaluate::Evaluate;
use crate::codegen::expression::Operand;
use crate::codegen::integer::{Condition, Width};
use crate::codegen::location::Location;
use crate::ir::{Comparison, Expr, ExprKind, Place, Root, TypeId, Types, fold};
use crate::layout::mask;

/// The widest leaf that is compared in sliced form.
const WIDEST_COMPARED: usize = 24;

impl Slicer<'_> {
    pub(super) fn test_atom(&mut self, condition: &Expr) -> TokenStream {
        let sliced = match &condition.kind {
            ExprKind::Read(_) => {
                self.compare(Comparison::Equal, condition, &fold::truth(true, condition.span))
            }
            ExprKind::Compare(_, left, right) if !self.is_plain(left.ty) || !self.is_plain(right.ty) => {
                Some(unknown())
            }
            ExprKind::Compare(comparison, left, right) => (self.compare(*comparison, left, right))
                .or_else(|| self.compare(comparison.mirrored(), right, left)),
            ExprKind::IsUndefined(place) if self.is_comparable(place) => {
                let leaf = self.locate(place);
                let (field, _) = self.field(&leaf);
                Some(quote!(rt::SlicedBool::new(live, #field.undefined())))
            }
            ExprKind::IsUndefined(place) if self.in_state(place) => Some(unknown()),
            _ => None,
        };
        sliced.unwrap_or_else(|| match self.atom(condition) {
            Condition::Known(value) => constant(value),
            holds => quote!(rt::SlicedBool::new(live, -(#holds as i64) as u64)),
        })
    }

    /// Whether a value of a type can be held outside the state, in one Rust variable.
    pub(super) fn is_plain(&self, ty: TypeId) -> bool {
        ty == Types::INTEGER
            || self.out.plan.model.types.is_simple(ty) && self.out.plan.layout[ty].is_narrow()
    }

    pub(super) fn in_state(&self, place: &Place) -> bool {
        match &place.root {
            Root::Variable(_) => true,
            Root::Local(local) => {
                matches!(self.out.bindings.get(local), Some(Operand::Packed(at)) if at.in_state())
            }
            Root::Value(_) => false,
        }
    }

    fn is_comparable(&self, leaf: &Place) -> bool {
        self.in_state(leaf) && self.out.plan.layout[leaf.ty].bits <= WIDEST_COMPARED
    }

    /// Compares a leaf with any value; `None`, with nothing emitted, if `leaf` is not fit for that.
    fn compare(&mut self, comparison: Comparison, leaf: &Expr, other: &Expr) -> Option<TokenStream> {
        let ExprKind::Read(place) = &leaf.kind else { return None };
        if !self.is_comparable(place) {
            return None;
        }
        let plan = self.out.plan;
        let tolerant =
            plan.model.types.tolerates_undefined(leaf.ty) || plan.model.types.tolerates_undefined(other.ty);
        let code = if tolerant {
            let operand = self.operand(other);
            let other = self.out.unpack(operand);
            let (value, missing) = self.out.renumber(&other.value, other.ty, leaf.ty);
            let undefined = mask(plan.layout[leaf.ty].bits) as i64;
            other.undefined.select(quote!(#undefined), missing.select(quote!(-1i64), value.at(Width::I64)))
        } else {
            let (value, bounds) = (self.integer(other), plan.bounds(leaf.ty));
            if value.width.max(Width::of(bounds)) == Width::I128 {
                return Some(unknown());
            }
            let past = matches!(comparison, Comparison::LessOrEqual | Comparison::Greater);
            value.minus(bounds.low - i128::from(past)).at(Width::I64)
        };
        let at = self.locate(place);
        let (field, _) = self.field(&at);
        let test = match comparison {
            _ if tolerant => quote!(rt::SlicedBool::new(live, #field.equal(#code))),
            Comparison::Equal | Comparison::NotEqual => quote!(#field.is_equal(live, #code)),
            _ => quote!(#field.is_below(live, #code)),
        };
        let negated =
            matches!(comparison, Comparison::NotEqual | Comparison::Greater | Comparison::GreaterOrEqual);
        Some(negated_if(negated, test))
    }

    /// Code for a leaf of the state in every lane, and its bits.
    pub(super) fn field(&self, at: &Location) -> (TokenStream, usize) {
        let bits = self.out.plan.layout[at.ty].bits;
        (planes(at, bits), bits)
    }

    pub(super) fn empty_lanes(&mut self, cell: &Location) -> TokenStream {
        if !cell.in_state() {
            self.out.give_up();
            return quote!(0u64);
        }
        let flag = planes(&self.out.empty_flag(cell), 1);
        self.out.bind_code(quote!(#flag.0[0]))
    }
}

fn planes(Location { word, shift, .. }: &Location, bits: usize) -> TokenStream {
    quote!(planes.field::<#bits>(#word, #shift))
}
