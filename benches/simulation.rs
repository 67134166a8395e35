//! The steps that a simulation takes in a second, beside the states that the search finds, and
//! the time that it takes to find failures that blind runs never meet.

mod support;

use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use leader_core::{Checker, Engine, Model, Symmetry, rules};

rules! { mod ring(NumNodes = 9) = "leader-model/models/ring.m"; }
rules! { mod two_phase(Managers = 8) = "leader-model/models/two_phase.m"; }
rules! { mod directory(Caches = 4) = "leader-model/models/directory.m"; }
rules! { mod lock = "benches/deep/lock.m"; }
rules! { mod maze = "benches/deep/maze.m"; }

/// Both do the same number of states or steps, with no reduction and only safety to check.
fn compare(criterion: &mut Criterion, name: &str, model: impl Model) {
    let model = leader_core::revised(model, |description| description.liveness.clear());
    let search = Checker::new(&model).engine(Engine::Explicit).symmetry(Symmetry::Off);
    let states = search.run().states();
    let simulation = Checker::new(&model).seed(1).max_states(states).max_time(Duration::MAX);

    let mut group = support::group(criterion, format!("simulation/{name}"));
    group.throughput(Throughput::Elements(states));
    group.bench_function("search", |bencher| bencher.iter(|| search.run().assert_holds()));
    group.bench_function("simulate", |bencher| {
        bencher.iter(|| assert!(simulation.simulate().states() > states))
    });
}

fn models(criterion: &mut Criterion) {
    compare(criterion, "ring", ring::Model);
    compare(criterion, "two_phase", two_phase::Model);
    compare(criterion, "directory", directory::Model);
}

/// Each iteration has the next seed, since the time varies widely between seeds.
fn hunt(criterion: &mut Criterion, name: &str, model: impl Model, failure: &str) {
    let mut seeds = 0..;
    support::group(criterion, "simulation/deep".to_owned()).bench_function(name, |bencher| {
        bencher.iter(|| {
            let checker = Checker::new(&model).seed(seeds.next().unwrap()).max_time(Duration::MAX);
            checker.simulate().assert_fails(failure).trace.len()
        })
    });
}

fn deep_failures(criterion: &mut Criterion) {
    hunt(criterion, "lock", lock::Model, "shut");
    hunt(criterion, "maze", maze::Model, "lost");
}

criterion_group!(benches, models, deep_failures);
criterion_main!(benches);
