//! The election on large rings, with each checker as its users would run it: Leader with its
//! default engine, and SPIN on channels with its partial-order reduction.

use std::fmt::Write;

use anyhow::{Result, bail};
use leader_core::{Checker, Count, Deadlock, Model, revised, rules};

use crate::entrants::{in_child, reduced_spin};

pub const NAME: &str = "election";

rules! { mod ring_10(NumNodes = 10) = "../../leader-model/models/ring.m"; }
rules! { mod ring_30(NumNodes = 30) = "../../leader-model/models/ring.m"; }
rules! { mod ring_100(NumNodes = 100) = "../../leader-model/models/ring.m"; }

pub fn in_leader(nodes: &str, threads: usize) -> Result<Count> {
    Ok(match nodes {
        "10" => check(ring_10::Model, threads),
        "30" => check(ring_30::Model, threads),
        "100" => check(ring_100::Model, threads),
        _ => bail!("no such size"),
    })
}

fn check(model: impl Model, threads: usize) -> Count {
    let safety = revised(model, |description| description.liveness.clear());
    let report = Checker::new(safety).deadlock(Deadlock::Off).threads(threads).run();
    report.assert_holds();
    report.state_count()
}

/// Runs the race, and gives its table.
pub fn race() -> Result<String> {
    let mut table =
        "| Nodes | Leader's states | Leader | SPIN's states | SPIN |\n|--:|--:|--:|--:|--:|\n".to_owned();
    for nodes in [10, 30, 100] {
        let leader = in_child(&nodes.to_string(), NAME, crate::THREADS)?;
        let spin = reduced_spin(&format!("#define N {nodes}\n{}", include_str!("../promela/election.pml")))?;
        writeln!(table, "| {nodes} | {:.1e} | {leader} | {} | {spin} |", leader.states, spin.states)?;
    }
    Ok(table)
}
