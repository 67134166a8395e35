//! Whether the iterations of a loop over a scalarset can affect each other.

use std::collections::BTreeMap;

use super::Watch;
use super::event::{Effect, Event, History, Loop, Step, Storage, Symbol, Term, Update};
use super::walk::Walk;

impl Walk<'_> {
    pub fn judge_loops(&mut self) {
        let history = std::mem::take(&mut self.history);
        for (number, this) in history.loops.iter().enumerate() {
            let Some((local, _)) = this.over else { continue };
            self.statement = this.span;
            let mut acts = self.conflicts(&history, number);
            if this.returns {
                let lasts =
                    |event: &Event| event.effect != Effect::Read && event.path.storage.outlives(this.frame);
                acts.extend(this.events.clone().filter(|&at| lasts(&history.events[at])));
                self.order.require(local, Watch::Results);
            }
            if !acts.is_empty() {
                self.order.require(local, Watch::Acts);
                self.order.acts.extend(acts.into_iter().map(|at| history.events[at].statement));
            }
        }
    }

    /// The events of a loop whose order, between two iterations, could show.
    fn conflicts(&mut self, history: &History, number: usize) -> Vec<usize> {
        let (this, events) = (&history.loops[number], &history.events);
        let mut shared: BTreeMap<Storage, Vec<usize>> = BTreeMap::new();
        if self.afford(this.events.len()) {
            for at in this.events.clone().filter(|&at| events[at].path.storage.outlives(this.symbol)) {
                shared.entry(events[at].path.storage).or_default().push(at);
            }
        }
        let mut conflicts = Vec::new();
        for group in shared.values() {
            for &change in group.iter().filter(|&&at| events[at].effect != Effect::Read) {
                if !self.afford(group.len()) {
                    return conflicts;
                }
                let rivals =
                    group.iter().filter(|&&other| clash(&events[change], &events[other], this.symbol));
                let rivals: Vec<usize> = rivals.copied().collect();
                if !rivals.is_empty() && !self.is_temporary(history, number, change) {
                    conflicts.push(change);
                    conflicts.extend(rivals);
                }
            }
        }
        conflicts
    }

    /// Whether a change is to a local variable that is overwritten before anything outside this
    /// iteration reads it.
    fn is_temporary(&mut self, history: &History, number: usize, change: usize) -> bool {
        let (this, events, changed) = (&history.loops[number], &history.events, &history.events[change].path);
        if !matches!(changed.storage, Storage::Local(_)) || !self.afford(events.len() + number) {
            return false;
        }
        // Control comes from another iteration only through one of these positions.
        let around = |outer: &&Loop| outer.events.contains(&change);
        let mut entries: Vec<usize> =
            history.loops[..=number].iter().filter(around).map(|l| l.events.start).collect();
        entries.push(this.events.end);
        let touching: Vec<usize> =
            (entries[0]..events.len()).filter(|&at| events[at].path.overlaps(changed)).collect();
        let is_fixed = |step: &Step| matches!(step, Step::Field(_) | Step::Index(Term::Constant(..)));
        let is_shielded = |read: usize| {
            let entry = entries[entries.partition_point(|&entry| entry <= read) - 1];
            touching.iter().filter(|at| (entry..read).contains(at)).map(|&at| &events[at]).any(|write| {
                matches!(write.effect, Effect::Write(_))
                    && read < write.certain_until
                    && (write.path.covers(&events[read].path)
                        || write.path.covers(changed) && write.path.steps.iter().all(is_fixed))
            })
        };
        self.afford(touching.len() * touching.len())
            && touching.iter().all(|&at| matches!(events[at].effect, Effect::Write(_)) || is_shielded(at))
    }
}

/// Whether it can matter which comes first, if they happen in two iterations of a loop.
fn clash(a: &Event, b: &Event, symbol: Symbol) -> bool {
    let own = Term::Symbol(symbol);
    let avoids = |event: &Event, other: Term| {
        other.outlives(symbol)
            && event.distinct.iter().any(|&pair| pair == (own, other) || pair == (other, own))
    };
    let differ = |x, y| x == own && (y == own || avoids(a, y)) || y == own && avoids(b, x);
    let commute = match (a.effect, b.effect) {
        (Effect::Write(x), Effect::Write(y)) => {
            x == y && x.outlives(symbol) && a.path.steps.len() == b.path.steps.len()
        }
        (Effect::Update(x), Effect::Update(y)) if x == y => a.path.steps.len() == b.path.steps.len(),
        _ => spares(a, b) || spares(b, a),
    };
    !commute && a.path.overlaps_unless(&b.path, differ)
}

/// Adding to a multiset leaves alone the slots that are in use.
fn spares(add: &Event, other: &Event) -> bool {
    add.effect == Effect::Update(Update::Add)
        && matches!(other.path.steps.get(add.path.steps.len() - 1), Some(Step::Slot(_)))
}
