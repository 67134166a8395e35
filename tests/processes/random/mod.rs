//! Random systems, run naively and as the rules that they are lowered to, must be bisimilar.
//!
//! Each label also says who takes the step, and a state in which all have ended gets a loop that
//! says so. One in which an assertion fails has only a loop that says that.
//! The rules are interpreted, so that no model needs a build.

mod generate;
mod naive;
mod rules;
mod symbolic;
mod syntax;

use leader_compiler::{Source, Style, analyze, ir};

/// Larger systems are skipped.
const MOST_STATES: usize = 300;
const MOST_RULES: usize = 200;

/// A process, as its family and its number in that.
type Who = (u32, u32);

fn label(action: &str, actors: &[Who]) -> String {
    format!("{action} by {actors:?}")
}

/// A model's rules, unless they are too many to interpret quickly.
fn lower(text: &str) -> Option<ir::Model> {
    let source = Source::from_bytes("random.m", text.as_bytes());
    match analyze(&source, &[]) {
        Ok(model) => (model.rules.len() <= MOST_RULES).then_some(model),
        Err(mistakes) if mistakes.iter().all(|mistake| mistake.message.contains("more than")) => None,
        Err(mistakes) => panic!("{}\n{text}", mistakes.render(&source, Style::Plain)),
    }
}

#[test]
fn lowering_keeps_the_behaviour_of_random_systems() {
    let soak: u64 =
        std::env::var("LEADER_SOAK").map_or(1, |factor| factor.parse().expect("LEADER_SOAK is a number"));
    let (mut compared, mut with_rendezvous, mut with_end, mut with_failure) = (0, 0, 0, 0);
    for seed in 0..500 * soak {
        let model = generate::model(&mut fastrand::Rng::with_seed(seed));
        let (text, Some(expected)) = (model.to_string(), naive::explore(&model, MOST_STATES)) else {
            continue;
        };
        let Some(lowered) = lower(&text) else { continue };
        let found = rules::explore(&lowered, expected.0.len());
        let found = found.unwrap_or_else(|| panic!("seed {seed} gains states by lowering:\n{text}"));
        assert!(found.is_bisimilar_to(&expected), "seed {seed} differs:\n{text}");
        let has = |part: &str| u64::from(expected.0.iter().flatten().any(|(label, _)| label.contains(part)));
        (compared, with_rendezvous, with_end) =
            (compared + 1, with_rendezvous + has("), ("), with_end + has("ended"));
        with_failure += has("failed");
    }
    assert!(
        compared > 200 * soak
            && with_rendezvous > 50 * soak
            && with_end > 10 * soak
            && with_failure > 25 * soak,
        "{compared}, {with_rendezvous}, {with_end}, {with_failure}"
    );
}
