//! The time limit and the request to cancel, as flags that a kernel can poll.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, OnceLock, Weak, mpsc};
use std::thread::{Builder, sleep};
use std::time::{Duration, Instant};

use super::Limit;
use crate::settings::Settings;

/// How often the clock's thread looks at the time and at the flag to cancel.
const POLL: Duration = Duration::from_millis(20);
/// How long a failure that was already found may still take to get its trace.
const GRACE: Duration = Duration::from_millis(400);
const STACK: usize = 128 << 10;

/// A request to stop. Unlike a user's flag, it is never taken back, so work that a kernel left half
/// done cannot pass for complete.
#[derive(Debug, Default)]
pub(crate) struct StopSignal {
    pub flag: AtomicBool,
    reason: OnceLock<Limit>,
}

impl StopSignal {
    /// Fails if it has been raised.
    #[inline]
    pub fn check(&self) -> Result<(), Limit> {
        if self.flag.load(Acquire) { Err(*self.reason.wait()) } else { Ok(()) }
    }

    fn raise(&self, limit: Limit) {
        self.reason.get_or_init(|| limit);
        self.flag.store(true, Release);
    }
}

#[derive(Debug)]
pub(super) struct Clock {
    pub began: Instant,
    max_time: Option<Duration>,
    cancel: Option<Arc<AtomicBool>>,
    pub stop: StopSignal,
    /// Raised a moment after `stop`.
    pub late_stop: StopSignal,
}

impl Clock {
    pub fn start(settings: &Settings) -> Arc<Clock> {
        let (max_time, cancel) = (settings.max_time, settings.cancel.clone());
        let (stop, late_stop) = Default::default();
        let clock = Arc::new(Clock { began: Instant::now(), max_time, cancel, stop, late_stop });
        if clock.max_time.is_some() || clock.cancel.is_some() {
            let (weak, (starting, started)) = (Arc::downgrade(&clock), mpsc::channel::<()>());
            // If the system refuses the thread, limits are still noticed between batches.
            let _ = Builder::new().name("leader-clock".into()).stack_size(STACK).spawn(move || {
                drop(starting);
                watch(&weak)
            });
            // The address space that the thread takes must be gone before the budget measures it.
            let _ = started.recv();
        }
        clock
    }

    fn cancelled(&self) -> Result<(), Limit> {
        match &self.cancel {
            Some(flag) if flag.load(Relaxed) => Err(Limit::Cancelled),
            _ => Ok(()),
        }
    }

    pub fn interrupted(&self) -> Result<(), Limit> {
        self.stop.check()?;
        let is_late = self.max_time.is_some_and(|time| self.began.elapsed() >= time);
        if is_late { Err(Limit::Time) } else { self.cancelled() }.inspect_err(|&limit| self.stop.raise(limit))
    }
}

/// Raises the signals when they are due. It ends early if the check does.
fn watch(clock: &Weak<Clock>) -> Option<()> {
    let limit = loop {
        sleep(POLL);
        if let Err(limit) = clock.upgrade()?.interrupted() {
            break limit;
        }
    };
    sleep(GRACE);
    clock.upgrade()?.late_stop.raise(limit);
    Some(())
}
