//! What binds a local name: quantifiers, aliases and the slots of multisets.

use super::Checker;
use super::scope::{Access, Symbol};
use crate::ast::{self, Binding, Domain};
use crate::diagnostic::Outcome;
use crate::ir::fold::{number, value_of};
use crate::ir::{Alias, Expr, ExprKind, LocalId, Place, Quantifier, SlotTest, Steps, TypeKind, Types};
use crate::limits;

impl<'a> Checker<'a> {
    pub(super) fn quantifier(&mut self, quantifier: &'a ast::Quantifier) -> Outcome<Quantifier> {
        let (ty, steps) = match &quantifier.domain {
            Domain::Type(ty) => (self.simple_type(ty, "a quantifier"), None),
            Domain::Steps(steps) => (Ok(Types::INTEGER), Some(self.steps(steps))),
            Domain::Members(_) | Domain::Subsets(_) => {
                (self.fail(quantifier.span, "this name needs a type, such as `i: 1 .. 3`"), None)
            }
        };
        let local = self.declare_local(&quantifier.name, ty, Access::Quantified);
        let quantifier = Quantifier { local: local?, steps: steps.transpose()? };
        self.note_counter(&quantifier);
        Ok(quantifier)
    }

    fn steps(&mut self, steps: &'a ast::Steps) -> Outcome<Steps> {
        let (from, to) = (self.integer(&steps.from), self.integer(&steps.to));
        let by = steps.by.as_ref().map_or(Ok(number(1, steps.to.span)), |by| self.step(by));
        Ok(Steps { from: from?, to: to?, by: by? })
    }

    fn step(&mut self, by: &'a ast::Expr) -> Outcome<Expr> {
        let step = self.integer(by)?;
        if value_of(&step) == Some(0) {
            self.fail(by.span, "a step of 0 never reaches the end")
        } else {
            Ok(step)
        }
    }

    /// Declares an alias. That of a constant is a constant, and leaves nothing to bind.
    pub(super) fn alias(&mut self, Binding { name, value: written }: &'a Binding) -> Outcome<Option<Alias>> {
        self.sizes.alias_chain = 0;
        let mut value = self.expr(written);
        let chain = self.sizes.alias_chain + 1;
        if chain > limits::NESTING {
            value =
                self.fail(name.span, format!("this ends a chain of more than {} aliases", limits::NESTING));
        }
        let value = value.inspect_err(|_| self.declare(name, Symbol::Invalid))?;
        if let Some(constant) = value_of(&value) {
            self.declare(name, Symbol::Constant(value.ty, constant));
            return Ok(None);
        }
        let value = if self.access(written) == Access::Copy { self.copy_of(value) } else { self.lent(value) };
        let local = self.new_local(name, value.ty);
        let access = match self.access(written) {
            Access::Writable if !matches!(value.kind, ExprKind::Read(_)) => Access::Copy,
            access => access,
        };
        self.declare(name, Symbol::Local(local, access, chain));
        Ok(Some(Alias { local, value }))
    }

    /// Declares the name of a slot of a multiset.
    pub(super) fn slot(
        &mut self,
        binding: &'a Binding,
        multiset: Outcome<Place>,
    ) -> Outcome<(LocalId, Place)> {
        let ty = self.multiset(&multiset).and_then(|(capacity, _)| {
            self.add_type(TypeKind::Range { low: 0, high: i128::from(capacity) - 1 }, binding.name.span)
        });
        self.slot_types.extend(ty);
        Ok((self.declare_local(&binding.name, ty, Access::Quantified)?, multiset?))
    }

    /// Checks `i: m, p`, with `place` to check the multiset.
    pub(super) fn slot_test(
        &mut self,
        test: &'a ast::SlotTest,
        place: fn(&mut Self, &'a ast::Expr) -> Outcome<Place>,
    ) -> Outcome<SlotTest> {
        let multiset = place(self, &test.slot.value);
        let (slot, test) = self.scoped(|this| (this.slot(&test.slot, multiset), this.condition(&test.test)));
        let (slot, multiset) = slot?;
        Ok(SlotTest { slot, multiset, test: test? })
    }
}
