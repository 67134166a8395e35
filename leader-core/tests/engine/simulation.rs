//! Random runs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use leader_core::{Checker, Deadlock, Limit, Model, Report, Step, Verdict, from_fn, rules};

/// Eight dials that turn either way. It fails when the first three show `code`.
fn safe(code: [u64; 3]) -> impl Model {
    from_fn(move |m| {
        m.start([0u64; 8]);
        for (name, turn) in [("up", 1), ("down", 15)] {
            m.ruleset(name, "dial", 8, move |dials, dial| {
                let mut dials = *dials;
                dials[dial] = (dials[dial] + turn) % 16;
                Some(dials)
            });
        }
        m.invariant("locked", move |dials| dials[..3] != code);
    })
}

const NEVER: [u64; 3] = [16; 3];

fn trace(report: &Report) -> &[Step] {
    &report.assert_fails("locked").trace.steps
}

#[test]
fn a_seed_gives_the_same_failure_at_any_thread_count() {
    let simulate = |seed, threads| {
        Checker::new(safe([7, 8, 9]))
            .max_time(Duration::MAX)
            .max_depth(100)
            // So little memory makes for short rounds.
            .memory(1 << 20)
            .seed(seed)
            .threads(threads)
            .simulate()
    };
    let reports = [1, 2, 3].map(|seed| {
        let report = simulate(seed, 1);
        let shared = simulate(seed, 4);
        assert_eq!((trace(&shared), shared.seed()), (trace(&report), report.seed()));
        let again = simulate(report.seed().unwrap(), 3);
        assert_eq!((trace(&again), again.seed()), (trace(&report), report.seed()));
        (seed, report)
    });
    assert_ne!(reports[0].1.seed(), reports[1].1.seed());
    assert!(reports.iter().any(|(seed, report)| report.seed() != Some(*seed)), "a later round fails");
}

#[test]
fn a_failure_loses_the_steps_that_do_not_matter() {
    for seed in 0..4 {
        let report = Checker::new(safe([2, 14, 1])).max_depth(200).seed(seed).simulate();
        let steps = &trace(&report)[1..];
        assert!(steps.iter().all(|step| step.origin.instance() < 3), "{report}");
        assert!(steps.len() <= 17, "{report}");
    }
}

#[test]
fn shortening_keeps_to_the_failure_that_was_found() {
    // Leaving out any step "a" of the rare failure would give the other one.
    let model = from_fn(|m| {
        m.start([0u64; 2]);
        m.rule("a", |&[a, b]| (b == 0 && a < 3).then_some([a + 1, b]));
        m.rule("b", |&[a, b]| (a >= 2).then_some([a, b + 1]));
        m.invariant("late", |state| *state != [3, 1]);
        m.invariant("early", |state| *state != [2, 9]);
    });
    for seed in 0..5 {
        assert_eq!(Checker::new(&model).seed(seed).simulate().assert_fails("late").trace.len(), 4);
    }
}

#[test]
fn runs_go_deep() {
    let model = from_fn(|m| {
        m.start(0u64);
        m.rule("tick", |n| Some(n + 1));
        m.invariant("young", |n| *n < 300);
    });
    let checker = || Checker::new(&model).seed(0).threads(1).max_time(Duration::MAX);
    assert_eq!(checker().simulate().assert_fails("young").trace.len(), 300);
    let shallow = checker().max_depth(299).max_states(50_000).simulate();
    assert_eq!((shallow.verdict(), shallow.depth()), (Verdict::Incomplete, 299));
}

#[test]
fn every_start_state_is_tried_and_an_end_starts_a_new_run() {
    let model = from_fn(|m| {
        (0..500u64).for_each(|start| m.start(10 * start));
        m.rule("tick", |n| (n % 10 < 2).then_some(n + 1));
        m.invariant("rare", |n| *n != 3_212);
    });
    let checker = Checker::new(model).seed(0);
    assert_eq!(checker.simulate().assert_fails("deadlock").trace.len(), 2);
    assert_eq!(checker.deadlock(Deadlock::Off).simulate().assert_fails("rare").trace.len(), 2);
}

#[test]
fn with_no_failure_it_never_holds() {
    let checker = || Checker::new(safe(NEVER));
    let reports = [
        (checker().max_states(5_000).simulate(), Limit::States),
        (checker().max_time(Duration::from_millis(20)).simulate(), Limit::Time),
        (checker().cancel(Arc::new(AtomicBool::new(true))).simulate(), Limit::Cancelled),
    ];
    for (report, limit) in &reports {
        assert_eq!((report.verdict(), report.incomplete()), (Verdict::Incomplete, Some(limit)));
    }
    assert_ne!(reports[0].0.seed(), reports[1].0.seed());
}

#[test]
fn the_instances_of_a_rule_have_even_odds() {
    static VISITS: [AtomicU64; 12] = [const { AtomicU64::new(0) }; 12];
    let model = from_fn(|m| {
        m.start([0u64; 2]);
        m.ruleset("pick", "i", 12, |&[_, beat], i| Some([i as u64, 1 - beat]));
        m.invariant("counted", |state| VISITS[state[0] as usize].fetch_add(1, Relaxed) < u64::MAX);
    });
    let report = Checker::new(model).seed(0).threads(1).max_depth(1_000).max_states(24_000).simulate();
    // The start state swells the first count.
    for count in VISITS[1..].iter().map(|count| count.load(Relaxed)) {
        assert!(count.abs_diff(report.states() / 12) < 200, "{VISITS:?}");
    }
}

rules! {
    mod combination;
    // One key in six moves on, and the others start over: a blind run gets through once in 6^16.
    var world: record stage: 0 .. 16; noise: array [1 .. 12] of 0 .. 7; end;
    startstate clear world; end;
    ruleset key: 0 .. 5 do
        rule "press" world.stage := key = (world.stage * world.stage + 1) % 6 ? world.stage + 1 : 0; end;
    end;
    ruleset i: 1 .. 12 do rule "stir" world.noise[i] := (world.noise[i] + 1) % 8; end; end;
    invariant "shut" world.stage < 16;
}

/// The same lock, written by hand beside a word that never repeats.
fn combination_by_hand() -> impl Model {
    from_fn(|m| {
        m.start([0u64; 2]);
        m.ruleset("press", "key", 6, |&[stage, noise], key| {
            let stage = if key as u64 == (stage * stage + 1) % 6 { stage + 1 } else { 0 };
            Some([stage, noise.wrapping_mul(0x1234_5678_9abd).wrapping_add(key as u64 + 1)])
        });
        m.invariant("shut", |state| state[0] < 16);
    })
}

#[test]
fn novelty_leads_where_blind_runs_never_get() {
    fn steps(model: impl Model) -> usize {
        let checker = Checker::new(model).seed(1).threads(1).max_states(1_000_000).max_time(Duration::MAX);
        checker.simulate().assert_fails("shut").trace.len()
    }
    assert_eq!((steps(combination::Model), steps(combination_by_hand())), (16, 16));
}

rules! {
    mod letters;
    var post: multiset [8] of 0 .. 30; read: 0 .. 4;
    startstate read := 0; end;
    ruleset letter: 0 .. 30 do
        rule "send" MultisetCount(i: post, true) < 8 ==> MultisetAdd(letter, post); end;
    end;
    choose i: post do
        rule "read" if post[i] = 27 + read then read := read + 1; end; MultisetRemove(i, post); end;
    end;
    invariant "unread" read < 4;
}

#[test]
fn shortening_follows_an_item_to_another_slot() {
    for seed in 0..3 {
        let report = Checker::new(letters::Model).seed(seed).max_time(Duration::MAX).simulate();
        assert_eq!(report.assert_fails("unread").trace.len(), 8, "{report}");
    }
}

rules! {
    mod partly_live;
    var n: 0 .. 3;
    startstate n := 0; end;
    rule "turn" n := (n + 1) % 3; end;
    rule "leap" n = 3 ==> n := 0; end;
    cover "two" n = 2;
    cover "three" n = 3;
}

#[test]
fn a_report_says_what_the_runs_covered() {
    let report = Checker::new(partly_live::Model).max_states(2_000).simulate();
    assert_eq!(report.warnings(), ["rule \"leap\" never fired", "cover \"three\" was never met"]);
    assert_eq!(report.remarks()[1], "the runs fired 1 of 2 rules, and met 1 of 2 covers");
    assert!(!report.to_string().contains("hint"), "{report}");
}

#[test]
fn a_budget_with_no_room_for_a_round_is_incomplete() {
    let report = Checker::new(safe(NEVER)).memory(1_000).simulate();
    assert_eq!((report.incomplete(), report.warnings()), (Some(&Limit::Memory), &[][..]));
}

#[test]
fn a_failure_outlasts_a_limit_that_leaves_no_time_for_its_trace() {
    static IS_FOUND: AtomicBool = AtomicBool::new(false);
    let flag = Arc::new(AtomicBool::new(false));
    let raise = flag.clone();
    let model = from_fn(move |m| {
        let raise = raise.clone();
        m.start(0u64);
        // Walking the failing run again is cancelled at once, and would take half a minute.
        m.rule("count", move |&n| {
            if IS_FOUND.load(Relaxed) {
                raise.store(true, Relaxed);
                std::thread::sleep(Duration::from_millis(100));
            }
            Some(n + 1)
        });
        m.invariant("small", |&n| {
            IS_FOUND.fetch_or(n == 300, Relaxed);
            n < 300
        });
    });
    let report = Checker::new(model).threads(1).max_time(Duration::MAX).seed(1).cancel(flag).simulate();
    assert!(report.assert_fails("small").trace.steps.is_empty());
    assert_eq!(report.warnings(), ["the trace is left out: the search was cancelled"]);
}
