//! A random labelled graph, and the kernel that reads it.

use std::sync::Arc;

use fastrand::Rng;
use leader_core::description::*;
use leader_core::kernel::{
    DISABLED, DONE, Job, Kernel, Origin, Outcome, REFUTED, Status, StepContext, Tasks, TracedState,
};
use leader_core::{Checker, Compiled, Deadlock, Engine, Report, Trace};

/// The atoms, which are also the first predicates and the truth slots.
pub const ATOMS: usize = 3;
pub const RULES: usize = 3;
/// The instances that can take a step. One more is for the steps that are dropped.
const INSTANCES: u32 = 2;
/// A state is split in two variables, so that its diagrams have two levels. This is the first one's width.
const LOW_BITS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub rule: usize,
    pub instance: u32,
    /// What the instance chooses, if its rule has a chosen parameter.
    pub item: u64,
    pub target: usize,
}

/// A state is its position in `steps`.
#[derive(Debug)]
pub struct Table {
    pub description: Description,
    pub starts: usize,
    pub steps: Vec<Vec<Step>>,
    /// For each state, a bit for each atom that holds.
    pub letters: Vec<u8>,
    /// The states with an enabled instance of the first rule whose successor an assumption drops.
    pub dropping: Vec<bool>,
}

impl Table {
    /// One table in four is layered, as a protocol that halts may be.
    pub fn random(rng: &mut Rng, most_states: usize) -> Table {
        let states = rng.usize(1..=most_states);
        let (layered, density) = (rng.u8(..4) == 0, rng.u8(2..8));
        let mut steps = vec![Vec::new(); states];
        for (state, steps) in steps.iter_mut().enumerate() {
            let next_layer = state / 2 * 2 + 2;
            let targets = if layered { next_layer..states.min(next_layer + 2) } else { 0..states };
            for (rule, instance) in
                (0..RULES).flat_map(|rule| (0..INSTANCES).map(move |instance| (rule, instance)))
            {
                if rng.u8(..10) < density && !targets.is_empty() {
                    steps.push(Step {
                        rule,
                        instance,
                        item: rng.u64(..2),
                        target: rng.usize(targets.clone()),
                    });
                }
            }
        }
        let starts = rng.usize(1..=states.min(2));
        Table {
            description: random_description(rng, starts),
            starts,
            steps,
            letters: (0..states).map(|_| rng.u8(..1 << ATOMS)).collect(),
            dropping: (0..states).map(|_| rng.u8(..12) == 0).collect(),
        }
    }

    pub fn holds(&self, atom: usize, state: usize) -> bool {
        self.letters[state] >> atom & 1 == 1
    }

    /// The fewest steps to each state from one of `sources`.
    pub fn distances(&self, sources: impl IntoIterator<Item = usize>) -> Vec<Option<usize>> {
        let mut distances = vec![None; self.steps.len()];
        let mut level: Vec<usize> = sources.into_iter().collect();
        for distance in 0..self.steps.len() {
            level.retain(|&state| distances[state].is_none());
            level.iter().for_each(|&state| distances[state] = Some(distance));
            level = level.iter().flat_map(|&state| &self.steps[state]).map(|step| step.target).collect();
        }
        distances
    }

    pub fn reachable(&self) -> Vec<usize> {
        (0..)
            .zip(self.distances(0..self.starts))
            .filter_map(|(state, distance)| distance.map(|_| state))
            .collect()
    }

    pub fn check(&self, engine: Engine) -> Report {
        Checker::new(Compiled::new(self, Arc::new(self.description.clone())))
            .deadlock(Deadlock::Off)
            .engine(engine)
            .threads(1)
            .run()
    }

    /// The states and steps of a trace, which must be a path from a start state.
    pub fn replay(&self, trace: &Trace) -> (Vec<usize>, Vec<Step>) {
        let states: Vec<usize> = trace.steps.iter().map(|step| step.state[0] as usize).collect();
        assert!(states[0] < self.starts);
        let steps = states.windows(2).zip(&trace.steps[1..]).map(|(pair, shown)| {
            let is_shown = |step: &&Step| {
                shown.rule == self.description.rules[step.rule].name
                    && shown.output == step.instance.to_string()
                    && step.target == pair[1]
            };
            *self.steps[pair[0]].iter().find(is_shown).expect("the trace takes a step that the model lacks")
        });
        let steps = steps.collect();
        if let Some(loop_start) = trace.loop_start {
            assert_eq!(states[loop_start], states[states.len() - 1], "the loop must close");
        }
        (states, steps)
    }
}

fn random_description(rng: &mut Rng, starts: usize) -> Description {
    let parameter = |count, chosen| Parameter { name: "i".into(), ty: 0, first: 0, step: 1, count, chosen };
    let has_actors = rng.bool();
    let rule = |position| {
        let chosen = rng.u8(..4) == 0;
        let actors = if has_actors { rng.usize(..3) } else { 0 };
        let actor = |_| {
            let (family, indexed) = (rng.u32(..2), rng.bool());
            // The members of one family are all known by items, or all by numbers.
            let family = family + 2 * u32::from(chosen && indexed);
            let listed = if indexed && !chosen && rng.bool() { INSTANCES + 1 } else { 0 };
            let members = (0..listed).map(|_| rng.u32(..INSTANCES)).collect();
            Actor { family, parameters: if indexed { vec![0] } else { vec![] }, members }
        };
        Rule {
            name: Some(format!("rule {position}")),
            parameters: vec![parameter(INSTANCES + 1, chosen)],
            actors: (0..actors).map(actor).collect(),
            fairness: [Fairness::Unfair, Fairness::Weak, Fairness::Strong][rng.usize(..3)],
            ..Rule::default()
        }
    };
    let atom = |slot| Predicate {
        name: None,
        line: 0,
        source: format!("p{slot}"),
        parameters: vec![],
        role: Role::Atom(slot),
    };
    let note = |purpose| Note { purpose, content: Content::Value(0) };
    let range = |bits| Type { name: None, bits, shape: Shape::Range { low: 0, high: (1 << bits) - 2 } };
    Description {
        words: 1,
        types: vec![range(8), range(LOW_BITS)],
        variables: vec![
            Field { name: "low".into(), ty: 1, offset: 0 },
            Field { name: "high".into(), ty: 0, offset: LOW_BITS },
        ],
        starts: vec![Rule { parameters: vec![parameter(starts as u32, false)], ..Rule::default() }],
        rules: (0..RULES).map(rule).collect(),
        predicates: (0..ATOMS).map(atom).collect(),
        truth_slots: ATOMS,
        notes: vec![note(Purpose::Item(0)), note(Purpose::Output)],
        ..Description::default()
    }
}

impl Table {
    fn trace(
        &self,
        is_predicate: bool,
        origin: Origin,
        context: &mut StepContext,
        state: &TracedState,
    ) -> Status {
        let (number, instance, low) = (origin.rule() as usize, origin.instance(), (1 << LOW_BITS) - 1);
        let at = (state.load(0, 0, low) | state.load(0, LOW_BITS, 0xff) << LOW_BITS) as usize;
        if is_predicate {
            let Role::Atom(first) = self.description.predicates[number].role else { unreachable!() };
            return if self.holds(first + instance as usize, at) { DONE } else { REFUTED };
        }
        let Some(step) = self.steps[at].iter().find(|step| (step.rule, step.instance) == (number, instance))
        else {
            return if (number, instance) == (0, INSTANCES) && self.dropping[at] {
                REFUTED
            } else {
                DISABLED
            };
        };
        if self.description.rules[number].parameters[0].chosen {
            context.note(0, &[step.item]);
        }
        state.store(0, 0, low, step.target as u64 & low);
        state.store(0, LOW_BITS, 0xff, step.target as u64 >> LOW_BITS);
        DONE
    }
}

impl Kernel for Table {
    fn can_trace(&self) -> bool {
        true
    }

    fn run(&self, job: Job<'_>) -> Outcome {
        if job.tasks.has(Tasks::TRACE) {
            let (is_predicate, origin) = (job.tasks.has(Tasks::INSPECT), job.origins[0]);
            return TracedState::run(job, &|context, state, _| {
                self.trace(is_predicate, origin, context, state)
            });
        }
        let mut outcome = Outcome::default();
        for start in (0..self.starts).filter(|_| job.tasks.has(Tasks::START)) {
            job.sink.successors(&mut [start as u64], &[Origin::new(0, 0, start as u32)]);
        }
        for (lane, state) in job.states.iter().map(|&state| state as usize).enumerate() {
            for atom in (0..ATOMS).filter(|_| job.tasks.has(Tasks::INSPECT)) {
                job.truths[atom] |= u64::from(self.holds(atom, state)) << lane;
            }
            if !job.tasks.has(Tasks::FIRE) {
                continue;
            }
            let dropping = self.dropping[state];
            job.firings[0] += u64::from(dropping);
            outcome.enabled |= u64::from(dropping || !self.steps[state].is_empty()) << lane;
            outcome.moved |=
                u64::from(dropping || self.steps[state].iter().any(|step| step.target != state)) << lane;
            for step in &self.steps[state] {
                let origin = Origin::new(lane, step.rule as u32, step.instance);
                job.firings[step.rule] += 1;
                if job.tasks.has(Tasks::NOTES) {
                    if self.description.rules[step.rule].parameters[0].chosen {
                        job.sink.note(origin, 0, &[step.item]);
                    }
                    job.sink.note(origin, 1, &[step.instance.into()]);
                }
                if step.target != state || job.tasks.has(Tasks::SELF_LOOPS) {
                    job.sink.successors(&mut [step.target as u64], &[origin]);
                }
            }
        }
        outcome
    }
}
