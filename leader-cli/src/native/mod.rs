//! Native code: building it with rustc, caching it, and opening it as a library.

pub mod cache;
pub mod crates;
pub mod key;
pub mod library;
pub mod rustc;
pub mod stop;
