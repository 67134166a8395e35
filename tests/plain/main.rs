//! Models in plain Rust, over derived and serialized states.

#![forbid(unsafe_code)]
#![deny(warnings)]

mod derived;
mod serialized;
