//! Model-based testing.

use std::cell::RefCell;
use std::collections::HashSet;

use leader_core::typed::{Conformance, Implementation, Mismatch, StepError};
use leader_core::{Checker, Deadlock, rules};

use crate::harness::{Network, model};
use crate::node::NEAR_IS_GREATEST;
use maze::Rule;

#[test]
fn the_ring_conforms() {
    let ring = Conformance::new(model::Model, |start| Network::new(start, NEAR_IS_GREATEST));
    assert!(ring.every_transition().unwrap().steps >= Checker::new(model::Model).run().transitions());
    assert_eq!(ring.random(7, 20, 10).map(|tested| (tested.runs, tested.steps)).unwrap(), (20, 200));
}

#[test]
fn a_planted_bug_in_the_ring_is_caught() {
    let ring = Conformance::new(model::Model, |start| Network::new(start, |own, near, _| near > own));
    for mismatch in [ring.every_transition().unwrap_err(), ring.random(7, 20, 100).unwrap_err()] {
        let divergence = mismatch.divergence().unwrap();
        // Three nodes stand, two hear and pass on an id, and the last hears another and decides.
        assert_eq!(divergence.trace.len(), 9, "{mismatch}");
        assert!(matches!(divergence.trace.rules(model::Model)[8], model::Rule::AdoptOrRetire { .. }));
    }
}

rules! {
    mod maze;
    var room: 0 .. 13;
    startstate room := 13; end;
    ruleset first: 0 .. 1 do startstate room := 3 * first; end; end;
    ruleset stride: 0 .. 2 do rule "walk" room < 11 ==> room := (room + stride) % 12; end; end;
    rule "home" room = 7 ==> room := 0; end;
}

/// Logs each transition, and goes astray on one.
struct Walker<'a> {
    room: usize,
    astray: Option<(usize, Rule)>,
    log: &'a RefCell<Vec<(usize, Rule)>>,
}

impl Implementation<maze::Model> for Walker<'_> {
    fn apply(&mut self, rule: Rule) {
        self.log.borrow_mut().push((self.room, rule));
        self.room = match rule {
            _ if self.astray == Some((self.room, rule)) => 99,
            Rule::Walk { stride } => (self.room + stride) % 12,
            Rule::Home => 0,
        };
    }

    fn offer(&mut self, _: Rule) {}

    fn compare(&self, state: &maze::State) -> Result<(), String> {
        if self.room == state.room { Ok(()) } else { Err("lost".to_owned()) }
    }
}

#[test]
fn every_transition_is_taken_and_each_bug_gets_a_shortest_run() {
    let log = RefCell::default();
    let walkers = |astray| {
        Conformance::new(maze::Model, {
            let log = &log;
            move |start: &maze::State| Walker { room: start.room, astray, log }
        })
    };
    walkers(None).every_transition().unwrap();
    let transitions = HashSet::<(usize, Rule)>::from_iter(log.take());
    let checker = || Checker::new(maze::Model).deadlock(Deadlock::Off);
    assert_eq!(transitions.len() as u64, checker().run().transitions());
    for (room, rule) in transitions {
        let distance =
            checker().invariant("there", |state| state.room != room).run().assert_fails("there").trace.len();
        let mismatch = walkers(Some((room, rule))).every_transition().unwrap_err();
        assert_eq!(mismatch.divergence().unwrap().trace.len(), distance + 1, "{mismatch}");
    }
}

#[test]
fn random_runs_follow_from_their_seed() {
    let log = RefCell::default();
    let steps = |seed| {
        let walkers =
            Conformance::new(maze::Model, |start| Walker { room: start.room, astray: None, log: &log });
        walkers.random(seed, 10, 20).unwrap();
        log.take()
    };
    assert_eq!(steps(1), steps(1));
    assert_ne!(steps(1), steps(2));
}

#[test]
fn a_counterexample_replays_on_the_system() {
    let (log, checker) = (RefCell::default(), Checker::new(maze::Model).deadlock(Deadlock::Off));
    let report = checker.invariant("not five", |state| state.room != 5).run();
    let trace = &report.assert_fails("not five").trace;
    let replay = |astray| {
        Conformance::new(maze::Model, |start| Walker { room: start.room, astray, log: &log }).replay(trace)
    };
    assert_eq!(replay(None).unwrap().room, 5);
    let mismatch = replay(Some((3, Rule::Walk { stride: 2 }))).err().unwrap();
    assert!(mismatch.to_string().starts_with("the system diverges from the model at step 1: lost"));
}

rules! { mod fuse; var n: 0 .. 2; startstate n := 0; end; rule "burn" n := n + 1; end; }

/// Panics when it has burnt so often.
struct Fuse(usize);

impl Implementation<fuse::Model> for Fuse {
    fn apply(&mut self, _: fuse::Rule) {
        self.0 = self.0.checked_sub(1).expect("bang");
    }

    fn compare(&self, _: &fuse::State) -> Result<(), String> {
        Ok(())
    }
}

#[test]
fn a_panic_is_a_divergence_and_a_failing_model_is_none() {
    let mismatch = Conformance::new(fuse::Model, |_| Fuse(1)).random(0, 1, 2).unwrap_err();
    let divergence = mismatch.divergence().unwrap();
    assert_eq!((divergence.trace.len(), &*divergence.message), (2, "it panicked: bang"));

    let sound = Conformance::new(fuse::Model, |_| Fuse(2));
    for result in [sound.every_transition(), sound.random(0, 1, 9)] {
        assert!(matches!(result, Err(Mismatch::Model(StepError::Failed(_)))), "{result:?}");
    }
    assert_eq!(sound.replay(&Checker::new(fuse::Model).run().assert_fails("range").trace).unwrap().0, 0);
}
