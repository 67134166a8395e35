//! Threads that do one borrowed job after another for the thread that started them.
//!
//! Starting or waking a thread can take longer than a level of the search. So a helper stays until the
//! check ends, and each side polls for a moment before it sleeps.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::{self, Builder, JoinHandle};
use std::time::{Duration, Instant};

/// How long to poll for a message.
const PATIENCE: Duration = Duration::from_millis(2);

type Job<'a> = &'a (dyn Fn() + Sync);

thread_local! {
    /// This thread's helpers that have no job, if it keeps them.
    static IDLE: RefCell<Option<Vec<Helper>>> = const { RefCell::new(None) };
}

struct Helper {
    /// Dropping it ends the thread.
    jobs: Option<Sender<Job<'static>>>,
    /// One for each job.
    outcomes: Receiver<thread::Result<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Helper {
    fn spawn(builder: Builder) -> Option<Helper> {
        let ((jobs, next_job), (report, outcomes)) = (channel::<Job>(), channel());
        let serve = move || {
            while let Some(job) = receive(&next_job) {
                let _ = report.send(catch_unwind(AssertUnwindSafe(job)));
            }
        };
        Some(Helper { jobs: Some(jobs), outcomes, thread: Some(builder.spawn(serve).ok()?) })
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.jobs = None;
        self.thread.take().map(JoinHandle::join);
    }
}

/// The next message, or `None` if the sender is gone.
fn receive<T>(receiver: &Receiver<T>) -> Option<T> {
    let began = Instant::now();
    loop {
        match receiver.try_recv() {
            Err(TryRecvError::Empty) if began.elapsed() < PATIENCE => thread::yield_now(),
            Err(_) => return receiver.recv().ok(),
            Ok(message) => return Some(message),
        }
    }
}

/// Runs `work`, during which this thread keeps the helpers that it starts. They end before it returns.
pub fn keeping_helpers<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Vec<Helper>>);

    impl Drop for Restore {
        fn drop(&mut self) {
            drop(IDLE.replace(self.0.take()));
        }
    }

    // A check within a check may need larger stacks, so it starts with none.
    let _restore = Restore(IDLE.replace(Some(Vec::new())));
    work()
}

/// Runs `job` on this thread and on up to `count` helpers, and passes on a panic.
pub fn run(count: usize, builder: impl Fn() -> Builder, job: Job<'_>) {
    let idle = || IDLE.with_borrow_mut(|idle| idle.as_mut()?.pop());
    // If the system refuses a thread, the others do its share.
    let helpers = Vec::from_iter((0..count).map_while(|_| idle().or_else(|| Helper::spawn(builder()))));
    // SAFETY: a helper is done with a job before it sends the outcome, or before its thread ends. This
    // function waits for one or the other from each helper. Should it unwind before that, it drops
    // `helpers`, which joins their threads.
    let lent = unsafe { std::mem::transmute::<Job<'_>, Job<'static>>(job) };
    for jobs in helpers.iter().flat_map(|helper| &helper.jobs) {
        jobs.send(lent).expect("a helper outlives its jobs");
    }
    job();
    let outcome = |helper: &Helper| receive(&helper.outcomes).expect("a helper outlives its jobs");
    helpers.iter().try_for_each(outcome).unwrap_or_else(|panic| resume_unwind(panic));
    IDLE.with_borrow_mut(|idle| idle.as_mut().map(|idle| idle.extend(helpers)));
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::sync::{Arc, Mutex};

    use super::*;

    #[test]
    fn helpers_serve_many_jobs_and_end_with_the_work() {
        thread_local!(static HELD: RefCell<Option<Arc<()>>> = const { RefCell::new(None) });
        let (token, threads, caller) = (Arc::new(()), Mutex::new(HashSet::new()), thread::current().id());
        let job = || {
            threads.lock().unwrap().insert(thread::current().id());
            HELD.set((thread::current().id() != caller).then(|| token.clone()));
        };
        keeping_helpers(|| {
            [1, 3, 0, 2].into_iter().for_each(|count| run(count, Builder::new, &job));
            assert_eq!(Arc::strong_count(&token), 4);
        });
        assert_eq!((threads.into_inner().unwrap().len(), Arc::strong_count(&token)), (4, 1));
    }

    #[test]
    fn a_panic_on_any_thread_is_passed_on_once_all_are_done() {
        for panicking in 0..3 {
            let (begun, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
            let job = || {
                assert!(begun.fetch_add(1, Relaxed) != panicking);
                thread::sleep(5 * PATIENCE);
                done.fetch_add(1, Relaxed);
            };
            keeping_helpers(|| {
                assert!(catch_unwind(|| run(2, Builder::new, &job)).is_err());
                assert_eq!(done.load(Relaxed), 2);
            });
        }
    }
}
