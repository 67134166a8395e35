//! Runs that are made by hand.

use leader_core::typed::{Run, StepError};
use leader_core::{FailureKind, rules};

use counter::Rule;

rules! {
    mod counter;
    var n: 0 .. 3;
    startstate n := 0; end;
    ruleset k: 1 .. 2 do rule "add" n := n + k; end; end;
    rule "wait" n = 1 ==> n := n; end;
    invariant "not one" n != 1;
}
rules! { mod dropped; var n: 0 .. 1; startstate n := 0; end; assume n = 1; }
rules! { mod stillborn; var n: 0 .. 1; startstate error "no way"; end; }

fn kind<T: std::fmt::Debug>(result: Result<T, StepError>) -> (FailureKind, usize) {
    let Err(StepError::Failed(failure)) = result else { panic!("{result:?}") };
    (failure.kind, failure.trace.len())
}

#[test]
fn a_clone_goes_its_own_way() {
    let mut run = Run::start(&counter::Model).unwrap();
    let mut other = run.clone();
    assert_eq!((run.fire(Rule::Add { k: 1 }).unwrap().n, other.fire(Rule::Add { k: 2 }).unwrap().n), (1, 2));
    assert_eq!(run.enabled().unwrap(), [Rule::Add { k: 1 }, Rule::Add { k: 2 }, Rule::Wait]);
    assert_eq!(run.fire(Rule::Wait).unwrap().n, 1);
    assert_eq!(run.trace().rules(counter::Model), [Rule::Add { k: 1 }, Rule::Wait]);
}

#[test]
fn a_rule_that_is_not_enabled_changes_nothing() {
    let mut run = Run::start(&counter::Model).unwrap();
    assert_eq!(run.fire(Rule::Wait).unwrap_err().to_string(), "Wait is not enabled");
    assert!(matches!(run.fire(Rule::Add { k: 3 }), Err(StepError::Disabled(_))));
    assert_eq!((run.state().n, run.trace().len()), (0, 0));
}

#[test]
fn failures_come_with_the_run() {
    let mut run = Run::start(&counter::Model).unwrap();
    run.check().unwrap();
    run.fire(Rule::Add { k: 1 }).unwrap();
    assert_eq!(kind(run.check()), (FailureKind::Invariant, 1));
    run.fire(Rule::Add { k: 2 }).unwrap();
    assert_eq!(kind(run.fire(Rule::Add { k: 1 })), (FailureKind::Range, 3));
    assert_eq!(kind(Run::start(&stillborn::Model)), (FailureKind::Error, 0));
    assert!(matches!(Run::start(&dropped::Model), Err(StepError::Failed(_))));
}
