use std::cell::RefCell;

use super::{StepContext, DONE, Job, Kernel, Outcome, REFUTED, Status, Tasks};

/// A log is cut off at so many words. An endless loop would fill the memory with it.
const LONGEST_LOG: usize = 1 << 20;

/// The first word of an entry has its kind in its low bits, and a number above them.
const KIND_BITS: u32 = 2;
const READ: u64 = 0;
const WRITE: u64 = 1;
const MERGE: u64 = 2;

/// A read or a write of some bits of one word of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// Whether it is a write.
    pub is_write: bool,
    /// The word's position.
    pub word: u32,
    /// The bits.
    pub mask: u64,
    /// What those bits held, or came to hold, in their places.
    pub value: u64,
}

/// An entry in an [`AccessLog`].
#[derive(Clone, Copy, Debug)]
pub enum Event<'l> {
    /// The run touched the state.
    Access(Access),
    /// A piece of code has ended. The rest of the run depends on what that piece read only through `live`.
    Merge {
        /// The position of the piece's first access, among all accesses.
        start: u32,
        /// Tells apart the pieces that begin with the same access.
        rank: u32,
        /// All that the piece passes on, but for what it wrote to the state.
        live: &'l [u64],
    },
}

/// What one traced run did: its status, whether that is all of it, and its events.
#[derive(Clone, Copy, Debug)]
pub struct AccessLog<'l>(&'l [u64]);

impl<'l> AccessLog<'l> {
    /// Reads the last note of a traced run.
    pub fn new(note: &'l [u64]) -> Self {
        AccessLog(note)
    }

    /// How the run ended. The number of a fault's site means nothing.
    pub fn status(self) -> Status {
        self.0[0] as Status
    }

    /// Whether no event is left out.
    pub fn is_whole(self) -> bool {
        self.0.len() < LONGEST_LOG
    }

    /// The events, in order.
    pub fn events(self) -> impl Iterator<Item = Event<'l>> {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || {
            let (&[head, first], after) = rest.split_first_chunk()?;
            let (kind, number) = (head % (1 << KIND_BITS), head >> KIND_BITS);
            let values;
            (values, rest) = after.split_at(if kind == MERGE { number as usize } else { 1 });
            Some(match kind {
                MERGE => Event::Merge { start: (first >> 32) as u32, rank: first as u32, live: values },
                _ => Event::Access(Access {
                    is_write: kind == WRITE,
                    word: number as u32,
                    mask: first,
                    value: values[0],
                }),
            })
        })
    }
}

/// An ordinary kernel, and the traced form of the same model.
pub struct WithTracing<K, T>(pub K, pub T);

impl<K: Kernel, T: Kernel> Kernel for WithTracing<K, T> {
    fn run(&self, job: Job<'_>) -> Outcome {
        if job.tasks.has(Tasks::TRACE) { self.1.run(job) } else { self.0.run(job) }
    }

    fn can_trace(&self) -> bool {
        true
    }
}

/// Runs an instance of a rule or a predicate.
pub type TracedCode = fn(&mut StepContext<'_>, &TracedState, u32) -> Status;

/// The state as traced code sees it. It cannot be indexed, so no access can miss the log.
pub struct TracedState(RefCell<Recorder>);

struct Recorder {
    words: Vec<u64>,
    log: Vec<u64>,
    accesses: u64,
    /// The pieces of code that have begun since the log's last entry.
    begun: u64,
    /// The bits of each multiset that the step may write, and whether it has.
    multisets: Vec<(std::ops::Range<usize>, bool)>,
    /// The first bit and the end of each variable whose value before the step is still needed.
    remembered: &'static [(usize, usize)],
    /// The words before the step, if any variable is remembered.
    previous: Vec<u64>,
    /// The words and masks of the stores to those variables.
    overwritten: Vec<(usize, u64)>,
    /// Whether loads give the values from before the step.
    looks_back: bool,
}

/// The words of a wide value that is being overwritten. They reach the state when it is dropped.
pub struct Overwrite<'s, const WORDS: usize>(pub [u64; WORDS], &'s TracedState, usize);

impl<const WORDS: usize> Drop for Overwrite<'_, WORDS> {
    fn drop(&mut self) {
        (self.2..).zip(self.0).for_each(|(word, value)| self.1.store(word, 0, u64::MAX, value));
    }
}

impl Recorder {
    fn access(&mut self, kind: u64, word: usize, mask: u64) {
        (self.accesses, self.begun) = (self.accesses + 1, 0);
        if self.log.len() < LONGEST_LOG {
            self.log.extend([(word as u64) << KIND_BITS | kind, mask, self.words[word] & mask]);
        }
    }
}

impl TracedState {
    /// Does a job with [`Tasks::TRACE`]. `code` runs the instance.
    pub fn run(job: Job<'_>, code: &dyn Fn(&mut StepContext<'_>, &TracedState, u32) -> Status) -> Outcome {
        let (origin, words) = (job.origins[0], job.states.to_vec());
        let mut context = StepContext::new(false, 0, origin, job.skipped, job.truths, job.sink);
        let state = TracedState(RefCell::new(Recorder {
            words,
            log: vec![0],
            accesses: 0,
            begun: 0,
            multisets: Vec::new(),
            remembered: &[],
            previous: Vec::new(),
            overwritten: Vec::new(),
            looks_back: false,
        }));
        let status = code(&mut context, &state, origin.instance());
        let Recorder { mut words, mut log, .. } = state.0.into_inner();
        log[0] = status.into();
        context.sink.note(origin, u32::MAX, &log);
        if status == DONE || status == REFUTED {
            context.sink.successors(&mut words, &[origin]);
        }
        Outcome::default()
    }

    /// The bits of `mask`, from bit `shift` of a word on.
    #[inline(never)]
    pub fn load(&self, word: usize, shift: usize, mask: u64) -> u64 {
        let mut recorder = self.0.borrow_mut();
        recorder.access(READ, word, mask << shift);
        let words = if recorder.looks_back { &recorder.previous } else { &recorder.words };
        words[word] >> shift & mask
    }

    /// Overwrites those bits.
    #[inline(never)]
    pub fn store(&self, word: usize, shift: usize, mask: u64, value: u64) {
        let mut recorder = self.0.borrow_mut();
        let (first, end) = (word * 64 + shift, word * 64 + shift + 64 - mask.leading_zeros() as usize);
        let is_remembered = recorder.remembered.iter().any(|bits| bits.0 < end && first < bits.1);
        if is_remembered && !recorder.overwritten.contains(&(word, mask << shift)) {
            recorder.access(READ, word, mask << shift);
            recorder.overwritten.push((word, mask << shift));
        }
        recorder.words[word] = recorder.words[word] & !(mask << shift) | value << shift;
        recorder.access(WRITE, word, mask << shift);
        recorder
            .multisets
            .iter_mut()
            .for_each(|(bits, is_written)| *is_written |= bits.start < end && first < bits.end);
    }

    /// The words of a wide value.
    #[inline(never)]
    pub fn load_words(&self, first: usize, count: usize) -> Vec<u64> {
        (first..first + count).map(|word| self.load(word, 0, u64::MAX)).collect()
    }

    /// Room for a new wide value.
    pub fn overwrite<const WORDS: usize>(&self, first: usize) -> Overwrite<'_, WORDS> {
        Overwrite([0; WORDS], self, first)
    }

    /// Whether a multiset has been written since this was first asked of it.
    #[inline(never)]
    pub fn is_written(&self, word: usize, shift: usize, bits: usize) -> bool {
        let (multisets, first) = (&mut self.0.borrow_mut().multisets, word * 64 + shift);
        let known =
            multisets.iter().find(|(other, _)| other.start == first).map(|&(_, is_written)| is_written);
        multisets.extend(known.is_none().then_some((first..first + bits, false)));
        known == Some(true)
    }

    /// Keeps the values that some variables have before a step, each given by its first bit and its end.
    /// Later code depends on what a store to one overwrites, so that is logged as a read, and stays live.
    #[inline(never)]
    pub fn remember(&self, variables: &'static [(usize, usize)]) {
        let mut recorder = self.0.borrow_mut();
        (recorder.remembered, recorder.previous) = (variables, recorder.words.clone());
    }

    /// Has loads give the values that [`TracedState::remember`] kept, or the current ones again.
    #[inline(never)]
    pub fn look_back(&self, looks_back: bool) {
        self.0.borrow_mut().looks_back = looks_back;
    }

    /// Begins a piece of code.
    #[inline(never)]
    pub fn begin(&self) -> u64 {
        let mut recorder = self.0.borrow_mut();
        recorder.begun += 1;
        recorder.accesses << 32 | recorder.begun
    }

    /// Ends the piece that began at `start`. `live` has all of it that later code can see, but for the state.
    #[inline(never)]
    pub fn merge(&self, context: &StepContext<'_>, start: u64, live: &[u64]) {
        let Recorder { log, accesses, begun, multisets, previous, overwritten, .. } = &mut *self.0.borrow_mut();
        if *accesses > start >> 32 && log.len() < LONGEST_LOG {
            let head = log.len();
            log.extend([0, start, context.fuel.into()].iter().chain(live));
            if !previous.is_empty() {
                log.push(overwritten.len() as u64);
                log.extend(overwritten.iter().flat_map(|&(word, mask)| [word as u64, mask, previous[word] & mask]));
            }
            log.extend(
                multisets.iter().filter(|(_, is_written)| *is_written).map(|(bits, _)| bits.start as u64),
            );
            log[head] = ((log.len() - head - 2) as u64) << KIND_BITS | MERGE;
            *begun = 0;
        }
    }
}
