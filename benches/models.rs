//! States a second for every bundled model, with all its properties, at a small and a large size.

mod support;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use leader_core::{Checker, Engine, Model, Symmetry, rules};

rules! { mod ring(NumNodes = 10) = "leader-model/models/ring.m"; }
rules! { mod ring_ccs(NumNodes = 10) = "leader-model/models/ring_ccs.m"; }
rules! { mod sieve(Limit = 150, Stages = 12) = "leader-model/models/sieve.m"; }
rules! { mod peterson(Processes = 5) = "leader-model/models/peterson.m"; }
rules! { mod alternating_bit(Capacity = 40) = "leader-model/models/alternating_bit.m"; }
rules! { mod philosophers(Seats = 12) = "leader-model/models/philosophers.m"; }
rules! { mod two_phase(Managers = 8) = "leader-model/models/two_phase.m"; }
rules! { mod queue_lock(Threads = 6) = "leader-model/models/queue_lock.m"; }
rules! { mod directory(Caches = 5) = "leader-model/models/directory.m"; }

fn measure(criterion: &mut Criterion, name: &str, size: &str, model: impl Model, symmetry: Symmetry) {
    let checker = Checker::new(model).engine(Engine::Explicit).symmetry(symmetry);
    let mut group = support::group(criterion, format!("models/{name}"));
    group.throughput(Throughput::Elements(checker.run().states()));
    group.bench_function(size, |bencher| bencher.iter(|| checker.run().assert_holds()));
}

fn models(criterion: &mut Criterion) {
    macro_rules! both_sizes {
        ($($model:ident),*) => {$(
            measure(criterion, stringify!($model), "small", leader_model::$model::Model, Symmetry::Off);
            measure(criterion, stringify!($model), "large", $model::Model, Symmetry::Off);
        )*};
    }
    both_sizes!(
        ring,
        ring_ccs,
        sieve,
        peterson,
        alternating_bit,
        philosophers,
        two_phase,
        queue_lock,
        directory
    );
    measure(criterion, "queue_lock", "large, reduced", queue_lock::Model, Symmetry::Auto);
    measure(criterion, "directory", "large, reduced", directory::Model, Symmetry::Auto);
}

criterion_group!(benches, models);
criterion_main!(benches);
