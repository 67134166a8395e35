//! Code that can see the order of a multiset's slots.
//!
//! Slots are sorted by their items, so that order changes when members are renamed. While a rule
//! runs, it also follows the order in which a loop adds items.

use super::Scalarsets;
use super::event::{Effect, Path, Step, Term, Update};
use super::walk::{Binding, Walk};
use crate::ir::{Comparison, Expr, ExprKind, LocalId, Place, SlotTest};
use crate::span::Span;

impl Walk<'_> {
    pub fn bind_slot(&mut self, local: LocalId, multiset: &Place) -> (Path, Term) {
        let (path, slot) = (self.locate(multiset), self.unknown());
        self.bindings.insert(local, Binding::Value(slot));
        self.slots.insert(slot, (path.clone(), self.order.involved(multiset.ty)));
        (path, slot)
    }

    /// The path of a slot. That it is occupied is read here.
    pub fn slot(&mut self, multiset: &Path, slot: &Expr) -> Path {
        let value = self.value(slot);
        if self.slots.get(&value).is_none_or(|(own, _)| own != multiset) {
            self.slot_order.push((
                Scalarsets::MAX,
                slot.span,
                "a slot of one multiset may be used in another",
            ));
        }
        let path = multiset.then(Step::Slot(value));
        self.record(path.then(Step::Room), Effect::Read);
        path
    }

    pub fn compare_slots(&mut self, left: Term, right: Term, span: Span) {
        if self.slots.get(&left) != self.slots.get(&right) {
            self.slot_order.push((Scalarsets::MAX, span, "slots of two multisets may be compared"));
        }
        self.compared.extend([left, right].into_iter().filter(|term| self.slots.contains_key(term)));
    }

    /// A `MultisetCount`, or a `MultisetRemovePred` if it `removes`.
    pub fn test_slots(&mut self, SlotTest { slot, multiset, test }: &SlotTest, removes: bool) {
        let (path, slot) = self.bind_slot(*slot, multiset);
        let cell = path.then(Step::Slot(slot));
        let items = match self.sought(test, &cell) {
            Some(item) => {
                self.record(path.then(Step::Items(item)), Effect::Read);
                Step::Items(item)
            }
            None => {
                self.record(path.clone(), Effect::Read);
                let (first, symbol, sets) = (self.now(), self.symbol(), self.order.involved(multiset.ty));
                let compared = self.compared.len();
                self.perhaps(|walk| walk.value(test));
                let mut paths = self.history.events[first..].iter().map(|event| &event.path);
                if self.history.writes_beyond(first, symbol) {
                    let reason = "the test of a multiset's items has side effects";
                    self.slot_order.push((Scalarsets::MAX, test.span, reason));
                } else if removes && paths.any(|read| read.overlaps(&path) && !cell.covers(read)) {
                    self.slot_order.push((
                        sets,
                        test.span,
                        "the test of a `MultisetRemovePred` reads the multiset",
                    ));
                }
                // A test can find another slot's item by its position, so that is a use of it.
                for other in self.compared.split_off(compared) {
                    self.record(self.slots[&other].0.then(Step::Slot(other)).then(Step::Room), Effect::Read);
                }
                Step::Slot(slot)
            }
        };
        if removes {
            self.resize(&path, items, Update::Remove);
        }
    }

    /// The member that a test such as `m[i] = p` looks for. Such a test cannot fail.
    fn sought(&mut self, test: &Expr, cell: &Path) -> Option<Term> {
        let ExprKind::Compare(Comparison::Equal, left, right) = &test.kind else { return None };
        [(left, right), (right, left)].into_iter().find_map(|(item, member)| {
            let ExprKind::Read(item) = &item.kind else { return None };
            let is_member = self.order.involved(member.ty) != 0 && self.model.types.is_simple(member.ty);
            self.name(member)
                .filter(|_| is_member && !item.calls() && self.peek(|walk| walk.locate(item)) == *cell)
        })
    }

    pub fn judge_slots(&mut self, chosen: &[Term]) {
        for slot in chosen {
            let (multiset, sets) = self.slots[slot].clone();
            if let Some(span) = self.refilled(&multiset, *slot) {
                self.slot_order.push((sets, span, "a chosen slot is used after it may have been refilled"));
            }
        }
        if self.slot_order.is_empty() {
            return;
        }
        let events = &self.history.events;
        let adding = (self.history.loops.iter())
            .filter(|this| {
                events[this.events.clone()].iter().any(|event| event.effect == Effect::Update(Update::Add))
            })
            .fold(0, |all, this| all | this.sets());
        for (sets, span, reason) in self.slot_order.drain(..) {
            self.order.obstruct(sets | adding, span, reason);
        }
    }

    /// A use of a chosen slot whose item may by then depend on the order. If only that slot was
    /// emptied, the next item goes there whatever its position, since the empty slots come last.
    fn refilled(&mut self, multiset: &Path, slot: Term) -> Option<Span> {
        let (cell, depth) = (multiset.then(Step::Slot(slot)), multiset.steps.len());
        let (mut uses, mut overwrites, mut adds, mut own, mut others) =
            (vec![], vec![], vec![], vec![], vec![]);
        for (at, event) in
            self.history.events.iter().enumerate().filter(|(_, event)| event.path.overlaps(&cell))
        {
            let (is_use, length) = (cell.covers(&event.path), event.path.steps.len());
            uses.extend(is_use.then_some(at));
            match event.effect {
                Effect::Write(Term::Symbol(_)) | Effect::Update(Update::Add) if length <= depth => {
                    overwrites.push(at)
                }
                Effect::Update(Update::Add) if length == depth + 1 => adds.push(at),
                Effect::Update(Update::Remove) if length == depth + 1 && is_use => own.push(at),
                Effect::Update(Update::Remove) if length == depth + 1 => others.push(at),
                Effect::Write(_) if length <= depth => others.push(at),
                _ => {}
            }
        }
        let pairs = (uses.len() + own.len() + others.len()) * (adds.len() + overwrites.len());
        if !self.afford(pairs * (1 + (self.history.loops.len() + self.history.arms.len()) / 64)) {
            return None;
        }
        let history = &self.history;
        let after = |earlier: &[usize], at: usize| earlier.iter().any(|&first| history.can_follow(first, at));
        let in_loop = |at| history.loops.iter().any(|this| this.over.is_some() && this.events.contains(&at));
        overwrites
            .extend(adds.into_iter().filter(|&add| after(&others, add) || in_loop(add) && after(&own, add)));
        uses.into_iter().find(|&at| after(&overwrites, at)).map(|at| history.events[at].statement)
    }
}
