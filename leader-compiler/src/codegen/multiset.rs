//! Multisets. Elements stay in their slots while a rule runs, and are sorted when it ends.

use proc_macro2::TokenStream;
use quote::quote;

use super::describe::{Kind, Site};
use super::emitter::Emitter;
use super::evaluate::Evaluate;
use super::expression::Operand;
use super::fill::Fill;
use super::integer::{Condition, Int};
use super::interval::Interval;
use super::location::{Bits, Location, Memory};
use crate::ir::{Comparison, Expr, ExprKind, Form, Place, PredicateId, SlotTest, TypeKind, Types};
use crate::layout::{Cells, WORD_BITS, mask};
use crate::span::Span;

impl Emitter<'_> {
    /// The bit after a slot's element, which is set if the slot is empty.
    pub fn empty_flag(&self, cell: &Location) -> Location {
        cell.part(self.plan.layout[cell.ty].bits, Types::BOOLEAN)
    }

    pub fn is_empty(&self, cell: &Location) -> Condition {
        let flag = self.load_bits(&self.empty_flag(cell), 1);
        Condition::Code(quote!((#flag != 0u64)))
    }

    pub fn vacate(&mut self, cell: &Location) {
        let bits = self.plan.layout[cell.ty].bits;
        if bits < WORD_BITS {
            return self.store_bits(cell, bits + 1, Bits::Known(mask(bits + 1)));
        }
        self.fill(cell, Fill::Vacate);
        self.store_bits(&self.empty_flag(cell), 1, Bits::Known(1));
    }

    pub fn occupy(&mut self, cell: &Location, value: Operand, span: Span) {
        self.assign(cell, value, span);
        self.store_bits(&self.empty_flag(cell), 1, Bits::Known(0));
    }

    /// Calls one of the support functions for multisets.
    fn bag(&self, function: TokenStream, multiset: &Location, mutable: bool) -> TokenStream {
        let Cells { count, bits } = self.plan.layout[multiset.ty].cells;
        let (bag, lent) = (quote!(rt::Bag::<#count, #bits>), self.lend(multiset, mutable));
        match (multiset.is_traced(), mutable) {
            (false, _) => quote!(#bag::#function(#lent)),
            (true, false) => quote!(#bag::read_traced(#lent, #bag::#function)),
            (true, true) => quote!(#bag::update_traced(#lent, #bag::#function)),
        }
    }

    fn up_to_capacity(&self, name: proc_macro2::Ident, multiset: &Location) -> Int {
        Int::below(name, self.plan.layout[multiset.ty].cells.count as i128 + 1)
    }

    /// Adds a value. With no room, it meets `bound` if there is one, and else fails.
    pub fn multiset_add(&mut self, value: &Expr, place: &Place, bound: Option<PredicateId>) {
        let operand = self.operand_before(value, place.calls());
        let multiset = self.locate(place);
        let is_set = *self.plan.model.types.form(multiset.ty) == Form::Set;
        if !is_set && bound.is_none() {
            return self.fill_vacancy(&multiset, (operand, value.span), place, None);
        }
        let item = self.converted(operand, self.plan.element(multiset.ty), value.span);
        let is_there =
            if is_set { self.has_element(&multiset, &item, value.span) } else { Condition::Known(false) };
        self.when(is_there.not(), |this| {
            this.fill_vacancy(&multiset, (Operand::Packed(item), value.span), place, bound)
        });
    }

    fn fill_vacancy(
        &mut self,
        multiset: &Location,
        (value, span): (Operand, Span),
        place: &Place,
        bound: Option<PredicateId>,
    ) {
        let slot = self.bind(self.bag(quote!(vacancy), multiset, false));
        let slot = self.up_to_capacity(slot, multiset);
        self.when(slot.compare(Comparison::Equal, &Int::constant(slot.range.high)), |this| match bound {
            Some(bound) => {
                this.meet(bound);
                this.abandon();
            }
            None => this.fail(|plan| {
                let kind = if *plan.model.types.form(multiset.ty) == Form::Set { "set" } else { "multiset" };
                Site::new(Kind::Runtime, place.span, format!("the {kind} {} is full", plan.quote(place.span)))
            }),
        });
        let cell = self.cell(multiset, &slot.within(Interval::new(0, slot.range.high - 1)));
        self.occupy(&cell, value, span);
    }

    pub fn multiset_remove(&mut self, slot: &Expr, place: &Place, span: Span) {
        let slot = self.integer(slot);
        let multiset = self.locate(place);
        let cell = self.occupied_cell(&multiset, &slot, span);
        self.vacate(&cell);
    }

    pub fn multiset_remove_where(&mut self, test: &SlotTest) {
        let multiset = self.locate(&test.multiset);
        self.each_passing(&multiset, test, |this, cell| this.vacate(&cell));
    }

    pub fn multiset_count(&mut self, test: &SlotTest) -> Int {
        let multiset = self.locate(&test.multiset);
        let count = if let ExprKind::Constant(1) = test.test.kind {
            self.bind(self.bag(quote!(count), &multiset, false))
        } else {
            let count = self.bind_mutable(0i64);
            self.each_passing(&multiset, test, |this, _| this.emit(quote!(#count += 1i64;)));
            count
        };
        self.up_to_capacity(count, &multiset)
    }

    fn each_passing(&mut self, multiset: &Location, test: &SlotTest, then: impl FnOnce(&mut Self, Location)) {
        let slots = self.plan.layout[multiset.ty].cells.count;
        self.count_to(slots, |this, slot| {
            this.meter(slots as u128, test.test.span);
            this.bind_integer(test.slot, slot);
            let cell = this.cell(multiset, slot);
            let occupied = this.is_empty(&cell).not();
            this.when(occupied, |this| {
                let passes = this.condition(&test.test);
                this.when(passes, |this| then(this, cell));
            });
        });
    }

    /// Brings every multiset within a value into canonical order. One that has the same bits in
    /// the `sorted` memory is in order already.
    pub fn sort_multisets(&mut self, at: &Location, sorted: Option<&Memory>) {
        let packing = &self.plan.layout[at.ty];
        match &self.plan.model.types[at.ty] {
            _ if !packing.has_multiset => {}
            TypeKind::Record(fields) => {
                (0..fields.len()).for_each(|position| self.sort_multisets(&self.field(at, position), sorted));
            }
            TypeKind::Array { .. } => self.count_to(packing.cells.count, |this, position| {
                let cell = this.cell(at, position);
                this.sort_multisets(&cell, sorted);
            }),
            _ => {
                let unchanged = match sorted {
                    Some(_) if at.is_traced() => {
                        let (Location { word, shift, .. }, bits) = (at, packing.bits);
                        Condition::Code(quote!((!s.is_written(#word, #shift, #bits))))
                    }
                    Some(memory) => self.same_bits(at, &Location { memory: memory.clone(), ..at.clone() }),
                    None => Condition::Known(false),
                };
                self.when(unchanged.not(), |this| this.piece(|this| this.sort_multiset(at)));
            }
        }
    }

    fn sort_multiset(&mut self, multiset: &Location) {
        let (cells, element) = (self.plan.layout[multiset.ty].cells, self.plan.element(multiset.ty));
        // An alias can write to a slot after its removal. Sorting narrow cells wipes that by itself.
        if self.plan.layout[element].has_multiset || cells.bits > WORD_BITS {
            self.count_to(cells.count, |this, slot| {
                let cell = this.cell(multiset, slot);
                let empty = this.is_empty(&cell);
                this.either(empty, |this| this.vacate(&cell), |this| this.sort_multisets(&cell, None));
            });
        }
        self.frame_words += cells.count;
        let sort = self.bag(quote!(sort), multiset, true);
        self.emit(quote!(#sort;));
    }
}
