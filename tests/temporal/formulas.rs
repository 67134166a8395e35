//! How a failed check explains itself.

use leader_core::{Checker, Deadlock, Failure, FailureKind, revised, rules};

use crate::{fired, looped};

rules! {
    mod kettle;
    var water: enum { Cold, Warm, Boiling, Gone };
    startstate water := Cold; end;
    rule "heat" water = Cold ==> water := Warm; end;
    rule "cool" water = Warm ==> water := Cold; end;
    rule "boil" water = Warm ==> water := Boiling; end;
    rule "pour" water = Boiling ==> water := Gone; end;

    formula never_pours -= box("pour", ff) & box(-nil, never_pours);
    formula must_boil += diam(-nil, tt) & box(-"boil", must_boil);
    formula can_pour += diam("pour", tt) | diam(-nil, can_pour);
    formula can_until_gone -= water = Gone | can_pour & box(-nil, can_until_gone);
    check never_pours;
    check "boils" must_boil;
    check "cannot pour" !can_pour;
    check "gets stuck" !can_until_gone;
}

/// The failure of the check at this position, taken alone.
fn failure_of(check: usize) -> Failure {
    let model = revised(kettle::Model, |model| model.checks = vec![model.checks[check].clone()]);
    let report = Checker::new(model).deadlock(Deadlock::Off).run();
    let values: Vec<_> = report.formulas().iter().map(|(name, value)| (name.as_str(), *value)).collect();
    assert_eq!(
        values,
        [("never_pours", false), ("must_boil", false), ("can_pour", true), ("can_until_gone", true)]
    );
    report.failure().expect("every check is wrong").clone()
}

#[test]
fn a_path_ends_with_the_step_that_decides() {
    for (check, name) in [(0, "never_pours"), (2, "cannot pour")] {
        let failure = failure_of(check);
        assert_eq!((failure.kind, failure.name.as_deref()), (FailureKind::Formula, Some(name)));
        assert_eq!((fired(&failure), failure.trace.loop_start), (vec!["heat", "boil", "pour"], None));
    }
}

#[test]
fn a_least_fixpoint_that_never_ends_gives_a_lasso() {
    assert_eq!(looped(&failure_of(1)), ["heat", "cool"]);
}

#[test]
fn a_result_about_every_path_says_so() {
    let failure = failure_of(3);
    assert!(failure.trace.steps.is_empty() && failure.message.ends_with("the result concerns every path"));
}
