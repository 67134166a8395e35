//! Finds the items of multisets that are read after they may have been removed.
//!
//! An alias or a parameter names the slot that an item is in, so it goes undefined with the item.

use indexmap::{IndexMap, IndexSet};

use crate::ir::access::{Base, Effect, Invocation, Node, Path, Step, Term, Update};
use crate::ir::{Binder, LocalId, Model, Position, RoutineEffects, Rule, TypeKind};
use crate::span::Span;

/// The first statement of each rule that reads a chosen item too late.
pub fn late_reads(model: &Model, effects: &RoutineEffects) -> IndexSet<Span> {
    let chooses = |rule: &&Rule| rule.context.iter().any(|binder| matches!(binder, Binder::Choose { .. }));
    let rules = Vec::from_iter(model.rules.iter().filter(chooses));
    let mut routines = Vec::new();
    for code in effects.routine_code().iter().filter(|_| !rules.is_empty()) {
        routines.push(Walk::over(model, &routines, code));
    }
    let rules = rules.iter().map(|rule| Walk::over(model, &routines, &effects.rule_code(model, rule)));
    rules.filter_map(|summary| summary.late).collect()
}

/// A multiset that has lost the item in a slot, or any items.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Removal {
    multiset: Path,
    slot: Option<LocalId>,
}

#[derive(Default)]
struct Summary {
    removals: IndexSet<Removal>,
    /// The first read of each parameter, and the first after each removal.
    reads: IndexMap<(usize, Option<Removal>), Span>,
    late: Option<Span>,
}

struct Walk<'a> {
    model: &'a Model,
    routines: &'a [Summary],
    chosen: Vec<LocalId>,
    /// The removals on the way to here.
    removed: IndexSet<Removal>,
    summary: Summary,
}

impl Walk<'_> {
    fn over(model: &Model, routines: &[Summary], code: &[Node]) -> Summary {
        let (chosen, removed, summary) = Default::default();
        let mut walk = Walk { model, routines, chosen, removed, summary };
        walk.block(code, false);
        walk.summary
    }

    /// `again` is set in a loop's second round, in which the loops inside need only one.
    fn block(&mut self, nodes: &[Node], again: bool) {
        for node in nodes {
            match node {
                Node::Choose(slot, _) => self.chosen.push(*slot),
                Node::Access(path, effect, span) => self.access(path, effect, *span),
                Node::Call(call) => self.call(call),
                Node::Return | Node::Fail => self.removed.clear(),
                Node::Branch(arms) => {
                    let mut after = IndexSet::new();
                    for arm in arms {
                        self.block(&arm.test, again);
                        let before = self.removed.clone();
                        self.block(&arm.body, again);
                        after.extend(std::mem::replace(&mut self.removed, before));
                    }
                    self.removed = after;
                }
                Node::Loop(inner) => {
                    let before = self.removed.clone();
                    self.block(&inner.body, again);
                    self.removed.extend(before.iter().cloned());
                    if !again && self.removed.len() > before.len() {
                        self.block(&inner.body, true);
                        self.removed.extend(before);
                    }
                }
                _ => {}
            }
        }
    }

    fn access(&mut self, path: &Path, effect: &Effect, span: Span) {
        match (effect, path.steps.split_last()) {
            (Effect::Read, _) => {
                self.read(path, None, span);
                self.removed.clone().iter().for_each(|removal| self.read(path, Some(removal), span));
            }
            (Effect::Update(Update::Remove), Some((Step::Slot(item) | Step::Items(item), steps))) => {
                let slot = item.slot().filter(|slot| self.chosen.contains(slot));
                self.remove(Removal { multiset: Path { base: path.base, steps: steps.to_vec() }, slot });
            }
            (Effect::Write(Term::Undefined | Term::Cleared), _) => {
                if let TypeKind::Multiset { .. } = self.model.types[path.ty(self.model)] {
                    self.remove(Removal { multiset: path.clone(), slot: None });
                }
            }
            _ => {}
        }
    }

    fn remove(&mut self, removal: Removal) {
        if matches!(removal.multiset.base, Base::Variable(_) | Base::Parameter(..)) {
            let multiset = removal.multiset.map(|_| Term::Unknown);
            let removal = Removal { multiset, ..removal };
            self.summary.removals.insert(removal.clone());
            self.removed.insert(removal);
        }
    }

    fn read(&mut self, path: &Path, after: Option<&Removal>, span: Span) {
        if let Base::Parameter(position, _) = path.base {
            self.summary.reads.entry((position, after.cloned())).or_insert(span);
        }
        let Some(Removal { multiset, slot }) = after else { return };
        let Some(Step::Slot(item)) = path.steps.get(multiset.steps.len()) else { return };
        let is_removed = |item| self.chosen.contains(&item) && slot.is_none_or(|slot| slot == item);
        if multiset.is_prefix_of(&path.map(|_| Term::Unknown)) && item.slot().is_some_and(is_removed) {
            self.summary.late.get_or_insert(span);
        }
    }

    fn call(&mut self, call: &Invocation) {
        // A routine that calls itself has no summary yet.
        let Some(callee) = self.routines.get(call.routine.index()) else { return };
        let here = |Removal { multiset, .. }: &Removal| {
            let multiset = match multiset.base {
                Base::Parameter(position, _) => call.arguments[position].then(&multiset.steps),
                _ => multiset.clone(),
            };
            Removal { multiset: multiset.map(|_| Term::Unknown), slot: None }
        };
        for ((position, after), span) in &callee.reads {
            match after {
                Some(removal) => self.read(&call.arguments[*position], Some(&here(removal)), *span),
                None => self.access(&call.arguments[*position], &Effect::Read, *span),
            }
        }
        callee.removals.iter().for_each(|removal| self.remove(here(removal)));
    }
}
