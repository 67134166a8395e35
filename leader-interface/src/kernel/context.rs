use super::watch::OrderCheck;
use super::{Lanes, Origin, Scalarsets, Sink};

/// How a piece of generated code ended: one of the constants here, or `FAULT` plus a site.
pub type Status = u32;

/// It ran to its end; a condition was true.
pub const DONE: Status = 0;
/// The instance does not exist in this state, is disabled, or was abandoned.
pub const DISABLED: Status = 1;
/// A condition was false; a step led to a state that an assumption drops.
pub const REFUTED: Status = 2;
/// The status of the first site.
pub const FAULT: Status = 3;

/// The most `put` statements that one firing shows. An endless loop would fill the memory with them.
const MOST_PUTS: u32 = 10_000;

/// What generated code can reach besides the state.
pub struct StepContext<'a> {
    /// The offending value of the last fault.
    pub value: i128,
    /// The loop iterations and calls that this firing has left.
    pub fuel: u32,
    /// The recursive calls that may still be opened.
    pub depth: u32,
    /// Whether notes are wanted.
    pub noting: bool,
    /// Set when an `assume` or a bound abandons a step, which is then no refusal by its guard.
    pub abandoned: bool,
    /// If refusals are wanted, whether a ruleset's filter has left out the current instance.
    pub(super) filtered: Option<bool>,
    /// The scalarsets whose order is watched.
    pub watched: Scalarsets,
    /// Counts the statements that at most one iteration of a watched loop may run.
    pub conflicting: u32,
    /// The lanes in which a bit-sliced guard has found the current instance enabled.
    pub(super) known_enabled: Lanes,
    /// The status of the first code that was found to depend on an order.
    pub(super) order_dependence: Option<Status>,
    pub(super) order: OrderCheck,
    /// The last firing that met a `put`, and how many it met.
    pub(super) puts: (Origin, u32),
    pub(super) origin: Origin,
    pub(super) skipped: &'a [bool],
    pub(super) truths: &'a mut [Lanes],
    pub(super) sink: &'a mut dyn Sink,
}

impl<'a> StepContext<'a> {
    #[inline]
    pub(super) fn new(
        noting: bool,
        watched: Scalarsets,
        origin: Origin,
        skipped: &'a [bool],
        truths: &'a mut [Lanes],
        sink: &'a mut dyn Sink,
    ) -> Self {
        let (known_enabled, abandoned, filtered, value, fuel, depth, conflicting, order_dependence, order) = Default::default();
        let puts = (origin, 0);
        StepContext { known_enabled, abandoned, filtered, value, fuel, depth, noting, watched, conflicting, order_dependence, order, puts, origin, skipped, truths, sink }
    }

    /// Whether the predicate at this position is left out of the check.
    #[inline]
    pub fn skips(&self, predicate: u32) -> bool {
        self.skipped.get(predicate as usize) == Some(&true)
    }

    /// Whether the guard of the current step is known to hold, with no fault or other effect.
    #[inline(always)]
    pub fn is_known_enabled(&self) -> bool {
        self.known_enabled >> self.origin.lane() & 1 == 1
    }

    /// Says that a ruleset's filter leaves out the current instance, and returns whether to end it here. If
    /// refusals are wanted it goes on to its guard, so as to note the items that name it.
    #[inline(always)]
    pub fn refuse(&mut self) -> bool {
        self.filtered.as_mut().map(|filtered| *filtered = true).is_none()
    }

    /// Runs code that is no part of the step, and so neither sends its notes nor abandons it.
    #[inline(always)]
    pub fn quietly(&mut self, code: impl FnOnce(&mut Self) -> Status) -> Status {
        let outer = (std::mem::take(&mut self.noting), self.abandoned);
        let status = code(self);
        (self.noting, self.abandoned) = outer;
        status
    }

    /// Records that the current state meets the goal with this truth slot.
    #[inline]
    pub fn cover(&mut self, slot: usize) {
        self.truths[slot] |= 1 << self.origin.lane();
        self.order.covered |= 1 << slot.min(63);
    }

    /// The same for a bound. Which one a step meets first may depend on the order of a loop.
    #[inline]
    pub fn meet_bound(&mut self, slot: usize) {
        self.truths[slot] |= 1 << self.origin.lane();
    }

    /// Calls an `EXTERN` function.
    pub fn call(&mut self, function: u32, arguments: &[&[u64]], result: &mut [u64]) -> Status {
        self.sink.call(function, arguments, result).map_or_else(|site| FAULT + site, |()| DONE)
    }

    /// Counts a `put` of the current step, and says whether it is to be shown.
    #[cold]
    #[inline(never)]
    pub fn may_put(&mut self) -> bool {
        let earlier = if self.puts.0 == self.origin { self.puts.1 } else { 0 };
        self.puts = (self.origin, earlier.saturating_add(1));
        earlier < MOST_PUTS
    }

    /// Sends a note of the current step.
    #[cold]
    #[inline(never)]
    pub fn note(&mut self, note: u32, value: &[u64]) {
        self.sink.note(self.origin, note, value);
    }
}
