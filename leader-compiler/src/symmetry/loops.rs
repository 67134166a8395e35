//! Whether a loop over a scalarset ends alike in every order of its iterations.
//!
//! Two accesses in different iterations *conflict* unless they cannot overlap, both read, both
//! store the same value, or both are the same [`Update`]. A store that is dead when its iteration
//! ends conflicts with nothing. An iteration that makes no conflicting access reads the same values
//! in any order, and changes nothing that another could notice. So the loop ends alike in every
//! order if at most one iteration makes such an access, and no iteration cuts it short.
//!
//! The search checks the rest. A watched loop runs all its iterations, to see that they do not end
//! it in different ways, and counts those that run a conflicting statement. If there are two,
//! nothing is claimed: the whole step is run in every order, and the results are compared.

use super::sends::Sends;
use super::{Analysis, Scalarsets, Watch};
use crate::ir::access::{
    Access, Base, Effect, Footprint, Loop, LoopKind, Node, Origin, Path, Term, Update, visit,
};

impl Analysis<'_> {
    pub fn judge_loop(&mut self, Loop { kind, name, body, span }: &Loop) {
        let (&LoopKind::Quantified { is_statement, .. }, &Some(name)) = (kind, name) else { return };
        let sets = self.order.involved(self.model.locals[name].ty);
        if sets == 0 {
            return;
        }
        let footprint = self.footprint(body);
        if !is_statement && footprint.changes().next().is_some() {
            return self.findings.obstruct(sets, *span, "a `forall` or an `exists` over it has side effects");
        }
        let mut returns = false;
        visit(body, &mut |node| returns |= matches!(node, Node::Return));
        let abandons = footprint.changes().any(|(_, change)| change.path.base == Base::Assumption);
        let sends_last = abandons && Sends::of(body, &self.sends) != Sends::Earlier;
        let mut conflicting = Vec::new();
        for (position, change) in footprint.changes() {
            // Whether it happens at all depends on the order if another iteration can end the loop.
            let shows_early_end = match change.path.base {
                Base::Coverage => returns || abandons,
                Base::State | Base::Variable(_) | Base::Parameter(..) => returns,
                _ => false,
            };
            conflicting.extend(shows_early_end.then_some(position));
            if change.effect == Effect::Update(Update::Add) {
                self.findings.adding |= sets;
            }
            if self.liveness.is_dead(&change.path, name, self.aliases) {
                continue;
            }
            if let Effect::Update(Update::Flag(_)) = change.effect {
                self.mark(&footprint, position, sets);
            }
            let others =
                [false, true].into_iter().flat_map(|changes| footprint.near(change.path.base, changes));
            let rivals = others
                .filter(|&other| self.conflict(change, footprint.at(other), Base::Counter(name), sends_last));
            conflicting.extend(rivals.flat_map(|rival| [position, rival]));
        }
        // Any read can fail, so a quantifier that stops early is always watched.
        let needs = [
            (!is_statement || abandons, Watch::Faults),
            (returns, Watch::Results),
            (!conflicting.is_empty(), Watch::Conflicts),
        ];
        let level = needs
            .into_iter()
            .filter_map(|(is_needed, level)| is_needed.then_some(level))
            .chain(self.order.watch(name))
            .max();
        self.order.watches.extend(level.map(|level| (name, level)));
        self.findings.has_conflicts |= !conflicting.is_empty();
        conflicting.sort_unstable();
        conflicting.dedup();
        conflicting.into_iter().for_each(|position| self.mark(&footprint, position, 0));
    }

    /// Whether it can matter which comes first, if they happen for two values of a counter.
    fn conflict(&self, a: &Access, b: &Access, counter: Base, sends_last: bool) -> bool {
        let is_own = |term: &Term| matches!(term, Term::Load(path) if path.base == counter);
        let is_invariant = |term: &Term| term.rests_on(&mut |path: &Path| path.base != counter);
        let avoids = |access: &Access, other: &Term| {
            is_invariant(other) && access.distinct.iter().any(|pair| is_own(&pair.0) && pair.1 == *other)
        };
        let differ =
            |x: &Term, y: &Term| is_own(x) && (is_own(y) || avoids(a, y)) || is_own(y) && avoids(b, x);
        let commute = a.effect == b.effect
            && match &a.effect {
                Effect::Write(value) => is_invariant(value),
                Effect::Update(Update::Send) => sends_last,
                _ => true,
            };
        !commute && self.aliases.overlap_unless(&a.path, &b.path, &differ)
    }

    /// Marks the statements behind an access: as flags in loops over `sets`, or with none as conflicting.
    fn mark(&mut self, footprint: &Footprint, position: usize, sets: Scalarsets) {
        let mut pending = Vec::from_iter(&footprint.accesses[position]);
        while let Some(&origin) = pending.pop() {
            match origin {
                _ if !self.traced.insert((origin, sets)) => {}
                Origin::Callee(routine, position) => {
                    pending.extend(&self.summaries.of_routine(routine).accesses[position])
                }
                Origin::Statement(span) if sets == 0 => _ = self.order.conflicting.insert(span),
                Origin::Statement(span) => *self.order.flags.entry(span).or_default() |= sets,
            }
        }
    }
}
