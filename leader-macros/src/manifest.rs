//! The crate that uses the macro.

use std::path::PathBuf;

/// The folder of its manifest, to which a model's path is relative.
pub(crate) fn folder() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}
