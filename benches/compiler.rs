//! Bytes of source a second, from text to the typed IR and on to Rust.

mod support;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use leader_compiler::{Source, analyze, compile};

fn many_rules() -> String {
    let rule = |k| {
        format!("rule slot[at] = {} ==> slot[{}] := slot[at]; at := (at + 1) % 100; end;\n", k % 10, k % 100)
    };
    let rules: String = (0..1000).map(rule).collect();
    format!(
        "var slot: array [0 .. 99] of 0 .. 9; at: 0 .. 99;\nstartstate clear slot; at := 0; end;\n{rules}"
    )
}

fn compiler(criterion: &mut Criterion) {
    let models = [
        ("ring", include_str!("../leader-model/models/ring.m")),
        ("ring_ccs", include_str!("../leader-model/models/ring_ccs.m")),
        ("directory", include_str!("../leader-model/models/directory.m")),
        ("a thousand rules", &many_rules()),
    ];
    for (name, text) in models {
        let source = Source::from_bytes(name, text.as_bytes());
        let mut group = support::group(criterion, format!("compiler/{name}"));
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function("analyze", |bencher| bencher.iter(|| assert!(analyze(&source, &[]).is_ok())));
        group.bench_function("compile", |bencher| bencher.iter(|| assert!(compile(&source, &[]).is_ok())));
    }
}

criterion_group!(benches, compiler);
criterion_main!(benches);
