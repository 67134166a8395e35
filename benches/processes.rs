//! Transitions a second: the election in processes against the one in rules.
//!
//! The aim is that the first reaches at least half the rate of the second.

mod support;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use leader_core::{Checker, Engine, Model, revised, rules};

rules! { mod in_rules(NumNodes = 10) = "leader-model/models/ring.m"; }
rules! { mod in_processes(NumNodes = 11) = "leader-model/models/ring_ccs.m"; }

fn measure(criterion: &mut Criterion, name: &str, model: impl Model + Copy) {
    let search_alone = revised(model, |description| {
        description.liveness.clear();
        description.equations.clear();
        description.checks.clear();
    });
    let (search, everything) = (
        Checker::new(search_alone).engine(Engine::Explicit).threads(1),
        Checker::new(model).engine(Engine::Explicit).threads(1),
    );
    let mut group = support::group(criterion, name);
    group.throughput(Throughput::Elements(search.run().transitions()));
    group.bench_function("search", |bencher| bencher.iter(|| search.run().assert_holds()));
    group.bench_function("with properties", |bencher| bencher.iter(|| everything.run().assert_holds()));
}

fn elections(criterion: &mut Criterion) {
    measure(criterion, "10 nodes in rules", in_rules::Model);
    measure(criterion, "11 nodes in processes", in_processes::Model);
}

criterion_group!(benches, elections);
criterion_main!(benches);
