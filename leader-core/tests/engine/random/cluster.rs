//! The same graphs on a cluster, whose processes are threads here.

use std::collections::BTreeSet;
use std::net::TcpListener;
use std::thread::scope;
use std::time::Duration;

use fastrand::Rng;
use leader_core::cluster::{Cluster, Hosts, Membership, Terms};
use leader_core::{Checker, Deadlock, Limit, Model, Report, from_fn_with_serde};
use serde::{Deserialize, Serialize};

use super::Graph;

fn reports(model: &(impl Model + Sync), policy: Deadlock, processes: usize) -> Vec<Report> {
    let free = Vec::from_iter((0..processes).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()));
    let lines: String = free.into_iter().map(|free| format!("{}\n", free.local_addr().unwrap())).collect();
    let (hosts, timeout): (Hosts, _) = (lines.parse().unwrap(), Duration::from_secs(60));
    let take_part = |process| {
        let membership =
            Membership { hosts: hosts.clone(), process, key: vec![1], timeout, terms: Terms::default() };
        let cluster = Cluster::join(membership, Default::default()).unwrap();
        Checker::new(model).deadlock(policy).threads(process + 1).run_on(cluster).unwrap()
    };
    scope(|scope| {
        let threads = Vec::from_iter((0..processes).map(|process| scope.spawn(move || take_part(process))));
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn every_process_agrees_with_the_naive_search_and_has_the_trace_of_one_alone() {
    let mut kinds = BTreeSet::new();
    for seed in 0..40 {
        let graph =
            Graph::random(&mut Rng::with_seed(seed), if seed < 34 { 1 + 9 * seed as usize } else { 20_000 });
        let policy = [Deadlock::Stuttering, Deadlock::Off][seed as usize % 2];
        let alone = Checker::new(&graph).deadlock(policy).run();
        for report in reports(&graph, policy, 2 + seed as usize % 3) {
            graph.assert_agrees(policy, &report, &alone, seed);
        }
        kinds.insert(alone.failure().map(|failure| failure.kind));
    }
    assert_eq!(kinds.len(), 4, "each kind of failure, and none: {kinds:?}");
}

#[test]
fn a_loss_that_one_process_sees_leaves_all_incomplete() {
    #[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
    struct Lossy(u8, #[serde(skip)] bool);

    let model = from_fn_with_serde(|m| {
        m.start(Lossy(0, false));
        m.rule("flag", |state| (state.0 == 0).then_some(Lossy(1, true)));
        m.invariant("no flag", |state| !state.1);
    });
    for report in reports(&model, Deadlock::Off, 2) {
        assert_eq!(report.incomplete(), Some(&Limit::Encoding), "{report}");
    }
}
