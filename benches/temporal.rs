//! What each kind of temporal property costs beyond the safety search, and a race with SPIN.

mod support;

use std::path::Path;
use std::process::Command;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use leader_core::description::{Check, Description, Equation};
use leader_core::{Checker, Claim, Engine, Fairness, Formula, Model, Symmetry, revised, rules};

rules! { mod ring(NumNodes = 10) = "leader-model/models/ring.m"; }
rules! { mod peterson(Processes = 5) = "leader-model/models/peterson.m"; }

const PETERSON_IN_PROMELA: &str = include_str!("peterson.pml");

/// Checks a model whose description `edit` has changed, and returns the number of states.
fn variant(model: impl Model, edit: impl Fn(&mut Description)) -> impl Fn() -> u64 {
    let checker = Checker::new(revised(model, edit)).engine(Engine::Explicit).symmetry(Symmetry::Off);
    move || {
        let report = checker.run();
        report.assert_holds();
        report.states()
    }
}

fn peterson(edit: impl Fn(&mut Description)) -> impl Fn() -> u64 {
    variant(peterson::Model, edit)
}

fn measure(criterion: &mut Criterion, group: &str, runs: &[(&str, &dyn Fn() -> u64)]) {
    let mut group = support::group(criterion, group);
    for (name, run) in runs {
        group.throughput(Throughput::Elements(run()));
        group.bench_function(*name, |bencher| bencher.iter(run));
    }
}

fn halting_model(criterion: &mut Criterion) {
    let safety = variant(ring::Model, |ring| ring.liveness.clear());
    let liveness = variant(ring::Model, |_| {});
    measure(criterion, "ring of 10", &[("safety", &safety), ("liveness", &liveness)]);
}

fn kinds_of_property(criterion: &mut Criterion) {
    let safety = peterson(|model| model.liveness.clear());
    let reachability = peterson(|model| {
        // The last two predicates are the atoms of "starvation freedom".
        let critical = model.predicates.len() - 1;
        model.liveness[0].claim = Claim::CanGetTo { from: Some(critical - 1), to: critical };
    });
    let weak = peterson(|_| {});
    let strong =
        peterson(|model| model.rules[1..].iter_mut().for_each(|rule| rule.fairness = Fairness::Strong));
    let formula = peterson(|model| {
        let (any, leave) = (Vec::from_iter(0..model.rules.len()), vec![model.rules.len() - 1]);
        let soon = Formula::Diamond(leave, Box::new(Formula::And(vec![])));
        let can_leave =
            Formula::Or(vec![soon, Formula::Diamond(any.clone(), Box::new(Formula::Variable(0)))]);
        let always_can =
            Formula::And(vec![Formula::Variable(0), Formula::Box(any, Box::new(Formula::Variable(1)))]);
        model.liveness.clear();
        model.equations = vec![
            Equation { name: "can_leave".into(), greatest: false, formula: can_leave },
            Equation { name: "always_can".into(), greatest: true, formula: always_can },
        ];
        model.checks = vec![Check { name: None, line: 0, equation: 1, expected: true }];
    });
    let runs: [(&str, &dyn Fn() -> u64); 5] = [
        ("safety", &safety),
        ("reachability", &reachability),
        ("ltl, weak fairness", &weak),
        ("ltl, strong fairness", &strong),
        ("mu-calculus", &formula),
    ];
    measure(criterion, "peterson of 5", &runs);
}

fn shell(folder: &Path, command: &str) -> String {
    let output = Command::new("sh").args(["-c", command]).current_dir(folder).output().expect("a shell");
    assert!(output.status.success(), "{command}: {output:?}");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Runs a verifier, which must search everything and find nothing, and returns its stored states.
fn pan(folder: &Path, command: &str) -> u64 {
    let output = shell(folder, command);
    assert!(
        output.contains("errors: 0") && !output.contains("too small") && !output.contains("not completed"),
        "{output}"
    );
    let line = output.lines().find(|line| line.contains("states, stored")).expect("a count of states");
    line.split_whitespace().next().and_then(|count| count.parse().ok()).expect("a number")
}

/// Both check that process 1 never starves, with every rule instance weakly fair. The time to
/// compile is left out on both sides.
fn race_with_spin(criterion: &mut Criterion) {
    if Command::new("spin").arg("-V").output().is_err() {
        return eprintln!("spin is not installed, so there is no race with it");
    }
    let leader = peterson(|model| {
        model.rules.iter_mut().for_each(|rule| rule.fairness = Fairness::Weak);
        model
            .predicates
            .iter_mut()
            .flat_map(|atom| &mut atom.parameters)
            .for_each(|process| process.count = 1);
    });
    let folder = tempfile::tempdir().expect("a temporary folder");
    let build = |flags: &str| {
        std::fs::write(folder.path().join("peterson.pml"), PETERSON_IN_PROMELA).expect("room for the model");
        shell(folder.path(), &format!("spin -a peterson.pml && cc -O2 -w -DNOREDUCE {flags} -o pan pan.c"));
    };
    let mut is_built = false;
    let mut group = support::group(criterion, "peterson of 5, one process");
    group.throughput(Throughput::Elements(leader()));
    group.bench_function("leader", |bencher| bencher.iter(&leader));
    group.bench_function("pan -a -f", |bencher| {
        if !std::mem::replace(&mut is_built, true) {
            build("-DNOCLAIM -DSAFETY");
            assert_eq!(
                pan(folder.path(), "./pan -m2000000"),
                leader(),
                "the two models have the same states"
            );
            build("-DNFAIR=8");
        }
        bencher.iter(|| pan(folder.path(), "./pan -a -f -m2000000"));
    });
}

criterion_group!(benches, halting_model, kinds_of_property, race_with_spin);
criterion_main!(benches);
