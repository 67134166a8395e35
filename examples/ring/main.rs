//! Tests a Rust implementation of the ring election against the model, and then one with a bug.
//!
//! Run it with `cargo run --example ring`.

mod harness;
mod node;

use leader_core::typed::{Conformance, Mismatch};

use harness::{Network, model};

fn main() -> Result<(), Mismatch> {
    let right = Conformance::new(model::Model, |start| Network::new(start, node::NEAR_IS_GREATEST));
    let tested = right.every_transition()?;
    println!(
        "The nodes follow the model through every transition: {} runs, {} steps.",
        tested.runs, tested.steps
    );

    let careless = Conformance::new(model::Model, |start| Network::new(start, |own, near, _| near > own));
    if let Err(mismatch) = careless.every_transition() {
        println!("\nIf they forget the farther candidate, {mismatch}");
    }
    Ok(())
}
