//! Random graphs, on which the search must agree with a naive one.

#[cfg(feature = "cluster")]
mod cluster;

use std::collections::BTreeSet;

use fastrand::Rng;
use leader_core::{Checker, Deadlock, Definition, FailureKind, Model, Report};

const WORDS: usize = 5;
type State = [u64; WORDS];

/// Nodes with random steps. A state is its node's number, and noise that depends on it.
struct Graph {
    states: Vec<State>,
    steps: Vec<Vec<usize>>,
    starts: Vec<usize>,
    bad: BTreeSet<usize>,
    erring: BTreeSet<usize>,
    ends: BTreeSet<usize>,
}

const MAX_STEPS: usize = 4;

impl Graph {
    fn random(random: &mut Rng, nodes: usize) -> Graph {
        // Each word has few values or many, and the later nodes bring new bits to life.
        let kinds: Vec<(u64, u64)> =
            (0..WORDS).map(|_| (1 << random.u32(0..14), random.u64(..) >> random.u32(0..64))).collect();
        let noise = |random: &mut Rng, node: usize, word: usize| {
            let (values, mask) = kinds[word];
            random.u64(..values.min(node as u64 + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15) & mask
        };
        let state = |node| {
            std::array::from_fn(|word| if word == 0 { node as u64 } else { noise(random, node, word) })
        };
        let states = (0..nodes).map(state).collect();
        let least_steps = usize::from(random.bool());
        let steps = |node: usize| {
            let count = if random.u8(..20) == 0 { least_steps } else { random.usize(1..=MAX_STEPS) };
            (0..count).map(|_| random.usize(node / 2..nodes.min(3 * node + 4))).collect()
        };
        let steps = (0..nodes).map(steps).collect();
        let mut some = |most: usize| {
            (0..random.usize(..=most) * random.usize(..2)).map(|_| random.usize(..nodes)).collect()
        };
        Graph {
            states,
            steps,
            bad: some(9),
            erring: some(9),
            ends: some(nodes),
            starts: vec![0, nodes.min(3) - 1],
        }
    }

    fn is_deadlock(&self, node: usize, policy: Deadlock) -> bool {
        let stopped = match policy {
            Deadlock::Stuttering => self.steps[node].iter().all(|&next| next == node),
            Deadlock::Stuck => self.steps[node].is_empty(),
            Deadlock::Off => false,
        };
        stopped && !self.ends.contains(&node) && !self.erring.contains(&node)
    }

    /// The counts of states, transitions and depth, or the kind and steps of the first failure.
    fn naive(&self, policy: Deadlock) -> Result<[u64; 3], (FailureKind, usize)> {
        let mut level: BTreeSet<usize> = self.starts.iter().copied().collect();
        let (mut seen, mut depth) = (level.clone(), 0);
        loop {
            if level.iter().any(|node| self.bad.contains(node)) {
                return Err((FailureKind::Invariant, depth));
            } else if level.iter().any(|&node| self.is_deadlock(node, policy)) {
                return Err((FailureKind::Deadlock, depth));
            } else if level.iter().any(|node| self.erring.contains(node)) {
                return Err((FailureKind::Error, depth + 1));
            }
            level = level
                .iter()
                .flat_map(|&node| &self.steps[node])
                .copied()
                .filter(|&next| seen.insert(next))
                .collect();
            if level.is_empty() {
                let transitions: usize = seen.iter().map(|&node| self.steps[node].len()).sum();
                return Ok([seen.len() as u64, transitions as u64, depth as u64]);
            }
            depth += 1;
        }
    }

    /// Holds a report to the naive search, and its trace to that of `other`.
    fn assert_agrees(&self, policy: Deadlock, report: &Report, other: &Report, seed: u64) {
        let counts = [report.states(), report.transitions(), report.depth()];
        let found = report.failure().map_or(Ok(counts), |failure| Err((failure.kind, failure.trace.len())));
        assert_eq!((found, report.incomplete()), (self.naive(policy), None), "seed {seed}");
        assert_eq!(report.failure().map(|f| &f.trace.steps), other.failure().map(|f| &f.trace.steps));
        self.assert_replays(report);
    }

    fn assert_replays(&self, report: &Report) {
        let Some(failure) = report.failure() else { return };
        let nodes: Vec<usize> =
            failure.trace.steps.iter().map(|step| step.unpack::<State>()[0] as usize).collect();
        assert!(self.starts.contains(&nodes[0]));
        for (pair, step) in nodes.windows(2).zip(&failure.trace.steps[1..]) {
            let expected =
                if step.failed { pair[0] } else { self.steps[pair[0]][step.origin.instance() as usize] };
            assert_eq!(step.unpack::<State>(), self.states[expected]);
        }
    }
}

impl Model for Graph {
    type State = State;

    fn define(&self) -> Definition<'_, State> {
        let mut m = Definition::new();
        self.starts.iter().for_each(|&node| m.start(self.states[node]));
        m.steps("step", "edge", MAX_STEPS, |state: &State, steps| {
            let node = state[0] as usize;
            assert_eq!(*state, self.states[node], "the store changed a state");
            self.steps[node].iter().enumerate().for_each(|(edge, &next)| steps.push(edge, self.states[next]));
            if self.erring.contains(&node) {
                steps.fail(0, "erred");
            }
        });
        m.invariant("good", |state| !self.bad.contains(&(state[0] as usize)));
        m.final_state("end", |state| self.ends.contains(&(state[0] as usize)));
        m
    }
}

fn agrees_with_the_naive_search(seed: u64, nodes: usize) -> Option<FailureKind> {
    let mut random = Rng::with_seed(seed);
    let graph = Graph::random(&mut random, nodes);
    let policy = [Deadlock::Stuttering, Deadlock::Stuck, Deadlock::Off, Deadlock::Off][random.usize(..4)];
    let reports = [1, 2, 16].map(|threads| Checker::new(&graph).deadlock(policy).threads(threads).run());
    for report in &reports {
        graph.assert_agrees(policy, report, &reports[0], seed);
    }
    reports[0].failure().map(|failure| failure.kind)
}

#[test]
fn small_graphs() {
    let kinds: BTreeSet<_> =
        (0..300).map(|seed| agrees_with_the_naive_search(seed, 1 + seed as usize)).collect();
    assert_eq!(kinds.len(), 4, "each kind of failure, and none: {kinds:?}");
}

#[test]
fn graphs_that_are_wide_enough_for_threads() {
    let kinds: BTreeSet<_> = (0..16).map(|seed| agrees_with_the_naive_search(seed, 20_000)).collect();
    assert!(kinds.len() >= 3 && kinds.contains(&None), "{kinds:?}");
}

#[test]
fn simulation_finds_only_real_failures_and_finds_most() {
    let (mut there, mut found) = (0, 0);
    for seed in 0..120 {
        let graph = Graph::random(&mut Rng::with_seed(seed), 1 + seed as usize);
        let policy = [Deadlock::Stuttering, Deadlock::Stuck, Deadlock::Off][seed as usize % 3];
        let report = Checker::new(&graph).deadlock(policy).seed(seed).threads(1).max_states(4_000).simulate();
        there += u32::from(graph.naive(policy).is_err());
        graph.assert_replays(&report);
        let Some(failure) = report.failure() else { continue };
        let last = failure.trace.steps[failure.trace.len()].unpack::<State>()[0] as usize;
        let is_real = match failure.kind {
            FailureKind::Invariant => graph.bad.contains(&last),
            FailureKind::Error => graph.erring.contains(&last),
            _ => graph.is_deadlock(last, policy),
        };
        assert!(is_real, "seed {seed}: {report}");
        found += 1;
    }
    assert!(there > 40 && found * 10 >= there * 9, "{found} of {there}");
}
