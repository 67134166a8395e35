use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{
    StepContext, DISABLED, DONE, FAULT, FEWEST_TO_SLICE, Fault, Job, LANES, Lanes, Origin, Outcome, Planes, REFUSED, REFUTED, SlicedBool, Status,
    Tasks, copy_state,
};

/// Decides a guard or a predicate's instance for many lanes at once, as far as it can.
pub type SlicedGuard = fn(&mut Planes<'_>, Lanes, u32) -> SlicedBool;

/// Evaluates a predicate's instance on one state.
pub type Test<const WORDS: usize> = fn(&mut StepContext<'_>, &[u64; WORDS], u32) -> Status;

/// Tests an instance's guard on one state and, if it holds, builds the successor.
pub type Step<const WORDS: usize> = fn(&mut StepContext<'_>, &[u64; WORDS], &mut [u64; WORDS], u32) -> Status;

/// Where the lanes in which a predicate holds are recorded.
#[derive(Clone, Copy)]
pub enum Record {
    /// Nowhere: the test faults where it is false.
    Nowhere,
    /// In one truth slot for all instances.
    Together(usize),
    /// In a truth slot for each instance, from this one on.
    Apart(usize),
}

/// One job in progress. It goes through the model instance by instance, and through the states
/// within each: a bit-sliced guard then discards most states at once, and the same code runs many times in a
/// row, which the processor predicts well. After a fault or a request to stop, it does nothing more.
pub struct BatchRunner<'a, const WORDS: usize> {
    context: StepContext<'a>,
    states: &'a [[u64; WORDS]],
    planes: Option<Planes<'a>>,
    successors: &'a mut [[u64; WORDS]],
    origins: &'a mut [Origin],
    pending: usize,
    keep_self_loops: bool,
    /// The least status of an instance with no step that is looked into: `DISABLED` if refusals are wanted.
    noticed: Status,
    stop: &'a AtomicBool,
    firings: &'a mut [u64],
    /// The lanes that no rule of a higher priority has taken.
    live: Lanes,
    /// Where the instances that are still to come may sleep.
    asleep: &'a [Lanes],
    /// The lanes that need no further step for [`Tasks::ONE_AWAKE`].
    woken: Lanes,
    outcome: Outcome,
}

impl<'a, const WORDS: usize> BatchRunner<'a, WORDS> {
    /// Reading a wide state in vectors just after a store to one word of it stalls the processor,
    /// so such successors are compared with their parents only when they are sent off.
    const COMPARES_LATE: bool = WORDS > 2;

    /// Takes on a job. For start states, `job.states` is the one state in which all is undefined.
    #[inline]
    pub fn new(job: Job<'a>) -> Self {
        let Job { tasks, watched, stop, skipped, asleep, states: words, scratch, successors, origins, firings, truths, sink } =
            job;
        let states = words.as_chunks().0;
        BatchRunner {
            context: StepContext {
                filtered: tasks.has(Tasks::REFUSALS).then_some(false),
                ..StepContext::new(tasks.has(Tasks::NOTES), watched, Origin(0), skipped, truths, sink)
            },
            states,
            planes: (states.len() >= FEWEST_TO_SLICE).then(|| Planes::new(words, WORDS, watched, scratch)),
            successors: &mut successors.as_chunks_mut().0[..origins.len()],
            origins,
            pending: 0,
            stop,
            noticed: if tasks.has(Tasks::REFUSALS) { DISABLED } else { FAULT },
            keep_self_loops: tasks.has(Tasks::SELF_LOOPS) || tasks.has(Tasks::START),
            firings: if tasks.has(Tasks::START) { &mut [] } else { firings },
            live: Lanes::MAX.unbounded_shr((LANES - states.len()) as u32),
            asleep,
            woken: if tasks.has(Tasks::ONE_AWAKE) { 0 } else { Lanes::MAX },
            outcome: Outcome { enabled: 0, moved: 0, fault: None },
        }
    }

    /// Evaluates every instance of a predicate.
    #[inline(never)]
    pub fn inspect(
        &mut self,
        predicate: u32,
        instances: u32,
        record: Record,
        sliced: SlicedGuard,
        test: Test<WORDS>,
    ) {
        if self.context.skips(predicate) {
            return;
        }
        let mut instance = 0;
        while instance < instances && self.live != 0 && !self.stop.load(Relaxed) {
            let SlicedBool { yes: mut holding, no } = match &mut self.planes {
                Some(planes) => sliced(planes, self.live, instance),
                None => SlicedBool::UNKNOWN,
            };
            let settled = if let Record::Nowhere = record { holding } else { holding | no };
            let mut lanes = self.live & !settled;
            while lanes != 0 && !self.stop.load(Relaxed) {
                let lane = lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                self.context.origin = Origin::new(lane, predicate, instance);
                match test(&mut self.context, &self.states[lane], instance) {
                    DONE => holding |= 1 << lane,
                    status @ FAULT.. => return self.fail(true, status),
                    _ => {}
                }
            }
            match record {
                Record::Nowhere => {}
                Record::Together(slot) => self.context.truths[slot] |= holding,
                Record::Apart(first) => self.context.truths[first + instance as usize] |= holding,
            }
            instance += 1;
        }
    }

    /// Fires every enabled instance of a rule. Given a [`Step`] pointer, all rules share one copy
    /// of this loop; given the function itself, the rule gets its own.
    #[inline(never)]
    pub fn fire(
        &mut self,
        rule: u32,
        instances: u32,
        sliced: SlicedGuard,
        step: impl Fn(&mut StepContext<'_>, &[u64; WORDS], &mut [u64; WORDS], u32) -> Status,
    ) {
        let (states, keep_self_loops, stop) = (self.states, self.keep_self_loops, self.stop);
        let (mut pending, mut fired, mut enabled, mut moved) = (self.pending, 0, 0, 0);
        let mut instance = 0;
        while instance < instances && self.live != 0 && !self.stop.load(Relaxed) {
            let mut lanes = self.live;
            if let Some(planes) = &mut self.planes {
                let SlicedBool { yes, no } = sliced(planes, lanes, instance);
                (lanes, self.context.known_enabled) = (lanes & !no, yes);
                if let [asleep, later @ ..] = self.asleep {
                    self.woken |= if Self::COMPARES_LATE { enabled } else { moved };
                    let sleeping = lanes & yes & asleep & self.woken;
                    (self.asleep, lanes) = (later, lanes & !sleeping);
                    self.outcome.enabled |= sleeping;
                    fired += sleeping.count_ones() as u64;
                }
            }
            while lanes != 0 && !stop.load(Relaxed) {
                let lane = lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                if pending >= self.successors.len() {
                    self.flush(pending);
                    pending = 0;
                }
                let (state, next) = (&states[lane], &mut self.successors[pending]);
                let origin = Origin::new(lane, rule, instance);
                (self.context.origin, self.context.abandoned) = (origin, false);
                let status = step(&mut self.context, state, next, instance);
                if status == DONE || status == REFUTED {
                    let changed = Self::COMPARES_LATE || differ(state, next);
                    self.origins[pending] = origin;
                    pending += ((changed | keep_self_loops) & (status == DONE)) as usize;
                    fired += 1;
                    enabled |= 1 << lane;
                    moved |= ((changed & (!Self::COMPARES_LATE | (status == REFUTED))) as Lanes) << lane;
                } else if status >= self.noticed {
                    if self.noticed == FAULT {
                        return self.fail(false, status);
                    }
                    self.note_refusal(status);
                }
            }
            instance += 1;
        }
        self.pending = pending;
        self.woken |= if Self::COMPARES_LATE { enabled } else { moved };
        self.outcome.enabled |= enabled;
        self.outcome.moved |= moved;
        if let Some(firings) = self.firings.get_mut(rule as usize) {
            *firings += fired;
        }
    }

    /// Moves on to a lower priority, at which states with an enabled instance take no part.
    #[inline]
    pub fn lower_priority(&mut self) {
        if self.noticed == FAULT {
            self.live &= !self.outcome.enabled;
        }
    }

    /// Sends off the last successors.
    #[inline]
    pub fn finish(mut self) -> Outcome {
        if self.pending > 0 && self.outcome.fault.is_none() {
            self.flush(self.pending);
        }
        self.outcome
    }

    #[cold]
    #[inline(never)]
    fn note_refusal(&mut self, status: Status) {
        if self.context.filtered.replace(false) == Some(true) || status == DISABLED && !self.context.abandoned {
            self.context.note(REFUSED, &[]);
        }
    }

    #[inline(never)]
    fn flush(&mut self, count: usize) {
        let count = if Self::COMPARES_LATE { self.find_self_loops(count) } else { count };
        if count > 0 {
            self.context.sink.successors(self.successors[..count].as_flattened_mut(), &self.origins[..count]);
        }
    }

    /// Notes which states moved, drops the self-loops unless they are wanted, and counts the rest.
    #[inline(always)]
    fn find_self_loops(&mut self, mut count: usize) -> usize {
        let (mut index, mut witness) = (0, 0);
        if WORDS <= 8 {
            // Moving every state is quicker than a branch that is hard to predict.
            let (mut kept, mut moved) = (0, 0);
            let (successors, origins) = (&mut self.successors[..count], &mut self.origins[..count]);
            while index < count {
                let (origin, next) = (origins[index], successors[index]);
                let changed = differ(&self.states[origin.lane()], &next);
                (origins[kept], successors[kept]) = (origin, next);
                moved |= (changed as Lanes) << origin.lane();
                (index, kept) = (index + 1, kept + (changed | self.keep_self_loops) as usize);
            }
            self.outcome.moved |= moved;
            return kept;
        }
        while index < count {
            let lane = self.origins[index].lane();
            let (state, next) = (&self.states[lane], &self.successors[index]);
            // Neighbours come from one instance, so they tend to change the same word.
            let changed = state[witness] != next[witness] || find_difference(state, next, &mut witness);
            self.outcome.moved |= (changed as Lanes) << lane;
            if changed || self.keep_self_loops {
                index += 1;
            } else {
                count -= 1;
                if let Ok([hole, last]) = self.successors.get_disjoint_mut([index, count]) {
                    copy_state(hole, last);
                }
                self.origins[index] = self.origins[count];
            }
        }
        count
    }

    #[cold]
    fn fail(&mut self, in_predicate: bool, status: Status) {
        let StepContext { origin, value, order_dependence, .. } = self.context;
        let status = order_dependence.unwrap_or(status);
        self.outcome.fault = Some(Fault { in_predicate, origin, site: status - FAULT, value });
        self.live = 0;
    }
}

#[inline(always)]
fn find_difference<const WORDS: usize>(
    left: &[u64; WORDS],
    right: &[u64; WORDS],
    witness: &mut usize,
) -> bool {
    let changed = differ(left, right);
    if changed {
        *witness = WORDS - 1;
        while left[*witness] == right[*witness] {
            *witness -= 1;
        }
    }
    changed
}

/// Compares without branching: where two states first differ is hard to predict.
#[inline(always)]
fn differ<const WORDS: usize>(left: &[u64; WORDS], right: &[u64; WORDS]) -> bool {
    let (mut difference, mut word) = (0, 0);
    while word < WORDS {
        difference |= left[word] ^ right[word];
        word += 1;
    }
    difference != 0
}
