//! Each algorithm against a naive one, on seeded random graphs and formulas.

mod fair_runs;
mod ltl;
mod mu;
mod reachability;
mod spin;
mod table;

use leader_core::Engine;

/// Runs a test under each engine.
fn under_each_engine(test: impl Fn(Engine)) {
    for engine in [Engine::Explicit, Engine::Symbolic] {
        println!("{engine:?}");
        test(engine);
    }
}

/// The number of seeds to try. `LEADER_SOAK=10` tries ten times as many.
fn cases(usual: u64) -> u64 {
    usual * std::env::var("LEADER_SOAK").map_or(1, |factor| factor.parse().expect("LEADER_SOAK is a number"))
}
