//! Overrides of constants.

use leader_compiler::{Diagnostics, Override, analyze};

use crate::source;

const MODEL: &str =
    "type Mode: enum { Fast, Safe }; const Nodes: 2; Slots: 2 * Nodes; Kind: Fast; A, B: false;
    startstate const Local: 1; begin end";

fn constants(model: &str, settings: &[&str]) -> Result<Vec<i128>, Diagnostics> {
    let overrides: Vec<Override> = settings.iter().map(|setting| setting.parse().unwrap()).collect();
    Ok(analyze(&source(model), &overrides)?.constants.iter().map(|constant| constant.value).collect())
}

#[test]
fn derived_constants_follow() {
    assert_eq!(constants(MODEL, &["Nodes=5"]), Ok(vec![5, 10, 0, 0, 0]));
    assert_eq!(constants(MODEL, &["Slots = Nodes - 3", "Kind=Safe", "B=TRUE"]), Ok(vec![2, -1, 1, 0, 1]));
    assert_eq!(constants(MODEL, &["Nodes=5", "Nodes=1"]), Ok(vec![1, 2, 0, 0, 0]));
}

#[test]
fn the_original_may_be_a_placeholder() {
    let model = "const Nodes: FILL_ME_IN; startstate end";
    assert_eq!(constants(model, &["Nodes=4"]), Ok(vec![4]));
    assert!(constants(model, &[]).is_err());
}

#[test]
fn a_bad_override_lists_the_constants() {
    let cases = [
        ("nodes=1", "the model has no constant `nodes`"),
        ("Local=1", "the model has no constant `Local`"),
        ("Nodes=true", "cannot set `Nodes` to `true`: expected `integer`, found `boolean`"),
        ("Kind=Slow", "cannot set `Kind` to `Slow`: unknown name `Slow`"),
        (
            "Nodes=Slots+1",
            "cannot set `Nodes` to `Slots+1`: `Slots` is declared after `Nodes`, and an override sees only earlier names",
        ),
        (
            "Nodes=Nodes+1",
            "cannot set `Nodes` to `Nodes+1`: an override cannot name the constant that it replaces",
        ),
        ("Nodes=", "cannot set `Nodes` to ``: expected an expression, found the end of the text"),
        ("Nodes=1 2", "cannot set `Nodes` to `1 2`: expected the end, found `2`"),
        ("Nodes=010", "cannot set `Nodes` to `010`: a number above 7 cannot start with a zero"),
    ];
    for (setting, message) in cases {
        let mistakes = constants(MODEL, &["A=true", setting]).unwrap_err();
        let [mistake] = mistakes.iter().as_slice() else { panic!("{mistakes:?}") };
        assert_eq!((mistake.message.as_str(), mistake.bad_override), (message, Some(1)));
        let list = "the constants are Nodes = 2, Slots = 2 * Nodes, Kind = Fast, A = false, B = false";
        assert_eq!(mistake.notes.last().unwrap(), list);
    }
}

#[test]
fn a_setting_needs_an_equals_sign() {
    assert_eq!("Nodes".parse::<Override>(), Err("expected NAME=VALUE"));
}
