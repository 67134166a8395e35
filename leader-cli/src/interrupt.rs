//! Ctrl-C and SIGTERM.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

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
