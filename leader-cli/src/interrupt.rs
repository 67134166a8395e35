//! Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// A flag that is set when the user, or a supervisor, asks the program to end. A second Ctrl-C
/// ends it at once.
pub fn flag() -> Arc<AtomicBool> {
    let [stop, impatient] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
    // Handlers run in this order. `timeout` sends its SIGTERM twice, so that never counts as impatience.
    flag::register_conditional_default(SIGINT, Arc::clone(&impatient))
        .and_then(|_| flag::register(SIGINT, impatient))
        .and_then(|_| flag::register(SIGINT, Arc::clone(&stop)))
        .and_then(|_| flag::register(SIGTERM, Arc::clone(&stop)))
        .expect("any program may handle these two signals");
    stop
}
