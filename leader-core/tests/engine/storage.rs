//! Shapes of state space that make the store adapt, with counts that are known.

use leader_core::description::{Claim, Ltl};
use leader_core::{Checker, Deadlock, Definition, Model, Packed, from_fn};

/// Counters below `size` that step up one at a time. Each has a word of `W`, and `spread` says how
/// its value lies there.
fn grid<const W: usize>(counters: usize, size: u64, spread: u64) -> impl Model {
    from_fn(move |m| {
        m.start([0u64; W]);
        m.ruleset("up", "counter", counters, move |state, counter| {
            let (mut next, word) = (*state, counter * W / counters);
            next[word] = next[word].wrapping_add(spread);
            (next[word] != size.wrapping_mul(spread)).then_some(next)
        });
    })
}

fn assert_grid<const W: usize>(counters: u32, size: u64, spread: u64, threads: usize) {
    let model = grid::<W>(counters as usize, size, spread);
    let report = Checker::new(model).deadlock(Deadlock::Off).threads(threads).run();
    report.assert_holds();
    let steps = u64::from(counters) * (size - 1);
    let expected = (size.pow(counters), steps * size.pow(counters - 1), steps);
    assert_eq!((report.states(), report.transitions(), report.depth()), expected, "{threads} threads");
}

const EVERY_BIT: u64 = 0x9e37_79b9_7f4a_7c15;

#[test]
fn counts_are_the_same_at_any_thread_count_run_after_run() {
    for threads in [1, 2, 3, 16, 2, 16, 16] {
        assert_grid::<6>(6, 6, 1, threads);
        assert_grid::<6>(6, 6, EVERY_BIT, threads);
    }
}

#[test]
fn bits_that_vary_far_apart() {
    assert_grid::<5>(5, 8, 0x111, 2);
}

#[test]
fn one_word_in_which_every_bit_varies() {
    assert_grid::<1>(1, 50_000, EVERY_BIT, 2);
}

#[test]
fn states_of_many_words() {
    assert_grid::<700>(9, 2, EVERY_BIT, 2);
}

#[test]
fn states_of_a_mebibyte() {
    #[derive(Debug)]
    struct Huge(u64);

    impl Packed for Huge {
        const WORDS: usize = 1 << 17;

        fn pack(&self, words: &mut [u64]) {
            words.iter_mut().step_by(1000).for_each(|word| *word = self.0);
        }

        fn unpack(words: &[u64]) -> Huge {
            Huge(words[131_000])
        }
    }

    let model = from_fn(|m| {
        m.start(Huge(0));
        m.rule("up", |state| Some(Huge(state.0 + 1)));
        m.invariant("small", |state| state.0 < 20);
    });
    assert_eq!(Checker::new(model).run().assert_fails("small").trace.len(), 20);
}

#[test]
fn bits_that_come_alive_late_leave_earlier_states_found() {
    let model = from_fn(|m| {
        m.start([0u64; 3]);
        m.rule("count", |&[n, a, b]| (n < 9000).then_some([n + 1, a, b]));
        m.rule("flip", |&[n, a, b]| (n == 9000).then_some([n, !a, b]));
        m.rule("flip another", |&[n, a, b]| (a != 0).then_some([n, a, !b]));
        m.rule("start again", |_| Some([0; 3]));
    });
    assert_eq!(Checker::new(model).run().states(), 9004);
}

#[test]
fn very_many_successors_of_one_state() {
    let model = from_fn(|m| {
        m.start(0u64);
        m.steps("fan out", "to", 100_000, |&n, steps| {
            (0..if n == 0 { 100_000 } else { 1 }).for_each(|to| steps.push(to, to as u64));
        });
    });
    assert_eq!(Checker::new(model).run().states(), 100_000);
}

#[test]
fn noise_that_needs_a_second_layer_of_parts() {
    const STATES: u64 = 6000;
    let state = |n: u64| -> [u64; 24] {
        let mut random = fastrand::Rng::with_seed(n);
        std::array::from_fn(
            |word| if word == 0 { n } else { random.u64(..2 + n / 500).wrapping_mul(EVERY_BIT) },
        )
    };
    let model = from_fn(move |m| {
        m.start(state(0));
        m.ruleset("jump", "way", 3, move |now, way| Some(state((2 * now[0] + way as u64) % STATES)));
        m.invariant("unchanged by the store", move |now| *now == state(now[0]));
    });
    let report = Checker::new(model).deadlock(Deadlock::Off).threads(4).run();
    report.assert_holds();
    assert_eq!(report.states(), STATES);
}

/// Three counters that step up to 109, which make more states than the store's log keeps.
fn large_grid(m: &mut Definition<[u64; 3]>, spread: u64) {
    m.start([0; 3]);
    m.ruleset("up", "counter", 3, move |&(mut next), counter| {
        let is_at_end = [109, 110].map(|end| spread.wrapping_mul(end)).contains(&next[counter]);
        next[counter] = next[counter].wrapping_add(spread);
        (!is_at_end).then_some(next)
    });
}

#[test]
fn a_late_failure_has_its_shortest_trace() {
    let model = from_fn(|m| {
        large_grid(m, 1);
        m.invariant("early", |&state| state != [100, 101, 102]);
    });
    assert_eq!(Checker::new(model).threads(2).run().assert_fails("early").trace.len(), 303);
}

#[test]
fn a_late_cycle_has_its_lasso() {
    let model = from_fn(|m| {
        large_grid(m, 1);
        m.rule("down", |&state| (state == [109, 109, 108]).then_some([109, 109, 100]));
        let end = m.atom("end", |&state| state == [109; 3]);
        m.liveness("ends", Claim::Ltl(Ltl::Eventually(Box::new(Ltl::Atom(end)))));
    });
    let report = Checker::new(model).deadlock(Deadlock::Off).threads(2).run();
    assert_eq!(report.states(), 110 * 110 * 110);
    assert!(report.assert_fails("ends").trace.len() >= 327);
}

#[test]
fn links_outlast_changes_of_keys() {
    for spread in [1, EVERY_BIT] {
        let trap = [40, 41, 42].map(|count: u64| count.wrapping_mul(spread));
        let model = from_fn(move |m| {
            large_grid(m, spread);
            m.rule("again", move |state| (state[0] == spread.wrapping_mul(109)).then_some([0; 3]));
            // From just one state, the counters can pass their end, and stay there.
            m.rule("jump", move |&state| (state == trap).then_some([spread.wrapping_mul(110); 3]));
            let start = m.atom("start", |&state| state == [0; 3]);
            m.liveness("returns", Claim::CanGetTo { from: None, to: start });
        });
        assert_eq!(
            Checker::new(model).deadlock(Deadlock::Off).threads(2).run().assert_fails("returns").trace.len(),
            124
        );
    }
}
