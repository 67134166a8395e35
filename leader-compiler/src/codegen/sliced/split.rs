//! Splitting lanes into groups that agree on a value, so that ordinary code can use it.

use std::mem::take;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Slicer, unknown};
use crate::codegen::describe::Site;
use crate::codegen::emitter::{Emitter, Label};
use crate::codegen::evaluate::Evaluate;
use crate::codegen::expression::Operand;
use crate::codegen::integer::{Condition, Int};
use crate::codegen::location::{Location, fixed_word};
use crate::codegen::unit::Plan;
use crate::ir::{Expr, ExprKind, Form, Root, SlotTest, TypeId, TypeKind, Types};

/// The widest leaf that splits lanes. More groups would cost more than the lanes by themselves.
const WIDEST_SPLIT: usize = 6;
/// The most splits that are open at once.
const DEEPEST_SPLIT: usize = 4;

/// A loop over groups whose body is still being written.
pub struct Split {
    before: TokenStream,
    header: TokenStream,
    take_group: TokenStream,
    label: Label,
}

impl<'a> Evaluate<'a> for Slicer<'a> {
    fn emitter(&mut self) -> &mut Emitter<'a> {
        &mut self.out
    }

    /// A value that the `live` lanes share. It is never a place in the state.
    fn operand(&mut self, expression: &Expr) -> Operand {
        let ty = expression.ty;
        let operand = match &expression.kind {
            _ if !self.admit(1) || !(self.is_plain(ty) || self.is_small_set(ty)) => None,
            &ExprKind::Constant(value) => Some(Operand::Defined(Int::constant(value), ty)),
            ExprKind::Undefined => Some(Operand::Undefined(ty)),
            ExprKind::Arithmetic(..) => Some(Operand::Defined(self.arithmetic_chain(expression), ty)),
            ExprKind::Read(place) => match self.resolve(place) {
                Operand::Packed(at) if at.in_state() => {
                    let (field, bits) = self.field(&at);
                    self.split(&field, bits).map(|value| Operand::Packed(fixed_word(value, at.ty)))
                }
                shared => Some(shared),
            },
            ExprKind::MultisetCount(test) => self.multiset_count(test),
            ExprKind::Call(call) => self.expand(call, ty),
            ExprKind::Defined(value) => Some(Operand::Defined(self.integer(value), ty)),
            ExprKind::Cast(value) => {
                let value = self.operand(value);
                Some(self.out.cast(value, ty))
            }
            ExprKind::Checked(checked) => {
                let holds = self.test(&checked.condition);
                self.out.emit(quote!(let live = #holds.yes;));
                self.out.when(Condition::Code(quote!(live == 0u64)), Emitter::give_up);
                Some(self.operand(&checked.value))
            }
            _ if self.is_shared(expression) => {
                // Ordinary code leaves out what no path reaches, and a bit-sliced guard keeps no track of that.
                self.out.unreachable = false;
                Some(self.out.operand(expression))
            }
            _ => None,
        };
        operand.unwrap_or_else(|| {
            self.out.give_up();
            Operand::Undefined(ty)
        })
    }

    fn require_occupied(&mut self, cell: &Location, _: impl FnOnce(&Plan) -> Site) {
        let empty = self.empty_lanes(cell);
        self.out.emit(quote!(let live = live & !#empty;));
    }
}

impl Slicer<'_> {
    /// Whether a type is a set of flags that lies in one word.
    fn is_small_set(&self, ty: TypeId) -> bool {
        let (types, is_narrow) = (&self.out.plan.model.types, self.out.plan.layout[ty].is_narrow());
        is_narrow && matches!((types.form(ty), &types[ty]), (Form::Set, TypeKind::Array { .. }))
    }

    /// Whether an expression has one value for the `live` lanes as they are, so that ordinary code can find it.
    fn is_shared(&mut self, expression: &Expr) -> bool {
        use ExprKind::{And, Arithmetic, Compare, Conditional, Constant, IsMember, Not, Or, Read};
        let is_fit = match &expression.kind {
            Read(place) => {
                matches!(place.root, Root::Local(_)) && place.path.is_empty() && !self.in_state(place)
            }
            kind => matches!(
                kind,
                Constant(_)
                    | Arithmetic(..)
                    | Compare(..)
                    | Not(_)
                    | And(_)
                    | Or(_)
                    | Conditional(..)
                    | IsMember(..)
            ),
        };
        is_fit
            && self.is_plain(expression.ty)
            && self.admit(1)
            && expression.operands().into_iter().all(|operand| self.is_shared(operand))
    }

    /// An expression that runs `decide`, which may give up, on each group that it splits into.
    pub(super) fn attempt(&mut self, decide: impl FnOnce(&mut Self) -> TokenStream) -> TokenStream {
        let (label, outer_splits) = (self.out.label(), self.splits.len());
        let outer = (self.out.escape.replace(label.clone()), take(&mut self.out.exits));
        let outer_code = self.out.replace_code(quote!());
        let part = decide(self);
        let is_straight = self.out.exits == 0 && self.splits.len() == outer_splits;
        (self.out.escape, self.out.exits) = outer;
        let code = self.out.replace_code(outer_code);
        if is_straight {
            return if code.is_empty() { part } else { quote!(({ #code #part })) };
        }
        let (result, unknown) = (self.out.name(), unknown());
        let close = |inside, Split { before, header, take_group, label }| quote!(#before #header { #take_group #label: { #inside } });
        let code = self.splits.drain(outer_splits..).rfold(quote!(#code #result.extend(#part);), close);
        quote!(({ let mut #result = #unknown; #label: { #code } #result }))
    }

    /// Makes the rest of the attempt run once for each value that a sliced number has.
    fn split(&mut self, number: &TokenStream, bits: usize) -> Option<Ident> {
        if bits > WIDEST_SPLIT || self.splits.len() >= DEEPEST_SPLIT {
            return None;
        }
        let (number, rest) = (self.out.bind(number), self.out.bind_mutable(quote!(live)));
        let (value, label) = (self.out.name(), self.out.label());
        self.splits.push(Split {
            before: self.out.replace_code(quote!()),
            header: quote!(while #rest != 0u64),
            take_group: quote!(let (live, #value) = #number.take_group(&mut #rest);),
            label: label.clone(),
        });
        self.out.escape = Some(label);
        Some(value)
    }

    fn multiset_count(&mut self, test: &SlotTest) -> Option<Operand> {
        let multiset = self.locate(&test.multiset);
        let slots = self.out.plan.layout[multiset.ty].cells.count;
        let bits = Some(slots.ilog2() as usize + 1).filter(|&bits| bits <= WIDEST_SPLIT)?;
        let count = self.out.bind_mutable(quote!(rt::Sliced([0u64; #bits])));
        let known = self.out.bind_mutable(quote!(live));
        self.repeat(&[0, slots as i128 - 1, 1].map(Int::constant), |this, slot| {
            this.out.bind_integer(test.slot, slot);
            let cell = this.out.cell(&multiset, slot);
            let (empty, passes) = (this.empty_lanes(&cell), this.test(&test.test));
            this.out.emit(quote! {
                if let live @ 1u64.. = live & !#empty {
                    let passes = #passes;
                    #count.increment(passes.yes);
                    #known &= !live | passes.yes | passes.no;
                }
            });
        });
        self.out.emit(quote!(let live = #known;));
        let count = self.split(&quote!(#count), bits)?;
        Some(Operand::Defined(Int::below(quote!((#count as i64)), slots as i128 + 1), Types::INTEGER))
    }
}
