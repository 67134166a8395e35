// This file depends on `std` alone: the program compiles it into each model that it builds.

use std::sync::atomic::AtomicBool;

/// The most states in a batch. A state's position in its batch is its lane.
pub const LANES: usize = 64;

/// A smaller batch does not repay bit slicing, and so needs no scratch space.
pub const FEWEST_TO_SLICE: usize = 8;

/// The words of scratch space that generated code needs for each word of a state.
pub const SCRATCH_PER_WORD: usize = LANES + 1;

/// The words of scratch space that it needs for each function whose results it remembers.
pub const SCRATCH_PER_MEMO: usize = 3;

/// A set of lanes, one bit each.
pub type Lanes = u64;

/// A set of scalarsets, one bit for each position in the description's list.
pub type Scalarsets = u64;

/// A model as the algorithms see it. Every state is the same number of `u64` words, and two
/// states are equal if their words are.
pub trait Kernel: Sync {
    /// Does `job.tasks` for a batch, and stops at the first fault that it meets. For a batch of
    /// one state, that fault and the order of the successors are always the same.
    ///
    /// Every successor has reached the sink when this returns without a fault.
    fn run(&self, job: Job<'_>) -> Outcome;

    /// Whether it has a traced form, and so can do [`Tasks::TRACE`].
    fn can_trace(&self) -> bool {
        false
    }

    /// Gets that form ready, and says whether it could.
    fn prepare_tracing(&self) -> bool {
        self.can_trace()
    }
}

/// The note of [`Tasks::REFUSALS`]. It has no value, and no place in the description.
pub const REFUSED: u32 = u32::MAX;

/// What to do in one [`Kernel::run`]. Combine tasks with `|`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Tasks(pub u32);

impl Tasks {
    /// Make the start states, as the successors of lane 0. It excludes `INSPECT` and `FIRE`, and
    /// `states` is empty.
    pub const START: Tasks = Tasks(1);
    /// Check the invariants and evaluate the other predicates. It comes before `FIRE`.
    pub const INSPECT: Tasks = Tasks(2);
    /// Fire every enabled rule instance.
    pub const FIRE: Tasks = Tasks(4);
    /// Also send the sink each successor that equals its parent.
    pub const SELF_LOOPS: Tasks = Tasks(8);
    /// Send the sink each step's notes.
    pub const NOTES: Tasks = Tasks(16);
    /// With `INSPECT` or `FIRE`: run just the instance that `origins[0]` names, on one state. The
    /// sink gets a note for each chosen item, numbered by its parameter, then the log of accesses
    /// as a last note, and then any state that the run ended in, dropped or not.
    pub const TRACE: Tasks = Tasks(32);
    /// With `FIRE`, on one state: try every instance whatever its priority, pass over faults, and send
    /// the note [`REFUSED`] for each whose guard is false or whose chosen slot is empty.
    pub const REFUSALS: Tasks = Tasks(64);
    /// With `FIRE`: an instance sleeps only in a state from which another has been fired already.
    pub const ONE_AWAKE: Tasks = Tasks(128);

    /// Whether `task` is among these.
    #[inline(always)]
    pub const fn has(self, task: Tasks) -> bool {
        self.0 & task.0 != 0
    }
}

impl core::ops::BitOr for Tasks {
    type Output = Tasks;

    fn bitor(self, other: Tasks) -> Tasks {
        Tasks(self.0 | other.0)
    }
}

/// A batch of states, with the buffers that a kernel needs to work on it.
pub struct Job<'a> {
    /// What to do.
    pub tasks: Tasks,
    /// The scalarsets that the search reduces, and whose order it wants watched: code that turns
    /// out to depend on the order of one faults at one of its sites.
    pub watched: Scalarsets,
    /// Once this is set, the kernel may return with its work half done. The caller then discards
    /// all that the run gave.
    pub stop: &'a AtomicBool,
    /// For each of the description's predicates, whether `INSPECT` is to pass over it. Those past the
    /// end are inspected.
    pub skipped: &'a [bool],
    /// For each instance of each rule in turn, the lanes in which it may sleep. It is then counted as
    /// fired, but gives no successor and is not known to move. Those past the end never sleep.
    pub asleep: &'a [Lanes],
    /// Up to [`LANES`] states, one after another.
    pub states: &'a [u64],
    /// Room for the description's `scratch_words`, if there are at least [`FEWEST_TO_SLICE`] states.
    /// Its contents mean nothing between runs.
    pub scratch: &'a mut [u64],
    /// Room for as many states as `origins` has entries, in which successors are built.
    pub successors: &'a mut [u64],
    /// Room for at least one entry.
    pub origins: &'a mut [Origin],
    /// One counter for each rule, to which its enabled instances are added.
    pub firings: &'a mut [u64],
    /// One entry for each of the description's truth slots, to which the lanes where it holds are
    /// added. A `cover` statement adds its lane while rules or start states run.
    pub truths: &'a mut [Lanes],
    /// Where successors and notes go.
    pub sink: &'a mut dyn Sink,
}

impl<'a> Job<'a> {
    /// Whether `INSPECT` is to pass over the predicate at this position.
    #[inline(always)]
    pub fn skips(&self, predicate: u32) -> bool {
        self.skipped.get(predicate as usize) == Some(&true)
    }

    /// The same job on other states.
    #[inline(always)]
    pub fn with_states<'s>(self, states: &'s [u64]) -> Job<'s>
    where
        'a: 's,
    {
        let Job {
            tasks,
            watched,
            stop,
            skipped,
            asleep,
            scratch,
            successors,
            origins,
            firings,
            truths,
            sink,
            ..
        } = self;
        Job {
            tasks,
            watched,
            stop,
            skipped,
            asleep,
            states,
            scratch,
            successors,
            origins,
            firings,
            truths,
            sink,
        }
    }
}

/// Receives what a kernel makes.
pub trait Sink {
    /// Takes some successors, in any order of parents, and may overwrite them. A state that an
    /// assumption drops never arrives.
    fn successors(&mut self, states: &mut [u64], origins: &[Origin]);

    /// Takes a note of a step, before that step's successor: its position in the description's
    /// list, and its value packed from bit 0. The step may still fault or be abandoned.
    fn note(&mut self, _origin: Origin, _note: u32, _value: &[u64]) {}

    /// Calls the `EXTERN` function at this position in the description's list. Each value is packed
    /// from bit 0, and `result` starts as zeros. A failure gives its site.
    fn call(&mut self, _function: u32, _arguments: &[&[u64]], _result: &mut [u64]) -> Result<(), u32> {
        unreachable!("only `rules!` compiles a model with EXTERN functions, and it supplies them")
    }
}

/// Where a successor came from: a lane, a rule and an instance of that rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Origin(pub u64);

impl Origin {
    /// Packs the three. `rule` is below 2^24.
    #[inline(always)]
    pub const fn new(lane: usize, rule: u32, instance: u32) -> Origin {
        Origin((rule as u64) << 40 | (instance as u64) << 8 | lane as u64)
    }

    /// The parent's position in its batch.
    #[inline(always)]
    pub const fn lane(self) -> usize {
        self.0 as usize % LANES
    }

    /// The position of the rule, start state or predicate in the description's list of them.
    #[inline(always)]
    pub const fn rule(self) -> u32 {
        (self.0 >> 40) as u32
    }

    /// The positions of the parameters' values as one mixed-radix number, the last parameter
    /// least significant.
    #[inline(always)]
    pub const fn instance(self) -> u32 {
        (self.0 >> 8) as u32
    }
}

/// What a [`Kernel::run`] found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The states with an enabled instance.
    pub enabled: Lanes,
    /// The states with a step to a different state, dropped or not.
    pub moved: Lanes,
    /// What stopped the run. The sets above are then incomplete.
    pub fault: Option<Fault>,
}

/// Something that went wrong in a model's code. A false invariant is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fault {
    /// Whether `origin` names a predicate, and not a rule or a start state. An assumption that
    /// faults on a successor is a fault of the step that led there.
    pub in_predicate: bool,
    /// What was running, and on which state.
    pub origin: Origin,
    /// The position of the site in the description's list.
    pub site: u32,
    /// The offending value, if the site's message shows one.
    pub value: i128,
}
