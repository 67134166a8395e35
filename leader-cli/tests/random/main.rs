//! Holds the `leader` program to a naive evaluator, on random well-typed models.
//!
//! `LEADER_SEEDS=100..400` runs those seeds in place of the usual few, and `LEADER_SHRINK=1` cuts
//! down each model on which the two disagree. Such models are saved under `target/tmp`.
//! `--nocapture` shows each naive verdict.

#[path = "../driver/mod.rs"]
mod driver;
mod generate;
mod independent;
mod naive;
mod rumur;
mod shrink;
mod syntax;

use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use driver::Facts;
use generate::{Flavour, MOST_STATES, generate};
use naive::{Counts, Verdict, search};
use syntax::{Model, Type};

#[test]
fn both_engines_agree_with_the_naive_evaluator() {
    hold_to_naive(Flavour::Full, 0..12, unreduced);
}

#[test]
fn symmetry_reduction_keeps_the_verdict_and_one_state_of_each_orbit() {
    hold_reduction_to_naive(Flavour::Symmetric, 0..9);
}

#[test]
fn data_agrees_with_the_naive_evaluator() {
    hold_to_naive(Flavour::Data, 0..6, unreduced);
}

#[test]
fn data_keeps_one_state_of_each_orbit() {
    hold_reduction_to_naive(Flavour::Data, 0..9);
}

fn unreduced(model: &Model, verdict: &Verdict) -> (bool, Facts) {
    let facts = check(model, "off", "explicit");
    if !agrees(verdict, &facts, &["states", "transitions", "depth"]) {
        return (false, facts);
    }
    let facts = check(model, "off", "symbolic");
    (agrees(verdict, &facts, &["states", "transitions"]), facts)
}

fn hold_reduction_to_naive(flavour: Flavour, usual: Range<u64>) {
    let reductions = Mutex::new(Vec::new());
    hold_to_naive(flavour, usual, |model, verdict| {
        let facts = check(model, "auto", "explicit");
        let Verdict::Holds(counts) = verdict else { return (agrees(verdict, &facts, &[]), facts) };
        let is_reduced =
            |ty: &&Type| facts.get("reduced").is_some_and(|all| all.contains(&format!("\"{ty}\"")));
        let states = naive::orbits(model, model.types.iter().filter(is_reduced));
        println!("{states} orbits of {} states", counts.states);
        reductions.lock().unwrap().push(states < counts.states);
        (agrees(&Verdict::Holds(Counts { states, ..*counts }), &facts, &["states"]), facts)
    });
    let reductions = reductions.into_inner().unwrap();
    let reduced = reductions.iter().filter(|&&is_reduced| is_reduced).count();
    assert!(reduced > 0 && 3 * reduced >= reductions.len(), "too few models were reduced: {reductions:?}");
}

#[test]
#[ignore = "needs rumur and a C compiler"]
fn rumur_agrees_with_the_naive_evaluator() {
    hold_to_naive(Flavour::Portable, 0..24, |model, verdict| {
        let facts = rumur::facts(model);
        match verdict {
            Verdict::Holds(_) => (agrees(verdict, &facts, &["states", "transitions"]), facts),
            Verdict::Fails { .. } => (facts["result"] == "fails", facts),
        }
    });
}

#[test]
fn shrinking_keeps_only_what_a_failure_needs() {
    let fails =
        |model: &Model| matches!(search(model, MOST_STATES), Some(Verdict::Fails { steps: Some(_), .. }));
    let model = generate(5, Flavour::Full);
    let small = shrink::shrink(model.clone(), fails);
    assert!(fails(&small) && small.to_string().len() < model.to_string().len() / 2);
}

#[test]
fn a_report_that_differs_in_anything_is_a_disagreement() {
    let facts = |pairs: [(&'static str, &str); 2]| Facts::from(pairs.map(|(name, fact)| (name, fact.into())));
    let holds = Verdict::Holds(Counts { states: 3, ..Default::default() });
    assert!(agrees(&holds, &facts([("result", "holds"), ("states", "3")]), &["states"]));
    assert!(!agrees(&holds, &facts([("result", "holds"), ("states", "4")]), &["states"]));
    assert!(!agrees(&holds, &facts([("result", "incomplete"), ("states", "3")]), &[]));
    let fails =
        Verdict::Fails { ties: [naive::Failure::Range, naive::Failure::Runtime].into(), steps: Some(2) };
    assert!(agrees(&fails, &facts([("result", "runtime"), ("steps", "2")]), &[]));
    assert!(!agrees(&fails, &facts([("result", "runtime"), ("steps", "3")]), &[]));
    assert!(!agrees(&fails, &facts([("result", "undefined"), ("steps", "2")]), &[]));
}

fn check(model: &Model, symmetry: &str, engine: &str) -> Facts {
    driver::facts_of_text(
        &model.to_string(),
        &["--deadlock", &model.deadlock.to_string(), "--symmetry", symmetry, "--engine", engine],
    )
}

/// Whether a report gives the naive verdict, and if that is "holds", these of its counts.
fn agrees(verdict: &Verdict, facts: &Facts, compared: &[&str]) -> bool {
    let says = |name: &str, value: &dyn ToString| facts.get(name) == Some(&value.to_string());
    match verdict {
        Verdict::Holds(counts) => {
            let all =
                [("states", counts.states), ("transitions", counts.transitions), ("depth", counts.depth)];
            says("result", &"holds")
                && all.iter().all(|(name, count)| !compared.contains(name) || says(name, count))
        }
        Verdict::Fails { ties, steps } => {
            ties.iter()
                .any(|tie| says("result", &tie.kind()) && tie.name().is_none_or(|name| says("name", &name)))
                && steps.is_none_or(|steps| says("steps", &steps))
        }
    }
}

/// Runs `judge` on each seed's model and naive verdict. It tells whether a checker agrees, and
/// what that checker said.
fn hold_to_naive(
    flavour: Flavour,
    usual: Range<u64>,
    judge: impl Fn(&Model, &Verdict) -> (bool, Facts) + Sync,
) {
    let dispute = |model: &Model| {
        let verdict = search(model, MOST_STATES)?;
        println!("{verdict:?}");
        let (agreed, facts) = judge(model, &verdict);
        (!agreed).then_some((verdict, facts))
    };
    driver::judge_all(seeds(usual), |seed| {
        let mut model = generate(seed, flavour);
        let Some(mut found) = dispute(&model) else { return Ok(()) };
        if std::env::var_os("LEADER_SHRINK").is_some() {
            model = shrink::shrink(model, |smaller| dispute(smaller).is_some());
            found = dispute(&model).unwrap_or(found);
        }
        let (verdict, mut facts) = found;
        facts.remove("last state");
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{flavour:?}-{seed}.m"));
        std::fs::write(&path, model.to_string()).expect("the model is saved");
        Err(format!("{}: expected {verdict:?}, got {facts:?}", path.display()))
    });
}

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(setting) = std::env::var("LEADER_SEEDS") else { return usual };
    let range =
        setting.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    range.expect("LEADER_SEEDS is a range such as 0..100")
}
