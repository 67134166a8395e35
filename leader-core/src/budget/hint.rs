//! The one thing that the library prints: how to speed up a long, unoptimised search.

use std::io::{Write, stderr};
use std::sync::Once;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(3);

/// The model's code is in the user's crate and the search in this one, so both need the setting.
const HINT: &str = "\
hint: this search runs unoptimised. To make it several times faster, add this to the workspace's Cargo.toml:

    [profile.dev]
    opt-level = 2

";

/// Gives the hint once in a process, when a search has run for long.
pub fn if_slow(elapsed: Duration) {
    static GIVEN: Once = Once::new();
    if elapsed >= PATIENCE {
        // `eprint!` would be captured, and shown only if the test failed.
        GIVEN.call_once(|| _ = stderr().write_all(HINT.as_bytes()));
    }
}
