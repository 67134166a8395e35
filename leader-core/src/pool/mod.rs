//! Threads for one stretch of work. Everything that happened before it is visible to them, and
//! everything that they did is visible afterwards.

mod helpers;

use std::num::NonZero;
use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread::{Builder, available_parallelism, scope};

/// The stack that the engine itself and hand-written models may use.
const BASE_STACK: usize = 2 << 20;
/// What any caller's stack is taken to have to spare.
const SPARE_STACK: usize = 64 << 10;
const LONGEST_PIECE: usize = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ThreadPool {
    threads: usize,
    kernel_stack: usize,
}

impl ThreadPool {
    /// With `threads` at zero, there is one for each core.
    pub fn new(threads: usize, kernel_stack: usize) -> ThreadPool {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = || *CORES.get_or_init(|| available_parallelism().map_or(1, NonZero::get));
        ThreadPool { threads: if threads == 0 { cores() } else { threads }, kernel_stack }
    }

    /// The same, with at most so many threads.
    pub fn at_most(self, threads: usize) -> ThreadPool {
        ThreadPool { threads: self.size(threads), ..self }
    }

    /// The memory that a thread's stack is likely to touch.
    pub fn stack_bytes(self) -> usize {
        self.kernel_stack.saturating_add(SPARE_STACK)
    }

    /// How many threads to use for work that could keep `useful` busy.
    pub fn size(self, useful: usize) -> usize {
        useful.clamp(1, self.threads)
    }

    /// Whether [`ThreadPool::with_stack`] starts a thread.
    pub fn needs_own_stack(self) -> bool {
        self.kernel_stack > SPARE_STACK
    }

    fn builder(self) -> Builder {
        Builder::new().name("leader".into()).stack_size(BASE_STACK.saturating_add(self.kernel_stack))
    }

    /// Runs `work` on a stack with room for the kernel, if there is one to be had. The other
    /// methods are called from within it.
    pub fn with_stack<T: Send>(self, work: impl FnOnce() -> T + Send) -> Option<T> {
        let work = || helpers::keeping_helpers(work);
        if !self.needs_own_stack() {
            return Some(work());
        }
        let joined = scope(|scope| self.builder().spawn_scoped(scope, work).map(|thread| thread.join()));
        Some(joined.ok()?.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    /// Runs `work` on up to `useful` threads, this one among them, and passes on a panic.
    pub fn broadcast(self, useful: usize, work: &(dyn Fn() + Sync)) {
        helpers::run(self.size(useful) - 1, || self.builder(), work);
    }

    /// Calls `work` once for each item, at the same time as far as there are threads.
    pub fn for_each<T: Send>(self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        if let [only] = items {
            return work(only);
        }
        let (useful, items) = (items.len(), Mutex::new(items.iter_mut()));
        let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
        self.broadcast(useful, &|| std::iter::from_fn(next).for_each(&work));
    }
}

/// A range that threads take in pieces.
#[repr(align(128))]
pub(crate) struct Queue {
    next: AtomicUsize,
    end: usize,
    piece: usize,
    /// A piece is lengthened to what is left divided by this.
    shares: usize,
}

impl Queue {
    pub fn new(range: Range<usize>, piece: usize) -> Queue {
        Queue { next: range.start.into(), end: range.end, piece, shares: usize::MAX }
    }

    /// Makes the first pieces long, as neighbours share work, and the last ones short, so that
    /// `threads` finish together.
    pub fn tapered(self, threads: usize) -> Queue {
        Queue { shares: 2 * threads, ..self }
    }

    pub fn take(&self) -> Option<Range<usize>> {
        let left = self.end - self.position();
        if left == 0 {
            return None;
        }
        let piece = if left <= self.piece {
            left
        } else {
            (left / self.shares).clamp(1, LONGEST_PIECE).next_multiple_of(self.piece)
        };
        let start = self.next.fetch_add(piece, Relaxed);
        (start < self.end).then(|| start..self.end.min(start + piece))
    }

    /// Where the pieces that nobody has taken begin.
    pub fn position(&self) -> usize {
        self.next.load(Relaxed).min(self.end)
    }
}
