//! Reachability with many goals, on graphs that are large enough for several threads.

use fastrand::Rng;
use leader_core::{Checker, Claim, Deadlock, Engine, Value, from_fn};

const STATES: usize = 5000;

/// The fewest steps to each state from one of `sources`.
fn distances(steps: &[Vec<usize>], sources: impl Iterator<Item = usize>) -> Vec<Option<usize>> {
    let (mut distances, mut queue) =
        (vec![None; steps.len()], Vec::from_iter(sources.map(|state| (state, 0))));
    let mut next = 0;
    while let Some(&(state, distance)) = queue.get(next) {
        next += 1;
        if distances[state].is_none() {
            distances[state] = Some(distance);
            queue.extend(steps[state].iter().map(|&target| (target, distance + 1)));
        }
    }
    distances
}

/// Most steps stay near their state, so there are many short cycles. No step leads back over `wall`.
fn random_steps(rng: &mut Rng, wall: usize) -> Vec<Vec<usize>> {
    let from = |state: usize| {
        let floor = if state < wall { 0 } else { wall };
        let far = rng.usize(floor..STATES);
        let near = rng.usize(state.saturating_sub(3).max(floor)..=state);
        vec![state ^ 1, (state + 1).min(STATES - 1), near, far]
    };
    (0..STATES).map(from).collect()
}

#[test]
fn the_nearest_state_that_misses_a_goal_is_found_with_its_first_such_goal() {
    let (mut held, mut failed) = (0, 0);
    for seed in 0..super::cases(12) {
        let rng = &mut Rng::with_seed(seed);
        let wall = [0, STATES / 2, STATES - 8][seed as usize % 3];
        let (steps, starts) = (random_steps(rng, wall), rng.usize(1..=2));
        // Each goal is one state. Those before the wall are asked for on one side of it, or on both.
        let goals = Vec::from_iter((0..[3, 70][rng.usize(..2)]).map(|_| rng.usize(..STATES)));
        let asked_beyond = seed % 2 == 0;
        let asks = move |state: usize, goal: usize| state % 7 == goal % 7 && (asked_beyond || state < wall);

        let mut back = vec![Vec::new(); STATES];
        (0..STATES).for_each(|state| steps[state].iter().for_each(|&target| back[target].push(state)));
        let depths = distances(&steps, 0..starts);
        let misses = |goal: usize| {
            let ways = distances(&back, [goals[goal]].into_iter());
            let stranded = (0..STATES).filter(|&state| asks(state, goal) && ways[state].is_none());
            Some((stranded.filter_map(|state| depths[state]).min()?, goal))
        };
        let expected = (0..goals.len()).filter_map(misses).min();

        let model = from_fn(|m| {
            let (steps, goals) = (steps.clone(), goals.clone());
            (0..starts).for_each(|start| m.start(start as u64));
            m.ruleset("step", "way", 4, move |&state, way| Some(steps[state as usize][way] as u64));
            let from = m.atoms("asks", "goal", goals.len(), move |&state, goal| asks(state as usize, goal));
            let to = m.atoms("meets", "goal", goals.len(), move |&state, goal| state as usize == goals[goal]);
            m.liveness("it", Claim::CanGetTo { from: Some(from), to });
        });
        let report = Checker::new(model).engine(Engine::Explicit).deadlock(Deadlock::Off).threads(3).run();
        let found = report.failure().map(|failure| (failure.trace.len(), failure.params[0].1.clone()));
        assert_eq!(found, expected.map(|(depth, goal)| (depth, Value::Integer(goal as i128))), "seed {seed}");
        assert_eq!(report.holds(), expected.is_none(), "seed {seed}");
        *(if report.holds() { &mut held } else { &mut failed }) += 1;
    }
    assert!(held > 1 && failed > 1, "{held} held, {failed} failed");
}
