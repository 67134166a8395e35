//! Ending a build early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

/// So much of a build does not count against the time limit, so that a short limit still leaves a
/// small model its search.
const FREE: Duration = Duration::from_secs(1);

/// Why a build was ended.
#[derive(Debug, thiserror::Error)]
pub enum Stopped {
    #[error("interrupted while the model was being compiled")]
    Interrupted,
    #[error("the time limit was reached while the model was being compiled")]
    OutOfTime,
}

/// A signal's flag and a time limit, which begins when this is made.
#[derive(Clone)]
pub struct Stop {
    pub flag: Arc<AtomicBool>,
    limit: Option<Duration>,
    start: Instant,
}

impl Stop {
    pub fn new(flag: Arc<AtomicBool>, limit: Option<Duration>) -> Self {
        Stop { flag, limit, start: Instant::now() }
    }

    /// Begins the time limit anew.
    pub fn restart(&mut self) {
        self.start = Instant::now();
    }

    /// What is left of the time limit.
    pub fn time_left(&self) -> Option<Duration> {
        Some(self.limit?.saturating_sub(self.start.elapsed().saturating_sub(FREE)))
    }

    /// Polls until there is a result.
    pub fn wait<T>(&self, mut poll: impl FnMut() -> Option<T>) -> Result<T, Stopped> {
        loop {
            // Ctrl-C reaches rustc too, so its exit means nothing until the flag has been read.
            let result = poll();
            if self.flag.load(Ordering::Relaxed) {
                return Err(Stopped::Interrupted);
            }
            match result {
                Some(result) => return Ok(result),
                None if self.start.elapsed() > FREE && self.time_left() == Some(Duration::ZERO) => {
                    return Err(Stopped::OutOfTime);
                }
                None => thread::sleep(Duration::from_millis(1)),
            }
        }
    }
}
