//! Gives the symbolic engine turns between the levels of a large explicit search.
//!
//! Turns are measured in work: an estimate of the explicit search's, from counts that do not depend
//! on its threads, and the symbolic engine's own. So the same engine answers on every machine.

use std::cell::Cell;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{Builder, Scope, ScopedJoinHandle};

use crate::budget::Budget;
use crate::description::Description;
use crate::explicit::Outlook;
use crate::symbolic::{Meter, Supervisor, stack_bytes};
use crate::temporal::schema::instances;
use crate::{Count, Limit, Report};

/// The explicit search is left alone for this much work, which is roughly in nanoseconds on two cores.
const HEAD_START: u64 = 2_500_000_000;
/// It is also left alone for the time that building the traced kernel takes, by the sites in it.
const BUILD_PER_SITE: u64 = 500_000;

/// The explicit work that pays for one unit of symbolic work: while the symbolic engine has found
/// more states, while it has not but the levels are growing, and once they shrink.
const PRICE_AHEAD: u64 = 4;
const PRICE_GROWING: u64 = 50;
const PRICE_SHRINKING: u64 = 200;

/// What the symbolic engine may spend.
#[derive(Clone, Copy)]
struct Turn {
    credit: u64,
    explicit_states: u64,
    is_growing: bool,
    /// Whether the explicit search has given up. Work is then free while the symbolic engine is ahead.
    is_last: bool,
}

/// Runs the symbolic engine to its end, under a supervisor.
pub(super) type Check<'env> = dyn Fn(&Supervisor) -> Report + Sync + 'env;

pub(super) struct Turns<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    check: &'env Check<'env>,
    description: &'env Description,
    budget: &'env Budget,
    /// The explicit work so far, with the level that comes next.
    work: u64,
    last: Turn,
    symbolic: SymbolicThread<'scope>,
    /// The memory that the symbolic engine holds.
    pub held: u64,
}

enum SymbolicThread<'scope> {
    NotStarted,
    Waiting { thread: ScopedJoinHandle<'scope, Report>, turns: Sender<Turn>, yields: Receiver<()> },
    Ended(Option<Box<Report>>),
}

impl<'scope, 'env> Turns<'scope, 'env> {
    pub fn new(
        scope: &'scope Scope<'scope, 'env>,
        check: &'env Check<'env>,
        description: &'env Description,
        budget: &'env Budget,
    ) -> Self {
        let last = Turn { credit: 0, explicit_states: 0, is_growing: true, is_last: false };
        Turns {
            scope,
            check,
            description,
            budget,
            work: 0,
            last,
            symbolic: SymbolicThread::NotStarted,
            held: 0,
        }
    }

    /// Gives the symbolic engine the turn that the next level pays for. It fails if that engine answers.
    pub fn before_level(&mut self, outlook: Outlook) -> Result<(), Limit> {
        let free = HEAD_START + BUILD_PER_SITE * self.description.sites.len() as u64;
        let paid = self.work.max(free);
        self.work = self.work.saturating_add(self.estimate(&outlook));
        if self.work > paid {
            let (explicit_states, is_growing) =
                (outlook.expanded + outlook.next, outlook.next > outlook.previous);
            self.give(Turn { credit: self.work - paid, explicit_states, is_growing, is_last: false });
        }
        match &self.symbolic {
            SymbolicThread::Ended(Some(report))
                if report.failure.is_some() || report.incomplete.is_none() =>
            {
                Err(Limit::Cancelled)
            }
            _ => Ok(()),
        }
    }

    /// The work of the next level, if its states have as many steps as those before.
    fn estimate(&self, outlook: &Outlook) -> u64 {
        let Description { words, rules, .. } = self.description;
        let instances: u64 = rules.iter().map(|rule| u64::from(instances(&rule.parameters))).sum();
        let per_step = (5 + *words as u64 * 3 / 4) << u32::from(outlook.is_reduced);
        let steps =
            u128::from(outlook.next) * u128::from(outlook.transitions) / u128::from(outlook.expanded.max(1));
        let work = steps * u128::from(per_step) + u128::from(outlook.next) * u128::from(20 + instances / 8);
        work.try_into().unwrap_or(u64::MAX)
    }

    /// Lets the symbolic engine go on by itself, if it has had a turn.
    pub fn hand_over(&mut self) {
        if matches!(&self.symbolic, SymbolicThread::Ended(Some(report)) if report.incomplete == Some(Limit::Memory))
        {
            // The memory that it lacked is free now.
            self.symbolic = SymbolicThread::NotStarted;
        } else if matches!(self.symbolic, SymbolicThread::NotStarted) {
            return;
        }
        self.give(Turn { credit: self.work.saturating_mul(2), is_last: true, ..self.last });
    }

    fn give(&mut self, turn: Turn) {
        let before = self.budget.reserved();
        self.last = turn;
        if matches!(self.symbolic, SymbolicThread::NotStarted) {
            self.symbolic = self.start();
        }
        if let SymbolicThread::Waiting { turns, yields, .. } = &self.symbolic
            && (turns.send(turn).is_err() || yields.recv().is_err())
        {
            self.symbolic = SymbolicThread::Ended(self.finish().map(Box::new));
        }
        self.held = (self.held + self.budget.reserved()).saturating_sub(before);
    }

    fn start(&self) -> SymbolicThread<'scope> {
        let ((turns, next_turn), (yielded, yields), check) = (channel::<Turn>(), channel(), self.check);
        let run = move || {
            let (turn, charged) = (Cell::new(next_turn.recv().ok()), Cell::new(0));
            check(&|meter: &Meter| {
                let mut now = turn.get().ok_or(Limit::Cancelled)?;
                let mut due = (meter.work() - charged.replace(meter.work()))
                    .saturating_mul(now.price(&meter.states.borrow()));
                while due > now.credit {
                    due -= now.credit;
                    turn.set(yielded.send(()).ok().and_then(|()| next_turn.recv().ok()));
                    now = turn.get().ok_or(Limit::Cancelled)?;
                }
                turn.set(Some(Turn { credit: now.credit - due, ..now }));
                Ok(())
            })
        };
        symbolic_thread(self.description)
            .spawn_scoped(self.scope, run)
            .map_or(SymbolicThread::Ended(None), |thread| SymbolicThread::Waiting { thread, turns, yields })
    }

    /// Stops the symbolic engine, and gives its report if it ever ran.
    pub fn finish(&mut self) -> Option<Report> {
        match std::mem::replace(&mut self.symbolic, SymbolicThread::Ended(None)) {
            SymbolicThread::NotStarted => None,
            SymbolicThread::Ended(report) => report.map(|report| *report),
            SymbolicThread::Waiting { thread, turns, .. } => {
                drop(turns);
                Some(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            }
        }
    }
}

pub(super) fn symbolic_thread(description: &Description) -> Builder {
    Builder::new().name("leader".into()).stack_size(stack_bytes(description))
}

impl Turn {
    fn price(self, symbolic_states: &Count) -> u64 {
        match *symbolic_states > Count::from(self.explicit_states) {
            true if self.is_last => 0,
            true => PRICE_AHEAD,
            false if self.is_growing => PRICE_GROWING,
            false => PRICE_SHRINKING,
        }
    }
}
