//! From a place in the model to a location in memory.

use quote::quote;

use super::describe::{Kind, Site};
use super::emitter::Emitter;
use super::expression::Operand;
use super::integer::Int;
use super::location::{Form, Location, Memory, Owner};
use super::unit::Plan;
use crate::ir::{Alias, Expr, ExprKind, Place, Root, Selector, TypeKind};
use crate::span::Span;

impl Emitter<'_> {
    /// Evaluates a place's indices, but does not read it.
    pub fn resolve(&mut self, place: &Place) -> Operand {
        let root = match &place.root {
            Root::Variable(variable) => Operand::Packed(self.state_variable(*variable)),
            Root::Local(local) => self.bindings.get(local).cloned().unwrap_or(Operand::Undefined(place.ty)),
            Root::Value(value) => self.operand(value),
        };
        if place.path.is_empty() {
            return root;
        }
        let root = self.pack(root);
        Operand::Packed(
            place.path.iter().fold(root, |whole, selector| self.select(&whole, selector, place.span)),
        )
    }

    pub fn locate(&mut self, place: &Place) -> Location {
        let operand = self.resolve(place);
        self.pack(operand)
    }

    /// Where to write to a place. In a guard or a property, a write to the state is a failure.
    pub fn locate_to_write(&mut self, place: &Place) -> Location {
        let at = self.locate(place);
        self.writable(at, place.span)
    }

    pub fn writable(&mut self, at: Location, span: Span) -> Location {
        if self.can_write(&at.memory) {
            return at;
        }
        self.fail(|plan| {
            let message = format!("a guard or a property writes to {}", plan.quote(span));
            Site::new(Kind::Runtime, span, message)
        });
        // The code that follows never runs, but must compile.
        let words = at.memory.words;
        let nowhere = self.bind(quote!(&mut [0u64; #words]));
        Location { memory: Memory { name: nowhere, words, form: Form::Reference, owner: Owner::Local }, ..at }
    }

    /// A place as itself, and any other expression as its value.
    pub fn reference(&mut self, expression: &Expr) -> Operand {
        match &expression.kind {
            ExprKind::Read(place) => self.resolve(place),
            _ => self.operand(expression),
        }
    }

    pub fn bind_alias(&mut self, alias: &Alias) {
        let operand = self.reference(&alias.value);
        self.bindings.insert(alias.local, operand);
    }

    /// An operand in memory.
    pub fn pack(&mut self, operand: Operand) -> Location {
        let ty = operand.ty();
        if let Operand::Packed(at) = operand {
            return at;
        }
        let at = self.allocate(ty, Owner::Fixed);
        self.assign(&at, operand, Span::default());
        at
    }

    fn select(&mut self, whole: &Location, selector: &Selector, span: Span) -> Location {
        match (selector, &self.plan.model.types[whole.ty]) {
            (Selector::Field(position), _) => self.field(whole, *position),
            (Selector::Index(index), &TypeKind::Array { index: index_type, .. }) => {
                let value = self.integer(index);
                let value = self.convert_defined(value, index.ty, index_type, &|plan| {
                    (span, format!("the index {} in {}", plan.quote(index.span), plan.quote(span)))
                });
                self.cell(whole, &value.minus(self.plan.bounds(index_type).0))
            }
            (Selector::Index(slot) | Selector::Slot(slot), _) => {
                let slot = self.integer(slot);
                self.occupied_cell(whole, &slot, span)
            }
        }
    }

    /// A multiset's slot, which must hold an element.
    pub fn occupied_cell(&mut self, multiset: &Location, slot: &Int, span: Span) -> Location {
        let site = |plan: &Plan| {
            Site::new(Kind::Runtime, span, format!("{} uses an empty slot of a multiset", plan.quote(span)))
        };
        let last = self.plan.layout[multiset.ty].cells.count as i128 - 1;
        self.fail_if(slot.outside(0, last), site);
        let cell = self.cell(multiset, &slot.within(0, last));
        if self.sifting.is_some() {
            self.keep_occupied_lanes(&cell);
        } else {
            let empty = self.is_empty(&cell);
            self.fail_if(empty, site);
        }
        cell
    }
}
