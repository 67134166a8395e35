//! `#[derive(Packed)]`.

use std::collections::HashSet;
use std::fmt::Debug;

use leader_core::{Checker, Packed, from_fn};

#[derive(Clone, Copy, Debug, PartialEq, Packed)]
struct Nothing;

#[derive(Clone, Copy, Debug, PartialEq, Packed)]
#[packed(crate = crate::derived::renamed)]
struct Pair<T>(T, Option<T>);

#[derive(Clone, Copy, Debug, PartialEq, Packed)]
enum Message<const N: usize> {
    Quit,
    Text([char; N], [Nothing; 2]),
    Move { words: i128, r#type: Pair<bool> },
}

use leader_core as renamed;

/// Every value comes back, and has words of its own.
fn assert_exact<T: Packed + PartialEq + Debug>(values: &[T]) {
    let mut seen = HashSet::new();
    for value in values {
        let mut words = vec![0; T::WORDS];
        value.pack(&mut words);
        assert_eq!(T::unpack(&words), *value);
        assert!(seen.insert(words));
    }
}

#[test]
fn structs_and_enums_of_every_form_are_packed_exactly() {
    assert_eq!((Nothing::WORDS, Pair::<u8>::WORDS, Message::<1>::WORDS, Message::<9>::WORDS), (0, 3, 6, 10));
    assert_exact(&[Pair(0, None), Pair(0, Some(0)), Pair(-1, Some(i8::MIN))]);
    assert_exact(&[
        Message::Quit,
        Message::Text(['\0', '\0'], [Nothing; 2]),
        Message::Text(['é', char::MAX], [Nothing; 2]),
        Message::Move { words: 0, r#type: Pair(false, None) },
        Message::Move { words: i128::MIN + 1, r#type: Pair(true, Some(false)) },
    ]);
}

#[test]
fn a_derived_state_is_checked() {
    let model = from_fn(|m| {
        m.start(Pair(0u8, None));
        m.rule("count", |&Pair(n, _)| Some(Pair((n + 1) % 5, Some(n))));
        m.invariant("never wraps", |pair| pair.1 != Some(4));
    });
    let report = Checker::new(model).run();
    assert_eq!(report.assert_fails("never wraps").trace.steps[5].unpack::<Pair<u8>>(), Pair(0, Some(4)));
}

#[test]
#[should_panic(expected = "nothing can be added to a compiled model")]
fn a_property_is_not_added_to_a_compiled_model_in_silence() {
    leader_core::rules! { mod idle; startstate end }
    leader_core::Model::define(&idle::Model).invariant("lost", |_| false);
}
