//! Conditions on one leaf of the state, which take a few word operations for all lanes.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::codegen::emitter::Emitter;
use crate::codegen::expression::Operand;
use crate::codegen::integer::Width;
use crate::codegen::location::{Location, Owner};
use crate::ir::{Comparison, Expr, ExprKind, Place, Root, Types};
use crate::layout::mask;

/// The widest leaf that is compared in sliced form.
const WIDEST_COMPARED: usize = 24;

impl Emitter<'_> {
    pub(super) fn sift_atom(&mut self, condition: &Expr) -> TokenStream {
        let sliced = match &condition.kind {
            ExprKind::Read(_) => {
                let truth = Expr { kind: ExprKind::Constant(1), ty: Types::BOOLEAN, span: condition.span };
                self.sift_comparison(Comparison::Equal, condition, &truth)
            }
            ExprKind::Compare(comparison, left, right) => (self.sift_comparison(*comparison, left, right))
                .or_else(|| self.sift_comparison(comparison.mirrored(), right, left)),
            ExprKind::IsUndefined(place) if self.is_sliced(place) => {
                let leaf = self.locate(place);
                let field = self.slice(&leaf, self.plan.layout[leaf.ty].bits);
                Some(quote!(rt::Verdict::new(live, #field.undefined())))
            }
            // Ordinary code would read the state's words, which a sieve does not have.
            ExprKind::IsUndefined(place) if !self.plan.layout[place.ty].is_narrow() => {
                Some(quote!(rt::Verdict::UNKNOWN))
            }
            _ => None,
        };
        sliced.unwrap_or_else(|| {
            let holds = self.condition(condition);
            quote!(rt::Verdict::new(live, -(#holds as i64) as u64))
        })
    }

    /// Whether a place is a leaf of the state that is narrow enough to compare in sliced form.
    fn is_sliced(&self, place: &Place) -> bool {
        let in_state = match &place.root {
            Root::Variable(_) => true,
            Root::Local(local) => {
                matches!(self.bindings.get(local), Some(Operand::Packed(at)) if matches!(at.memory.owner, Owner::State(_)))
            }
            Root::Value(_) => false,
        };
        in_state
            && self.plan.model.types.is_simple(place.ty)
            && self.plan.layout[place.ty].bits <= WIDEST_COMPARED
    }

    /// Compares a leaf with any value; `None`, with nothing emitted, if `leaf` is not fit for that.
    fn sift_comparison(&mut self, comparison: Comparison, leaf: &Expr, other: &Expr) -> Option<TokenStream> {
        let ExprKind::Read(place) = &leaf.kind else { return None };
        if !self.is_sliced(place) {
            return None;
        }
        let tolerant = self.plan.tolerates_undefined(leaf.ty) || self.plan.tolerates_undefined(other.ty);
        let (low, high) = self.plan.bounds(leaf.ty);
        let bits = self.plan.layout[leaf.ty].bits;
        let code = if tolerant {
            let operand = self.operand(other);
            let other = self.unpack(operand);
            let (value, missing) = self.renumber(&other.value, other.ty, leaf.ty);
            let undefined = mask(bits) as i64;
            other.undefined.select(quote!(#undefined), missing.select(quote!(-1i64), value.at(Width::I64)))
        } else {
            let value = self.integer(other);
            if value.width == Width::I128 || Width::of(low, high) == Width::I128 {
                self.give_up();
                return Some(quote!(rt::Verdict::UNKNOWN));
            }
            value.minus(low).at(Width::I64)
        };
        let at = self.locate(place);
        let field = self.slice(&at, bits);
        let holding = match comparison {
            Comparison::Equal => quote!(#field.equal(#code)),
            Comparison::NotEqual => quote!(!#field.equal(#code)),
            Comparison::Less => quote!(#field.below(#code)),
            Comparison::LessOrEqual => quote!(#field.below(#code + 1i64)),
            Comparison::Greater => quote!(!#field.below(#code + 1i64)),
            Comparison::GreaterOrEqual => quote!(!#field.below(#code)),
        };
        let known = if tolerant { quote!(live) } else { quote!(live & !#field.undefined()) };
        Some(quote!(rt::Verdict::new(#known, #holding)))
    }

    pub(super) fn slice(&mut self, at: &Location, bits: usize) -> Ident {
        let (word, shift) = (&at.word, &at.shift);
        self.bind(quote!(planes.field::<#bits>(#word, #shift)))
    }

    pub fn keep_occupied_lanes(&mut self, cell: &Location) {
        let empty = self.empty_lanes(cell);
        self.emit(quote!(let live = live & !#empty;));
    }

    pub(super) fn empty_lanes(&mut self, cell: &Location) -> TokenStream {
        if !matches!(cell.memory.owner, Owner::State(_)) {
            self.give_up();
            return quote!(0u64);
        }
        let flag = self.slice(&self.empty_flag(cell), 1);
        quote!(#flag.0[0])
    }
}
