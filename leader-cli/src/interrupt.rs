//! Ctrl-C and SIGTERM, and output that outlasts them.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use std::{process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::output::{self, Exit};

const POLL: Duration = Duration::from_millis(20);
/// For how many polls output may go on after an interruption.
const GRACE_POLLS: usize = 20;

static HAD_CTRL_C: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// A flag that is set when the user, or a supervisor, asks the program to end. A second Ctrl-C
/// ends it at once. A signal that the parent had us ignore stays ignored: a shell does that to a
/// job in the background, which Ctrl-C is not meant for.
pub fn flag() -> Arc<AtomicBool> {
    const ALLOWED: &str = "any program may handle SIGINT and SIGTERM";
    let stop = Arc::new(AtomicBool::new(false));
    if !is_ignored(SIGINT) {
        // Handlers run in this order.
        flag::register_conditional_default(SIGINT, Arc::clone(&HAD_CTRL_C))
            .and_then(|_| flag::register(SIGINT, Arc::clone(&HAD_CTRL_C)))
            .and_then(|_| flag::register(SIGINT, Arc::clone(&stop)))
            .expect(ALLOWED);
    }
    // `timeout` sends its SIGTERM twice, so a second one does not end the program at once.
    if !is_ignored(SIGTERM) {
        flag::register(SIGTERM, Arc::clone(&stop)).expect(ALLOWED);
    }
    stop
}

/// After Ctrl-C, ends the program by that signal. A shell stops its loop or script only then, and
/// takes any exit code to mean that the program has dealt with the interruption.
pub fn die_if_interrupted() {
    if HAD_CTRL_C.load(Relaxed) {
        low_level::emulate_default_handler(SIGINT).expect("SIGINT has a default action");
    }
}

/// Runs `write`, unless it is still busy a moment after `stop` is set or `time` has passed. The
/// program then ends with `last_words` and `exit`, even if it is waiting for a reader.
pub fn cut_short<T>(
    stop: &AtomicBool,
    time: Option<Duration>,
    (last_words, exit): (String, Exit),
    write: impl FnOnce() -> T,
) -> T {
    let (began, (writing, written)) = (Instant::now(), mpsc::channel::<()>());
    let watch = move || {
        let is_busy = |_: &usize| written.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout);
        let is_due = |_: &usize| stop.load(Relaxed) || time.is_some_and(|time| began.elapsed() >= time);
        if (0..).take_while(is_busy).filter(is_due).nth(GRACE_POLLS).is_some() {
            // Standard error may have the same slow reader.
            let _ = thread::Builder::new().spawn(move || output::error(last_words));
            thread::sleep(3 * POLL);
            die_if_interrupted();
            process::exit(exit as i32);
        }
    };
    thread::scope(|scope| {
        // If the system refuses the thread, the output is just finished.
        let (_watcher, _writing) = (thread::Builder::new().spawn_scoped(scope, watch), writing);
        write()
    })
}

#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`. Given no new action, the call only writes the
    // current one there.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Windows itself withholds Ctrl-C from a process that inherits the wish to ignore it.
#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}
