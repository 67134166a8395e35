//! Tests a Paxos acceptor against a model, and then one that accepts ballots below its promise.
//!
//! Run it with `cargo run --example acceptor`.

mod acceptor;
mod harness;

use leader_core::typed::{Conformance, Mismatch};

use harness::{Cell, paxos};

fn main() -> Result<(), Mismatch> {
    let tested = Conformance::new(paxos::Model, |_| Cell::new(true)).every_transition()?;
    println!(
        "The acceptors follow the model in {} steps, and refuse {} others.",
        tested.steps, tested.refusals
    );

    if let Err(mismatch) = Conformance::new(paxos::Model, |_| Cell::new(false)).every_transition() {
        println!("\nIf they forget their promises, {mismatch}");
    }
    Ok(())
}
