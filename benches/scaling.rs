//! Transitions a second as a search grows: in threads, in states and in depth.
//!
//! The aims: two threads reach 1.7 times one; a model 18 to 35 times the size keeps half the
//! rate; a hundred states take under a millisecond.

mod support;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use leader_core::{Checker, Deadlock, Engine, Model, Symmetry, revised, rules};

rules! { mod ring_10(NumNodes = 10) = "leader-model/models/ring.m"; }
rules! { mod ring_12(NumNodes = 12) = "leader-model/models/ring.m"; }
rules! { mod two_phase_8(Managers = 8) = "leader-model/models/two_phase.m"; }
rules! { mod two_phase_10(Managers = 10) = "leader-model/models/two_phase.m"; }
rules! {
    mod deep;
    var n: 0 .. 10000000;
    startstate n := 0; end;
    rule n < 10000000 ==> n := n + 1; end;
}
rules! {
    mod hundred;
    var digit: array [boolean] of 0 .. 9;
    startstate clear digit; end;
    ruleset which: boolean do rule digit[which] := (digit[which] + 1) % 10; end; end;
}

/// The counts are given, so that a benchmark that is filtered out costs nothing.
fn measure(criterion: &mut Criterion, name: &str, model: impl Model, transitions: u64) {
    let safety = revised(model, |description| description.liveness.clear());
    let mut group = support::group(criterion, format!("scaling/{name}"));
    group.throughput(Throughput::Elements(transitions));
    for threads in [1, 2] {
        let checker = Checker::new(&safety)
            .engine(Engine::Explicit)
            .symmetry(Symmetry::Off)
            .deadlock(Deadlock::Off)
            .threads(threads);
        group.bench_function(format!("{threads} threads"), |bencher| {
            bencher.iter(|| assert_eq!(checker.run().transitions(), transitions));
        });
    }
}

fn scaling(criterion: &mut Criterion) {
    measure(criterion, "a hundred states", hundred::Model, 200);
    measure(criterion, "ten million levels", deep::Model, 10_000_000);
    measure(criterion, "ring of 10", ring_10::Model, 12_380_910);
    measure(criterion, "ring of 12", ring_12::Model, 264_175_494);
    measure(criterion, "two-phase with 8", two_phase_8::Model, 18_507_777);
    measure(criterion, "two-phase with 10", two_phase_10::Model, 817_760_257);
}

criterion_group!(benches, scaling);
criterion_main!(benches);
