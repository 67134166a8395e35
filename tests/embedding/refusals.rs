//! Model-based testing with the instances that a model disables.

use std::cell::RefCell;

use leader_core::rules;
use leader_core::typed::{Conformance, Implementation};

use acceptor_example::harness::{Cell, paxos};

#[path = "../../examples/acceptor"]
mod acceptor_example {
    mod acceptor;
    pub mod harness;
}

#[test]
fn an_acceptor_that_keeps_its_promises_passes() {
    let right = Conformance::new(paxos::Model, |_| Cell::new(true));
    assert!(right.every_transition().unwrap().refusals > 0);
    assert!(right.random(1, 50, 20).unwrap().refusals > 0);
}

#[test]
fn an_acceptor_that_accepts_below_its_promise_is_caught_only_by_a_disabled_rule() {
    let careless = Conformance::new(paxos::Model, |_| Cell::new(false));
    for mismatch in [careless.every_transition().unwrap_err(), careless.random(1, 200, 20).unwrap_err()] {
        let divergence = mismatch.divergence().unwrap();
        // Two ballots open, two acceptors promise the first, it proposes, and one promises the second.
        assert_eq!(divergence.trace.len(), 6, "{mismatch}");
        assert!(matches!(divergence.disabled_rule(paxos::Model), Some(paxos::Rule::Accept { b: 1, .. })));
        let text = mismatch.to_string();
        assert!(text.contains("`bound`") && text.contains("can_arise"), "{text}");
    }
    assert_eq!(careless.enabled_only().random(1, 200, 20).unwrap().refusals, 0);
}

rules! {
    mod reasons;
    var n: 0 .. 3; post: multiset [3] of 0 .. 2;
    function Gives(): boolean; begin assume false; return true; end;
    startstate n := 0; MultisetAdd(1, post); MultisetAdd(1, post); end;
    assume n != 3;

    rule "guard" n = 1 ==> n := 0; end;
    rule "bounded" bound n = 1; end;
    rule "guard and bound" n = 1 ==> bound false; end;
    rule "assumed" assume false; end;
    rule "assumed in the guard" Gives() ==> begin end;
    rule "dropped" n := 3; end;
    rule 1 "outranked" n := n + 4; end;
    rule 1 "outranked and guard" n = 1 ==> begin end;
    choose item: post do rule "chosen" post[item] = 2 ==> begin end; end;
}

struct Recorder<'a>(&'a RefCell<Vec<reasons::Rule>>);

impl Implementation<reasons::Model> for Recorder<'_> {
    fn apply(&mut self, rule: reasons::Rule) {
        panic!("{rule:?} is enabled");
    }

    fn offer(&mut self, rule: reasons::Rule) {
        self.0.borrow_mut().push(rule);
    }

    fn compare(&self, _: &reasons::State) -> Result<(), String> {
        Ok(())
    }
}

#[test]
fn only_what_a_guard_disables_is_offered() {
    use reasons::Rule::*;
    let offered = RefCell::default();
    let tested = Conformance::new(reasons::Model, |_| Recorder(&offered)).every_transition().unwrap();
    assert_eq!(offered.take(), [Guard, GuardAndBound, OutrankedAndGuard, Chosen { item: 1 }]);
    assert_eq!((tested.runs, tested.steps, tested.refusals), (1, 0, 4));
}

rules! {
    mod filters;
    var promise: 0 .. 1; seen: array [0 .. 1] of boolean; inbox: array [0 .. 1] of multiset [1] of boolean;
    function Vague(): boolean; begin assume false; return true; end;
    startstate promise := 1; clear seen; inbox[0] := {true}; inbox[1] := {}; end;
    assume Vague();
    ruleset k: 0 .. 1 where k = promise do alias it: seen[k - promise] do assume !it end end;

    rule "dropped" seen[0] := true; end;
    rule "after it" promise = 0 ==> begin end;
    ruleset b: 0 .. 0 where b >= promise do
        alias it: seen[b] do rule "aliased" it := true; end; end;
        alias it: seen[b - promise] do rule "out of range" it := true; end; end;
        ruleset m in inbox[b] do rule "member" begin end; end;
    end;
}

impl Implementation<filters::Model> for &RefCell<Vec<filters::Rule>> {
    fn apply(&mut self, _: filters::Rule) {}

    fn offer(&mut self, rule: filters::Rule) {
        self.borrow_mut().push(rule);
    }

    fn compare(&self, _: &filters::State) -> Result<(), String> {
        Ok(())
    }
}

#[test]
fn what_a_ruleset_leaves_out_is_offered_whatever_names_follow() {
    use filters::Rule::*;
    let offered = RefCell::default();
    Conformance::new(filters::Model, |_| &offered).every_transition().unwrap();
    assert_eq!(offered.take(), [AfterIt, Aliased { b: 0 }, OutOfRange { b: 0 }, Member { b: 0, m: true }]);
}

rules! {
    mod gate;
    var open: boolean;
    startstate open := false; end;
    rule "unlock" !open ==> open := true; end;
    rule "lock" open ==> open := false; end;
}

/// Does something of its own when it is told to lock and is locked already.
struct Gate {
    open: bool,
    jammed: bool,
    when_locked: fn(&mut Gate),
}

impl Implementation<gate::Model> for Gate {
    fn apply(&mut self, rule: gate::Rule) {
        match rule {
            gate::Rule::Lock if !self.open => (self.when_locked)(self),
            gate::Rule::Lock => self.open = false,
            gate::Rule::Unlock => self.open = !self.jammed,
        }
    }

    fn compare(&self, state: &gate::State) -> Result<(), String> {
        if self.open == state.open { Ok(()) } else { Err("it is the other way".to_owned()) }
    }
}

#[test]
fn a_panic_or_a_hidden_change_on_a_disabled_rule_is_a_divergence() {
    let test = |when_locked| {
        Conformance::new(gate::Model, move |_| Gate { open: false, jammed: false, when_locked })
            .every_transition()
    };
    assert_eq!(test(|_| ()).unwrap().refusals, 2);

    let panicked = test(|_| panic!("locked")).unwrap_err();
    assert_eq!(panicked.divergence().unwrap().disabled_rule(gate::Model), Some(gate::Rule::Lock));

    let jammed = test(|gate| gate.jammed = true).unwrap_err();
    assert_eq!(jammed.divergence().unwrap().trace.rules(gate::Model), [gate::Rule::Unlock]);
    assert!(jammed.to_string().contains("in the states before"), "{jammed}");
}
