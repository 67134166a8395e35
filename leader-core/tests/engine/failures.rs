//! Each kind of failure that a hand-written model can have, and which of several is reported.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use leader_core::{Checker, Deadlock, Definition, FailureKind, Report, Value, from_fn};

/// A counter that stops at 3, with whatever `more` adds.
fn counter(deadlock: Deadlock, more: impl Fn(&mut Definition<u64>)) -> Report {
    let model = from_fn(|m| {
        m.start(0u64);
        m.rule("up", |&n| (n < 3).then_some(n + 1));
        more(m);
    });
    Checker::new(model).deadlock(deadlock).run()
}

#[test]
fn an_invariant_is_checked_on_start_states() {
    let report = counter(Deadlock::Off, |m| m.invariant("positive", |&n| n > 0));
    let failure = report.assert_fails("positive");
    assert_eq!((failure.kind, failure.line, failure.trace.len()), (FailureKind::Invariant, line!() - 2, 0));
}

#[test]
fn a_self_loop_is_a_deadlock_only_when_stuttering_is() {
    let idling = |deadlock| counter(deadlock, |m| _ = m.rule("idle", |&n| Some(n)));
    assert_eq!(idling(Deadlock::Stuttering).assert_fails("deadlock").trace.len(), 3);
    idling(Deadlock::Stuck).assert_holds();
    assert_eq!(idling(Deadlock::Stuck).transitions(), 7);
    counter(Deadlock::Stuck, |_| {}).assert_fails("deadlock");
}

#[test]
fn an_intended_end_is_no_deadlock() {
    counter(Deadlock::Stuttering, |m| m.final_state("done", |&n| n == 3)).assert_holds();
    let report = counter(Deadlock::Stuttering, |m| m.final_state("too early", |&n| n == 2));
    assert!(report.assert_fails("deadlock").to_string().contains("`Definition::final_state`"));
}

#[test]
fn a_cover_must_hold_somewhere() {
    counter(Deadlock::Off, |m| m.cover("two", |&n| n == 2)).assert_holds();
    let report = counter(Deadlock::Off, |m| m.cover("four", |&n| n == 4));
    assert_eq!(report.assert_fails("four").kind, FailureKind::Cover);
}

#[test]
fn a_failing_rule_is_the_last_step_with_the_state_before_it() {
    let report = counter(Deadlock::Stuttering, |m| {
        m.steps("try", "way", 2, |&n, steps| {
            if n == 2 {
                steps.fail(1, "no way");
            }
        });
    });
    let failure = report.assert_fails("no way");
    let last = failure.trace.steps.last().unwrap();
    assert_eq!((failure.kind, failure.trace.len()), (FailureKind::Error, 3), "it beats the deadlock at 3");
    assert_eq!((last.rule.as_deref(), last.failed, last.unpack::<u64>()), (Some("try"), true, 2));
    assert_eq!(failure.params, [("way".to_owned(), Value::Integer(1))]);
}

#[test]
fn a_failure_ends_the_counts_at_its_level_with_any_threads() {
    for threads in [1, 2, 16] {
        let tree = from_fn(|m| {
            m.start(1u64);
            m.ruleset("split", "side", 2, |n, side| Some(2 * n + side as u64));
            m.invariant("lucky", |&n| n != 13_000);
        });
        let report = Checker::new(tree).threads(threads).run();
        assert_eq!(report.assert_fails("lucky").trace.len(), 13);
        assert_eq!((report.states(), report.transitions(), report.depth()), (16_383, 16_382, 13));
    }
}

#[test]
fn a_panic_in_a_rule_is_a_failure_with_a_trace() {
    let report = counter(Deadlock::Off, |m| {
        m.ruleset("risk", "i", 3, |&n, i| {
            assert!(n + i as u64 != 3, "{n} and {i}");
            None
        });
    });
    let failure = report.assert_fails("1 and 2");
    assert_eq!((failure.kind, failure.trace.len()), (FailureKind::Runtime, 2));
    assert_eq!(failure.params, [("i".to_owned(), Value::Integer(2))]);
}

#[test]
#[should_panic = "must be pure"]
fn a_fault_that_does_not_come_again_is_not_forgotten() {
    static ASKED: AtomicBool = AtomicBool::new(false);
    let _ = counter(Deadlock::Off, |m| m.invariant("fickle", |_| ASKED.swap(true, Relaxed)));
}

#[test]
#[should_panic = "cannot unpack"]
fn a_panic_on_one_of_many_threads_reaches_the_caller() {
    #[derive(Debug)]
    struct Fragile(u64);

    impl leader_core::Packed for Fragile {
        const WORDS: usize = 1;

        fn pack(&self, words: &mut [u64]) {
            words[0] = self.0;
        }

        fn unpack(words: &[u64]) -> Fragile {
            assert!(words[0] != 30_000, "cannot unpack");
            Fragile(words[0])
        }
    }

    let model = from_fn(|m| {
        m.start(Fragile(0));
        m.ruleset("split", "side", 2, |n, side| (n.0 < 40_000).then(|| Fragile(2 * n.0 + 1 + side as u64)));
    });
    let _ = Checker::new(model).deadlock(Deadlock::Off).threads(8).run();
}
