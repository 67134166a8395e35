//! Whether code can see the order of a multiset's slots.
//!
//! Slots are sorted by their items between steps, so their order changes when members are renamed.
//! Within a step it also follows the order in which a loop adds items. Code cannot see it if:
//!
//! 1. The name of a slot is used only in its own multiset, and compared only with names of the same.
//! 2. The test of a multiset's items writes nothing, and one that removes items reads no item but
//!    its own. Then each slot's result is independent of the others.
//! 3. A chosen slot is not used once an item may have been put into it that the order decides.
//!
//! Under these, a name stands for one item and never for a position. All else is an obstacle.

use super::{Analysis, Scalarsets};
use crate::ir::LocalId;
use crate::ir::access::{
    Access, Base, Effect, Footprint, Loop, LoopKind, Node, Path, Step, Term, Update, visit,
};
use crate::span::Span;

/// What may have happened to a chosen slot and its multiset, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Intact,
    /// No other slot was emptied. Empty slots come last, so in any order the next item goes here.
    Removed,
    OthersRemoved,
    Refilled,
}

impl Analysis<'_> {
    /// Judges one node of a body.
    pub fn judge_slots(&mut self, node: &Node, body: &[Node]) {
        match node {
            Node::Access(_, Effect::Write(value), span) if value.slot().is_some() => {
                self.sees_slots(Scalarsets::MAX, *span, "a `?:` picks a multiset's slot");
            }
            Node::Access(path, Effect::Read, span) => {
                if let [multiset @ .., Step::Slot(slot), Step::Occupancy] = &path.steps[..]
                    && self
                        .multiset(slot.slot())
                        .is_none_or(|own| own.base != path.base || own.steps != multiset)
                {
                    self.sees_slots(Scalarsets::MAX, *span, "a slot of one multiset may be used in another");
                }
            }
            Node::CompareSlots([a, b], span)
                if self.multiset(*a).is_none() || self.multiset(*a) != self.multiset(*b) =>
            {
                self.sees_slots(Scalarsets::MAX, *span, "slots of two multisets may be compared");
            }
            Node::Loop(Loop {
                kind: LoopKind::Items { multiset, removes },
                name: Some(name),
                body,
                span,
            }) => {
                let footprint = self.footprint(body);
                let cell = self.bind_slot(*name, multiset, &footprint);
                let reads_others = |read: &Access| {
                    let is_own = read.path.steps.get(multiset.steps.len()) == cell.steps.last()
                        && read.path.base == cell.base;
                    !is_own && self.aliases.overlap(&read.path, multiset)
                };
                if footprint.changes().next().is_some() {
                    self.sees_slots(
                        Scalarsets::MAX,
                        *span,
                        "the test of a multiset's items has side effects",
                    );
                } else if *removes && footprint.accesses.keys().any(reads_others) {
                    let sets = self.order.involved(multiset.ty(self.model));
                    self.sees_slots(sets, *span, "the test of a `MultisetRemovePred` reads the multiset");
                }
            }
            Node::Choose(name, multiset) => {
                let cell = self.bind_slot(*name, multiset, &self.footprint(body));
                if self.follow(body, &cell, Stage::Intact).is_none() {
                    let (sets, span) =
                        (self.order.involved(multiset.ty(self.model)), self.model.locals[*name].span);
                    self.sees_slots(sets, span, "a chosen slot is used after it may have been refilled");
                }
            }
            _ => {}
        }
    }

    fn sees_slots(&mut self, sets: Scalarsets, span: Span, reason: &'static str) {
        self.findings.obstruct(sets, span, reason);
        self.findings.slot_order.get_or_insert((span, reason));
    }

    fn multiset(&self, slot: Option<LocalId>) -> Option<&Path> {
        self.multisets.get(&slot?)
    }

    /// Gives the slot's path. It has no multiset if the indices of that can change in its `scope`.
    fn bind_slot(&mut self, name: LocalId, multiset: &Path, scope: &Footprint) -> Path {
        let mut is_stable = |path: &Path| !scope.may_change(path, self.aliases);
        if multiset.terms().all(|term| term.rests_on(&mut is_stable)) {
            self.multisets.insert(name, multiset.clone());
        } else {
            self.multisets.remove(&name);
        }
        multiset.then(&[Step::Slot(Term::load(Base::Slot(name)))])
    }

    /// The stage after some code, or `None` if it may use the slot after it was refilled.
    fn follow(&self, code: &[Node], cell: &Path, mut stage: Stage) -> Option<Stage> {
        for node in code {
            match node {
                Node::Return | Node::Fail => return Some(Stage::Intact),
                Node::Branch(arms) => {
                    let mut after = Stage::Intact;
                    for arm in arms {
                        stage = self.follow(&arm.test, cell, stage)?;
                        after = after.max(self.follow(&arm.body, cell, stage)?);
                    }
                    stage = after;
                }
                Node::Access(_, Effect::Read, _) => {
                    (stage != Stage::Refilled || !uses(node, cell)).then_some(())?
                }
                _ => {
                    // The accesses of a call or a loop may come in any order.
                    let footprint = self.footprint(std::slice::from_ref(node));
                    for _ in 0..2 {
                        stage = footprint
                            .changes()
                            .fold(stage, |stage, (_, it)| stage.max(self.after(it, cell, stage)));
                    }
                    (stage != Stage::Refilled || !uses(node, cell)).then_some(())?;
                }
            }
        }
        Some(stage)
    }

    fn after(&self, change: &Access, cell: &Path, stage: Stage) -> Stage {
        let multiset = Path { base: cell.base, steps: cell.steps[..cell.steps.len() - 1].to_vec() };
        let (length, last) = (change.path.steps.len(), change.path.steps.last());
        match &change.effect {
            _ if length > cell.steps.len() || last == Some(&Step::Occupancy) => stage,
            _ if !self.aliases.overlap(&change.path, &multiset) => stage,
            Effect::Update(Update::Add) if length < cell.steps.len() => stage,
            Effect::Update(Update::Add)
                if stage == Stage::Intact || stage == Stage::Removed && !change.repeated =>
            {
                stage
            }
            Effect::Update(Update::Remove) if length == cell.steps.len() && last == cell.steps.last() => {
                Stage::Removed
            }
            Effect::Update(Update::Remove) if length == cell.steps.len() => Stage::OthersRemoved,
            Effect::Write(_) if length == cell.steps.len() => stage,
            Effect::Write(Term::Undefined | Term::Cleared) => Stage::OthersRemoved,
            _ => Stage::Refilled,
        }
    }
}

/// Whether a node names a slot or its item. Every reference to the item has the slot in its path.
fn uses(node: &Node, cell: &Path) -> bool {
    let slot = cell.terms().last().and_then(Term::slot);
    let names = |path: &Path| {
        slot.is_some_and(|name| path.base == Base::Slot(name)) || path.terms().any(|term| term.slot() == slot)
    };
    let mut found = false;
    visit(std::slice::from_ref(node), &mut |node| match node {
        Node::Access(path, ..) => found |= names(path),
        Node::Call(call) => found |= call.arguments.iter().any(names),
        _ => {}
    });
    found
}
