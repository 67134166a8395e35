//! A model in a crate, working with that crate's code.

#![forbid(unsafe_code)]
#![deny(warnings)]

mod closures;
mod conformance;
mod data;
mod externs;
#[path = "../../examples/ring/harness.rs"]
mod harness;
mod logs;
mod names;
#[path = "../../examples/ring/node.rs"]
mod node;
mod refusals;
mod stepping;
mod types;
mod undefined;

/// The message of the panic that some code must end in.
fn panic_of<T>(code: impl FnOnce() -> T) -> String {
    let payload = std::panic::catch_unwind(std::panic::AssertUnwindSafe(code)).err().expect("a panic");
    payload.downcast_ref::<&str>().map(ToString::to_string).or(payload.downcast_ref().cloned()).unwrap()
}
